"""From one experience to a schema: goal, abstraction, features, loops, variables and scope."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import TypeVar

from tutee.errors import BadInput, Unknown
from tutee.tasks.causes import Causes
from tutee.tasks.experience import STATIC, Experience, key_propositions
from tutee.tasks.goals import generalise, relating
from tutee.tasks.loops import Fold, find_loops
from tutee.tasks.order import Precedence, links_in, precedences
from tutee.tasks.schema import (
    Feature,
    Loop,
    Schema,
    Step,
    Way,
    argument_variable,
)
from tutee.tasks.scope import Scope
from tutee.tasks.strips import Action, Atom, Problem, ground, validate

MOST_STEPS = 2000

T = TypeVar("T")


def learn(experience: Experience) -> Schema:
    if len(experience.plan) > MOST_STEPS:
        raise BadInput(
            "too_large", f"An experience may have {MOST_STEPS} steps. A small one teaches as much."
        )
    for name in experience.arguments:
        if name not in experience.problem.objects:
            raise Unknown("object", name, experience.problem.objects)
    actions = validate(experience.problem, experience.plan)
    if not actions:
        raise BadInput("empty_plan", "The plan has no steps, so there is nothing to learn from.")
    inferred, givens = _infer_goal(experience, actions)
    problem = replace(experience.problem, goal=experience.problem.goal or inferred)
    if not problem.goal:
        raise BadInput("no_goal", "The plan changes nothing that could be a goal. State the goal.")
    experience = replace(experience, problem=problem)
    causes = Causes.of(problem, actions)
    return Schema(
        experience,
        _Generaliser(experience, actions, causes).body(),
        generalise(problem.goal, problem.objects, experience.arguments),
        givens,
        *_order_of_goals(problem, causes.reached),
        Scope.of(problem, experience.hierarchy),
    )


def _infer_goal(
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
    facts = relating(lasting, experience.arguments) if experience.arguments else lasting
    goal = tuple(atom for atom in facts if atom not in init and experience.hierarchy.fact(atom))
    return goal, tuple(atom for atom in facts if atom in init and len(experience.arguments) > 1)


def _order_of_goals(
    problem: Problem, reached: dict[Atom, int]
) -> tuple[frozenset[Precedence], frozenset[Precedence]]:
    """The orders that the experience never broke: of goals that share an object, or link two."""
    links = links_in(problem)
    seen = {
        rule
        for first, second in combinations(sorted(reached, key=reached.__getitem__), 2)
        if reached[first] < reached[second]
        for rule in precedences(first, second, links)
    }
    kept = frozenset(rule for rule in seen if rule.reversed() not in seen)
    linked = frozenset(rule for rule in kept if rule.link)
    return kept - linked, linked


class _Generaliser:
    def __init__(self, experience: Experience, actions: Sequence[Action], causes: Causes) -> None:
        self._experience = experience
        self._actions = actions
        self._causes = causes
        self._arguments = {
            name: argument_variable(index) for index, name in enumerate(experience.arguments)
        }
        self._facts_about: dict[str, list[Atom]] = defaultdict(list)
        for atom in key_propositions(experience.problem, experience.hierarchy):
            for name in dict.fromkeys(atom[1:]):
                self._facts_about[name].append(atom)
        self._variables: dict[tuple[str, ...], str] = {}
        self._counts: Counter[str] = Counter()

        # Travel rides with the step that it leads to: a round that needs none is the same round.
        self._rounds: list[list[int]] = [[]]
        for place, action in enumerate(actions):
            if experience.hierarchy.head(action.operator):
                self._rounds[-1].append(place)
                if not action.operator.travels or 0 in causes.purposes[place].values():
                    self._rounds.append([])
        self._rounds = [places for places in self._rounds if places]

    def body(self) -> tuple[Step | Loop, ...]:
        return tuple(self._unfold(find_loops([self._key(places[-1]) for places in self._rounds])))

    def _key(self, place: int) -> Hashable:
        """Steps are alike if they do the same, to the same sorts of object, for the same end."""
        action = self._actions[place]
        name, *kept = self._experience.hierarchy.head(action.operator) or ("",)
        sorts = tuple(
            frozenset(
                atom[0]
                for atom in self._facts_about[action.binding[parameter]]
                if len(atom) == 2 and atom[0].startswith(STATIC)
            )
            for parameter in kept
        )
        ends = frozenset(goal[0] for goal, far in self._causes.purposes[place].items() if not far)
        return name, sorts, ends

    def _unfold(self, folds: Iterable[Fold]) -> Iterator[Step | Loop]:
        for fold in folds:
            if fold.body:
                yield Loop(tuple(self._unfold(fold.body)))
                continue
            rounds = [self._rounds[index] for index in fold.places]
            travel: dict[str, list[int]] = defaultdict(list)
            for places in rounds:
                names = {self._actions[place].operator.name: place for place in places[:-1]}
                for name, place in names.items():
                    travel[name].append(place)
            yield from map(self._step, travel.values())
            yield self._step([places[-1] for places in rounds])

    def _step(self, places: Sequence[int]) -> Step:
        by_operator = defaultdict(list)
        for place in places:
            by_operator[self._actions[place].operator].append(place)
        ways = tuple(map(self._way, by_operator.values()))
        operator = ways[0].operator
        names = dict(zip(operator.parameters, ways[0].variables, strict=True))
        return Step(ground(self._experience.hierarchy.head(operator) or (), names), ways)

    def _way(self, places: Sequence[int]) -> Way:
        actions = [self._actions[place] for place in places]
        operator = actions[0].operator
        reached, purposes = self._causes.reached, self._causes.purposes
        achieves = [
            effect
            for effect in operator.effects
            if all(reached.get(ground(effect, self._actions[at].binding)) == at for at in places)
        ]
        serves = [self._served(place) for place in places]
        prepared = [
            need
            for place, action in zip(places, actions, strict=True)
            for _, need in sorted(
                (self._causes.suppliers[place][atom], need)
                for need, atom in zip(operator.needs, action.needs, strict=True)
                if atom in self._causes.suppliers[place]
            )
        ]
        return Way(
            operator,
            tuple(
                self._variable([action.binding[parameter] for action in actions])
                for parameter in operator.parameters
            ),
            _common([list(self._features(action)) for action in actions]),
            tuple(achieves),
            tuple(achieves) or _common(serves) or tuple(dict.fromkeys(chain(*serves))),
            min(min(purposes[place].values(), default=len(self._actions)) for place in places),
            tuple(dict.fromkeys(prepared)),
        )

    def _variable(self, names: Sequence[str]) -> str:
        """One variable for each object, or for each series of objects that a loop runs through."""
        series = tuple(names) if len(set(names)) > 1 else (names[0],)
        if series[0] in self._arguments and len(series) == 1:
            return self._arguments[series[0]]
        if series not in self._variables:
            kind = self._experience.problem.objects[names[0]]
            self._counts[kind] += 1
            self._variables[series] = f"?{kind}{self._counts[kind]}"
        return self._variables[series]

    def _served(self, place: int) -> list[Atom]:
        """The step's goals, as far as the objects that it changes name them."""
        action = self._actions[place]
        changed = {term for atom in action.operator.adds for term in atom[1:]}
        own = {
            name: parameter for parameter, name in action.binding.items() if parameter in changed
        }
        return [
            (goal[0], *(own.get(name, f"?_{index}") for index, name in enumerate(goal[1:])))
            for goal in self._causes.purposes[place]
            if not own.keys().isdisjoint(goal[1:])
        ]

    def _features(self, action: Action) -> Iterator[Feature]:
        kept = (self._experience.hierarchy.head(action.operator) or ())[1:]
        own = {action.binding[parameter]: parameter for parameter in kept}
        named = {**self._arguments, **own}
        for name in own:
            if name in self._arguments:
                yield (("=", own[name], self._arguments[name]),)
            for atom in self._facts_about[name]:
                strangers = {other for other in atom[1:] if other not in named}
                if not strangers:
                    yield (ground(atom, named),)
                elif len(strangers) == 1 and len(atom) == 3:
                    link = strangers.pop()
                    linked = {**named, link: "?_"}
                    for onward in self._facts_about[link]:
                        ends = {*onward[1:]} - {link}
                        if onward != atom and ends and ends <= self._arguments.keys():
                            yield ground(atom, linked), ground(onward, linked)


def _common(lists: Sequence[Sequence[T]]) -> tuple[T, ...]:
    return tuple(item for item in dict.fromkeys(lists[0]) if all(item in each for each in lists))
