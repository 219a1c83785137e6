"""Calibrating a fixed camera while a person guides the arm: nothing may plan a motion before."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tutee.errors import BadInput, CannotDo
from tutee.formats.handeye import read_mounting, write_mounting
from tutee.formats.profile import FROM_TF
from tutee.geometry.arrays import length
from tutee.geometry.poses import invert
from tutee.perception.calibration.figure import Sighting
from tutee.perception.calibration.fit import Calibration, calibrate
from tutee.perception.calibration.kept_views import KeptViews
from tutee.robot.arm import ArmState
from tutee.ros.sensors import Sensors

_STILL = 0.004  # radians
_ANOTHER_POSE = 0.1  # metres between the hand's places
_LONGEST_WAIT = 120.0
_LONGEST_SILENCE = 1800.0


@dataclass(frozen=True)
class Calibrated:
    found: Calibration
    path: Path
    earlier: Path | None  # where the file that it replaces is kept


class Calibrating:
    """Goes on from the views of an earlier run that was interrupted."""

    def __init__(self, sensors: Sensors, say: Callable[[str], None]) -> None:
        self._sensors, self._say = sensors, say
        self._path = _calibration_file(sensors.runtime.parameters["calibration"])
        frame, self._optical = sensors.camera.read()
        self._views = KeptViews(self._path.with_name(f"{self._path.name}.views"), frame)
        if self._views.outdated:
            say("The camera has moved since the earlier views were taken, so they are dropped.")
        elif self._views.sightings:
            say(f"{len(self._views.sightings)} views are kept from before.")

    def collect(self, count: int, rest: float, read: Callable[[], ArmState] | None = None) -> None:
        """A view whenever the arm has rested in a new pose. `read` may wait out a reflex."""
        sensors, views, read = self._sensors, self._views, read or self._through_silence
        resting, since = read(), time.monotonic()
        deadline, judged = since + _LONGEST_WAIT, False
        self._say(f"Guide the arm through {count} poses. After each, let go and step out of view.")
        while len(views.sightings) < count:
            time.sleep(0.05)
            asked = time.monotonic()
            state, now = read(), time.monotonic()
            deadline += now - asked
            if now > deadline:
                raise CannotDo(
                    "too_few_views",
                    f"The arm came to rest in no new pose for {_LONGEST_WAIT:g} s. Run this again, "
                    f"and move its hand at least {100 * _ANOTHER_POSE:g} cm from every earlier "
                    "place. The views so far are kept.",
                )
            if np.abs(state.joints - resting.joints).max() > _STILL or now - asked > rest:
                resting, since, judged = state, now, False
            if judged or now - since < rest:
                continue
            poses = np.array([state.joints, *(one.state.joints for one in views.sightings)])
            places = sensors.kinematics.tcp(poses)[:, :3, 3]
            if (length(places[1:] - places[0]) < _ANOTHER_POSE).any():
                self._say("The hand has been here already. Move it further.")
                judged = True
                continue
            frame, _ = sensors.camera.read()
            sensors.joints.expire()
            if np.abs(read().joints - state.joints).max() <= _STILL:
                views.add(Sighting(frame, state))
                deadline, judged = now + _LONGEST_WAIT, True
                self._say(f"\aView {len(views.sightings)} of {count} is taken.")

    def finish(self) -> Calibrated:
        """Writes the profile's calibration file. Views that give no pose are not tried again."""
        sensors = self._sensors
        try:
            found = calibrate(self._views.sightings, sensors.kinematics)
        except CannotDo:
            self._views.discard()
            raise
        pose = invert(sensors.camera.mount.world_from_base) @ found.world_from_camera
        base = sensors.runtime.parameters["base_frame"]
        earlier = write_mounting(self._path, base, self._optical, pose)
        self._views.discard()
        return Calibrated(found, self._path, earlier)

    def _through_silence(self) -> ArmState:
        """On a reflex, franka_ros2's joint states stop until it has recovered."""
        with suppress(CannotDo):
            return self._sensors.joints.state()
        self._say(
            "\aThe joint states have stopped, as they do after a reflex. The views are kept. In "
            "another shell, run `tutee guide --robot PROFILE`."
        )
        return self._sensors.joints.state(patience=_LONGEST_SILENCE)


def _calibration_file(source: str) -> Path:
    if source == FROM_TF:
        raise BadInput(
            "no_calibration_file",
            "This profile takes the camera's pose from tf. Name a file as its `calibration`, or "
            "write a profile with `tutee profile init`.",
        )
    path, on_wrist = Path(source), False
    with suppress(CannotDo, BadInput):  # a missing or damaged file is what this mends
        on_wrist = read_mounting(path).on_wrist
    if on_wrist:
        raise BadInput("wrist_camera", f"{path} is of a camera on the wrist. Use easy_handeye2.")
    return path
