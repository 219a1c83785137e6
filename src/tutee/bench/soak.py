"""Many placements in a row on one ROS graph: does anything hang, or grow?"""

from __future__ import annotations

import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from tutee.agent.agent import Agent
from tutee.bench.graph import FAST, running_graph
from tutee.bench.run import Options, Report, ResultTable
from tutee.errors import TuteeError
from tutee.ros.workspace import share

if TYPE_CHECKING:
    from tutee.ros.client import Stack

_NEAREST, _FARTHEST = (0.38, -0.28), (0.62, 0.28)


def run(options: Options) -> Report:
    share()  # fails at once without ROS
    count, rng = (
        options.by_size(quick=4, standard=200, full=1000),
        np.random.default_rng(options.seed),
    )
    outcomes: list[str] = []
    seconds: list[float] = []
    sizes: list[dict[str, float]] = []
    with tempfile.TemporaryDirectory() as memory:
        Agent(memory).teach_concept("near", "builtin:near", seed=options.seed)
        with running_graph(Path(memory), FAST) as graph:
            while len(outcomes) < count:
                began = time.perf_counter()
                if outcome := _place_one(graph.stack, rng):
                    outcomes.append(outcome)
                    seconds.append(time.perf_counter() - began)
                    sizes.append(graph.megabytes("RssAnon"))
                    options.progress(f"{len(outcomes)} of {count}: {outcome}, {seconds[-1]:.1f} s")
    series = {node: [size[node] for size in sizes] for node in sizes[0]}
    options.save(_figure(series), "memory")
    ends = ", ".join(f"{times} {outcome}" for outcome, times in Counter(outcomes).most_common())
    tables = [
        ResultTable(
            f"{count} placements",
            ("outcomes", "median, s", "longest, s"),
            [(ends, float(np.median(seconds)), max(seconds))],
        ),
        ResultTable(
            "Allocated MB: the median of each quarter of the run",
            ("node", "first", "second", "third", "fourth"),
            [
                (node, *(round(np.median(part)) for part in np.array_split(values, 4)))
                for node, values in series.items()
            ],
        ),
    ]
    return Report(tables, {"outcomes": outcomes, "seconds": seconds, "allocated_mb": series})


def _place_one(stack: Stack, rng: np.random.Generator) -> str:
    """An object goes near another, or else to a free spot. Empty if there was nothing to do."""
    objects, agent = stack.cell.look().objects, stack.agent()
    moving, anchor = (objects[index] for index in rng.permutation(len(objects))[:2])
    spots = rng.uniform(_NEAREST, _FARTHEST, (5, 2))
    spot = max(spots, key=lambda xy: min(np.linalg.norm(one.centre[:2] - xy) for one in objects))
    try:
        if rng.random() < 0.5:
            done = agent.place(stack.cell, moving.id, "near", anchor.id)
        else:
            done = agent.place(stack.cell, moving.id, "at", spot.tolist())
    except TuteeError as error:
        stack.command("recover")  # as a person would, so that a reflex does not end the run
        stack.cell.require_rig().home()
        return error.reason
    return "placed" if done.picks else ""


def _figure(series: dict[str, list[float]]) -> Figure:
    figure = Figure(figsize=(7, 4))
    axes = figure.add_subplot(xlabel="placements", ylabel="allocated MB")
    for node, values in series.items():
        axes.plot(values, label=node)
    figure.legend(loc="center left", bbox_to_anchor=(0.9, 0.5))
    return figure
