"""Packages, fruit and other closed things."""

import numpy as np

from tutee.shapes.generators.solids import (
    Rng,
    Solid,
    block,
    column,
    ellipsoid,
    hull,
    lathe,
    smooth,
    sweep,
)


def bottle(rng: Rng) -> Solid:
    style = rng.choice(["round", "flat", "jar", "jug"], p=[0.3, 0.35, 0.22, 0.13])
    if style == "jar":
        half_x = half_y = rng.uniform(0.02, 0.042)
        height = half_x * rng.uniform(3.1, 4.6)
        neck, shoulder = half_x * rng.uniform(0.55, 0.88), rng.uniform(0.66, 0.78)
        collar = shoulder + rng.uniform(0.05, 0.1)
    else:
        half_x = rng.uniform(0.045, 0.07) if style == "jug" else rng.uniform(0.024, 0.05)
        half_y = half_x * (1.0 if style == "round" else rng.uniform(0.5, 0.85))
        height = min(half_x * rng.uniform(3.4, 5 if style == "jug" else 7.5), 0.32)
        neck, shoulder = min(rng.uniform(0.011, 0.022), 0.85 * half_y), rng.uniform(0.35, 0.75)
        collar = rng.uniform(shoulder + 0.1, 0.92)
    foot, waist = rng.uniform(0.85, 1), rng.uniform(0.85, 1.06) if rng.random() < 0.5 else 1.0
    chest = rng.uniform(0.8, 1) if rng.random() < 0.3 else 1.0
    blend = rng.uniform(0.2, 0.6)
    knots = [
        (0.03, foot * half_x, foot * half_y),
        (0.2 * shoulder, half_x, half_y),
        (0.6 * shoulder, waist * half_x, waist * half_y),
        (shoulder, chest * half_x, chest * half_y),
        (
            (shoulder + collar) / 2,
            *(np.array([half_x, half_y]) * chest * (1 - blend) + neck * blend),
        ),
        (collar, neck, neck),
    ]
    levels = np.vstack([(0, 0.88 * foot * half_x, 0.88 * foot * half_y), smooth(knots, 16)])
    squareness = 2.0 if style in ("round", "jar") else rng.uniform(2, 5)
    body = column(
        levels * (height, 1, 1), np.interp(levels[:, 0], [shoulder, collar], [squareness, 2])
    )
    cap, cap_z = (
        neck * rng.uniform(1, 1.2),
        height * rng.uniform(collar + 0.005, max(collar + 0.01, 0.93)),
    )
    top = cap * (rng.uniform(0.2, 0.6) if style == "flat" and rng.random() < 0.25 else 0.96)
    stem = [(0, 0.8 * collar * height), (0.97 * neck, 0.8 * collar * height), (0.97 * neck, cap_z)]
    lid = [
        (cap, cap_z),
        (cap, (cap_z + height) / 2),
        (top, (cap_z + 2 * height) / 3),
        (top, height),
    ]
    body += lathe([*stem, *lid, (0, height)])
    if style == "jug" or (style == "flat" and height > 0.2 and rng.random() < 0.4):
        hole = ellipsoid([0.2 * half_x, 3 * half_y, 0.14 * height])
        body -= hole.translate((rng.choice([-0.5, 0.5]) * half_x, 0, 0.85 * shoulder * height))
    return body


def can(rng: Rng) -> Solid:
    radius = rng.uniform(0.026, 0.054)
    if rng.random() < 0.25:  # a drink can
        radius, height = rng.uniform(0.026, 0.034), rng.uniform(0.1, 0.168)
        bottom = [(0, 0.008), (0.65 * radius, 0), (0.78 * radius, 0), (radius, 0.008)]
        top = [(radius, height - 0.015), (0.82 * radius, height), (0.76 * radius, height)]
        return lathe([*bottom, *top, (0.74 * radius, height - 0.004), (0, height - 0.004)])
    height = radius * (rng.uniform(0.7, 1.3) if rng.random() < 0.25 else rng.uniform(2, 3.6))
    low, high = rng.uniform(0.0003, 0.003), rng.uniform(0.0003, 0.005)
    seam, inner = radius + rng.uniform(0, 0.0015), radius - rng.uniform(0.002, 0.005)
    bottom = [(0, low), (inner, low), (inner + 0.001, 0), (seam, 0), (radius, 0.004)]
    top = [
        (radius, height - 0.004),
        (seam, height),
        (inner + 0.001, height),
        (inner, height - high),
    ]
    return lathe([*bottom, *top, (0, height - high)])


def candle(rng: Rng) -> Solid:
    radius, height = rng.uniform(0.016, 0.042), rng.uniform(0.05, 0.18)
    top, dip = radius * rng.uniform(0.85, 1), height + rng.uniform(-0.012, 0.008)
    wax = [(0, 0), (radius, 0), (top, height), (0.85 * top, height), (0.0012, dip)]
    return lathe([*wax, (0.0012, dip + 0.012), (0, dip + 0.012)])


def box(rng: Rng) -> Solid:
    longest = rng.uniform(0.07, 0.29)
    middle = longest * rng.uniform(0.45, 0.92)
    shortest = float(np.clip(middle * rng.uniform(0.2, 0.75), 0.02, 0.09))
    stances = [
        (middle, shortest, longest),
        (longest, shortest, middle),
        (longest, middle, shortest),
    ]
    # Tall packages are mostly made to stand on their smallest face.
    odds = [0.75, 0.13, 0.12] if longest > 0.15 else [0.42, 0.28, 0.3]
    return block(stances[rng.choice(3, p=odds)], rng.uniform(0.0005, 0.005))


def book(rng: Rng) -> Solid:
    length = rng.uniform(0.15, 0.27)
    return block([length, length * rng.uniform(0.6, 0.8), rng.uniform(0.012, 0.045)], 0.002)


def milk_carton(rng: Rng) -> Solid:
    half_x = rng.uniform(0.028, 0.05)
    half_y = half_x * (1.0 if rng.random() < 0.6 else rng.uniform(0.6, 1))
    eaves = min(half_x * rng.uniform(2.5, 5.8), 0.22)
    gabled = rng.random() < 0.8
    ridge = eaves + (half_y * rng.uniform(0.5, 1.1) if gabled else 0.003)
    corners = [(x, y, z) for x in (-half_x, half_x) for y in (-half_y, half_y) for z in (0, eaves)]
    body = hull([*corners, (-half_x, 0, ridge), (half_x, 0, ridge)])
    if gabled:
        fin = block([2 * half_x, rng.uniform(0.002, 0.007), rng.uniform(0.012, 0.022)])
        body += fin.translate((0, 0, ridge - 0.005))
    if not gabled or rng.random() < 0.5:
        cap = lathe([(0, -0.008), (0.012, -0.008), (0.012, 0.012), (0, 0.012)])
        slope = np.degrees(np.arctan2(ridge - eaves, half_y))
        body += cap.rotate((-slope, 0, 0)).translate((0, half_y / 2, (ridge + eaves) / 2))
    return body.rotate((0, 0, 90 * rng.integers(4) if half_x == half_y else 0))


def ball(rng: Rng) -> Solid:
    return ellipsoid([rng.uniform(0.02, 0.055)] * 3)


def apple(rng: Rng) -> Solid:
    radius, angles = rng.uniform(0.03, 0.045), np.linspace(0.05, np.pi - 0.05, 18)
    dimples = rng.uniform(0.1, 0.25) * np.exp(-((angles / 0.35) ** 2))
    dimples += rng.uniform(0.15, 0.35) * np.exp(-(((np.pi - angles) / 0.4) ** 2))
    r = radius * np.sin(angles) * (1 - rng.uniform(0.03, 0.16) * np.cos(angles))
    z = -radius * rng.uniform(0.9, 1.08) * np.cos(angles) * (1 - dimples)
    stalk = z[-1] + rng.uniform(0.002, 0.018)
    return lathe([(0, z[0]), *zip(r, z, strict=True), (0.001, stalk), (0, stalk)])


def pear(rng: Rng) -> Solid:
    radius, height = rng.uniform(0.027, 0.038), rng.uniform(0.08, 0.115)
    neck = rng.uniform(0.42, 0.62)
    knots = [(0.3, 0), (0.82, 0.1), (1, 0.32), (neck + 0.15, 0.62), (neck - 0.06, 0.88), (0.1, 1)]
    return lathe([(0, 0), *(smooth(knots, 18) * (radius, height)), (0, height)])


def lemon(rng: Rng) -> Solid:
    radius = rng.uniform(0.022, 0.033)
    half = radius * rng.uniform(1.02, 1.35)
    return ellipsoid([half, radius, radius]) + ellipsoid([half + 0.005, 0.4 * radius, 0.4 * radius])


def banana(rng: Rng) -> Solid:
    length, bend, radius = rng.uniform(0.16, 0.24), rng.uniform(0.7, 2.0), rng.uniform(0.015, 0.02)
    girth = radius * smooth([[0.25], [0.35], [0.9], [1], [1], [1], [0.85], [0.25]], 18)[:, 0]
    angles = np.linspace(-bend / 2, bend / 2, 18)
    x, y = length / bend * np.sin(angles), length / bend * np.cos(angles)
    flips = rng.choice([-1, 1], 2)
    stations = np.stack([flips[0] * x, flips[1] * y, 0 * x, girth, girth], axis=1)
    return sweep(stations, rng.uniform(1.8, 2.6), side=(0, 0, 1))
