Scene scene
Step step
Shape shape
float64 score
geometry_msgs/Pose[<=1] goal               # the object's rigid motion
Grasp[<=1] grasp
trajectory_msgs/JointTrajectory[<=3] pick  # travel, approach, lift
trajectory_msgs/JointTrajectory[<=4] put   # travel, lower, retreat, leave
bool halfway                               # the goal is only a stop, to take another grasp
string words                               # what a person is asked to confirm
string rest  # as in Scene
