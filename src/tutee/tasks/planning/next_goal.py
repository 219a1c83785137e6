"""Which goal to take up next. This choice is most of what keeps a plan short."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import chain, islice
from math import inf
from typing import NamedTuple

from tutee.tasks.planning.abstract_level import Outline, Outliner
from tutee.tasks.planning.agenda import Agenda
from tutee.tasks.planning.concrete_level import Refiner
from tutee.tasks.planning.routes import Routes
from tutee.tasks.strips import Atom

_MOST_BEGUN = 12  # goals under way that are compared
_MOST_AT_HAND = 3  # for each step of the schema
_MOST_EFFORT = 60  # actions that are looked at for one choice
_TIE = 0.5  # costs closer than this differ only by features

Choice = tuple[Atom, Outline | None]


class _Remainder(NamedTuple):
    """What a goal still took when it was last outlined."""

    work: int
    site: Atom  # the place of its first step, or ()


class GoalChooser:
    """With `waves`, the goals with the most work left go first: collect all, then deliver."""

    def __init__(
        self, routes: Routes, agenda: Agenda, outliner: Outliner, refiner: Refiner, waves: bool
    ) -> None:
        self._routes = routes
        self._agenda = agenda
        self._outliner = outliner
        self._refiner = refiner
        self._waves = waves
        self._travels = any(each.travels for each in agenda.problem.domain.operators.values())
        self._remainders: dict[Atom, _Remainder] = {}
        self._outlines: dict[Atom, Outline | None] = {}  # from the present state
        self._usual_cost = 0.0
        self._least_costs: dict[str, float] = {}  # by predicate
        self.crowded = False  # whether a goal that waits half done has set another back

    def choose(self, phases: Mapping[Atom, int]) -> Choice:
        """A goal of the earliest phase. Without an outline, nothing leads to it any more."""
        due = self._agenda.due
        phase = min(map(phases.__getitem__, due))
        goals = {goal: None for goal in due if phases[goal] == phase}
        self._outlines.clear()
        goal, outline = self._in_waves(goals) if self._waves else self._one_by_one(goals)
        self._remainders.pop(goal, None)
        return goal, outline

    def _in_waves(self, goals: dict[Atom, None]) -> Choice:
        left, begun = self._remainders, self._refiner.begun
        for goal in goals:
            if goal in begun or goal not in left:
                self._survey(goal)
                begun.pop(goal, None)
        most = max(left[goal].work for goal in goals)
        goal, outline = self._nearest([goal for goal in goals if left[goal].work == most])
        self.crowded = bool(outline and outline.work > most + 1)
        return goal, outline

    def _one_by_one(self, goals: dict[Atom, None]) -> Choice:
        if len(goals) > 1:
            refiner = self._refiner
            refiner.begun = {goal: None for goal in refiner.begun if goal in self._agenda.due}
            near = chain(refiner.goals_at_hand(_MOST_AT_HAND), islice(refiner.begun, _MOST_BEGUN))
            if not self._travels:
                near = chain(near, refiner.goals_set_up_for(_MOST_AT_HAND))
            goal, outline = self._cheapest(filter(goals.__contains__, near), 1.0)
            if outline:
                return goal, outline
            if self._routes.has_map:
                for goal in goals:
                    if goal not in self._remainders:
                        self._survey(goal)
        return self._nearest(list(goals))

    def _outline(self, goal: Atom) -> Outline | None:
        if goal not in self._outlines:
            self._outlines[goal] = self._outliner.outline(goal)
        return self._outlines[goal]

    def _survey(self, goal: Atom) -> None:
        outline = self._outline(goal)
        self._remainders[goal] = (
            _Remainder(outline.work, self._site(goal, outline)) if outline else _Remainder(0, ())
        )

    def _site(self, goal: Atom, outline: Outline) -> Atom:
        """Where the first step is that concerns this goal, rather than readies the robot."""
        if self._routes.is_place(goal):
            return goal
        for action in reversed(outline.suppliers.values()):
            if any(name in goal for atom in action.adds for name in atom[1:]):
                for need in filter(self._routes.is_place, action.needs):
                    return need
        return ()

    def _nearest(self, goals: list[Atom]) -> Choice:
        left = self._remainders
        sites = [left[goal].site if goal in left else () for goal in goals]
        if all(sites) and (site := self._routes.nearest({*sites}, self._agenda.facts)):
            goal = goals[sites.index(site)]
            if outline := self._outline(goal):
                return goal, outline
        # Those that were just outlined go first: they cost nothing to compare.
        goals.sort(key=lambda goal: goal not in self._outlines)
        # Looking stops at a goal as cheap as the last one, or a long list would be read each time.
        goal, outline = self._cheapest(goals, self._usual_cost)
        self._usual_cost = outline.cost if outline else 0.0
        return goal, outline

    def _cheapest(self, goals: Iterable[Atom], enough: float) -> Choice:
        best: Choice = ((), None)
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
