"""Where an object would come to rest, and what speaks against leaving it there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.hulls import one_per_cell
from tutee.geometry.poses import motion_about, yaw_rotation
from tutee.world.shape import Shape
from tutee.world.terrain import Terrain

_BEARINGS = yaw_rotation(np.arange(8) * np.pi / 4)[:, :2, 0]
_CONTACT = 0.006  # the sensor cannot tell a smaller gap from touching
_SAFE_OVERHANG = 0.012  # from the centre of mass to the edge of what bears it
_WALL_PROBES = np.arange(1, 20)[:, None, None] * 0.01 * _BEARINGS
_NEAREST = (0.005, 0.0, -1.0)  # margins within which a container's wall is scraped
_BESIDE_OTHERS = (0.01, 0.0, -1.0)  # a soft arm misses by up to 5 mm, and a far side is a guess
_ROOMY = (0.025, 0.0, -1.0)  # margins within which a neighbour adds risk
_SCRAPING = 0.032  # a wall that rises more than this, within 5 mm, would stop it at the rim
_TALL = 0.45  # radians of tilt that topple what cannot lean in a container
# Share of its height that must be under the rim; with less it plugs a deep hollow.
_WELL_INSIDE = 0.6
_ON_THE_FLOOR = 0.018  # metres over a container's floor within which a tall object stands on it
# Metres of fall around the object's weight: the most of a level top, and the least of an edge.
_LEVEL, _EDGE = 0.0045, 0.02
_DEEPEST_DISH = 0.025  # under the middle of what lies across it; a deeper one has only its rim
_UNFIT = 0.01  # fault, in metres, given to a dome, a rim or a narrow top


@dataclass(frozen=True, eq=False)
class Rest:
    """Parallel arrays, one row for each place."""

    motions: Floats
    fault: Floats  # metres by which it collides or would topple; 0 if it can rest here
    risk: Floats  # 0..1: crowded, or barely stable
    raised: Floats  # whether it rests on the support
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
        self._tallness = float(np.ptp(points[:, 2]))
        foot = points[points[:, 2] < np.quantile(points[:, 2], 0.03) + 1.5 * _CONTACT]
        self._footing = float((foot[:, :2] @ _BEARINGS.T).max(axis=0).min())

    @property
    def steadiness(self) -> float:
        """The tilt that would topple it on a flat table."""
        return float(np.arctan2(self._footing, self._height))

    def rest(self, places: Floats, support: Terrain, others: Terrain) -> Rest:
        """`places` are Nx3: the x and y of its centre of mass, and a yaw.

        It rests on the table or on `support`, and never on any of the `others`.
        """
        yaws = yaw_rotation(places[:, 2])
        offsets = self._underside @ yaws.swapaxes(1, 2)
        cells = others.cells(offsets + places[:, None] * (1, 1, 0))
        depths = offsets[..., 2]

        heights = np.full(len(places), self._height)
        raised = np.zeros(len(places), bool)
        if support.bodies:
            ground = support.layer().take(cells)
            heights = np.maximum((ground - depths).max(axis=1), self._height)
            raised = (ground > 0).mean(axis=1) > 0.5
            raised |= heights > self._height + 1e-4

        def intrusion(margins: tuple[float, ...]) -> Floats:
            """Nothing but its support may lie under it, where it may have a foot that is unseen."""
            highest = others.layer(*margins).take(cells).max(axis=1)
            if support.bodies:
                beside = support.layer(*margins).take(cells).max(axis=1)
                highest = np.maximum(highest, np.where(raised, 0, beside))
            depth: Floats = np.maximum(highest - (heights - self._height) - 1e-6, 0)
            return depth

        fault, risk = intrusion(_BESIDE_OTHERS), np.minimum(intrusion(_ROOMY) / 0.01, 1)
        if raised.any():
            unfit, doubt = self._on_top(
                places[raised], offsets[raised], cells[raised], heights[raised], support
            )
            fault[raised] += unfit
            risk[raised] = 0.5 * risk[raised] + doubt
        centres = np.column_stack([places[:, :2], heights])
        outline = offsets[:, :: offsets.shape[1] // 16 + 1] + centres[:, None]
        return Rest(
            motion_about(self._pivot, yaws @ self.turn, centres), fault, risk, raised, outline
        )

    def _on_top(
        self, places: Floats, offsets: Floats, cells: Ints, heights: Floats, support: Terrain
    ) -> tuple[Floats, Floats]:
        """Fault and risk. It must be borne all round its weight on a level top, or be walled in."""
        undersides, bases = heights[:, None] + offsets[..., 2], heights - self._height
        wanted = min(_SAFE_OVERHANG, max(0.6 * self._footing, 0.002))
        sideways = offsets[..., :2] @ _BEARINGS.T

        def footing_on(ground: Floats) -> Floats:
            """From its weight to the nearest edge of what bears it."""
            borne = undersides - ground.take(cells) < _CONTACT
            footing: Floats = np.where(borne[..., None], sideways, -0.05).max(axis=1).min(axis=1)
            return footing

        footing = footing_on(support.layer())
        toppling = np.maximum(wanted - footing, 0)
        around = support.cells(places[:, None, None, :2] + _WALL_PROBES)
        rim = support.layer(*_NEAREST).take(around).max(axis=1).min(axis=1)
        walled = rim > bases + _CONTACT / 2
        walled &= self.turn[2, 2] > 0.999  # on its edge in a bowl, it would fall out
        scraping = (support.layer(*_NEAREST).take(cells) - undersides).max(axis=1)
        inside = np.maximum(scraping - _SCRAPING, 0)
        # It may lean on the walls, but must not slide down one. A wall within 5 mm bears it too.
        inside += np.maximum(-footing_on(support.layer(*_NEAREST)), 0)
        hollow = bases - support.layer().take(support.cells(places))
        wedged = (hollow > _DEEPEST_DISH) & (rim - bases < _WELL_INSIDE * self._tallness)
        inside += _UNFIT * wedged
        if self.steadiness < _TALL:  # it must stand on the floor, also if it is set 5 mm off
            inside += toppling + np.maximum(hollow + np.maximum(scraping, 0) - _ON_THE_FLOOR, 0)

        unfit = (hollow > _DEEPEST_DISH) | ~self._level_around(places, bases, support)
        uneven = np.clip(1 - footing / max(self._footing, 0.005), 0, 1)
        crowded = (support.layer(*_BESIDE_OTHERS).take(cells) - undersides).max(axis=1)
        risk = 0.6 * uneven + np.clip(hollow / 0.02, 0, 1) + np.clip(crowded / 0.04, 0, 0.7)
        return np.where(walled, inside, toppling + _UNFIT * unfit), risk

    def _level_around(self, places: Floats, bases: Floats, support: Terrain) -> Mask:
        """False on a dome, and on a top that is narrow for this object or for its own height."""
        radii = np.maximum(
            np.clip(0.5 * self._footing, 0.012, 0.028), np.minimum(bases / 10, 0.025)
        )
        ground, middle = support.layer(), places[:, None, :2]
        near, far = (
            ground.take(support.cells(middle))
            - ground.take(support.cells(middle + radius[:, None, None] * _BEARINGS))
            for radius in (radii, np.maximum(radii + 0.012, 0.03))
        )
        sloping = (far > _LEVEL) & (far < np.minimum(_EDGE, 0.9 * bases[:, None]))
        level: Mask = (near < _LEVEL).all(axis=1) & (sloping.sum(axis=1) <= 2)
        return level
