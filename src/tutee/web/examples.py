"""Teaching a word by arranging objects on the table."""

from __future__ import annotations

from typing import Literal

from tutee.agent.agent import Agent
from tutee.concepts.everyday import EVERYDAY
from tutee.concepts.records import read_lessons
from tutee.errors import CannotDo, TuteeError
from tutee.language.chains import concept_name
from tutee.web.actions import Manner, Notice, action
from tutee.web.shapes import View
from tutee.web.table import SeenTable


class Examples:
    def __init__(self, agent: Agent, table: SeenTable) -> None:
        self._agent, self._table = agent, table
        self._name: str | None = None
        self._anchors: int = 1
        self._chosen: list[int] = []  # the object, and then its anchors

    @action()
    def begin(self, name: str, anchors: Literal[0, 1, 2]) -> None:
        self._name, self._chosen, self._anchors = concept_name(name), [], anchors
        self._table.words.learn(name)
        if self._name in self._agent.concept_names():
            self._anchors = self._agent.concept(name).anchors

    @action(Manner.QUIET)
    def choose(self, numbers: list[int]) -> None:
        self._chosen = [*dict.fromkeys(numbers)][: self._anchors + 1]

    @action()
    def teach(self, holds: bool) -> Notice:
        self._table.look()  # a person may have arranged them just now
        if self._name is None or len(chosen := self._present()) <= self._anchors:
            raise CannotDo("no_such_object", "Click the objects that the word is about.")
        name, anchor = self._name, _anchor(chosen)
        taught = self._agent.demonstrate_concept(self._table.scene, chosen[0], name, anchor, holds)
        if taught is None:
            return Notice(f"Kept this example for the lesson on “{name}”.", undoable=True)
        return Notice(f"Learned that this is {'' if holds else 'not '}“{name}”.", undoable=True)

    @action()
    def close(self) -> None:
        self._name = None

    def view(self) -> View:
        if (name := self._name) is None:
            return {"open": False}
        agent, chosen = self._agent, self._present()
        lessons = read_lessons(agent.memory, name)
        labels = [each.label for each in lessons[-1].examples] if lessons else []
        known = name in agent.concept_names() or name in EVERYDAY
        return {
            "open": True,
            "name": self._table.words.spelled(name),
            "anchors": self._anchors,
            "chosen": chosen,
            "shown": [labels.count(True), labels.count(False)],
            "meaning": self._table.words.say(agent.concept(name).words) if known else None,
            "verdict": self._verdict(name, chosen) if known else None,
        }

    def _present(self) -> list[int]:
        seen = self._table.seen
        return [number for number in self._chosen if seen and number in seen.entities]

    def _verdict(self, name: str, chosen: list[int]) -> str | None:
        if len(chosen) <= self._anchors:
            return None
        try:
            found = self._agent.ask_concept(self._table.scene, chosen[0], name, _anchor(chosen))
        except TuteeError:  # as when the word has another number of objects by now
            return None
        return ("yes" if found.holds else "no") if found.sure else "unsure"


def _anchor(chosen: list[int]) -> str | None:
    return " and ".join(map(str, chosen[1:])) or None
