"""Recorded frames as the cameras of a cell."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutee.errors import BadInput, CannotDo
from tutee.formats.frames import read_views
from tutee.formats.scene_file import MOST_CAMERAS
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Camera, Frame
from tutee.geometry.poses import invert, make_pose, motion_about, transform
from tutee.perception.segmentation import readable_frame
from tutee.perception.table import Table, find_table
from tutee.world.registration import levelled, tilt_of

Source = str | os.PathLike[str] | Frame

# By which the tables of recorded views may differ. A real pair differed by 12% and 6 degrees.
_MOST_STRETCH, _MOST_TILT = 0.16, np.radians(10)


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
        if max(len(sources), len(found)) > 1 and any(
            frame.world_from_camera is None for frame in found
        ):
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
    """If the poses do not put the table at z = 0, they only say where the cameras stand.

    The world is then the first one's table, and not a robot's. The nearest camera says where
    that lies, since a farther one's error of depth grows with its distance.
    """
    frames = [readable_frame(frame) for frame in frames]
    try:
        for frame in frames:
            find_table(frame)
    except CannotDo as error:
        if error.reason != "bad_calibration":
            raise
    else:
        return frames
    tables = [find_table(replace(frame, world_from_camera=None)) for frame in frames]
    nearest = min(range(len(frames)), key=lambda index: tables[index].distance)
    table_from_world = tables[nearest].table_from_camera @ invert(_pose(frames[nearest]))
    first, *others = (
        _levelled(frame, table, table_from_world @ _pose(frame))
        for frame, table in zip(frames, tables, strict=True)
    )
    bare = replace(first, world_from_camera=None)
    shift = find_table(bare).table_from_camera @ invert(_pose(first))
    return [bare, *(replace(one, world_from_camera=shift @ _pose(one)) for one in others)]


def _levelled(frame: Frame, table: Table, pose: Floats) -> Frame:
    """With its depth scaled and its pose turned, so that the table that it shows lies at z = 0."""
    camera_from_table = invert(table.table_from_camera)
    seen = transform(camera_from_table, np.append(table.outline.mean(axis=0), 0))
    scale = -pose[2, 3] / (pose[2, :3] @ seen)
    tilt = make_pose((pose @ camera_from_table)[:3, :3])
    if not abs(scale - 1) < _MOST_STRETCH or tilt_of(tilt) > _MOST_TILT:
        raise CannotDo(
            "bad_calibration",
            "By their poses, the frames do not show the same table. Check that each pose is "
            "world_from_camera, in metres, and that all are in one frame.",
        )
    middle = transform(pose, scale * seen)
    turn = (levelled(tilt, np.zeros(3)) @ invert(tilt))[:3, :3]
    pose = motion_about(middle, turn, middle) @ pose
    return replace(frame, depth=frame.depth * np.float32(scale), world_from_camera=pose)


def _pose(frame: Frame) -> Floats:
    assert frame.world_from_camera is not None
    return frame.world_from_camera
