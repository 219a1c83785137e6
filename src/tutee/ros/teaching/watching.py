"""Watching a person do a task, and correcting its goal."""

from __future__ import annotations

from typing import Any

from tutee_ros import action, srv

from tutee.agent.task_goals import WatchedGoal
from tutee.agent.task_watching import QUIET_SECONDS
from tutee.errors import BadInput, CannotDo
from tutee.names import canonical_name
from tutee.ros.runtime import Fields, Job
from tutee.ros.teaching.mover import Mover


class WatchingServices:
    """While it watches, the teacher does not move the arm."""

    def __init__(self, mover: Mover) -> None:
        self._request, self._agent, self._cell = mover.request, mover.agent, mover.cell
        self._latest: WatchedGoal | None = None  # as it was watched, for naming an arrangement
        mover.runtime.serve_action(action.WatchTask, "~/watch_task", self.watch)
        mover.runtime.serve(srv.CorrectGoal, "~/correct_goal", self.correct)

    def watch(self, job: Job) -> Fields:
        def unless_cancelled() -> bool:
            if self._cell.rig.stopping.is_set():
                raise CannotDo("stopped", "Watching was stopped. The task is as it was.")
            return False

        asked = job.goal
        with self._request(job):
            self._latest = self._agent.watch_task(
                self._cell,
                asked.name,
                anew=asked.anew,
                quiet_seconds=asked.quiet_seconds or QUIET_SECONDS,
                until=unless_cancelled,
            )
        return _fields(self._latest)

    def correct(self, request: Any) -> Fields:
        agent, name = self._agent, canonical_name(request.name)
        changes = (request.strike, request.add, request.widen, request.answer, request.call)
        if sum(map(bool, changes)) > 1 or (request.to and not request.widen):
            raise BadInput("bad_usage", "Give one change at a time, and `to` only with `widen`.")
        with self._request("~/correct_goal"):
            if request.strike:
                return _fields(agent.strike_fact(name, request.strike))
            if request.add:
                return _fields(agent.add_fact(name, request.add))
            if request.widen:
                return _fields(agent.widen_fact(name, request.widen, request.to or None))
            if request.answer:
                return _fields(agent.answer_task_question(name, request.answer))
            said = agent.task_goal(name)
            if request.call:
                shown = self._latest if self._latest and self._latest.name == name else said
                said = agent.name_arrangement(shown, request.call)
            return _fields(said)


def _fields(said: WatchedGoal) -> Fields:
    return {
        "goal": said.goal,
        "facts": list(said.facts),
        "question": said.question or "",
        "options": list(said.options),
        "message": said.words,
    }
