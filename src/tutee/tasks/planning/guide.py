"""A schema, bound to one problem: what each action costs, and the phase of each goal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tutee.tasks.experience import key_propositions
from tutee.tasks.facts import Facts, ranges_of, unify
from tutee.tasks.learning.schema import Loop, Schema, Way, argument_variable, steps_in
from tutee.tasks.planning.agenda import ready
from tutee.tasks.planning.methods import DEPARTURE, Methods
from tutee.tasks.strips import Action, Atom, Binding, Operator, Problem, ground

_FEATURE_WEIGHT = 0.05  # cost of a step's misfit with the schema's features; a step costs 1
_DISTURBANCE = 0.25  # cost of each fact that an action outside the schema deletes
_MOST_APPRAISALS = 50_000  # kept for reuse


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
        hidden = {operator for operator, head in heads.items() if head is None}
        self.familiar = hidden | {op for op, head in heads.items() if head and head[0] in names}
        self._arguments = {argument_variable(index): name for index, name in enumerate(arguments)}
        same = [("=", name, name) for name in arguments]
        self._propositions = Facts([*key_propositions(problem, hierarchy), *same])
        usable = {operator: self.ranges[operator] for operator in self.operators}
        self.methods = Methods(usable, self._ways, self.familiar, hidden, problem.domain.fluents)
        returning = [each for each in operators if each.travels or each in problem.domain.switches]
        self.easily_regained = {atom[0] for each in returning for atom in each.deletes}
        self._appraisals: dict[tuple[object, ...], Appraisal] = {}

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
