"""One episode: LIBERO's sentence goes to `Agent.do`, and LIBERO's judge says how it ended."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable
from typing import Any

from tutee.agent.agent import Agent
from tutee.bench.libero.devices import LiberoArm, cell_around
from tutee.bench.libero.process import Libero
from tutee.errors import TuteeError

_MOVED = 0.03  # metres


def run_episode(
    agent: Agent,
    libero: Libero,
    sentence: str,
    state: int,
    after_step: Callable[[int], None] = lambda _: None,
) -> dict[str, Any]:
    """Of the task that is loaded."""
    ours, theirs = time.process_time(), libero("cpu_seconds")
    libero("begin", state)
    arm = LiberoArm(libero, after_step)
    before = libero("places")
    try:
        said, reason = agent.do(cell_around(libero, arm), sentence).meaning.understood, ""
    except TuteeError as error:
        if error.reason == "libero_failed":
            raise
        # A job that gives up ends its message with the reason of its last failure.
        said, reason = error.message, [error.reason, *re.findall(r"\[(\w+)\]$", error.message)][-1]
    after, judged = libero("places"), libero("succeeded")
    moved = {name for name in before if math.dist(before[name], after[name]) > _MOVED}
    meant = {fact[1] for fact in libero("goal")}
    if not (reason or judged):
        reason = "wrong_object" if moved and not moved & meant else "not_as_judged"
    return {
        "success": not reason,
        "false_success": reason in ("wrong_object", "not_as_judged"),
        "cause": reason,
        "judged": judged,
        "steps": arm.steps,
        "said": said,
        "others_moved": sorted(moved - meant),
        "tutee_cpu_s": round(time.process_time() - ours, 1),
        "libero_cpu_s": round(libero("cpu_seconds") - theirs, 1),
    }
