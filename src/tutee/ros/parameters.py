"""Every parameter's meaning and range. Their defaults are in config/defaults.yaml."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from tutee.errors import BadInput, Unknown
from tutee.ros.workspace import share


@dataclass(frozen=True)
class Spec:
    description: str
    low: float = -math.inf
    high: float = math.inf
    count: int | None = None  # a list's length
    choices: tuple[str, ...] = ()
    texts: bool = False  # whether a list that is empty by default holds text
    live: bool = False  # whether `ros2 param set` may change it


SPECS = {
    "memory": Spec("The memory's folder. Empty: $TUTEE_MEMORY, then the user's data folder."),
    "base_frame": Spec("The robot's base."),
    "table_height": Spec("Of the table's top, in the base's frame.", -0.3, 0.1),
    "calibration": Spec("The camera's pose: a file in easy_handeye2's format, or tf."),
    "confirm": Spec("Whether a motion waits for its plan_id to be sent back."),
    "plan_lifetime": Spec("Seconds for which a plan_id is good.", 1, 600),
    "speed": Spec("Share of the joints' velocity and acceleration limits.", 0.01, 1),
    "attempts": Spec("How often the arm goes for an object before it gives up.", 1, 10),
    "longest_drop": Spec("Metres that an object may fall inside a narrow container.", 0, 0.3),
    "grip_force": Spec("Newtons.", 30, 70),
    "finger_extension": Spec("Metres by which the fingers are longer than Franka's.", 0, 0.1),
    "look_joints": Spec("Where the arm waits while the camera looks.", -5, 5, count=7),
    "workspace": Spec(
        "The box that holds every moving link: least x, y, z, then greatest.", -5, 5, count=6
    ),
    "obstacles": Spec("Fixed boxes, six numbers each as for the workspace.", -5, 5),
    "viewer": Spec("Where the person stands, for left and right: x, y.", -10, 10, count=2),
    "planner": Spec(
        "What finds paths through free space.",
        choices=("auto", "moveit_py", "move_group", "built_in"),
    ),
    "moveit.group": Spec("The planning group of the arm's seven joints."),
    "arm.model": Spec("Whose joint limits apply.", choices=("panda", "fr3")),
    "arm.joints": Spec("The joints' names, from the base.", count=7),
    "arm.joint_states": Spec("The topics that together have the arm's and the fingers' joints."),
    "arm.action": Spec("The controller's FollowJointTrajectory action."),
    "arm.driver": Spec(
        "Whose gripper, robot state and recovery apply. Under a Franka driver, every motion waits "
        "for confirmation.",
        choices=("generic", "multipanda_ros2", "franka_ros2"),
    ),
    "arm.imitated": Spec("Whether the simulator plays that Franka driver."),
    "arm.recovery": Spec("What clears a reflex: a Trigger service, or the Franka driver's own."),
    "arm.state": Spec("The topic on which a Franka driver broadcasts the robot's mode."),
    "arm.wrench": Spec(
        "Under the generic driver, a WrenchStamped topic with the force on the hand, in base_frame."
    ),
    "arm.hardware": Spec("The hardware component that franka_ros2 deactivates on a reflex."),
    "arm.controllers": Spec("The controllers that franka_ros2 deactivates on a reflex."),
    "arm.max_age": Spec("Seconds after which joint states are too old to move on.", 0.05, 5),
    "gripper.joint": Spec("The finger joint, whose position is half the opening."),
    "gripper.action": Spec("The GripperCommand action."),
    "gripper.node": Spec("Under a Franka driver, the node with the actions move and grasp."),
    "camera.depth": Spec("The depth image, aligned to the colour."),
    "camera.color": Spec("The colour image. Empty: none."),
    "camera.info": Spec("The depth image's CameraInfo."),
    "camera.glimpse": Spec("Where the simulator draws small frames on request. Empty: none."),
    "camera.timeout": Spec("Seconds to wait for a fresh frame.", 0.1, 60),
    "camera.body": Spec(
        "The box around a camera on the wrist, in its optical frame.", -0.3, 0.3, count=6
    ),
    "other_cameras.depth": Spec("For each further camera, as camera.depth.", texts=True),
    "other_cameras.color": Spec("For each further camera, as camera.color.", texts=True),
    "other_cameras.info": Spec("For each further camera, as camera.info.", texts=True),
    "other_cameras.calibration": Spec("For each further camera, as calibration.", texts=True),
    "simulator.scene": Spec("The scene file. Empty: config/scene.yaml."),
    "simulator.seed": Spec("Of the camera's noise.", 0, 2**31),
    "simulator.pace": Spec(
        "Simulated seconds in a real one; other than 1 needs use_sim_time.", 0, 20, live=True
    ),
    "simulator.frame_rate": Spec("Frames a second, while anyone listens.", 0.1, 60),
    "simulator.camera_frame": Spec("The camera's optical frame."),
}


@cache
def defaults() -> dict[str, Any]:
    from tutee.formats.config import read_mapping

    document = read_mapping(share("config", "defaults.yaml"))
    return dict(flattened(document["/**"]["ros__parameters"]))


def flattened(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def check(name: str, value: Any) -> Any:
    """In the type of its default, since people write 1 for 1.0."""
    if name not in SPECS:
        raise Unknown("parameter", name, SPECS)
    spec, default = SPECS[name], defaults()[name]
    if not isinstance(default, list):
        return _item(name, value, type(default))
    values = [] if value is None else value  # ROS reads [] as unset
    if (
        not isinstance(values, Sequence | array)
        or isinstance(values, str | bytes)
        or spec.count not in (None, len(values))
    ):
        raise _refusal(name, value, f"a list of {spec.count}" if spec.count else "a list")
    kind = type(default[0]) if default else str if spec.texts else float
    return [_item(name, one, kind) for one in values]


def check_any(name: str, value: Any) -> Any:
    """Ours, or ROS's own use_sim_time."""
    if name != "use_sim_time":
        return check(name, value)
    if not isinstance(value, bool):
        raise _refusal(name, value, "true or false")
    return value


def typed_parameter(typed: str) -> tuple[str, Any]:
    """From NAME=VALUE, or NAME:=VALUE as ROS writes it."""
    from tutee.formats.config import parse_yaml

    name, found, text = typed.partition("=")
    if not found:
        raise BadInput("bad_parameter", f"Write {typed!r} as NAME=VALUE, such as speed=0.3.")
    name = name.removesuffix(":").strip()
    return name, text if isinstance(defaults().get(name), str) else parse_yaml(name, text)


def _item(name: str, value: Any, kind: type) -> Any:
    spec = SPECS[name]
    if kind is float and type(value) is int:
        value = float(value)
    if type(value) is not kind:
        words = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
        raise _refusal(name, value, words[kind])
    if isinstance(value, int | float) and not spec.low <= value <= spec.high:
        raise _refusal(name, value, f"from {spec.low:g} to {spec.high:g}")
    if spec.choices and value not in spec.choices:
        raise _refusal(name, value, f"one of {', '.join(spec.choices)}")
    return value


def _refusal(name: str, value: Any, wanted: str) -> BadInput:
    return BadInput("bad_parameter", f"The parameter {name} must be {wanted}, not {value!r}.")


class Parameters:
    """A node declares each as it first reads it, which it does at start-up."""

    def __init__(self, node: Any) -> None:
        self._node = node
        self.declared: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self.declared:
            self.declared[name] = self._declare(name)
        return self.declared[name]

    def allow_changes(self) -> None:
        """To the live ones, which a node reads again each time that it needs them."""
        from rcl_interfaces.msg import SetParametersResult

        def change(parameters: list[Any]) -> Any:
            try:
                live = [one for one in parameters if one.name in SPECS and SPECS[one.name].live]
                self.declared.update({one.name: check(one.name, one.value) for one in live})
            except BadInput as error:
                return SetParametersResult(successful=False, reason=error.message)
            return SetParametersResult(successful=True)

        self._node.add_on_set_parameters_callback(change)

    def _declare(self, name: str) -> Any:
        from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
        from rclpy.exceptions import InvalidParameterValueException

        spec, default = SPECS[name], defaults()[name]
        descriptor = ParameterDescriptor(
            description=spec.description,
            additional_constraints=", ".join(spec.choices),
            read_only=not spec.live,
            dynamic_typing=True,
        )
        if type(default) is float:
            span = FloatingPointRange(from_value=float(spec.low), to_value=float(spec.high))
            descriptor.floating_point_range = [span]
        elif type(default) is int:
            descriptor.integer_range = [IntegerRange(from_value=spec.low, to_value=spec.high)]
        try:
            return check(name, self._node.declare_parameter(name, default, descriptor).value)
        except InvalidParameterValueException as error:
            raise BadInput(
                "bad_parameter", f"The parameter {name} must be from {spec.low:g} to {spec.high:g}."
            ) from error
