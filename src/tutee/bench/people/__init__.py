"""`tutee bench people`: lessons from teachers who waver, and from examples alone."""

from __future__ import annotations

import json
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tutee.agent.agent import Agent
from tutee.bench.people.agreement import agreement
from tutee.bench.people.cases import resting_states
from tutee.bench.people.examples import trial
from tutee.bench.people.lessons import Journal, Record, by_poses, left_by_pixels, toss
from tutee.bench.people.teachers import ONE_CONDITION, SEVERAL_CONDITIONS, THREE_OBJECTS
from tutee.bench.run import Options, Report, ResultTable
from tutee.bench.tables import specimens
from tutee.concepts.answers import LessonSettings
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.quantities import Measures
from tutee.concepts.scenes import make_stage
from tutee.geometry.bodies import State
from tutee.geometry.mesh import Mesh

_GROUPS = {
    "one condition": (ONE_CONDITION, 20),  # and the number of answers at which it is judged
    "two or three conditions": (SEVERAL_CONDITIONS, 25),
    "three objects": (THREE_OBJECTS, 30),
}
_MARKS = (5, 10, 15, 20, 25, 30, 40, 50)
_SHOWN = ("left of", "right of", "in front of", "behind", "near", "next to", "front left of")
_SHOWN_TOO = ("close left", "just behind", "near in front on the table")
_LONG_LESSONS = 2  # of each word go on to 50 answers, and make the curves
_COINS = 2  # for each seed
_FIRST_SEED = 100  # lower ones were used in the design
_UNSEEN_VARIANT = 500
_RELEASED = Path(__file__).with_name("released.json")  # version 0.1.0, with the same teachers


def run(options: Options) -> Report:
    lessons = options.by_size(quick=1, standard=10, full=30)
    seeds = range(_FIRST_SEED + 1000 * options.seed, _FIRST_SEED + 1000 * options.seed + lessons)
    words_a_group = options.by_size(quick=2, standard=None, full=None)
    marks = _MARKS[: options.by_size(quick=6, standard=None, full=None)]
    meshes = [each.mesh.centred() for each in specimens(options.data, _UNSEEN_VARIANT)]
    rng = np.random.default_rng(options.seed)
    states = {roles: resting_states(meshes, 2000, rng, roles) for roles in (2, 3)}
    tests = {roles: Measures(Arrangements.of(own)) for roles, own in states.items()}
    stages = {roles: make_stage(LessonSettings(anchors=roles - 1)) for roles in states}

    journal = Journal(options.out / f"unfinished-{options.size}.jsonl")
    records: dict[str, dict[str, list[Record]]] = {}
    pixels, coins = [], []
    chances = cache(lambda word, roles: word.chances(states[roles]))
    for number, seed in enumerate(seeds):
        options.progress(f"Lessons with seed {seed}")
        for group, (words, judged_at) in _GROUPS.items():
            own = [n for n in marks if number < _LONG_LESSONS or n <= max(judged_at, 25)]
            for name, word in [*words.items()][:words_a_group]:
                roles = max(word.anchors, 1) + 1
                given = stages[roles], by_poses(word), (tests[roles], chances(word, roles)), own
                record = journal.lesson(name, *given, seed)
                records.setdefault(group, {}).setdefault(name, []).append(record)
        left = tests[2], chances(ONE_CONDITION["left of"], 2)
        pixels.append(
            journal.lesson("pixels", stages[2], left_by_pixels(stages[2]), left, [20], seed)
        )
        for own_seed in range(_COINS * seed, _COINS * (seed + 1)):
            coins.append(journal.lesson("coin", stages[2], toss, None, [30], own_seed))
    options.progress("Showing examples")
    released = json.loads(_RELEASED.read_text())
    tables = [
        _headline(records, pixels),
        _curves(records, released, marks),
        _by_word(records),
        ResultTable(
            "Coin tosses",
            ("Answers", "Lessons", "Refused"),
            [(n, len(coins), _share([n in each.refused for each in coins])) for n in (30,)],
        ),
        _from_examples(states[2], tests[2], meshes, lessons // 3 + 1, words_a_group, rng),
        _speed([each for group in records.values() for own in group.values() for each in own]),
    ]
    if options.data and (answers := options.data / "people" / "blocks.csv").is_file():
        tables.append(agreement(answers))
    options.save(_plot(tables[1], marks), "curves")
    results: dict[str, Any] = {table.title: [table.header, *table.rows] for table in tables}
    results["lessons"] = [
        [name, *map(asdict, own)] for group in records.values() for name, own in group.items()
    ]
    journal.close()
    return Report(tables, results)


def _headline(
    records: Mapping[str, Mapping[str, list[Record]]], pixels: list[Record]
) -> ResultTable:
    rows = []
    groups = [(group, _all(own), _GROUPS[group][1]) for group, own in records.items()]
    for group, own, count in [*groups, ("left of, from the pixels", pixels, 20)]:
        reached = [each.accuracies[count] for each in own]
        early = [each for each in own if each.enough_at and each.enough_at <= 25]
        right = [(each.accuracy_when_enough or 0) >= 0.9 for each in own if each.enough_at]
        refused = sum(bool({20, 25, 30, 40, 50} & set(each.refused)) for each in own)
        figures = float(np.mean(reached)), min(reached), sum(each < 0.8 for each in reached)
        rows.append(
            (group, len(own), count, *figures, refused, len(early) / len(own), _share(right))
        )
    header: tuple[str, ...] = "Teachers", "Lessons", "Answers", "Accuracy", "Worst", "Under 0.8"
    header += "Ever refused", "Enough by 25", "Then over 0.9"
    return ResultTable("Wavering teachers", header, rows)


def _curves(
    records: Mapping[str, Mapping[str, list[Record]]],
    released: Mapping[str, Mapping[str, float]],
    marks: Sequence[int],
) -> ResultTable:
    rows: list[list[str | float]] = []
    for group, own in records.items():
        long = [each for lessons in own.values() for each in lessons[:_LONG_LESSONS]]
        rows.append([group, *(_share([each.accuracies[n] for each in long]) for n in marks)])
        if known := [name for name in own if name in released]:
            before = (_share([released[name][str(n)] for name in known]) for n in marks)
            rows.append([f"{group}, 0.1.0 ({len(known)} words)", *before])
    return ResultTable("Accuracy by answers", ["Teachers", *map(str, marks)], rows)


def _by_word(records: Mapping[str, Mapping[str, list[Record]]]) -> ResultTable:
    rows = [
        (name, count, _share(reached), min(reached))
        for group, words in records.items()
        for name, own in words.items()
        for count in [_GROUPS[group][1]]
        for reached in [[each.accuracies[count] for each in own]]
    ]
    return ResultTable("By word", ("Word", "Answers", "Accuracy", "Worst"), rows)


def _from_examples(
    states: Sequence[State],
    test: Measures,
    meshes: Sequence[Mesh],
    trials: int,
    words: int | None,
    rng: np.random.Generator,
) -> ResultTable:
    known, rows = ONE_CONDITION | SEVERAL_CONDITIONS, []
    for count in (1, 3):
        done = [
            trial(known[name], states, test, meshes, count, rng)
            for name in (*_SHOWN, *_SHOWN_TOO)[:words]
            for _ in range(trials)
        ]
        baseline = float(np.mean([each.baselines for each in done], axis=0).max())
        rows.append((count, len(done), _share([each.ours for each in done]), baseline))
    header = "Examples", "Trials", "tutee", "Kartmann and Asfour"
    return ResultTable("Examples alone", header, rows)


def _speed(records: Sequence[Record]) -> ResultTable:
    """The first query of a lesson also sets it up."""
    queries = [seconds for each in records for seconds in each.seconds_a_query[2:]]
    rows = [("a query, median", float(np.median(queries)))]
    rows.append(("a query, 99th percentile", float(np.quantile(queries, 0.99))))
    with tempfile.TemporaryDirectory() as folder:
        for name in ("left of", "faced by"):
            lesson, rng = Agent(folder).begin_lesson(name), np.random.default_rng(0)
            for _ in range(30):
                query = lesson.query()
                lesson.answer(
                    query, bool(ONE_CONDITION[name].chances([query.state])[0] > rng.random())
                )
            start = time.process_time()
            lesson.finish()
            rows.append((f"finishing {name}", time.process_time() - start))
    return ResultTable("Speed", ("Step", "Seconds of CPU"), rows)


def _plot(curves: ResultTable, marks: Sequence[int]) -> Figure:
    figure = Figure(figsize=(6, 4))
    axes = figure.add_subplot(xlabel="answers", ylabel="balanced accuracy")
    for name, *values in curves.rows:
        group = [*_GROUPS].index(str(name).split(",")[0])
        style = f"C{group}{'--' if ',' in str(name) else '-'}"
        axes.plot(marks, np.array(values), style, label=name)
    axes.legend()
    return figure


def _all(by_word: Mapping[str, list[Record]]) -> list[Record]:
    return [record for records in by_word.values() for record in records]


def _share(values: Sequence[float]) -> float:
    return float(np.mean(values)) if values else float("nan")
