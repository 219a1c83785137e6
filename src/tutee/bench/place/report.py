"""The runs of the placing benchmark, and its tables."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tutee.agent.agent import Agent
from tutee.agent.cell import open_sim
from tutee.bench.log import RunLog
from tutee.bench.place.scoring import METHODS, Result, run_trial
from tutee.bench.place.trials import CAMERAS, CLUTTERED, RELATIONS, ROOMY, Trials
from tutee.bench.run import Options, Report, ResultTable
from tutee.errors import BadInput

Column = tuple[str, float, str]  # a method, the joints' friction, and the cameras
Results = dict[Column, dict[int, Result]]  # by the trials' numbers

_COLUMNS = (
    ("confirmed", 0.0, "one"),
    ("confirmed", 1.0, "one"),
    ("confirmed", 2.5, "one"),
    ("unconfirmed", 1.0, "one"),
    ("baseline", 1.0, "one"),
)


def run(options: Options) -> Report:
    count = options.trials or options.by_size(quick=3, standard=200, full=500)
    columns: Sequence[Column] = options.by_size(
        quick=_COLUMNS[1::3], standard=_COLUMNS, full=_COLUMNS
    )
    if options.methods or options.frictions or options.cameras:
        methods, frictions = options.methods or ["confirmed"], options.frictions or [1.0]
        columns = list(product(methods, frictions, options.cameras or ["one"]))
    if unknown := set(options.cameras) - set(CAMERAS):
        raise BadInput("bad_usage", f"No cameras {min(unknown)!r}. Give {', '.join(CAMERAS)}.")
    if unknown := set(options.methods) - set(METHODS):
        raise BadInput("bad_usage", f"No method {min(unknown)!r}. Give {', '.join(METHODS)}.")
    kind = "-scans" * bool(options.data) + "-clutter" * options.clutter
    log = options.out / f"trials-{options.seed}{kind}.jsonl"
    if not options.resume:
        log.unlink(missing_ok=True)
    trials = Trials(options.data, options.seed, crowd=CLUTTERED if options.clutter else ROOMY)
    results = run_trials(trials, range(count), columns, log, options.progress)
    _plot(results, options)
    summary = {_title(column): _summary(found) for column, found in results.items()}
    return Report(tables(results), {"summary": summary, "trials": log})


def run_trials(
    trials: Trials,
    numbers: Sequence[int],
    columns: Sequence[Column],
    log: Path,
    progress: Callable[[str], None] = print,
) -> Results:
    """Each run becomes a line of JSON in `log`. One that is there already is not run again."""
    results: Results = {column: {} for column in columns}
    runs = RunLog(log)
    for row in runs.rows:
        column = row["method"], row["friction"], row["cameras"]
        if column in results and row["number"] in numbers:
            results[column][row["number"]] = Result(**row["result"])
    with tempfile.TemporaryDirectory() as memory:
        agent = Agent(memory)
        for number, column in product(numbers, columns):
            method, friction, cameras = column
            if number in results[column]:
                continue
            trial = trials[number]
            result = run_trial(
                agent, trial, METHODS[method], cell=open_sim(trial.simulation(friction, cameras))
            )
            results[column][number] = result
            things = [thing.name for thing in trial.things]
            row = {"number": number, "method": method, "friction": friction, "things": things}
            row |= {"cameras": cameras, "relation": trial.relation, "result": asdict(result)}
            runs.add(row)
            what = f"{things[0]} {trial.relation}, {_title(column)}"
            progress(f"Trial {number}, {what}: {result.cause or 'placed'}.")
        agent.memory.close()
    return results


def tables(results: Results) -> list[ResultTable]:
    header = ["", *map(_title, results)]
    summaries = [_summary(found) for found in results.values()]
    causes = [
        Counter(one.cause for one in found.values() if one.cause) for found in results.values()
    ]
    return [
        ResultTable(
            "The share of placements that succeed in the rough cell, by method and friction",
            header,
            [[name, *(summary[name] for summary in summaries)] for name in summaries[0]],
        ),
        ResultTable(
            "Failures by cause",
            header,
            [
                [cause, *(counts[cause] for counts in causes)]
                for cause, _ in sum(causes, Counter[str]()).most_common()
            ],
        ),
    ]


def _title(column: Column) -> str:
    method, friction, cameras = column
    return f"{method} {friction:g}" + ("" if cameras == "one" else f", {cameras}")


def _summary(results: dict[int, Result]) -> dict[str, float]:
    every = list(results.values())
    groups = {
        relation: [one for number, one in results.items() if number % len(RELATIONS) == index]
        for index, relation in enumerate(RELATIONS)
    }
    seconds = [one.seconds for one in every if not one.cause]
    return {
        "trials": len(every),
        **{
            name: float(np.mean([not one.cause for one in group]))
            for name, group in {**groups, "all": every}.items()
            if group
        },
        "false successes": sum(one.false_success for one in every),
        "drops": sum(one.dropped for one in every),
        "topples": sum(bool(one.toppled) for one in every),
        "reflexes": sum(bool(one.reflexes) for one in every),
        "true, but not claimed": sum(one.holds and bool(one.reason) for one in every),
        "robot's seconds, median": round(np.median(seconds or [0])),
    }


def _plot(results: Results, options: Options) -> None:
    figure, width = Figure(figsize=(7, 3)), 0.8 / len(results)
    axes = figure.subplots()
    for index, (column, found) in enumerate(results.items()):
        heights = [_summary(found).get(relation, 0) for relation in RELATIONS]
        places = np.arange(len(RELATIONS)) - 0.4 + (index + 0.5) * width
        axes.bar(places, heights, width, label=_title(column))
    axes.set_xticks(range(len(RELATIONS)), RELATIONS)
    axes.set(ylabel="placements that succeed", ylim=(0, 1))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    options.save(figure, "success")
