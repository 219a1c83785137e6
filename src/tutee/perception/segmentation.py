"""Objects on a table, from one frame."""

from dataclasses import replace

import cv2
import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Ints, Mask
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform
from tutee.perception.clouds import objects_of
from tutee.perception.grouping.blocks import part_blocks
from tutee.perception.grouping.handles import join_handles
from tutee.perception.grouping.kinds import objects_among
from tutee.perception.grouping.merging import merge_rounds
from tutee.perception.grouping.network import WEIGHTS_FILE
from tutee.perception.grouping.patches import grow_patches
from tutee.perception.grouping.pixels import label_pixels
from tutee.perception.grouping.regions import Regions
from tutee.perception.grouping.surface import Surface, raised_surface
from tutee.perception.scene import Scene
from tutee.perception.table import find_table
from tutee.perception.view import View
from tutee.perception.weights import read_weights

_IGNORED_RIM = 2  # pixels around the ignored ones, whose depth is a blend


def segment(frame: Frame, *, ignore: Mask | None = None) -> Scene:
    """Objects are numbered from left to right. `ignore` marks pixels, such as the robot's own.

    In the scene's frame those pixels have no reading.
    """
    frame = readable_frame(frame, ignore)
    table = find_table(frame)
    surface = raised_surface(frame, table)
    movable, fixed = _find_objects(surface, on_wrist=frame.hand_from_camera is not None)
    if movable.any():
        movable = join_handles(View(frame, table.table_from_camera), surface.points, movable)
        movable = part_blocks(surface, movable)
    owners = _from_the_left(surface, np.where(fixed > 0, fixed + movable.max(initial=0), movable))
    labels, clean = label_pixels(frame, table, surface, owners)
    pose = table.table_from_camera if frame.world_from_camera is None else frame.world_from_camera
    objects = objects_of(frame, pose, labels, clean, np.unique(owners[fixed > 0]))
    corners = np.pad(table.outline, ((0, 0), (0, 1)))
    outline = transform(pose @ invert(table.table_from_camera), corners)[:, :2]
    return Scene(frame, pose, labels, objects, outline)


def readable_frame(frame: Frame, ignore: Mask | None = None) -> Frame:
    size = (frame.intrinsics.height, frame.intrinsics.width)
    parts = (
        ("depth", frame.depth, size),
        ("colour", frame.color, (*size, 3)),
        ("ignore", ignore, size),
    )
    for name, part, shape in parts:
        if part is not None and part.shape != shape:
            raise BadInput(
                "size_mismatch", f"The frame's {name} is {part.shape}; its intrinsics need {shape}."
            )
    if frame.depth.dtype.kind != "f" or (frame.color is not None and frame.color.dtype != np.uint8):
        raise BadInput("bad_frame", "A frame's depth is floats in metres, and its colour is uint8.")
    seen = (frame.depth > 0) & (frame.depth < 100)
    if not seen.any() and np.any(np.isfinite(frame.depth) & (frame.depth > 0)):
        raise BadInput("unknown_unit", "The frame's depth must be in metres, not millimetres.")
    if ignore is not None:
        rim = np.ones((2 * _IGNORED_RIM + 1,) * 2, np.uint8)
        frame = frame.without(cv2.dilate((ignore != 0).view(np.uint8), rim) > 0)
    return replace(
        frame, depth=np.where(seen, frame.depth, 0).astype(np.float32, order="C", copy=False)
    )


def _find_objects(surface: Surface, *, on_wrist: bool) -> tuple[Ints, Ints]:
    """Each sample's movable object or 0, and likewise its piece of furniture."""
    patches = grow_patches(surface)
    if patches.max(initial=-1) < 0:
        return np.zeros(len(patches), np.int32), np.zeros(len(patches), np.int32)
    regions = Regions.of(surface, patches)
    rounds = list(merge_rounds(surface, regions, read_weights(WEIGHTS_FILE)))
    movable, fixed = objects_among(regions, rounds, surface, on_wrist=on_wrist)
    return np.append(movable, 0)[patches], np.append(fixed, 0)[patches]


def _from_the_left(surface: Surface, owners: Ints) -> Ints:
    sizes = np.bincount(owners, minlength=1)
    used = np.flatnonzero(sizes[1:]) + 1
    columns = np.bincount(owners, surface.cells[:, 1])[used] / sizes[used]
    numbers = np.zeros(len(sizes), np.int32)
    numbers[used[np.argsort(columns, kind="stable")]] = np.arange(1, len(used) + 1)
    renumbered: Ints = numbers[owners]
    return renumbered
