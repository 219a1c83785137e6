# What the hand holds, all as it was on the table. Empty arrays: nothing.
SceneObject[<=1] object
Shape[<=1] shape
Grasp[<=1] grasp
geometry_msgs/Point viewpoint
float64[<=1] opening  # where the empty fingers were last sent
string rest  # as in Scene
