"""The steps of a schema: abstract operators with variables and features, folded into loops."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from tutee.tasks.experience import Experience
from tutee.tasks.learning.causal_links import CausalLinks
from tutee.tasks.learning.features import Features
from tutee.tasks.learning.loops import Fold, find_loops
from tutee.tasks.learning.schema import (
    Loop,
    Step,
    Way,
    argument_variable,
)
from tutee.tasks.strips import Action, Atom, ground

T = TypeVar("T")


class Generaliser:
    def __init__(
        self, experience: Experience, actions: Sequence[Action], causes: CausalLinks
    ) -> None:
        self._experience = experience
        self._actions = actions
        self._causes = causes
        self._arguments = {
            name: argument_variable(index) for index, name in enumerate(experience.arguments)
        }
        self._features = Features(experience, self._arguments)
        self._variables: dict[tuple[str, ...], str] = {}
        self._counts: Counter[str] = Counter()

        # Travel rides with the step that it leads to: a round that needs none is the same round.
        self._rounds: list[list[int]] = [[]]
        switches = experience.problem.domain.switches
        for place, action in enumerate(actions):
            if experience.hierarchy.head(action.operator):
                self._rounds[-1].append(place)
                rides = action.operator.travels or action.operator in switches
                if not rides or 0 in causes.purposes[place].values():
                    self._rounds.append([])
        self._rounds = [places for places in self._rounds if places]

    def body(self) -> tuple[Step | Loop, ...]:
        return tuple(self._unfold(find_loops([self._key(places[-1]) for places in self._rounds])))

    def _key(self, place: int) -> Hashable:
        """Steps are alike if they do the same, to the same sorts of object, for the same end."""
        action, goals = self._actions[place], self._causes.purposes[place]
        name, *kept = self._experience.hierarchy.head(action.operator) or ("",)
        names = [action.binding[parameter] for parameter in kept]
        # What a block is put on differs from round to round, and must not split the loop.
        subjects = [name for name in names if any(goal[1:2] == (name,) for goal in goals)]
        sorts = tuple(map(self._features.sort, subjects or names))
        ends = frozenset(goal[0] for goal, far in goals.items() if not far)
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
            _common([list(self._features.of(action)) for action in actions]),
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


def _common(lists: Sequence[Sequence[T]]) -> tuple[T, ...]:
    return tuple(item for item in dict.fromkeys(lists[0]) if all(item in each for each in lists))
