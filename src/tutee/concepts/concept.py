"""What every taught concept offers, whichever method learned it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutee.concepts.answers import LessonSettings
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.goal import free_space_goal
from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import State
from tutee.geometry.cloud import Cloud
from tutee.geometry.threads import one_blas_thread
from tutee.memory.records import Payload
from tutee.perception.shape.estimate import ShapeEstimate, estimate_shape

# The moving object, the anchor, and the second anchor if there is one. A concept of one object
# may be given that object as its own anchor.
Shapes = tuple[ShapeEstimate, ...]


@dataclass(frozen=True)
class Summary:
    words: str
    anchors: int  # 0, 1 or 2
    enough: bool | None = None  # None where the method cannot tell
    contradictions: Sequence[int] = ()  # the answers, counted from 1, that go against the rest


@dataclass(frozen=True, eq=False)
class Concept(ABC):
    """Scores run from 0 to 1. Above 0.5 it holds; near 0.5 the view does not tell."""

    name: str
    settings: LessonSettings
    summary: Summary

    @property
    def words(self) -> str:
        return self.summary.words

    @property
    def anchors(self) -> int:
        return self.summary.anchors

    @property
    def needs_anchor(self) -> bool:
        return self.anchors > 0

    @property
    def rule(self) -> dict[str, Any] | None:
        """The exact rule behind the words, if there is one, in metres and radians."""
        return None

    def score_state(self, state: State) -> float:
        """From poses and boxes."""
        if state.second is None and self.anchors == 2:
            raise missing_anchor(self.name, 2)
        return float(self.score_arrangements(Arrangements.of([state]))[0])

    @one_blas_thread()
    def score(
        self, moving: Cloud, anchor: Cloud | None = None, second: Cloud | None = None
    ) -> float:
        """From clouds in the world frame."""
        return self.judge(*self._estimates(moving, anchor, second))

    @one_blas_thread()
    def goal(
        self, moving: Cloud, anchor: Cloud | None = None, seed: int = 0, second: Cloud | None = None
    ) -> Floats:
        """A 4x4 rigid motion of `moving`, in free space, after which the concept holds."""
        return self.find_goal(self._estimates(moving, anchor, second), np.random.default_rng(seed))

    def judge(self, *shapes: ShapeEstimate) -> float:
        """The score as things stand."""
        return float(self.judge_all([shapes])[0])

    def judge_all(self, views: Sequence[Shapes]) -> Floats:
        return np.array([self.scores(shapes, np.eye(4)[None])[0] for shapes in views])

    def find_goal(self, shapes: Shapes, rng: np.random.Generator) -> Floats:
        moving, anchor = shapes[:2]
        return free_space_goal(
            lambda motions: np.log(self.softly(shapes, motions)),
            moving.best,
            None if anchor is moving else anchor.best,
            rng,
        )

    @abstractmethod
    def score_arrangements(self, states: Arrangements) -> Floats: ...

    @abstractmethod
    def scores(self, shapes: Shapes, motions: Floats, role: int = 0) -> Floats:
        """The score after each of N rigid motions of one of the shapes."""

    @abstractmethod
    def softly(self, shapes: Shapes, motions: Floats, role: int = 0) -> Floats:
        """Like `scores`, but smooth and strictly between 0 and 1, for a search to climb."""

    @abstractmethod
    def payload(self) -> Payload:
        """Its models, for the memory."""

    def _estimates(self, moving: Cloud, anchor: Cloud | None, second: Cloud | None) -> Shapes:
        if any(cloud is None for cloud in (anchor, second)[: self.anchors]):
            raise missing_anchor(self.name, self.anchors)
        shape = estimate_shape(moving)
        # An anchor that the concept ignores still has to be kept clear of, if it can be seen.
        others = [
            estimate_shape(cloud)
            for role, cloud in enumerate((anchor, second))
            if cloud is not None and (role < self.anchors or len(cloud))
        ]
        return shape, *(others or [shape])


def missing_anchor(relation: str, anchors: int = 1) -> BadInput:
    count, last = ("two", "second") if anchors == 1 else ("three", "third")
    return BadInput(
        "missing_anchor", f"{relation!r} relates {count} objects. Name the {last} one too."
    )
