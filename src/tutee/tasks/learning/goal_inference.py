"""Goal inference: what an experience was for, and what that means among other objects."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from tutee.tasks.experience import Experience
from tutee.tasks.strips import Action, Atom


@dataclass(frozen=True)
class Term:
    """One object of the experience or, without a name, every object of a kind."""

    kind: str
    name: str | None = None


@dataclass(frozen=True)
class Clause:
    predicate: str
    terms: tuple[Term, ...]


def infer_goal(
    experience: Experience, actions: Sequence[Action]
) -> tuple[tuple[Atom, ...], tuple[Atom, ...]]:
    """What the plan made true about the task's arguments, and the standing facts between them."""
    init = experience.problem.init
    end: dict[Atom, bool] = dict.fromkeys(init, False)
    for action in actions:
        for atom in action.deletes:
            end.pop(atom, None)
        end.update(dict.fromkeys(action.adds, action.operator.travels))
    # Where the travelling happened to end is no part of a goal.
    lasting = [atom for atom, travelled in end.items() if not travelled] or list(end)
    facts = _relating(lasting, experience.arguments) if experience.arguments else lasting
    goal = tuple(atom for atom in facts if atom not in init and experience.hierarchy.fact(atom))
    return goal, tuple(atom for atom in facts if atom in init and len(experience.arguments) > 1)


def _relating(end: Sequence[Atom], arguments: Sequence[str]) -> list[Atom]:
    """The facts about a lone argument, or the shortest chain of facts between each pair."""
    if len(arguments) == 1:
        return [atom for atom in end if arguments[0] in atom[1:]]
    found: list[Atom] = []
    for first, second in combinations(arguments, 2):
        direct = [atom for atom in end if first in atom[1:] and second in atom[1:]]
        found += direct or _chain(end, first, second)
    return list(dict.fromkeys(found))


def _chain(facts: Sequence[Atom], first: str, second: str) -> list[Atom]:
    chains: dict[str, list[Atom]] = {first: []}
    frontier = deque([first])
    while frontier and second not in chains:
        near = frontier.popleft()
        for atom in facts:
            if len(atom) == 3 and near in atom[1:]:
                far = atom[2] if atom[1] == near else atom[1]
                if far not in chains:
                    chains[far] = [*chains[near], atom]
                    frontier.append(far)
    return chains.get(second, [])


def generalise(
    goal: Sequence[Atom], kinds: Mapping[str, str], particular: Collection[str] = ()
) -> tuple[Clause, ...]:
    """Say "every cup" where the goal treats all cups alike, and there are at least two.

    The objects in `particular`, such as the task's arguments, always stand for themselves.
    """
    members = defaultdict(set)
    for name, kind in kinds.items():
        members[kind].add(name)
    wanted = set(goal)
    clauses: dict[Clause, None] = {}
    for atom in goal:
        terms = [Term(kinds[name], name) for name in atom[1:]]
        for place, name in enumerate(atom[1:], 1):
            alike = members[kinds[name]] - {*atom[1:place], *atom[place + 1 :]}
            variants = ((*atom[:place], other, *atom[place + 1 :]) for other in alike)
            if len(alike) > 1 and alike.isdisjoint(particular) and wanted.issuperset(variants):
                terms[place - 1] = Term(kinds[name])
                break
        clauses[Clause(atom[0], tuple(terms))] = None
    return tuple(clauses)


def instantiate(
    clauses: Iterable[Clause], members: Mapping[str, Sequence[str]], stands_for: Mapping[str, str]
) -> tuple[Atom, ...]:
    """The goal here. `members` gives each kind's objects, and `stands_for` the particular ones."""
    goal = [
        (clause.predicate, *names)
        for clause in clauses
        for names in product(
            *(
                members.get(term.kind, ()) if term.name is None else [stands_for[term.name]]
                for term in clause.terms
            )
        )
        if len(set(names)) == len(names)
    ]
    return tuple(dict.fromkeys(goal))
