"""Browsing, renaming, forgetting and exporting what was taught."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from werkzeug.utils import secure_filename

from tutee.agent.agent import Agent
from tutee.agent.wording import counted
from tutee.concepts.records import read_lessons, unfinished_names
from tutee.errors import BadInput, CannotDo, TuteeError
from tutee.memory.records import KINDS, Item
from tutee.names import canonical_name
from tutee.objects.traits import KIND as CATEGORY
from tutee.objects.traits import first_name
from tutee.tasks.store import Task
from tutee.web.actions import Notice, Offer, Upload, action, question, undo_offer
from tutee.web.shapes import View
from tutee.web.task_goal import goal_lines
from tutee.web.wording import Wording


class Knowledge:
    def __init__(self, agent: Agent, words: Wording) -> None:
        self._agent, self._words = agent, words
        self._listed: tuple[object, View] = (None, {})
        self._offered: Upload | None = None  # an import that waits for a decision

    @action()
    def rename(self, kind: str, old: str, new: str) -> Notice:
        before, name = self._words.spelled(canonical_name(old)), canonical_name(new)
        owner, known = first_name(self._agent.memory, new), self._agent.memory.counts(CATEGORY)
        if kind == CATEGORY and owner != canonical_name(old) and owner in known:
            merge = Offer("Merge them", "knowledge/merge", {"old": old, "into": owner})
            words = f"There is “{owner}” already. Merge them, so that both count as “{owner}”?"
            return question(words, merge, otherwise="Keep both")
        if differs := name != canonical_name(old):
            self._agent.rename(kind, old, new)
        self._words.learn(new)
        return Notice(
            f"“{before}” is now “{name}”." if differs else f"It is spelled “{name}” now.",
            undoable=differs,
        )

    @action()
    def merge(self, old: str, into: str) -> Notice:
        self._agent.merge_objects(old, into)
        return Notice(f"Merged “{old}” into “{into}”.", undoable=True)

    @action()
    def forget(self, kind: str, name: str) -> Notice:
        self._agent.forget(kind, name)
        return Notice(f"Forgot “{name}”.", undoable=True)

    @action()
    def undo(self, change: int) -> Notice:
        redo = Offer("Redo", "knowledge/redo", {"change": change})
        return Notice(f"Undone: {self._agent.undo(change)}.", offers=[redo])

    @action()
    def redo(self, change: int) -> Notice:
        if self._agent.memory.redo(plan_only=True).number != change:
            raise CannotDo("changed_since", "Nothing was redone: another change was undone since.")
        return Notice(f"Redone: {self._agent.redo()}.", offers=[undo_offer(change)])

    @action()
    def take_in(self, file: Upload) -> Notice:
        self._offered = file
        return self.settle("refuse")

    @action()
    def settle(self, on_clash: str) -> Notice:
        """Import the file that was sent last."""
        if (file := self._offered) is None:
            raise CannotDo("bad_usage", "Choose the file to import again.")
        with tempfile.TemporaryDirectory() as folder:
            # Its name is what `undo` will call the change.
            path = Path(folder) / (secure_filename(file.name)[-80:] or "file")
            path.write_bytes(file.content)
            try:
                items = self._agent.import_memory(path, on_clash)
            except BadInput as error:
                if error.reason == "name_clash":
                    return _which_stays(error.details["clashes"])
                if error.reason != "bad_export":
                    raise
                words = f"Nothing was imported: “{file.name}” is damaged, or no export of tutee."
                raise BadInput(error.reason, words) from error
        self._offered = None
        if not items:
            return Notice("Nothing in that file is new here.")
        return Notice(f"Imported {_quoted(items)}.", undoable=True)

    def export(self, names: Sequence[str]) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "export"
            self._agent.export_memory(path, names)
            return path.read_bytes()

    def view(self) -> View:
        memory, steps = self._agent.memory, dict[str, View]()
        now = [memory.revision(kind) for kind in KINDS], memory.spellings()
        if now != self._listed[0]:
            self._listed = now, self._list()
        for name, peek in (("undo", memory.undo), ("redo", memory.redo)):
            with suppress(CannotDo):
                number, summary = peek(plan_only=True)
                steps[name] = {"number": number, "summary": self._words.say(summary)}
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
        entries = {
            kind: [{"name": name, "about": about} for name, about in listed.items()]
            for kind, listed in abouts.items()
        } | {
            "concept": [self._concept(name) for name in agent.concept_names()],
            "unfinished": [self._unfinished(name) for name in unfinished_names(agent.memory)],
            "task": [self._task(task) for task in agent.list_tasks()],
        }
        return {
            kind: [entry | {"name": self._words.spelled(entry["name"])} for entry in listed]
            for kind, listed in entries.items()
        }

    def _unfinished(self, name: str) -> View:
        lesson = read_lessons(self._agent.memory, name)[-1]
        return {
            "name": name,
            "answers": len(lesson.labels),
            "features": vars(lesson.settings.features),
            "anchors": lesson.settings.objects_shown - 1,
        }

    def _concept(self, name: str) -> View:
        try:
            concept = self._agent.concept(name)
        except TuteeError as error:  # it must still be possible to forget it
            return {"name": name, "about": self._words.of_error(error), "anchors": 1}
        return {"name": name, "about": self._words.say(concept.words), "anchors": concept.anchors}

    def _task(self, task: Task) -> View:
        about = "learned from planning files"
        if task.on_robot:
            about = "\n".join(goal_lines(self._agent, self._words, task.name))
        return {"name": task.name, "about": about, "on_robot": task.on_robot}


def _which_stays(clashes: Sequence[Item]) -> Notice:
    return question(
        f"The file has another meaning for {_quoted(clashes)}. Which should stay?",
        Offer("Keep mine", "knowledge/settle", {"on_clash": "skip"}),
        Offer("Take the file's", "knowledge/settle", {"on_clash": "replace"}),
    )


def _quoted(items: Sequence[Item]) -> str:
    return ", ".join(dict.fromkeys(f"“{name}”" for _, name in items))
