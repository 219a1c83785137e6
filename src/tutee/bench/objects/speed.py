"""How long the agent's verbs take as its memory grows."""

import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import numpy as np

from tutee.agent.agent import Agent
from tutee.geometry.cloud import Cloud
from tutee.memory.records import Payload
from tutee.objects.traits import KIND

_VIEWS_EACH = 20
_FILLER_POINTS = 400  # keeps the database small; no answer reads a stored view's points


def time_verbs(clouds: Sequence[Cloud], stored: int) -> dict[str, dict[str, float]]:
    """Median milliseconds. Each answer follows a write, so it pays for catching up with it."""
    with tempfile.TemporaryDirectory() as folder:
        _fill(folder, clouds, stored)
        agent = Agent(folder)
        with closing(agent.memory):
            times = {"first answer": [_timed(agent.ask_object, clouds[0])]}
            for cloud, other in zip(clouds, clouds[::-1], strict=True):
                for name, verb, *arguments in (
                    ("lesson", agent.teach_object, "new", cloud),
                    ("answer", agent.ask_object, other),
                    ("correction", agent.correct_object, "newer", cloud),
                    ("undo", agent.undo),
                    ("answer after undo", agent.ask_object, other),
                ):
                    times.setdefault(name, []).append(_timed(verb, *arguments))
    return {
        f"{stored} views, {clock}": {
            name: float(np.median(each, axis=0)[column]) for name, each in times.items()
        }
        for column, clock in enumerate(("elapsed", "CPU"))
    }


def _fill(folder: str, clouds: Sequence[Cloud], stored: int) -> None:
    """With copies of real lessons, written at once."""
    agent = Agent(folder)
    for cloud in clouds:
        agent.teach_object("original", cloud.select(np.arange(len(cloud))[:_FILLER_POINTS]))
    lessons = agent.memory.records(KIND)
    with closing(agent.memory), agent.memory.change("filling") as change:
        change.forget(KIND, "original")
        for index in range(stored):
            lesson = lessons[index % len(lessons)]
            name = f"thing {index // _VIEWS_EACH}"
            change.add(KIND, name, lesson.part, Payload(lesson.data, lesson.arrays))


def _timed(verb: Callable[..., Any], *arguments: Any) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    verb(*arguments)
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)
