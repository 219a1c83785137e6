"""Under a shelf, the hand cannot rise: it lifts a little, and leaves level."""

from __future__ import annotations

import numpy as np

from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.poses import make_pose, yaw_rotation
from tutee.motion.space import AMPLE, Space, placed

LOW_LIFTS = (0.05, 0.02)  # metres; tried where the usual lift would meet the ceiling
_DISTANCES = np.arange(0.0, 0.45, 0.015)  # metres along a level way out
_TURNS = yaw_rotation(np.radians([0, 30, -30, 60, -60, 90, -90, 135, -135, 180]))
# Metres that a load may slide from under a roof's edge, and that it is raised for that.
_SLIDES, _OFF_THE_FLOOR = np.arange(0.01, 0.045, 0.008), 0.004
_BESIDE_ROOF = (0.0, 0.005, 0.01)  # the widest margin that can be kept is taken
_ALL_ROUND = yaw_rotation(np.radians(np.arange(0, 360, 30)))[..., 0]
_SLIDING = (0.0, 0.0, 0.0)  # margins: the grasp's own search has left room for the fingers


def is_roofed(space: Space, tcp: Floats) -> bool:
    """Whether anything is over the hand or its load, or nearly so."""
    if not space.terrain.cavities:
        return False
    return bool(space.terrain.roofed(placed(tcp, space.end_points()), AMPLE[0]).any())


def may_rise(space: Space, tcp: Floats, rise: float) -> bool:
    """Without meeting a ceiling."""
    points = placed(tcp, space.end_points())
    roofed = points[space.terrain.roofed(points)]
    raised = roofed + np.linspace((0, 0, 0.01), (0, 0, rise), int(rise / 0.01) + 1)[:, None]
    return bool((space.terrain.gaps(raised, *_SLIDING) > 0).all())


def slid_and_raised(space: Space, joints: Floats, rise: float) -> Floats | None:
    """Joints that slide a load from under a roof's edge, as in a half-open drawer, and lift it."""
    tcp, kinematics = space.kinematics.tcp(joints), space.kinematics
    shifts = (_SLIDES[:, None, None] * _ALL_ROUND + (0, 0, _OFF_THE_FLOOR)).reshape(-1, 3)
    points = placed(make_pose(position=shifts) @ tcp, space.end_points())
    cells, heights = space.terrain.cells(points), points[..., 2] + _OFF_THE_FLOOR
    clear = [(heights > space.terrain.layer(beside).take(cells)) for beside in _BESIDE_ROOF]
    # The fingers may stay near a wall, but the load must not catch on the roof's edge.
    load = slice(-len(space.load), None) if space.load is not None else slice(0)
    merits = np.array(clear)[:, :, load].all(axis=2).sum(axis=0) * clear[0].all(axis=1)
    for shift in shifts[np.argsort(-merits, kind="stable")[: min(np.count_nonzero(merits), 3)]]:
        aside = kinematics.line(joints, shift)
        up = None if aside is None else kinematics.line(aside[-1], np.array([0, 0, rise]))
        if aside is not None and up is not None and space.free(up, None).all():
            return np.vstack([aside, up[1:]])
    return None


def way_out(space: Space, joints: Floats) -> Floats | None:
    """Joints along a level line into the open, by choice the way that the hand came in."""
    tcp = space.kinematics.tcp(joints)
    back = -tcp[:3, 2] if length(tcp[:2, 2]) > 0.3 else -tcp[:3, 3]
    for way in _TURNS @ unit(back * (1, 1, 0)):
        points = placed(make_pose(position=_DISTANCES[:, None] * way) @ tcp, space.end_points())
        in_the_open = ~space.terrain.roofed(points, AMPLE[0]).any(axis=1)
        end = int(in_the_open.argmax())
        if not end or space.terrain.gaps(points[1 : end + 1], *_SLIDING).min() <= 0:
            continue
        path = space.kinematics.line(joints, _DISTANCES[end] * way)
        if path is not None and space.free(path[1:], None).all():
            return path
    return None
