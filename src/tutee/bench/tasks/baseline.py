"""Fast Downward, from the `bench` extra, and tutee, each run as a command."""

from __future__ import annotations

import json
import resource
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from tutee.tasks.pddl import read_plan
from tutee.tasks.strips import Call

_COMMAND = """import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, ({0}, {0}))
from tutee.cli.main import program
sys.exit(program())"""
_CLOCK_PER_CPU = 4  # tutee's own limit is on the clock, which a busy machine must not use up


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
    _, seconds = _timed(
        [driver, "--alias", "lama-first", "--plan-file", plan, *limits, domain, problem],
        plan.parent,
    )
    return read_plan(plan) if plan.exists() else None, seconds


def our_command(
    memory: Path, task: str, problem: Path, cap: int
) -> tuple[list[Call] | None, float]:
    """As `lama_first`, for `tutee task plan`."""
    words = [f"--memory={memory}", "task", "plan", task, f"--problem={problem}", "--json"]
    limit = f"--time-limit={_CLOCK_PER_CPU * cap}"
    printed, seconds = _timed(["-c", _COMMAND.format(cap), *words, limit], problem.parent)
    plan = json.loads(printed or "{}").get("plan")
    return plan and [tuple(step) for step in plan], seconds


def _timed(arguments: Sequence[str | Path], folder: Path) -> tuple[bytes, float]:
    """What a Python process prints, and the CPU seconds of it and all that it starts."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, check=False
    )
    return done.stdout, spent() - before
