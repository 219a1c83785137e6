uint32 id
geometry_msgs/Point centre
geometry_msgs/Vector3 size  # long side, short side, height
float32[] points            # x, y, z of each, in the robot's base frame
float32[] colors            # red, green, blue of each, in 0..1; empty without colour
Shape[<=1] shape
string rest  # as in Scene
