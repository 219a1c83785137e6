"""Following a schema: one goal after another, in its order, until all are settled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn

from tutee.tasks.learning.goal_order import Precedence, bottom_up, precedences
from tutee.tasks.planning.abstract_level import Outline, Outliner
from tutee.tasks.planning.agenda import Agenda
from tutee.tasks.planning.concrete_level import Refiner
from tutee.tasks.planning.guide import Guide
from tutee.tasks.planning.next_goal import GoalChooser
from tutee.tasks.planning.routes import Routes
from tutee.tasks.planning.search import search_nearby
from tutee.tasks.strips import Action, Atom

_MOST_RESTARTS = 8
_MOST_RETURNS = 8  # to a goal that keeps being undone


@dataclass(frozen=True)
class Strategy:
    abstract: bool = False  # leave what the hierarchy hides to the concrete level
    waves: bool = False  # take all goals through one stage before the next: collect, then deliver
    linked: bool = False  # keep the order of goals whose objects are linked, as tiles in a row
    hoard: bool = False  # take each step that is on offer, as there may be no way back
    searching: bool = False  # reach each goal by a search among a few objects


def strategies_for(guide: Guide) -> Iterator[Strategy]:
    """Those that give the shortest plans come first, and the most robust last."""
    layered = any(need.is_detail for needs in guide.methods.needs.values() for need in needs)
    staged = any(way.distance and not way.operator.travels for way in guide.ways)
    if staged and any(operator.travels for operator in guide.operators):
        yield Strategy(abstract=layered, waves=True)
    if layered:
        yield Strategy(abstract=True)
    yield Strategy()
    if guide.schema.linked_order:
        yield Strategy(linked=True)
    yield Strategy(hoard=True)
    yield Strategy(searching=True)


@dataclass
class _Lessons:
    """What this problem shows about the order of goals, beyond what the experience did."""

    order: set[Precedence]
    phases: dict[Atom, int]
    assumed: set[Precedence]  # rules that stand only until the problem contradicts them
    moved: set[object] = field(default_factory=set)  # sorts of goal that changed their phase

    def reverse(self, refuted: set[Precedence]) -> NoReturn:
        self.assumed -= refuted
        self.order = self.order - refuted | {rule.reversed() for rule in refuted}
        raise _Restart


class _Restart(Exception):
    pass


def follow(
    guide: Guide, routes: Routes, strategy: Strategy, deadline: float
) -> list[Action] | None:
    """None if the schema leads to a dead end."""
    phases = {goal: guide.phase(goal) for goal in guide.problem.goal}
    assumed = bottom_up(guide.problem, guide.schema.order)
    lessons = _Lessons({*guide.schema.order, *assumed}, phases, assumed)
    if strategy.linked:
        lessons.order |= guide.schema.linked_order
    for _ in range(_MOST_RESTARTS):
        try:
            return _Attempt(guide, routes, lessons, strategy, deadline).run()
        except _Restart:
            continue
    return None


class _Attempt:
    def __init__(
        self, guide: Guide, routes: Routes, lessons: _Lessons, strategy: Strategy, deadline: float
    ) -> None:
        self._guide = guide
        self._lessons = lessons
        self._agenda = Agenda(guide.problem, lessons.order)
        outliner = Outliner(guide, routes, self._agenda, deadline, strategy.abstract)
        self._refiner = Refiner(guide, routes, self._agenda, outliner, strategy.hoard)
        self._waves = strategy.waves
        self._searching = strategy.searching
        self._deadline = deadline
        self._chooser = GoalChooser(routes, self._agenda, outliner, self._refiner, strategy.waves)

    def run(self) -> list[Action] | None:
        agenda = self._agenda
        returns: Counter[Atom] = Counter()
        while agenda.due:
            goal, outline = self._chooser.choose(self._lessons.phases)
            if self._waves and outline and not self._suits_waves(goal, outline):
                return None
            settled = set(agenda.settled)
            returns[goal] += 1
            if not outline and self._lessons.assumed:
                self._lessons.reverse(set(self._lessons.assumed))
            if not outline or not self._achieve(goal, outline):
                # Other goals may have used up what this one needs.
                if agenda.plan and self._move_sort(goal, min(self._lessons.phases.values()) - 1):
                    raise _Restart
                return None
            if returns[goal] > _MOST_RETURNS * (1 + self._waves):
                return None
            for undone in sorted(settled - agenda.settled):
                self._learn_order(goal, undone)
        return agenda.plan

    def _achieve(self, goal: Atom, outline: Outline) -> bool:
        if self._searching and (
            steps := search_nearby(self._guide, self._agenda, goal, outline, self._deadline)
        ):
            for step in steps:
                self._agenda.do(step)
            return True
        return self._refiner.achieve(goal, outline, self._waves)

    def _suits_waves(self, goal: Atom, outline: Outline) -> bool:
        """Not if room must be made by finishing another goal, or if no goal has stages."""
        steps = [step for step in outline.suppliers.values() if not step.operator.travels]
        crowded = self._chooser.crowded or any(
            atom in self._agenda.due and goal not in step.adds
            for step in steps
            for atom in step.adds
        )
        return not crowded and (len(steps) > 1 or bool(self._agenda.plan))

    def _learn_order(self, goal: Atom, undone: Atom) -> None:
        order = self._lessons.order
        if refuted := self._lessons.assumed.intersection(precedences(undone, goal)):
            self._lessons.reverse(refuted)
        rules = {rule for rule in precedences(goal, undone) if not {rule, rule.reversed()} & order}
        if self._sort_of(goal) != self._sort_of(undone) and not rules:
            if self._move_sort(undone, max(self._lessons.phases.values()) + 1):
                raise _Restart
        elif rules:
            order |= rules
            raise _Restart

    def _sort_of(self, goal: Atom) -> object:
        problem = self._guide.problem
        return goal[0], *((problem.objects[name], problem.marks[name]) for name in goal[1:])

    def _move_sort(self, goal: Atom, phase: int) -> bool:
        """Put all goals like this one in another phase, if that is new and changes anything."""
        lessons, sort = self._lessons, self._sort_of(goal)
        alike = [other for other in lessons.phases if self._sort_of(other) == sort]
        if sort in lessons.moved or len(alike) == len(lessons.phases):
            return False
        lessons.moved.add(sort)
        lessons.phases.update(dict.fromkeys(alike, phase))
        return True
