"""The abstract level: the steps of the schema that lead from the present state to one fact.

The schema is read backwards from the fact, cheapest first, and deletions are ignored. Only the
actions that are looked at are ever grounded.
"""

from __future__ import annotations

import heapq
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from math import inf
from typing import Any

from tutee.tasks.facts import unify
from tutee.tasks.planning.agenda import Agenda
from tutee.tasks.planning.guide import Appraisal, Guide
from tutee.tasks.planning.limits import OutOfTime
from tutee.tasks.planning.methods import DEPARTURE, Method
from tutee.tasks.planning.routes import Routes, actions_of
from tutee.tasks.strips import NOT, Action, Atom, Binding, Call, ground, holds

_BATCH = 6  # matches taken from a query before other leads get their turn
_NEXT_BATCH = 0.5  # added to a query's priority each time that it goes back in the queue
_MOST_LEADS = 100_000  # bounds the memory
_CHOOSE, _QUERY = 0, 1


@dataclass(frozen=True)
class Outline:
    """The action that supplies each fact on the way. Facts left to the concrete level have none."""

    suppliers: dict[Atom, Action]
    cost: float

    @property
    def direct(self) -> bool:
        """Whether it has no travel and no departure from the schema."""
        return self.cost < self.work + 1

    @property
    def work(self) -> int:
        """How many steps it has, travel aside."""
        return sum(not action.operator.travels for action in self.suppliers.values())


@dataclass(slots=True)
class _Lead:
    action: Action
    supplies: Atom
    cost: float
    priority: float  # the cost from here to the wanted fact, this action included
    depth: float  # its share of that
    missing: list[Atom]
    waiting: int
    spent: frozenset[Atom] = frozenset()  # what it and its suppliers use up for good


class Outliner:
    def __init__(
        self, guide: Guide, routes: Routes, agenda: Agenda, deadline: float, abstract: bool
    ) -> None:
        self.effort = 0  # actions looked at
        self._guide = guide
        self._routes = routes
        self._agenda = agenda
        self._deadline = deadline
        self._abstract = abstract

    def outline(
        self,
        wanted: Atom,
        banned: Collection[Atom | Call] = (),
        kept: Collection[Atom] = (),
        bound: float = inf,
    ) -> Outline | None:
        """None if nothing leads there within `bound`, short of a banned fact or action.

        Facts in `kept`, like settled goals, are given up only when nothing else will do.
        """
        self._unbarring = self._routes.is_place(wanted)
        if self._unbarring:
            if route := self._routes.route(wanted, self._agenda.facts):
                return Outline(actions_of(route), len(route))
            if not self._routes.conditional:
                return None
        self._wanted, self._banned, self._kept = wanted, banned, kept
        self._queue: list[tuple[float, int, int, Any]] = []
        self._ticket = count()
        self._chosen: dict[Atom, _Lead] = {}
        self._waiters: dict[Atom, list[_Lead]] = {wanted: []}
        self._priorities: dict[Atom, float] = {}
        self._parked: dict[Atom, list[tuple[float, Any]]] = defaultdict(list)
        self._seen: set[tuple[Atom, Call]] = set()
        self._open(wanted, 0.0)
        while self._queue and wanted not in self._chosen:
            priority, kind, _, entry = heapq.heappop(self._queue)
            if priority > bound:
                return None
            if kind == _CHOOSE:
                self._choose(entry)
            elif entry[0] not in self._chosen and entry[1] == self._priorities[entry[0]]:
                if awaited := self._awaited(*entry):
                    self._parked[awaited].append((priority, entry))
                else:
                    self._query(priority, *entry)
        return self._read_off(wanted) if wanted in self._chosen else None

    def wasted(self, action: Action, wanted: Atom, kept: Iterable[Atom]) -> int:
        """How many kept facts it gives up that another way to the wanted fact might spare."""
        return sum(not self._is_price(fact, wanted) for fact in filter(action.breaks, kept))

    def _is_price(self, fact: Atom, wanted: Atom) -> bool:
        """Every way gives it up, as freeing a hand gives up what it holds."""
        for method in self._guide.methods.supplying(wanted[0]):
            binding = unify(method.effect, wanted, {}, method.ranges)
            if binding is not None and not any(
                len([*islice(self._agenda.facts.match([lost], binding, {}), 2)]) < 2
                for lost in method.operator.deletes
                if lost[0] == fact[0]
            ):
                return False
        return True

    def _push(self, priority: float, kind: int, entry: Any) -> None:
        heapq.heappush(self._queue, (priority, kind, next(self._ticket), entry))

    def _open(self, atom: Atom, priority: float) -> None:
        self._priorities[atom] = priority
        for method in self._guide.methods.supplying(atom[0]):
            self._push(priority + method.queries[0][0], _QUERY, (atom, priority, method, 0, None))

    def _awaited(
        self, atom: Atom, _: float, method: Method, index: int, matches: object
    ) -> Atom | None:
        """A need of all further matches that has no supplier yet. Until then they are no use."""
        if index or matches:
            binding = dict(zip(method.effect[1:], atom[1:], strict=True))
            for need in method.bound_needs:
                need = ground(need, binding)
                if need in self._waiters and need not in self._chosen:
                    return need
        return None

    def _query(
        self,
        priority: float,
        atom: Atom,
        base: float,
        method: Method,
        index: int,
        matches: Iterator[Binding] | None,
    ) -> None:
        if time.monotonic() > self._deadline or len(self._seen) > _MOST_LEADS:
            raise OutOfTime
        if matches is None:
            binding = unify(method.effect, atom, {}, method.ranges)
            if binding is None:
                return
            matches = self._agenda.facts.match(method.queries[index][1], binding, method.ranges)
            if self._agenda.cut_off:
                matches = self._within_reach(method.operator.needs, matches)
            if index + 1 < len(method.queries):
                entry = (atom, base, method, index + 1, None)
                self._push(base + method.queries[index + 1][0], _QUERY, entry)
        batch = list(islice(matches, _BATCH))
        for binding in batch:
            self._consider(self._guide.appraise(method.operator, binding), atom, base)
        if len(batch) == _BATCH:
            # Each wait is twice the last, so a long way to the fact does not ground all matches.
            waited = priority - base - method.queries[index][0]
            self._push(
                priority + waited + _NEXT_BATCH, _QUERY, (atom, base, method, index, matches)
            )

    def _within_reach(self, needs: Sequence[Atom], matches: Iterator[Binding]) -> Iterator[Binding]:
        apart = self._agenda.cut_off.isdisjoint
        return (match for match in matches if apart([ground(need, match) for need in needs]))

    def _consider(self, appraisal: Appraisal, atom: Atom, base: float) -> None:
        action = appraisal.action
        guide, state, banned = self._guide, self._agenda.facts.atoms, self._banned
        if (atom, action.call) in self._seen or action.call in banned:
            return
        self._seen.add((atom, action.call))
        self.effort += 1
        needs = guide.methods.needs[action.operator]
        missing, toll, deferred = [], 0.0, 0.0
        for index, need in enumerate(action.needs):
            if need in state or (need[0].startswith(NOT) and holds(need, state)) or need in missing:
                continue
            if need == atom or need in banned:
                return
            if self._routes.is_place(need) and (travel := self._travel_to(need)):
                if travel == inf:
                    return
                deferred += travel
            elif self._abstract and needs[index].is_detail:
                deferred += 1
            else:
                toll += needs[index].toll
                missing.append(need)
        if len(missing) > 1:
            # The steps that supply its other needs will change a count anyway.
            for need, known in zip(action.needs, needs, strict=True):
                if known.is_count and need in missing and len(missing) > 1:
                    missing.remove(need)
                    toll -= known.toll
        losses = len(self._agenda.spoilt_by(action))
        if self._kept and atom == self._wanted:
            losses += 2 * self.wasted(action, atom, self._kept)
        elif self._kept:
            losses += 2 * sum(map(action.breaks, self._kept))
        cost = appraisal.cost(state) + DEPARTURE * losses + deferred
        lead = _Lead(action, atom, cost, base + cost + toll, cost + toll, missing, 0)
        for need in missing:
            if need not in self._chosen:
                lead.waiting += 1
                self._waiters.setdefault(need, []).append(lead)
                # The toll has paid for the need's own step.
                if lead.priority - 1 < self._priorities.get(need, inf):
                    self._open(need, lead.priority - 1)
        if not lead.waiting:
            self._offer(lead)

    def _travel_to(self, place: Atom) -> float:
        """Its cost; 0 if what bars the way is to be outlined now, and not left for later."""
        routes, facts = self._routes, self._agenda.facts
        if route := routes.route(place, facts):
            return len(route)
        if routes.conditional and (route := routes.route(place, facts, barred=True)):
            return 0 if self._unbarring else len(route) + DEPARTURE
        self._agenda.cut_off.add(place)
        return inf

    def _offer(self, lead: _Lead) -> None:
        """All its needs have suppliers. The longest chain of those counts against it."""
        below, spent = 0.0, lead.spent
        for need in lead.missing:
            supplier = self._chosen[need]
            below, spent = max(below, supplier.depth - 1), spent | supplier.spent
        if not spent.isdisjoint(lead.action.needs):
            below += 2 * DEPARTURE
        scarce = self._guide.methods.scarce
        lead.spent = spent.union([atom for atom in lead.action.deletes if atom[0] in scarce])
        lead.depth += below
        self._push(lead.priority + below, _CHOOSE, lead)

    def _choose(self, lead: _Lead) -> None:
        if lead.supplies in self._chosen:
            return
        self._chosen[lead.supplies] = lead
        for priority, entry in self._parked.pop(lead.supplies, ()):
            self._push(priority + lead.depth - 1, _QUERY, entry)
        for waiter in self._waiters[lead.supplies]:
            waiter.waiting -= 1
            if not waiter.waiting:
                self._offer(waiter)

    def _read_off(self, wanted: Atom) -> Outline:
        suppliers, cost, pending = {}, 0.0, [wanted]
        while pending:
            atom = pending.pop()
            if atom not in suppliers:
                lead = self._chosen[atom]
                suppliers[atom] = lead.action
                cost += lead.cost
                pending += lead.missing
        # A first step that happens to supply a second fact saves the step that was meant for it.
        for atom, action in reversed(list(suppliers.items())):
            if not self._chosen[atom].missing and len(action.adds) > 1:
                others = [other for other in action.adds if other != atom and other in suppliers]
                if not any(atom in suppliers[other].adds for other in others):
                    suppliers.update(dict.fromkeys(others, action))
        return Outline(suppliers, cost)
