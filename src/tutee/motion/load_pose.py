"""Where a held object really is in the hand, from the readings that can only be of it."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from tutee.geometry.arrays import Floats, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import (
    invert,
    make_pose,
    motion_about,
    rotation_angle,
    rotation_from_vector,
    transform,
)
from tutee.motion.supervised_arm import Held
from tutee.perception.view import View
from tutee.world.terrain import Terrain

_OF_OTHERS = (0.012, 0.01, 0.01)  # margins within which a reading is of the table or of another
_FEWEST_READINGS, _MOST_READINGS = 40, 300
_UNEXPLAINED = 0.015  # metres off the load's shape, beyond which a reading is not of it
_PIVOTS = np.radians(np.arange(-120, 121, 4))
_TILTS = np.radians([(x, y, 0) for x in range(-36, 37, 9) for y in range(-27, 28, 9)])
# The share of the misfit that a new pose must get under, and the metres added for each radian.
_CLEARLY_BETTER, _NOISE = 0.75, 0.001
_ASKEW, _ASIDE = np.radians(4), 0.006  # the least turn and shift in the hand that count
_GOOD_FIT = 0.004  # metres of misfit; a refined pose with more is not trusted
_SEEN_THROUGH = 0.15  # share of the load that, if the camera sees through it, rules out a pose
_FLAT = 0.042  # metres of height; of a lower load only the swing is measured


class LoadView:
    """One frame of the load. Everything is in the TCP frame. `others` is the table without it."""

    def __init__(self, frame: Frame, held: Held, tcp: Floats, others: Terrain) -> None:
        assert frame.world_from_camera is not None
        depth, rays = frame.depth[::2, ::2], frame.intrinsics.rays()[::2, ::2]
        points = transform(frame.world_from_camera, rays[depth > 0] * depth[depth > 0, None])
        points = points[length(points - tcp[:3, 3]) < length(held.load).max() + _UNEXPLAINED]
        points = points[others.gaps(points, *_OF_OTHERS) > 0]
        self.points = points[:: len(points) // _MOST_READINGS + 1]  # in the world
        self._readings, self._held = transform(invert(tcp), self.points), held
        self._tcp, self._view = tcp, View(frame)

    @property
    def seen(self) -> bool:
        return len(self._readings) >= _FEWEST_READINGS

    def pivot(self) -> float:
        """How far it has turned about the line between the fingers; 0 unless that is plain."""
        if not self.seen:  # then it is somewhere that the camera cannot see
            hidden = _PIVOTS[[self.allows(angle) for angle in _PIVOTS]]
            return 0.0 if self.allows(0.0) or not len(hidden) else float(np.median(hidden))
        now = self._misfits(np.eye(4)).mean()
        if now < _GOOD_FIT * _CLEARLY_BETTER:
            return 0.0
        # Of two turns that fit alike, the smaller is the likelier.
        misfits = self._misfits(about_fingers(_PIVOTS)).mean(axis=-1) + _NOISE * np.abs(_PIVOTS)
        clear = misfits.min() < _CLEARLY_BETTER * now
        return float(_PIVOTS[misfits.argmin()]) if clear else 0.0

    def allows(self, pivot: float) -> bool:
        """False if the camera sees through where it would then be."""
        skin = transform(invert(self._held.grasp.world_from_tcp), self._held.shape.skin)
        there = transform(self._tcp @ about_fingers(pivot), skin[:: len(skin) // 200 + 1])
        return bool(np.mean(self._view.look_up(there, slack=2)[0] < -_UNEXPLAINED) < _SEEN_THROUGH)

    def motion(self, pivot: float = 0.0) -> Floats | None:
        """Its whole motion in the hand, refined from a pivot; None if it has hardly moved."""
        start = about_fingers(pivot)
        # Too little of a flat thing shows between the fingers to tell more than that.
        if not self.seen or np.ptp(self._held.shape.corners[:, 2]) < _FLAT:
            return start if pivot else None
        # A cup that is held by its rim tips about the other axis too.
        starts = make_pose(rotation_from_vector(_TILTS)) @ start
        rough = self._misfits(starts).mean(axis=-1) + _NOISE * length(_TILTS)
        turned, misfit = self._fit(starts[rough.argmin()], turning=True)
        # An error of calibration looks like a shift, and a turn would explain some of it.
        shifted, without_turn = self._fit(start, turning=False)
        motion = turned if misfit < _CLEARLY_BETTER * without_turn else shifted
        if min(misfit, without_turn) > _GOOD_FIT:
            motion = start
        middle = self._tree.data.mean(axis=0)
        moved = (
            rotation_angle(motion) > _ASKEW or length(transform(motion, middle) - middle) > _ASIDE
        )
        return motion if moved else None

    def unexplained(self, motion: Floats | None) -> Floats:
        """World points that are not of the load, if it has moved so."""
        stray: Floats = self.points[
            self._misfits(np.eye(4) if motion is None else motion) >= _UNEXPLAINED
        ]
        return stray

    def _fit(self, start: Floats, *, turning: bool) -> tuple[Floats, float]:
        """By iterated closest points: the motion, and how far the readings then lie from it."""
        back = invert(start)
        for _ in range(16 if turning else 6):
            placed = transform(back, self._readings)
            distances, nearest = self._tree.query(placed)
            kept = distances <= np.quantile(distances, 0.85)
            seen, known = placed[kept], self._tree.data[nearest[kept]]
            here, there, turn = seen.mean(axis=0), known.mean(axis=0), np.eye(3)
            if turning:
                turn = Rotation.align_vectors(known - there, seen - here)[0].as_matrix()
            back = motion_about(here, turn, there) @ back
        return invert(back), float(distances[kept].mean())

    def _misfits(self, motions: Floats) -> Floats:
        back = transform(invert(motions), self._readings)
        distances = self._tree.query(back, distance_upper_bound=_UNEXPLAINED)[0]
        capped: Floats = np.minimum(distances, _UNEXPLAINED)
        return capped

    @cached_property
    def _tree(self) -> cKDTree:
        """The hull stands in for the underside, which was never seen and may now be in view."""
        shape, to_hand = self._held.shape, invert(self._held.grasp.world_from_tcp)
        return cKDTree(transform(to_hand, np.vstack([shape.surface, shape.skin])))


def about_fingers(angles: Floats | float) -> Floats:
    return make_pose(rotation_from_vector(np.multiply.outer(angles, (0.0, 1.0, 0.0))))
