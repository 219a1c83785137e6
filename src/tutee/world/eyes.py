"""Looking at the table, with the robot's own pixels left out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Protocol

import numpy as np

from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Camera, Frame
from tutee.perception.person import Limb, segment_without_people
from tutee.perception.scene import Scene
from tutee.robot.arm import ArmState
from tutee.robot.settings import Settings
from tutee.world.alignment import MOST_SHIFT, aligned, contradicted
from tutee.world.merging import merged
from tutee.world.pointing import pointing_among
from tutee.world.tracking import Tracker
from tutee.world.viewpoint import Viewpoint
from tutee.world.world import World

# The share of an object that another view sees through: of most objects, if two calibrations
# disagree, and of any, if the table has changed. Aligned views of one table give under 0.05.
_DISAGREES, _CHANGED = 0.25, 0.12
# A view from the wrist lasts for the looks and confirmations that lead up to one grasp.
_KEPT_LOOKS, _KEPT_SECONDS, _MOST_KEPT = 6, 120.0, 3
_SAME_PLACE = 0.04  # metres or radians

_Seen = tuple[Scene, list[Limb]]


class Eyes(Protocol):
    """The segmentation stage. `held` are points around a held object, in the TCP frame."""

    def glance(self, held: Floats | None = None) -> Frame:
        """A new frame, with no depth where it shows the robot. The world stays put.

        If the arm is at rest and in view, the frame's `world_from_base` is measured anew.
        Raises `bad_calibration` or `camera_moved` if the arm must not move by this camera.
        """
        ...

    def glimpse(self, held: Floats | None = None) -> Frame:
        """As `glance`, for watching during motion: quick, coarse, and measuring nothing."""
        ...

    def look(self, held: Floats | None = None) -> World:
        """The world with a new view from each camera folded in. Its frame may shift a little."""
        ...

    def moved(self, object_id: int, motion: Floats) -> None:
        """Hear that the arm moved an object, so that the next look finds it there."""
        ...


@dataclass(frozen=True, eq=False)
class _Kept:
    view: Scene
    look: int  # that took it


class CameraEyes:
    """The main camera is the first fixed one. It watches during motion, and the others join it."""

    def __init__(
        self,
        cameras: Sequence[Camera],
        arm_state: Callable[[], ArmState] | None,
        settings: Settings,
        tracker: Tracker | None = None,
    ) -> None:
        self._viewpoints = [Viewpoint(camera, arm_state, settings) for camera in cameras]
        self._viewer, self._is_live = settings.viewer, arm_state is not None
        self._tracker = tracker or Tracker()
        self._kept: list[_Kept] = []  # from the wrist, at other places
        self._looks = 0

    def glance(self, held: Floats | None = None) -> Frame:
        return self._main().glance(held)

    def glimpse(self, held: Floats | None = None) -> Frame:
        return self._main().glimpse(held)

    def look(self, held: Floats | None = None) -> World:
        first, *others = self._in_order
        frame, new_from_old = first.look(held)
        frames = [other.look(held)[0] for other in others]  # as nearly at once as can be
        if others and self._is_live:
            self._require_pose(first, frame)
        try:
            seen = [segment_without_people(frame)]
        except CannotDo:
            if (world := self._remembered(frame)) is None:
                raise
            return replace(world, viewer=self._viewer, wrist=first.wrist)
        for other, its in zip(others, frames, strict=True):
            seen += self._joining(other, its, seen[0][0])
        views = [view for view, _ in seen]
        views += self._still_true(views) if held is None else []
        world = self._tracker.update(merged(views), new_from_old, holding=held is not None)
        wrist = next((one.wrist for one in self._viewpoints if one.wrist), None)
        rays = [
            limb.ray.moved(view.world_from_camera)
            for view, limbs in seen
            for limb in limbs
            if limb.ray
        ]
        return replace(
            world,
            viewer=self._viewer,
            wrist=wrist,
            hands=max(len(limbs) for _, limbs in seen),
            pointing=pointing_among(rays, [*world.entities.values()]),
        )

    def moved(self, object_id: int, motion: Floats) -> None:
        self._kept.clear()
        self._tracker.moved(object_id, motion)

    @cached_property
    def _in_order(self) -> list[Viewpoint]:
        """The main one first."""
        cameras = self._viewpoints
        if len(cameras) == 1:
            return cameras
        wrists = [one.wrist for one in cameras if one.wrist]
        if len(wrists) > 1:
            raise BadInput("bad_camera", "Only one camera may ride on the wrist.")
        for camera, wrist in product(cameras, wrists):
            camera.expect(wrist)
        return sorted(cameras, key=lambda one: one.wrist is not None)

    def _main(self) -> Viewpoint:
        """Nothing moves while any camera is known to be far off."""
        main, *others = self._in_order
        for one in others:
            with self._naming(one):
                one.require_true()
        return main

    def _joining(self, camera: Viewpoint, frame: Frame, main: Scene) -> list[_Seen]:
        """Its view, laid onto the main one. One on the wrist may be turned from the table."""
        self._require_pose(camera, frame)
        with self._naming(camera):
            try:
                view, limbs = segment_without_people(frame)
                view = aligned(view, main)
            except CannotDo:
                if camera.wrist:
                    return []
                raise
            if np.median(contradicted(view, main) or [0]) > _DISAGREES:
                raise CannotDo(
                    "bad_calibration",
                    f"It sees the objects over {100 * MOST_SHIFT:g} cm from where the main camera "
                    "does. Check that both show the same table, and calibrate them again.",
                )
        return [(view, limbs)]

    def _remembered(self, frame: Frame) -> World | None:
        """For a camera on the wrist that was carried to where it sees no table."""
        last, pose = self._tracker.world, frame.world_from_camera
        if last is None or pose is None or frame.hand_from_camera is None:
            return None
        if np.abs(last.world_from_camera - pose).max() < _SAME_PLACE:
            return None
        hidden = tuple(one.out_of_view() for one in last.entities.values())
        return replace(last, objects=(), hidden=hidden)

    def _still_true(self, views: Sequence[Scene]) -> list[Scene]:
        """The wrist's views from other places, while nothing in them is seen to have changed."""
        self._looks += 1
        new = [view for view in views if view.frame.hand_from_camera is not None]
        kept = []
        for one in self._kept:
            age = views[0].frame.stamp - one.view.frame.stamp
            if self._looks - one.look > _KEPT_LOOKS or age > _KEPT_SECONDS:
                continue
            if any(_is_same_place(one.view, view) for view in new):
                continue
            view = aligned(one.view, views[0])
            if max([0, *(share for by in views for share in contradicted(view, by))]) < _CHANGED:
                kept.append(_Kept(view, one.look))
        self._kept = [*kept, *(_Kept(view, self._looks) for view in new)][-_MOST_KEPT:]
        return [one.view for one in kept]

    def _require_pose(self, camera: Viewpoint, frame: Frame) -> None:
        if frame.world_from_camera is None:
            raise CannotDo(
                "no_calibration",
                f"The pose of camera {self._viewpoints.index(camera) + 1} is unknown, and several "
                "cameras need one each. Calibrate it, or leave it out.",
            )

    @contextmanager
    def _naming(self, camera: Viewpoint) -> Iterator[None]:
        try:
            yield
        except CannotDo as error:
            words = f"Camera {self._viewpoints.index(camera) + 1}: {error.message}"
            raise CannotDo(error.reason, words, **error.details) from error


def _is_same_place(one: Scene, other: Scene) -> bool:
    return bool(np.abs(one.world_from_camera - other.world_from_camera).max() < _SAME_PLACE)
