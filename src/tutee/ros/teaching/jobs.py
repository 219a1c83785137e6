"""Doing what a sentence or a goal says."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tutee_ros import action

from tutee.errors import BadInput, TuteeError
from tutee.goals.facts import AT, Fact, Goal, Spot
from tutee.language.meaning import Meaning
from tutee.ros.convert_plans import goal_from
from tutee.ros.runtime import Fields, Job
from tutee.ros.teaching.mover import Mover

if TYPE_CHECKING:
    from tutee.jobs import job as jobs
    from tutee.jobs.outcome import JobOutcome


class JobAction:
    """A job outlasts its confirmations, since half of a swap must not be read as a new swap."""

    def __init__(self, mover: Mover) -> None:
        self._mover, self._agent, self._cell = mover, mover.agent, mover.cell
        self._waiting: tuple[object, jobs.Job, str] | None = None  # its words, and why it waits
        mover.runtime.serve_action(action.Do, "~/do", self.do)

    def do(self, request: Job) -> Fields:
        asked = request.goal
        words = asked.sentence, goal_from(asked.goal)
        with self._mover.request(request, words, asked.plan_id), self._cell.request():
            job = self._resumed(words, asked)
            world = None
            if job is None:
                job = self._begin(*words, home=not asked.plan_only)
                world = job.world
            request.progress(job.meaning.understood)
            try:
                outcome = self._agent.carry_out_job(
                    self._cell, job, plan_only=asked.plan_only, world=world
                )
            except TuteeError as error:
                if error.reason in ("needs_confirmation", "plan_expired"):
                    self._waiting = words, job, error.reason
                error.details.update(_fields(job.outcome()))
                raise
        return {**_fields(outcome), "message": outcome.verdict}

    def _resumed(self, words: object, asked: Any) -> jobs.Job | None:
        waiting, self._waiting = self._waiting, None
        if waiting and waiting[0] == words and (asked.plan_id or waiting[2] == "plan_expired"):
            return waiting[1]
        return None

    def _begin(self, sentence: str, goal: Goal, *, home: bool) -> jobs.Job:
        if bool(sentence.strip()) == (goal != Goal()):
            raise BadInput("bad_usage", "Give either a sentence or a goal.")
        if sentence.strip():
            return self._agent.begin_job(self._cell, sentence, home=home)
        options = [fact for choice in goal.choices for one in choice for fact in one.facts]
        for fact in (*goal.facts, *options):
            self._check(fact)
        world = self._cell.survey(home=home)
        named = [one for fact in (*goal.facts, *options) for one in fact.objects]
        for number in filter(None, (*named, goal.held)):
            world.entity(number)
        names = {number: f"object {number}" for number in world.entities}
        return self._agent.jobs.job_for(
            self._cell, world, Meaning(f"{_in_words(goal)}.", (lambda _: goal,), names)
        )

    def _check(self, fact: Fact) -> None:
        at = fact.relation == AT
        spots = [isinstance(anchor, Spot) for anchor in fact.anchors]
        wanted = 1 if at else self._agent.relation(fact.relation).anchors
        if (
            spots != [at] * wanted
            or not all(fact.objects)
            or len({*fact.objects}) < len(fact.objects)
        ):
            kind = "a spot" if at else f"{wanted} other objects, regions or the table"
            raise BadInput("bad_goal", f"In `{fact}`, {fact.relation} takes a subject and {kind}.")


def _in_words(goal: Goal) -> str:
    choices = (" or ".join(f"({_in_words(one)})" for one in choice) for choice in goal.choices)
    return "; ".join([*map(str, goal.facts), *choices, *[f"hold {goal.held}"] * bool(goal.held)])


def _fields(outcome: JobOutcome) -> Fields:
    return {"understood": outcome.understood, "steps": [str(step) for step in outcome.steps]}
