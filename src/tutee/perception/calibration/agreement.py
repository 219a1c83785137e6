"""Whether one calibrated frame shows the table and the arm where they must be."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert
from tutee.perception.calibration.figure import Sighting
from tutee.perception.calibration.upkeep import Upkeep
from tutee.perception.table import find_table
from tutee.robot.settings import Settings

_MOST_OFFSET, _MOST_TILT_DEG = 0.012, 2.0  # the base may lean, and less is corrected during work
_WORKING_PLACE = np.array([0.5, 0.0])  # x and y at which the table's height is compared


@dataclass(frozen=True)
class SeenTable:
    height: float  # in the middle of the arm's reach
    tilt_deg: float

    @staticmethod
    def of(frame: Frame, *, anywhere: bool = False) -> SeenTable:
        """Unless it may be `anywhere`, one that is far from z = 0 is a `bad_calibration`."""
        assert frame.world_from_camera is not None
        table = find_table(replace(frame, world_from_camera=None) if anywhere else frame)
        plane = (table.table_from_camera @ invert(frame.world_from_camera))[2]
        height = -(plane[:2] @ _WORKING_PLACE + plane[3]) / plane[2]
        return SeenTable(float(height), float(np.degrees(np.arccos(np.clip(plane[2], -1, 1)))))

    @property
    def level(self) -> bool:
        return self.tilt_deg <= _MOST_TILT_DEG

    @property
    def in_place(self) -> bool:
        return self.level and abs(self.height) <= _MOST_OFFSET

    def __str__(self) -> str:
        return (
            f"The table is seen at z = {1000 * self.height:+.0f} mm, and {self.tilt_deg:.1f} "
            "degrees off level."
        )


def check_arm_in_view(sighting: Sighting, settings: Settings) -> str:
    """The table cannot show a wrong heading, or a shift along it."""
    upkeep = Upkeep(settings)
    upkeep.learn(sighting)
    upkeep.require_true()
    if not upkeep.saw_arm:
        return "Too little of the arm is in view, so the camera's heading is unchecked."
    return f"{upkeep}, which is corrected during work."
