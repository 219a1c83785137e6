"""The times that a teacher waits, through the Python front."""

import resource
import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from tutee.agent.agent import Agent
from tutee.bench.concepts.cases import Cases
from tutee.bench.run import ResultTable
from tutee.geometry.bodies import State


def speed(timed: dict[str, Cases], queries: int) -> ResultTable:
    rows: list[list[str | int | float]] = []
    with tempfile.TemporaryDirectory() as folder:
        for name, cases in timed.items():
            stamps: list[float] = []
            teacher = partial(_stamping, cases.truth.teacher, stamps)
            concept = Agent(folder).teach_concept(
                "timed", teacher, queries, 0, cases.truth.moving, cases.truth.anchor
            )
            finishing, waits = time.perf_counter() - stamps[-1], 1000 * np.diff(stamps)
            clouds = [(moving.cloud, anchor.cloud) for moving, anchor in cases.shapes[-20:]]
            score, goal = (
                np.median([_milliseconds(call, *both) for both in clouds])
                for call in (concept.score, concept.goal)
            )
            rows.append(
                [
                    name,
                    round(np.median(waits)),
                    round(waits.max()),
                    f"{finishing:.1f}",
                    f"{score:.1f}",
                    round(goal),
                ]
            )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    header = [
        "Concept",
        "Query, median ms",
        "Query, most ms",
        "To a cloud model, s",
        "Score, ms",
        "Goal, ms",
    ]
    return ResultTable(
        f"Speed over {queries} queries; the benchmark's peak memory so far is {peak:.1f} GB",
        header,
        rows,
    )


def _stamping(teacher: Callable[[State], bool], stamps: list[float], state: State) -> bool:
    stamps.append(time.perf_counter())
    return teacher(state)


def _milliseconds(call: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    call(*arguments)
    return 1000 * (time.perf_counter() - start)
