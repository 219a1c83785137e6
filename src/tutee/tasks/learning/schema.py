"""An activity schema: the method that one experience shows, for any objects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tutee.tasks.experience import Experience
from tutee.tasks.learning.goal_inference import Clause
from tutee.tasks.learning.goal_order import Precedence
from tutee.tasks.learning.scope import Scope
from tutee.tasks.strips import Atom, Operator

# One stamped proposition, or two that link an object of the step to an argument of the task.
Feature = tuple[Atom, ...]


def argument_variable(index: int) -> str:
    """No PDDL variable can be spelt like this."""
    return f"?#{index + 1}"


@dataclass(frozen=True)
class Way:
    """How a step was done with one concrete operator, in terms of that operator's parameters."""

    operator: Operator
    variables: tuple[str, ...]  # the schema's name for each parameter
    features: tuple[Feature, ...]
    achieves: tuple[Atom, ...]  # the effects that were part of the goal, every time
    serves: tuple[Atom, ...]  # the goals that it led to, where they share an object with it
    distance: int  # steps from it to such a goal
    prepared: tuple[Atom, ...]  # the preconditions that earlier steps supplied, in their order


@dataclass(frozen=True)
class Step:
    head: Atom  # the abstract operator, with the schema's variables
    ways: tuple[Way, ...]


@dataclass(frozen=True)
class Loop:
    body: tuple[Step | Loop, ...]


@dataclass(frozen=True, eq=False)
class Schema:
    experience: Experience  # with its goal, given or inferred
    body: tuple[Step | Loop, ...]
    goal: tuple[Clause, ...]
    givens: tuple[Atom, ...]  # facts that tie the goal's other objects to the task's arguments
    order: frozenset[Precedence]  # of goals that share an object
    linked_order: frozenset[Precedence]  # more often chance, so kept to only after a dead end
    scope: Scope


def steps_in(parts: Iterable[Step | Loop]) -> Iterator[Step]:
    for part in parts:
        if isinstance(part, Loop):
            yield from steps_in(part.body)
        else:
            yield part
