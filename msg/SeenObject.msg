uint32 id
string category  # empty if unknown
float64 confidence
geometry_msgs/Point centre
geometry_msgs/Vector3 size
