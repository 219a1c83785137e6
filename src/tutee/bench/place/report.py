"""The trials of the placing benchmark, and its tables."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np
from matplotlib.figure import Figure

from tutee.agent.agent import Agent
from tutee.bench.place.baseline import place_by_baseline
from tutee.bench.place.scoring import Method, Result, run_trial
from tutee.bench.place.trials import CONCEPTS, draw_trial
from tutee.bench.run import Options, Report, ResultTable
from tutee.bench.tables import FLAT, specimens
from tutee.errors import CannotDo

_METHODS: dict[str, Method] = {"tutee": Agent.place, "baseline": place_by_baseline}
_LABELS = 50


@dataclass(frozen=True)
class Row:
    concept: str
    half: str
    flat: bool  # cutlery and plates are reported apart
    moving: str
    anchor: str
    results: dict[str, Result]


def run(options: Options) -> Report:
    concepts = options.by_size(quick=("near", "above", "upright"), standard=CONCEPTS, full=CONCEPTS)
    with tempfile.TemporaryDirectory() as memory:
        agent = Agent(memory)
        for concept in concepts:
            options.progress(f"Teaching {concept}.")
            agent.teach_concept(concept, f"builtin:{concept}", _LABELS, options.seed)
        rows = list(_rows(agent, concepts, options))
        agent.memory.close()
    main = [row for row in rows if not row.flat]
    if not main:
        raise CannotDo("no_trials", "These meshes make no trial. Add some that can be grasped.")
    groups = {concept: [row for row in main if row.concept == concept] for concept in concepts}
    _plot(groups, options)
    groups["all"] = main
    for half in sorted({row.half for row in main} - {"generated"}):
        groups[f"{half} meshes"] = [row for row in main if row.half == half]
    groups["cutlery and plates"] = [row for row in rows if row.flat]
    summary = {name: _summary(group) for name, group in groups.items() if group}
    header = ["trials", "tutee", "baseline", "false successes", "true but unconfirmed", "median s"]
    causes = {name: Counter(row.results[name].cause for row in main) for name in _METHODS}
    failures = [cause for cause, _ in (causes["tutee"] + causes["baseline"]).most_common() if cause]
    tables = [
        ResultTable(
            "Placements that succeed, and CPU time from the frame to the first motion",
            ["", *header],
            [[name, *figures.values()] for name, figures in summary.items()],
        ),
        ResultTable(
            "Failures by cause",
            ["cause", *_METHODS],
            [[cause, *(causes[name][cause] for name in _METHODS)] for cause in failures],
        ),
    ]
    return Report(tables, {"summary": summary, "trials": [asdict(row) for row in rows]})


def _rows(agent: Agent, concepts: Sequence[str], options: Options) -> Iterator[Row]:
    """Each scene is made of one half of the meshes."""
    meshes = specimens(options.data, options.seed)
    halves = sorted({one.half for one in meshes})
    count, flat_count = options.by_size(quick=(2, 0), standard=(34, 4), full=(100, 16))
    for concept in concepts:
        for index in range(count + flat_count):
            options.progress(f"{concept}: trial {index + 1} of {count + flat_count}.")
            half, flat = halves[index % len(halves)], index >= count
            pool = [one for one in meshes if one.half == half]
            movers = [one for one in pool if (one.category in FLAT) == flat]
            rng = np.random.default_rng([options.seed, CONCEPTS.index(concept), index])
            if trial := draw_trial(concept, movers, pool, rng):
                results = {
                    name: run_trial(agent, trial, way, index) for name, way in _METHODS.items()
                }
                yield Row(concept, half, flat, trial.moving.name, trial.anchor.name, results)


def _summary(rows: Sequence[Row]) -> dict[str, float]:
    ours = [row.results["tutee"] for row in rows]
    delays = [one.seconds_to_motion for one in ours if one.seconds_to_motion is not None]
    return {
        "trials": len(rows),
        **{
            name: float(np.mean([not row.results[name].cause for row in rows])) for name in _METHODS
        },
        "false_successes": sum(one.false_success for one in ours),
        "unconfirmed_successes": sum(bool(one.reason) and not one.cause for one in ours),
        "median_seconds_to_motion": float(np.median(delays or [0.0])),
    }


def _plot(groups: dict[str, list[Row]], options: Options) -> None:
    summaries = {name: _summary(rows) for name, rows in groups.items() if rows}
    figure = Figure(figsize=(7, 3))
    axes = figure.subplots()
    for shift, method in zip((-0.2, 0.2), _METHODS, strict=True):
        heights = [summary[method] for summary in summaries.values()]
        axes.bar(np.arange(len(heights)) + shift, heights, 0.4, label=method)
    axes.set_xticks(range(len(summaries)), list(summaries))
    axes.set(ylabel="placements that succeed", ylim=(0, 1))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    options.save(figure, "success")
