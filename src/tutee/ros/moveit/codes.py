"""MoveItErrorCodes as our reasons."""

from tutee.errors import CannotDo

SUCCESS, FAILURE = 1, 99999
INVALID_PLAN, CONTROL_FAILED, TIMED_OUT, PREEMPTED = -2, -4, -6, -7
INVALID_SCENE, COMMUNICATION_FAILURE, INVALID_START = -19, -25, -26

# The request was sound, and there is no path: the caller tries another grasp or goal.
NO_WAY = frozenset({FAILURE, -1, INVALID_PLAN, TIMED_OUT, -10, -12, -27, -31})

_CHECK_LOG = "See MoveIt's log."
_FAULTS = {
    -3: ("scene_changed", "found that the scene had changed. Retry."),
    -15: ("moveit_invalid_group", "has no such group. Correct moveit.group in the profile."),
    -16: ("moveit_invalid_goal", "refused the goal. Check arm.joints in the profile."),
    -17: ("moveit_invalid_state", "refused the arm's state. Check arm.joints in the profile."),
    -18: ("moveit_invalid_link", "lacks the hand. Start the driver with load_gripper:=true."),
    INVALID_SCENE: (
        "moveit_invalid_scene",
        "refused the scene. Start the driver with load_gripper:=true.",
    ),
    -21: ("no_transform", "lacks a transform. Check base_frame in the profile."),
    -23: ("stale_joints", "has no recent joint states. Check the driver."),
    COMMUNICATION_FAILURE: (
        "moveit_missing",
        "does not answer. Start the driver's moveit.launch.py, or choose another planner.",
    ),
    INVALID_START: (
        "moveit_invalid_start",
        "finds the arm outside its limits. Guide it back by hand.",
    ),
    -29: ("moveit_crashed", f"crashed. {_CHECK_LOG}"),
}


def failure(code: int) -> CannotDo:
    reason, words = _FAULTS.get(code, ("moveit_failed", f"failed. {_CHECK_LOG}"))
    return CannotDo(reason, f"MoveIt {words} Its error code is {code}.")
