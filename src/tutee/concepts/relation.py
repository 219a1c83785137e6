"""Relations: a concept, or a chain such as `near and not (front or above)`."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from tutee.concepts.bootstrapped import everyday_concept
from tutee.concepts.concept import Concept, Shapes, missing_anchor
from tutee.concepts.everyday import EVERYDAY
from tutee.concepts.goal import remoteness
from tutee.concepts.support import only_off_the_table, trial_arrangements
from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.poses import invert
from tutee.geometry.viewer import VIEWER, viewer_from_world
from tutee.perception.shape.estimate import ShapeEstimate

SURE = 0.8  # above this it holds beyond doubt, and below 1 - SURE it does not
_MOST_NAMES_TRIED = 10

# A concept's name, or an operator with its operands.
Chain: TypeAlias = "str | tuple[str, list[Chain]]"


def chain_names(chain: Chain) -> list[str]:
    return (
        [chain]
        if isinstance(chain, str)
        else [name for part in chain[1] for name in chain_names(part)]
    )


@dataclass(frozen=True, eq=False)
class Relation:
    text: str
    chain: Chain
    concepts: Mapping[str, Concept]

    def __post_init__(self) -> None:
        if len(chain_names(self.chain)) > 1 and not self._can_hold():
            raise BadInput("never_holds", f"{self.text!r} contradicts itself, so it never holds.")

    @property
    def anchors(self) -> int:
        return max(concept.anchors for concept in self.concepts.values())

    @property
    def needs_anchor(self) -> bool:
        return self.anchors > 0

    @cached_property
    def needs_support(self) -> bool:
        """Whether it cannot hold between objects that stand apart on the table."""
        return self.needs_anchor and only_off_the_table(self._trials)

    def bind(
        self,
        moving: ShapeEstimate,
        anchor: ShapeEstimate | None = None,
        second: ShapeEstimate | None = None,
        viewer: tuple[float, float] = VIEWER,
    ) -> BoundRelation:
        if None in (anchor, second)[: self.anchors]:
            raise missing_anchor(self.text, self.anchors)
        shapes = (moving, anchor or moving, *([second] if second else []))
        turn = viewer_from_world(viewer)
        if not np.allclose(turn, np.eye(4)):
            shapes = tuple(shape.moved(turn) for shape in shapes)
        return BoundRelation(self, shapes, turn)

    def caveats(self, moving: str | None = None, anchor: str | None = None) -> list[str]:
        """A sentence for each concept that is unsure, or was taught for other categories."""
        unsure = [
            f"{name!r} is not learned for sure: so far it means {concept.words}. "
            f"Add answers with `tutee concept teach {shlex.quote(name)} --more`."
            for name, concept in self.concepts.items()
            if concept.summary.enough is False
        ]
        return unsure + [
            f"{concept.name!r} was taught with {', '.join(taught)} as the {role}, not {category}."
            for concept in self.concepts.values()
            for role, category, taught in (
                ("moving object", moving, concept.settings.moving),
                ("anchor", anchor if concept.needs_anchor else None, concept.settings.anchor),
            )
            if category and taught and category.replace(" ", "_") not in taught
        ]

    @cached_property
    def _trials(self) -> Mask:
        return self.combine(trial_scores, np.minimum) > 0.5

    def _can_hold(self) -> bool:
        """By logic. Everyday words are broad enough to be tried out too: left and right."""
        names = list(self.concepts)[:_MOST_NAMES_TRIED]
        cases = np.array([*product((0.0, 1.0), repeat=len(names))])
        truths = dict(zip(names, cases.T, strict=True))
        if not self.combine(lambda concept: truths.get(concept.name, 0.5), np.minimum).any():
            return False
        everyday = all(
            name in EVERYDAY and concept is everyday_concept(name)
            for name, concept in self.concepts.items()
        )
        return not everyday or len(names) > 3 or bool(self._trials.any())

    def judge_all(self, views: Sequence[Shapes]) -> Floats:
        return self.combine(lambda concept: concept.judge_all(views), np.minimum)

    def combine(self, measure: Callable[[Concept], Any], both: np.ufunc) -> Floats:
        """Each concept's chances, joined as the chain says, with `both` for `and`."""
        values = {name: measure(concept) for name, concept in self.concepts.items()}

        def value(chain: Chain) -> Any:
            if isinstance(chain, str):
                return values[chain]
            operator, parts = chain[0], [value(part) for part in chain[1]]
            if operator == "not":
                return 1 - parts[0]
            if operator == "and":
                return reduce(both, parts)
            return 1 - reduce(both, [1 - part for part in parts])

        return np.asarray(value(self.chain))


@dataclass(frozen=True, eq=False)
class BoundRelation:
    """A relation between seen objects, as it is and as it would be after moving one of them.

    Motions are Nx4x4, in the world. `role` 0 moves the object, 1 the anchor and 2 the second.
    """

    relation: Relation
    shapes: Shapes  # as the viewer sees them
    viewer_from_world: Floats

    def score(self) -> float:
        return float(self.relation.judge_all([self.shapes])[0])

    def scores(self, motions: Floats, role: int = 0) -> Floats:
        seen = self._as_seen(motions)
        return self.relation.combine(lambda each: each.scores(self.shapes, seen, role), np.minimum)

    def merit(self, motions: Floats, role: int = 0) -> Floats:
        """A smooth log-probability: about -0.7 on the boundary, and near 0 where it is typical."""
        seen = self._as_seen(motions)
        soft = self.relation.combine(lambda each: each.softly(self.shapes, seen, role), np.multiply)
        merit: Floats = np.log(np.maximum(soft, 1e-30))
        if self.relation.anchors == 1:
            merit = merit - remoteness(self.shapes, seen, role)
        return merit

    def _as_seen(self, motions: Floats) -> Floats:
        seen: Floats = self.viewer_from_world @ motions @ invert(self.viewer_from_world)
        return seen


@lru_cache(maxsize=64)
def trial_scores(concept: Concept) -> Floats:
    return concept.score_arrangements(trial_arrangements()[0])
