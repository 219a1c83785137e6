"""What a lab would script: each fact in turn, and again while some are false.

It has tutee's own reading of the sentence, its pick-and-place with all retries, and its verdicts.
"""

from __future__ import annotations

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.concepts.relation import SURE
from tutee.errors import CannotDo
from tutee.goals.facts import Fact, Goal
from tutee.motion.step import Step

_PASSES = 3


def do_in_order(agent: Agent, cell: Cell, sentence: str) -> None:
    world = cell.survey(home=True)
    for stage in agent.reading.understand(world, sentence).stages:
        facts, failure = _facts(stage(world)), None
        for _ in range(_PASSES):
            for fact in facts:
                if agent.jobs.score(world, fact) <= SURE:
                    try:
                        agent.placing.take_step(cell, world, Step(fact.subject, (fact,)))
                    except CannotDo as error:
                        failure = error
                    world = cell.survey(home=True)
        if any(agent.jobs.score(world, fact) <= 0.5 for fact in facts):
            raise failure or CannotDo("not_achieved", "A fact keeps being undone.")


def _facts(goal: Goal) -> list[Fact]:
    return [*goal.facts, *(fact for choice in goal.choices for fact in _facts(choice[0]))]
