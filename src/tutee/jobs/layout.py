"""Where each object ends: as few as possible move, and each finds room beside the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tutee.concepts.relation import SURE
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, Mask, length
from tutee.goals.facts import Fact, Region, Spot
from tutee.jobs import refusals
from tutee.jobs.candidates import Candidates, Liked, Sampler
from tutee.jobs.footprints import GAP, Footprint, footprint_of
from tutee.jobs.grips import struck
from tutee.jobs.start import Start
from tutee.motion.dropping import rim_to_drop_in

# Prices, beside 1.5 for carrying an object a metre.
_EXTRA_MOVE = 8.0  # for a place from which another object must be moved
_WAITING = 0.7  # for a place that another object has yet to leave, and may have to be parked for
_NO_HAND_ROOM, _CROWDED = 3.0, 0.8  # where no grip is free, and for close neighbours
# Metres of gap that are sought: as a rule, and by an object that is moved out of the way.
_ROOMY, _OUT_OF_THE_WAY = 0.035, 0.08
_HANDIEST = 0.5  # metres from the base at which a parked object is easiest to pick up again
_HANDS_TRIED = 60
_WALL = 0.012  # metres that the hand keeps inside a container's outline
# If objects do not fit, they are drawn to one side or corner after another.
_PULLS = (None, *np.radians([45, 200, 115, 290, 0, 150]))
_PULL_ON_TABLE, _PULL_TO_PACK = 4.0, 30.0  # strength of that pull, as a price for each metre


@dataclass(frozen=True, eq=False)
class Place:
    motion: Floats
    liked: Liked
    footprint: Footprint
    hands: Footprint  # as they let go, for each grip
    support: int | None
    cramped: bool  # the hand seems to have no room


class Layout:
    """Settles one object after another, anchors first. It stays if it can, or gets a place."""

    def __init__(
        self, start: Start, facts: Sequence[Fact], leaving: set[int], search: _Search
    ) -> None:
        self.places: dict[int, Place] = {}
        self.world = start.world  # with those so far in their places
        self._start, self._facts, self._search = start, facts, search
        self._leaving = start.with_covers(leaving)
        self._likely = start.with_covers(fact.subject for fact in facts if not start.holds(fact))
        self._settled: set[int] = set()
        self._carried: dict[int, int] = {}  # each in its container

    @property
    def flaws(self) -> tuple[int, int]:
        return sum(place.cramped for place in self.places.values()), len(self.places)

    @property
    def improvable(self) -> bool:
        """Whether things are packed too tightly, or one that was right had to make room."""
        sharing = Counter(place.support for place in self.places.values())
        tight = any(
            p.cramped and p.support and sharing[p.support] > 1 for p in self.places.values()
        )
        return tight or any(f.subject in self._leaving - self._likely for f in self._facts)

    def complete(self) -> Layout:
        for number in self._in_order():
            self._settle(number)
        while waiting := self._leaving - self._settled:
            self._settle(min(waiting))
        return self

    def beneath(self, number: int | None) -> set[int]:
        """It, and all that bears it in the end."""
        chain: set[int] = set()
        while number is not None and number not in chain:
            chain.add(number)
            place = self.places.get(number)
            number = place.support if place else self._start.supports.get(number)
        return chain

    def parking(self, number: int, taken: Iterable[Footprint]) -> Place:
        """A place to wait, clear of every end and of what is `taken` meanwhile."""
        start = self._start
        obstacles = Footprint.stacked([*taken, *(one.footprint for one in self.places.values())])
        for density in (1, 6):
            sampler = Sampler(start.world, start.ground, number, (), start.judge, start.settings)
            if found := sampler.candidates(None, density):
                gaps = found.footprints.gaps(obstacles)
                costs = found.costs + np.where((gaps < GAP).any(axis=1), np.inf, 0)
                costs += _crowding(gaps, _OUT_OF_THE_WAY)
                costs += (
                    5 * np.abs(length(found.positions[:, :2]) - _HANDIEST) * start.world.calibrated
                )
                if place := self._best(number, found, costs, obstacles):
                    return place
        raise refusals.no_parking(start.names, number)

    def _in_order(self) -> list[int]:
        """Spots leave no choice and come first; then the low, whose hand needs the most room."""
        spots = {f.subject for f in self._facts if any(isinstance(a, Spot) for a in f.anchors)}

        def urgency(number: int) -> tuple[int, bool, float]:
            shape = self._start.world.entity(number).shape
            return -self._search.failures[number], number not in spots, shape.top - shape.base

        ordered: list[int] = []
        visited = set()

        def visit(number: int) -> None:
            if number not in visited:
                visited.add(number)
                for other in (o for f in self._facts if f.subject == number for o in f.objects):
                    visit(other)
                ordered.append(number)

        for subject in sorted({fact.subject for fact in self._facts}, key=urgency):
            visit(subject)
        return ordered

    def _settle(self, number: int) -> None:
        start, known = self._start, {*self._settled, number}
        facts = [f for f in self._facts if number in f.objects and known.issuperset(f.objects)]
        if number in self._leaving or not all(map(self._holds, facts)):
            if not start.can_move(number):
                raise refusals.immovable(start.names, start.world, number)
            self._make_leave({number})
            self.places[number] = place = self._place(number, facts)
            self.world = self.world.including(start.world.entity(number).moved(place.motion))
            for rider in self._riders(number):
                self._carried[rider] = number
                self.world = self.world.including(start.world.entity(rider).moved(place.motion))
        self._settled.add(number)

    def _holds(self, fact: Fact) -> bool:
        moved = [one for one in fact.objects if one in self.places or one in self._carried]
        together = len({self._carried.get(one, one) for one in fact.objects}) == 1
        if not moved or (together and len(fact.objects) > 1):
            return self._start.holds(fact)
        return self._start.judge.score(self.world, fact) > SURE

    def _make_leave(self, numbers: set[int]) -> None:
        new = self._start.with_covers(numbers) - self._leaving
        self._leaving |= new
        if new & {*self._settled, *self._carried}:
            raise _BeginAgain(self._leaving)

    def _place(self, number: int, facts: list[Fact]) -> Place:
        start = self._start
        for density in (1, 4):
            found = self._candidates(number, facts, density)
            if found is None:
                continue
            owners, obstacles, prices = self._obstacles(number, facts, found)
            gaps = found.footprints.gaps(obstacles)
            staying = prices > _WAITING
            costs = found.costs + np.where(gaps < GAP, prices, 0).sum(axis=1)
            costs += _crowding(gaps[:, staying], _ROOMY) + self._foresight(number, facts, found)
            if not facts or any(number in each for each in start.hindsight.in_the_way.values()):
                costs += 2 * _crowding(gaps, _OUT_OF_THE_WAY)
            if place := self._best(number, found, costs, obstacles[staying]):
                hit = place.footprint.gaps(obstacles) < GAP
                self._make_leave({owners[index] for index in np.flatnonzero(hit)})
                return place
        if found is None:
            support = start.judge.support(number, facts)
            container = support if support and self.world.entity(support).hollow else None
            error = refusals.nowhere(start.names, number, facts, container)
        else:
            hits = (gaps < GAP).any(axis=0) & np.isinf(prices)
            others = sorted({owners[index] for index in np.flatnonzero(hits)})
            error = refusals.no_room(start.names, number, facts, found.support, others)
        raise _NoPlace(error, number, hopeless=not self.places)

    def _candidates(self, number: int, facts: list[Fact], density: int) -> Candidates | None:
        start, cache = self._start, self._search.candidates
        others = [self._carried.get(one, one) for fact in facts for one in fact.objects]
        poses = tuple(self.places[one].motion.tobytes() for one in others if one in self.places)
        key = (number, tuple(facts), poses, density)
        if key not in cache:
            sampler = Sampler(
                self.world,
                start.ground,
                number,
                facts,
                start.judge,
                start.settings,
                self._riders(number),
            )
            cache[key] = sampler.candidates(start.hindsight.liked.get(number), density)
        return cache[key]

    def _riders(self, number: int) -> set[int]:
        return self._start.riding_in(number) - self._leaving

    def _obstacles(
        self, number: int, facts: list[Fact], found: Candidates
    ) -> tuple[list[int], Footprint, Floats]:
        """Each other object where it starts and ends, and the price of taking that place."""
        start, named = self._start, {one for fact in facts for one in fact.objects}
        harmless = {number, *self.beneath(found.support), *start.riding_in(number)}
        if rim_to_drop_in(self.world, found.support, start.settings):  # it may fall on them
            harmless |= {one for one in start.footprints if found.support in self.beneath(one)}
        # What is in a container is not taken out to make room: the container is full.
        sunk = found.support is not None and bool(self.world.entity(found.support).hollow)
        rows = [(one, p.footprint, np.inf) for one, p in self.places.items() if one not in harmless]
        for other, footprint in start.footprints.items():
            if other in self._carried:
                rows.append((other, footprint_of(self.world, other), np.inf))
            elif other in self._leaving or (other in self._likely and other not in self._settled):
                rows.append((other, footprint, _WAITING))
            elif other in named or (sunk and start.supports[other] == found.support):
                rows.append((other, footprint, np.inf))
            else:
                movable = all(map(start.can_move, start.with_covers([other])))
                rows.append((other, footprint, _EXTRA_MOVE if movable else np.inf))
        rows = [row for row in rows if row[0] not in harmless]
        prices = np.array([row[2] for row in rows])
        return [row[0] for row in rows], Footprint.stacked([row[1] for row in rows]), prices

    def _foresight(self, number: int, facts: list[Fact], found: Candidates) -> Floats:
        """What each place means for the objects that are settled later."""
        costs, known = np.zeros(len(found.costs)), {*self._settled, number}
        for fact in self._facts:
            later = set(fact.objects) - known
            if number in fact.objects and later == {fact.subject} and not later & self._leaving:
                objective = self._start.judge.objective(
                    self.world, number, [fact], self._riders(number)
                )
                costs -= _EXTRA_MOVE / 2 * (objective.scores(found.motions) > SURE)
        if (pull := self._search.pull) is not None:
            regions = any(isinstance(one, Region) for fact in facts for one in fact.anchors)
            hard = self._search.failures.total() > 1
            strength = _PULL_TO_PACK if regions or found.support or hard else _PULL_ON_TABLE
            costs -= strength * found.positions[:, :2] @ (np.cos(pull), np.sin(pull))
        return costs

    def _best(
        self, number: int, found: Candidates, costs: Floats, staying: Footprint
    ) -> Place | None:
        rows = np.argsort(costs)[:_HANDS_TRIED]
        rows = rows[np.isfinite(costs[rows])]
        if not len(rows):
            return None
        hands = found.hands.placed(found.turns[rows], found.positions[rows])
        near = (found.footprints[rows].gaps(staying) < 4 * _ROOMY).any(axis=0)
        free = ~struck(hands, staying[near]).any(axis=-1) & self._within_walls(hands, found.support)
        cramped = (free.sum(axis=1) == 0) & bool(free.size)
        shares = free.sum(axis=1) / max(free.shape[1], 1)
        best = int(np.argmin(costs[rows] + _NO_HAND_ROOM * cramped - _CROWDED * shares))
        row = rows[best]
        return Place(
            found.motions[row],
            Liked(found.positions[row], int(found.turns[row])),
            found.footprints[row],
            hands[best][free[best]],
            found.support,
            bool(cramped[best]),
        )

    def _within_walls(self, hands: Footprint, support: int | None) -> Mask:
        if support is None:
            return np.ones(hands.base.shape[:-1], bool)
        walls = footprint_of(self.world, support)
        inside = (hands.reach < walls.reach - _WALL).all(axis=-1)
        return np.asarray((inside | (hands.base > walls.top + _WALL / 3)).all(axis=-1))


def lay_out(start: Start, facts: Sequence[Fact], leaving: Collection[int] = ()) -> Layout:
    """Fails with what blocks the goal. Those `leaving` must move, whatever their facts."""
    search, layouts, errors = _Search(), list[Layout](), list[CannotDo]()
    for search.pull in _PULLS:
        try:
            layouts.append(_attempt(start, facts, set(leaving), search))
        except _NoPlace as failure:
            errors.append(failure.error)
            search.failures[failure.number] += search.pull is not None
            if failure.hopeless:
                break
        else:
            if not layouts[-1].improvable:
                break
    if not layouts:
        raise errors[min(1, len(errors) - 1)]
    return min(layouts, key=lambda layout: layout.flaws)


def _attempt(start: Start, facts: Sequence[Fact], leaving: set[int], search: _Search) -> Layout:
    while True:
        try:
            return Layout(start, facts, leaving, search).complete()
        except _BeginAgain as again:
            leaving = again.leaving


def _crowding(gaps: Floats, ample: float) -> Floats:
    costs: Floats = _CROWDED * (1 - gaps.min(axis=1, initial=ample).clip(0) / ample)
    return costs


class _Search:
    """What the attempts at one layout share."""

    def __init__(self) -> None:
        self.pull: float | None = None
        self.failures: Counter[int] = Counter()
        self.candidates: dict[object, Candidates | None] = {}


@dataclass
class _BeginAgain(Exception):
    """An object that was taken to stay has to move after all."""

    leaving: set[int]


@dataclass
class _NoPlace(Exception):
    error: CannotDo
    number: int
    hopeless: bool  # no earlier choice can be to blame
