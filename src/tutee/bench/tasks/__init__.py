"""`tutee bench tasks`: from one small experience to large problems, beside Fast Downward."""

from __future__ import annotations

import gc
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib import import_module
from itertools import groupby
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from tutee.agent.agent import Agent
from tutee.bench.run import Options, Report, ResultTable
from tutee.bench.tasks.baseline import find_driver, lama_first, our_command
from tutee.bench.tasks.problems import DOMAINS, GENERATORS, GROUPS, generate
from tutee.errors import CannotDo, needs_extra

_TIME_LIMIT = 300  # on the clock, so that a busy machine changes no result


@dataclass(frozen=True)
class Run:
    domain: str
    objects: int
    length: int | None  # None unless the referee accepts the plan
    seconds: float  # from the problem's file to a validated plan
    command_seconds: float  # the same as a command, with Python's start
    their_length: int | None
    their_seconds: float | None


def run(options: Options) -> Report:
    with needs_extra("bench"):
        import_module("unified_planning")
    # For each number of objects, how many problems.
    sizes = options.by_size(quick={50: 1}, standard={50: 3, 200: 1}, full={22: 10, 50: 10, 200: 5})
    names = options.by_size(
        quick=GROUPS["Examples"], standard=tuple(GENERATORS), full=tuple(GENERATORS)
    )
    cap = options.by_size(quick=5, standard=5, full=300)
    driver = find_driver()
    if driver is None:
        options.progress("Fast Downward is not installed. For the baseline, add the `bench` extra.")
    runs = []
    with TemporaryDirectory() as scratch:
        verbs = Agent(Path(scratch) / "memory")
        for name in names:
            folder = DOMAINS / name
            files = (
                folder / each for each in ("domain.pddl", "experience.pddl", "experience.plan")
            )
            verbs.learn_task(name, *files)
            for size, count in sizes.items():
                options.progress(f"{name}, {size} objects")
                for seed in range(count):
                    problem = Path(scratch) / "problem.pddl"
                    problem.write_text(generate(name, size, options.seed * count + seed))
                    runs.append(_run(verbs, name, size, problem, driver, cap))
        verbs.memory.close()
    _draw(options, runs)
    header = ["Domain", "objects", "solved", "FD solved", "steps", "FD steps", "no longer"]
    header += ["seconds", "as a command", "FD seconds", "FD / ours"]
    groups = {
        title: group
        for title, members in GROUPS.items()
        if (group := [each for each in runs if each.domain in members])
    }
    tables = [
        ResultTable(
            f"{title} (CPU seconds; FD is lama-first, capped at {cap} s)",
            header,
            [_row(list(same)) for _, same in groupby(group, lambda one: (one.domain, one.objects))],
        )
        for title, group in groups.items()
    ]
    totals = ["Domains", "problems", "solved", "FD solved", "no longer", "twice as fast"]
    totals += ["faster as a command"]
    tables.append(ResultTable("In all", totals, [_total(*group) for group in groups.items()]))
    return Report(tables, {"cap": cap, "runs": [asdict(each) for each in runs]})


def _run(verbs: Agent, name: str, size: int, problem: Path, driver: Path | None, cap: int) -> Run:
    from tutee.bench.tasks.referee import accepts

    domain = DOMAINS / name / "domain.pddl"
    gc.collect()  # or the referee's garbage would be swept on the planner's time
    start = time.process_time()
    try:
        steps = verbs.plan_task(name, problem, time_limit=_TIME_LIMIT).steps
    except CannotDo:
        steps = None
    seconds = time.process_time() - start
    length = len(steps) if steps is not None and accepts(domain, problem, steps) else None
    _, as_command = our_command(verbs.memory.folder, name, problem, _TIME_LIMIT)
    theirs, their_seconds = lama_first(driver, domain, problem, cap) if driver else (None, None)
    their_length = None if theirs is None else len(theirs)
    return Run(name, size, length, seconds, as_command, their_length, their_seconds)


def _row(runs: Sequence[Run]) -> list[str | int | float]:
    """Lengths are compared on the problems that both solved, if there are any."""
    ours = [each.length for each in runs if each.length is not None]
    both = [
        (each.length, each.their_length)
        for each in runs
        if each.length is not None and each.their_length is not None
    ]
    seconds = mean(each.seconds for each in runs)
    theirs = mean(each.their_seconds or 0.0 for each in runs)
    solved = sum(each.their_length is not None for each in runs)
    least = ">" * (solved < len(runs))
    return [
        runs[0].domain,
        runs[0].objects,
        f"{len(ours)}/{len(runs)}",
        f"{solved}/{len(runs)}" if theirs else "-",
        round(mean([own for own, _ in both] or ours)) if ours else "-",
        round(mean(its for _, its in both)) if both else "-",
        f"{sum(own <= its for own, its in both)}/{len(both)}" if both else "-",
        seconds,
        f"{mean(each.command_seconds for each in runs):.2f}",
        f"{least}{theirs:.2f}" if theirs else "-",
        f"{least}{theirs / seconds:.1f}" if theirs else "-",
    ]


def _total(title: str, runs: Sequence[Run]) -> list[str | int | float]:
    solved = [each for each in runs if each.length is not None]
    both = [each for each in solved if each.their_length is not None]
    return [
        title,
        len(runs),
        len(solved),
        sum(each.their_length is not None for each in runs),
        f"{sum((each.length or 0) <= (each.their_length or 0) for each in both)}/{len(both)}",
        sum(2 * each.seconds <= (each.their_seconds or 0) for each in solved),
        sum(each.command_seconds < (each.their_seconds or 0) for each in solved),
    ]


def _draw(options: Options, runs: Sequence[Run]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4))
    panels = figure.subplots(1, 2)
    for size in sorted({each.objects for each in runs}):
        same = [each for each in runs if each.objects == size]
        times: list[tuple[float | None, float | None]] = [
            (each.their_seconds, each.seconds) for each in same
        ]
        lengths: list[tuple[float | None, float | None]] = [
            (each.their_length, each.length) for each in same
        ]
        for axes, pairs in zip(panels, (times, lengths), strict=True):
            if points := [pair for pair in pairs if all(pair)]:
                axes.loglog(*zip(*points, strict=True), "o", label=f"{size} objects")
                axes.legend()
    for axes, title in zip(panels, ("CPU seconds", "Plan length"), strict=True):
        axes.axline((1, 1), (100, 100), color="grey", linewidth=0.8)
        axes.set(title=title, xlabel="Fast Downward", ylabel="tutee")
    options.save(figure, "tasks")
