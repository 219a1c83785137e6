"""Learning a task by watching the person do it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tutee.agent.agent import Agent
from tutee.errors import CannotDo
from tutee.names import canonical_name
from tutee.web.actions import Notice, Offer, action, question
from tutee.web.shapes import View
from tutee.web.table import SeenTable
from tutee.web.task_goal import TaskGoal

if TYPE_CHECKING:
    from tutee.agent.task_watching import Watching


class Watch:
    def __init__(self, agent: Agent, table: SeenTable, goal: TaskGoal) -> None:
        self._agent, self._table, self._goal = agent, table, goal
        self._name = ""
        self.watching: Watching | None = None

    @action()
    def begin(self, name: str) -> Notice | None:
        known = {task.name: task for task in self._agent.list_tasks()}
        if (task := known.get(canonical_name(name))) is None:
            return self.again(name)
        offers = [Offer("Replace it", "watch/again", {"name": name, "anew": True})]
        if task.watched:
            offers.insert(0, Offer("Add a second showing", "watch/again", {"name": name}))
        return question(f"“{name}” is taught already.", *offers)

    @action()
    def again(self, name: str, anew: bool = False) -> None:
        self._table.require_clear_view()
        self.watching = self._agent.begin_watching(self._table.cell, name, anew=anew)
        self._table.show(self.watching.world)
        self._name = self._table.words.learn(name)

    @action()
    def cancel(self, surely: bool = False) -> Notice | None:
        if self.watching and self.watching.moved and not surely:
            forget = Offer("Forget them", "watch/cancel", {"surely": True})
            return question("Forget the moves that I saw?", forget, otherwise="Keep watching")
        self.watching = None
        return None

    @action()
    def finish(self) -> Notice:
        if self.watching is None:
            raise CannotDo("not_recording", "No task is being watched.")
        self._table.require_clear_view()
        learned = self._agent.finish_watching(self._table.cell, self.watching)
        self.watching = None
        self._goal.open_watched(learned)
        self._table.look()
        return Notice(
            f"Learned the task “{learned.name}”. {learned.remark.strip()}".strip(), undoable=True
        )

    def follow(self) -> None:
        """A simulated table changes only by the page's own actions, each of which looks."""
        table, watching = self._table, self.watching
        if watching and table.source == "stack":
            self._agent.keep_watching(table.cell, watching)
            table.show(watching.world)
        elif watching and table.seen and table.seen is not watching.world:
            watching.saw(table.seen)

    def view(self) -> View:
        if (watching := self.watching) is None:
            return {"open": False}
        return {"open": True, "name": self._name, "hand": watching.hand, "moved": watching.moved}
