"""Fast Downward, from the `bench` extra, run as its own command line runs it."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from tutee.tasks.pddl import read_plan
from tutee.tasks.strips import Call


def find_driver() -> Path | None:
    # Importing the package would import unified-planning, which takes seconds.
    spec = find_spec("up_fast_downward")
    return Path(spec.origin).parent / "downward/fast-downward.py" if spec and spec.origin else None


def lama_first(driver: Path, domain: Path, problem: Path, cap: float) -> list[Call] | None:
    """None if it finds no plan within `cap` seconds. It writes beside the problem."""
    plan = problem.with_suffix(".plan")
    plan.unlink(missing_ok=True)
    command = [sys.executable, driver, "--alias", "lama-first", "--plan-file", plan]
    with subprocess.Popen(
        [*command, "--overall-memory-limit", "4G", domain, problem],
        cwd=problem.parent,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            process.communicate(timeout=cap)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)  # the driver and its two stages
    return read_plan(plan) if plan.exists() else None
