"""The planner and the arm that the parameters ask for."""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from std_msgs.msg import String

from tutee.errors import CannotDo
from tutee.motion.planner import BuiltInPlanner, Planner
from tutee.robot.settings import Settings
from tutee.ros.calls import PATIENCE, stopped
from tutee.ros.devices.arm import RosArm
from tutee.ros.devices.franka import open_arm
from tutee.ros.inbox import Inbox
from tutee.ros.moveit.installed import resolve_planner
from tutee.ros.moveit.planner import MoveIt
from tutee.ros.moveit.process import Worker
from tutee.ros.moveit.setup import Setup, moveit_py_parameters
from tutee.ros.parameters import Parameters
from tutee.ros.runtime import LATCHED, NodeRuntime


def open_motion(runtime: NodeRuntime, settings: Settings) -> tuple[RosArm, Planner]:
    """The node then announces the planner in use, and not `auto`."""
    parameters = runtime.parameters
    name = parameters.declared["planner"] = resolve_planner(parameters["planner"])
    if name == "built_in":
        return open_arm(runtime), BuiltInPlanner()
    setup = setup_from(parameters, settings, name, runtime.node.get_namespace())
    worker = Worker(lambda: _with_description(runtime, setup) if name == "moveit_py" else setup)
    moveit = MoveIt(worker, [*setup.joints, setup.finger], lambda: arm.cancel_all())
    arm = open_arm(runtime, moveit.send)

    def unless_closing() -> None:
        if runtime.closing.is_set():
            raise stopped()

    def warm_up() -> None:
        with suppress(CannotDo):  # the first request tries again, and reports it
            worker.start(unless_closing)
        runtime.closing.wait()
        with worker.lock:
            worker.end()

    runtime.spawn(warm_up)
    return arm, moveit


def setup_from(
    parameters: Parameters | Mapping[str, Any], settings: Settings, backend: str, namespace: str
) -> Setup:
    return Setup(
        backend=backend,
        namespace=namespace,
        group=parameters["moveit.group"],
        base=parameters["base_frame"],
        joints=parameters["arm.joints"],
        finger=parameters["gripper.joint"],
        action=parameters["arm.action"],
        velocity=settings.limits.velocity,
        acceleration=settings.limits.acceleration,
        speed=settings.speed,
    )


def _with_description(runtime: NodeRuntime, setup: Setup) -> Setup:
    inbox = Inbox(runtime, String, "robot_description", LATCHED)
    deadline = time.monotonic() + PATIENCE
    try:
        while not (heard := inbox.take()):
            if time.monotonic() > deadline or runtime.closing.wait(0.02):
                raise CannotDo(
                    "driver_missing", f"Nothing publishes {inbox.topic}. Start the robot's driver."
                )
    finally:
        inbox.close()
    setup = replace(setup, urdf=heard[-1].data)
    moveit_py_parameters(setup)  # so that a wrong description is named, and crashes nothing
    return setup
