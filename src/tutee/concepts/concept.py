"""What every taught concept offers, whichever method learned it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutee.concepts.answers import LessonSettings
from tutee.concepts.goal import free_space_goal
from tutee.concepts.pairs import Pairs
from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import State
from tutee.geometry.cloud import Cloud
from tutee.geometry.threads import one_blas_thread
from tutee.memory.records import Payload
from tutee.perception.shape.estimate import ShapeEstimate, estimate_shape

TwoViews = tuple[ShapeEstimate, ShapeEstimate]  # moving, anchor


@dataclass(frozen=True)
class Summary:
    words: str
    needs_anchor: bool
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
    def needs_anchor(self) -> bool:
        return self.summary.needs_anchor

    def score_state(self, state: State) -> float:
        """From poses and boxes."""
        return float(self.score_pairs(Pairs.of([state]))[0])

    @one_blas_thread()
    def score(self, moving: Cloud, anchor: Cloud | None = None) -> float:
        """From two clouds in the world frame."""
        return self.judge(*self._estimates(moving, anchor))

    @one_blas_thread()
    def goal(self, moving: Cloud, anchor: Cloud | None = None, seed: int = 0) -> Floats:
        """A 4x4 rigid motion of `moving`, in free space, after which the concept holds."""
        return self.find_goal(*self._estimates(moving, anchor), np.random.default_rng(seed))

    def judge(self, moving: ShapeEstimate, anchor: ShapeEstimate) -> float:
        """The score as things stand. A concept of one object takes it as its own anchor."""
        return float(self.judge_all([(moving, anchor)])[0])

    def judge_all(self, views: Sequence[TwoViews]) -> Floats:
        return np.array([self.scores(*both, np.eye(4)[None])[0] for both in views])

    def find_goal(
        self, moving: ShapeEstimate, anchor: ShapeEstimate, rng: np.random.Generator
    ) -> Floats:
        return free_space_goal(
            lambda motions: np.log(self.softly(moving, anchor, motions)),
            moving.best,
            None if anchor is moving else anchor.best,
            rng,
        )

    @abstractmethod
    def score_pairs(self, pairs: Pairs) -> Floats: ...

    @abstractmethod
    def scores(self, moving: ShapeEstimate, anchor: ShapeEstimate, motions: Floats) -> Floats:
        """The score after each of N rigid motions of `moving`."""

    @abstractmethod
    def softly(self, moving: ShapeEstimate, anchor: ShapeEstimate, motions: Floats) -> Floats:
        """Like `scores`, but smooth and strictly between 0 and 1, for a search to climb."""

    @abstractmethod
    def payload(self) -> Payload:
        """Its models, for the memory."""

    def _estimates(
        self, moving: Cloud, anchor: Cloud | None
    ) -> tuple[ShapeEstimate, ShapeEstimate]:
        if anchor is None and self.needs_anchor:
            raise missing_anchor(self.name)
        shape = estimate_shape(moving)
        # An anchor that the concept ignores still has to be kept clear of, if it can be seen.
        unseen = anchor is None or not (self.needs_anchor or len(anchor))
        return shape, shape if anchor is None or unseen else estimate_shape(anchor)


def missing_anchor(relation: str) -> BadInput:
    return BadInput("missing_anchor", f"{relation!r} relates two objects. Name the second one too.")
