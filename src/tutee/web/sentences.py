"""A job from one typed sentence. Each of its steps is confirmed like any other move."""

from __future__ import annotations

from collections.abc import Callable

from tutee.agent.agent import Agent
from tutee.concepts.everyday import EVERYDAY
from tutee.language.meaning import Meaning, Question
from tutee.web.actions import Manner, Notice, action
from tutee.web.gate import Gate
from tutee.web.shapes import View
from tutee.web.table import SeenTable


class Sentences:
    def __init__(
        self, agent: Agent, table: SeenTable, gate: Gate, publish: Callable[[], None]
    ) -> None:
        self._agent, self._table, self._gate, self._publish = agent, table, gate, publish
        self._understood = ""

    @action(Manner.REQUEST)
    def do(self, sentence: str) -> Notice:
        try:
            outcome = self._agent.do(
                self._table.cell, sentence, which=self._ask, on_understood=self._say_back
            )
        finally:
            self._understood = ""
        return Notice(f"Understood: {outcome.understood}\n{outcome.words}", not outcome.unsure)

    def view(self) -> View:
        everyday = [name for name in EVERYDAY if name != "between"]  # the panel takes one anchor
        return {
            "understood": self._understood,
            "everyday": [{"name": name, "needs_anchor": name != "upright"} for name in everyday],
        }

    def _ask(self, question: Question) -> int:
        self._table.look()
        self._publish()
        roles = dict.fromkeys(question.candidates if question.of_objects else (), "anchor")
        return self._gate.choose(question.words, question.candidates, roles=roles)

    def _say_back(self, meaning: Meaning) -> None:
        self._understood = " ".join([meaning.understood, *(one.words for one in meaning.unsure)])
        self._publish()
