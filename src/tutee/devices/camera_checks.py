"""What a user's camera gets wrong. Each check returns what it found, or raises with the fix."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tutee.devices.arm import OwnArm
from tutee.devices.camera import OwnCamera
from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, make_pose, transform
from tutee.perception.calibration.agreement import SeenTable, check_arm_in_view
from tutee.perception.calibration.figure import Sighting, arm_items
from tutee.perception.colors import color_word
from tutee.perception.segmentation import segment
from tutee.robot.arm import ArmState
from tutee.robot.kinematics import Kinematics
from tutee.robot.mask import robot_mask
from tutee.robot.settings import Settings
from tutee.shapes.render import render

_LEAST_DEPTH = 0.2  # share of the pixels
_WIDEST_DEG, _NARROWEST_DEG = 140, 15  # depth cameras see 50 to 120 degrees across
_CHANGED = 0.02  # metres of depth, well above a camera's noise
_FEWEST_PIXELS = 40
_WELL_WITHIN = 0.15  # of the image, from its border: about a hand's height
_QUEUE = 8  # frames that a driver's queue may hold; OpenCV's has four or five
_OPENGL = make_pose(np.diag([1.0, -1, -1]))
_BODY = make_pose(np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]]))


class CameraChecks:
    """Without an arm, only what a frame shows by itself is checked."""

    def __init__(self, camera: OwnCamera, arm: OwnArm | None, settings: Settings) -> None:
        self._camera, self._arm, self._settings = camera, arm, settings
        self._kinematics = Kinematics(settings)
        self._views: list[tuple[Frame, ArmState | None]] = []

    def image(self) -> str:
        frame = self.take()
        lens, share = frame.intrinsics, float((frame.depth > 0).mean())
        across = math.degrees(2 * math.atan2(lens.width / 2, min(lens.fx, lens.fy)))
        centred = 0.25 < lens.cx / lens.width < 0.75 and 0.25 < lens.cy / lens.height < 0.75
        if not (centred and _NARROWEST_DEG < across < _WIDEST_DEG):
            raise _bad(f"{lens} is no real lens. Give fx, fy, cx and cy in this image's pixels.")
        if share < _LEAST_DEPTH:
            raise _bad(
                f"Only {share:.0%} of the pixels have a depth. Give positive metres along the "
                "optical axis, and put the camera 0.5 to 1.5 m from the table."
            )
        return f"{lens.width} x {lens.height}, {across:.0f} degrees across, {share:.0%} with depth."

    def take(self) -> Frame:
        """The view that the later checks go by. The arm must be at rest."""
        self._views.append((self._camera.capture(), self._arm.state() if self._arm else None))
        return self._views[-1][0]

    def sees(self, places: Floats) -> Floats:
        """For a hand at each of Nx3 places: 0 outside a fixed camera's image, 1 well within."""
        frame = self._views[-1][0]
        if frame.world_from_camera is None:
            return np.zeros(len(places))
        lens = frame.intrinsics
        pixels = lens.project(transform(invert(frame.world_from_camera), places))
        within = 0.5 - np.abs(pixels / (lens.width, lens.height) - 0.5).max(axis=1)
        shares: Floats = np.clip(within / _WELL_WITHIN, 0, 1)
        return shares

    def geometry(self) -> str:
        frame, state = self._views[-1]
        if frame.hand_from_camera is not None and state is None:
            raise _bad("A camera on the wrist can be checked only beside a working arm.")
        try:
            return self._agreement(frame, state)
        except CannotDo as error:
            for advice, mended in _usual_mistakes(frame):
                with suppress(CannotDo):
                    self._agreement(mended, state)
                    raise _bad(advice) from error
            cause = error.message.partition(". ")[0].partition(", so the arm")[0].rstrip(".")
            raise _bad(
                f"{cause}. Check the camera's pose and intrinsics, the setting base_height, and "
                "the order and signs of the arm's joints."
            ) from error

    def color(self, expected: str | None) -> str:
        frame, state = self._views[-1]
        if frame.color is None:
            return "The frames have none, so objects are known by their shape alone."
        frame = self._located(frame, state)
        if state:
            frame = frame.without(robot_mask(frame, self._kinematics, state))
        colors = [one.cloud.colors for one in segment(frame).objects]
        seen, swapped = (
            sorted({color_word(one[:, ::order]) for one in colors if one is not None})
            for order in (1, -1)
        )
        words = f"The objects look {', '.join(seen)}." if seen else "No object is in view."
        if expected is None:
            return f"{words} RGB against BGR is unchecked: show a red thing, with color='red'."
        if expected in seen:
            return words
        if expected in swapped:
            raise _bad(f"{words} With red and blue swapped, one is {expected}: give RGB, not BGR.")
        raise _bad(f"{words} None is {expected}. Give RGB from 0 to 255, aligned with the depth.")

    def freshness(self) -> str:
        """Straight after the arm has moved. It leaves a view from which any queue has drained."""
        assert self._arm
        (before, earlier), first = self._views[-1], self._camera.glimpse()
        second = self._camera.capture()
        for _ in range(_QUEUE):
            self._arm.wait(0.02)
            self._camera.capture()
        settled, state = self.take(), self._views[-1][1]
        assert earlier and state
        then, now = self._drawn(before, earlier), self._drawn(before, state)
        telling = np.abs(then - now) > _CHANGED
        if before.hand_from_camera is not None:
            telling[:] = True
        telling &= (before.depth > 0) & (settled.depth > 0)
        if telling.sum() < _FEWEST_PIXELS:
            return "The frames' age is unchecked. For that, begin with the hand in view."
        changed = telling & (np.abs(settled.depth - before.depth) > _CHANGED)
        if changed.sum() < 0.1 * telling.sum():
            raise _bad("The arm moved, and the image did not. `capture` must take a new frame.")
        step = before.intrinsics.glimpse_step
        coarse = first.depth.shape == before.depth[::step, ::step].shape
        for frame, every in [(second, 1), *([(first, step)] if coarse else [])]:
            behind = np.abs(frame.depth - settled.depth[::every, ::every]) > _CHANGED
            if behind[changed[::every, ::every]].mean() > 0.5:
                raise _bad(
                    "After the arm had moved, a frame still showed it where it had been. Drop the "
                    "frames that wait in the driver's queue, and return one taken after the call."
                )
        return "A frame shows the arm where it is at the time of the call."

    def _drawn(self, frame: Frame, state: ArmState) -> Floats:
        pose = self._located(frame, state).world_from_camera
        assert pose is not None
        return render(arm_items(self._kinematics, state), frame.intrinsics, pose).depth

    def _agreement(self, frame: Frame, state: ArmState | None) -> str:
        frame = self._located(frame, state)
        if not (table := SeenTable.of(frame)).in_place:
            raise CannotDo("bad_calibration", str(table))
        if state is None:
            return str(table)
        return f"{table} {check_arm_in_view(Sighting(frame, state), self._settings)}"

    def _located(self, frame: Frame, state: ArmState | None) -> Frame:
        if frame.hand_from_camera is None or state is None:
            return frame
        pose = self._kinematics.tcp(state.joints) @ frame.hand_from_camera
        return replace(frame, world_from_camera=pose)


def _usual_mistakes(frame: Frame) -> Iterator[tuple[str, Frame]]:
    """What to tell the user, if this mended frame agrees with the table and the arm."""
    name = "world_from_camera" if frame.hand_from_camera is None else "hand_from_camera"
    pose, depth = getattr(frame, name), frame.depth
    optical = "The optical frame has x right, y down and z forward"
    for advice, other in {
        f"The {name} is inverted. It must take points from the camera's frame.": invert(pose),
        f"The {name} has OpenGL's axes. {optical}: negate its y and z columns.": pose @ _OPENGL,
        f"The {name} is of the camera's body, with x forward. {optical}.": pose @ _BODY,
    }.items():
        yield advice, replace(frame, **{name: other})
    images = {
        "The image is upside down. Its first row must be the top one.": depth[::-1],
        "The image is mirrored. Its first column must be the left one.": depth[:, ::-1],
        "The image or the pose is turned by 180 degrees about the optical axis.": depth[::-1, ::-1],
        "The depth is the distance along each ray. Give it along the optical axis.": (
            depth / length(frame.intrinsics.rays())
        ),
    }
    for times in (10, 4, 0.1):  # a D405's unit is 0.1 mm, and an L515's 0.25 mm
        images[f"The depth is {times:g} times the true one. Give metres."] = depth / times
    for advice, image in images.items():
        yield advice, replace(frame, depth=np.ascontiguousarray(image, np.float32))


def _bad(words: str) -> BadInput:
    return BadInput("bad_camera", words)
