uint32 id
string category  # empty if unknown
float64 confidence
geometry_msgs/Point centre
geometry_msgs/Vector3 size
bool fixed       # the arm cannot move it
string color
uint32 support   # what it stands on or lies in; 0 is the table
bool hidden      # remembered, and not in view
