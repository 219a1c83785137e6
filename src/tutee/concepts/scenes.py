"""Imagined states of two library objects, from which queries are chosen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from tutee.concepts.answers import LessonSettings, Query
from tutee.concepts.arrangements import Arrangements, Bodies
from tutee.concepts.quantities import Measures
from tutee.geometry.arrays import Floats, Ints, Mask, dot, length, unit
from tutee.geometry.poses import make_pose, random_rotations, rotation_from_vector, yaw_rotation
from tutee.shapes.library import Library
from tutee.shapes.resting import resting_height
from tutee.shapes.views import resting_rotation

_OBJECTS_A_ROLE = 66
_RESTS_AN_OBJECT = 6
_QUARTER_TURNS = Rotation.create_group("O").as_matrix()
_AXES = np.vstack([np.eye(3), -np.eye(3)])
_AXIS_ODDS = np.array([3, 2, 4, 2, 2, 2]) / 15
_WIDE_CONTAINERS = {"bowl", "pan", "pot", "tray"}
_WORKSPACE = (-0.15, -0.3, 0.2), (0.65, 0.3, 0.5)


@dataclass(frozen=True, eq=False)
class Scenes:
    states: Arrangements
    objects: Ints  # Nx2 indices into the stage's objects: moving, anchor

    def __getitem__(self, which: Ints | slice) -> Scenes:
        return Scenes(self.states[which], self.objects[which])

    def some(self, rng: np.random.Generator, count: int) -> Scenes:
        return self[rng.permutation(len(self.objects))[:count]]

    @staticmethod
    def join(*several: Scenes) -> Scenes:
        states = Arrangements.join(*(scenes.states for scenes in several))
        return Scenes(states, np.concatenate([scenes.objects for scenes in several]))


class Stage:
    """The objects of one lesson, and ways to arrange them."""

    def __init__(self, library: Library, moving: Sequence[str], anchor: Sequence[str]) -> None:
        self.library, self.categories = library, (tuple(moving), tuple(anchor))
        roles = [
            [
                (name, variant)
                for name in names
                for variant in range(-(-_OBJECTS_A_ROLE // len(names)))
            ]
            for names in (moving, anchor)
        ]
        self.objects = sorted({*roles[0], *roles[1]})  # category and variant
        self.meshes = [library.mesh(*key) for key in self.objects]
        self.sizes = np.array([mesh.size for mesh in self.meshes])
        self._roles = [np.array([self.objects.index(key) for key in role]) for role in roles]
        self._shows_inside = set(anchor) <= _WIDE_CONTAINERS
        rng = np.random.default_rng(0)
        turns = [
            [resting_rotation(mesh, rng) for _ in range(_RESTS_AN_OBJECT)] for mesh in self.meshes
        ]
        heights = [
            [(0, 0, resting_height(mesh, turn)) for turn in own]
            for mesh, own in zip(self.meshes, turns, strict=True)
        ]
        self._rests = make_pose(turns, heights)

    def query(self, scenes: Scenes, index: int) -> Query:
        (moving, moving_variant), (anchor, anchor_variant) = (
            self.objects[which] for which in scenes.objects[index]
        )
        return Query(scenes.states.state(index, (moving, anchor)), (moving_variant, anchor_variant))

    def uniform(self, rng: np.random.Generator, count: int) -> Scenes:
        objects = self._cast(rng, count)
        return Scenes(uniform_arrangements(rng, *np.swapaxes(self.sizes[objects], 0, 1)), objects)

    def plausible(self, rng: np.random.Generator, count: int) -> Scenes:
        """About `count` states that a person can judge: neither object cuts the other."""
        several = [_apart(self._floating(rng, count)), _apart(self._on_table(rng, count // 3))]
        if self._shows_inside:
            several.append(self._inside(rng, count // 4))
        return Scenes.join(*several)

    def ordinary(self, rng: np.random.Generator, count: int) -> Scenes:
        """Plausible states that are close together, and made with no axis in mind."""
        return _apart(self.uniform(rng, count))

    def varied(self, like: Arrangements, rng: np.random.Generator, count: int) -> Scenes:
        """Other objects, arranged like the given states in some respects and not in others."""
        like = like[rng.integers(len(like), size=count)]
        anchor, moving = like.anchor.pose[:, :3, :3], like.moving.pose[:, :3, :3]
        offset = Measures(like).offset
        turn = _either(
            rng, [(2, np.eye(3)), (1, _yaws(rng, count)), (2, random_rotations(rng, count))], count
        )
        moving = _either(
            rng, [(2, moving), (3, turn @ moving), (1, random_rotations(rng, count))], count
        )
        offset = _either(rng, [(2, offset[..., None]), (3, turn @ offset[..., None])], count)
        offset = (_jitter(rng, count) @ offset)[..., 0] * np.exp(rng.normal(0, 0.25, (count, 1)))
        return _apart(self._in_the_air(rng, _jitter(rng, count) @ moving, turn @ anchor, offset))

    def _cast(self, rng: np.random.Generator, count: int) -> Ints:
        return np.stack([rng.choice(role, count) for role in self._roles], axis=1)

    def _floating(self, rng: np.random.Generator, count: int) -> Scenes:
        """Many are nearly aligned with some axis, since that is where narrow concepts live."""

        def quarter_turns() -> Floats:
            turns: Floats = rng.choice(_QUARTER_TURNS, count)
            return turns

        def spins() -> Floats:
            return rotation_from_vector(
                rng.choice(_AXES, count) * rng.uniform(0, np.pi, (count, 1))
            )

        anchor = _either(
            rng,
            [
                (5, random_rotations(rng, count)),
                (3, _yaws(rng, count)),
                (1, np.eye(3)),
                (1, quarter_turns()),
            ],
            count,
        )
        anchor = _jitter(rng, count) @ anchor
        relative = _either(
            rng, [(2, np.eye(3)), (2, spins()), (1, quarter_turns() @ spins())], count
        )
        moving = _either(
            rng,
            [
                (4, random_rotations(rng, count)),
                (2, _yaws(rng, count)),
                (3, anchor @ relative),
                (1, quarter_turns() @ spins()),
            ],
            count,
        )
        moving = _jitter(rng, count) @ moving
        frame = _either(
            rng,
            [(4, random_rotations(rng, count)), (3, np.eye(3)), (3, anchor), (1, moving)],
            count,
        )
        heading = _jitter(rng, count) @ frame @ rng.choice(_AXES, count, p=_AXIS_ODDS)[..., None]
        return self._in_the_air(rng, moving, anchor, heading[..., 0] * _distances(rng, count))

    def _in_the_air(
        self, rng: np.random.Generator, moving: Floats, anchor: Floats, offset: Floats
    ) -> Scenes:
        objects = self._cast(rng, len(offset))
        centre = rng.uniform(*_WORKSPACE, (len(offset), 3))
        states = Arrangements(
            Bodies(make_pose(moving, centre + offset), self.sizes[objects[:, 0]]),
            Bodies(make_pose(anchor, centre), self.sizes[objects[:, 1]]),
        )
        measures = Measures(states)
        lift = np.maximum(
            0.01 - np.minimum(measures.level("moving", -1), measures.level("anchor", -1)), 0
        )
        states.moving.pose[:, 2, 3] += lift
        states.anchor.pose[:, 2, 3] += lift
        return Scenes(states, objects)

    def _on_table(self, rng: np.random.Generator, count: int) -> Scenes:
        scenes = self._resting(rng, count)
        states = scenes.states
        states.moving.pose[:, :2, 3] += unit(rng.normal(size=(count, 2))) * _distances(rng, count)
        stacked = rng.random(count) < 0.15
        on_top = states.anchor.pose[:, :2, 3] + rng.normal(0, 0.025, (count, 2))
        states.moving.pose[stacked, :2, 3] = on_top[stacked]
        measures = Measures(states)
        states.moving.pose[:, 2, 3] += stacked * (0.002 - measures["clearance"])
        return scenes

    def _inside(self, rng: np.random.Generator, count: int) -> Scenes:
        """Small objects on the floor of an open container."""
        scenes = self._resting(rng, count)
        states = scenes.states
        states.anchor.pose[:, :3, :3] = _yaws(rng, count)
        states.anchor.pose[:, 2, 3] = states.anchor.size[:, 2] / 2
        # A handle lengthens the box along -x, so the hollow is centred ahead of the origin.
        ahead = (states.anchor.size[:, :1] - states.anchor.size[:, 1:2]) / 2
        ahead *= np.array([self.objects[index][0] == "pan" for index in scenes.objects[:, 1]])[
            :, None
        ]
        states.moving.pose[:, :2, 3] += ahead * states.anchor.pose[:, :2, 0] + rng.normal(
            0, 0.008, (count, 2)
        )
        states.moving.pose[:, 2, 3] += 0.012
        across = length(dot(np.abs(states.moving.pose[:, :2, :3]), states.moving.size[:, None]))
        return scenes[np.flatnonzero(across < 0.7 * states.anchor.size[:, 1])]

    def _resting(self, rng: np.random.Generator, count: int) -> Scenes:
        """Both at one spot of the table, for the caller to part."""
        objects = self._cast(rng, count)
        spot = rng.uniform(*_WORKSPACE, (count, 3)) * (1, 1, 0)
        moving, anchor = (
            # The slight wobble keeps angles off exactly 0 and 90 degrees, where labels are luck.
            make_pose(
                rotation_from_vector(rng.normal(0, 0.005, (count, 3))) @ _yaws(rng, count), spot
            )
            @ self._rests[role, rng.integers(_RESTS_AN_OBJECT, size=count)]
            for role in objects.T
        )
        return Scenes(
            Arrangements(
                Bodies(moving, self.sizes[objects[:, 0]]), Bodies(anchor, self.sizes[objects[:, 1]])
            ),
            objects,
        )


def make_stage(settings: LessonSettings) -> Stage:
    """A memory must stay usable on a machine that lacks the lesson's mesh folder."""
    library = Library(settings.meshes if Path(settings.meshes or "").is_dir() else None)
    moving, anchor = (
        library.chosen(set(names or ()) & set(library.categories) or None)
        for names in (settings.moving, settings.anchor)
    )
    return Stage(library, moving, anchor)


def uniform_arrangements(
    rng: np.random.Generator, moving_size: Floats, anchor_size: Floats
) -> Arrangements:
    """The concept paper's states: anywhere in a 30 cm cube, turned at random, overlaps allowed."""
    count = len(moving_size)
    moving, anchor = (
        make_pose(
            random_rotations(rng, count),
            rng.uniform((-0.15, -0.15, 0.2), (0.15, 0.15, 0.5), (count, 3)),
        )
        for _ in range(2)
    )
    return Arrangements(Bodies(moving, moving_size), Bodies(anchor, anchor_size))


def on_table(states: Arrangements) -> Mask:
    """Which states have an anchor that rests; people judge those more easily."""
    resting: Mask = Measures(states).level("anchor", -1) < 0.005
    return resting


def _apart(scenes: Scenes) -> Scenes:
    return scenes[np.flatnonzero(scenes.states.moving.box_gap(scenes.states.anchor) > 0)]


def _either(rng: np.random.Generator, options: Sequence[tuple[int, Floats]], count: int) -> Floats:
    """For each of `count` rows, that row of one option, drawn by weight."""
    weights, values = zip(*options, strict=True)
    stacked = np.stack([np.broadcast_to(value, (count, *value.shape[-2:])) for value in values])
    chosen: Floats = stacked[
        rng.choice(len(options), count, p=np.divide(weights, sum(weights))), np.arange(count)
    ]
    return chosen


def _yaws(rng: np.random.Generator, count: int) -> Floats:
    return yaw_rotation(rng.uniform(0, 2 * np.pi, count))


def _jitter(rng: np.random.Generator, count: int) -> Floats:
    return rotation_from_vector(
        rng.normal(size=(count, 3)) * rng.choice([0.04, 0.15, 0.3], (count, 1))
    )


def _distances(rng: np.random.Generator, count: int) -> Floats:
    return np.exp(rng.uniform(np.log(0.05), np.log(0.55), (count, 1)))
