"""A job from one typed sentence. Each of its steps is confirmed like any other move."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tutee.agent.agent import Agent
from tutee.concepts.everyday import EVERYDAY
from tutee.errors import CannotDo, TuteeError
from tutee.language.meaning import Question
from tutee.web.actions import Manner, Notice, action
from tutee.web.gate import CALM_ENDS, Gate
from tutee.web.motion import Motion
from tutee.web.recording import Recording
from tutee.web.shapes import View
from tutee.web.table import SeenTable


class Sentences:
    def __init__(
        self,
        agent: Agent,
        table: SeenTable,
        gate: Gate,
        motion: Motion,
        recording: Recording,
        publish: Callable[[], None],
    ) -> None:
        self._agent, self._table, self._gate = agent, table, gate
        self._motion, self._recording, self._publish = motion, recording, publish
        self._understood: list[str] = []
        self._asked = False

    @action(Manner.REQUEST)
    def do(self, sentence: str) -> Notice:
        cell, words, motion = self._table.cell, self._table.words, self._motion
        self._asked = False
        try:
            job = self._agent.begin_job(cell, sentence, which=partial(self._ask, sentence))
        except TuteeError as error:
            return Notice(words.of_error(error, typed=sentence), error.reason in CALM_ENDS)
        doubts = [doubt.words for doubt in job.meaning.unsure]
        self._understood = [*map(words.say, [job.meaning.understood, *doubts])]
        self._publish()
        try:
            with motion.following(lambda: job):
                # While the person was asked, the table may have changed.
                world = None if self._asked else job.world
                outcome = self._agent.carry_out_job(cell, job, world=world)
                if outcome.steps and not outcome.moved:
                    motion.preview(job)
        except CannotDo as error:
            steps = motion.checklist(job.done, job.planned) if job.done else []
            return Notice(words.of_error(error), error.reason in CALM_ENDS, steps=steps)
        finally:
            self._understood = []
        verdict = outcome.verdict + self._recording.remark(added=bool(job.placements))
        lines = [verdict, *(f"On the way: {failure}" for failure in outcome.failures)]
        if not outcome.moved:
            lines.insert(0, f"Understood: {outcome.understood}")
        return Notice("\n".join(lines), not outcome.unsure, steps=motion.checklist(job.done, []))

    def view(self) -> View:
        everyday = [name for name in EVERYDAY if name != "between"]  # the panel takes one anchor
        return {
            "understood": self._understood,
            "everyday": [{"name": name, "anchors": int(name != "upright")} for name in everyday],
        }

    def _ask(self, sentence: str, question: Question) -> int:
        self._asked = True
        self._table.look()
        self._publish()
        say = self._table.words.say
        roles = dict.fromkeys(question.candidates if question.of_objects else (), "anchor")
        options = {number: say(words) for number, words in question.candidates.items()}
        return self._gate.choose(say(question.words, typed=sentence), options, roles=roles)
