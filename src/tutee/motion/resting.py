"""Where an object would come to rest, and what speaks against leaving it there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.hulls import one_per_cell
from tutee.geometry.poses import motion_about, yaw_rotation
from tutee.world.shape import Shape
from tutee.world.terrain import Terrain

_BEARINGS = yaw_rotation(np.arange(8) * np.pi / 4)[:, :2, 0]
_CONTACT = 0.006  # the sensor cannot tell a smaller gap from touching
_SAFE_OVERHANG = 0.012  # from the centre of mass to the edge of what bears it
LONGEST_FALL = 0.02  # into a container
_WALL_PROBES = np.arange(1, 14)[:, None, None] * 0.01 * _BEARINGS
_NEAREST = (0.005, 0.0, -1.0)
_ROOMY = (0.02, 0.0, -1.0)


@dataclass(frozen=True, eq=False)
class Rest:
    """Parallel arrays, one row for each place."""

    motions: Floats
    fault: Floats  # metres by which it collides or would topple; 0 if it can rest here
    risk: Floats  # 0..1: crowded, or barely stable
    raised: Floats  # whether it rests on the anchor
    outline: Floats  # Nx?x3, a few points of its underside


class Face:
    """The object with one side down. `turn` brings it there from how it was seen."""

    def __init__(self, shape: Shape, turn: Floats) -> None:
        self.turn = turn
        self._pivot = shape.centre_of_mass
        points = (np.vstack([shape.skin, shape.corners]) - self._pivot) @ turn.T
        points = points[np.argsort(points[:, 2])]
        spacing = max(0.007, float(np.ptp(points[:, :2], axis=0).max()) / 22)
        self._underside = points[one_per_cell(points * (1, 1, 0), spacing)]
        self._height = -float(points[0, 2])
        foot = points[points[:, 2] < np.quantile(points[:, 2], 0.03) + 1.5 * _CONTACT]
        self._footing = float((foot[:, :2] @ _BEARINGS.T).max(axis=0).min())

    @property
    def steadiness(self) -> float:
        """The tilt that would topple it on a flat table."""
        return float(np.arctan2(self._footing, self._height))

    def rest(self, places: Floats, anchor: Terrain, others: Terrain) -> Rest:
        """`places` are Nx3: the x and y of its centre of mass, and a yaw."""
        yaws = yaw_rotation(places[:, 2])
        offsets = self._underside @ yaws.swapaxes(1, 2)
        cells = anchor.cells(offsets + places[:, None] * (1, 1, 0))
        depths = offsets[..., 2]

        lowered = (anchor.layer(*_NEAREST).take(cells) - depths).max(axis=1)
        heights = np.maximum(lowered, self._height)
        raised = heights > self._height + 1e-4

        def intrusion(margins: tuple[float, ...]) -> Floats:
            """Nothing but its support may lie under it, where it may have a foot that is unseen."""
            beside = np.where(raised, 0, anchor.layer(*margins).take(cells).max(axis=1))
            highest = np.maximum(others.layer(*margins).take(cells).max(axis=1), beside)
            depth: Floats = np.maximum(highest - (heights - self._height) - 1e-6, 0)
            return depth

        fault, risk = intrusion(_NEAREST), np.minimum(intrusion(_ROOMY) / 0.01, 1)
        if raised.any():
            gaps = heights[raised, None] + depths[raised] - anchor.layer().take(cells[raised])
            toppling, risk[raised] = self._on_top(
                places[raised], offsets[raised], gaps, heights[raised], anchor
            )
            fault[raised] += toppling
        centres = np.column_stack([places[:, :2], heights])
        outline = offsets[:, :: offsets.shape[1] // 16 + 1] + centres[:, None]
        return Rest(
            motion_about(self._pivot, yaws @ self.turn, centres), fault, risk, raised, outline
        )

    def _on_top(
        self, places: Floats, offsets: Floats, gaps: Floats, heights: Floats, anchor: Terrain
    ) -> tuple[Floats, Floats]:
        """Fault and risk. It must be borne on all sides of its weight, or be walled in."""
        fall = gaps.min(axis=1)
        bearing = gaps < np.minimum(fall, _CONTACT)[:, None] + _CONTACT
        reach = np.where(bearing[..., None], offsets[..., :2] @ _BEARINGS.T, -0.05)
        footing = reach.max(axis=1).min(axis=1)
        wanted = min(_SAFE_OVERHANG, max(0.6 * self._footing, 0.002))
        toppling = np.maximum(wanted - footing, 0)

        around = anchor.cells(places[:, None, None, :2] + _WALL_PROBES)
        rim = anchor.layer(*_NEAREST).take(around).max(axis=1).min(axis=1)
        walled = (rim > heights - self._height + 0.003) & (fall < LONGEST_FALL)
        walled &= self.turn[2, 2] > 0.999  # on its edge in a bowl, it would fall out
        uneven = np.clip(1 - footing / max(self._footing, 0.005), 0, 1)
        return np.where(walled, 0.0, toppling), 0.5 * uneven + np.clip(fall / 0.03, 0, 0.5)
