"""Teaching a task step by step, taking hints, and doing a task."""

from __future__ import annotations

from typing import Any

from tutee_ros import action, srv

from tutee.agent.task_mapping import Transfer
from tutee.agent.task_teaching import TaskLesson
from tutee.errors import BadInput, TuteeError
from tutee.names import canonical_name
from tutee.ros.runtime import Fields, Job
from tutee.ros.teaching.mover import Mover
from tutee.tasks.store import KIND


class TaskServices:
    def __init__(self, mover: Mover) -> None:
        runtime, self._request = mover.runtime, mover.request
        self._agent, self._cell, self._rig = mover.agent, mover.cell, mover.cell.rig
        self._lesson: TaskLesson | None = None
        self._transfer: Transfer | None = None  # kept while hints or confirmations are awaited
        self._made_for: tuple[list[str], int] = ([], 0)
        self._latest = ""
        runtime.serve(srv.Achieve, "~/achieve", self.achieve)
        runtime.serve(srv.TeachTask, "~/teach_task", self.teach)
        runtime.serve(srv.Hint, "~/hint", self.hint)
        runtime.serve_action(action.DoTask, "~/do_task", self.do)

    def achieve(self, request: Any) -> Fields:
        step = request.step or f"{request.moving} {request.relation} {request.anchor}"
        with self._request("~/achieve", step.split(), request.plan_id):
            lesson = self._take(step)
        steps = [str(move) for move in lesson.moves]
        return {"steps": steps, "message": f"Done and recorded: {steps[-1]}."}

    def teach(self, request: Any) -> Fields:
        goals, agent = [_read_goal(words) for words in request.goal], self._agent
        with self._request("~/teach_task"):
            if request.discard:
                self._lesson = None
                return {"message": "The recorded steps are dropped."}
            name = canonical_name(request.name)
            for step in request.steps:
                agent.read_step(step)
            for step in request.steps:
                self._take(step)
            if (self._lesson and self._lesson.moves) or not goals:
                lesson = self._lesson or TaskLesson()
                taught = agent.finish_task(self._cell, lesson, name, request.objects)
                self._lesson = None
            for category, every in goals:
                taught = agent.correct_task_goal(name, category, every=every)
            self._latest = name
        words = f"Learned {name}. The goal: {taught.goal}."
        return {"goal": taught.goal, "steps": list(taught.steps), "message": words}

    def hint(self, request: Any) -> Fields:
        with self._request("~/hint"):
            names = list(self._agent.memory.counts(KIND))
            name = request.task or self._latest or (names[0] if len(names) == 1 else "")
            if not name:
                raise BadInput("no_task", "Name the `task`, or teach one, or first send do_task.")
            transfer = self._transfer_for(name, None)
            if request.by_hand:
                self._agent.watch_step(self._cell, transfer)
            elif request.target.strip().casefold() == "this":
                source = request.source or transfer.match.question or ""
                self._agent.hint_by_pointing(self._cell, transfer, source)
            elif request.target:
                self._agent.hint(transfer, request.source, request.target)
            elif request.source:
                self._agent.retract_hint(transfer, request.source)
        return {**_mapping(transfer), "message": transfer.words}

    def do(self, job: Job) -> Fields:
        goal = job.goal
        with self._request(job, canonical_name(goal.name), goal.plan_id):
            transfer = self._transfer_for(goal.name, list(goal.objects))
            try:
                for hint in goal.hints:
                    if hint.count("=") != 1:
                        raise BadInput("bad_hint", f"Write {hint!r} as SOURCE=TARGET, as in cup=3.")
                    self._agent.hint(transfer, *hint.split("="))
                outcome = self._agent.carry_out_task(self._cell, transfer, plan_only=goal.plan_only)
            except TuteeError as error:
                done = [str(step) for step in error.details.get("done", [])]
                error.details.update(_mapping(transfer), steps=done)
                if error.reason == "needs_hint":
                    error.message = f"{transfer.words} Call teacher/hint, then send this again."
                elif error.reason not in ("needs_confirmation", "plan_expired") and not isinstance(
                    error, BadInput
                ):
                    self._transfer = None
                raise
            if not goal.plan_only:
                self._transfer = None
        steps = [str(step) for step in outcome.steps]
        return {**_mapping(transfer), "steps": steps, "message": outcome.verdict}

    def _take(self, step: str) -> TaskLesson:
        self._agent.read_step(step)
        lesson = self._lesson if self._lesson and self._lesson.moves else None
        self._lesson = lesson = lesson or self._agent.start_task(self._cell)
        self._agent.achieve(self._cell, lesson, step)
        return lesson

    def _transfer_for(self, name: str, arguments: list[str] | None) -> Transfer:
        """Hints last only as long as the task, its arguments and the objects in view do."""
        name, old = canonical_name(name), self._transfer
        if arguments is None:
            arguments = self._made_for[0] if old and old.name == name else []
        wanted = arguments, self._agent.memory.revision(KIND)
        if old and (old.name, self._made_for) == (name, wanted):
            seen = {str(thing.id) for thing in self._rig.survey().objects}
            if seen <= {thing.id for thing in old.things} and seen >= {*old.match.mapping.values()}:
                return old
        transfer = self._agent.propose_mapping(self._cell, name, arguments)
        self._transfer, self._made_for, self._latest = transfer, wanted, name
        return transfer


def _read_goal(words: str) -> tuple[str, bool]:
    which, _, category = words.strip().partition(" ")
    if which.casefold() not in ("every", "this") or not category:
        raise BadInput("bad_goal", f"Write {words!r} as 'every cup' or 'this cup'.")
    return category, which.casefold() == "every"


def _mapping(transfer: Transfer) -> Fields:
    match, step = transfer.match, transfer.step_to_show
    return {
        "sources": list(match.mapping),
        "targets": list(match.mapping.values()),
        "confidence": float(match.confidence),
        "question": match.question or "",
        "step_to_show": transfer.shown.move_in_words(step) if step and match.question else "",
    }
