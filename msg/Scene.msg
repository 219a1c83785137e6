# One segmented frame. The header has the frame's time and the robot's base frame.
std_msgs/Header header
uint32 width
uint32 height
float64[4] intrinsics       # fx, fy, cx, cy
geometry_msgs/Pose camera   # the optical frame
float32[] depth             # metres, row by row; 0 without a reading, and on the robot
uint8[] color               # red, green, blue of each pixel; may be empty
uint32[] labels             # each pixel's object, or 0; empty if the frame was not segmented
SceneObject[] objects
float64[] table_outline     # x, y of each corner, anticlockwise
SceneObject[] hidden        # remembered, and not in view
string rest                 # JSON with all else that tutee's own nodes need. Pass it on as it is
