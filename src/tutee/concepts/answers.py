"""What a lesson is made of: its settings, queries and answers."""

from __future__ import annotations

from dataclasses import dataclass

from tutee.geometry.bodies import State
from tutee.geometry.cloud import Cloud

MOST_ANSWERS = 1000
MOST_OWN_OBJECTS = 12


@dataclass(frozen=True)
class Features:
    """Answers to the paper's three feature questions. None is "not said"."""

    single_object: bool | None = None
    world_frame: bool | None = None
    size_matters: bool | None = None


FEATURE_QUESTIONS = {
    "single_object": "Is it about a single object, with no anchor?",
    "world_frame": "Do the table's directions matter, such as up?",
    "size_matters": "Do the objects' sizes matter?",
}


@dataclass(frozen=True)
class LessonSettings:
    moving: tuple[str, ...] | None = None  # the categories shown; None is all
    anchor: tuple[str, ...] | None = None
    seed: int = 0
    method: str = "tutee"
    features: Features = Features()
    meshes: str | None = None  # a folder that adds to the library
    anchors: int | None = None  # 0, 1 or 2; None shows one, and the answers tell if it matters
    everyday: str | None = None  # the everyday word whose meaning it starts from

    @property
    def objects_shown(self) -> int:
        if self.anchors is None:
            return 1 if self.features.single_object else 2
        return 1 + self.anchors


@dataclass(frozen=True, eq=False)
class Query:
    state: State
    variants: tuple[int, ...]  # which objects of the bodies' categories are shown


@dataclass(frozen=True, eq=False)
class Answer:
    query: Query
    label: bool | None  # None: skipped


@dataclass(frozen=True, eq=False)
class TableExample:
    """A demonstration or a correction on the real table, where no pose is known."""

    moving: Cloud
    anchor: Cloud | None
    label: bool
    second: Cloud | None = None

    @property
    def clouds(self) -> list[Cloud]:
        return [cloud for cloud in (self.moving, self.anchor, self.second) if cloud is not None]


@dataclass(frozen=True, eq=False)
class OwnObject:
    """An object on the user's table, to be shown in queries."""

    name: str
    cloud: Cloud
