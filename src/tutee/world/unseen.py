"""The space that matters to a step, and that no camera has seen."""

from __future__ import annotations

import numpy as np

from tutee.geometry.arrays import Floats, Mask, length, unit
from tutee.world.shape import Shape
from tutee.world.world import World

_BESIDE = 0.02  # from an object, where a finger would pass
_LOWEST = 0.012  # over its support; depth cannot tell anything lower from the support itself
_PROBES = 80  # around one object
_CUT_OFF = 0.12  # share of the space around an object that may lie outside every image
_NEIGHBOUR = 0.25  # an object this near to the hand's work may be in its way


def unseen(world: World, points: Floats) -> Mask:
    return np.asarray(~(world.surroundings.view.look_up(points)[0] < 0.002))


def around(shape: Shape) -> Floats:
    """Points beside and over it."""
    skin = shape.skin[shape.skin[:, 2] > shape.base + _LOWEST]
    skin = skin[:: len(skin) // _PROBES + 1]
    outward = unit(skin - shape.centre)
    outward[:, 2] = np.maximum(outward[:, 2], 0)
    points: Floats = skin + _BESIDE * unit(outward)
    return points


def under(shape: Shape) -> Floats:
    """Points just over where it would stand."""
    places = shape.skin[:: len(shape.skin) // _PROBES + 1].copy()
    places[:, 2] = shape.base + _LOWEST
    return places


def cut_off(world: World, places: Floats) -> Floats:
    """Around the objects near these places that run off the images, and so may be larger."""
    found = [np.empty((0, 3))]
    for one in world.objects:
        apart = length(one.centre[:2] - places[:, :2]).min() - one.size[0] / 2
        if apart < _NEIGHBOUR and not one.fixed:
            points = around(one.shape)
            views = world.surroundings.view.each
            outside = np.all([view.look_up(points)[1] == 0 for view in views], axis=0)
            if outside.sum() > _CUT_OFF * len(points):
                found.append(points[outside])
    return np.vstack(found)
