"""The YAML file that describes a simulated table."""

from __future__ import annotations

import math
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, field_validator, model_validator

from tutee.formats.config import Config, write_yaml
from tutee.formats.units import Unit

MOST_OBJECTS, MOST_FIXTURES, MOST_CAMERAS = 60, 12, 4
HIGHEST = 2.0  # metres above the table

Triple = tuple[float, float, float]
Share = Annotated[float, Field(ge=0, le=1)]
Metres = Annotated[float, Field(ge=-10, le=10)]
Side = Annotated[float, Field(ge=0.01, le=1.5)]

# As a RealSense on Franka's bracket: beside the palm, looking the way that the fingers point.
_ON_THE_WRIST = {"at": (0.06, 0.0, -0.09), "look_at": (0.06, 0.0, 0.3), "fov_deg": 87.0}
_FROM_THE_HAND = 0.04, 0.3  # metres from its axis, and from the fingertips


class _Standing(Config):
    name: str = Field(min_length=1)
    at: list[float] = Field(min_length=2, max_length=3)  # box centre's x, y; lowest point's z
    yaw_deg: float = 0.0  # applied after an object's `rpy_deg`
    color: tuple[Share, Share, Share] | str | None = None

    @model_validator(mode="before")
    @classmethod
    def _scale_byte_colors(cls, entry: object) -> object:
        if isinstance(entry, dict) and isinstance(color := entry.get("color"), list):
            numbers = all(isinstance(part, int | float) for part in color)
            if numbers and max(color, default=0) >= 2:
                return {**entry, "color": [part / 255 for part in color]}
        return entry

    @model_validator(mode="after")
    def _is_near(self) -> _Standing:
        if not all(abs(height) <= HIGHEST for height in self.at[2:]):
            raise ValueError(f"{self.name!r} is over {HIGHEST:g} m up or down. `at` is in metres")
        return self


class FixtureEntry(_Standing):
    """A shelf or a drawer opens toward +x, until it is turned."""

    kind: Literal["platform", "bin", "shelf", "drawer"]
    size: tuple[Side, Side, Side]  # from back to front, across, and up; of a drawer's cabinet
    open: float | None = Field(default=None, ge=0)  # metres by which a drawer is pulled out

    @property
    def pulled_out(self) -> float:
        return 0.8 * self.size[0] if self.open is None else self.open

    @model_validator(mode="after")
    def _can_be_built(self) -> FixtureEntry:
        if self.kind != "platform" and min(self.size) < 0.04:
            raise ValueError(f"each side of a {self.kind} must be at least 0.04 m")
        if self.open is not None and (self.kind != "drawer" or self.open > self.size[0]):
            raise ValueError("only a drawer is `open`, and by no more than its depth, in metres")
        return self


class ObjectEntry(_Standing):
    mesh: str | None = None  # relative to the scene file
    unit: Unit | None = None
    category: str | None = None
    seed: int = Field(default=0, ge=0)  # which of the category's generated shapes
    rpy_deg: Triple = (0.0, 0.0, 0.0)
    mass: float | None = Field(default=None, ge=0.001, le=50)
    depth: bool = True  # false for glass, of which the camera gets no depth

    @model_validator(mode="after")
    def _has_a_shape(self) -> ObjectEntry:
        if not (self.mesh or self.category):
            raise ValueError(f"give {self.name!r} a `mesh` file or a built-in `category`")
        return self


class CameraEntry(Config):
    at: tuple[Metres, Metres, Metres] = (0.98, 0.1, 0.9)
    look_at: tuple[Metres, Metres, Metres] = (0.48, 0.0, 0.05)
    fov_deg: float = Field(default=60.0, ge=10, le=140)
    width: int = Field(default=640, ge=64, le=2048)
    height: int = Field(default=480, ge=48, le=2048)
    noise: float = Field(default=1.0, ge=0, le=10)  # 1 is about a Kinect
    wrist: bool = False  # then `at` and `look_at` are in the TCP frame

    @model_validator(mode="before")
    @classmethod
    def _aim_from_the_wrist(cls, entry: object) -> object:
        if isinstance(entry, dict) and TypeAdapter(bool).validate_python(entry.get("wrist", False)):
            return {**_ON_THE_WRIST, **entry}
        return entry

    @model_validator(mode="after")
    def _can_see(self) -> CameraEntry:
        least, most = _FROM_THE_HAND
        if self.wrist and not (least <= math.hypot(*self.at[:2]) <= math.hypot(*self.at) <= most):
            raise ValueError(
                f"on the wrist, `at` is measured from the fingertips: put it within {most} m of "
                f"them, and {least} m or more to the side"
            )
        if (self.at[2] <= 0 and not self.wrist) or math.dist(self.at, self.look_at) < 0.05:
            raise ValueError("put the camera above the table, and away from what it looks at")
        return self


class Rough(Config):
    """A cell as real ones are."""

    seed: int = Field(default=0, ge=0)
    calibration_mm: float = Field(default=5.0, ge=0, le=200)  # the error of the camera's pose
    calibration_deg: float = Field(default=0.5, ge=0, le=20)
    depth: Literal["stereo", "kinect"] = "stereo"
    friction: float = Field(default=1.0, ge=0, le=10)  # 1 is 1 Nm in each large joint
    tilt_deg: float = Field(default=0.5, ge=0, le=5)  # of the base against the table


class EventEntry(Config):
    when: Literal["reaching", "carrying", "lowering"]
    person: Literal["path", "goal"] | None = None
    seconds: float = Field(default=5.0, gt=0)  # for which the person's hand stays
    move: str | None = None  # an object's name
    by: tuple[float, float] | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> EventEntry:
        if bool(self.person) == bool(self.move) or bool(self.move) != bool(self.by):
            raise ValueError("give an event either `person`, or both `move` and `by`")
        return self


class HandMove(Config):
    object: str
    to: tuple[Metres, Metres]  # it is set on whatever is there


class PersonEntry(Config):
    """Someone who points for `seconds`, or waits so long, and then makes the `moves`."""

    points_at: str | tuple[Metres, Metres] | None = None  # an object's name, or a point
    moves: list[HandMove] = Field(default=[], max_length=MOST_OBJECTS)
    seconds: float | None = Field(default=None, gt=0)  # 3 if pointing, or else 1
    stands: tuple[Metres, Metres] | None = None  # if not where the viewer does
    hand: Literal["finger", "flat"] = "finger"
    distance: float = Field(default=0.08, ge=0, le=1)  # from the fingertip to the object
    down_deg: float = Field(default=35.0, ge=5, le=85)
    seed: int = Field(default=0, ge=0)  # which arm, sleeve and wrist


class SceneFile(Config):
    objects: list[ObjectEntry] = Field(max_length=MOST_OBJECTS)
    fixtures: list[FixtureEntry] = Field(default=[], max_length=MOST_FIXTURES)
    camera: CameraEntry = CameraEntry()
    cameras: list[CameraEntry] = Field(default=[], max_length=MOST_CAMERAS)  # in place of `camera`
    viewer: tuple[Metres, Metres] | None = None  # where the person stands, if not as in `Settings`
    rough: Rough | None = None
    events: list[EventEntry] = Field(default=[], max_length=MOST_OBJECTS)
    person: PersonEntry | None = None

    @property
    def all_cameras(self) -> list[CameraEntry]:
        return self.cameras or [self.camera]

    @model_validator(mode="after")
    def _cameras_fit(self) -> SceneFile:
        if self.cameras and "camera" in self.model_fields_set:
            raise ValueError("give either `camera` or `cameras`")
        if sum(entry.wrist for entry in self.cameras) > 1:
            raise ValueError("only one camera may ride on the wrist")
        return self

    @field_validator("rough", mode="before")
    @classmethod
    def _read_yes_and_no(cls, rough: object) -> object:
        return {} if rough is True else None if rough is False else rough

    @model_validator(mode="after")
    def _names_differ(self) -> SceneFile:
        for name, count in Counter(one.name for one in (*self.objects, *self.fixtures)).items():
            if count > 1:
                raise ValueError(f"{count} objects are named {name!r}; give each its own name")
        names = [entry.name for entry in self.objects]
        for event in self.events:
            if event.move and event.move not in names:
                raise ValueError(f"an event moves {event.move!r}, but the objects are {names}")
        if person := self.person:
            for meant in (person.points_at, *(move.object for move in person.moves)):
                if isinstance(meant, str) and meant not in names:
                    raise ValueError(f"the person names {meant!r}, but the objects are {names}")
        return self


def write_scene_file(path: Path, scene: SceneFile) -> None:
    content = scene.model_dump(mode="json", exclude_defaults=True)
    # The defaults of a camera on the wrist are not those of its fields.
    typed = scene.model_dump(mode="json", exclude_unset=True, include={"camera", "cameras"})
    write_yaml(path, content | {key: value for key, value in typed.items() if key in content})
