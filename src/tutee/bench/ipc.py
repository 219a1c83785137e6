"""`tutee bench ipc`: the planner beside Fast Downward, on the planning competitions' problems."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np

from tutee.agent.agent import Agent
from tutee.bench.run import Options, Report, ResultTable
from tutee.bench.tasks.baseline import find_driver, lama_first, our_command
from tutee.errors import BadInput, CannotDo

# The STRIPS domains of 1998 to 2006 that move things about, as downward-benchmarks names them.
DOMAINS = (
    "blocks",
    "depot",
    "driverlog",
    "gripper",
    "logistics00",
    "miconic",
    "rovers",
    "satellite",
    "tpp",
    "zenotravel",
)
_EXPERIENCE = 3  # its rank by size; the very smallest problems use only some of the actions


@dataclass(frozen=True)
class Run:
    domain: str
    problem: str
    length: int | None
    seconds: float
    their_length: int | None
    their_seconds: float


def run(options: Options) -> Report:
    folders = [options.data / name for name in DOMAINS] if options.data else []
    folders = [folder for folder in folders if (folder / "domain.pddl").exists()]
    if not folders:
        raise BadInput("no_data", "Give --data a clone of github.com/aibasel/downward-benchmarks.")
    if (driver := find_driver()) is None:
        raise CannotDo("missing_extra", "This needs Fast Downward. Run: pip install '.[bench]'")
    cap = options.by_size(quick=5, standard=10, full=300)
    runs = [one for folder in folders for one in _runs(folder, driver, cap, options)]
    header = ["Domain", "problems", "solved", "FD solved", "seconds", "FD", "steps", "FD"]
    rows = [_row(one.name, [run for run in runs if run.domain == one.name]) for one in folders]
    title = f"Each as a command, within {cap} CPU seconds; geometric means over what both solved"
    table = ResultTable(title, header, [*rows, _row("all", runs)])
    return Report([table], {"cap": cap, "runs": [asdict(one) for one in runs]})


def _runs(source: Path, driver: Path, cap: int, options: Options) -> Iterator[Run]:
    """Fast Downward's plan for one small problem is the experience."""
    with TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(source, Path(scratch, source.name)))
        domain, memory = folder / "domain.pddl", folder / "memory"
        problems = sorted({*folder.glob("*.pddl")} - {domain}, key=lambda p: (p.stat().st_size, p))
        shown, larger = problems[_EXPERIENCE], problems[_EXPERIENCE + 1 :]
        lama_first(driver, domain, shown, cap)
        agent = Agent(memory)
        agent.learn_task(source.name, domain, shown, shown.with_suffix(".plan"))
        agent.memory.close()
        count = options.by_size(quick=1, standard=3, full=len(larger))
        for middle in (np.arange(count) + 0.5) / count:
            problem = larger[int(middle * len(larger))]
            options.progress(f"{source.name}, {problem.name}")
            ours, seconds = our_command(memory, source.name, problem, cap)
            theirs, their_seconds = lama_first(driver, domain, problem, cap)
            lengths = [None if plan is None else len(plan) for plan in (ours, theirs)]
            yield Run(source.name, problem.name, lengths[0], seconds, lengths[1], their_seconds)


def _row(title: str, runs: Sequence[Run]) -> list[str | int | float]:
    both = [run for run in runs if run.length and run.their_length]

    def mean(figure: Callable[[Run], float | None], digits: int) -> str:
        return f"{geometric_mean(figure(run) or 1 for run in both):.{digits}f}" if both else "-"

    return [
        title,
        len(runs),
        sum(run.length is not None for run in runs),
        sum(run.their_length is not None for run in runs),
        mean(lambda run: run.seconds, 2),
        mean(lambda run: run.their_seconds, 2),
        mean(lambda run: run.length, 0),
        mean(lambda run: run.their_length, 0),
    ]
