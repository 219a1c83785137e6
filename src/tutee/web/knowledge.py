"""Browsing, renaming, forgetting and exporting what was taught."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tutee.agent.agent import Agent
from tutee.agent.wording import counted
from tutee.concepts.records import unfinished_names
from tutee.errors import CannotDo, TuteeError
from tutee.memory.records import KINDS
from tutee.names import canonical_name
from tutee.tasks.demonstration import Demonstration
from tutee.tasks.store import Task, read_task
from tutee.web.actions import Notice, action, without_commands
from tutee.web.shapes import View


class Knowledge:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._listed: tuple[list[int], View] = ([], {})

    @action()
    def rename(self, kind: str, old: str, new: str) -> Notice | None:
        if canonical_name(old) == canonical_name(new):
            return None
        self._agent.rename(kind, old, new)
        return Notice(f"“{old}” is now “{canonical_name(new)}”.", undoable=True)

    @action()
    def forget(self, kind: str, name: str) -> Notice:
        self._agent.forget(kind, name)
        return Notice(f"Forgot “{name}”.", undoable=True)

    @action()
    def undo(self, change: int | None = None) -> Notice:
        return Notice(f"Undone: {self._agent.undo(change)}.")

    @action()
    def redo(self) -> Notice:
        return Notice(f"Redone: {self._agent.redo()}.")

    def export(self, names: Sequence[str]) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "export"
            self._agent.export_memory(path, names)
            return path.read_bytes()

    def view(self) -> View:
        revisions = [self._agent.memory.revision(kind) for kind in KINDS]
        if revisions != self._listed[0]:
            self._listed = revisions, self._list()
        memory, steps = self._agent.memory, dict[str, View]()
        with suppress(CannotDo):
            steps["undo"] = memory.undo(plan_only=True)._asdict()
        with suppress(CannotDo):
            steps["redo"] = memory.redo(plan_only=True)._asdict()
        return self._listed[1] | steps

    def _list(self) -> View:
        agent = self._agent
        abouts = {
            "category": {
                each.name: ", ".join([counted(each.views, "view"), *each.in_words()])
                for each in agent.list_objects()
            },
            "affordance": {
                each.name: f"{counted(each.grasps, 'grasp')}, {counted(each.views, 'view')}"
                for each in agent.list_affordances()
            },
            "region": {
                each.name: f"{100 * each.width:.0f} by {100 * each.height:.0f} cm"
                for each in agent.list_regions()
            },
        }
        return {
            **{
                kind: [{"name": name, "about": about} for name, about in listed.items()]
                for kind, listed in abouts.items()
            },
            "concept": [self._concept(name) for name in agent.concept_names()],
            "unfinished": unfinished_names(agent.memory),
            "task": [self._task(task) for task in agent.list_tasks()],
        }

    def _concept(self, name: str) -> View:
        try:
            concept = self._agent.concept(name)
        except TuteeError as error:  # it must still be possible to forget it
            return {"name": name, "about": without_commands(error), "needs_anchor": True}
        return {"name": name, "about": concept.words, "needs_anchor": concept.needs_anchor}

    def _task(self, task: Task) -> View:
        about = "learned from planning files"
        if task.on_robot:
            latest = read_task(self._agent.memory, task.name)[-1]
            about = Demonstration.from_json(latest.data).goal_in_words()
        return {"name": task.name, "about": about, "on_robot": task.on_robot}
