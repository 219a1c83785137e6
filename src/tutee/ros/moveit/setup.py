"""What the worker is told as it starts, and the parameters that MoveItPy is built from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any
from xml.etree import ElementTree

from tutee.errors import CannotDo

PIPELINE = "ompl"
PLANNING_TIME = 2.0
_CONTROLLERS = "moveit_simple_controller_manager/MoveItSimpleControllerManager"
_NEAR_BASE = ("link0", "link1", "link2")
_NEAR_HAND = ("link5", "link6", "link7", "hand", "leftfinger", "rightfinger")


@dataclass(frozen=True)
class Setup:
    backend: str  # moveit_py or move_group
    namespace: str
    group: str
    base: str
    joints: Sequence[str]
    finger: str
    action: str  # the controller's
    velocity: Sequence[float]
    acceleration: Sequence[float]
    speed: float
    urdf: str = ""  # the driver's; move_group has its own

    def link(self, name: str) -> str:
        return self.base.removesuffix("link0") + name


def moveit_py_parameters(setup: Setup) -> dict[str, Any]:
    """They need no MoveIt configuration package, so they fit whichever driver runs."""
    controller, _, action = setup.action.rpartition("/")
    limits = zip(setup.joints, setup.velocity, setup.acceleration, strict=True)
    requests = (
        "ResolveConstraintFrames",
        "ValidateWorkspaceBounds",
        "CheckStartStateBounds",
        "CheckStartStateCollision",
    )
    responses = "AddTimeOptimalParameterization", "ValidateSolution"
    return {
        "robot_description": setup.urdf,
        "robot_description_semantic": _semantics(setup),
        "robot_description_planning": {
            "joint_limits": {
                joint: {
                    "has_velocity_limits": True,
                    "max_velocity": float(velocity),
                    "has_acceleration_limits": True,
                    "max_acceleration": float(acceleration),
                }
                for joint, velocity, acceleration in limits
            }
        },
        "planning_pipelines": {"pipeline_names": [PIPELINE]},
        PIPELINE: {
            "planning_plugins": ["ompl_interface/OMPLPlanner"],
            "request_adapters": [f"default_planning_request_adapters/{one}" for one in requests],
            "response_adapters": [f"default_planning_response_adapters/{one}" for one in responses],
            # At the default, OMPL steps over thin things.
            setup.group: {"longest_valid_segment_fraction": 0.001},
        },
        "plan_request_params": {
            "planning_pipeline": PIPELINE,
            "planner_id": "",
            "planning_time": PLANNING_TIME,
            "planning_attempts": 1,
            "max_velocity_scaling_factor": float(setup.speed),
            "max_acceleration_scaling_factor": float(setup.speed),
        },
        # tutee checks each motion's start and duration itself, by the robot's clock. MoveIt would
        # use the wall's, and refuse every motion by simulated time.
        "trajectory_execution": {
            "allowed_start_tolerance": 0.0,
            "execution_duration_monitoring": False,
        },
        "moveit_controller_manager": _CONTROLLERS,
        "moveit_simple_controller_manager": {
            "controller_names": [controller],
            controller: {
                "type": "FollowJointTrajectory",
                "action_ns": action,
                "default": True,
                "joints": list(setup.joints),
            },
        },
    }


def _semantics(setup: Setup) -> str:
    """An SRDF with the arm's chain, in which only its two ends can meet."""
    links = [link.attrib["name"] for link in ElementTree.fromstring(setup.urdf).findall("link")]
    robot = ElementTree.Element("robot", name=ElementTree.fromstring(setup.urdf).get("name", ""))
    for needed in (setup.base, setup.link("link8"), setup.link("hand")):
        if needed not in links:
            raise CannotDo(
                "wrong_robot_description",
                f"The topic robot_description has no {needed}. Start the robot's driver with "
                "load_gripper:=true, and an Azure Kinect's with "
                "overwrite_robot_description:=false.",
            )
    group = ElementTree.SubElement(robot, "group", name=setup.group)
    ElementTree.SubElement(group, "chain", base_link=setup.base, tip_link=setup.link("link8"))
    can_meet = [{setup.link(one), setup.link(other)} for one in _NEAR_BASE for other in _NEAR_HAND]
    for one, other in combinations(links, 2):
        if {one, other} not in can_meet:
            ElementTree.SubElement(
                robot, "disable_collisions", link1=one, link2=other, reason="Never"
            )
    return ElementTree.tostring(robot, "unicode")
