"""Many places where one object's facts would hold, whatever else may stand there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tutee.concepts.relation import SURE
from tutee.geometry.arrays import Floats, Ints, length
from tutee.geometry.poses import rotation_angle, transform
from tutee.goals.facts import Fact, Region, Spot
from tutee.goals.judging import FactJudge
from tutee.jobs.footprints import ANGLES, BEARINGS, GAP, TURNS, Footprint, footprint_of
from tutee.jobs.grips import grips
from tutee.motion.dropping import UNDER_RIM, rim_to_drop_in
from tutee.motion.places import (
    MARGIN_WORTH,
    PER_METRE,
    PER_RADIAN,
    POSSIBLE,
    STEADY,
    out_of_bounds,
    turns_onto_sides,
)
from tutee.motion.resting import Face
from tutee.robot.settings import Settings
from tutee.world.terrain import Terrain
from tutee.world.world import World

_UNSEEN = 3.0  # cost of table that no camera sees, on the scale of `motion.places`
_COUNT = 600  # places that are drawn for one object
_TABLE = ((0.25, -0.55), (0.8, 0.55))  # about what the arm reaches


@dataclass(frozen=True, eq=False)
class Candidates:
    """Parallel arrays, one row for each place."""

    motions: Floats
    costs: Floats
    turns: Ints
    positions: Floats  # of the centre of mass
    body: Footprint  # unturned, about the centre of mass
    hands: Footprint  # likewise, for each grip
    support: int | None  # None for the table

    @cached_property
    def footprints(self) -> Footprint:
        return self.body.placed(self.turns, self.positions)


@dataclass(frozen=True, eq=False)
class Liked:
    """A place from an earlier plan."""

    position: Floats
    turn: int


class Sampler:
    """For one object, in a world where all others of its facts are where they will end."""

    def __init__(
        self,
        world: World,
        ground: Terrain,
        number: int,
        facts: Sequence[Fact],
        judge: FactJudge,
        settings: Settings,
        riders: Iterable[int] = (),
    ) -> None:
        """`riders` go with it. Others may overlap it in this world, as it has not left yet."""
        self._world, self._number, self._settings = world, number, settings
        self._ground, self._shape = ground, world.entity(number).shape
        self._objective = judge.objective(world, number, facts, riders)
        self._own = [one for fact in facts if fact.subject == number for one in fact.anchors]
        self._others = list(dict.fromkeys(o for f in facts for o in f.objects if o != number))
        self._alone = bool(facts) and not any(fact.anchors for fact in facts)
        self.support = judge.support(number, facts)
        self._rng = np.random.default_rng(number)

    def candidates(self, liked: Liked | None, density: int = 1) -> Candidates | None:
        """It is tipped over only if no place will do as it stands."""
        doubtful = None
        for face in self._faces():
            found, score = self._on(face, self.support, liked, density * _COUNT)
            if score > SURE:
                return found
            if score > (POSSIBLE if self._alone else 0.5) and not doubtful:
                doubtful = found
        return doubtful

    def _faces(self) -> Iterator[Face]:
        yield Face(self._shape, np.eye(3))
        axes = self._world.entity(self._number).estimate.best.pose[:3, :3]
        for turn in turns_onto_sides(axes):
            if (face := Face(self._shape, turn)).steadiness > STEADY:
                yield face

    def _on(
        self, face: Face, support: int | None, liked: Liked | None, count: int
    ) -> tuple[Candidates | None, float]:
        shape, world = self._shape, self._world
        points = (np.vstack([shape.surface, shape.corners]) - shape.centre_of_mass) @ face.turn.T
        corners = points[len(shape.surface) :]
        body = Footprint.of(corners)
        positions, turns = self._draw(face, body, support, count)
        if liked:
            positions[0], turns[0] = liked.position[:2], liked.turn
        if support is None:
            others = Footprint.stacked([footprint_of(world, other) for other in self._others])
            on_table = np.column_stack([positions, np.full(len(turns), -body.base)])
            apart = body.placed(turns, on_table).gaps(others).min(axis=1, initial=np.inf) > GAP
            if not apart.any():
                return None, 0.0
            positions, turns, liked = positions[apart], turns[apart], liked if apart[0] else None
        places = np.column_stack([positions, ANGLES[turns]])
        rest = face.rest(places, world.terrain.only(support), self._ground)
        centres = transform(rest.motions, shape.centre_of_mass[None])[:, 0]
        raised = support is not None
        fault, costs = out_of_bounds(world, self._settings, centres, rest.outline, raised=raised)
        if rim := rim_to_drop_in(world, support, self._settings):
            rest.fault[centres[:, 2] + body.base < rim - UNDER_RIM] = 0
        costs += _UNSEEN * world.unseen(rest.outline).mean(axis=1) * (support is None)
        rows = np.flatnonzero((fault + rest.fault <= 0) & (rest.raised == raised))
        scores = self._objective.scores(rest.motions[rows]) if len(rows) else np.zeros(0)
        best = float(scores.max(initial=0))
        if best <= POSSIBLE:
            return None, best
        rows = rows[scores > min(SURE + 0.05, best - 0.1)]
        motions = rest.motions[rows]
        costs = (costs + 0.8 * rest.risk)[rows] - MARGIN_WORTH * self._objective.merit(motions)
        costs += PER_METRE * length(centres[rows] - shape.centre_of_mass)
        costs += PER_RADIAN * rotation_angle(motions) - 0.5 * (rows == 0) * bool(liked)
        hands = grips(points)
        return Candidates(motions, costs, turns[rows], centres[rows], body, hands, support), best

    def _draw(
        self, face: Face, body: Footprint, support: int | None, count: int
    ) -> tuple[Floats, Ints]:
        """Where its centre of mass might go, and how far it might be turned."""
        rng, shape = self._rng, self._shape
        turns = rng.integers(TURNS, size=count) * (rng.random(count) < 0.7)
        spot = next((anchor for anchor in self._own if isinstance(anchor, Spot)), None)
        if spot:
            turns = np.tile(np.arange(0, TURNS, 2), 5)
            x, y, _ = face.turn @ (shape.centre_of_mass - shape.centre)
            cos, sin = BEARINGS[:, turns]
            offsets = np.column_stack([x * cos - y * sin, x * sin + y * cos])
            offsets[TURNS // 2 :] += rng.uniform(-0.005, 0.005, (2 * TURNS, 2))
            return offsets + np.array([spot.x, spot.y]), turns
        if support is not None:
            return self._draw_over(support, body, count)
        regions = [anchor for anchor in self._own if isinstance(anchor, Region)]
        others = [self._world.entity(other).shape for other in self._others]
        foci: list[tuple[float, ...]] = [
            (one.x, one.y, max(one.width, one.height) / 2) for one in regions
        ]
        foci += [(*one.centre[:2], (one.width + shape.width) / 2 + 0.04) for one in others]
        if len(foci) > 1:
            foci.append((*np.mean(foci, axis=0)[:2], 0.03))
        foci = foci or [(*shape.centre_of_mass[:2], 0.1)]
        around = np.array(foci)[rng.integers(len(foci), size=count)]
        positions = rng.normal(around[:, :2], around[:, 2:])
        low, high = self._world.table_outline.min(axis=0), self._world.table_outline.max(axis=0)
        if self._world.calibrated:
            low, high = np.clip([low, high], *_TABLE)
        anywhere = rng.random(count) < (0.3 if regions or others else 0.7)
        positions[anywhere] = rng.uniform(low, high, (int(anywhere.sum()), 2))
        positions[1:12] = shape.centre_of_mass[:2]
        return positions, turns

    def _draw_over(self, support: int, body: Footprint, count: int) -> tuple[Floats, Ints]:
        """Half of them square to the support's sides, where things pack best."""
        rng, under = self._rng, self._world.entity(support).shape
        outline = Footprint.of(under.corners)
        low = -outline.reach[[TURNS // 2, 3 * TURNS // 4]]
        positions = rng.uniform(low, outline.reach[[0, TURNS // 4]], (4 * count, 2))
        margin = min(0.4 * float(body.widths.min()), 0.25 * float(outline.widths.min()))
        positions = positions[(positions @ BEARINGS < outline.reach - margin).all(axis=1)][:count]
        positions = np.vstack([rng.normal(under.centre[:2], 0.004, (count // 10, 2)), positions])
        square = outline.widths.argmin() - body.widths.argmin()
        turns = square + TURNS // 4 * rng.integers(4, size=len(positions))
        turns += rng.integers(TURNS, size=len(turns)) * (rng.random(len(turns)) < 0.5)
        return positions, turns % TURNS
