"""Which facts were seen to hold. What plainly held need not be plain again once it is covered."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from tutee.concepts.relation import SURE
from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import invert, transform
from tutee.goals.facts import Fact
from tutee.goals.judging import FactJudge
from tutee.world.world import World

_SHIFTED = 0.015  # metres; a fact that was seen to hold is kept until an object moves this far


class Sightings:
    def __init__(self, judge: FactJudge) -> None:
        self._judge = judge
        self._held: dict[Fact, Floats | None] = {}  # with where its objects were, once known
        self._unseen: set[int] = set()  # since a step with them failed
        self._doubted: set[Fact] = set()

    def looked(self, world: World) -> None:
        self._unseen -= {one.id for one in world.objects}

    def confirmed(self, facts: Iterable[Fact]) -> None:
        """By the look at the end of a step."""
        self._held.update(dict.fromkeys(facts))

    def mislaid(self, number: int, doubted: Iterable[Fact] = ()) -> None:
        """A step with it failed, so it may not be where it is remembered."""
        self._unseen.add(number)
        self._doubted.update(doubted)

    def holds(self, world: World, fact: Fact) -> bool:
        objects = {*fact.objects}
        if fact in self._doubted or objects & self._unseen or objects - world.entities.keys():
            return False
        score = self._judge.score(world, fact)
        centres = np.array([world.entity(one).shape.centre for one in fact.objects])
        just_confirmed = fact in self._held and self._held[fact] is None
        if score > SURE or (score > 0.5 and just_confirmed):
            self._held[fact] = centres
            return True
        then = self._held.get(fact)
        if then is None or length(centres - then).max() > _SHIFTED:
            return False
        return score > 1 - SURE or any(world.standing_on(one) for one in objects)


def hidden_by(world: World, number: int) -> int | None:
    """The object that the camera sees in its place."""
    local = transform(invert(world.world_from_camera), world.entity(number).cloud.points[::20])
    columns, rows = np.rint(world.frame.intrinsics.project(local)).astype(int).T
    height, width = world.labels.shape
    labels = world.labels[rows.clip(0, height - 1), columns.clip(0, width - 1)]
    return int(np.bincount(labels).argmax()) or None
