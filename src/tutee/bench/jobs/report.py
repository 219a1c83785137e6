"""The runs of the jobs benchmark, and its tables."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np
from matplotlib.figure import Figure

from tutee.agent.agent import Agent
from tutee.bench.jobs.baseline import do_in_order
from tutee.bench.jobs.families import FAMILIES
from tutee.bench.jobs.planning_time import GOALS, time_plan
from tutee.bench.jobs.trials import Method, Result, draw_trial, run_trial, scans
from tutee.bench.log import RunLog
from tutee.bench.run import Options, Report, ResultTable
from tutee.errors import BadInput

METHODS: dict[str, Method] = {"tutee": Agent.do, "baseline": do_in_order}
Results = Mapping[str, Sequence[Result]]


def run(options: Options) -> Report:
    methods = options.methods or tuple(METHODS)
    if unknown := set(methods) - set(METHODS):
        raise BadInput("bad_usage", f"No method {min(unknown)!r}. Give {', '.join(METHODS)}.")
    path = options.out / f"jobs-{options.seed}{'-scans' if options.data else ''}.jsonl"
    if not options.resume:
        path.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as memory:
        agent = Agent(memory)
        results = _run_jobs(agent, methods, RunLog(path), options)
        times = _planning_times(agent, options)
        agent.memory.close()
    _plot(results, options)
    summary = {method: _summary(found) for method, found in results.items()}
    fields = {"summary": summary, "planning": times.rows, "jobs": path}
    return Report([*tables(results), times], fields)


def tables(results: Results) -> list[ResultTable]:
    header, runs = ["", *results], results.values()
    summaries = [_summary(found) for found in runs]
    causes = [Counter(one.cause for one in found if one.cause) for found in runs]
    return [
        ResultTable(
            "Whole jobs in the rough cell",
            header,
            [[name, *(summary[name] for summary in summaries)] for name in summaries[0]],
        ),
        ResultTable(
            "Done, by family",
            header,
            [
                [name, *("{} of {}".format(*_done(found, name)) for found in runs)]
                for name in FAMILIES
            ],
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


def _run_jobs(agent: Agent, methods: Sequence[str], log: RunLog, options: Options) -> Results:
    """A run that the log has is not made again."""
    rounds = options.by_size(quick=0, standard=8, full=20)
    numbers = range(options.trials or rounds * len(FAMILIES) or 2)
    done = {(row["method"], row["number"]): Result(**row["result"]) for row in log.rows}
    pool = scans(options.data, options.seed)
    for number in numbers:
        if missing := [method for method in methods if (method, number) not in done]:
            trial = draw_trial(pool, options.seed, number)
        for method in missing:
            done[method, number] = result = run_trial(agent, trial, METHODS[method])
            row = {"number": number, "method": method, "sentence": trial.order.sentence}
            log.add({**row, "result": asdict(result)})
            options.progress(f"Job {number}, {trial.family}, {method}: {result.cause or 'done'}.")
    return {method: [done[method, number] for number in numbers] for method in methods}


def _planning_times(agent: Agent, options: Options) -> ResultTable:
    seeds = range(options.seed, options.seed + options.by_size(quick=1, standard=3, full=10))
    time_plan(agent, next(iter(GOALS)), 2, 0)  # loads the libraries
    rows: list[list[str | int | float]] = []
    for count in options.by_size(quick=(8,), standard=(8, 30), full=(8, 30)):
        for kind in GOALS:
            seconds, steps = np.array([time_plan(agent, kind, count, seed) for seed in seeds]).T
            rows.append([count, kind, round(np.median(steps)), np.median(seconds), seconds.max()])
    header = ["objects", "goal", "steps", "median", "longest"]
    return ResultTable("CPU seconds for a whole plan", header, rows)


def _summary(results: Sequence[Result]) -> dict[str, float]:
    done = [one for one in results if not one.cause]
    return {
        "jobs": len(results),
        "share done": len(done) / len(results),
        "failures": len(results) - len(done),
        "false successes": sum(one.false_success for one in results),
        "moves over the fewest, of those done": (
            sum(one.moves for one in done) / max(sum(one.fewest for one in done), 1)
        ),
        "robot's seconds, median": round(np.median([one.seconds for one in done] or [0])),
    }


def _done(results: Sequence[Result], family: str) -> tuple[int, int]:
    causes = [one.cause for one in results if one.family == family]
    return causes.count(""), len(causes)


def _plot(results: Results, options: Options) -> None:
    figure, height = Figure(figsize=(6, 5)), 0.8 / len(results)
    axes = figure.subplots()
    for index, (method, found) in enumerate(results.items()):
        shares = [done / max(all_, 1) for done, all_ in (_done(found, name) for name in FAMILIES)]
        axes.barh(
            np.arange(len(FAMILIES)) - 0.4 + (index + 0.5) * height, shares, height, label=method
        )
    axes.set_yticks(range(len(FAMILIES)), list(FAMILIES))
    axes.set(xlabel="jobs that are done", xlim=(0, 1))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    options.save(figure, "success")
