"""How each operator can supply a fact, and what its preconditions cost under a schema."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from tutee.tasks.facts import Ranges
from tutee.tasks.learning.schema import Way
from tutee.tasks.planning.agenda import ready
from tutee.tasks.strips import Atom, Operator

# A step of the schema costs about 1.
DEPARTURE = 4.0  # an operator, a precondition to supply or an outcome that the schema lacks
_LAST_RESORT = 1e4  # a circular precondition that the experience never supplied
_MOST_UNBOUND_NEEDS = 6  # their subsets are tried one by one


class Need(NamedTuple):
    """A precondition, for when it does not hold."""

    toll: float  # what supplying it costs
    turn: int  # the lowest is supplied first
    is_detail: bool  # the hierarchy leaves it to the concrete level
    is_count: bool


@dataclass(frozen=True)
class Method:
    """An operator, used for one of its effects."""

    operator: Operator
    effect: Atom
    ranges: Ranges
    bound_needs: tuple[Atom, ...]  # those that the effect's objects determine
    # The least that a match costs, and the patterns to match against the state; cheapest first.
    queries: tuple[tuple[float, tuple[Atom, ...]], ...]


class Methods:
    def __init__(
        self,
        ranges: Mapping[Operator, Ranges],
        ways: Mapping[Operator, Sequence[Way]],
        familiar: Collection[Operator],
        hidden: set[Operator],
        fluents: Collection[str],
    ) -> None:
        self._ranges = ranges
        self._ways = ways
        self._familiar = familiar
        self._hidden = hidden
        self._fluents = fluents
        self._methods: dict[str, list[Method]] = {}
        self.needs = {operator: list(self._study_needs(operator)) for operator in ranges}
        self.scarce: set[str] = set()  # predicates that some method cannot well supply again

    def supplying(self, predicate: str) -> list[Method]:
        if predicate not in self._methods:
            self._methods[predicate] = [
                Method(
                    operator,
                    effect,
                    self._ranges[operator],
                    tuple(need for need in operator.needs if not _is_unbound(need, effect)),
                    self._queries(operator, effect),
                )
                for operator in self._ranges
                for effect in operator.effects
                if effect[0] == predicate and effect not in operator.needs
            ]
        return self._methods[predicate]

    def _suppliers(self, operator: Operator, need: Atom) -> Iterator[tuple[Operator, Atom]]:
        def objects(owner: Operator, term: str) -> set[str]:
            return set(self._ranges[owner].get(term, (term,)))

        for other in self._ranges:
            for effect in other.effects:
                if effect[0] == need[0] and effect not in other.needs:
                    terms = zip(need[1:], effect[1:], strict=True)
                    if all(objects(operator, own) & objects(other, its) for own, its in terms):
                        yield other, effect

    def _study_needs(self, operator: Operator) -> Iterator[Need]:
        prepared = [need for way in self._ways.get(operator, ()) for need in way.prepared]
        counts = _counts_of(operator, self._fluents)
        for need in operator.needs:
            suppliers = {other for other, _ in self._suppliers(operator, need)}
            travel = bool(suppliers) and all(other.travels for other in suppliers)
            usual = need in prepared or travel or operator not in self._ways
            if travel or need in counts:
                # Travel comes last, since seeing to the other needs may mean going elsewhere.
                turn = len(prepared) + travel
            else:
                turn = prepared.index(need) if need in prepared else -1
            is_detail = bool(suppliers) and suppliers <= self._hidden
            yield Need(1.0 if usual else 1.0 + DEPARTURE, turn, is_detail, need in counts)

    def _circularity(self, operator: Operator, effect: Atom, need: Atom) -> float:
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
        tolls = dict(zip(operator.needs, [need.toll for need in self.needs[operator]], strict=True))
        circular = {need: self._circularity(operator, effect, need) for need in operator.needs}
        ways = self._ways.get(operator, ())
        for need in operator.needs:
            shown = any(need in way.prepared for way in ways)
            if circular[need] and need[0] != effect[0] and not shown:
                tolls[need] = _LAST_RESORT
        fixed = [need for need in operator.needs if circular[need] == 1]
        self.scarce.update(n[0] for n in tolls if n in fixed or tolls[n] == _LAST_RESORT)
        loose = [need for need in operator.needs if need not in fixed and _is_unbound(need, effect)]
        loose = loose[:_MOST_UNBOUND_NEEDS]
        base = 1.0 if operator in self._familiar else 1.0 + DEPARTURE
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
