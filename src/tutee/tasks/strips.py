"""Typed STRIPS: domains, problems, actions, and the check that a plan is valid."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tutee.errors import BadInput

# A predicate and its terms. A variable starts with `?`, and a negated predicate with NOT.
Atom = tuple[str, ...]
# An operator's name and its objects.
Call = tuple[str, ...]
Binding = dict[str, str]

NOT = "not "
ANY_TYPE = "object"


def negate(atom: Atom) -> Atom:
    predicate = atom[0]
    return (predicate[len(NOT) :] if predicate.startswith(NOT) else NOT + predicate, *atom[1:])


def holds(atom: Atom, state: Collection[Atom]) -> bool:
    return negate(atom) not in state if atom[0].startswith(NOT) else atom in state


def ground(atom: Atom, binding: Mapping[str, str]) -> Atom:
    return tuple(map(binding.get, atom, atom))


def spell(atom: Atom) -> str:
    if atom[0].startswith(NOT):
        return f"(not {spell(negate(atom))})"
    return f"({' '.join(atom)})"


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    parameters: tuple[str, ...]
    types: tuple[tuple[str, ...], ...]  # each parameter may be of any of its types
    needs: tuple[Atom, ...]
    adds: tuple[Atom, ...]
    deletes: tuple[Atom, ...]

    @cached_property
    def effects(self) -> tuple[Atom, ...]:
        return self.adds + tuple(negate(atom) for atom in self.deletes if atom not in self.adds)

    @cached_property
    def travels(self) -> bool:
        """Whether all that it gives up is where something was, as driving or turning does."""
        lost = [atom for atom in self.deletes if atom not in self.adds]
        gained = {atom[0] for atom in self.adds}
        return len(lost) == 1 and lost[0] in self.needs and lost[0][0] in gained


class Action:
    """An operator with its objects."""

    __slots__ = ("adds", "binding", "call", "deletes", "needs", "operator")

    def __init__(self, operator: Operator, binding: Binding) -> None:
        get = binding.get
        self.operator = operator
        self.binding = binding
        self.call: Call = (operator.name, *[binding[name] for name in operator.parameters])
        self.needs = [tuple(map(get, atom, atom)) for atom in operator.needs]
        self.adds = [tuple(map(get, atom, atom)) for atom in operator.adds]
        deletes = [tuple(map(get, atom, atom)) for atom in operator.deletes]
        self.deletes = [atom for atom in deletes if atom not in self.adds]

    def breaks(self, atom: Atom) -> bool:
        return negate(atom) in self.adds if atom[0].startswith(NOT) else atom in self.deletes

    def apply(self, state: set[Atom]) -> None:
        state.difference_update(self.deletes)
        state.update(self.adds)


@dataclass(frozen=True, eq=False)
class Domain:
    name: str
    parents: Mapping[str, str]  # of types
    constants: Mapping[str, str]  # name to type
    predicates: Mapping[str, int]  # name to arity
    operators: Mapping[str, Operator]

    @cached_property
    def fluents(self) -> frozenset[str]:
        """The predicates that some operator changes."""
        changed = (atom for each in self.operators.values() for atom in each.adds + each.deletes)
        return frozenset(atom[0] for atom in changed)

    @cached_property
    def switches(self) -> frozenset[Operator]:
        """Operators that only swap one fact for another, which one more swaps back: open, shut."""
        swaps = {
            each: (each.deletes[0][0], each.adds[0][0])
            for each in self.operators.values()
            if len(each.adds) == len(each.deletes) == 1
            if [need for need in each.needs if need[0] in self.fluents] == [*each.deletes]
        }
        return frozenset(each for each, swap in swaps.items() if swap[::-1] in swaps.values())

    def lineage(self, kind: str) -> list[str]:
        line = [kind]
        while (parent := self.parents.get(line[-1], ANY_TYPE)) not in line:
            line.append(parent)
        return line

    def to_json(self) -> dict[str, Any]:
        operators = [
            {field: getattr(operator, field) for field in Operator.__dataclass_fields__}
            for operator in self.operators.values()
        ]
        return {
            "name": self.name,
            "parents": dict(self.parents),
            "constants": dict(self.constants),
            "predicates": dict(self.predicates),
            "operators": operators,
        }

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Domain:
        operators = {
            fields["name"]: Operator(**{key: as_tuples(value) for key, value in fields.items()})
            for fields in data["operators"]
        }
        return Domain(**{**data, "operators": operators})


@dataclass(frozen=True, eq=False)
class Problem:
    domain: Domain
    objects: Mapping[str, str]  # name to type, the domain's constants included
    init: tuple[Atom, ...]
    goal: tuple[Atom, ...]

    @cached_property
    def start(self) -> tuple[Atom, ...]:
        """The initial state, in which equality is one more fact."""
        return self.init + tuple(("=", name, name) for name in self.objects)

    @cached_property
    def marks(self) -> dict[str, frozenset[str]]:
        """For each object, its unary facts that never change."""
        marks = dict.fromkeys(self.objects, frozenset[str]())
        for atom in self.init:
            if len(atom) == 2 and atom[0] not in self.domain.fluents:
                marks[atom[1]] |= {atom[0]}
        return marks

    def objects_of(self, kinds: Iterable[str]) -> list[str]:
        wanted = set(kinds)
        fitting = {
            kind for kind in set(self.objects.values()) if wanted & {*self.domain.lineage(kind)}
        }
        return [name for name, kind in self.objects.items() if kind in fitting]


def as_tuples(value: Any) -> Any:
    """JSON gives lists where tuples went in."""
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


def validate(problem: Problem, plan: Sequence[Call]) -> list[Action]:
    """Run the plan from the initial state. An invalid one is refused with the step that fails."""
    state = set(problem.start)
    actions = []
    for number, call in enumerate(plan, 1):
        fault = _fault_of_call(problem, call)
        if not fault:
            operator = problem.domain.operators[call[0]]
            action = Action(operator, dict(zip(operator.parameters, call[1:], strict=True)))
            unmet = [spell(atom) for atom in action.needs if not holds(atom, state)]
            fault = f"it needs {' and '.join(unmet)}, which is false by then" if unmet else ""
        if fault:
            raise BadInput(
                "invalid_plan", f"Step {number}, {spell(call)}, fails: {fault}.", step=number
            )
        action.apply(state)
        actions.append(action)
    unmet = [spell(atom) for atom in problem.goal if not holds(atom, state)]
    if unmet:
        raise BadInput(
            "invalid_plan",
            f"The plan ends after step {len(plan)} without reaching the goal: "
            f"{' '.join(unmet[:5])} is still false. Add the missing steps.",
            step=len(plan) + 1,
        )
    return actions


def _fault_of_call(problem: Problem, call: Call) -> str:
    domain = problem.domain
    operator = domain.operators.get(call[0])
    if operator is None:
        return f"the domain has no such action (it has {', '.join(domain.operators)})"
    if len(call) - 1 != len(operator.parameters):
        return f"{operator.name} takes {len(operator.parameters)} objects"
    for name, kinds in zip(call[1:], operator.types, strict=True):
        kind = problem.objects.get(name)
        if kind is None:
            return f"the problem has no object {name}"
        if kind not in kinds and not {*kinds} & {*domain.lineage(kind)}:
            return f"{name} is a {kind}, not a {' or '.join(kinds)}"
    return ""
