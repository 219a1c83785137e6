"""Showing a task twice, and doing it on a third table after each showing."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell, open_sim
from tutee.bench.jobs.setting import COLORS, NoRoom
from tutee.bench.tables import in_view
from tutee.bench.watching.families import FAMILIES, KINDS, Lesson, Story, Table
from tutee.errors import BadInput, CannotDo, TuteeError
from tutee.formats.scene_file import Rough
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import transform
from tutee.robot.settings import Settings
from tutee.sim.gestures import set_down
from tutee.sim.physics import Physics
from tutee.sim.simulation import Simulation
from tutee.world.world import World

DONE = "done"
METHODS = ("one showing", "two showings", "baseline")


@dataclass(frozen=True)
class Result:
    family: str
    outcomes: dict[str, str]  # of each method: `DONE`, or why not
    goals: list[str]
    asked: bool  # after the first showing. Nobody answers


def run_trial(seed: int, number: int, *, executed: bool = False) -> Result:
    """In every other round of the families, the objects of each showing are first named.

    With `executed`, the arm does the task after the last showing. Otherwise each object is set
    down where the plan has it.
    """
    family, rng = [*FAMILIES][number % len(FAMILIES)], np.random.default_rng([seed, number])
    kinds, colors = (rng.permutation([*each]).tolist() for each in (KINDS, COLORS))
    story = Story(kinds, colors, int(rng.choice([-1, 1])), int(rng.integers(10**6)))
    (trial, lesson), *showings = (_draw(family, story, rng) for _ in range(3))
    cell, world = open_sim(trial), trial.world
    outcomes: dict[str, str] = {}
    goals: list[str] = []
    asked: list[bool] = []
    with tempfile.TemporaryDirectory() as memory:
        agent = Agent(memory)
        for method, (shown, its) in zip(METHODS, showings, strict=False):
            if method == METHODS[0]:
                outcomes[METHODS[2]] = _judged(world, lesson, _repeating(shown.world, its, world))
            try:
                watching = agent.begin_watching(shown_cell := open_sim(shown), "task")
                if number // len(FAMILIES) % 2:
                    _name_all(agent, watching.world, shown.world)
                _by_hand(shown.world, its)
                goal = agent.finish_watching(shown_cell, watching)
                goals, asked = [*goals, goal.goal], [*asked, bool(goal.question)]
                if executed and method == METHODS[1]:
                    agent.do_task(cell, "task")
                    world.settle()
                    harm = trial.referee.ruling()["toppled"] or trial.referee.ruling()["reflexes"]
                    outcomes[method] = DONE if lesson.is_done(world) and not harm else "wrong"
                else:
                    outcomes[method] = _judged(world, lesson, _as_planned(agent, cell, world))
            except TuteeError as error:
                outcomes[method] = error.reason
                goals.append(error.message)
        agent.memory.close()
    return Result(family, outcomes, goals, any(asked[:1]))


def _draw(family: str, story: Story, rng: np.random.Generator) -> tuple[Simulation, Lesson]:
    """A table on which the task is not done yet, and on which the person's moves do it."""
    for _ in range(2000):
        with suppress(NoRoom, BadInput):
            table = Table((), rng)
            lesson, rough = FAMILIES[family](table, story), Rough(seed=int(rng.integers(10**6)))
            simulation = Simulation.of([*table.props.values()], Settings(), rough=rough)
            world = simulation.world
            fair = in_view(simulation, range(len(table.props)), 0.4) and not lesson.is_done(world)
            if fair and _judged(world, lesson, partial(_by_hand, world, lesson)) == DONE:
                return simulation, lesson
    raise CannotDo("no_trials", f"No table of the family `{family}` could be drawn.")


def _name_all(agent: Agent, seen: World, world: Physics) -> None:
    categories = {prop.name: prop.category for prop in world.props}
    for thing in seen.objects:
        agent.teach_object(categories[_prop_at(world, thing.centre)], thing.cloud)


def _by_hand(world: Physics, lesson: Lesson) -> None:
    for name, at in lesson.moves:
        set_down(world, name, at)
        world.settle(0.5)


def _judged(world: Physics, lesson: Lesson, act: Callable[[], None]) -> str:
    with world.rehearsal():
        act()
        world.settle()
        return DONE if lesson.is_done(world) else "wrong"


def _as_planned(agent: Agent, cell: Cell, world: Physics) -> Callable[[], None]:
    outcome = agent.do_task(cell, "task", plan_only=True)
    seen, poses = cell.look(), world.true_poses()
    centres = {name: body.pose[:3, 3] for name, body in world.true_bodies().items()}
    steps = [
        (_prop_at(world, seen.entity(one.step.moving).centre), one.goal) for one in outcome.steps
    ]

    def act() -> None:
        for name, motion in steps:
            assert motion is not None
            world.put(name, motion @ poses[name])
            set_down(world, name, transform(motion, centres[name]).tolist())
            world.settle(0.5)

    return act


def _repeating(shown: Physics, lesson: Lesson, world: Physics) -> Callable[[], None]:
    """The baseline: each object's likest counterpart goes to the offset that was shown, from the
    counterpart of its nearest neighbour. It is told all true categories, colours and poses."""
    unlike = [
        [
            2 * (one.category != other.category) + (one.color != other.color)
            + 10 * float(length(one.mesh.size - other.mesh.size))
            for other in world.props
        ]
        for one in shown.props
    ]  # fmt: skip
    pairs = zip(*linear_sum_assignment(unlike), strict=True)
    counterpart = {shown.props[row].name: world.props[column].name for row, column in pairs}
    moving = {name for name, _ in lesson.moves}
    placed = {n: body.pose[:2, 3] for n, body in shown.true_bodies().items() if n not in moving}

    def act() -> None:
        for name, at in lesson.moves:
            anchors = [one for one in placed if one in counterpart]
            there = np.array(at)
            if anchors:
                anchor = min(anchors, key=lambda one: float(length(placed[one] - there)))
                there = (
                    there - placed[anchor] + world.true_bodies()[counterpart[anchor]].pose[:2, 3]
                )
            placed[name] = np.array(at)
            if name in counterpart:
                set_down(world, counterpart[name], there.tolist())
                world.settle(0.5)

    return act


def _prop_at(world: Physics, point: Floats) -> str:
    bodies = world.true_bodies()
    return min(bodies, key=lambda name: float(length(bodies[name].pose[:3, 3] - point)))
