"""Recording a task: while one is open, every move that is made on the page is a step of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tutee.agent.agent import Agent
from tutee.names import canonical_name
from tutee.tasks.demonstration import Demonstration, Move
from tutee.web.actions import Notice, Offer, action, question
from tutee.web.shapes import View
from tutee.web.table import SeenTable
from tutee.web.task_goal import TaskGoal

if TYPE_CHECKING:
    from tutee.motion.executor import Placement


class Recording:
    def __init__(self, agent: Agent, table: SeenTable, goal: TaskGoal) -> None:
        self._agent, self._drafts, self._table, self._goal = agent, agent.task_drafts, table, goal

    @action()
    def begin(self, name: str, replacing: bool = False) -> Notice | None:
        if not replacing and canonical_name(name) in self._agent.memory.counts("task"):
            again = Offer("Record it anew", "recording/begin", {"name": name, "replacing": True})
            return question(f"“{name}” is taught already. A new recording will replace it.", again)
        self._table.require_clear_view()
        self._drafts.begin(self._table.cell, name)
        self._table.words.learn(name)
        return None

    def add(self, placements: Sequence[Placement]) -> None:
        for placement in placements if self._drafts.read(None) else ():
            self._drafts.add(placement)

    def remark(self, added: bool) -> str:
        """A sentence to append to a notice, if a recording is open."""
        if self._drafts.read(None) is None:
            return ""
        return f" {'It' if added else 'No step'} was added to the recording."

    @action()
    def remove(self, index: int) -> Notice:
        self._drafts.remove(self._table.scene, index)
        return Notice(f"Removed step {index + 1}. The objects stay where they are.", undoable=True)

    @action()
    def discard(self) -> Notice:
        self._drafts.discard()
        return Notice("Discarded the recording.", undoable=True)

    @action()
    def finish(self) -> Notice:
        self._table.require_clear_view()
        taught = self._drafts.finish(self._table.cell)
        self._goal.open(taught.name)
        return Notice(f"Learned the task “{taught.name}”.", undoable=True)

    def view(self) -> View:
        if (draft := self._drafts.read(self._table.seen)) is None:
            return {"open": False}
        steps = [self._words(draft.shown, move) for move in draft.shown.moves]
        return {"open": True, "name": self._table.words.spelled(draft.name), "steps": steps}

    def _words(self, shown: Demonstration, move: Move) -> str:
        table = self._table
        here = table.seen.entities if table.seen else {}
        names = {
            name: table.name_of(int(name))
            if int(name) in here
            else f"the {thing.category or 'object'} that is gone"
            for name, thing in shown.participants.items()
        }
        return table.words.say(f"Put {move.in_words(names).removeprefix('place ')}")
