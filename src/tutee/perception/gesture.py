"""The line along which a hand points, from the points of the hand and its forearm."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares
from scipy.special import softmax

from tutee.geometry.arrays import Floats, angle_between, length, unit
from tutee.geometry.poses import transform

# Metres from the fingertip, and widths.
_LONGEST_FINGER, _SHORTEST_FINGER, _FINGER_RADIUS = 0.075, 0.04, 0.013
# Metres: a hand's length, half its width, and the length of hand and forearm.
_HAND, _HALF_A_PALM, _FOREARM = 0.17, 0.05, 0.43
_TYPICAL_RADIUS, _SLICE = 0.0085, 0.01  # metres: of a finger, and of a slice across it
_LYING = 0.045  # an open hand that is no higher rests on the table
# Radians. Half of all wrists are taken to be straight; the errors were measured in simulation.
_STRAIGHT_WRIST, _BENT_WRIST = np.radians(2.0), np.radians(14)
_CURLED = np.radians(35)  # a finger that is this far off the hand's line does not point
_OPEN_HAND_ERROR = np.radians(4.5)  # of the direction in which a flat hand points
_FINGER_ERROR = 0.003  # metres, at either end


@dataclass(frozen=True, eq=False)
class Ray:
    origin: Floats  # the fingertip
    direction: Floats
    spread: float  # the likely error of the direction, in radians

    def moved(self, new_from_old: Floats) -> Ray:
        turned = new_from_old[:3, :3] @ self.direction
        return Ray(transform(new_from_old, self.origin), turned, self.spread)


def main_axis(points: Floats) -> Floats:
    offsets = points - points.mean(axis=0)
    axis: Floats = np.linalg.eigh(offsets.T @ offsets)[1][:, -1]
    return axis


def ray_of(points: Floats, eye: Floats) -> Ray | None:
    """`points` begin at the fingertips. `eye` is where they were seen from."""
    reach = length(points - points[0])
    hand = points[reach < _HAND]
    ray = _finger(hand, eye) or (_open_hand(hand) if hand[:, 2].mean() > _LYING else None)
    arm = points[(reach > _HAND) & (reach < _FOREARM)]
    if ray is None or len(arm) < 20 or np.ptp(arm @ ray.direction) < 0.12:
        return ray
    forearm = ray.direction
    for _ in range(3):
        if len(centres := _centres_of_round(arm, forearm, eye)[2:-2]) > 5:  # its ends are askew
            forearm = _line(centres)[1]
    # Where the wrist seems straight, the long forearm tells more than the short finger does.
    variances = ray.spread**2 + np.array([_STRAIGHT_WRIST, _BENT_WRIST]) ** 2
    odds = softmax(
        -(angle_between(ray.direction, forearm) ** 2) / 2 / variances - np.log(variances)
    )
    share = float(odds @ (ray.spread**2 / variances))
    return replace(ray, direction=unit(ray.direction + share * (forearm - ray.direction)))


def _finger(hand: Floats, eye: Floats) -> Ray | None:
    """One that sticks out, followed from its tip for as long as nothing is beside it."""
    own = hand[length(hand - hand[0]) < _SHORTEST_FINGER]
    if len(own) < 6:
        return None
    for _ in range(4):
        middle, axis = own.mean(axis=0), main_axis(own)
        axis = axis * np.sign(axis @ (hand[0] - middle))
        back = (hand[0] - hand) @ axis
        off = length(np.cross(hand - middle, axis))
        beside = np.sort(back[(off > _FINGER_RADIUS) & (off < 2.2 * _FINGER_RADIUS)])
        free = min([*beside[len(own) // 15 + 2 :][:1], _LONGEST_FINGER])  # a few may be noise
        own = hand[(off < _FINGER_RADIUS) & (back < max(free, _SHORTEST_FINGER))]
        if len(own) < 6:
            return None
    long = float(np.ptp(own @ axis))
    if free < 0.8 * _SHORTEST_FINGER or long < 0.7 * _SHORTEST_FINGER:
        return None
    if angle_between(axis, hand[0] - hand.mean(axis=0)) > _CURLED:
        return None
    # A cylinder is fitted, since the rest of the hand may hide one side of the finger.
    side = unit(np.cross(axis, middle - eye))
    across = np.array([side, np.cross(side, axis)])
    shaft = own[(hand[0] - own) @ axis > _FINGER_RADIUS / 2]
    seen, along = (shaft - middle) @ across.T, (shaft - middle) @ axis

    def misfits(line: Floats) -> Floats:
        return length(seen - line[:2] - np.outer(along, line[2:])) - _TYPICAL_RADIUS

    line = least_squares(misfits, [0, _TYPICAL_RADIUS, 0, 0], loss="soft_l1", f_scale=0.002).x
    middle, axis = middle + line[:2] @ across, unit(axis + line[2:] @ across)
    return Ray(middle + axis * ((hand[0] - middle) @ axis), axis, _FINGER_ERROR / long)


def _open_hand(hand: Floats) -> Ray | None:
    """Along the middle of its outline, less the uneven fingertips and the thumb."""
    middle, axis = hand.mean(axis=0), main_axis(hand)
    axis = axis * np.sign(axis @ (hand[0] - middle))
    for _ in range(3):
        own = hand[length(np.cross(hand - middle, axis)) < _HALF_A_PALM]
        if len(own) < 20:
            return None
        wide = main_axis(own - np.outer(own @ axis, axis))
        axes = np.array([axis, wide, np.cross(axis, wide)])
        local = [np.quantile(one @ axes.T, (0.04, 0.96), axis=0) for one in _slices(own, axis)[2:]]
        if len(local) < 4:
            return None
        middle, axis = _line(np.mean(local, axis=1) @ axes)
    return Ray(middle + axis * ((hand[0] - middle) @ axis), axis, _OPEN_HAND_ERROR)


def _slices(points: Floats, axis: Floats) -> list[Floats]:
    """From the tip back."""
    along = points @ axis
    numbers = ((along.max() - along) / _SLICE).astype(int)
    return [points[numbers == number] for number in np.flatnonzero(np.bincount(numbers) >= 3)]


def _centres_of_round(points: Floats, axis: Floats, eye: Floats) -> Floats:
    """Of each slice. The median of a round thing's seen side is 0.43 widths before its centre."""
    side = unit(np.cross(axis, points.mean(axis=0) - eye))
    axes = np.array([axis, side, np.cross(side, axis)])
    centres = []
    for one in _slices(points, axis):
        along, across, deep = axes @ one.T
        centres.append((along.mean(), across.mean(), np.median(deep) + 0.43 * np.ptp(across)))
    in_world: Floats = np.reshape(centres, (-1, 3)) @ axes
    return in_world


def _line(centres: Floats) -> tuple[Floats, Floats]:
    """Its point by the first of the centres, and its direction toward that."""
    middle, axis = centres.mean(axis=0), main_axis(centres)
    along = float(axis @ (centres[0] - middle))
    return middle + along * axis, axis * np.sign(along)
