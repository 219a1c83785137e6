"""How long a whole plan takes, for tables on which every object has to move."""

from __future__ import annotations

import time
from collections.abc import Callable
from itertools import pairwise, product

import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.cell import open_sim
from tutee.bench.jobs.setting import COLORS, cuboid
from tutee.geometry.poses import yaw_rotation
from tutee.goals.facts import AT, Fact, Goal, Spot
from tutee.language.meaning import Meaning
from tutee.sim.props import make_prop
from tutee.sim.simulation import Simulation
from tutee.world.world import World

_GRID = list(product(np.linspace(0.34, 0.68, 5), np.linspace(-0.3, 0.3, 7)))


def _shuffled(world: World, order: list[int]) -> list[Fact]:
    spots = [Spot(*world.entity(number).centre[:2].round(3).tolist()) for number in order]
    return [Fact(AT, one, (spot,)) for one, spot in zip(order, spots[1:] + spots[:1], strict=True)]


def _towers(_: World, order: list[int]) -> list[Fact]:
    towers = [order[first : first + 4] for first in range(0, len(order), 4)]
    return [Fact("on", top, (under,)) for tower in towers for under, top in pairwise(tower)]


def _pairs(_: World, order: list[int]) -> list[Fact]:
    return [
        Fact(relation, one, (other,))
        for one, other in zip(order[::2], order[1::2], strict=False)
        for relation in ("next to", "left of")
    ]


GOALS: dict[str, Callable[[World, list[int]], list[Fact]]] = {
    "each to another's place": _shuffled,
    "towers of four": _towers,
    "pairs, side by side": _pairs,
}


def time_plan(agent: Agent, kind: str, count: int, seed: int) -> tuple[float, int]:
    """CPU seconds from a segmented frame to all steps, and how many there are."""
    rng, colors = np.random.default_rng([seed, count]), list(COLORS.values())
    props = [
        make_prop(
            str(index),
            cuboid(rng.uniform(0.036, 0.04, 3)),
            _GRID[place],
            yaw_rotation(rng.normal(0, 0.1)),
            color=colors[index % len(colors)],
        )
        for index, place in enumerate(rng.permutation(len(_GRID))[:count])
    ]
    cell = open_sim(Simulation.of(props))
    world = cell.look()
    goal = Goal(tuple(GOALS[kind](world, rng.permutation([*world.entities]).tolist())))
    began = time.process_time()
    job = agent.jobs.job_for(cell, world, Meaning(kind, (lambda _: goal,), {}))
    steps = agent.carry_out_job(cell, job, plan_only=True, world=world).steps
    return time.process_time() - began, len(steps)
