geometry_msgs/Pose pose  # between the fingertips; z is the approach, and the fingers slide along y
float64 width            # expected once the fingers hold
float64 opening          # on the way in and out
float64 score
bool taught
string rest  # as in Scene
