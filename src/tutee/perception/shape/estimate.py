"""What a partial view says about the whole object: samples of its box and axes."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np
from scipy.special import ndtri, softmax

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, dot, unit
from tutee.geometry.bodies import Body
from tutee.geometry.cloud import Cloud
from tutee.geometry.hollow import Skin, box_skin
from tutee.geometry.poses import make_pose, rotation_from_axes, transform
from tutee.perception.shape.encoder import current_encoder
from tutee.perception.shape.inputs import EncoderInput, encoder_input
from tutee.perception.shape.upturned import most_chance_upright

SAMPLES = 128
LARGEST_OBJECT = 2.0  # metres; anything larger is taken for a mistake of units
_TABLE_HEIGHTS = (-0.012, 0.02)  # where the lowest point of an object on the table is seen
# Real objects surprise the encoder more than generated ones, so its odds are flattened a little.
_TEMPERATURE = 1.25

# A Kronecker sequence: any first few rows cover the unit cube evenly. Row 0 is the mode.
_DRAWS = (0.5 + np.outer(np.arange(SAMPLES), np.sqrt([2, 1.25, 3, 7, 11, 13, 17, 19, 23, 29]))) % 1


@dataclass(frozen=True, eq=False)
class ShapeEstimate:
    """Equally likely samples, the likeliest first. Any first few are a fair summary."""

    poses: Floats  # Kx4x4, world from object
    sizes: Floats  # Kx3
    cloud: Cloud | None = None  # None where the pose is known, not seen
    surface: Floats | None = None  # Nx3 in the world: a guess at all of it, hidden side included
    _moved_from: list[tuple[ShapeEstimate, Floats]] = field(default_factory=list, init=False)

    @staticmethod
    def exact(body: Body) -> ShapeEstimate:
        return ShapeEstimate(np.asarray(body.pose, float)[None], np.asarray(body.size, float)[None])

    @property
    def best(self) -> Body:
        return Body(self.poses[0], self.sizes[0])

    def moved(self, motion: Floats) -> ShapeEstimate:
        cloud = None if self.cloud is None else self.cloud.transformed(motion)
        surface = None if self.surface is None else transform(motion, self.surface)
        moved = replace(self, poses=motion @ self.poses, cloud=cloud, surface=surface)
        moved._moved_from.append((self, motion))
        return moved

    @cached_property
    def skin(self) -> Skin:
        """For containment, support and contact. It is measured once, as the object was seen."""
        if self._moved_from:
            before, motion = self._moved_from.pop()
            return before.skin.moved(motion)
        if self.cloud is None:
            return Skin(box_skin(self.sizes[0])).moved(self.poses[0])
        if self.surface is not None:
            return Skin.of(self.surface)
        # Nearly every object fills the ellipsoid in its box, while few fill the corners.
        ball = unit(np.array([*product((-1.0, 0.0, 1.0), repeat=3)]))
        hidden = transform(self.poses[0], ball * self.sizes[0] / 2)
        hidden[:, 2] = hidden[:, 2].clip(max=self.cloud.points[:, 2].max())
        return Skin.of(self.cloud.points, hidden)


def estimate_shape(cloud: Cloud, on_table: bool | None = None) -> ShapeEstimate:
    """`on_table` says that it rests on the table or on another object, which settles much.

    By default that is assumed of a cloud whose lowest point is at z = 0.
    """
    if not len(cloud):
        raise BadInput("empty_cloud", "The cloud has no points. Give a view of the object.")
    if on_table is None:
        on_table = bool(_TABLE_HEIGHTS[0] < cloud.points[:, 2].min() < _TABLE_HEIGHTS[1])
    given = encoder_input(cloud, on_table)
    if 3 * given.scale > LARGEST_OBJECT:
        raise BadInput(
            "object_too_large",
            f"The cloud is over {LARGEST_OBJECT:g} m across. Give one object, in metres.",
        )
    (output,) = current_encoder()([given])
    poses, sizes = _sample(given, output)
    upright = np.flatnonzero(poses[:, 2, 2] > 0.7)
    if on_table and len(upright):
        kept = most_chance_upright(cloud) * SAMPLES / len(upright)
        poses[upright[(0.7 + 0.618034 * np.arange(len(upright))) % 1 > kept], :3, 1:3] *= -1
    return ShapeEstimate(poses, sizes, cloud)


def _sample(given: EncoderInput, output: dict[str, Floats]) -> tuple[Floats, Floats]:
    modes, sharpness = output["modes"] @ given.axes.T, output["sharpness"]
    weights = softmax(output["log_weights"] / _TEMPERATURE, axis=1)

    z_mode = _pick(np.tile(weights[1], (SAMPLES, 1)), _DRAWS[:, 0], sharpness[1])
    # The two axes are predicted apart. Pair each z with an x that can be perpendicular to it.
    slack = 1 / sharpness[0] + 1 / sharpness[1][z_mode, None]
    fits = np.exp(-0.5 * (modes[1][z_mode] @ modes[0].T) ** 2 / slack) + 1e-6
    x_mode = _pick(weights[0] * fits, _DRAWS[:, 1], sharpness[0])
    z = _around(modes[1][z_mode], sharpness[1][z_mode], _DRAWS[:, 2:4])
    x = _around(modes[0][x_mode], sharpness[0][x_mode], _DRAWS[:, 4:6])
    x_is_surer = (sharpness[0][x_mode] > sharpness[1][z_mode])[:, None]
    rotations = rotation_from_axes(np.where(x_is_surer, z - x * dot(z, x)[:, None], z), x)

    # The spreads are those of Laplace distributions, for which this is the standard deviation.
    noise = np.sqrt(2) * ndtri(_DRAWS[:, 6:])
    centres = output["centre"] + output["centre_spread"] * noise[:, :3]
    local_axes = np.swapaxes(rotations, 1, 2) @ given.axes
    sizes = dot(local_axes @ output["extent"], local_axes) + output["extent_spread"] * noise[:, 3:]
    poses = make_pose(rotations, given.origin + given.scale * centres @ given.axes.T)
    return poses, np.maximum(given.scale * sizes, 0.003)


def _pick(weights: Floats, draws: Floats, sharpness: Floats) -> Floats:
    """One component for each row of weights; for row 0, the one with the highest peak."""
    totals = np.cumsum(weights, axis=1)
    picked: Floats = (totals < draws[:, None] * totals[:, -1:]).sum(axis=1)
    picked[0] = np.argmax(weights[0] * np.sqrt(sharpness))
    return picked


def _around(means: Floats, sharpness: Floats, draws: Floats) -> Floats:
    """Von Mises-Fisher samples, by the inverse of the distribution of their cosine."""
    cosines = 1 + np.log(draws[:, 0] + (1 - draws[:, 0]) * np.exp(-2.0 * sharpness)) / sharpness
    cosines[0] = 1.0
    sines, turns = np.sqrt(np.maximum(1 - cosines**2, 0)), 2 * np.pi * draws[:, 1]
    local = np.stack([sines * np.cos(turns), sines * np.sin(turns), cosines], axis=1)
    return unit((rotation_from_axes(means, np.array([1.0, 0, 0])) @ local[..., None])[..., 0])
