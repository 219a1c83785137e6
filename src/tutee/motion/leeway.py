"""How far a confirmed plan lets the arm depart from the path that the person saw."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.spatial import cKDTree

from tutee.geometry.arrays import Floats
from tutee.robot.arm import Trajectory
from tutee.robot.kinematics import Kinematics

_FOR_HAND, _FOR_ELBOW = 0.15, 0.25  # metres that each may stray from a confirmed path
_ELBOW = 4  # index of its link


def leeway_in_words(attempts: int) -> str:
    tries = f", and make up to {attempts} attempts" if attempts > 1 else ""
    return (
        f"It may wait for its way to clear, correct itself within {100 * _FOR_HAND:.0f} cm of "
        f"this path{tries}."
    )


class Leeway:
    def __init__(self, shown: Sequence[Trajectory], kinematics: Kinematics) -> None:
        self._kinematics = kinematics
        self._hand, self._elbow = (cKDTree(track) for track in self._tracks(shown))

    def covers(self, ways: Sequence[Trajectory]) -> bool:
        if not ways:
            return True
        hand, elbow = self._tracks(ways)
        strays = self._hand.query(hand)[0].max(), self._elbow.query(elbow)[0].max()
        return bool(strays[0] <= _FOR_HAND and strays[1] <= _FOR_ELBOW)

    def _tracks(self, ways: Sequence[Trajectory]) -> tuple[Floats, Floats]:
        joints = np.vstack([way.at(np.linspace(0, way.duration, 40)) for way in ways])
        kinematics = self._kinematics
        return kinematics.tcp(joints)[:, :3, 3], kinematics.links(joints)[:, _ELBOW, :3, 3]
