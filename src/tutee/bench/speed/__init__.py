"""Every feature through Python, the command line and ROS, at the usual size and at ten times it."""

from __future__ import annotations

import json
import shlex
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

from tutee.agent.agent import Agent
from tutee.agent.cell import open_sim
from tutee.bench.graph import FAST, running_graph
from tutee.bench.run import Options, Report, ResultTable
from tutee.bench.speed.features import FEATURES, Embedded, Feature
from tutee.bench.speed.workload import Workload, prepare
from tutee.errors import CannotDo, TuteeError
from tutee.ros.workspace import built

Timing = float | str  # seconds, or the reason of a failure
Calls = dict[Feature, Callable[[], object]]


def run(options: Options) -> Report:
    quick = options.size == "quick"
    features = [feature for feature in FEATURES if not (quick and feature.slow)]
    repeats = options.by_size(quick=1, standard=3, full=9)
    fronts = {
        "Python": time_python,
        "command": time_command,
        **({"ROS": time_ros} if built() else {}),
    }
    columns: dict[str, dict[str, Timing]] = {}
    sizes = []
    with tempfile.TemporaryDirectory() as folder:
        for scale in (1,) if quick else (1, 10):
            options.progress(f"Preparing inputs of {scale} times the usual size.")
            work = prepare(Path(folder, str(scale)), scale, options.seed)
            sizes.append(f"{scale}x is {work}.")
            for front, time_all in fronts.items():
                options.progress(f"Timing: {front}.")
                columns[f"{front}, {scale}x"] = time_all(work, features, repeats)
    columns = dict(sorted(columns.items(), key=lambda one: [*fronts].index(one[0].split(",")[0])))
    options.save(_figure(columns, [feature.name for feature in features]), "speed")
    rows = [
        (feature.name, *(column.get(feature.name, "") for column in columns.values()))
        for feature in features
    ]
    lacking = [] if built() else ["ROS is not in this shell's environment, so it was not timed."]
    title = " ".join(["Seconds.", *sizes, *lacking])
    return Report([ResultTable(title, ("feature", *columns), rows)], {"seconds": columns})


def time_python(work: Workload, features: Sequence[Feature], repeats: int) -> dict[str, Timing]:
    it = Embedded(Agent(work.copy_of_memory("python")), open_sim(work.file("scene.yaml")), work)
    return _time({one: partial(one.python, it) for one in features if one.python}, repeats)


def time_command(work: Workload, features: Sequence[Feature], repeats: int) -> dict[str, Timing]:
    program = [f"{sysconfig.get_path('scripts')}/tutee", "--json", "--memory"]
    memory = work.copy_of_memory("command")

    def call(typed: str) -> None:
        words = shlex.split(typed.format(labels=work.labels, grasp=",".join(map(str, work.grasp))))
        done = subprocess.run(
            [*program, memory, *words], cwd=work.folder, capture_output=True, input=b""
        )
        if done.returncode:
            reply = json.loads(done.stdout)
            raise CannotDo(reply["reason"], reply["message"])

    return _time({one: partial(call, one.command) for one in features}, repeats)


def time_ros(work: Workload, features: Sequence[Feature], repeats: int) -> dict[str, Timing]:
    from tutee.bench.speed.services import Services

    parameters = {**FAST, "simulator.scene": work.file("scene.yaml")}
    with running_graph(work.copy_of_memory("ros"), parameters) as graph:
        services = Services(graph.stack.runtime, work)
        return _time({one: partial(one.ros, services) for one in features if one.ros}, repeats)


def _time(calls: Calls, repeats: int) -> dict[str, Timing]:
    """The median leaves out a first call's imports."""

    def seconds(call: Callable[[], object]) -> float:
        began = time.perf_counter()
        call()
        return time.perf_counter() - began

    timings: dict[str, Timing] = {}
    for feature, call in calls.items():
        try:
            times = [seconds(call) for _ in range(1 if feature.slow else repeats)]
            timings[feature.name] = median(times)
        except TuteeError as error:
            timings[feature.name] = error.reason
    return timings


def _figure(columns: dict[str, dict[str, Timing]], names: Sequence[str]) -> Figure:
    figure = Figure(figsize=(8, 6))
    axes = figure.add_subplot(xscale="log", xlabel="seconds", ylim=(len(names), -1))
    axes.set_yticks(range(len(names)), names)
    for label, column in columns.items():
        timed = {name: time for name, time in column.items() if isinstance(time, float)}
        marker = "o" if label.endswith(" 1x") else "x"
        axes.plot(list(timed.values()), list(map(names.index, timed)), marker, label=label)
    axes.grid(alpha=0.3)
    axes.legend()
    return figure
