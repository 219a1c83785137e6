"""One page's worth of state: actions take turns on it, and any number of tabs read it."""

from __future__ import annotations

import inspect
import itertools
import json
import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from pydantic import ValidationError, validate_call

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.errors import BadInput, CannotDo, TuteeError
from tutee.web.actions import Manner, Notice, action, undo_offer
from tutee.web.arm import ArmWatch
from tutee.web.examples import Examples
from tutee.web.gate import CALM_ENDS, Gate
from tutee.web.grasp import Grasps
from tutee.web.knowledge import Knowledge
from tutee.web.lesson import Lessons
from tutee.web.motion import Motion
from tutee.web.naming import Naming
from tutee.web.recording import Recording
from tutee.web.sandbox import Sandbox
from tutee.web.sentences import Sentences
from tutee.web.shapes import View, plain
from tutee.web.table import SeenTable
from tutee.web.task_goal import TaskGoal
from tutee.web.tasks import Tasks
from tutee.web.watch import Watch

_log = logging.getLogger(__name__)


class PageState:
    """Without a cell it serves only lessons."""

    def __init__(self, agent: Agent, cell: Cell | None) -> None:
        agent.progress, self._memory = self._hear, agent.memory
        self.table, self.gate = table, gate = SeenTable(agent, cell), Gate(cell)
        self._words, goal = table.words, TaskGoal(agent, table.words)
        self.lessons, self.knowledge = Lessons(agent, table), Knowledge(agent, table.words)
        recording = Recording(agent, table, goal)
        self.motion = Motion(agent, table, gate, recording, self._publish)
        self._tasks, self._watch = Tasks(agent, table, self.motion), Watch(agent, table, goal)
        self.stop_others: Callable[[], object] | None = None  # motions begun elsewhere
        remote = table.source == "stack"
        self._arm = ArmWatch(cell.rig, table.words, remote=remote) if cell and cell.rig else None

        self._parts: dict[str, Any] = {
            "table": table,
            "sandbox": Sandbox(table),
            "naming": Naming(agent, table),
            "lesson": self.lessons,
            "examples": Examples(agent, table),
            "sentence": Sentences(agent, table, gate, self.motion, recording, self._publish),
            "grasp": Grasps(agent, table),
            "recording": recording,
            "watch": self._watch,
            "goal": goal,
            "task": self._tasks,
            "knowledge": self.knowledge,
        }
        self._actions: dict[str, Any] = {
            f"{prefix}/{name}": getattr(part, name)
            for prefix, part in {**self._parts, "motion": self.motion}.items()
            for name, member in inspect.getmembers(type(part))
            if hasattr(member, "manner")
        } | {"refresh": self._refresh}
        # These never wait for their turn.
        self._urgent: dict[str, Callable[..., None]] = {
            "stop": validate_call(self._stop),
            "decide": validate_call(self.gate.decide),
            "dismiss": validate_call(self._dismiss),
        }
        self._turn = threading.Lock()
        self._closing = threading.Event()
        self._serials = itertools.count()
        self._published: tuple[int, View, str] = (0, {}, "")
        self._drawn: object = None  # the world that was last published
        self._request = False
        self._busy = ""
        self._notice: Notice | None = None

    def open(self) -> None:
        if self.table.source:
            self._look()
        self._publish()
        self._busy = ""
        if self._arm:
            threading.Thread(target=self._arm.watch, args=[self._closing], daemon=True).start()

    def close(self) -> None:
        """Stops a motion that the page began, and waits for what is under way."""
        self._closing.set()
        self.gate.stop()
        with self._turn:
            pass

    def report(self, known: int = -1) -> View:
        """`live` is small. `state` is left out if its version is known."""
        # A request publishes before it ends, so in this order no end comes with an old table.
        serial, request, proposal = next(self._serials), self._request, self.gate.proposal
        live = {
            "request": request,
            "proposal": proposal,
            "busy": self._busy,
            "steps": self.motion.steps(),
            "notice": self._notice and asdict(self._notice),
            "arm": self._arm and self._arm.view,
            "moving": self._moving(proposal),
        }
        version, state, _ = self._published
        report = {"serial": serial, "version": version, "live": live}
        return report if version == known else {**report, "state": state}

    def act(self, name: str, values: Mapping[str, Any]) -> View:
        """Returns `ok`, and on failure `reason` and `message`."""
        if name in self._urgent:
            return self._attempt(partial(self._urgent[name], **values))
        if name not in self._actions:
            return _failure(BadInput("unknown_action", "The page asked for an unknown action."))
        manner, work = self._actions[name].manner, partial(self._actions[name], **values)
        stops = self.gate.stops
        while not self._turn.acquire(timeout=0.02):
            if self._request or name == "refresh":
                return _failure(CannotDo("busy", "The arm is busy. Wait, or stop it."))
        if manner is not Manner.QUIET:
            self._notice = None
        if manner is not Manner.REQUEST:
            return self._take_turn(work, in_lesson=name.startswith("lesson/"))
        self._request = True
        threading.Thread(target=self._take_turn, args=[partial(self._move, work, stops)]).start()
        return {"ok": True}

    def _take_turn(self, work: Callable[[], Notice | None], in_lesson: bool = False) -> View:
        try:
            outcome = self._attempt(work)
            # Within a lesson nothing else changes, and the next query must not wait.
            only = "lesson" if in_lesson and self.lessons.lesson else None
            if only is None:
                self._attempt(self._tasks.follow)
                self._attempt(self._watch.follow)
            self._attempt(partial(self._publish, only))
            return outcome
        finally:
            self._request, self._busy = False, ""
            self._turn.release()

    def _attempt(self, work: Callable[[], Notice | None]) -> View:
        try:
            if notice := work():
                undo = [undo_offer(self._memory.own_change)] if notice.undoable else []
                self._words.follow_memory()
                words = self._words.say(notice.words)
                self._notice = replace(notice, words=words, offers=[*notice.offers, *undo])
        except ValidationError:
            return _failure(BadInput("bad_request", "The page sent values that make no sense."))
        except TuteeError as error:
            self._notice = Notice(self._words.of_error(error), error.reason in CALM_ENDS)
            return _failure(error)
        except Exception as error:  # the page, and its Stop button, must outlive any fault
            _log.exception("An action of the page failed.")
            fault = CannotDo("internal_error", f"That failed, by a fault in tutee: {error!r}.")
            self._notice = Notice(fault.message, ok=False)
            return _failure(fault)
        return {"ok": True}

    def _move(self, work: Callable[[], Notice | None], stops: int) -> Notice | None:
        cell = self.table.cell
        try:
            with self.gate.request(cell, -1 if self._closing.is_set() else stops):
                return work()
        finally:
            if cell.simulation:
                cell.simulation.world.settle()
            self._look()

    @action(Manner.QUIET)
    def _refresh(self) -> None:
        """Follow other users of the memory and, where it can change by itself, the table."""
        if self.table.source == "stack" and not (self._moving(None) or self._watch.watching):
            self._look()

    def _look(self) -> None:
        self.table.look()
        self._publish("table")

    def _publish(self, only: str | None = None) -> None:
        version, state, text = self._published
        self._words.follow_memory()
        state = state | {
            name: part.view() for name, part in self._parts.items() if only in (None, name)
        }
        now = json.dumps(state, default=plain)
        self._published = version + (now != text), state, now
        if self._arm and only in (None, "table") and self.table.seen is not self._drawn:
            self._drawn = self.table.seen
            self._arm.read(looked=True)

    def _moving(self, proposal: View | None) -> bool:
        return bool((self._arm and self._arm.moving) or (proposal and proposal["accepted"]))

    def _stop(self, only_if_moving: bool = False) -> None:
        """Esc in a field asks only then, since the page may not know yet that the arm moves."""
        idle = not self._request  # else the request says so as it ends
        if only_if_moving and idle and not self._moving(None):
            return
        self.gate.stop()
        if self.stop_others:
            self.stop_others()
        if idle:
            self._notice = Notice(
                "The arm was stopped." if self.stop_others else "Nothing was moving."
            )

    def _dismiss(self, words: str | None = None) -> None:
        """With `words`, a request that comes late leaves a newer notice alone."""
        if self._notice and words in (None, self._notice.words):
            self._notice = None

    def _hear(self, words: str) -> None:
        self._busy = self._words.say(words)


def _failure(error: TuteeError) -> View:
    return {"ok": False, "reason": error.reason, "message": error.message}
