"""The steps of `tutee setup`. Each looks at what there is, so a second run goes on from there."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tutee.agent.health import Report
from tutee.errors import CannotDo, TuteeError
from tutee.formats.profile import FROM_TF, read_profile, set_table_height
from tutee.motion.confirmed_arm import Agrees, ConfirmedArm, require_agreement
from tutee.motion.table_touch import Touched, touch_table
from tutee.perception.calibration.agreement import SeenTable
from tutee.robot.arm import ArmState
from tutee.ros.calibrating import Calibrated, Calibrating
from tutee.ros.calls import PATIENCE
from tutee.ros.cell import cameras_from, settings_from
from tutee.ros.checkup import Checkup
from tutee.ros.devices.camera import RosCamera
from tutee.ros.moveit.choice import open_motion
from tutee.ros.recognition import Drivers, recognise
from tutee.ros.runtime import ALIVE
from tutee.ros.sensors import GUIDING, Sensors, open_sensors
from tutee.world.eyes import CameraEyes

_DISCOVERY = 1.0  # seconds without a new topic, after which all are taken to be known
_RECOVERY_CURES = ("robot_error", "no_robot_state", "controller_inactive")
_CALIBRATING_CURES = ("camera pose", "table", "arm in view")
_SLOW = 0.2  # share of the joints' limits, at most: the default on hardware
_SAME_HEIGHT = 0.003  # less than a calibration can tell
_MOST_ERROR = 0.006  # a grasp whose fingertips land earlier than this counts as missed


def find_drivers(namespace: str, camera: str) -> Drivers:
    with open_sensors("panda", namespace) as sensors:  # any profile gives a node to listen with
        node, began = sensors.runtime.node, time.monotonic()
        topics: set[str] = set()
        while True:
            time.sleep(_DISCOVERY)
            named = (name for name, _ in node.get_topic_names_and_types())
            earlier, topics = topics, {name for name in named if node.count_publishers(name)}
            if time.monotonic() > began + PATIENCE:
                return recognise(topics, node.get_namespace(), camera)
            if topics == earlier:
                with suppress(TuteeError):
                    return recognise(topics, node.get_namespace(), camera)


@dataclass(frozen=True)
class FirstDay:
    profile: Path
    namespace: str
    agrees: Agrees
    say: Callable[[str], None]

    @property
    def calibrated(self) -> bool:
        source = read_profile(self.profile).parameters()["calibration"]
        return source == FROM_TF or Path(source).exists()

    def take_control(self) -> None:
        """Fails unless all that a calibration needs is there."""
        with open_sensors(str(self.profile), self.namespace) as sensors:
            report = _without_the_calibration(sensors)
            if sensors.runtime.node.count_publishers(f"execution/{ALIVE}"):
                raise CannotDo("two_stacks", "A tutee stack has this arm. End it first.")
            failed = [one for one in report.findings if not one.ok]
            curable = [one for one in failed if one.reason in _RECOVERY_CURES]
            if curable and "recovery" not in [one.check for one in failed]:
                require_agreement(
                    self.agrees,
                    f"{curable[0].message.partition('. ')[0]}. Let go of the arm, and release its "
                    "stop button. Its driver would take control, and hold it where it is.",
                )
                sensors.recover()
                report = _without_the_calibration(sensors)
            report.require_ok()

    def calibrate(self, views: int, rest: float) -> Calibrated:
        with open_sensors(str(self.profile), self.namespace) as sensors:
            calibrating = Calibrating(sensors, self.say)
            require_agreement(self.agrees, GUIDING)
            try:
                sensors.guide()
                calibrating.collect(views, rest, lambda: self._guided_state(sensors))
            except BaseException:
                with suppress(TuteeError):  # the first failure says more
                    sensors.hold()
                raise
            self.say("Let go of the arm. It holds itself again.")
            sensors.hold()
            return calibrating.finish()

    def measure_table(self) -> None:
        """A profile that has the base on the table gets the height that is seen."""
        if read_profile(self.profile).table_height:
            return
        with open_sensors(str(self.profile), self.namespace) as sensors, suppress(CannotDo):
            table = SeenTable.of(sensors.camera.capture(), anywhere=True)
            differs = table.level and abs(table.height) > _SAME_HEIGHT
            if differs and set_table_height(self.profile, table.height):
                self.say(f"{table} That is now the profile's table_height.")

    def check(self) -> Report:
        with open_sensors(str(self.profile), self.namespace) as sensors:
            return Report(Checkup(sensors).findings())

    def touch(self) -> Touched:
        """Through the profile's planner and with the stack's own checks, as a placement will go."""
        with open_sensors(str(self.profile), self.namespace, camera=None) as sensors:
            sensors.find_driver()
            settings = settings_from(sensors.runtime.parameters)
            settings = replace(settings, speed=min(settings.speed, _SLOW))
            arm, planner = open_motion(sensors.runtime, settings)
            arm.require_driver()
            arm.require_controller()
            others = range(1, len(cameras_from(sensors.runtime.parameters)))
            cameras = [sensors.camera, *(RosCamera(sensors.runtime, one) for one in others)]
            eyes = CameraEyes(cameras, arm.state, settings)
            rig = ConfirmedArm(arm, eyes, settings, planner)
            rig.agrees = self.agrees
            touched = touch_table(rig)
        if abs(error := touched.height_error) > _MOST_ERROR:
            raise CannotDo(
                "bad_calibration",
                f"The fingers met the table {1000 * abs(error):.0f} mm "
                f"{'above' if error > 0 else 'below'} the point that was seen, and grasps need "
                f"{1000 * _MOST_ERROR:.0f} mm or less. If they are not Franka's own, set "
                f"finger_extension: {max(settings.finger_extension + error, 0):.3f}. Otherwise, "
                "run `tutee setup --calibrate`.",
                height_error=error,
            )
        return touched

    def _guided_state(self, sensors: Sensors) -> ArmState:
        while True:
            try:
                if not (error := sensors.mode.error()):
                    return sensors.joints.state()
            except CannotDo:
                error = "its driver fell silent, as it does after a reflex"
            require_agreement(
                self.agrees,
                f"\aThe robot has stopped ({error}). The views are kept. Let go of the arm, and "
                "release its stop button. It would recover, and then be free to guide again.",
            )
            sensors.guide()


def _without_the_calibration(sensors: Sensors) -> Report:
    findings = Checkup(sensors).findings()
    return Report([one for one in findings if one.check not in _CALIBRATING_CURES])
