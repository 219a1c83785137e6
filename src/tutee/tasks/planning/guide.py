"""A schema, bound to one problem: which actions it favours, and what each is for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from tutee.tasks.experience import key_propositions
from tutee.tasks.facts import Facts, Ranges, ranges_of, unify
from tutee.tasks.learning.schema import Loop, Schema, Way, argument_variable, steps_in
from tutee.tasks.strips import Action, Atom, Binding, Operator, Problem, ground

# A step of the schema costs about 1.
DEPARTURE = 4.0  # an operator, a precondition to supply or an outcome that the schema lacks
_FEATURE_WEIGHT = 0.05
_DISTURBANCE = 0.25
_LAST_RESORT = 1e4
_MOST_APPRAISALS = 50_000  # kept for reuse
_MOST_UNBOUND_NEEDS = 6  # their subsets are tried one by one
# The prefix of the facts that list the goals which may be reached now.
READY = "ready "


def ready(goal: Atom) -> Atom:
    return (READY + goal[0], *goal[1:])


def _is_unbound(atom: Atom, effect: Atom) -> bool:
    return any(term[0] == "?" and term not in effect for term in atom[1:])


def _counts_of(operator: Operator, fluents: Collection[str]) -> set[Atom]:
    """Facts that it steps along a fixed scale beside its real work, such as a lift's load."""
    scales = [{*need[1:]} for need in operator.needs if need[0] not in fluents and len(need) == 3]
    return {
        lost
        for lost in operator.deletes
        for gained in operator.adds
        if lost[0] == gained[0] and {*lost} ^ {*gained} in scales and len(operator.deletes) > 1
    }


@dataclass(frozen=True)
class Method:
    """An operator, used for one of its effects."""

    operator: Operator
    effect: Atom
    ranges: Ranges
    bound_needs: tuple[Atom, ...]  # those that the effect's objects determine
    # The least that a match costs, and the patterns to match against the state; cheapest first.
    queries: tuple[tuple[float, tuple[Atom, ...]], ...]


class Appraisal(NamedTuple):
    action: Action
    # For each step of the schema with this operator: its cost, and the goals that it should reach.
    ways: list[tuple[float, list[Atom]]]

    def cost(self, state: set[Atom]) -> float:
        # Of the ways to get something out of the way, the one that disturbs least is best.
        astray = DEPARTURE + _DISTURBANCE * len(self.action.deletes)
        return min(
            [cost + astray * bool(aims and state.isdisjoint(aims)) for cost, aims in self.ways]
        )


class Guide:
    def __init__(self, schema: Schema, problem: Problem, arguments: Sequence[str] = ()) -> None:
        self.schema = schema
        self.problem = problem
        hierarchy = schema.experience.hierarchy
        operators = list(problem.domain.operators.values())
        self.ranges = {operator: ranges_of(operator, problem) for operator in operators}
        self.operators = [each for each in operators if all(self.ranges[each].values())]
        self._listing: dict[str, list[dict[str, None]]] = defaultdict(list)
        for objects in (objects for ranges in self.ranges.values() for objects in ranges.values()):
            for name in objects:
                self._listing[name].append(objects)
        self.ways = [way for step in steps_in(schema.body) for way in step.ways]
        self._ways: dict[Operator, list[Way]] = defaultdict(list)
        for way in self.ways:
            self._ways[way.operator].append(way)
        names = {step.head[0] for step in steps_in(schema.body)}
        heads = {operator: hierarchy.head(operator) for operator in operators}
        self._hidden = {operator for operator, head in heads.items() if head is None}
        self.familiar = self._hidden | {
            op for op, head in heads.items() if head and head[0] in names
        }
        self._arguments = {argument_variable(index): name for index, name in enumerate(arguments)}
        same = [("=", name, name) for name in arguments]
        self._propositions = Facts([*key_propositions(problem, hierarchy), *same])

        # For each operator, by precondition: what supplying it costs, and when its turn comes.
        self.tolls: dict[Operator, list[float]] = {}
        self.turns: dict[Operator, list[int]] = {}
        self.details: dict[Operator, list[bool]] = {}  # only the concrete level sees to these
        self.counts: dict[Operator, list[int]] = {}  # the preconditions that read a count
        for operator in self.operators:
            self._study_needs(operator)
        returning = [each for each in operators if each.travels or each in problem.domain.switches]
        self.easily_regained = {atom[0] for each in returning for atom in each.deletes}
        self.scarce: set[str] = set()  # predicates that some method cannot well supply again
        self._appraisals: dict[tuple[object, ...], Appraisal] = {}
        self._methods: dict[str, list[Method]] = {}

    def methods(self, predicate: str) -> list[Method]:
        if predicate not in self._methods:
            self._methods[predicate] = [
                Method(
                    operator,
                    effect,
                    self.ranges[operator],
                    tuple(need for need in operator.needs if not _is_unbound(need, effect)),
                    self._queries(operator, effect),
                )
                for operator in self.operators
                for effect in operator.effects
                if effect[0] == predicate and effect not in operator.needs
            ]
        return self._methods[predicate]

    def appraise(self, operator: Operator, binding: Binding) -> Appraisal:
        key = (operator, *[binding[parameter] for parameter in operator.parameters])
        if (known := self._appraisals.get(key)) is None:
            if len(self._appraisals) > _MOST_APPRAISALS:
                self._appraisals.clear()
            action = Action(operator, binding)
            named = {**self._arguments, **binding} if self._arguments else binding
            costs = [
                (
                    1.0 + _FEATURE_WEIGHT * min(self._misfit(way, named) - 1, 4),
                    [] if operator.travels else [ready(ground(aim, named)) for aim in way.achieves],
                )
                for way in self._ways.get(operator, ())
            ] or [(1.0 if operator in self.familiar else 1.0 + DEPARTURE, [])]
            known = self._appraisals[key] = Appraisal(action, costs)
        return known

    def used(self, action: Action) -> None:
        """Fresh objects are tried first from now on: used ones are often used up."""
        for name in action.call[1:]:
            for objects in self._listing[name]:
                objects[name] = objects.pop(name)

    def phase(self, goal: Atom) -> int:
        """A loop that reaches goals ends before the goals of later parts are taken up."""
        phase, best = 0, (0.0, 0)
        for part in self.schema.body:
            reaching = [way for step in steps_in([part]) for way in step.ways if way.achieves]
            for way in reaching:
                for effect in way.achieves:
                    if effect[0] == goal[0]:
                        binding = unify(effect, goal, self._arguments, self.ranges[way.operator])
                        if binding is not None:
                            best = max(best, (1 / self._misfit(way, binding), -phase))
            phase += isinstance(part, Loop) and bool(reaching)
        return -best[1]

    def _misfit(self, way: Way, binding: Binding) -> float:
        """The published cost: (N + 1) / (V + 1), where V of a step's N features hold."""
        verified, facts = 0, self._propositions
        for feature in way.features:
            if len(feature) == 1:
                verified += ground(feature[0], binding) in facts.atoms
            else:
                verified += next(facts.match(feature, binding, {}), None) is not None
        # The tenth lets the more specific of two steps win where all features of both hold.
        return (len(way.features) + 1.1) / (verified + 1)

    def _suppliers(self, operator: Operator, need: Atom) -> Iterator[tuple[Operator, Atom]]:
        def objects(owner: Operator, term: str) -> set[str]:
            return set(self.ranges[owner].get(term, (term,)))

        for other in self.operators:
            for effect in other.effects:
                if effect[0] == need[0] and effect not in other.needs:
                    terms = zip(need[1:], effect[1:], strict=True)
                    if all(objects(operator, own) & objects(other, its) for own, its in terms):
                        yield other, effect

    def _study_needs(self, operator: Operator) -> None:
        prepared = [need for way in self._ways.get(operator, ()) for need in way.prepared]
        tolls, turns, details = [], [], []
        counts = _counts_of(operator, self.problem.domain.fluents)
        self.counts[operator] = [index for index, n in enumerate(operator.needs) if n in counts]
        for need in operator.needs:
            suppliers = {other for other, _ in self._suppliers(operator, need)}
            travel = bool(suppliers) and all(other.travels for other in suppliers)
            usual = need in prepared or travel or operator not in self._ways
            tolls.append(1.0 if usual else 1.0 + DEPARTURE)
            # Travel comes last, since seeing to the other needs may mean going elsewhere.
            turn = prepared.index(need) if need in prepared else -1
            turns.append(len(prepared) + 1 if travel else len(prepared) if need in counts else turn)
            details.append(bool(suppliers) and suppliers <= self._hidden)
        self.tolls[operator], self.turns[operator], self.details[operator] = tolls, turns, details

    def _is_circular(self, operator: Operator, effect: Atom, need: Atom) -> float:
        """How surely nothing supplies the need, but by starting from the very effect wanted.

        It is 1 if that is certain, and less if the two agree only in some of their objects.
        """
        surety = 1.0
        for other, supply in self._suppliers(operator, need):
            names = dict(zip(supply[1:], need[1:], strict=True))
            shares = [
                sum(names.get(its) == own for its, own in zip(atom[1:], effect[1:], strict=True))
                / (len(effect) - 1)
                if effect[1:]
                else 1.0
                for atom in other.needs
                if atom[0] == effect[0]
            ]
            surety = min(surety, max(shares, default=0.0))
        return surety

    def _queries(
        self, operator: Operator, effect: Atom
    ) -> tuple[tuple[float, tuple[Atom, ...]], ...]:
        tolls = dict(zip(operator.needs, self.tolls[operator], strict=True))
        circular = {need: self._is_circular(operator, effect, need) for need in operator.needs}
        ways = self._ways.get(operator, ())
        for need in operator.needs:
            shown = any(need in way.prepared for way in ways)
            if circular[need] and need[0] != effect[0] and not shown:
                tolls[need] = _LAST_RESORT
        fixed = [need for need in operator.needs if circular[need] == 1]
        self.scarce.update(n[0] for n in tolls if n in fixed or tolls[n] == _LAST_RESORT)
        loose = [need for need in operator.needs if need not in fixed and _is_unbound(need, effect)]
        loose = loose[:_MOST_UNBOUND_NEEDS]
        base = 1.0 if operator in self.familiar else 1.0 + DEPARTURE
        aims = [
            ready(atom) for way in ways for atom in way.achieves[:1] if _is_unbound(atom, effect)
        ]
        aimed: list[tuple[float, list[Atom]]] = [(base, [aim]) for aim in dict.fromkeys(aims)]
        always = aims and not operator.travels and all(way.achieves for way in ways)
        aimed.append((base + (DEPARTURE if always else 0.0), []))
        queries = [
            (cost + sum(tolls[need] for need in loose if need not in held), (*fixed, *held, *aim))
            for cost, aim in aimed
            for count in range(len(loose), -1, -1)
            for held in combinations(loose, count)
        ]
        return tuple(sorted(queries, key=lambda query: query[0]))
