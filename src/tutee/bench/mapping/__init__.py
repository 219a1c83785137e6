"""`tutee bench mapping`: hints until the mapping is right, beside the published algorithm."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import factorial
from typing import Any

import numpy as np

from tutee.bench.mapping.problems import (
    Trial,
    analogue_trials,
    misleading_trials,
    one_feature_trials,
    other_width_trials,
    paper_trials,
)
from tutee.bench.run import Options, Report, ResultTable
from tutee.mapping.mapper import Mapper
from tutee.mapping.published import PublishedMapper

Simulation = Callable[[int, np.random.Generator], Iterator[Trial]]
SIMULATIONS: dict[str, Simulation] = {
    "paper": paper_trials,
    "other widths": other_width_trials,
    "analogues": analogue_trials,
    "one feature": one_feature_trials,
    "misleading": misleading_trials,
}
_METHODS = ("random", "pruning only", "published", "ours, told", "ours")


@dataclass(frozen=True)
class Asking:
    """One trial in which the mapper chooses its questions."""

    until_right: int
    until_sure: int
    right_when_sure: bool
    seconds: list[float]  # for each hint, with the prediction and the next question


def run(options: Options) -> Report:
    # Pairs of scenes for each number of objects. Each has 26 ground truths.
    scenes = options.by_size(
        quick={5: 1, 6: 1, 7: 2, 20: 1},
        standard={5: 10, 6: 10, 7: 10, 20: 4, 50: 1},
        full={5: 10, 6: 10, 7: 10, 20: 10, 50: 10},
    )
    orders = options.by_size(quick=1, standard=1, full=20)
    results: dict[str, Any] = {}
    for number, (name, simulation) in enumerate(SIMULATIONS.items()):
        for count, pairs in scenes.items():
            if name == "paper" or count in (7, 20):
                options.progress(f"{name}, {count} objects")
                rng = np.random.default_rng([options.seed, number, count])
                repeats = pairs if name == "paper" else (pairs + 1) // 2
                trials = [trial for _ in range(repeats) for trial in simulation(count, rng)]
                results[f"{name}, {count}"] = _measure(trials, orders if count < 20 else 1, rng)
    _draw(options, [(count, results[f"paper, {count}"]) for count in scenes if count <= 20])
    hints = [
        [name, *(f"{row['hints'][method]:.2f}" for method in _METHODS[1:]), f"{row['ratio']:.2f}"]
        for name, row in results.items()
    ]
    stopping = [
        [name, row["trials"], f"{row['until_sure']:.2f}", row["right_when_sure"], *row["hint_ms"]]
        for name, row in results.items()
    ]
    return Report(
        [
            ResultTable(
                "Hints that a user gives, until it is 95% sure",
                ["Objects", "trials", "hints", "right", "median ms a hint", "slowest ms"],
                stopping,
            ),
            ResultTable(
                "Hints until correct, which only an oracle knows",
                ["Objects", *_METHODS[1:], "ours / published"],
                hints,
            ),
        ],
        results,
    )


def ask(trial: Trial, mapper: Mapper) -> Asking:
    right: list[bool] = []
    sure: list[bool] = []
    seconds: list[float] = []
    while True:
        right.append(trial.accepts(mapper.predict()))
        sure.append(mapper.sure)
        if any(right) and any(sure):
            return Asking(right.index(True), sure.index(True), right[sure.index(True)], seconds)
        source = mapper.next_question() or 0
        start = time.process_time()
        mapper.hint(source, trial.truth[source])
        mapper.next_question()
        seconds.append(time.process_time() - start)


def tell(trial: Trial, mapper: Mapper | PublishedMapper, order: Sequence[int]) -> int:
    """Hints until correct, when the teacher chooses their order."""
    for count, source in enumerate(order):
        if trial.accepts(mapper.predict()):
            return count
        mapper.hint(source, trial.truth[source])
    return len(order)


def _measure(trials: Sequence[Trial], orders: int, rng: np.random.Generator) -> dict[str, Any]:
    count, targets = trials[0].scores.shape
    askings = []
    hints: dict[str, list[int]] = {method: [] for method in _METHODS}
    mapper, scene = None, None
    for trial in trials:
        if mapper is None or trial.sources is not scene:
            mapper, scene = Mapper(trial.sources, trial.targets), trial.sources
        askings.append(ask(trial, _cleared(mapper)))
        hints["ours"].append(askings[-1].until_right)
        for _ in range(orders):
            order = rng.permutation(count).tolist()
            published = PublishedMapper(trial.sources, trial.targets)
            hints["published"].append(tell(trial, published, order))
            hints["ours, told"].append(tell(trial, _cleared(mapper), order))
            hints["pruning only"].append(_prune(trial, order, rng))
    steps = np.arange(count + 1)
    solved = {name: (np.array(each)[:, None] <= steps) for name, each in hints.items() if each}
    means = {name: float(np.mean(each)) for name, each in hints.items() if each}
    seconds = [each for asking in askings for each in asking.seconds] or [0.0]
    guess = factorial(targets - count) / factorial(targets)
    return {
        "trials": len(trials),
        "hints": means,
        "ratio": means["ours"] / means["published"],
        "solved": {"random": [guess] * len(steps)} | {n: s.mean(0) for n, s in solved.items()},
        "spread": {name: _spread(each, len(trials)) for name, each in solved.items()},
        "until_sure": float(np.mean([asking.until_sure for asking in askings])),
        "right_when_sure": float(np.mean([asking.right_when_sure for asking in askings])),
        "hint_ms": [round(1000 * float(np.median(seconds))), round(1000 * max(seconds))],
    }


def _spread(solved: Any, trials: int) -> Any:
    """The standard deviation, between pairs of scenes, of the share solved."""
    return np.std([part.mean(axis=0) for part in np.array_split(solved, trials // 26)], axis=0)


def _cleared(mapper: Mapper) -> Mapper:
    while mapper.hints:
        mapper.retract()
    return mapper


def _prune(trial: Trial, order: Sequence[int], rng: np.random.Generator) -> int:
    """Hints until a random mapping that agrees with them is correct."""
    for count in range(len(order)):
        known = {source: trial.truth[source] for source in order[:count]}
        free = [at for at in rng.permutation(len(trial.targets)) if at not in known.values()]
        if trial.accepts(known | dict(zip(order[count:], free, strict=False))):
            return count
    return len(order)


def _draw(options: Options, rows: Sequence[tuple[int, dict[str, Any]]]) -> None:
    """The paper's figures 1 to 3, and the same for 20 objects."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(3.8 * len(rows), 3.4))
    panels = figure.subplots(1, len(rows), sharey=True)
    for axes, (count, row) in zip(panels, rows, strict=True):
        for method in _METHODS:
            axes.errorbar(
                range(count + 1), row["solved"][method], row["spread"].get(method), label=method
            )
        axes.set(title=f"{count} objects", xlabel="Hints", xlim=(0, count - 1), ylim=(0, 1.02))
        axes.locator_params(axis="x", integer=True)
    panels[0].set_ylabel("Share of problems solved")
    panels[0].legend(fontsize=8)
    options.save(figure, "hints")
