"""Fast Downward, from the `bench` extra, run as its own command line runs it."""

from __future__ import annotations

import resource
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from tutee.tasks.pddl import read_plan
from tutee.tasks.strips import Call


def find_driver() -> Path | None:
    # Importing the package would import unified-planning, which takes seconds.
    spec = find_spec("up_fast_downward")
    return Path(spec.origin).parent / "downward/fast-downward.py" if spec and spec.origin else None


def lama_first(
    driver: Path, domain: Path, problem: Path, cap: int
) -> tuple[list[Call] | None, float]:
    """Its plan, if it finds one within `cap` seconds of CPU, and the seconds that it took."""
    plan = problem.with_suffix(".plan")
    plan.unlink(missing_ok=True)
    limits = ["--overall-time-limit", str(cap), "--overall-memory-limit", "4G"]
    seconds = cpu_seconds(
        [driver, "--alias", "lama-first", "--plan-file", plan, *limits, domain, problem],
        plan.parent,
    )
    return read_plan(plan) if plan.exists() else None, seconds


def cpu_seconds(arguments: Sequence[str | Path], folder: Path) -> float:
    """Of a Python process and all that it starts."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, check=False)
    return spent() - before
