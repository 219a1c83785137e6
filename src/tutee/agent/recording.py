"""Recorded frames as the cameras of a cell."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tutee.errors import BadInput, CannotDo
from tutee.formats.frames import read_views
from tutee.formats.scene_file import MOST_CAMERAS
from tutee.geometry.camera import Camera, Frame
from tutee.geometry.poses import invert
from tutee.perception.segmentation import readable_frame
from tutee.perception.table import find_table

Source = str | os.PathLike[str] | Frame


@dataclass(frozen=True)
class _Recording(Camera):
    frame: Frame

    def capture(self) -> Frame:
        return self.frame


def recorded_cameras(sources: Sequence[Source]) -> list[Camera]:
    """Several must be views of one table, each with its pose in a common frame."""
    frames = []
    for source in sources[: MOST_CAMERAS + 1]:
        given = isinstance(source, Frame)
        found = [source] if isinstance(source, Frame) else read_views(source, len(sources) > 1)
        if len(sources) > 1 and any(frame.world_from_camera is None for frame in found):
            raise BadInput(
                "no_calibration",
                f"{'A frame' if given else source} has no camera pose, and several frames need one "
                "each. Add `world_from_camera` to its intrinsics, or put a pose.txt beside it.",
            )
        frames += found
    if not 0 < len(frames) <= MOST_CAMERAS:
        raise BadInput("bad_usage", f"Give from 1 to {MOST_CAMERAS} views of the table.")
    return [_Recording(frame) for frame in (_on_the_table(frames) if frames[1:] else frames)]


def _on_the_table(frames: list[Frame]) -> list[Frame]:
    """If the poses do not put the table at z = 0, they only say where the cameras stand."""
    first, *others = frames
    try:
        find_table(readable_frame(first))
    except CannotDo as error:
        if error.reason != "bad_calibration":
            raise
    else:
        return frames
    assert first.world_from_camera is not None
    bare = replace(first, world_from_camera=None)
    table = find_table(readable_frame(bare)).table_from_camera @ invert(first.world_from_camera)
    return [bare, *(replace(f, world_from_camera=table @ f.world_from_camera) for f in others)]
