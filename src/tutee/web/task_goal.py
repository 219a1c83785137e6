"""A task's goal, said back fact by fact, so that it can be corrected."""

from __future__ import annotations

import re
from dataclasses import asdict
from string import ascii_uppercase
from typing import TYPE_CHECKING

from tutee.agent.agent import Agent
from tutee.errors import CannotDo
from tutee.jobs.words import capitalised
from tutee.memory.store import Memory
from tutee.names import canonical_name
from tutee.tasks.demonstration import Demonstration
from tutee.tasks.store import DEMONSTRATION, KIND, WATCHED, read_task
from tutee.web.actions import Notice, Offer, action
from tutee.web.shapes import View
from tutee.web.wording import Wording

if TYPE_CHECKING:
    from tutee.agent.task_goals import WatchedGoal

_CHANGED = Notice("The goal is changed.", undoable=True)


class TaskGoal:
    """An action on a fact gives its words too, so that it cannot land on another."""

    def __init__(self, agent: Agent, words: Wording) -> None:
        self._agent, self._words = agent, words
        self._name = ""
        self._just_watched: WatchedGoal | None = None
        self._shown: tuple[int | None, View] = (None, {})  # as of a revision of the memory

    @action()
    def open(self, name: str) -> None:
        self._name, self._just_watched, self._shown = canonical_name(name), None, (None, {})

    def open_watched(self, goal: WatchedGoal) -> None:
        self.open(goal.name)
        self._just_watched = goal

    @action()
    def close(self) -> None:
        self._name = ""

    @action()
    def strike(self, fact: str) -> Notice:
        self._agent.strike_fact(self._name, _number(fact, self._watched().facts))
        return _CHANGED

    @action()
    def widen(self, fact: str) -> Notice:
        self._agent.widen_fact(self._name, _number(fact, self._watched().facts))
        return _CHANGED

    @action()
    def answer(self, option: str) -> Notice:
        self._agent.answer_task_question(self._name, _number(option, self._watched().options))
        return _CHANGED

    @action()
    def add(self, words: str) -> Notice:
        self._agent.add_fact(self._name, words)
        return _CHANGED

    @action()
    def name_arrangement(self, word: str) -> Notice:
        if self._just_watched is None:
            raise CannotDo("bad_goal", "An arrangement is named right after it was watched.")
        self._agent.name_arrangement(self._just_watched, word)
        return Notice(f"Learned “{self._words.learn(word)}”, and put it in the goal.")

    @action()
    def mean(self, category: str, every: bool) -> Notice:
        self._agent.correct_task_goal(self._name, category, every=every)
        return _CHANGED

    def view(self) -> View:
        memory = self._agent.memory
        if self._name not in memory.counts(KIND, DEMONSTRATION):
            return {"open": False}
        if (revision := memory.revision(KIND)) != self._shown[0]:
            watched = _is_watched(memory, self._name)
            view = self._of_watched() if watched else self._of_recorded()
            name = self._words.spelled(self._name)
            self._shown = revision, {"open": True, "name": name, "watched": watched, **view}
        return self._shown[1]

    def _watched(self) -> WatchedGoal:
        return self._agent.task_goal(self._name)

    def _of_watched(self) -> View:
        goal, latest = self._watched(), self._just_watched

        def say(words: str) -> str:
            return self._words.say(words, of_this_table=False)

        facts = []
        for fact, wider in zip(goal.facts, goal.widenings, strict=True):
            offers = [Offer("Strike out", "goal/strike", {"fact": fact})]
            offers += (
                [Offer(say(f"I meant {wider}"), "goal/widen", {"fact": fact})] if wider else []
            )
            facts.append({"words": capitalised(say(fact)), "offers": [*map(asdict, offers)]})
        options = [Offer(say(each), "goal/answer", {"option": each}) for each in goal.options]
        return {
            "facts": facts,
            "options": [*map(asdict, options)],
            "dropped": [*map(say, latest.dropped)] if latest else [],
            "nameable": bool(latest and goal.unnamed),
        }

    def _of_recorded(self) -> View:
        shown = _latest(self._agent.memory, self._name)
        moved = {shown.participants[move.moving].category for move in shown.moves}
        facts: list[View] = [
            {"words": words, "offers": []}
            for words in goal_lines(self._agent, self._words, self._name)
        ]
        for category in sorted(filter(None, moved)):
            every, spelled = category not in shown.every, self._words.spelled(category)
            words = f"I meant {'every' if every else 'only that'} {spelled}"
            offer = Offer(words, "goal/mean", {"category": category, "every": every})
            about = rf"(Every )?{re.escape(spelled)}\b"
            for fact in facts:
                if re.match(about, fact["words"], re.IGNORECASE):
                    fact["offers"].append(asdict(offer))
        return {"facts": facts, "options": [], "dropped": [], "nameable": False}


def goal_lines(agent: Agent, words: Wording, name: str) -> list[str]:
    if _is_watched(agent.memory, name):
        lines = list(agent.task_goal(name).facts)
    else:
        shown = _latest(agent.memory, name)
        text, letters = shown.goal_in_words(), letters_of(shown)
        lettered = re.sub(
            r"this (.+?) \((\d+)\)", lambda at: f"this {at[1]} {letters[at[2]]}", text
        )
        lines = lettered.split("; ")
    said = (words.say(line, of_this_table=False) for line in lines)
    return [capitalised(re.sub(r"\bthis (?=.+? [A-Z]+\b)", "", line)) for line in said]


def letters_of(shown: Demonstration) -> dict[str, str]:
    """A task's objects get letters, since their numbers are other objects' by now."""
    return {
        number: ascii_uppercase[index % 26] * (1 + index // 26)
        for index, number in enumerate(shown.participants)
    }


def _latest(memory: Memory, name: str) -> Demonstration:
    return Demonstration.from_json(read_task(memory, name)[-1].data)


def _is_watched(memory: Memory, name: str) -> bool:
    return WATCHED in read_task(memory, name)[-1].data


def _number(meant: str, listed: tuple[str, ...]) -> int:
    if meant not in listed:
        raise CannotDo("changed_since", "The goal was changed meanwhile. Here it is now.")
    return listed.index(meant) + 1
