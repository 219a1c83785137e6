"""Frames of a simulated room, as a variety of depth cameras would take them.

A pixel here is one of the samples that segmentation takes of a frame: about 3 mm wide.
"""

import cv2
import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask, dot, unit
from tutee.geometry.camera import Frame, Intrinsics
from tutee.perception.training.clutter import Rng
from tutee.perception.training.drawing import Drawing, draw, paint
from tutee.perception.training.rooms import Room
from tutee.perception.view import square
from tutee.shapes.sensor import StereoSensor, add_sensor_noise

_WIDEST = 352  # pixels
_JUMP = 0.02  # between neighbouring pixels, at an outline


def random_lens(rng: Rng, distance: float, width: int | None = None) -> Intrinsics:
    """Without a `width`, pixels are as far apart at that distance as samples are."""
    view = 2 * np.tan(np.radians(rng.triangular(45, 60, 88)) / 2)
    focal = width / view if width else distance / rng.triangular(0.0025, 0.0034, 0.0048)
    width = width or min(round(view * focal), _WIDEST)
    height = round(width * rng.choice([0.75, 0.75, 0.5625, 0.9]))
    return Intrinsics(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)


def varied_view(
    rng: Rng, room: Room, lens: Intrinsics, color: bool = True, alike: bool = False
) -> tuple[Frame, Ints]:
    """A calibrated frame with a random sensor's faults, and the body that each pixel shows.

    With `alike`, all movable things have one plain colour.
    """
    drawing = draw(room, lens)
    depth, sensor = (
        drawing.depth,
        rng.choice(["simulated", "kinect", "stereo"], p=(0.3, 0.32, 0.38)),
    )
    if sensor == "simulated":
        noisy = _simulated(rng, depth, lens)
    else:
        depth = _warped(rng, drawing)
        noisy = _kinect(rng, depth) if sensor == "kinect" else _stereo(rng, depth)
        lost = _lost(rng, drawing, lens)
        noisy = np.round(noisy, 3) * ~lost
        if rng.random() < 0.07:
            noisy = _inpainted(noisy)
    pixels = None
    if color and rng.random() < 0.82:
        is_plain = alike or (sensor == "simulated" and rng.random() < 0.65)
        painted = paint(rng, room, lens, drawing, is_plain, alike)
        if sensor != "simulated":
            painted = _photographed(rng, painted, depth)
        pixels = (np.clip(painted, 0, 1) * 255).astype(np.uint8)
    if room.robot and rng.random() < (
        0.6 if sensor == "simulated" else 0.2
    ):  # masked by its joints
        own = drawing.bodies == room.bodies.index(room.robot)
        noisy = noisy * (cv2.dilate(own.view(np.uint8), square(int(rng.integers(7, 19)))) == 0)
    frame = Frame(noisy.astype(np.float32), lens, pixels, room.world_from_camera)
    return frame, _relabelled(drawing.bodies, depth, frame.depth)


def _field(rng: Rng, shape: tuple[int, ...], grain: float, channels: int = 1) -> Floats:
    """Smooth unit noise."""
    coarse = (int(shape[0] / grain) + 2, int(shape[1] / grain) + 2, channels)
    noise = rng.standard_normal(coarse, np.float32)
    field: Floats = cv2.resize(noise, shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return field


def _simulated(rng: Rng, depth: Floats, lens: Intrinsics) -> Floats:
    luck = rng.random()
    if luck < 0.35:
        full = Intrinsics(2 * lens.width, 2 * lens.height, 2 * lens.fx, 2 * lens.fy, 0, 0)
        return StereoSensor(full, rng, rng.uniform(0.7, 1.4)).read(depth, 2)
    if luck < 0.75:
        depth = add_sensor_noise(depth, rng, rng.uniform(0.4, 1.2), int(rng.integers(1, 3)))
    grain = rng.choice([0, 0.0005, 0.001]) * rng.standard_normal(depth.shape, "f4")
    noisy: Floats = (depth + (depth > 0) * grain).astype(np.float32)
    return noisy


def _warped(rng: Rng, drawing: Drawing) -> Floats:
    """Lenses bend everything; tables sag or gleam, cloths wrinkle, and objects have dents."""
    shape, on_table = drawing.depth.shape, drawing.bodies == 0
    bend = rng.exponential(0.001) * _field(rng, shape, rng.uniform(20, 90))
    bend += rng.uniform(0, 0.002) * _field(rng, shape, rng.uniform(12, 30)) * ~on_table
    if rng.random() < 0.3:
        swell = np.maximum(_field(rng, shape, rng.uniform(30, 90)) - rng.uniform(0, 1), 0)
        bend -= rng.uniform(0.004, 0.016) * swell * (on_table | (rng.random() < 0.5))
    if rng.random() < 0.1:
        folds = np.maximum(1 - 5 * np.abs(_field(rng, shape, rng.uniform(25, 70))), 0)
        bend -= rng.uniform(0.002, 0.007) * folds * on_table
    warped: Floats = drawing.depth * (1 + bend)
    return warped


def _smoothed(depth: Floats, blur: float, limit: float) -> Floats:
    """Matching windows round creases off, and drape veils over jumps of up to the limit."""
    change = cv2.GaussianBlur(depth, (0, 0), blur) - depth
    soft: Floats = depth + change * np.exp(-np.square(np.square(change / limit))) * (depth > 0)
    return soft


def _wobbled(rng: Rng, depth: Floats, by: float, grain: float) -> Floats:
    """Outlines wander."""
    grid = np.dstack(np.meshgrid(*(np.arange(n, dtype="f4") for n in depth.shape[::-1])))
    grid += by * _field(rng, depth.shape, grain, 2)
    moved = cv2.remap(depth, grid, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    return np.where(np.abs(moved - depth) > 0.012, moved, depth)


def _kinect(rng: Rng, depth: Floats) -> Floats:
    """At its weakest, this is an industrial scanner."""
    soft = _smoothed(depth, rng.uniform(0.4, 1.25), rng.uniform(0.002, 0.005))
    soft *= 1 + rng.uniform(0, 0.0008) * _field(rng, depth.shape, rng.uniform(3, 10))
    soft = _wobbled(rng, soft, rng.uniform(0, 0.45), rng.uniform(2, 4))
    return add_sensor_noise(soft, rng, rng.uniform(0.1, 1.0), 2)


def _stereo(rng: Rng, depth: Floats) -> Floats:
    if rng.random() < 0.5:  # near things grow fat
        fat = cv2.erode(np.where(depth > 0, depth, 9), square(3))
        grown = (depth - fat > _JUMP) & (_field(rng, depth.shape, 5) > rng.uniform(-1, 1))
        depth = np.where(grown, fat, depth)
    soft = _wobbled(rng, depth, rng.uniform(0.2, 0.9), rng.uniform(2.5, 6))
    soft = _smoothed(soft, rng.uniform(0.6, 2.2), rng.uniform(0.004, 0.03))
    if rng.random() < 0.5:  # veils that hang all the way back
        whole = cv2.erode(soft, square(5)) > 0
        veiled = whole & (_field(rng, depth.shape, 8) > rng.uniform(-1, 1))
        soft = np.where(veiled, cv2.GaussianBlur(soft, (5, 5), rng.uniform(0.45, 1)), soft)
    bumps = rng.uniform(0.0003, 0.002) * _field(rng, depth.shape, rng.uniform(2, 5))
    bumps += rng.uniform(0, 0.0018) * _field(rng, depth.shape, rng.uniform(6, 16))
    noisy: Floats = soft * (1 + bumps * np.clip(soft, 0.7, 2))
    return noisy


def _lost(rng: Rng, drawing: Drawing, lens: Intrinsics) -> Mask:
    depth, shape = drawing.depth, drawing.depth.shape
    facing = dot(drawing.normals, unit(lens.rays()))
    lost = facing + 0.05 * _field(rng, shape, 2.5) < rng.uniform(0, 0.3)
    # Glare, dark print, and surfaces too blank to match.
    blank = rng.random(drawing.bodies.max() + 1) < 0.1
    limits = np.where(blank, rng.uniform(0, 1.3, len(blank)), rng.uniform(1.9, 4))
    blotches = _field(rng, shape, rng.uniform(2, 9)) + 0.5 * _field(rng, shape, 40)
    lost |= blotches > limits.astype(np.float32)[drawing.bodies]
    if rng.random() < 0.25:  # a filter took out the outlines
        lost |= cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, square(int(rng.integers(2, 4)))) > 0.025
    if rng.random() < 0.1:
        lost |= depth > np.median(depth) * rng.uniform(1.25, 2)
    # The projector or the second imager, beside the camera, casts shadows.
    side = rng.choice([-1, 1])
    disparity = lens.fx * rng.uniform(0.005, 0.075) / np.where(depth > 0, depth, 9)[:, ::side]
    lit_at = np.arange(shape[1], dtype=np.float32) + disparity
    shaded: Mask = lost | (np.maximum.accumulate(lit_at, axis=1) > lit_at + 0.7)[:, ::side]
    return shaded


def _inpainted(depth: Floats) -> Floats:
    """Some drivers and data sets fill each hole from around it."""
    for side in (3, 7, 15, 41):
        share = cv2.blur((depth > 0).astype(np.float32), (side, side))
        filling = cv2.blur(depth, (side, side)) / np.maximum(share, 0.01) * (share > 0.05)
        depth = np.where(depth > 0, depth, filling)
    return depth


def _photographed(rng: Rng, color: Floats, depth: Floats) -> Floats:
    """Add shadows in corners, uneven light, blur, grain and a shift against the depth."""
    recess = np.clip((depth - cv2.blur(depth, (9, 9))) / 0.015, 0, 1)
    light = 1 - rng.uniform(0, 0.5) * recess + 0.1 * _field(rng, depth.shape, 18)
    color = color * (light[..., None] + 0.025 * _field(rng, depth.shape, 25, 3))
    color = cv2.GaussianBlur(color, (3, 3), rng.uniform(0.3, 0.8))
    shift = np.rint(rng.normal(0, 1.1, 2)).astype(int)
    photo: Floats = np.roll(color, shift, (0, 1)) + 0.01 * _field(rng, depth.shape, 2, 3)
    return photo


def _relabelled(labels: Ints, depth: Floats, noisy: Floats) -> Ints:
    """Where an outline moved, a reading belongs to the neighbour whose depth it took.

    A reading that hangs between two surfaces belongs to neither.
    """
    at_edge = cv2.morphologyEx(labels.astype(np.uint8), cv2.MORPH_GRADIENT, square(7)) > 0
    rows, columns = np.nonzero((np.abs(noisy - depth) > 0.008) & (noisy > 0) & at_edge)
    ways = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)])
    shifts = np.vstack([(0, 0), ways, 2 * ways[:4]])
    around = (
        np.clip(rows[:, None] + shifts[:, 0], 0, depth.shape[0] - 1),
        np.clip(columns[:, None] + shifts[:, 1], 0, depth.shape[1] - 1),
    )
    misses = np.abs(depth[around] - noisy[rows, columns, None])
    misses[:, 0] -= 0.004  # in doubt, it stays
    labels = labels.copy()
    labels[rows, columns] = labels[around][np.arange(len(rows)), misses.argmin(axis=1)]
    labels[rows, columns] *= misses.min(axis=1) < 0.015
    return labels
