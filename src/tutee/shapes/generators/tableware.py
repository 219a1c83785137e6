"""Open vessels, with their handles and spouts."""

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.shapes.generators.solids import (
    Rng,
    Solid,
    block,
    ellipsoid,
    lathe,
    smooth,
    sweep,
    vessel,
)


def cup(rng: Rng) -> Solid:
    radius = rng.uniform(0.026, 0.052)
    height = min(radius * rng.uniform(1.4, 3.8), 0.17)
    outside = _side(rng, radius, height, foot=rng.uniform(0.55, 0.97))
    style = rng.choice(["flared", "plain", "moulded"], p=[0.35, 0.35, 0.3])
    if style == "moulded":
        return _moulded_cup(rng, radius, height)
    if style == "flared":
        outside[-1, 0] += rng.uniform(0.001, 0.004)
    return _hollowed(rng, outside)


def mug(rng: Rng) -> Solid:
    radius = rng.uniform(0.035, 0.054)
    height = rng.uniform(0.07, 0.13)
    foot = rng.uniform(0.9, 1.04) if rng.random() < 0.55 else rng.uniform(0.58, 0.95)
    outside = _side(rng, radius, height, foot)
    return _with_part(
        _hollowed(rng, outside), outside, _loop(rng, outside, rng.uniform(0.022, 0.04))
    )


def pitcher(rng: Rng) -> Solid:
    radius, height = rng.uniform(0.04, 0.072), rng.uniform(0.13, 0.26)
    outside = _side(rng, radius, height, rng.uniform(0.7, 1.25), belly=rng.uniform(0, 0.3))
    beak = rng.uniform(0.006, 0.03)
    lip = sweep(
        [
            (0.6 * radius, 0, height * rng.uniform(0.65, 0.85), 0.5 * radius, 0.2 * radius),
            (radius + beak, 0, height - 0.004, 0.12 * radius, 0.004),
        ]
    )
    parts = lip + _loop(rng, outside, rng.uniform(0.03, 0.058))
    return _with_part(_hollowed(rng, outside), outside, parts)


def bowl(rng: Rng) -> Solid:
    radius = rng.uniform(0.042, 0.115)
    height = min(radius * rng.uniform(0.5, 1.15), 0.1)
    foot = rng.uniform(0.35, 0.6) if rng.random() < 0.7 else rng.uniform(0.6, 0.95)
    outside = _dish(rng, radius, height, foot)
    body = _hollowed(rng, outside)
    if rng.random() < 0.12:
        return _with_part(body, outside, _loop(rng, outside, rng.uniform(0.015, 0.03)))
    return body


def plate(rng: Rng) -> Solid:
    radius, height = rng.uniform(0.07, 0.14), rng.uniform(0.013, 0.034)
    well = rng.uniform(0.5, 0.85)
    shoulder = well + (1 - well) * rng.uniform(0.2, 0.6)
    knots = [(well, 0), (shoulder, rng.uniform(0.3, 0.8)), (1, 1)]
    outside = smooth(knots, 8) * (radius, height - 0.003)
    foot = rng.uniform(0, 0.003) * (rng.random() < 0.6)
    return vessel(outside, rng.uniform(0.002, 0.005), rng.uniform(0.002, 0.005), foot)


def tray(rng: Rng) -> Solid:
    size = np.array([rng.uniform(0.18, 0.32), rng.uniform(0.13, 0.2), rng.uniform(0.015, 0.035)])
    wall = rng.uniform(0.003, 0.007)
    inside = block([size[0] - 2 * wall, size[1] - 2 * wall, 0.1], 0.005).translate((0, 0, wall))
    return block(list(size), 0.003) - inside


def pan(rng: Rng) -> Solid:
    radius = rng.uniform(0.07, 0.135)
    saucepan = rng.random() < 0.25
    height = rng.uniform(0.06, 0.1) if saucepan else rng.uniform(0.025, 0.058)
    outside = _dish(
        rng, radius, height, rng.uniform(0.85, 0.97) if saucepan else rng.uniform(0.6, 0.9)
    )
    reach, rise = rng.uniform(0.11, 0.2), rng.uniform(0, 0.045)
    width, thickness, z = rng.uniform(0.009, 0.017), rng.uniform(0.003, 0.01), 0.75 * height
    grip = [
        (-0.8 * radius, 0, z, width * rng.uniform(0.6, 1.3), 0.7 * thickness),
        (-radius - 0.35 * reach, 0, z + rise * rng.uniform(0.3, 0.9), 0.8 * width, thickness),
        (-radius - reach, 0, z + rise, width, thickness),
    ]
    handle = sweep(smooth(grip, 8), rng.uniform(2, 4))
    return _with_part(_hollowed(rng, outside), outside, handle)


def pot(rng: Rng) -> Solid:
    radius, height = rng.uniform(0.07, 0.12), rng.uniform(0.07, 0.15)
    outside = _dish(rng, radius, height, rng.uniform(0.8, 0.97))
    ear = block([2 * radius + rng.uniform(0.03, 0.07), rng.uniform(0.04, 0.07), 0.008], 0.003)
    return _with_part(_hollowed(rng, outside), outside, ear.translate((0, 0, 0.82 * height)))


def teapot(rng: Rng) -> Solid:
    radius = rng.uniform(0.048, 0.088)
    height = radius * rng.uniform(1.15, 2.2)
    widest, foot, neck = rng.uniform(0.25, 0.6), rng.uniform(0.5, 0.9), rng.uniform(0.35, 0.75)
    knots = [
        (foot, 0),
        (foot + (1 - foot) * 0.75, 0.45 * widest),
        (1, widest),
        (neck + (1 - neck) * rng.uniform(0.5, 0.85), (1 + widest) / 2),
        (neck, 1),
    ]
    outside = smooth(knots) * (radius, height)
    crown, knob = height + rng.uniform(0.002, 0.018), rng.uniform(0.006, 0.014)
    body = lathe([(0, 0), *outside, (0.5 * neck * radius, crown), (0, crown)])
    body += ellipsoid([knob * rng.uniform(0.9, 1.4)] * 2 + [knob], (0, 0, crown + 0.7 * knob))
    reach, root, tip = (
        rng.uniform(0.025, 0.065),
        rng.uniform(0.012, 0.025),
        rng.uniform(0.005, 0.01),
    )
    low, high = height * rng.uniform(0.25, 0.55), height * rng.uniform(0.75, 1.05)
    middle = (root + tip) / 2
    spout = [
        (0.6 * radius, 0, low, root, root),
        (radius + reach * rng.uniform(0.3, 0.55), 0, low + (high - low) * 0.4, middle, middle),
        (radius + reach, 0, high, tip, tip),
    ]
    body += sweep(smooth(spout, 8))
    if rng.random() < 0.82:
        return body + _loop(rng, outside, rng.uniform(0.03, 0.055))
    arc = np.linspace(0, np.pi, 10)
    span, rise = 0.7 * radius, 0.3 * height + rng.uniform(0.055, 0.09)
    return body + sweep(
        [(span * np.cos(a), 0, 0.7 * height + rise * np.sin(a), 0.007, 0.004) for a in arc]
    )


def wineglass(rng: Rng) -> Solid:
    radius, stem, height = rng.uniform(0.03, 0.047), rng.uniform(0.04, 0.1), rng.uniform(0.06, 0.11)
    knots = [(0.15, 0), (rng.uniform(0.6, 0.9), 0.18), (1, 0.5), (rng.uniform(0.72, 1.1), 1)]
    top = vessel(smooth(knots, 10) * (radius, height), 0.002, 0.005).translate((0, 0, stem))
    foot, thin = radius * rng.uniform(0.75, 1.05), rng.uniform(0.003, 0.006)
    rod = [(0, 0), (foot, 0), (foot, 0.002), (thin, 0.01), (thin, stem + 0.003), (0, stem + 0.003)]
    return top + lathe(rod)


def _moulded_cup(rng: Rng, radius: float, height: float) -> Solid:
    """Of paper or plastic: straight thin walls, a rolled rim, and a floor raised on a ring."""
    wall, roll = rng.uniform(0.001, 0.0025), rng.uniform(0.001, 0.006)
    foot, floor = radius * rng.triangular(0.68, 1, 1), rng.uniform(0.002, 0.01)
    ring = foot * min(rng.uniform(0.75, 1.1), 0.99)
    rim = height - rng.uniform(0.002, 0.005)
    base = [(0, floor), (ring - wall, floor), (ring - wall, 0), (ring, 0), (ring, floor)]
    side = [(foot, floor), (radius, rim), (radius + roll, rim), (radius + roll, height)]
    inside = [(radius - wall, height), (foot - wall, floor + wall), (0, floor + wall)]
    return lathe([*base, *side, *inside])


def _side(rng: Rng, radius: float, height: float, foot: float, belly: float = 0.0) -> Floats:
    bulge = belly + (rng.uniform(-0.04, 0.16) if rng.random() < 0.45 else 0.0)
    knots = [(foot, 0.04), ((1 + foot) / 2 + bulge, rng.uniform(0.35, 0.55)), (1, 1)]
    side: Floats = np.vstack([(foot * rng.uniform(0.82, 0.98), 0), smooth(knots, 9)])
    return side * (radius, height)


def _dish(rng: Rng, radius: float, height: float, foot: float) -> Floats:
    along = np.linspace(0, 1, 10)
    flare = 1 - (1 - along) ** rng.uniform(1.0, 3.0)
    outside: Floats = np.stack([foot + (1 - foot) * flare, along], axis=1) * (radius, height)
    if rng.random() < 0.3:
        outside[-1, 0] += rng.uniform(0.002, 0.008)
    if rng.random() < 0.4:
        outside[1, 0] = outside[0, 0] * 1.02
    return outside


def _hollowed(rng: Rng, outside: Floats) -> Solid:
    foot = rng.uniform(0.001, 0.004) * (rng.random() < 0.6)
    return vessel(outside, rng.uniform(0.002, 0.006), rng.uniform(0.003, 0.008), foot)


def _loop(rng: Rng, outside: Floats, reach: float) -> Solid:
    """A handle at -x that starts and ends in the wall."""
    radii, heights = outside.T
    top, bottom = heights[-1] * rng.uniform(0.75, 0.9), heights[-1] * rng.uniform(0.17, 0.42)
    arc = np.linspace(0, np.pi, 12)
    z = (top + bottom) / 2 + (top - bottom) / 2 * np.cos(arc)
    out = np.abs(np.sin(arc)) ** rng.uniform(0.45, 1) * (1 + rng.uniform(0, 0.45) * np.cos(arc))
    x = 0.003 - np.interp(z, heights, radii) - reach * out
    z += heights[-1] * rng.uniform(0, 0.1) * out
    width, thickness = rng.uniform(0.005, 0.011), rng.uniform(0.003, 0.0065)
    stations = [(along, 0, up, width, thickness) for along, up in zip(x, z, strict=True)]
    return sweep(stations, rng.uniform(2, 3.5))


def _with_part(body: Solid, outside: Floats, part: Solid) -> Solid:
    """Join a part to the wall, without letting it reach into the vessel."""
    top = outside[-1, 1] + 0.05
    inside = outside - np.array([0.001, 0])
    return body + (part - lathe([(0, 0), *inside, (inside[-1, 0], top), (0, top)]))
