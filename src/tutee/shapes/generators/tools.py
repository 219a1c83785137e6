"""Cutlery and hand tools. They lie flat, with the handle at -x."""

import numpy as np

from tutee.shapes.generators.solids import (
    Rng,
    Solid,
    bent,
    block,
    ellipsoid,
    plate_of,
    smooth,
    sweep,
)


def fork(rng: Rng) -> Solid:
    head, half = rng.uniform(0.045, 0.07), rng.uniform(0.01, 0.015)
    thickness, tines = rng.uniform(0.001, 0.0025), rng.integers(3, 5)
    palm = [(-0.005, 0, 0, 0.004, thickness), (0.15 * head, 0, 0, 0.9 * half, thickness)]
    body = sweep([*palm, (0.4 * head, 0, 0, half, thickness)], 6)
    for y in np.linspace(-0.8, 0.8, tines) * half:
        along = np.linspace(0.35, 1, 4)
        body += sweep(
            [(a * head, y, 0, half / tines * (1.1 - 0.7 * a), thickness) for a in along], 4
        )
    return _curved_handle(rng, body, head, rng.uniform(0.003, 0.01))


def spoon(rng: Rng) -> Solid:
    half = rng.uniform(0.013, 0.026)
    head, depth = half * rng.uniform(2.4, 3.4), half * rng.uniform(0.25, 0.5)
    radii, centre = [head / 2, half, depth], (head / 2 - 0.004, 0, 0.001)
    scoop = ellipsoid(radii, centre).trim_by_plane((0, 0, -1), -0.001)
    scoop -= ellipsoid([radius - 0.002 for radius in radii], centre)
    return _curved_handle(rng, scoop, head, rng.uniform(0, 0.004))


def spatula(rng: Rng) -> Solid:
    head, half = rng.uniform(0.07, 0.115), rng.uniform(0.025, 0.046)
    widths = [(-0.005, 0.007), (0.15 * head, half * rng.uniform(0.6, 1)), (head, half)]
    blade = sweep([(x, 0, 0, width, 0.0018) for x, width in widths], 8)
    if rng.random() < 0.5:
        for y in (-0.45 * half, 0, 0.45 * half):
            blade -= block([0.5 * head, 0.005, 0.02]).translate((0.55 * head, y, -0.01))
    return _curved_handle(rng, blade, head, rng.uniform(0, 0.012), scale=1.55)


def knife(rng: Rng) -> Solid:
    blade, grip = rng.uniform(0.08, 0.18), rng.uniform(0.09, 0.125)
    half = rng.uniform(0.008, 0.012) if rng.random() < 0.55 else rng.uniform(0.011, 0.022)
    spine, point = rng.choice([-1, 1]), rng.uniform(0.1, 0.65)
    widths = half * np.array([rng.uniform(0.6, 1), 1, 1, 0.85, point])
    stations = [
        (x, spine * (width - 0.007), 0, width, 0.0012)
        for x, width in zip(blade * np.array([-0.03, 0.2, 0.55, 0.85, 1]), widths, strict=True)
    ]
    return sweep(stations, 5) + _grip(
        rng, grip, rng.uniform(0.007, 0.013), rng.uniform(0.002, 0.009)
    )


def hammer(rng: Rng) -> Solid:
    length = rng.uniform(0.14, 0.34)
    span = float(np.clip(length * rng.uniform(0.3, 0.55), 0.065, 0.14))
    head, grip = rng.uniform(0.01, 0.017), rng.uniform(0.011, 0.018)
    neck, sleeve = grip * rng.uniform(0.45, 0.9), rng.uniform(0.35, 0.75)
    body = sweep([(0.005, 0, 0, neck, 0.75 * neck), (-0.9 * length, 0, 0, neck, 0.75 * neck)], 2.5)
    handle = _grip(rng, sleeve * length, grip, grip * rng.uniform(0.65, 1))
    body += handle.translate(((sleeve - 1) * length, 0, 0))
    face = [(0, -0.42 * span, 0, head, head), (0, -0.3 * span, 0, head, head)]
    cheek = [(0, -0.2 * span, 0, 0.7 * head, 0.7 * head), (0, -0.08 * span, 0, 0.9 * head, head)]
    style = rng.choice(["claw", "peen", "mallet"], p=[0.65, 0.2, 0.15])
    if style == "mallet":
        stations = [(0, y * span, 0, 1.4 * head, 1.4 * head) for y in (-0.45, 0.45)]
    else:
        curl = span * rng.uniform(0.08, 0.3) * (style == "claw")
        tail = [
            (0, 0.1 * span, 0, 0.9 * head, head),
            (-0.3 * curl, 0.35 * span, 0, 0.85 * head, 0.5 * head),
            (-curl, 0.58 * span, 0, 0.85 * head, 0.15 * head),
        ]
        stations = [*face, *(cheek if style == "claw" else []), *tail]
    body += sweep(stations, rng.uniform(2, 5), side=(0, 0, 1))
    return body.rotate((180 * rng.integers(2), 0, 0))


def screwdriver(rng: Rng) -> Solid:
    grip, shaft, thin = rng.uniform(0.01, 0.018), rng.uniform(0.05, 0.14), rng.uniform(0.002, 0.004)
    rod = sweep([(-0.01, 0, 0, thin, thin), (shaft, 0, 0, thin, 0.7 * thin)])
    return rod + _grip(rng, rng.uniform(0.075, 0.12), grip, grip)


def scissors(rng: Rng) -> Solid:
    blade, opening = rng.uniform(0.05, 0.115), rng.uniform(0, 14) * (rng.random() < 0.35)
    wire, shank = rng.uniform(0.003, 0.0055), rng.uniform(0.012, 0.035)
    thickness, spread = rng.uniform(0.003, 0.007), rng.uniform(0, 0.006)
    halves = []
    for side in (-1, 1):
        long, wide = rng.uniform(0.015, 0.034), rng.uniform(0.011, 0.019)
        centre = (-shank - long, side * (wide + spread))
        arc = np.linspace(0, 2 * np.pi, 18, endpoint=False)
        circle = np.stack([np.cos(arc), np.sin(arc)], axis=1)
        ring = plate_of(circle * (long + wire, wide + wire) + centre, 2 * thickness)
        ring -= plate_of(circle * (long - wire, wide - wire) + centre, 0.1).translate((0, 0, -0.01))
        steel = [
            (-shank - 0.3 * long, 0.5 * centre[1], 0, wire, 0.7 * thickness),
            (0, 0, 0, rng.uniform(0.005, 0.009), 0.002),
            (0.6 * blade, -side * 0.001, 0, 0.005, 0.0015),
            (blade, 0, 0, 0.001, 0.001),
        ]
        half = ring.translate((0, 0, -thickness)) + sweep(steel, 4)
        halves.append(half.rotate((0, 0, -side * opening)))
    return halves[0] + halves[1]


def can_opener(rng: Rng) -> Solid:
    length, half = rng.uniform(0.11, 0.16), rng.uniform(0.005, 0.009)
    head = rng.uniform(0.03, 0.05)
    body = block([head, rng.uniform(0.025, 0.04), 0.016], 0.004).translate((0.3 * head, 0, -0.008))
    for side in (-1, 1):
        arm = _grip(rng, length, half, half).rotate((0, 0, -side * rng.uniform(2, 8)))
        body += arm.translate((0, side * 0.007, 0))
    key = block([rng.uniform(0.045, 0.075), 0.009, rng.uniform(0.015, 0.028)], 0.003)
    return body + key.rotate((0, 0, rng.uniform(0, 180))).translate((0.3 * head, 0, 0.006))


def calculator(rng: Rng) -> Solid:
    length = rng.uniform(0.11, 0.19)
    return _keypad(rng, length, length * rng.uniform(0.45, 0.75), rng.uniform(0.009, 0.02), 4)


def remote(rng: Rng) -> Solid:
    size = rng.uniform(0.13, 0.23), rng.uniform(0.036, 0.056), rng.uniform(0.013, 0.026)
    return _keypad(rng, *size, 3)


def marker(rng: Rng) -> Solid:
    length, radius = rng.uniform(0.11, 0.15), rng.uniform(0.005, 0.011)
    girths = [(0, 0.85), (0.03, 1), (0.66, 1), (0.67, 1.15), (1, rng.uniform(0.8, 1.15))]
    return sweep([(x * length, 0, 0, girth * radius, girth * radius) for x, girth in girths])


def stapler(rng: Rng) -> Solid:
    length, half, height = (
        rng.uniform(0.08, 0.17),
        rng.uniform(0.011, 0.02),
        rng.uniform(0.025, 0.055),
    )
    body = block([length, 2 * half, rng.uniform(0.006, 0.012)], 0.003)
    body += block([0.25 * length, 1.7 * half, 0.65 * height], 0.003).translate(
        (-0.36 * length, 0, 0)
    )
    arm = [
        (x * length, 0, z * height, 0.9 * half, 0.2 * height)
        for x, z in ((-0.48, 0.55), (0, 0.78), (0.47, 0.85))
    ]
    return (body + sweep(smooth(arm, 6), 4)).rotate((0, 0, 180 * rng.integers(2)))


def _grip(rng: Rng, length: float, half_width: float, half_thickness: float) -> Solid:
    """A handle from the origin back along -x."""
    girths = [rng.uniform(0.6, 1), rng.uniform(0.7, 1), 1, rng.uniform(0.85, 1.1), 0.6]
    knots = [
        (-along * length, 0, 0, girth * half_width, girth * half_thickness)
        for along, girth in zip((0, 0.2, 0.6, 0.93, 1), girths, strict=True)
    ]
    return sweep(smooth(knots, 9), rng.uniform(2, 4))


def _curved_handle(rng: Rng, head: Solid, reach: float, tip: float, scale: float = 1.0) -> Solid:
    length = scale * rng.uniform(0.085, 0.145)
    half = scale * rng.uniform(0.005, 0.011)
    thickness = scale * (
        rng.uniform(0.001, 0.002) if rng.random() < 0.5 else rng.uniform(0.003, 0.006)
    )
    neck = scale * rng.uniform(0.0025, 0.0045)
    knots = [
        (0.002, 0, 0, 1.2 * neck, 0.0015),
        (-0.2 * length, 0, 0, neck, (0.0015 + thickness) / 2),
        (-0.5 * length, 0, 0, half * rng.uniform(0.6, 1), thickness),
        (-0.9 * length, 0, 0, half, thickness),
        (-length, 0, 0, 0.6 * half, thickness),
    ]
    arch = scale * rng.uniform(0.003, 0.014)
    curve = [
        (-length, arch * rng.uniform(-0.3, 1)),
        (-0.25 * length, arch),
        (0.3 * reach, 0),
        (reach, tip),
    ]
    return bent(head + sweep(smooth(knots, 13), rng.uniform(2.5, 5)), curve)


def _keypad(rng: Rng, length: float, width: float, height: float, columns: int) -> Solid:
    body = block([length, width, height], rng.uniform(0.002, 0.007))
    key = block([0.07 * length, 0.6 * width / columns, 0.004], 0.0005)
    for x in np.linspace(-0.38, 0.12, 5) * length:
        for y in np.linspace(-0.3, 0.3, columns) * width:
            body += key.translate((x, y, height - 0.0025))
    wedge = rng.uniform(0, 0.012) * (rng.random() < 0.4)
    display = block([0.25 * length, 0.9 * width, height + wedge + 0.0005], 0.003)
    return body + display.translate((0.36 * length, 0, 0))
