"""What every taught concept offers, whichever method learned it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from tutee.concepts.answers import LessonSettings
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.goal import free_space_goal, remoteness
from tutee.concepts.props import with_usual_shape
from tutee.concepts.resting_goal import Surroundings, resting_goal
from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import State
from tutee.geometry.cloud import Cloud
from tutee.geometry.hollow import Skin
from tutee.geometry.threads import one_blas_thread
from tutee.memory.records import Payload
from tutee.perception.scene import Scene
from tutee.perception.shape.estimate import ShapeEstimate, estimate_shape

# The moving object, the anchor, and the second anchor if there is one. A concept of one object
# may be given that object as its own anchor.
Shapes = tuple[ShapeEstimate, ...]
_FLOATING = 0.1  # metres; if all objects are higher over the table, no resting goal is sought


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

    @property
    def reads_axes(self) -> bool:
        """Whether it depends on how an object is turned."""
        return True

    def score_state(self, state: State) -> float:
        """From poses and boxes."""
        if state.second is None and self.anchors == 2:
            raise missing_anchor(self.name, 2)
        Arrangements.of([state])  # refuses a bad one
        state = replace(state, anchor=with_usual_shape(state.anchor))
        return float(self.score_arrangements(Arrangements.of([state]))[0])

    @one_blas_thread()
    def score(
        self, moving: Cloud, anchor: Cloud | None = None, second: Cloud | None = None
    ) -> float:
        """From clouds in the world frame."""
        return self.judge(*self._estimates(moving, anchor, second))

    @one_blas_thread()
    def goal(
        self,
        moving: Cloud,
        anchor: Cloud | None = None,
        seed: int = 0,
        *,
        second: Cloud | None = None,
        others: Iterable[Cloud] | Scene = (),
    ) -> Floats:
        """A 4x4 rigid motion of `moving` after which the concept holds, clear of all else.

        The object rests on the table if the concept can hold there, or else on or in the anchor.
        Otherwise, and if all of them float, the goal is in the air.
        """
        outline = others.table_outline if isinstance(others, Scene) else None
        clouds = [each.cloud for each in others.objects] if isinstance(others, Scene) else others
        given = [each.points for each in (moving, anchor, second) if each is not None]
        skins = [
            estimate_shape(cloud).skin
            for cloud in clouds
            if not any(np.array_equal(cloud.points, points) for points in given)
        ]
        shapes = self._estimates(moving, anchor, second)
        return self.find_goal(shapes, np.random.default_rng(seed), skins, outline)

    def judge(self, *shapes: ShapeEstimate) -> float:
        """The score as things stand."""
        return float(self.judge_all([shapes])[0])

    def judge_all(self, views: Sequence[Shapes]) -> Floats:
        return np.array([self.scores(shapes, np.eye(4)[None])[0] for shapes in views])

    def find_goal(
        self,
        shapes: Shapes,
        rng: np.random.Generator,
        others: Sequence[Skin] = (),
        outline: Floats | None = None,
    ) -> Floats:
        moving, anchor = shapes[:2]
        avoided = [*others, *(shape.skin for shape in shapes[2:])]
        around = Surroundings(None if anchor is moving else anchor.skin, avoided, outline)

        def merit(motions: Floats) -> Floats:
            logs: Floats = np.log(self.softly(shapes, motions))
            return logs - remoteness(shapes, motions) if self.anchors == 1 else logs

        goal = None
        if min(float(shape.skin.bottom) for shape in shapes) < _FLOATING:
            scores = partial(self.scores, shapes)
            goal = resting_goal(merit, scores, moving, around, rng, may_tip=self.reads_axes)
        if goal is None:
            goal = free_space_goal(
                lambda motions: np.log(self.softly(shapes, motions)),
                moving,
                None if anchor is moving else anchor.best,
                Surroundings(None, avoided),
                rng,
            )
        return goal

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
