"""Running one trial, and judging it by the true poses."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell, open_sim
from tutee.bench.place.trials import ANCHOR, DISTURBED, MOVING, Trial
from tutee.errors import TuteeError
from tutee.geometry.camera import Frame
from tutee.sim.devices import SimCamera
from tutee.sim.physics import Physics
from tutee.sim.simulation import Simulation

Method = Callable[[Agent, Cell, str, str, str | None], object]


@dataclass(frozen=True)
class Result:
    cause: str  # empty for a success by the true poses
    reason: str  # the robot's own; empty if it reported a success
    false_success: bool
    seconds_to_motion: float | None  # of CPU time, from the first frame


class _TimedCamera(SimCamera):
    """Keeps the time that a real camera would not take out of the robot's."""

    def __init__(self, world: Physics, seed: int) -> None:
        super().__init__(world, seed=seed)
        self.rendering = 0.0

    def capture(self) -> Frame:
        start = time.process_time()
        frame = super().capture()
        self.rendering += time.process_time() - start
        return frame


def run_trial(agent: Agent, trial: Trial, method: Method, seed: int) -> Result:
    """The objects are named by where they lie. The world is left as it was."""
    world, before = trial.world, trial.world.true_bodies()
    moving, anchor = ("@{:.3f},{:.3f}".format(*before[n].pose[:2, 3]) for n in (MOVING, ANCHOR))
    camera = _TimedCamera(world, seed)
    cell = open_sim(Simulation(world, camera))
    start, delays = time.process_time(), list[float]()

    def note_first_motion() -> None:
        if world.drive.moving and not delays:
            delays.append(time.process_time() - start - camera.rendering)

    reason = ""
    with world.rehearsal():
        world.watchers.append(note_first_motion)
        try:
            method(
                agent, cell, moving, trial.concept, None if trial.concept == "upright" else anchor
            )
        except TuteeError as error:
            reason = error.reason
        world.watchers.remove(note_first_motion)
        world.settle()
        holds, in_hand = trial.holds(), world.drive.gripping
        if holds and not in_hand and trial.disturbance(before) < DISTURBED:
            cause = ""
        elif holds and not in_hand:
            cause = "moved_another"
        else:
            cause = reason or "does_not_hold"
    return Result(cause, reason, not reason and not holds, delays[0] if delays else None)
