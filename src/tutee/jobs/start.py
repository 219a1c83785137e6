"""The table as a plan finds it, and what earlier tries have taught about it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.goals.facts import Fact, Spot
from tutee.goals.judging import FactJudge
from tutee.jobs.candidates import Liked
from tutee.jobs.footprints import BEARINGS, Footprint, footprint_of
from tutee.jobs.grips import grips
from tutee.jobs.words import Names
from tutee.robot.settings import Settings
from tutee.world.terrain import Terrain
from tutee.world.world import World

_SAME_SPOT = 0.004  # metres; a spot this near to the last one is taken for it
_RAGGED = 0.02  # metres around an object's outline in which stray readings are its own


@dataclass
class Hindsight:
    """Kept from one plan of a job to the next."""

    liked: dict[int, Liked] = field(default_factory=dict)
    immovable: set[int] = field(default_factory=set)
    in_the_way: dict[int, set[int]] = field(default_factory=dict)  # of the hand, or of the view
    checked: set[int] = field(default_factory=set)  # for a grasp, if that was in doubt
    postponed: list[int] = field(default_factory=list)
    _spots: dict[int, Spot] = field(default_factory=dict)

    def spot(self, number: int, x: float, y: float) -> Spot:
        """The same as last time if it can be, so that a confirmed step is known again."""
        last = self._spots.get(number)
        if last is None or math.dist((last.x, last.y), (x, y)) > _SAME_SPOT:
            self._spots[number] = Spot(round(x, 3), round(y, 3))
        return self._spots[number]


@dataclass(eq=False)
class Start:
    world: World
    ground: Terrain  # see `ground_of`
    holds: Callable[[Fact], bool]  # as things are
    judge: FactJudge
    settings: Settings
    names: Names = field(default_factory=Names)
    hindsight: Hindsight = field(default_factory=Hindsight)
    held: int | None = None  # in the hand

    @cached_property
    def footprints(self) -> dict[int, Footprint]:
        """Of all but what is in the hand."""
        world = self.world
        return {one: footprint_of(world, one) for one in world.entities if one != self.held}

    @cached_property
    def supports(self) -> dict[int, int | None]:
        return {number: self.world.support_of(number) for number in self.footprints}

    def covering(self, number: int) -> set[int]:
        """Those that must go before it can be picked up."""
        if number == self.held:
            return set()
        obstacles = self.hindsight.in_the_way.get(number, set())
        return {*self.world.standing_on(number), *obstacles} & self.footprints.keys()

    def with_covers(self, numbers: Iterable[int]) -> set[int]:
        found, unvisited = set[int](), list(numbers)
        while unvisited:
            if (number := unvisited.pop()) not in found:
                found.add(number)
                unvisited += self.covering(number)
        return found

    def riding_in(self, number: int) -> set[int]:
        return {*self.world.carried_by(number)} - self.with_covers([number]) - {self.held}

    def beneath(self, number: int | None) -> set[int]:
        """It, and all that bears it."""
        chain: set[int] = set()
        while number is not None and number not in chain:
            chain.add(number)
            number = self.supports.get(number)
        return chain

    def can_move(self, number: int) -> bool:
        return not self.world.entity(number).fixed and number not in self.hindsight.immovable

    def hands_at(self, number: int, motion: Floats | None = None) -> Footprint:
        """For each way to take it where it stands, or would stand after `motion`."""
        shape = self.world.entity(number).shape
        shape = shape if motion is None else shape.moved(motion)
        points = np.vstack([shape.surface, shape.corners]) - shape.centre_of_mass
        return grips(points).placed(np.zeros(1, int), shape.centre_of_mass[None])[0]


def ground_of(world: World) -> Terrain:
    """All that is no object, less the stray readings at objects' edges, which leave with them."""
    ground = world.terrain.without(*world.entities)
    bodies = dict(ground.bodies)
    for number in world.entities:
        reach = footprint_of(world, number).reach[::4] + _RAGGED
        for key, points in bodies.items():
            bodies[key] = points[(points[:, :2] @ BEARINGS[:, ::4] > reach).any(axis=1)]
    return replace(ground, bodies=bodies)
