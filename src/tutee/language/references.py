"""The object of a number, such as `2`, or at a point, such as `@0.5,-0.1`."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence

import numpy as np

from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats
from tutee.grasping.typed_numbers import read_numbers
from tutee.names import canonical_name
from tutee.perception.scene import Scene, SceneObject

# The camera sees one side, so a point under an object may lie outside what is seen of it.
_POINTING_SLACK = 0.05
_SAME_PLACE = 0.01  # metres within which two objects are equally near to a point
_FARTHEST = 10.0  # metres; more is taken for a mistake of units


def parse_reference(typed: str) -> int | tuple[float, float] | str:
    """A number, a point of the table or a category's name."""
    text = unicodedata.normalize("NFKC", typed).strip()
    if text.isdecimal() and len(text) < 10:
        return int(text)
    if not text.startswith("@"):
        return canonical_name(typed)
    point = read_numbers(text[1:])
    if point is None or len(point) != 2 or np.abs(point).max() > _FARTHEST:
        raise BadInput(
            "bad_reference", f"{typed!r} is no point. Give x and y in metres, as in @0.5,-0.1."
        )
    return float(point[0]), float(point[1])


def object_numbered(scene: Scene, number: int) -> SceneObject:
    for thing in scene.objects:
        if thing.id == number:
            return thing
    raise CannotDo("no_such_object", f"There is no object {number}. {_in_view(scene)}")


def object_at(scene: Scene, point: tuple[float, float], movable: bool = False) -> SceneObject:
    """The object over or nearest to the point. Of several over it, the most central.

    With `movable`, what stands on or in a fixed thing goes before that.
    """
    gaps = {thing: _gap(thing.cloud.points[:, :2], point) for thing in scene.objects}
    if movable and any(gap < _SAME_PLACE and not one.fixed for one, gap in gaps.items()):
        gaps = {thing: gap for thing, gap in gaps.items() if not thing.fixed}
    least = min(gaps.values(), default=math.inf)
    place = f"at {point[0]:g},{point[1]:g}"
    if least > _POINTING_SLACK:
        raise CannotDo("no_such_object", f"There is no object {place}. {_in_view(scene)}")
    off_centre = {
        thing: math.dist(thing.centre[:2], point)
        for thing, gap in gaps.items()
        if gap <= least + _SAME_PLACE
    }
    closest = min(off_centre.values())
    return _only(
        [thing for thing, off in off_centre.items() if off <= closest + _SAME_PLACE], place
    )


def object_touched(scene: Scene, point: Floats) -> SceneObject:
    """The object whose seen surface the point is on; else as `object_at`."""
    gaps = {
        thing: np.linalg.norm(thing.cloud.points - point, axis=1).min() for thing in scene.objects
    }
    nearest = min(gaps, key=gaps.__getitem__, default=None)
    if nearest is not None and gaps[nearest] < _SAME_PLACE:
        return nearest
    return object_at(scene, (float(point[0]), float(point[1])))


def _only(matches: Sequence[SceneObject], described: str) -> SceneObject:
    if len(matches) > 1:
        raise BadInput(
            "ambiguous_object",
            f"{len(matches)} objects are {described}: {_listed(matches)}. Name one by its number.",
            candidates=[thing.id for thing in matches],
        )
    return matches[0]


def _gap(footprint: Floats, point: tuple[float, float]) -> float:
    """How far the point is outside the footprint's convex outline."""
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    directions = np.array([np.cos(angles), np.sin(angles)])
    return max(float(((np.array(point) - footprint) @ directions).min(axis=0).max()), 0.0)


def _in_view(scene: Scene) -> str:
    return f"In view: {_listed(scene.objects) or 'nothing'}."


def _listed(objects: Sequence[SceneObject]) -> str:
    return ", ".join(f"{one.id} (@{one.centre[0]:.2f},{one.centre[1]:.2f})" for one in objects)
