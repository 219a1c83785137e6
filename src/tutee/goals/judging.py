"""How likely facts hold, as things are and as they would be after moving one object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tutee.concepts.relation import BoundRelation, Relation
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import transform
from tutee.goals.facts import Fact, Region, Spot, Tabletop
from tutee.perception.shape.estimate import ShapeEstimate
from tutee.world.world import World

SPOT_TOLERANCE = 0.02  # metres from a spot within which an object is at it
_MISJUDGED = 0.004  # metres of that kept in hand: the rough cell's camera errs so on a centre


class Objective(Protocol):
    """Over Nx4x4 motions of the object."""

    def scores(self, motions: Floats) -> Floats: ...

    def merit(self, motions: Floats) -> Floats:
        """A smooth log-probability, which keeps rising towards 0 inside."""
        ...


@dataclass(frozen=True, eq=False)
class AtSpot:
    centre: Floats  # of the object
    spot: Spot

    def scores(self, motions: Floats) -> Floats:
        return (self._misses(motions) < SPOT_TOLERANCE - _MISJUDGED).astype(float)

    def merit(self, motions: Floats) -> Floats:
        return -np.log1p(self._misses(motions) / SPOT_TOLERANCE)

    def _misses(self, motions: Floats) -> Floats:
        there = transform(motions, self.centre[None])[:, 0, :2]
        return length(there - (self.spot.x, self.spot.y))


@dataclass(frozen=True, eq=False)
class AllOf:
    """With no parts, it is met anywhere."""

    parts: Sequence[Objective] = ()

    def scores(self, motions: Floats) -> Floats:
        each = [np.ones(len(motions)), *(part.scores(motions) for part in self.parts)]
        least: Floats = np.min(each, axis=0)
        return least

    def merit(self, motions: Floats) -> Floats:
        return sum((part.merit(motions) for part in self.parts), np.zeros(len(motions)))


@dataclass(frozen=True, eq=False)
class InRole:
    """A relation in which the moved object is the subject (0), or one of the anchors."""

    relation: BoundRelation
    role: int

    def scores(self, motions: Floats) -> Floats:
        return self.relation.scores(motions, self.role)

    def merit(self, motions: Floats) -> Floats:
        return self.relation.merit(motions, self.role)


class FactJudge:
    """`relation` gives the meaning of a relation's words."""

    def __init__(self, relation: Callable[[str], Relation]) -> None:
        self._relation = relation

    def score(self, world: World, fact: Fact) -> float:
        match fact.anchors:
            case (Spot() as spot,):
                centre = world.entity(fact.subject).shape.centre
                return float(AtSpot(centre, spot).scores(np.eye(4)[None])[0])
            case (Tabletop(),):
                return float(world.support_of(fact.subject) is None)
        return self._situation(world, fact).score()

    def scores(self, world: World, facts: Sequence[Fact]) -> list[float]:
        """As `score`, but those of one relation between objects are judged in one pass."""
        alike: dict[tuple[str, int], list[Fact]] = {}
        for fact in facts:
            if all(isinstance(anchor, int) for anchor in fact.anchors):
                alike.setdefault((fact.relation, len(fact.anchors)), []).append(fact)
        found: dict[Fact, float] = {}
        for (words, _), some in alike.items():
            views = [self._situation(world, fact).shapes for fact in some]
            found |= zip(some, self._relation(words).judge_all(views).tolist(), strict=True)
        return [found[fact] if fact in found else self.score(world, fact) for fact in facts]

    def objective(
        self, world: World, moving: int, facts: Sequence[Fact], riders: Iterable[int] | None = None
    ) -> Objective:
        """That all of these hold once `moving` was moved with its `riders`: all that it carries."""
        parts: list[Objective] = []
        together = {moving, *(world.carried_by(moving) if riders is None else riders)}
        for fact in facts:
            match fact.anchors:
                case (Spot() as spot,):
                    parts.append(AtSpot(world.entity(moving).shape.centre, spot))
                case (Tabletop(),):
                    pass  # where everything goes that is not asked to go elsewhere
                case (int() as anchor,) if {fact.subject, anchor} <= together:
                    pass  # what lies in a container goes with it
                case _:
                    role = [fact.subject, *fact.anchors].index(moving)
                    parts.append(InRole(self._situation(world, fact), role))
        return AllOf(parts)

    def support(self, moving: int, facts: Sequence[Fact]) -> int | None:
        """The object that the facts ask to bear or contain this one; None for the table."""
        for fact in facts:
            asks = fact.subject == moving and len(fact.objects) > 1
            if asks and self._relation(fact.relation).needs_support:
                return fact.objects[1]
        return None

    def _situation(self, world: World, fact: Fact) -> BoundRelation:
        anchors = [
            ShapeEstimate.exact(one.body) if isinstance(one, Region) else world.entity(one).estimate
            for one in fact.anchors
            if isinstance(one, int | Region)
        ]
        subject = world.entity(fact.subject).estimate
        anchor, second, *_ = *anchors, None, None
        return self._relation(fact.relation).bind(subject, anchor, second, world.viewer)
