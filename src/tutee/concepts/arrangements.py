"""Many states at once, of one to three objects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.bodies import Body, State
from tutee.geometry.boxes import box_gap
from tutee.geometry.hollow import SKIN_POINTS, Skin, box_skin
from tutee.geometry.poses import transform

ROLES = ("moving", "anchor", "second")


@dataclass(frozen=True, eq=False)
class Bodies:
    """The objects of one role. Poses are (..., 4, 4) and sizes (..., 3); leading axes broadcast."""

    pose: Floats
    size: Floats
    skin: Floats | None = None  # None: solid boxes
    world_from_skin: Floats | None = None  # None: the pose

    @staticmethod
    def of(bodies: Sequence[Body]) -> Bodies:
        return Bodies(*map(np.stack, zip(*map(_checked, bodies), strict=True)))

    @staticmethod
    def join(several: Sequence[Bodies]) -> Bodies:
        parts = ((each.pose, each.size, each.skin_points) for each in several)
        return Bodies(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def skin_points(self) -> Floats:
        return box_skin(self.size) if self.skin is None else self.skin

    def world_skin(self) -> Skin:
        frame = self.pose if self.world_from_skin is None else self.world_from_skin
        return Skin(transform(frame.astype(np.float32), self.skin_points.astype(np.float32)))

    def __getitem__(self, which: Ints | slice | int) -> Bodies:
        return Bodies(*(None if part is None else part[which] for part in vars(self).values()))  # type: ignore[arg-type]

    def box_gap(self, other: Bodies) -> Floats:
        return box_gap(self.pose, self.size, other.pose, other.size)


@dataclass(frozen=True, eq=False)
class Arrangements:
    """A concept of one object ignores the anchor, which may be that object again."""

    moving: Bodies
    anchor: Bodies
    second: Bodies | None = None

    @staticmethod
    def of(states: Sequence[State]) -> Arrangements:
        roles = zip(*(state.bodies for state in states), strict=False)
        return Arrangements(*map(Bodies.of, roles))

    @staticmethod
    def join(*several: Arrangements) -> Arrangements:
        return Arrangements(*map(Bodies.join, zip(*(each.roles for each in several), strict=True)))

    @property
    def roles(self) -> tuple[Bodies, ...]:
        return self.moving, self.anchor, *([] if self.second is None else [self.second])

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(*(role.pose.shape[:-2] for role in self.roles))

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, which: Ints | slice | int) -> Arrangements:
        return Arrangements(*(role[which] for role in self.roles))

    def with_moving_at(self, poses: Floats) -> Arrangements:
        return replace(self, moving=replace(self.moving, pose=poses))

    def state(self, index: int, categories: Sequence[str] = ("", "", "")) -> State:
        """Holds copies, so that a teacher function cannot disturb the lesson."""
        return State(
            *(
                Body(role.pose.copy(), role.size.copy(), category, role.skin_points.copy())
                for role, category in zip(self[index].roles, categories, strict=False)
            )
        )


def _checked(body: Body) -> tuple[Floats, Floats, Floats]:
    pose, size = np.asarray(body.pose, float), np.asarray(body.size, float)
    if pose.shape != (4, 4) or size.shape != (3,) or not np.isfinite(pose.sum() + size.sum()):
        raise BadInput("bad_state", "A Body needs a finite 4x4 pose and three sizes, in metres.")
    skin = box_skin(size) if body.skin is None else np.asarray(body.skin)
    if skin.shape != (SKIN_POINTS, 3) or not np.isfinite(skin).all():
        raise BadInput("bad_state", "A Body's skin is tutee's own. Leave it out for a plain box.")
    return pose, size, skin.astype(np.float32)
