"""Objects as tasks know them: what is seen of them, and what was said about their category."""

from __future__ import annotations

import colorsys
import math
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tutee.agent.base import Context, Part
from tutee.agent.objects import Objects
from tutee.agent.reading import Reading
from tutee.errors import BadInput, CannotDo, Unknown
from tutee.geometry.cloud import Cloud
from tutee.language.references import parse_reference
from tutee.names import canonical_name, folded
from tutee.perception.scene import upright_box
from tutee.tasks.demonstration import Thing
from tutee.world.world import World

_LEAST_SATURATION = 0.15  # of 1; a paler object has no hue
_POINTING_SLACK = 0.05  # metres beside an object within which a point still means it

# For an object's category, number or place: its affordances, then its properties.
Traits = dict[str, tuple[Sequence[str], Sequence[str]]]


class Things(Part):
    def __init__(self, context: Context, objects: Objects, reading: Reading) -> None:
        super().__init__(context)
        self._objects, self._reading = objects, reading

    def described(self, things: Sequence[Thing], phrase: str | int, world: World) -> list[Thing]:
        """A name goes by what each was first taken for, and anything else by the world."""
        if named := [thing for thing in things if folded(str(phrase)) == thing.category]:
            return named
        try:
            numbers = self._reading.select(world, phrase)[0]
        except (Unknown, CannotDo):
            return []
        return [thing for thing in things if int(thing.id) in numbers]

    def things_in(self, world: World, traits: Traits, known: Collection[str] = ()) -> list[Thing]:
        """Those whose numbers are not `known` yet, hidden ones too, by their whole shapes."""
        from scipy.spatial import ConvexHull

        new = tuple(each for each in world.entities.values() if str(each.id) not in known)
        answers, things = self._objects.name_objects(replace(world, objects=new)), []
        for each in new:
            x, y, _ = each.shape.centre.tolist()
            long, short, height = upright_box(each.shape.corners)[1].tolist()
            category, hue = answers[each.id].category, hue_of(each.cloud)
            outline = ConvexHull(each.shape.outline, qhull_options="QJ").volume / (long * short)
            volume = ConvexHull(each.shape.corners, qhull_options="QJ").volume
            support = world.container_of(each.id) or world.support_of(each.id)
            thing = Thing(
                str(each.id),
                category,
                hue,
                (long, short, height),
                (x, y),
                color=each.color,
                depth=float(each.hollow.depth) if each.hollow else 0.0,
                fills=(outline, volume / max(long * short * height, 1e-9)),
                support=str(support) if support else None,
                fixed=each.fixed,
            )
            things.append(thing)
        return self.with_traits(things, traits)

    def with_traits(self, things: Sequence[Thing], traits: Traits) -> list[Thing]:
        taught = [
            (each.name, (each.affordances, each.properties))
            for each in self._objects.list_objects()
        ]
        said = {thing.id: thing for thing in things}
        for reference, (affordances, properties) in [*taught, *traits.items()]:
            for thing in matching(said.values(), reference):
                said[thing.id] = replace(
                    thing,
                    affordances=tuple(sorted({*thing.affordances, *affordances})),
                    properties=tuple(sorted({*thing.properties, *properties})),
                )
        return list(said.values())


def hue_of(cloud: Cloud) -> float | None:
    """Of the median colour; None if that is nearly grey."""
    if cloud.colors is None:
        return None
    hue, saturation, _ = colorsys.rgb_to_hsv(*np.median(cloud.colors, axis=0))
    return float(360 * hue) if saturation >= _LEAST_SATURATION else None


def read_traits(path: str | os.PathLike[str] | None) -> Traits:
    if path is None:
        return {}
    from tutee.formats.config import Config, read_config

    class Entry(Config):
        affordances: tuple[str, ...] = ()
        properties: tuple[str, ...] = ()

    class TraitsFile(Config):
        objects: dict[str, Entry]

    return {
        reference: (
            [*map(canonical_name, each.affordances)],
            [*map(canonical_name, each.properties)],
        )
        for reference, each in read_config(Path(path), TraitsFile).objects.items()
    }


def matching(things: Iterable[Thing], reference: str | int) -> list[Thing]:
    """Among things of another table: by number, by where it was seen, or all of a category."""
    meant = parse_reference(str(reference))
    if not isinstance(meant, tuple):
        return [thing for thing in things if str(meant) in (thing.id, thing.category)]
    gaps = {thing: math.dist(thing.position, meant) for thing in things}
    near = [thing for thing, gap in gaps.items() if gap <= thing.size[0] / 2 + _POINTING_SLACK]
    return sorted(near, key=gaps.__getitem__)[:1]


def the_one(
    found: Sequence[Thing], reference: str | int, among: Iterable[Thing], where: str
) -> Thing:
    if len(found) > 1:
        raise BadInput(
            "ambiguous_object",
            f"{len(found)} objects {where} are {reference!r}: {listed(found)}. Give its number.",
            candidates=[int(thing.id) for thing in found],
        )
    if not found:
        raise CannotDo(
            "no_such_object", f"No object {where} is {reference!r}. There are: {listed(among)}."
        )
    return found[0]


def listed(things: Iterable[Thing]) -> str:
    return ", ".join(f"{each} (@{each.position[0]:.2f},{each.position[1]:.2f})" for each in things)
