"""LIBERO and LIBERO-PRO: someone else's simulator, objects, sentences and judge."""

from __future__ import annotations

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from tutee.agent.agent import Agent
from tutee.bench.libero.episodes import run_episode
from tutee.bench.libero.film import Film
from tutee.bench.libero.process import Libero, open_libero
from tutee.bench.libero.teacher import teach
from tutee.bench.log import RunLog
from tutee.bench.run import Options, Report, ResultTable
from tutee.errors import BadInput, Unknown

_PREFIX = "libero_"
_FAMILIES = ("object", "spatial", "goal", "10")  # each has its own objects, and so its own lesson
_USUAL = [family + change for family in _FAMILIES[:2] for change in ("", "_swap", "_task")]
_TASKS, _STATES = 10, 50  # of each suite and each task
_FIRST_REPORTED = 20
_NOT_ATTEMPTED = "unsupported_verb"

Row = dict[str, Any]


def run(options: Options) -> Report:
    quick = options.size == "quick"
    suites = list(dict.fromkeys(map(_suite, options.suites or _USUAL[: 1 if quick else None])))
    tasks = sorted(set(options.tasks)) or range(1 if quick else _TASKS)
    first = _FIRST_REPORTED if options.first is None else options.first
    states = range(
        first, first + (options.episodes or options.by_size(quick=1, standard=2, full=20))
    )
    if states[-1] >= _STATES or tasks[-1] >= _TASKS:
        message = f"Tasks go from 0 to {_TASKS - 1}, and initial states from 0 to {_STATES - 1}."
        raise BadInput("bad_usage", message)
    if not options.resume:
        (options.out / "episodes.jsonl").unlink(missing_ok=True)
        shutil.rmtree(options.out / "lessons", ignore_errors=True)
    log = RunLog(options.out / "episodes.jsonl")
    done = {(row["suite"], row["task"], row["state"]) for row in log.rows}
    # State by state, so that a run that is cut short is a fair sample. Loading a model is slow,
    # and a task has the same one in each suite of its family.
    wanted = [
        (suite, task, state)
        for state in states
        for family in _FAMILIES
        for task in tasks
        for suite in suites
        if _family(suite) == family
    ]
    if left := [key for key in wanted if key not in done]:
        with open_libero(options.out / "libero.log", options.progress) as libero:
            for row in _episodes(libero, left, options):
                log.add(row)
    rows = [row for row in log.rows if (row["suite"], row["task"], row["state"]) in wanted]
    return _report(rows, suites)


def _suite(typed: str) -> str:
    """LIBERO's name for it, from such as "Object swap" or "long"."""
    name = typed.strip().casefold().replace("-", "_").replace(" ", "_").removeprefix(_PREFIX)
    name = name.replace("long", "10")
    changes = ("", "_swap", "_task", "_lan", "_object")
    known = [family + change for family in _FAMILIES for change in changes]
    if name not in known:
        raise Unknown("suite", typed, [_PREFIX + one for one in known])
    return _PREFIX + name


def _family(suite: str) -> str:
    return suite.split("_")[1]


def _episodes(
    libero: Libero, wanted: Sequence[tuple[str, int, int]], options: Options
) -> Iterator[Row]:
    agents: dict[str, Agent] = {}
    loaded, film = None, options.film
    for suite, task, state in wanted:
        family = _family(suite)
        agent = agents[family] = agents.get(family) or _taught(libero, family, options)
        if loaded != (suite, task):
            sentence, loaded = libero("load", suite, task), (suite, task)
        if film:
            camera = Film(libero, sentence)
            row = run_episode(agent, libero, sentence, state, camera.after_step)
            camera.save(film)
            film = None
        else:
            row = run_episode(agent, libero, sentence, state)
        options.progress(f"{suite}, task {task}, state {state}: {row['cause'] or 'done'}")
        yield {"suite": suite, "task": task, "state": state, "sentence": sentence, **row}


def _taught(libero: Libero, family: str, options: Options) -> Agent:
    memory = options.out / "lessons" / family
    finished = memory.with_suffix(".done")
    if not finished.exists():
        options.progress(f"Naming the objects of {_PREFIX}{family}.")
        shutil.rmtree(memory, ignore_errors=True)
        teach(Agent(memory), libero, _PREFIX + family)
        finished.touch()
    return Agent(memory)


def _report(rows: list[Row], suites: Sequence[str]) -> Report:
    refused = {row["sentence"]: row["said"] for row in rows if row["cause"] == _NOT_ATTEMPTED}
    tried = [row for row in rows if row["cause"] != _NOT_ATTEMPTED]
    figures = {suite: _figures([row for row in tried if row["suite"] == suite]) for suite in suites}
    tables = [
        ResultTable(
            "LIBERO, with depth and the JOINT_POSITION controller",
            ["Suite", "Episodes", "Success", "False successes", "Median steps", "Failures"],
            [
                [suite, *list(its.values())[:-1], ", ".join(f"{n} {c}" for c, n in causes.items())]
                for suite, its in figures.items()
                for causes in [its["failures"]]
            ],
        )
    ]
    if refused:
        reasons = [[sentence, said.partition(":")[0]] for sentence, said in refused.items()]
        tables.append(ResultTable("Not attempted", ["Task", "Refusal"], reasons))
    whole = _figures(tried)
    results = {**whole, "suites": figures, "not_attempted": list(refused), "runs": rows}
    return Report(tables, results, whole)


def _figures(rows: list[Row]) -> dict[str, Any]:
    successes = [row for row in rows if row["success"]]
    return {
        "episodes": len(rows),
        "success": len(successes) / max(len(rows), 1),
        "false_successes": sum(row["false_success"] for row in rows),
        "median_steps": round(median([row["steps"] for row in successes] or [0])),
        "failures": dict(Counter(row["cause"] for row in rows if row["cause"]).most_common()),
    }
