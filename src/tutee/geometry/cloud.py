"""A point cloud."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.poses import transform


@dataclass(frozen=True, eq=False, init=False)
class Cloud:
    """Nx3 points in metres, Nx3 colours in 0..1, and the position of the camera that saw them.

    Points that are not finite, which is how cameras mark a missing reading, are dropped.
    """

    points: Floats
    colors: Floats | None
    viewpoint: Floats | None

    def __init__(
        self, points: ArrayLike, colors: ArrayLike | None = None, viewpoint: ArrayLike | None = None
    ) -> None:
        xyz = _numbers("points", points)
        if xyz.ndim != 2 or xyz.shape[1] != 3:
            raise BadInput("bad_cloud", f"A cloud's points must be Nx3, not {xyz.shape}.")
        rgb = None if colors is None else _numbers("colors", colors)
        if rgb is not None and rgb.shape != xyz.shape:
            raise BadInput("bad_cloud", f"Colors are {rgb.shape}, but points are {xyz.shape}.")
        if not np.isfinite(xyz).all():
            valid = np.isfinite(xyz).all(axis=1)
            xyz, rgb = xyz[valid], None if rgb is None else rgb[valid]
        if rgb is not None and rgb.size and not (rgb.min() >= 0 and rgb.max() <= 1 + 1e-6):
            raise BadInput("bad_cloud", "Colors must lie in 0..1. Divide 8-bit colors by 255.")
        eye = None if viewpoint is None else _numbers("viewpoint", viewpoint)
        if eye is not None and (eye.shape != (3,) or not np.isfinite(eye).all()):
            raise BadInput("bad_cloud", "A viewpoint is the camera's position: three numbers.")
        object.__setattr__(self, "points", xyz)
        object.__setattr__(self, "colors", rgb)
        object.__setattr__(self, "viewpoint", eye)

    @staticmethod
    def joined(clouds: Sequence[Cloud]) -> Cloud:
        """With the first one's viewpoint."""
        if len(clouds) < 2:
            return clouds[0] if clouds else Cloud(np.zeros((0, 3)))
        colors = [cloud.colors for cloud in clouds if cloud.colors is not None]
        points = np.vstack([cloud.points for cloud in clouds])
        return Cloud(
            points, np.vstack(colors) if len(colors) == len(clouds) else None, clouds[0].viewpoint
        )

    @property
    def views(self) -> tuple[Cloud, ...]:
        """What each camera saw, the fullest first."""
        return (self,)

    def __len__(self) -> int:
        return len(self.points)

    def select(self, which: Ints | Mask) -> Cloud:
        colors = None if self.colors is None else self.colors[which]
        return Cloud(self.points[which], colors, self.viewpoint)

    def transformed(self, new_from_old: Floats) -> Cloud:
        viewpoint = None if self.viewpoint is None else transform(new_from_old, self.viewpoint)
        return Cloud(transform(new_from_old, self.points), self.colors, viewpoint)

    def to_arrays(self) -> dict[str, Floats]:
        """For storage; `Cloud(**arrays)` reads it back."""
        parts = {"points": self.points, "colors": self.colors, "viewpoint": self.viewpoint}
        return {name: part.astype(np.float32) for name, part in parts.items() if part is not None}


class MergedCloud(Cloud):
    """One object as several cameras saw it. It has the first one's viewpoint."""

    _views: tuple[Cloud, ...]

    def __init__(self, views: Sequence[Cloud]) -> None:
        whole = Cloud.joined(views)
        super().__init__(whole.points, whole.colors, whole.viewpoint)
        object.__setattr__(self, "_views", tuple(views))

    @property
    def views(self) -> tuple[Cloud, ...]:
        return self._views

    def transformed(self, new_from_old: Floats) -> Cloud:
        return MergedCloud([view.transformed(new_from_old) for view in self._views])


def _numbers(name: str, values: ArrayLike) -> Floats:
    try:
        return np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise BadInput("bad_cloud", f"A cloud's {name} must be an array of numbers.") from error
