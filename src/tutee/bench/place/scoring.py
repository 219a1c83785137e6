"""Running one trial, and judging it by the true state."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell, open_sim
from tutee.bench.place import truth
from tutee.bench.place.baseline import place_by_baseline
from tutee.bench.place.trials import Trial
from tutee.bench.place.truth import ANCHOR, MOVING
from tutee.errors import CannotDo, TuteeError
from tutee.geometry.arrays import length

Anchor = str | tuple[float, float] | None
Method = Callable[[Agent, Cell, str, str, Anchor], object]

DROP_MM = 6.0  # a longer fall after release is a fault
_DISTURBED_MM = 10.0  # so is moving another object this far
_REGRASPS = 2


def place_confirmed(agent: Agent, cell: Cell, moving: str, relation: str, anchor: Anchor) -> None:
    """As on hardware: nothing moves but as a plan said, and only a regrasp is asked for again."""
    looks = cell.settings.extra_looks if cell.settings.wrist_camera else 0
    for left in range(_REGRASPS + looks, -1, -1):
        plan = agent.plan_place(cell, moving, relation, anchor)
        try:
            agent.carry_out(cell, plan, retry=False)
            return
        except CannotDo as error:
            if error.reason != "regrasp_pending" or not left:
                raise
        moving = str(plan.step.moving)


METHODS: dict[str, Method] = {
    "confirmed": place_confirmed,
    "unconfirmed": Agent.place,
    "baseline": place_by_baseline,
}


@dataclass(frozen=True)
class Result:
    cause: str  # of the failure; empty for a success
    reason: str  # the robot's own; empty if it reported a success
    message: str
    holds: bool  # and the object is out of the hand
    fall_mm: float
    toppled: list[str]
    reflexes: int
    others_mm: float  # the farthest that any other object went
    seconds: float  # the robot's
    cpu_seconds: float

    @property
    def dropped(self) -> bool:
        return self.fall_mm > DROP_MM

    @property
    def false_success(self) -> bool:
        """It reported a success, though the relation is false or something fell over."""
        return not self.reason and (not self.holds or bool(self.toppled))


def run_trial(
    agent: Agent, trial: Trial, method: Method, friction: float = 1.0, cell: Cell | None = None
) -> Result:
    """The objects are named by where they lie. To look at the table afterwards, bring a `cell`."""
    began = time.process_time()
    cell = cell or open_sim(trial.simulation(friction))
    assert cell.simulation
    world, before = cell.simulation.world, cell.simulation.world.true_bodies()
    moving, other = ("@{:.3f},{:.3f}".format(*before[n].pose[:2, 3]) for n in (MOVING, ANCHOR))
    anchor = trial.spot or (None if trial.relation == "upright" else other)
    reason = message = ""
    try:
        method(agent, cell, moving, trial.relation, anchor)
    except TuteeError as error:
        reason, message = error.reason, error.message
    seconds = cell.simulation.referee.ruling()["seconds"]
    world.settle()
    ruling, after = cell.simulation.referee.ruling(), world.true_bodies()
    holds = MOVING not in world.touched() and truth.holds(world, trial.relation, trial.spot)
    shifts = [after[n].pose[:3, 3] - before[n].pose[:3, 3] for n in after if n != MOVING]
    others_mm = round(1000 * float(max(map(length, shifts))), 1)
    faults = {
        "reflex": ruling["reflexes"],
        "drop": ruling["fall_mm"] > DROP_MM,
        "topple": ruling["toppled"],
        "moved_another": others_mm >= _DISTURBED_MM,
    }
    cause = next((fault for fault, found in faults.items() if found), "")
    return Result(
        cause or ("" if holds else reason or "does_not_hold"),
        reason,
        message,
        holds,
        ruling["fall_mm"],
        ruling["toppled"],
        ruling["reflexes"],
        others_mm,
        seconds,
        round(time.process_time() - began, 2),
    )
