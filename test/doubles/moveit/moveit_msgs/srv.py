from dataclasses import field

from moveit_msgs.msg import PlanningScene, message


class ApplyPlanningScene:
    @message
    class Request:
        scene: PlanningScene = field(default_factory=PlanningScene)

    @message
    class Response:
        success: bool
