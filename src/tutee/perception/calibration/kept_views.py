"""A calibration's views, on disk from the moment that each is taken, so that none is lost."""

from __future__ import annotations

import io
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from tutee.formats.files import write_whole
from tutee.geometry.camera import Frame
from tutee.perception.calibration.figure import Sighting
from tutee.robot.arm import ArmState

# Metres of depth, at the median pixel. The arm fills far less than half of an image, and a stereo
# camera's noise at a metre is about 3 mm.
_CAMERA_MOVED = 0.01


class KeptViews:
    """Goes on from those in the file, unless the camera's present frame shows that it has moved."""

    def __init__(self, path: Path, now: Frame) -> None:
        self._path = path
        self.sightings: list[Sighting] = []
        with (
            suppress(OSError, ValueError, KeyError, EOFError, BadZipFile),
            np.load(path) as kept,
        ):
            views = zip(kept["depths"], kept["joints"], kept["widths"], strict=True)
            self.sightings = [
                Sighting(Frame(depth, now.intrinsics), ArmState(joints, float(width)))
                for depth, joints, width in views
            ]
        self.outdated = any(_differ(one.frame, now) for one in self.sightings)
        if self.outdated:
            self.discard()

    def add(self, sighting: Sighting) -> None:
        self.sightings.append(sighting)
        np.savez(
            content := io.BytesIO(),
            depths=[one.frame.depth for one in self.sightings],
            joints=[one.state.joints for one in self.sightings],
            widths=[one.state.width for one in self.sightings],
        )
        write_whole(self._path, content.getvalue())

    def discard(self) -> None:
        self.sightings = []
        self._path.unlink(missing_ok=True)


def _differ(one: Frame, other: Frame) -> bool:
    if one.depth.shape != other.depth.shape:
        return True
    both = (one.depth > 0) & (other.depth > 0)
    return not both.any() or bool(np.median(np.abs(one.depth - other.depth)[both]) > _CAMERA_MOVED)
