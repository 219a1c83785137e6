"""The table as words see it: names, sides and relations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.viewer import TABLE_MIDDLE, viewer_from_world
from tutee.goals.facts import Anchor, Fact, Region
from tutee.objects.learner import Answer
from tutee.objects.rivals import among_rivals
from tutee.world.entity import Entity
from tutee.world.world import World

if TYPE_CHECKING:
    from tutee.concepts.relation import Relation
    from tutee.goals.judging import FactJudge

_WAYS = {"left": (0, -1), "right": (0, 1), "front": (1, 0), "back": (-1, 0)}
DEEP = 0.022  # metres of a hollow that things go in, and not on


@dataclass(frozen=True, eq=False)
class Survey:
    """Objects are recognised, and relations judged, only when a phrase needs that."""

    world: World
    recognise: Callable[[Entity], Answer]
    relation: Callable[[str], Relation]
    regions: Mapping[str, Region] = field(default_factory=dict)
    held: int | None = None
    _truths: dict[Fact, bool] = field(default_factory=dict, init=False)

    @cached_property
    def judge(self) -> FactJudge:
        from tutee.goals.judging import FactJudge

        return FactJudge(self.relation)

    @cached_property
    def supports(self) -> dict[int, int | None]:
        return {number: self.world.support_of(number) for number in self.world.entities}

    @cached_property
    def answers(self) -> dict[int, Answer]:
        return among_rivals({key: self.recognise(one) for key, one in self.world.entities.items()})

    def answer(self, number: int) -> Answer:
        return self.answers[self.world.entity(number).id]

    def holds(self, fact: Fact) -> bool:
        if fact not in self._truths:
            self._truths[fact] = self.judge.score(self.world, fact) > 0.5
        return self._truths[fact]

    def is_open(self, number: int) -> bool:
        return self.world.entity(number).hollow is not None

    def is_deep(self, number: int) -> bool:
        """Whether things go in it, as in a bowl, and not on it, as on a plate."""
        hollow = self.world.entity(number).hollow
        return hollow is not None and bool(hollow.depth > DEEP)

    def region(self, name: str) -> Region:
        if not self.world.calibrated:
            raise CannotDo(
                "no_calibration",
                f"The region {name!r} lies relative to the robot, and this frame has no "
                "calibration. Use a calibrated one, or name an object.",
            )
        return self.regions[name]

    @cached_property
    def middle(self) -> Floats:
        """Of the table, where the arm works."""
        middle: Floats = self.world.table_outline.mean(axis=0)
        return TABLE_MIDDLE[:2] if self.world.calibrated else middle

    def way(self, side: str) -> Floats:
        """The viewer's left, right, front or back."""
        way: Floats = np.array(_WAYS[side]) @ viewer_from_world(self.world.viewer)[:2, :2]
        return way

    def place(self, anchor: Anchor) -> Floats:
        if isinstance(anchor, int):
            return self.world.entity(anchor).centre[:2]
        return np.array([anchor.x, anchor.y]) if hasattr(anchor, "x") else self.middle  # type: ignore[union-attr]

    def name(self, anchor: Anchor) -> str:
        """Such as "the red cup (3)". A colour is told where the name alone would not do."""
        if isinstance(anchor, Region):
            return f"the {anchor.name}"
        if not isinstance(anchor, int):
            return str(anchor)
        category, color = self.answer(anchor).category, self.world.entity(anchor).color
        alike = sum(self.answer(other).category == category for other in self.world.entities)
        telling = color and (category is None or (alike > 1 and color not in category))
        return f"the {f'{color} ' if telling else ''}{category or 'object'} ({anchor})"

    def located(self, number: int) -> str:
        x, y = self.place(number)
        return f"{self.name(number)} @{x:.2f},{y:.2f}"

    def names(self, anchors: Iterable[Anchor], joint: str = "and") -> str:
        return listed(map(self.name, anchors), joint)

    def worded(self, fact: Fact) -> str:
        """Without its subject."""
        return f"{fact.relation} {self.names(fact.anchors)}".strip()


def listed(words: Iterable[str], joint: str = "and") -> str:
    *others, last = [*words] or [""]
    return f"{', '.join(others)} {joint} {last}" if others else last
