"""Teaching under kills and on a full disk. It runs as a program, since it forks and mounts.

python teaching.py kills FOLDER COUNT
python teaching.py full FOLDER      # FOLDER is on a small disk
"""

import json
import os
import random
import signal
import sys
import time
import traceback
from contextlib import closing, redirect_stdout, suppress
from functools import cache
from io import StringIO
from itertools import count
from pathlib import Path

import numpy as np

import tutee.concepts.lesson
from tutee import Agent, CannotDo, Cloud
from tutee.agent.concepts import lesson_settings
from tutee.cli.main import main
from tutee.concepts.records import read_lessons

STACKING = Path(__file__).parents[2] / "examples/tasks/stacking"
TASK_FILES = ("domain.pddl", "experience.pddl", "experience.plan")
SHARED = [f"shared {letter}" for letter in "abcdef"]
WRITERS = 4

tutee.concepts.lesson.make_stage = cache(tutee.concepts.lesson.make_stage)  # once, not each fork


class Teacher:
    """Five kinds of lesson, each under a new name, and the check that one was kept."""

    VERBS = ("object", "answer", "region", "task", "import")

    def __init__(self, scratch):
        """It does each once, so that a fork has nothing left to import or compile."""
        points = np.random.default_rng(0).uniform(0, 0.06, (300, 3))
        points[np.arange(300), np.arange(300) % 3] = 0.06
        self.cloud = Cloud(points, viewpoint=(0.5, 0.5, 0.5))
        self.settings = lesson_settings(moving=["box"], anchor=["box"])
        self.exports = [scratch / "narrow.tutee", scratch / "wide.tutee"]
        agent = Agent(scratch / "theirs")
        for width, file in zip((0.1, 0.2), self.exports, strict=True):
            for name in SHARED:
                agent.teach_region(name, 0.5, 0, width, 0.1)
            agent.export_memory(file)
        self.query = agent.begin_lesson("first", self.settings).query()
        for verb in self.VERBS:
            self.teach(agent, verb, f"{verb}_0")
        agent.memory.close()

    def teach(self, agent, verb, name):
        if verb == "object":
            agent.teach_object(name, self.cloud)
        elif verb == "answer":
            agent.begin_lesson(name, self.settings).answer(self.query, True)
        elif verb == "region":
            agent.teach_region(name, 0.4, 0.1, 0.2, 0.3)
        elif verb == "task":
            agent.learn_task(name, *(STACKING / file for file in TASK_FILES))
        else:
            agent.import_memory(self.exports[int(name[-1]) % 2], "replace")

    def check(self, folder, acknowledged):
        """All that was acknowledged is there, and all that is there is whole and usable."""
        agent = Agent(folder)
        with closing(agent.memory):
            objects = {each.name: each.views for each in agent.list_objects()}
            assert set(objects.values()) <= {1}
            assert agent.ask_object(self.cloud).best in (objects or [None])
            lessons = agent.memory.counts("concept")
            for name in lessons:
                assert [each.labels for each in read_lessons(agent.memory, name)] == [[True]]
            tasks = [each.name for each in agent.list_tasks()]
            assert all("stack" in agent.show_task(name).schemata[0] for name in tasks)
            regions = {each.name: each.width for each in agent.list_regions()}
            assert len({regions.get(name) for name in SHARED}) == 1, "half an import"
        for name in acknowledged:
            wanted = SHARED[0] if name.startswith("import") else name
            assert wanted in {*objects, *lessons, *tasks, *regions}, f"{name} is lost"


def teach_until_killed(teacher, folder, number, pipe):
    try:
        agent, rng = Agent(folder), random.Random(number)
        for step in count():
            verb = rng.choice(teacher.VERBS)
            teacher.teach(agent, verb, name := f"{verb}_{number}_{step}")
            os.write(pipe, f"{name}\n".encode())
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def kills(scratch, total):
    """Four writers at once. Every other round starts with no memory, which they race to create."""
    teacher, rng, lessons = Teacher(scratch), random.Random(0), []
    for first in range(0, int(total), WRITERS):
        if first % (2 * WRITERS) == 0:
            folder, acknowledged = scratch / f"memory{first}", []
        writers = []
        for number in range(first, first + WRITERS):
            heard, told = os.pipe()
            if (process := os.fork()) == 0:
                teach_until_killed(teacher, folder, number, told)
            os.close(told)
            writers.append((process, os.fdopen(heard)))
        for turn, (process, said) in enumerate(writers[::-1]):
            if turn == 1:  # however slow the machine, something is taught
                acknowledged += said.readline().split()
            time.sleep(rng.uniform(0, 0.015))
            os.kill(process, signal.SIGKILL)
        for process, said in writers:
            assert os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) == -signal.SIGKILL
            with said:
                acknowledged += said.read().split()
        teacher.check(folder, acknowledged)
        lessons += acknowledged
    return {verb: sum(name.startswith(verb) for name in set(lessons)) for verb in teacher.VERBS}


def command(folder, *arguments):
    with redirect_stdout(StringIO()) as printed:
        main(["--memory", str(folder), *map(str, arguments), "--json"])
    return json.loads(printed.getvalue()).get("reason", "ok")


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    return disk / "filler"


def full(disk):
    teacher, folder, acknowledged = Teacher(Path.cwd()), disk / "memory", []
    region, replies = ("region", "teach", "mat", "0.5,0,0.1,0.1"), {}
    filler = fill(disk)
    replies["create"] = command(folder, *region)
    filler.unlink()
    agent = Agent(folder)
    agent.export_memory(disk / "earlier.tutee")
    earlier = (disk / "earlier.tutee").read_bytes()
    for verb in teacher.VERBS:  # one agent goes on, each time that there is room again
        fill(disk)
        for step in count():
            try:
                teacher.teach(agent, verb, name := f"{verb}_{step}")
                acknowledged.append(name)
            except CannotDo as error:
                replies[verb] = error.reason
                break
        teacher.check(folder, acknowledged)
        assert name not in agent.memory.counts("category") | agent.memory.counts("concept")
        filler.unlink()
        teacher.teach(agent, verb, name)
        acknowledged.append(name)
    fill(disk)
    replies["export"] = command(folder, "memory", "export", disk / "earlier.tutee")
    assert (disk / "earlier.tutee").read_bytes() == earlier
    agent.memory.close()  # with no room to fold the log into the file
    fill(disk)
    replies["command"] = command(folder, *region)
    filler.unlink()
    replies["afterwards"] = command(folder, *region)
    teacher.check(folder, [*acknowledged, "mat"])
    return replies


if __name__ == "__main__":
    trial = {"kills": kills, "full": full}[sys.argv[1]]
    print(json.dumps(trial(Path(sys.argv[2]), *sys.argv[3:])))
