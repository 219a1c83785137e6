# A posed box. Its origin is its centre; z is up as it normally stands, and x is its front.
geometry_msgs/Pose pose
geometry_msgs/Vector3 size
string category
