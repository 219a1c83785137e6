"""Imagined scenes of a lesson's objects, from which queries are chosen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tutee.concepts.answers import LessonSettings, OwnObject, Query
from tutee.concepts.arrangements import Arrangements, Bodies
from tutee.concepts.props import Prop, library_prop, own_prop
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.bodies import Body, State
from tutee.geometry.poses import make_pose, random_rotations
from tutee.shapes.library import Library

TABLE = np.array([(0.1, -0.65), (0.95, 0.65)])  # the corners of where centres may be
_OBJECTS_A_ROLE = 66


@dataclass(frozen=True, eq=False)
class Scenes:
    states: Arrangements
    objects: Ints  # a row for each scene, with an index into the stage's props for each role
    at_rest: Mask  # on the table or on each other, not in the air

    def __len__(self) -> int:
        return len(self.objects)

    def __getitem__(self, which: Ints | slice) -> Scenes:
        return Scenes(self.states[which], self.objects[which], self.at_rest[which])

    @property
    def over_the_table(self) -> Mask:
        places = np.array([role.pose[:, :2, 3] for role in self.states.roles])
        within: Mask = ((places > TABLE[0]) & (places < TABLE[1])).all(axis=(0, 2))
        return within

    def where(self, kept: Mask) -> Scenes:
        return self[np.flatnonzero(kept)]

    def some(self, rng: np.random.Generator, count: int) -> Scenes:
        return self[rng.permutation(len(self))[:count]]

    @staticmethod
    def join(*several: Scenes) -> Scenes:
        return Scenes(
            Arrangements.join(*(scenes.states for scenes in several)),
            np.concatenate([scenes.objects for scenes in several]),
            np.concatenate([scenes.at_rest for scenes in several]),
        )


class Stage:
    """The objects of one lesson. A scene always has an anchor, though it may not be shown."""

    def __init__(
        self, library: Library, settings: LessonSettings, own: Sequence[OwnObject] = ()
    ) -> None:
        self.library, self.shown = library, settings.objects_shown
        named = [set(names or ()) & library.known for names in (settings.moving, settings.anchor)]
        self.categories = tuple(library.chosen(names or None) for names in named)
        own_props = [own_prop(thing, index) for index, thing in enumerate(own)]
        roles = [
            own_props if own_props and not names else self._from_library(categories)
            for names, categories in zip(named, self.categories, strict=True)
        ]
        self.props = list({(p.category, p.variant): p for role in roles for p in role}.values())
        self._index = {(prop.category, prop.variant): at for at, prop in enumerate(self.props)}
        self._roles = [[self._index[p.category, p.variant] for p in role] for role in roles]
        self._roles += self._roles[1:] * (self.shown == 3)
        self.sizes = np.array([prop.mesh.size for prop in self.props])
        self._skins = np.array([prop.skin for prop in self.props])

    @property
    def has_containers(self) -> bool:
        return any(self.props[which].hollow for which in self._roles[1])

    def of_props(self, part: str) -> Floats:
        return np.array([getattr(prop, part) for prop in self.props])

    def cast(self, rng: np.random.Generator, count: int) -> Ints:
        """Objects for each role: different ones, where there are enough."""
        objects = np.stack([rng.choice(role, count) for role in self._roles], axis=1)
        for _ in range(8):
            for at, role in enumerate(self._roles):
                twice = (objects[:, :at] == objects[:, at, None]).any(axis=1)
                objects[twice, at] = rng.choice(role, twice.sum())
        return objects

    def scenes(self, objects: Ints, poses: Sequence[Floats], *, at_rest: bool) -> Scenes:
        roles = (
            Bodies(pose, self.sizes[which], self._skins[which])
            for pose, which in zip(poses, objects.T, strict=True)
        )
        return Scenes(Arrangements(*roles), objects, np.full(len(objects), at_rest))

    def uniform(self, rng: np.random.Generator, count: int) -> Scenes:
        objects = self.cast(rng, count)
        return self.scenes(objects, [uniform_poses(rng, count) for _ in objects.T], at_rest=False)

    def query(self, scenes: Scenes, index: int) -> Query:
        props = [self.props[which] for which in scenes.objects[index]]
        state = scenes.states.state(index, [prop.category for prop in props])
        return Query(state, tuple(prop.variant for prop in props))

    def props_of(self, query: Query) -> list[Prop]:
        """Those that are shown."""
        keys = zip(query.state.bodies, query.variants[: self.shown], strict=False)
        return [self.props[self._index[body.category, variant]] for body, variant in keys]

    def with_shapes(self, query: Query) -> State:
        """A stored query has only boxes, and names the objects whose shapes fill them."""

        def shaped(body: Body, variant: int) -> Body:
            at = self._index.get((body.category, variant))
            if body.skin is None and at is not None and np.allclose(self.sizes[at], body.size):
                return replace(body, skin=self._skins[at])
            return body

        return State(*map(shaped, query.state.bodies, (*query.variants, 0)))

    def _from_library(self, categories: Sequence[str]) -> list[Prop]:
        return [
            library_prop(name, variant, self.library.mesh(name, variant))
            for name in categories
            for variant in range(-(-_OBJECTS_A_ROLE // len(categories)))
        ]


def make_stage(settings: LessonSettings, own: Sequence[OwnObject] = ()) -> Stage:
    """A memory must stay usable on a machine that lacks the lesson's mesh folder."""
    folder = settings.meshes if Path(settings.meshes or "").is_dir() else None
    return Stage(Library(folder), settings, own)


def uniform_poses(rng: np.random.Generator, count: int) -> Floats:
    """The concept paper's: anywhere in a 30 cm cube, and turned at random."""
    turns = random_rotations(rng, count)
    return make_pose(turns, rng.uniform((-0.15, -0.15, 0.2), (0.15, 0.15, 0.5), (count, 3)))


def uniform_arrangements(
    rng: np.random.Generator, moving_size: Floats, anchor_size: Floats
) -> Arrangements:
    """Of boxes, which may overlap."""
    sizes = moving_size, anchor_size
    return Arrangements(*(Bodies(uniform_poses(rng, len(size)), size) for size in sizes))
