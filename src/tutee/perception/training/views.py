"""Frames of simulated clutter, as a variety of depth cameras would take them."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, dot, unit
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.poses import look_at, transform
from tutee.perception.training.clutter import Rng
from tutee.shapes.render import Item, render
from tutee.shapes.sensor import add_sensor_noise


def random_viewpoint(rng: Rng, in_line: Sequence[Item] = ()) -> Floats:
    """With two items `in_line`, the taller one hides part of the other."""
    elevation = np.radians(rng.triangular(15, 42, 95))
    azimuth = rng.uniform(0, 2 * np.pi)
    if in_line:
        behind, before = sorted((item.pose[:3, 3] for item in in_line), key=lambda at: at[2])
        azimuth = np.arctan2(*(before - behind)[1::-1]) + rng.normal(0, 0.12)
        elevation = np.radians(rng.uniform(22, 52))
    across = np.cos(elevation) * np.array([np.cos(azimuth), np.sin(azimuth)])
    eye = rng.uniform(0.65, 1.2) * np.append(across, np.sin(elevation))
    return look_at(eye + np.array([0, 0, 0.05]), (*rng.normal(0, 0.03, 2), 0.05))


def varied_view(
    rng: Rng, items: Sequence[Item], intrinsics: Intrinsics, world_from_camera: Floats
) -> tuple[Frame, Ints]:
    """A frame with a random sensor's faults, and its true labels: 0, or an item's index plus 1."""
    rendering = render(items, intrinsics, world_from_camera)
    rays = intrinsics.rays()
    slope = rays @ world_from_camera[2, :3].astype(np.float32)
    table = np.float32(-world_from_camera[2, 3]) / np.minimum(slope, -1e-3)
    on_table = rendering.ids < 0
    depth = np.where(on_table, table * (table < 2.2), rendering.depth)
    normals = np.where(on_table[..., None], world_from_camera[2, :3], rendering.normals).astype(
        "f4"
    )
    labels = rendering.ids + 1
    is_plain = rng.random() < 0.2  # as a simulator gives it
    if is_plain:
        noisy = add_sensor_noise(depth, rng, rng.uniform(0, 1.2)) if rng.random() < 0.7 else depth
        noisy = noisy + (noisy > 0) * rng.choice([0, 0.001]) * rng.standard_normal(
            depth.shape, "f4"
        )
    else:
        noisy = _real_depth(rng, depth, np.abs(dot(normals, unit(rays))), intrinsics)
        dents = rng.uniform(0, 0.002) * _field(rng, depth.shape, rng.uniform(25, 60))
        noisy += dents * (noisy > 0) * ~on_table
    if rng.random() < 0.15:  # an arm that was masked out
        ends = rng.integers(0, depth.shape[::-1], (2, 2)).tolist()
        cv2.line(noisy, ends[0], ends[1], 0.0, int(rng.integers(15, 60)))
    color = None
    if rng.random() < 0.75:
        color = _paint(rng, items, labels, normals, is_plain)
        if not is_plain:
            color = _photographed(rng, color, depth)
        color = (np.clip(color, 0, 1) * 255).astype(np.uint8)
    frame = Frame(noisy.astype(np.float32), intrinsics, color, world_from_camera)
    return frame, _relabelled(labels, depth, noisy)


def cropped_to(
    items: Sequence[Item], intrinsics: Intrinsics, camera_from_world: Floats
) -> Intrinsics:
    """The part of the image that shows the items, with some table around them."""
    corners = np.vstack([transform(item.pose, item.mesh.vertices) for item in items])
    pixels = intrinsics.project(transform(camera_from_world, corners))
    size = np.array([intrinsics.width, intrinsics.height])
    low = np.clip(pixels.min(axis=0) - 25, 0, size - 100).astype(int)
    width, height = (np.clip(pixels.max(axis=0) + 25, low + 100, size).astype(int) - low).tolist()
    return replace(
        intrinsics, width=width, height=height, cx=intrinsics.cx - low[0], cy=intrinsics.cy - low[1]
    )


def _field(rng: Rng, shape: tuple[int, ...], grain: float, channels: int = 1) -> Floats:
    """Smooth unit noise."""
    coarse = (int(shape[0] / grain) + 2, int(shape[1] / grain) + 2, channels)
    noise = rng.standard_normal(coarse, np.float32)
    field: Floats = cv2.resize(noise, shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return field


def _real_depth(rng: Rng, depth: Floats, facing: Floats, intrinsics: Intrinsics) -> Floats:
    shape = depth.shape
    # Matching windows round creases off; stereo cameras also drape veils over depth jumps.
    veils = rng.random() < 0.25
    blurred = cv2.GaussianBlur(
        depth, (0, 0), rng.uniform(1.5, 4) if veils else rng.uniform(0.7, 2.5)
    )
    limit = rng.uniform(0.008, 0.04) if veils else rng.uniform(0.002, 0.005)
    soft = depth + (blurred - depth) * np.exp(-(((blurred - depth) / limit) ** 4)) * (depth > 0)
    soft *= 1 + rng.uniform(0, 0.0015) * _field(rng, shape, rng.uniform(40, 120))
    soft *= 1 + rng.uniform(0, 0.0022 if veils else 0.001) * _field(rng, shape, rng.uniform(6, 20))
    if rng.random() < 0.6:  # outlines wobble by a pixel or two
        grid = np.dstack(np.meshgrid(*(np.arange(n, dtype="f4") for n in shape[::-1])))
        grid += rng.uniform(0.3, 0.9) * _field(rng, shape, rng.uniform(3, 8), 2)
        moved = cv2.remap(soft, grid, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        soft = np.where(np.abs(moved - soft) > 0.01, moved, soft)
    noisy = add_sensor_noise(soft, rng, rng.uniform(0.3, 1.1))
    lost = facing + 0.05 * _field(rng, shape, 5) < rng.uniform(0, 0.3)
    lost |= _field(rng, shape, rng.uniform(6, 25)) > rng.uniform(1.9, 4)  # glare and dark print
    # The projector, beside the camera, casts shadows.
    side = rng.choice([-1, 1])
    disparity = intrinsics.fx * rng.uniform(0.01, 0.075) / np.where(depth > 0, depth, 9)[:, ::side]
    lit_at = np.arange(shape[1]) + disparity
    lost |= (np.maximum.accumulate(lit_at, axis=1) > lit_at + 1)[:, ::side]
    readings: Floats = np.where(lost, 0, np.round(noisy, 3))
    return readings


def _paint(
    rng: Rng, items: Sequence[Item], labels: Ints, normals: Floats, is_plain: bool
) -> Floats:
    count = len(items) + 1
    paints = rng.uniform(0.08, 0.95, (count, 3))
    if not is_plain:
        grey = rng.uniform(0.15, 0.95, (count, 1))
        paints = grey + rng.choice([0.1, 0.5, 1.0], (count, 1)) * (paints - grey)
    if rng.random() < 0.25:  # look-alikes
        paints[1:] = paints[rng.integers(1, min(3, count), count - 1)]
    color = paints.astype(np.float32)[labels]
    printed = rng.choice([0.4, 0.8, 1.0])
    for label in range(1, 0 if is_plain else count):
        if rng.random() < printed:
            own = labels == label
            rows, columns = np.nonzero(own)
            # Print comes in blocks, and differs from face to face.
            turn = rng.normal(size=(2, 2)) / np.exp(rng.uniform(2.3, 5))
            blocks = np.floor(np.column_stack([rows, columns]) @ turn) @ (7, 13)
            faces = np.rint(normals[own] @ unit(rng.normal(size=3)) * rng.choice([0, 1.2]))
            inks = np.where(
                rng.random((32, 1)) < rng.uniform(0.25, 1), rng.random((32, 3)), paints[label]
            )
            color[own] = inks[(blocks + 5 * faces).astype(int) % 32]
        elif rng.random() < 0.3:  # a lid, a rim or a lining of another colour
            color[(labels == label) & (np.abs(normals @ unit(rng.normal(size=3))) > 0.7)] = (
                rng.random(3)
            )
    light = 0.4 + 0.6 * np.abs(normals @ unit(rng.normal((0, -0.6, -0.7), 0.4)).astype("f4"))
    lit: Floats = color * light[..., None]
    return lit


def _photographed(rng: Rng, color: Floats, depth: Floats) -> Floats:
    """Add shadows in corners, uneven light, blur, grain and a shift against the depth."""
    recess = np.clip((depth - cv2.blur(depth, (15, 15))) / 0.015, 0, 1)
    light = 1 - rng.uniform(0, 0.5) * recess + 0.1 * _field(rng, depth.shape, 30)
    color = cv2.blur(color * (light[..., None] + 0.03 * _field(rng, depth.shape, 40, 3)), (3, 3))
    shift = np.rint(rng.normal(0, 2.5, 2)).astype(int)
    photo: Floats = np.roll(color, shift, (0, 1)) + 0.012 * _field(rng, depth.shape, 2, 3)
    return photo


def _relabelled(labels: Ints, depth: Floats, noisy: Floats) -> Ints:
    """Where an outline moved, a reading belongs to the neighbour whose depth it took.

    A reading that hangs between two surfaces belongs to neither.
    """
    rows, columns = np.nonzero((np.abs(noisy - depth) > 0.008) & (noisy > 0))
    shifts = np.array(
        [(0, 0), (0, 2), (0, -2), (2, 0), (-2, 0), (2, 2), (-2, -2), (2, -2), (-2, 2)]
    )
    around = (
        np.clip(rows[:, None] + shifts[:, 0], 0, depth.shape[0] - 1),
        np.clip(columns[:, None] + shifts[:, 1], 0, depth.shape[1] - 1),
    )
    misses = np.abs(depth[around] - noisy[rows, columns, None])
    labels = labels.copy()
    labels[rows, columns] = labels[around][np.arange(len(rows)), misses.argmin(axis=1)]
    labels[rows, columns] *= misses.min(axis=1) < 0.015
    return labels
