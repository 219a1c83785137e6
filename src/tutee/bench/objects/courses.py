"""Runs of the simulated teacher, and the talk's curves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tutee.objects.learners import make_learner
from tutee.objects.protocol import (
    THRESHOLD,
    Course,
    Views,
    adaptability,
    change_context,
    teach_course,
)


def run_courses(learner: str, views: Views, runs: int, seed: int) -> list[Course]:
    """Every learner meets the same orders of categories."""
    return [
        teach_course(make_learner(learner), views, np.random.default_rng([seed, run]))
        for run in range(runs)
    ]


def summarise(courses: Sequence[Course]) -> dict[str, Any]:
    summaries = [course.summary() for course in courses]
    means = {key: float(np.mean([each[key] for each in summaries])) for key in summaries[0]}
    return {**means, "stopped": _stops(courses)}


def run_context_changes(
    learner: str, views: Views, alone: Sequence[Course], seed: int
) -> dict[str, Any]:
    learned_alone = summarise(alone)["categories learned"]
    runs = [
        change_context(
            make_learner(learner), views, np.random.default_rng([seed, run]), learned_alone
        )
        for run in range(len(alone))
    ]
    before, after = (summarise(context) for context in zip(*runs, strict=True))
    return {
        "learned before": before["categories learned"],
        "learned after": after["categories learned"],
        "adaptability": adaptability(runs),
        "accuracy before": before["global accuracy"],
        "accuracy after": after["global accuracy"],
        "stopped": after["stopped"],
    }


def draw_curves(first_runs: Mapping[str, Course]) -> Figure:
    figure = Figure(figsize=(13, 8), layout="constrained")
    (protocol, learned), (overall, stored) = figure.subplots(2, 2)
    for name, course in first_runs.items():
        questions = np.arange(1, len(course.right) + 1)
        width = 2.2 if name == "default" else 1.0
        (line,) = learned.step(questions, course.introduced, label=name, lw=width)
        style = {"color": line.get_color(), "lw": width}
        last = np.flatnonzero(np.diff(course.introduced, append=0))
        accuracy = np.cumsum(course.right) / questions
        overall.plot(np.array(course.introduced)[last], accuracy[last], **style)
        stored.plot(range(1, len(course.stored) + 1), list(course.stored.values()), **style)
        if name in ("default", "good"):
            protocol.plot(questions, course.window_accuracy, **style)
            protocol.plot(questions[last], np.array(course.window_accuracy)[last], ".", **style)
    protocol.axhline(THRESHOLD, color="grey", ls=":")
    protocol.set(xlabel="questions (a dot is a new category)", ylabel="protocol accuracy")
    learned.set(xlabel="questions", ylabel="categories")
    overall.set(xlabel="categories", ylabel="global accuracy")
    stored.set(xlabel="category, in order of teaching", ylabel="views stored")
    figure.legend(loc="outside right upper")
    return figure


def _stops(courses: Sequence[Course]) -> str:
    reasons = Counter(course.stopped for course in courses)
    return ", ".join(f"{count} {reason}" for reason, count in reasons.most_common())
