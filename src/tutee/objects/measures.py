"""Measures of a view's shape and size that need no colour, viewpoint or direction of gravity.

A partial view changes with the camera, so beside plain statistics these fit the solids that
household things resemble. The radius of a can or the edge of a box is the same from any side.
"""

import numpy as np

from tutee.geometry.arrays import Floats, Ints, dot, length, unit
from tutee.geometry.poses import rotation_from_axes
from tutee.objects.surface import Surface, even_surface

_NOISE = 0.004  # metres; lengths below this say little
_PAIRED = 160
_TURNS = np.linspace(0, np.pi, 48, endpoint=False)
_DIRECTIONS = np.array([np.cos(_TURNS), np.sin(_TURNS)])


def measure_shape(points: Floats) -> Floats:
    surface = even_surface(points)
    groups = (_moments, _pairs, _occupancy, _lengthwise, _as_revolved, _as_box, _as_ball)
    return np.concatenate([part for group in groups for part in group(surface)], dtype=np.float32)


def _moments(surface: Surface) -> list[Floats]:
    points, normals = surface.points, surface.normals
    spread = points.std(axis=0)
    scaled = points / (spread + _NOISE / 4)
    squared = scaled * scaled
    return [
        _log(2 * spread),
        _log(_extent(points)),
        _log(np.array([surface.step * len(points) ** 0.5])),
        _log(_quantiles(length(points), 0.02, 0.25, 0.5, 0.75, 1.0)),
        (squared.T @ scaled).ravel() / len(points),
        np.log((squared * squared).mean(axis=0) + 1),
        np.sqrt(np.abs(np.linalg.eigvalsh(normals.T @ normals / len(points)))),
        (normals * normals).mean(axis=0),
        _quantiles(surface.roughness, 0.25, 0.5, 0.9),
    ]


def _pairs(surface: Surface) -> list[Floats]:
    """How pairs of points face one another, by their distance."""
    chosen = _some(len(surface.points), _PAIRED)
    points = surface.points[chosen].astype(np.float32)
    normals = surface.normals[chosen].astype(np.float32)
    squares = dot(points, points)
    apart = np.sqrt(np.abs(squares[:, None] + squares - 2 * points @ points.T)) + 1e-6
    rise = np.abs(normals @ points.T - dot(normals, points)[:, None]) / (apart + 1e-4)
    relative = apart / (2.6 * np.sqrt(squares.mean()) + 1e-6)
    between = np.sqrt(np.abs(1 - (normals @ normals.T) ** 2))
    distance = _bins(relative, 4)
    facing = (distance * 4 + _bins(between**2, 4)) * 4 + _bins((rise + rise.T) / 2, 4)
    return [
        _log(_quantiles(apart[::3].ravel(), 0.1, 0.5, 0.9, 1.0)),
        _histogram(_bins(relative, 12), 12),
        _histogram(facing, 64),
        _histogram(distance * 4 + _bins(np.sqrt(np.abs(rise - rise.T)), 4), 16),
    ]


def _occupancy(surface: Surface) -> list[Floats]:
    """The three projections, folded about the axes so that their signs do not matter."""
    folded = np.abs(surface.points) / (2 * surface.points.std(axis=0) + _NOISE / 2)
    x, y, z = np.clip(1 - np.abs(np.minimum(folded.T, 1)[..., None] * 3 - np.arange(4)), 0, 1)
    return [np.sqrt((a.T @ b).ravel() / len(folded)) for a, b in ((x, y), (x, z), (y, z))]


def _lengthwise(surface: Surface) -> list[Floats]:
    """Cross-sections along the longest axis, which tell tools apart."""
    slices = _slices(surface.points[:, 0], 8)
    across = surface.points[:, 1:]
    middle = slices @ across
    spread = np.sqrt(np.abs(slices @ across**2 - middle**2))
    bend = middle / (across.std(axis=0) + _NOISE / 2)
    return [_log(3 * spread).ravel(), np.abs(bend).ravel()]


def _as_revolved(surface: Surface) -> list[Floats]:
    """The profile about the best axis of revolution, and what sticks out of it, like a handle."""
    axis, centre, fits = _axis_of_revolution(surface)
    offsets = surface.points - centre
    height = offsets @ axis
    outward = offsets - height[:, None] * axis
    radius = length(outward)
    slices = _slices(height, 6, fits + 0.02)
    profile = slices @ radius
    if profile[:3].sum() > profile[3:].sum():
        height, slices, profile = -height, slices[::-1], profile[::-1]
    tilt = np.abs(surface.normals @ axis)
    wall = radius[np.argsort(tilt - fits)[: len(radius) // 3 + 1]]
    widest = _quantiles(wall, 0.9)
    beyond = radius - widest
    return [
        _log(np.concatenate([profile, _extent(height[:, None]), _quantiles(wall, 0.1, 0.5, 0.9)])),
        _log(_quantiles(radius, 0.02, 0.25, 0.5, 0.75, 0.9, 1.0)),
        _log(3 * np.sqrt(np.abs(slices @ radius**2 - profile**2))),
        slices @ tilt,
        _histogram(_bins(tilt, 5), 5),
        _log(np.maximum(_quantiles(beyond, 0.95, 0.98, 1.0), 0)),
        np.array([fits.mean(), (beyond > 0.006).mean() ** 0.5, length(unit(outward).mean(axis=0))]),
        np.abs(axis),
    ]


def _axis_of_revolution(surface: Surface) -> tuple[Floats, Floats, Floats]:
    """Its direction, a point on it, and how well each normal meets it, from 0 to 1.

    The normals of a surface of revolution all meet its axis, which is linear in the axis's
    Plücker coordinates (Pottmann and Randrup, 1998). Each eigenvector starts one robust fit.
    """
    scale = np.sqrt(surface.points.var(axis=0).sum()) + _NOISE / 4
    lines = np.hstack([np.cross(surface.points / scale, surface.normals), surface.normals])
    trust = 1 / (1 + (surface.roughness / 0.4) ** 4)
    fits = np.ones((3, len(lines)))
    for attempt in range(5):
        weights = fits**2 * trust
        scatter = (lines.T * weights[:, None]) @ lines / weights.sum(axis=1)[:, None, None]
        # The small ridge centres the axis of a flat face, which could be anywhere.
        to_moment = -np.linalg.solve(scatter[:, 3:, 3:] + 0.003 * np.eye(3), scatter[:, 3:, :3])
        vectors = np.linalg.eigh(scatter[:, :3, :3] + scatter[:, :3, 3:] @ to_moment)[1]
        if attempt == 0:
            axes = vectors[0].T
        elif attempt > 1:
            axes = vectors[..., 0]
        moments = (to_moment @ axes[..., None])[..., 0]
        fits = 1 / (1 + (np.hstack([axes, moments]) @ lines.T / 0.12) ** 2)
    best = np.argmax(fits @ trust)
    return axes[best], scale * np.cross(axes[best], moments[best]), fits[best]


def _as_box(surface: Surface) -> list[Floats]:
    """The tightest box that lies on the largest face."""
    points, normals = surface.points, surface.normals
    agreeing = np.exp(25 * ((normals[_some(len(normals), 64)] @ normals.T) ** 2 - 1))
    face = agreeing[np.argmax(agreeing.sum(axis=1))]
    frame = rotation_from_axes(np.linalg.eigh((normals.T * face) @ normals)[1][:, 2], np.eye(3)[0])
    widths = np.ptp(points @ frame[:, :2] @ _DIRECTIONS, axis=0)
    crosswise = np.roll(np.arange(len(widths)), len(widths) // 2)
    tightest = int(np.argmin(widths * widths[crosswise]))
    sides = sorted([tightest, crosswise[tightest]], key=lambda side: widths[side])
    frame[:, :2] = frame[:, :2] @ _DIRECTIONS[:, sides]
    boxed = points @ frame
    size = _extent(boxed)
    to_wall = np.minimum(boxed - boxed.min(axis=0), boxed.max(axis=0) - boxed)
    return [
        _log(np.concatenate([size, np.sort(size), [widths.min(), widths.max()]])),
        np.exp(12 * ((normals @ frame) ** 2 - 1)).mean(axis=0),
        _log(_quantiles(to_wall.min(axis=1), 0.5, 0.9)),
        _log(_quantiles(to_wall[:, :2].min(axis=1), 0.25, 0.75)),
        np.array([widths.mean() / (widths[sides].mean() + 1e-6)]),
    ]


def _as_ball(surface: Surface) -> list[Floats]:
    points = surface.points
    ridge = 1e-7 * len(points) * np.eye(3)
    centre = np.linalg.solve(points.T @ points + ridge, points.T @ dot(points, points) / 2)
    radius = length(points - centre)
    return [_log(np.array([radius.mean(), 5 * radius.std(), length(centre)]))]


def _log(lengths: Floats) -> Floats:
    logs: Floats = np.log(lengths + _NOISE)
    return logs


def _some(count: int, most: int) -> Ints:
    return np.linspace(0, count - 1, min(count, most)).astype(int)


def _quantiles(values: Floats, *shares: float) -> Floats:
    """Along the first axis; several times quicker than `np.quantile` on so few values."""
    return np.sort(values, axis=0)[[round(share * (len(values) - 1)) for share in shares]]


def _extent(points: Floats) -> Floats:
    low, high = _quantiles(points, 0.004, 0.996)
    extent: Floats = high - low
    return extent


def _bins(shares: Floats, count: int) -> Ints:
    return np.minimum((shares * count).astype(np.int32), count - 1)


def _histogram(bins: Ints, count: int) -> Floats:
    return np.sqrt(np.bincount(bins.ravel(), minlength=count) / bins.size)


def _slices(along: Floats, count: int, weights: Floats | float = 1.0) -> Floats:
    """Each row averages over one soft slice."""
    place = (along - along.min()) / (np.ptp(along) + 1e-9) * count - 0.5
    members = (np.exp(-2 * (place - np.arange(count)[:, None]) ** 2) + 1e-6) * weights
    slices: Floats = members / members.sum(axis=1, keepdims=True)
    return slices
