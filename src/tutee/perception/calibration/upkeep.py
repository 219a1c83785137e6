"""Keeps a calibration true during work, and the world level on the table.

There are nine unknowns. Six are the error of the camera's pose, as a twist in its optical frame,
so that they hold for a fixed camera and for one on the wrist. Three are the table's plane against
the arm's base. Views of the arm and of the table are weighed against what calibrations are like.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, dot, length, unit
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, make_pose, rotation_angle, rotation_from_axes, transform
from tutee.perception.calibration.arm_view import PartView, view_arm
from tutee.perception.calibration.figure import Sighting
from tutee.perception.calibration.matches import motion_of
from tutee.perception.planes import Grid
from tutee.perception.table import calibrated_plane
from tutee.robot.kinematics import HAND, Kinematics
from tutee.robot.settings import Settings

_MOST_SHIFT, _MOST_TURN = 0.02, np.radians(2.0)  # of an error that is corrected
# Deviations: the camera's turn and shift, the table's two slopes and its height at the base.
_PRIOR = np.diag(np.array([*[np.radians(0.5)] * 3, *[0.005] * 3, 0.01, 0.01, 0.005]) ** -2.0)
# How far a whole view may be off, by bent depth and by the arm's own errors. The latest view
# counts most, so that the arm is right where it now works.
_NEW_VIEW, _OLD_VIEW = (0.0007, np.radians(0.5)), (0.002, np.radians(1.0))
_TABLE_VIEW = 0.001  # metres by which a view of the table may be off
_TABLE = -1  # among the parts
_SAME_PLACE = 0.01  # metres; a view of a part this near to an earlier one replaces that
_MOST_VIEWS = 16
_BUMP = 0.005  # metres that something unmoved seems to shift, when the camera was bumped
_NEGLIGIBLE = 0.001  # metres; a new table that shifts the workspace by less changes nothing
_REACHED = np.array([(x, y, 0.0) for x in (0.3, 0.7) for y in (-0.3, 0.3)])


@dataclass(frozen=True, eq=False)
class _View:
    """One part of the arm, or the table, from one place: 9x10 normal equations."""

    part: int
    place: Floats
    as_new: Floats
    as_old: Floats
    points: Floats  # by these, two views of the same thing are compared


class Upkeep:
    """Of one camera. Frames come in as calibrated, and leave in the levelled world."""

    def __init__(self, settings: Settings) -> None:
        self._kinematics = Kinematics(replace(settings, mount=None))
        self._views: list[_View] = []
        self._unknowns = np.zeros(9)
        # The world hangs on the camera as it stood at one look: its pose as calibrated, and in it.
        self._anchor: tuple[Floats, Floats] | None = None
        self._mounts: tuple[Floats, Floats] | None = None  # against the base, and the hand
        self._table: Floats | None = None  # points on it, in the latest frame's optical frame
        self._fault = ""
        self._bumped = False  # and nobody has looked or been told since

    @property
    def saw_arm(self) -> bool:
        return any(view.part != _TABLE for view in self._views)

    def __str__(self) -> str:
        turn, shift = length(self._unknowns[:6].reshape(2, 3))
        return (
            f"The camera's calibration is off by about {1000 * shift:.0f} mm and "
            f"{np.degrees(turn):.1f} degrees"
        )

    def doubt(self, calibrated: Floats, joints: Floats) -> float:
        """The standard error of the hand's place, which is large until the arm has been seen."""
        hand = transform(invert(calibrated), self._kinematics.tcp(joints)[:3, 3])
        moves, known = _moves(hand), _PRIOR + _system([], self._views)[:, :9]
        return float(np.sqrt(np.trace(moves @ np.linalg.solve(known, moves.T))))

    def learn(self, sighting: Sighting) -> None:
        """From a calibrated frame of the arm at rest, which moves the base and not the world."""
        calibrated = sighting.frame.world_from_camera
        assert calibrated is not None
        links = invert(calibrated) @ self._kinematics.links(sighting.state.joints)
        if self._recalibrated(calibrated, links[HAND]):
            self._start_anew()
        error = self._unknowns[:6]
        arm = view_arm(sighting, self._kinematics, calibrated, error, _PRIOR[:6, :6])
        views = [_arm_view(part, links[part.link, :3, 3]) for part in arm.parts]
        error = _solve(views, self._views)[:6]
        self._table = _table_points(sighting.frame, calibrated @ motion_of(error))
        if self._table is not None:
            views.append(_table_view(self._table, calibrated, error))
        repeated = [(new, old) for new in views for old in self._views if _same(new, old)]
        self._bumped = any(_apart(new, old, self._unknowns) > _BUMP for new, old in repeated)
        if self._bumped:
            self._start_anew()
        replaced = [old for _, old in repeated]
        earlier = [view for view in self._views if view not in replaced][-_MOST_VIEWS:]
        self._unknowns, self._views = _solve(views, earlier), [*earlier, *views]

        turn, shift = length(self._unknowns[:6].reshape(2, 3))
        if arm.missing:
            self._fault = "The camera does not see the arm where its joints put it"
        elif shift > _MOST_SHIFT or turn > _MOST_TURN:
            self._fault = str(self)
        elif arm.parts:
            self._fault = ""
        if self._anchor is None:
            self.anchor(calibrated)

    def anchor(self, calibrated: Floats) -> Floats | None:
        """Lay the world on the table just seen, under the base. Returns `new_from_old`, if any."""
        self._bumped = self._bumped and self._anchor is None
        world_from_camera = self._levelled(calibrated @ motion_of(self._unknowns[:6]))
        before = self._world_from_camera(calibrated)
        new_from_old = world_from_camera @ invert(before)
        stays = length(transform(new_from_old, _REACHED) - _REACHED).max() < _NEGLIGIBLE
        self._anchor = calibrated, before if stays else world_from_camera
        return None if stays else new_from_old

    def corrected(self, frame: Frame) -> Frame:
        calibrated = frame.world_from_camera
        assert calibrated is not None
        world_from_camera = self._world_from_camera(calibrated)
        camera_from_nominal = invert(calibrated @ motion_of(self._unknowns[:6]))
        world_from_base = world_from_camera @ camera_from_nominal @ self._kinematics.world_from_base
        return replace(frame, world_from_camera=world_from_camera, world_from_base=world_from_base)

    def require_true(self) -> None:
        """Before the arm moves by what this camera saw."""
        if self._fault:
            raise CannotDo(
                "bad_calibration",
                f"{self._fault}, so the arm stays still. If the camera was moved, fix it in place. "
                "Then run `tutee calibrate`.",
            )
        if self._bumped:
            self._bumped = False
            raise CannotDo(
                "camera_moved",
                "The camera or the table has moved since the robot looked. Ask again; if the "
                "camera was bumped, run `tutee calibrate`.",
            )

    def _world_from_camera(self, calibrated: Floats) -> Floats:
        if self._anchor is None:
            return calibrated
        then, world_from_camera = self._anchor
        if np.array_equal(then, calibrated):
            return world_from_camera
        motion = motion_of(self._unknowns[:6])
        pose: Floats = world_from_camera @ invert(then @ motion) @ calibrated @ motion
        return pose

    def _levelled(self, nominal_from_camera: Floats) -> Floats:
        if self._table is None:
            plane: Floats = self._unknowns[6:]
        else:
            points = transform(nominal_from_camera, self._table)
            plane = np.linalg.lstsq(points * (1, 1, 0) + (0, 0, 1), points[:, 2], rcond=None)[0]
        axes = rotation_from_axes(np.append(-plane[:2], 1), np.array([1.0, 0, 0]))
        pose: Floats = invert(make_pose(axes, (0, 0, plane[2]))) @ nominal_from_camera
        return pose

    def _recalibrated(self, calibrated: Floats, camera_from_hand: Floats) -> bool:
        """Whether the camera is said to stand elsewhere, against both the base and the hand."""
        mounts = calibrated, invert(camera_from_hand)
        earlier, self._mounts = self._mounts or mounts, mounts
        changes = invert(np.array(earlier)) @ np.array(mounts)
        return bool((length(changes[:, :3, 3]) + rotation_angle(changes) > 0.004).all())

    def _start_anew(self) -> None:
        """What was seen before stays where it is, since the new world lies under the base too."""
        self._views, self._unknowns, self._anchor, self._fault = [], np.zeros(9), None, ""


def _solve(new: list[_View], old: list[_View]) -> Floats:
    """The worse a calibration turns out to be, the less it is trusted, or it would seem better."""
    system, prior = _system(new, old), _PRIOR.copy()
    for _ in range(4):
        unknowns: Floats = np.linalg.solve(system[:, :9] + prior, system[:, 9])
        surprise = unknowns[:6] @ _PRIOR[:6, :6] @ unknowns[:6]
        prior[:6, :6] = _PRIOR[:6, :6] / max(surprise / 5, 1)
    return unknowns


def _system(new: list[_View], old: list[_View]) -> Floats:
    kept = [view for view in old if not any(_same(view, one) for one in new)]
    return sum([*(one.as_new for one in new), *(one.as_old for one in kept)], np.zeros((9, 10)))


def _same(one: _View, other: _View) -> bool:
    return one.part == other.part and bool(length(one.place - other.place) < _SAME_PLACE)


def _apart(one: _View, other: _View, unknowns: Floats) -> float:
    """How far one thing seems to have moved between two views, beyond what they leave open."""
    if one.part == _TABLE:
        first, second, third = other.points[:3]
        normal = np.cross(second - first, third - first)
        return float(np.abs((one.points - first) @ normal).max() / length(normal))
    both, moves = np.array([one.as_new, other.as_new]), _moves(one.points[0])
    covariances = np.linalg.inv(both[..., :9] + _PRIOR)
    errors = (covariances @ (both[..., 9] + _PRIOR @ unknowns)[..., None])[..., 0]
    gap = moves @ (errors[0] - errors[1])
    along = unit(gap) @ moves
    return float(length(gap) - 2 * np.sqrt(along @ covariances.sum(axis=0) @ along))


def _moves(point: Floats) -> Floats:
    """3x9: how a point in the optical frame shifts with each unknown."""
    return np.hstack([np.cross(np.eye(3), point).T, np.eye(3), np.zeros((3, 3))])


def _arm_view(part: PartView, place: Floats) -> _View:
    def doubted(shift: float, turn: float) -> Floats:
        about_centre = np.eye(6)
        about_centre[3:, :3] = np.cross(np.eye(3), part.centre)
        doubt = about_centre * np.repeat([turn, shift], 3) ** 2 @ about_centre.T
        capped = np.linalg.solve(np.eye(6) + part.system[:, :6] @ doubt, part.system)
        system = np.zeros((9, 10))
        system[:6, :6], system[:6, 9] = capped[:, :6], capped[:, 6]
        return system

    return _View(part.link, place, doubted(*_NEW_VIEW), doubted(*_OLD_VIEW), part.centre[None])


def _table_points(frame: Frame, world_from_camera: Floats) -> Floats | None:
    """Four points on the table, spread as its visible part is."""
    with suppress(CannotDo):  # where a look needs the table, segmenting says what is wrong
        depth = np.where(np.isfinite(frame.depth), frame.depth, 0)
        grid = Grid.of(depth, frame.intrinsics)
        plane = calibrated_plane(grid, world_from_camera)
        variances, axes = np.linalg.eigh(np.cov(grid.points[plane.cells].T))
        arms = (axes * np.sqrt(np.abs(variances))).T[1:]
        points: Floats = plane.centre + np.vstack([arms, -arms])
        points -= plane.heights(points)[:, None] * plane.normal
        return points
    return None


def _table_view(points: Floats, calibrated: Floats, error: Floats) -> _View:
    up, corrected = calibrated[2, :3], transform(motion_of(error), points)
    x, y, z = transform(calibrated, corrected).T
    rows = np.column_stack([np.cross(corrected, up), np.tile(up, (4, 1)), -x, -y, -np.ones(4)])
    system = rows.T @ np.column_stack([rows, dot(rows[:, :6], error) - z]) / _TABLE_VIEW**2
    place = transform(calibrated, np.array([[0, 0, 0], [0, 0, 1.0], [1, 0, 0]])).ravel()
    return _View(_TABLE, place, system, system / 4, transform(calibrated, points))
