"""The runs of the watching benchmark, and its tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from tutee.bench.log import RunLog
from tutee.bench.run import Options, Report, ResultTable
from tutee.bench.watching.families import FAMILIES
from tutee.bench.watching.trials import DONE, METHODS, Result, run_trial
from tutee.errors import BadInput


def run(options: Options) -> Report:
    (method, *more) = options.methods or ("planned",)
    if more or method not in ("planned", "executed"):
        raise BadInput("bad_usage", "Give one method: planned or executed.")
    path = options.out / f"{method}-{options.seed}.jsonl"
    if not options.resume:
        path.unlink(missing_ok=True)
    log, rounds = RunLog(path), options.by_size(quick=0, standard=6, full=20)
    count = options.trials or rounds * len(FAMILIES) or 3
    for number in range(len(log.rows), count):
        result = run_trial(options.seed, number, executed=method == "executed")
        log.add(asdict(result))
        options.progress(f"Task {number}, {result.family}: {result.outcomes}")
    results = [Result(**row) for row in log.rows[:count]]
    shares = {method: _done(results, method) / count for method in METHODS}
    by_family = {name: [one for one in results if one.family == name] for name in FAMILIES}
    rows = [
        [name, len(its), *(_done(its, method) for method in METHODS), sum(r.asked for r in its)]
        for name, its in {**by_family, "all": results}.items()
        if its
    ]
    causes = [Counter(one.outcomes[method] for one in results) for method in METHODS]
    failures = [
        [c, *(each[c] for each in causes)] for c in sum(causes, Counter[str]()) if c != DONE
    ]
    _plot(shares, options)
    return Report(
        [
            ResultTable("Done rightly on a new table", ["", "tasks", *METHODS, "asked"], rows),
            ResultTable("Failures by cause", ["", *METHODS], failures),
        ],
        {"done": shares, "tasks": path},
    )


def _done(results: Sequence[Result], method: str) -> int:
    return sum(one.outcomes[method] == DONE for one in results)


def _plot(shares: dict[str, float], options: Options) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 2))
    axes = figure.subplots()
    axes.barh(list(shares), list(shares.values()))
    axes.set(xlabel="tasks that are done rightly", xlim=(0, 1))
    options.save(figure, "success")
