"""Drawing a job, running it, and judging it."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell, open_sim
from tutee.bench.graspable import is_graspable
from tutee.bench.jobs import truth
from tutee.bench.jobs.families import FAMILIES, Order
from tutee.bench.jobs.setting import NoRoom, Setting, radius
from tutee.bench.place.scoring import DROP_MM
from tutee.bench.tables import FLAT, Specimen, in_view, specimens
from tutee.errors import BadInput, CannotDo, TuteeError
from tutee.formats.scene_file import Rough
from tutee.robot.settings import Settings
from tutee.sim.props import Prop
from tutee.sim.simulation import Simulation

Method = Callable[[Agent, Cell, str], object]

MOST_OBJECTS = 8
_WIDEST, _TALLEST = 0.135, 0.17  # metres, so that eight objects fit on the table


@dataclass(frozen=True, eq=False)
class Trial:
    family: str
    order: Order
    props: Sequence[Prop]
    seed: int  # of the rough cell

    def simulation(self) -> Simulation:
        """A new rough cell, at the speed of hardware."""
        return Simulation.of(self.props, Settings(), rough=Rough(seed=self.seed))


@dataclass(frozen=True)
class Result:
    family: str
    objects: int
    cause: str  # of the failure; empty for a success
    reason: str  # the robot's own; empty if it reported a success
    message: str
    false_success: bool
    moves: int  # how often the fingers took hold of something
    fewest: int
    seconds: float  # the robot's
    cpu_seconds: float


def scans(data: Path | None, seed: int, half: str = "held out") -> list[Specimen]:
    """Those that the hand can lift, and of which eight fit on the table."""
    return [
        one
        for one in specimens(data, seed)
        if one.half in (half, "generated") and one.category not in FLAT
        if 2 * radius(one.mesh) < _WIDEST and one.mesh.size[2] < _TALLEST and is_graspable(one.mesh)
    ]


def draw_trial(pool: Sequence[Specimen], seed: int, number: int) -> Trial:
    """The families take turns. Other objects stand about, up to eight in all."""
    family, rng = [*FAMILIES][number % len(FAMILIES)], np.random.default_rng([seed, number])
    count = int(rng.integers(2, MOST_OBJECTS + 1))
    for _ in range(400):
        with suppress(NoRoom, BadInput):
            table = Setting(pool, rng)
            order = FAMILIES[family](table)
            named = len(table.props)
            table.things(max(count - named, 0) * order.bystanders)
            trial = Trial(family, order, [*table.props.values()], 100_000 * seed + number)
            simulation = Simulation.of(trial.props)
            fair = simulation.world.at_rest() and in_view(simulation, range(named), 0.3)
            if fair and not all(truth.holds(simulation.world, each) for each in order.wanted):
                return trial
    raise CannotDo("no_trials", f"These meshes make no job of the family `{family}`. Add others.")


def run_trial(agent: Agent, trial: Trial, method: Method, cell: Cell | None = None) -> Result:
    """To look at the table afterwards, bring a `cell`."""
    began = time.process_time()
    cell = cell or open_sim(trial.simulation())
    assert cell.simulation
    world, moves, holding = cell.simulation.world, 0, False

    def count_moves() -> None:
        nonlocal moves, holding
        now = world.drive.gripping and (holding or world.held() is not None)
        moves, holding = moves + (now and not holding), now

    world.watchers.append(count_moves)
    reason = message = ""
    try:
        method(agent, cell, trial.order.sentence)
    except TuteeError as error:
        reason, message = error.reason, error.message
    seconds = cell.simulation.referee.ruling()["seconds"]
    world.settle()
    ruling = cell.simulation.referee.ruling()
    holds = not world.touched() and all(truth.holds(world, each) for each in trial.order.wanted)
    faults = {
        "reflex": ruling["reflexes"],
        "drop": ruling["fall_mm"] > DROP_MM,
        "topple": ruling["toppled"],
        reason: reason,
        "does_not_hold": not holds,
    }
    return Result(
        trial.family,
        len(trial.props),
        next((fault for fault, found in faults.items() if found), ""),
        reason,
        message,
        not reason and not holds,
        moves,
        trial.order.fewest,
        seconds,
        round(time.process_time() - began, 2),
    )
