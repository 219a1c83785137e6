"""What ROS adds to the time before the first motion, how soon the arm halts, and idle costs."""

from __future__ import annotations

import tempfile
import threading
import time
from contextlib import suppress
from itertools import cycle, islice, permutations
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell, open_sim
from tutee.bench.graph import RunningGraph, running_graph
from tutee.bench.halting import halting_times
from tutee.bench.run import Options, Report, ResultTable
from tutee.errors import CannotDo
from tutee.ros.workspace import SIMULATOR, share

if TYPE_CHECKING:
    from tutee.ros.client import Stack

Goal = tuple[str, ...]
_WARM_UP = 2


def run(options: Options) -> Report:
    scene = share("config", "scene.yaml")
    trials = options.by_size(quick=6, standard=24, full=60)
    with tempfile.TemporaryDirectory() as memory:
        agent, cell = Agent(memory, progress=options.progress), open_sim(scene)
        agent.teach_concept("near", "builtin:near", seed=options.seed)
        agent.progress = lambda _: None
        with running_graph(Path(memory)) as running:
            timer, numbers = (
                _GraphTimer(running.stack),
                [str(one.id) for one in cell.look().objects],
            )
            goals = islice(cycle(permutations(numbers, 2)), _WARM_UP + trials)
            times = [(_embedded(agent, cell, goal), timer.time(goal)) for goal in goals]
            idle = _idle(running, options.by_size(quick=10, standard=30, full=60))
    embedded, graph = (median(column) for column in zip(*times[_WARM_UP:], strict=True))
    added = median(over_ros / alone for alone, over_ros in times[_WARM_UP:]) - 1
    stack_only = [cost for name, cost in idle.items() if name != SIMULATOR]
    idle["all but the simulator"] = (sum(c[0] for c in stack_only), sum(c[1] for c in stack_only))
    halting, halts = halting_times(options.by_size(quick=2, standard=10, full=30))
    tables = [
        halting,
        ResultTable(
            f"From the place goal to the first motion: medians of {trials} pairs",
            ("embedded, s", "ROS, s", "added"),
            [(embedded, graph, f"{added:+.0%}")],
        ),
        ResultTable(
            "Idle, after those goals",
            ("node", "share of a core", "resident MB"),
            [(name, f"{share:.1%}", round(size)) for name, (share, size) in idle.items()],
        ),
    ]
    return Report(
        tables, {"seconds": times[_WARM_UP:], "added": added, "idle": idle, "halts": halts}
    )


def _embedded(agent: Agent, cell: Cell, goal: Goal) -> float:
    """The first motion is always the fingers'. The run is cut off there."""
    reached: list[float] = []

    def first_motion(_: float) -> None:
        reached.append(time.perf_counter())
        raise CannotDo("stopped", "Measured.")

    vars(cell.arm)["move_fingers"] = first_motion
    began = time.perf_counter()
    with suppress(CannotDo):
        agent.place(cell, goal[0], "near", goal[1])
    return reached[0] - began


class _GraphTimer:
    """Cancels each goal as soon as the gripper's driver reports a command."""

    def __init__(self, stack: Stack) -> None:
        from action_msgs.msg import GoalStatus, GoalStatusArray
        from tutee_ros.action import Place

        from tutee.ros.calls import ActionCaller

        self._kind, self._moving, self._reached = Place, threading.Event(), 0.0
        self._place = ActionCaller(stack.runtime, Place, "execution/place")

        def hear(message: GoalStatusArray) -> None:
            active = any(one.status <= GoalStatus.STATUS_EXECUTING for one in message.status_list)
            if active and not self._moving.is_set():
                self._reached = time.perf_counter()
                self._moving.set()

        topic = f"{stack.facts('execution')['gripper.action']}/_action/status"
        stack.runtime.node.create_subscription(GoalStatusArray, topic, hear, 10)

    def time(self, goal: Goal) -> float:
        self._moving.clear()
        message = self._kind.Goal(moving=goal[0], relation="near", anchor=goal[1])
        began = time.perf_counter()
        result = self._place.run(message, self._moving).result
        if not self._moving.is_set():
            raise CannotDo(result.reason or "no_motion", result.message)
        return self._reached - began


def _idle(graph: RunningGraph, seconds: float) -> dict[str, tuple[float, float]]:
    """Each node's share of a core, and its resident megabytes."""
    time.sleep(1)
    before = graph.cpu_seconds()
    time.sleep(seconds)
    after, sizes = graph.cpu_seconds(), graph.megabytes("VmRSS")
    return {node: ((after[node] - before[node]) / seconds, sizes[node]) for node in sizes}
