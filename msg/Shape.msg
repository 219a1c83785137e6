# An object's whole shape, where it was seen. Both arrays are x, y, z of each point.
float64[] surface
float64[] corners
geometry_msgs/Point centre_of_mass
string rest  # as in Scene
