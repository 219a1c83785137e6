"""Learning and planning tasks in any PDDL domain, and looking after all tasks."""

from __future__ import annotations

import gc
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutee.agent.base import Part
from tutee.memory.records import Payload
from tutee.names import canonical_name
from tutee.tasks.store import EXPERIENCE, KIND, WATCHED, Task, check_part, list_tasks, read_task

if TYPE_CHECKING:
    from tutee.tasks.planning.planner import Plan

File = str | os.PathLike[str]


@dataclass(frozen=True)
class ShownTask:
    name: str
    schemata: tuple[str, ...]  # in words, oldest first


@contextmanager
def _without_collection() -> Iterator[None]:
    """Planning makes many objects and no cycles, so a sweep of the caller's heap is wasted."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _describe_watched(data: Mapping[str, Any]) -> str:
    from tutee.tasks.describe import describe_watched
    from tutee.tasks.watching.task import WatchedTask

    task = WatchedTask.from_json(data)
    return describe_watched([*map(str, task.facts)], task.demonstration.things)


class Tasks(Part):
    def learn_task(
        self,
        name: str,
        domain: File,
        problem: File,
        plan: File,
        *,
        arguments: Sequence[str] = (),
        hierarchy: File | None = None,
    ) -> ShownTask:
        """Add a schema to the task. `arguments` are the objects that the task is about."""
        from tutee.tasks.experience import Experience
        from tutee.tasks.hierarchy import Hierarchy, read_hierarchy
        from tutee.tasks.learning.learner import learn
        from tutee.tasks.pddl import read_domain, read_plan, read_problem

        name, rules = canonical_name(name), read_domain(Path(domain))
        experience = Experience(
            read_problem(Path(problem), {rules.name: rules}),
            tuple(read_plan(Path(plan))),
            tuple(each.lower() for each in arguments),
            read_hierarchy(Path(hierarchy), rules) if hierarchy else Hierarchy(),
        )
        learn(experience)
        data = json.loads(json.dumps(experience.to_json()))
        with self.memory.change(f"learning the task {name}") as change:
            check_part(self.memory, name, EXPERIENCE)
            # The same experience again replaces itself, and so becomes the latest.
            change.remove(old.id for old in self.memory.records(KIND, name) if old.data == data)
            change.add(KIND, name, EXPERIENCE, Payload(data))
        return self.show_task(name)

    @_without_collection()
    def plan_task(
        self,
        name: str,
        problem: File,
        *,
        arguments: Sequence[str] = (),
        time_limit: float | None = None,
    ) -> Plan:
        """A validated plan, or a reason within `time_limit` seconds."""
        from tutee.tasks.experience import Experience
        from tutee.tasks.learning.learner import learn
        from tutee.tasks.pddl import read_problem
        from tutee.tasks.planning.planner import TIME_LIMIT, plan

        records = read_task(self.memory, canonical_name(name), EXPERIENCE)
        experiences = [Experience.from_json(record.data) for record in records]
        domains = {each.problem.domain.name: each.problem.domain for each in experiences}
        return plan(
            [learn(experience) for experience in experiences],
            read_problem(Path(problem), domains),
            [each.lower() for each in arguments],
            TIME_LIMIT if time_limit is None else time_limit,
        )

    def show_task(self, name: str) -> ShownTask:
        from tutee.tasks.demonstration import Demonstration
        from tutee.tasks.describe import describe, describe_demonstration
        from tutee.tasks.experience import Experience
        from tutee.tasks.learning.learner import learn

        name = canonical_name(name)
        schemata = [
            describe(learn(Experience.from_json(record.data)))
            if record.part == EXPERIENCE
            else describe_demonstration(Demonstration.from_json(record.data))
            if WATCHED not in record.data
            else _describe_watched(record.data)
            for record in read_task(self.memory, name)
        ]
        return ShownTask(name, tuple(schemata))

    def list_tasks(self) -> list[Task]:
        return list_tasks(self.memory)

    def forget_task(self, name: str) -> None:
        name = canonical_name(name)
        with self.memory.change(f"forgetting the task {name}") as change:
            change.forget(KIND, name)
