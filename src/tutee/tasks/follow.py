"""Following a schema: one goal after another, in its order, until all are settled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, islice
from math import inf

from tutee.tasks.agenda import Agenda
from tutee.tasks.guide import Guide
from tutee.tasks.order import Precedence, precedences
from tutee.tasks.outline import Outline, Outliner
from tutee.tasks.refine import Refiner
from tutee.tasks.routes import Routes
from tutee.tasks.strips import Action, Atom

_MOST_RESTARTS = 8
_MOST_RETURNS = 8  # to a goal that keeps being undone
_MOST_BEGUN = 12  # goals under way that are compared for being next
_MOST_EFFORT = 60  # actions that are looked at to choose the next goal
_TIE = 0.5  # costs closer than this differ only by features


@dataclass(frozen=True)
class Manner:
    abstract: bool = False  # leave what the hierarchy hides to the concrete level
    waves: bool = False  # take all goals through one stage before the next: collect, then deliver
    linked: bool = False  # keep the order of goals whose objects are linked, as tiles in a row
    hoard: bool = False  # take each step that is on offer, as there may be no way back


@dataclass
class _Lessons:
    """What this problem shows about the order of goals, beyond what the experience did."""

    order: set[Precedence]
    phases: dict[Atom, int]
    moved: set[object] = field(default_factory=set)


class _Restart(Exception):
    pass


def follow(guide: Guide, routes: Routes, manner: Manner, deadline: float) -> list[Action] | None:
    """None if the schema leads to a dead end."""
    phases = {goal: guide.phase(goal) for goal in guide.problem.goal}
    lessons = _Lessons(set(guide.schema.order), phases)
    if manner.linked:
        lessons.order |= guide.schema.linked_order
    for _ in range(_MOST_RESTARTS):
        try:
            return _Attempt(guide, routes, lessons, manner, deadline).run()
        except _Restart:
            continue
    return None


class _Attempt:
    def __init__(
        self, guide: Guide, routes: Routes, lessons: _Lessons, manner: Manner, deadline: float
    ) -> None:
        self._guide = guide
        self._lessons = lessons
        self._agenda = Agenda(guide.problem, lessons.order)
        self._outliner = Outliner(guide, routes, self._agenda, deadline, manner.abstract)
        self._refiner = Refiner(guide, routes, self._agenda, self._outliner, manner.hoard)
        self._waves = manner.waves
        self._work_left: dict[Atom, int] = {}
        self._usual_cost = 0.0
        self._least_costs: dict[str, float] = {}  # by predicate
        self._travels = any(operator.travels for operator in guide.operators)
        self._outlines: dict[Atom, Outline | None] = {}  # from the present state

    def run(self) -> list[Action] | None:
        agenda = self._agenda
        returns: Counter[Atom] = Counter()
        while agenda.due:
            goal, outline = self._next_goal()
            if self._waves and outline and not self._suits_waves(goal, outline):
                return None
            settled = set(agenda.settled)
            returns[goal] += 1
            if not outline or not self._refiner.achieve(goal, outline, self._waves):
                # Other goals may have used up what this one needs.
                if agenda.plan and self._move_sort(goal, min(self._lessons.phases.values()) - 1):
                    raise _Restart
                return None
            self._work_left.pop(goal, None)
            if returns[goal] > _MOST_RETURNS * (1 + self._waves):
                return None
            for undone in sorted(settled - agenda.settled):
                self._learn_order(goal, undone)
        return agenda.plan

    def _next_goal(self) -> tuple[Atom, Outline | None]:
        """The cheapest goal of the present phase. Those at hand or under way are tried first."""
        due, phases = self._agenda.due, self._lessons.phases
        phase = min(map(phases.__getitem__, due))
        goals = {goal: None for goal in due if phases[goal] == phase}
        self._outlines.clear()
        if self._waves:
            goals = self._hindmost(goals)
        if len(goals) > 1 and not self._waves:
            begun = self._refiner.begun = {
                goal: None for goal in self._refiner.begun if goal in due
            }
            at_hand = self._refiner.goals_at_hand(3 if self._travels else 24)
            near = chain(at_hand, islice(begun, _MOST_BEGUN))
            goal, outline = self._cheapest(filter(goals.__contains__, near), 1.0)
            if outline:
                return goal, outline
        # Looking stops at a goal as cheap as the last one, or a long list would be read each time.
        goal, outline = self._cheapest(goals, self._usual_cost)
        self._usual_cost = outline.cost if outline else 0.0
        return goal, outline

    def _suits_waves(self, goal: Atom, outline: Outline) -> bool:
        """Not if room must be made by finishing another goal, or if no goal has stages."""
        steps = [step for step in outline.suppliers.values() if not step.operator.travels]
        crowded = any(
            atom in self._agenda.due and goal not in step.adds
            for step in steps
            for atom in step.adds
        )
        return not crowded and (len(steps) > 1 or bool(self._agenda.plan))

    def _hindmost(self, goals: Iterable[Atom]) -> dict[Atom, None]:
        left, begun = self._work_left, self._refiner.begun
        for goal in goals:
            if goal in begun or goal not in left:
                outline = self._outlines[goal] = self._outliner.outline(goal)
                left[goal] = outline.work if outline else 0
                begun.pop(goal, None)
        most = max(left[goal] for goal in goals)
        # Those that were just outlined go first: they cost nothing to compare.
        return {goal: None for goal in (*self._outlines, *goals) if left[goal] == most}

    def _cheapest(self, goals: Iterable[Atom], enough: float) -> tuple[Atom, Outline | None]:
        best: tuple[Atom, Outline | None] = ((), None)
        bound, weary = inf, self._outliner.effort + _MOST_EFFORT
        compared = set()
        for goal in goals:
            if goal in compared:
                continue
            compared.add(goal)
            outline = self._outlines.get(goal) or self._outliner.outline(goal, bound=bound)
            if outline is None and best[1] is None:
                return goal, None
            if outline and outline.cost < bound:
                best, bound = (goal, outline), outline.cost - _TIE
                if bound < enough or self._is_unbeaten(goal, outline):
                    break
            if self._outliner.effort > weary:
                break
        return best

    def _is_unbeaten(self, goal: Atom, outline: Outline) -> bool:
        """It needs no travel or, without travel, no preparation such as a change of tool."""
        if self._travels:
            return outline.direct
        least = self._least_costs.get(goal[0])
        self._least_costs[goal[0]] = min(outline.cost, least or inf)
        return least is not None and abs(outline.cost - least) < _TIE

    def _learn_order(self, goal: Atom, undone: Atom) -> None:
        order = self._lessons.order
        rules = {rule for rule in precedences(goal, undone) if not {rule, rule.reversed()} & order}
        if self._sort_of(goal) != self._sort_of(undone) and not rules:
            if self._move_sort(undone, max(self._lessons.phases.values()) + 1):
                raise _Restart
        elif rules:
            order |= rules
            raise _Restart

    def _sort_of(self, goal: Atom) -> object:
        problem = self._guide.problem
        marks = [
            (atom[0], goal.index(atom[1], 1))
            for atom in problem.init
            if len(atom) == 2 and atom[1] in goal[1:] and atom[0] not in problem.domain.fluents
        ]
        return goal[0], frozenset(marks), tuple(problem.objects[name] for name in goal[1:])

    def _move_sort(self, goal: Atom, phase: int) -> bool:
        """Put all goals like this one in another phase, if that is new and changes anything."""
        lessons, sort = self._lessons, self._sort_of(goal)
        alike = [other for other in lessons.phases if self._sort_of(other) == sort]
        if sort in lessons.moved or len(alike) == len(lessons.phases):
            return False
        lessons.moved.add(sort)
        lessons.phases.update(dict.fromkeys(alike, phase))
        return True
