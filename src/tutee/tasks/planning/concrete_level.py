"""The concrete level: an outline becomes actions that can really be done, in an order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from tutee.tasks.facts import unify
from tutee.tasks.learning.schema import Way
from tutee.tasks.planning.abstract_level import Outline, Outliner
from tutee.tasks.planning.agenda import Agenda, ready
from tutee.tasks.planning.guide import Guide
from tutee.tasks.planning.routes import Routes
from tutee.tasks.strips import Action, Atom, Binding, Call, Operator, ground, holds

_MOST_TRIES = 12  # to meet the needs of one action
_MOST_FAILURES = 30  # of actions, on the way to one goal
_MOST_CHANCES = 12  # looked at for one step of the schema in one place


@dataclass
class _Aim:
    atom: Atom
    outline: Outline | None
    began: int  # the plan's length
    tries: int = 0
    met: set[Atom] = field(default_factory=set)
    action: Action | None = None


class Refiner:
    """With `hoard`, it takes every step of the schema that is on offer, useful yet or not."""

    def __init__(
        self, guide: Guide, routes: Routes, agenda: Agenda, outliner: Outliner, hoard: bool
    ) -> None:
        self._routes = routes
        self._guide = guide
        self._agenda = agenda
        self._outliner = outliner
        self._hoard = hoard
        self._state = agenda.facts.atoms
        self._taken: set[Call] = set()
        # Needs that were met too early and lost again go later from then on.
        self._lost: Counter[tuple[Operator, int]] = Counter()
        self._aims: list[_Aim] = []
        self._worked = False  # on the present goal, other than by travelling
        self.begun: dict[Atom, None] = {}  # goals that were advanced in passing
        ways = [way for way in guide.ways if way.achieves or not way.operator.travels]
        self._work = sorted(
            {(way.operator, way.serves): way for way in ways}.values(), key=lambda way: way.distance
        )

    def achieve(self, goal: Atom, outline: Outline, pause: bool) -> bool:
        """Extend the plan until the goal holds or, with `pause`, until it would travel on.

        On failure the plan stays as it was.
        """
        agenda = self._agenda
        aims = self._aims = [_Aim(goal, outline, len(agenda.plan))]
        start, failed = len(agenda.plan), set[Call]()
        self._worked = False
        while aims:
            aim = aims[-1]
            if holds(aim.atom, self._state):
                aims.pop()
            elif pause and self._worked and self._routes.is_place(aim.atom):
                break
            elif not self._pursue(aim, failed):
                # The action that wanted this fact is given up, and its aim tries another.
                aims.pop()
                blamed = aims[-1].action if aims else None
                if blamed is None or len(failed) >= _MOST_FAILURES:
                    agenda.undo(start)
                    return False
                failed.add(blamed.call)
                agenda.undo(aims[-1].began)
                aims[-1] = _Aim(aims[-1].atom, None, aims[-1].began)
        return True

    def goals_at_hand(self, most_a_step: int) -> Iterator[Atom]:
        """Goals that a step of the schema would advance here and now."""
        for way in self._work:
            for goal, _ in islice(self._chances(way, {}), most_a_step):
                yield goal

    def goals_set_up_for(self, most_a_step: int) -> Iterator[Atom]:
        """Goals of which a step finds its tool or colour ready, if not yet its object."""
        fluents = self._guide.problem.domain.fluents
        for way in self._work:
            for aim in way.serves:
                needs = [n for n in way.operator.needs if n[0] not in fluents or aim[1:2] != n[1:2]]
                if any(need[0] in fluents and need[1:] for need in needs):
                    for match in islice(
                        self._agenda.facts.match([*needs, ready(aim)], {}, {}), most_a_step
                    ):
                        yield ground(aim, match)

    def _pursue(self, aim: _Aim, failed: set[Call]) -> bool:
        """Do the aim's action, or take up the first of its unmet needs."""
        if aim.action is None or not self._possible(aim.action):
            met = [atom for other in self._aims for atom in other.met if holds(atom, self._state)]
            outlined = aim.outline.suppliers.get(aim.atom) if aim.outline else None
            if aim.action or not outlined or self._undoes(outlined, aim.atom, met):
                banned = failed.union(other.atom for other in self._aims)
                aim.outline = self._outliner.outline(aim.atom, banned, self._relied_on())
            aim.tries += 1
            if aim.outline is None or aim.tries > _MOST_TRIES:
                return False
            aim.action = aim.outline.suppliers[aim.atom]
        action, operator = aim.action, aim.action.operator
        unmet = [index for index, need in enumerate(action.needs) if not holds(need, self._state)]
        if not unmet:
            self._take_last_chances(action)
            if self._possible(action):
                self._agenda.do(action)
                self._guide.used(action)
                self._worked |= not operator.travels
            return True
        self._lost.update((operator, index) for index in unmet if action.needs[index] in aim.met)
        needs = self._guide.methods.needs[operator]
        first = min(unmet, key=lambda index: (self._lost[operator, index], needs[index].turn))
        aim.met = {action.needs[first]}.union(aim.met.difference(action.needs[at] for at in unmet))
        self._aims.append(_Aim(action.needs[first], aim.outline, len(self._agenda.plan)))
        return True

    def _relied_on(self) -> set[Atom]:
        """What holds, and the actions under way will need."""
        needs = {need for aim in self._aims[:-1] if aim.action for need in aim.action.needs}
        regained = self._guide.easily_regained
        return {need for need in needs if need[0] not in regained and holds(need, self._state)}

    def _undoes(self, action: Action, wanted: Atom, met: list[Atom]) -> bool:
        regained = self._guide.easily_regained
        return bool(self._outliner.wasted(action, wanted, (m for m in met if m[0] not in regained)))

    def _possible(self, action: Action) -> bool:
        return all(holds(need, self._state) for need in action.needs)

    def _chances(self, way: Way, binding: Binding) -> Iterator[tuple[Atom, Action]]:
        operator = way.operator
        for aim in way.serves:
            patterns = (*operator.needs, ready(aim))
            for match in self._agenda.facts.match(patterns, binding, self._guide.ranges[operator]):
                action = Action(operator, match)
                if not all(atom in self._state for atom in action.adds) or not action.adds:
                    yield ground(aim, match), action

    def _take_last_chances(self, leaving: Action) -> None:
        """Before a fact is given up, such as being here, do the steps that other goals need it for.

        This is what runs an inner loop: both grippers fill before the robot leaves the room.
        """
        for fact in leaving.deletes:
            seeds = [
                (way, binding)
                for way in self._work
                for need in way.operator.needs
                if need[0] == fact[0] and need not in way.operator.deletes
                if (binding := unify(need, fact, {}, self._guide.ranges[way.operator])) is not None
            ]
            while sum(self._take_chances(way, binding) for way, binding in seeds):
                pass

    def _take_chances(self, way: Way, binding: Binding) -> bool:
        focus = self._aims[0].atom
        chances = list(islice(self._chances(way, binding), _MOST_CHANCES))
        # Goals that share objects with the present one, such as a destination, go well with it.
        chances.sort(key=lambda chance: -len({*chance[0][1:]} & {*focus[1:]}))
        length = len(self._agenda.plan)
        for goal, action in chances:
            if goal != focus and goal in self._agenda.due and self._possible(action):
                steps = [action] if self._hoard or way.achieves else self._next_steps(goal, way)
                if any(self._slip_in(step) for step in steps):
                    self.begun[goal] = None
        if self._hoard and not way.serves:
            operator = way.operator
            matches = self._agenda.facts.match(
                operator.needs, binding, self._guide.ranges[operator]
            )
            for match in list(islice(matches, _MOST_CHANCES)):
                self._slip_in(Action(operator, match))
        return len(self._agenda.plan) > length

    def _next_steps(self, goal: Atom, way: Way) -> list[Action]:
        outline = self._outliner.outline(goal)
        steps = outline.suppliers.values() if outline else ()
        return [action for action in steps if action.operator is way.operator]

    def _slip_in(self, action: Action) -> bool:
        """Do the action now, unless that would set back what is under way."""
        agenda = self._agenda
        if action.call in self._taken or not self._possible(action) or agenda.spoilt_by(action):
            return False
        touched = (
            aim.atom
            for aim in reversed(self._aims)
            if aim.action and any(map(action.breaks, aim.action.needs))
        )
        nearest = next(touched, None)
        before = self._steps_to(nearest) if nearest else 0
        agenda.do(action)
        if nearest and self._steps_to(nearest) > before:
            agenda.undo(len(agenda.plan) - 1)
            return False
        self._taken.add(action.call)
        self._guide.used(action)
        return True

    def _steps_to(self, atom: Atom) -> float:
        if holds(atom, self._state):
            return 0
        outline = self._outliner.outline(atom)
        return outline.work if outline else float("inf")
