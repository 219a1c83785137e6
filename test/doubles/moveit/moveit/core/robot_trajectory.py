class RobotTrajectory:
    __slots__ = ("_message", "joint_model_group_name")

    def __init__(self, robot_model, /):
        self.joint_model_group_name = ""

    def set_robot_trajectory_msg(self, robot_state, msg):
        self._message = msg
        return self

    def get_robot_trajectory_msg(self, joint_filter=()):
        return self._message
