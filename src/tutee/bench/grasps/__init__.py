"""`tutee bench grasps`: lifts of unseen objects among others, and grasps that were taught."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tutee.agent.agent import Agent
from tutee.bench.graspable import is_graspable
from tutee.bench.grasps.lifts import LiftTrial, lift_trials
from tutee.bench.grasps.talk import ROUNDS, WAYS, TalkTrial, talk_trials
from tutee.bench.run import Options, Report, ResultTable
from tutee.bench.tables import specimens

_LIFTERS = ("baseline", "first_try", "with_retries")
_PUBLISHED = {WAYS[0]: "0.58, 0.65", WAYS[1]: "0.65, 0.95"}


def run(options: Options) -> Report:
    pool = specimens(options.data, options.seed)
    tables = options.by_size(quick=2, standard=55, full=220)
    with tempfile.TemporaryDirectory() as folder:
        agent = Agent(folder)
        lifts: list[LiftTrial] = []
        for number in range(tables):
            options.progress(f"Lifting from table {number + 1} of {tables}.")
            lifts += lift_trials(agent, pool, number, options.seed)
        each = options.by_size(quick=1, standard=5, full=5)
        scans = pool if options.data else []
        talk = list(talk_trials(agent, scans, each, options.seed, options.progress))
        agent.memory.close()

    valid = [trial for trial in lifts if not trial.void]
    groups = {
        group: _lift_figures([trial for trial in valid if trial.group == group])
        for group in sorted({trial.group for trial in valid})
    }
    rounds = {way: [_talk_figures(talk, way, taught) for taught in ROUNDS] for way in WAYS}
    causes = Counter(trial.first_try for trial in valid if trial.first_try)
    void = Counter(trial.void for trial in lifts if trial.void)
    results = {
        "lifts": groups,
        "first_try_failures": causes,
        "not_counted": void,
        "talk": rounds,
        "lift_trials": [asdict(trial) for trial in lifts],
        "talk_trials": [asdict(trial) for trial in talk],
    }
    if options.size != "quick":
        results["graspable"] = {one.name: is_graspable(one.mesh) for one in pool}
    options.save(_plot(groups, rounds), "grasps")
    tally = [*causes.most_common(), *((f"{why} (not counted)", n) for why, n in void.items())]
    counts = ResultTable("Why a first try failed", ["cause", "trials"], tally)
    return Report([_lift_table(groups), counts, _talk_table(rounds, len(talk) // 6)], results)


def _lift_figures(trials: Sequence[LiftTrial]) -> dict[str, Any]:
    turns = [trial.turn_deg for trial in trials if not trial.first_try] or [0.0]
    searches = [1000 * trial.search_seconds for trial in trials]
    return {
        "trials": len(trials),
        **{key: float(np.mean([not getattr(t, key) for t in trials])) for key in _LIFTERS},
        "turn_deg": np.quantile(turns, [0.5, 0.9]),
        "search_ms": np.quantile(searches, [0.5, 0.9]),
    }


def _talk_figures(trials: Sequence[TalkTrial], way: str, taught: int) -> dict[str, float]:
    chosen = [trial for trial in trials if (trial.way, trial.taught) == (way, taught)]
    return {
        "lifted": float(np.mean([not trial.failure for trial in chosen])),
        "as_taught": float(np.mean([trial.as_taught for trial in chosen])),
    }


def _lift_table(groups: dict[str, dict[str, Any]]) -> ResultTable:
    header = ["meshes", "trials", "centroid from above", "tutee, first try", "tutee, with retries"]
    header += ["turn in degrees (median, 90%)", "search CPU in ms (median, 90%)"]
    rows = [
        [group, one["trials"], *(one[key] for key in _LIFTERS)]
        + ["{:.0f}, {:.0f}".format(*one[key]) for key in ("turn_deg", "search_ms")]
        for group, one in groups.items()
    ]
    return ResultTable("Lifted and held from five-object tables", header, rows)


def _talk_table(rounds: dict[str, list[dict[str, float]]], objects: int) -> ResultTable:
    keys = ("lifted", "as_taught")
    header = [f"{key.replace('_', ' ')} after {taught}" for key in keys for taught in ROUNDS]
    rows: list[list[str | float]] = [
        [way, *(one[key] for key in keys for one in figures), _PUBLISHED.get(way, "")]
        for way, figures in rounds.items()
    ]
    return ResultTable(
        f"Taught grasps, tried on {objects} objects", ["", *header, "published"], rows
    )


def _plot(groups: dict[str, dict[str, Any]], rounds: dict[str, list[dict[str, float]]]) -> Figure:
    figure = Figure(figsize=(10, 3.6))
    lifted = {key.replace("_", " "): [one[key] for one in groups.values()] for key in _LIFTERS}
    taught = {way: [one["lifted"] for one in figures] for way, figures in rounds.items()}
    panels = [
        ("Five-object tables", list(groups), lifted),
        ("Taught grasps", [f"{count} taught" for count in ROUNDS], taught),
    ]
    for axes, (title, names, series) in zip(figure.subplots(1, 2), panels, strict=True):
        for place, (label, values) in enumerate(series.items()):
            axes.bar(np.arange(len(names)) + (place - 1) * 0.27, values, 0.27, label=label)
        axes.set(title=title, ylabel="lifted and held", ylim=(0, 1))
        axes.set_xticks(range(len(names)), names)
        axes.legend(loc="lower right")
    return figure
