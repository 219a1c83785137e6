"""Things that the library lacks: tools and toys of several parts, bags, tubs and small blocks."""

from collections.abc import Callable

import numpy as np

from tutee.shapes.generators.solids import Rng, Solid, block, column, ellipsoid, hull, lathe


def _lump(rng: Rng, size: np.ndarray) -> Solid:
    """A box, a drum or an egg, about the origin."""
    form = rng.integers(3)
    if form == 0:
        return block(list(size), rng.uniform(0.001, 0.008)).translate((0, 0, -size[2] / 2))
    if form == 1:
        ends = [(z * size[0], *(rng.uniform(0.4, 0.5) * size[:0:-1])) for z in (-0.5, 0.5)]
        return column(ends, rng.choice([2, 2, 4])).rotate((0, 90, 0))
    return ellipsoid(list(size / 2))


def _drill(rng: Rng) -> Solid:
    """Also a hair dryer, a glue gun or a spray bottle: a head, a grip and mostly a foot."""
    height = rng.uniform(0.1, 0.19)
    head = rng.uniform((0.09, 0.04, 0.04), (0.18, 0.06, 0.065))
    ahead = rng.uniform(0.05, 0.3) * head[0]
    grip = column([(0.01, *rng.uniform(0.014, 0.024, 2)), (height, *rng.uniform(0.014, 0.024, 2))])
    nose = _lump(rng, np.array([0.08, 1, 1]) * (1, *[rng.uniform(0.008, 0.035)] * 2))
    top = _lump(rng, head) + nose.translate((head[0] / 2, 0, 0))
    solid = grip + top.translate((ahead, 0, height))
    if rng.random() < 0.85:
        foot = block(list(rng.uniform((0.07, 0.05, 0.025), (0.12, 0.08, 0.06))), 0.008)
        solid += foot.translate((rng.uniform(0, 0.025), 0, 0))
    return solid


def _toy(rng: Rng) -> Solid:
    """A body with limbs, mostly in pairs."""
    size = rng.uniform((0.04, 0.025, 0.025), (0.16, 0.07, 0.08))
    solid = _lump(rng, size)
    for _ in range(rng.integers(1, 5)):
        limb = rng.uniform((0.025, 0.008, 0.005), (0.09, 0.035, 0.03))
        turn = rng.choice([0, 90, -90, 180], 3) + rng.normal(0, 20, 3)
        part = _lump(rng, limb).translate((0.45 * limb[0], 0, 0)).rotate(turn)
        part = part.translate(rng.uniform(-0.35, 0.35, 3) * size)
        solid += part + part.mirror((0, 1, 0)) if rng.random() < 0.6 else part
    return solid


def _vehicle(rng: Rng) -> Solid:
    """On wheels, and perhaps with wings."""
    size = rng.uniform((0.1, 0.04, 0.035), (0.26, 0.08, 0.07))
    radius = rng.uniform(0.012, 0.028)
    solid = _lump(rng, size)
    wheel = column([(0, radius, radius), (0.018, radius, radius)]).rotate((-90, 0, 0))
    for x in (-0.3, 0.3):
        placed = wheel.translate((x * size[0], 0.3 * size[1], -0.4 * size[2]))
        solid += placed + placed.mirror((0, 1, 0))
    span = rng.uniform(0.8, 1.3) * size[0]
    for x, z, share in ((0.15, -0.2, 1.0), (0.15, 0.9, 1.0), (-0.45, 0.1, 0.45)):
        if rng.random() < 0.7:
            wing = block([0.25 * size[0] * share**0.5, share * span, 0.008], 0.003)
            strut = block([0.02, 0.02, abs(z) * size[2]]).translate((0, 0, -max(z, 0) * size[2]))
            solid += (wing + strut).translate((x * size[0], 0, z * size[2]))
    return solid


def _pliers(rng: Rng) -> Solid:
    size = rng.uniform((0.09, 0.012, 0.01), (0.2, 0.025, 0.03))
    lever = _lump(rng, size).translate((0.2 * size[0], 0, 0)).rotate((0, 0, rng.uniform(10, 28)))
    return lever + lever.mirror((0, 1, 0)) + _lump(rng, np.array([0.035, 0.035, size[2]]))


def _bag(rng: Rng) -> Solid:
    size = rng.uniform((0.03, 0.025, 0.012), (0.12, 0.08, 0.04))
    waves, phases = rng.normal(0, 55, (3, 6)), rng.uniform(0, 7, 6)
    power, depth = rng.uniform(0.35, 1), rng.uniform(0.02, 0.08)

    def crumple(points: np.ndarray) -> np.ndarray:
        bag: np.ndarray = np.sign(points) * np.abs(points) ** (power, power, 1) * size
        bag *= 1 + depth * np.sin(bag @ waves + phases).sum(axis=1, keepdims=True)
        return bag

    return ellipsoid((1, 1, 1)).warp_batch(crumple)


def _tub(rng: Rng) -> Solid:
    """With a lid, or open like a basket."""
    half, height = rng.uniform((0.04, 0.035), (0.14, 0.09)), rng.uniform(0.035, 0.15)
    square, foot = rng.choice([3, 6, 12]), half * rng.uniform(0.75, 1)
    lip = column([(height - 0.01, *(half + 0.005)), (height, *(half + 0.005))], square)
    solid = column([(0, *foot), (height, *half)], square) + lip
    floor = height - 0.003 if rng.random() < 0.5 else 0.006
    inner = foot + (half - foot) * floor / height
    return solid - column([(floor, *(inner - 0.005)), (height + 0.001, *(half - 0.004))], square)


def _blister(rng: Rng) -> Solid:
    card = rng.uniform((0.08, 0.05, 0.003), (0.2, 0.12, 0.005))
    size = np.append(card[:2] * rng.uniform(0.4, 0.85, 2), rng.uniform(0.012, 0.035))
    return block(list(card)) + block(list(size), 0.005).translate((0.07 * card[0], 0, 0))


def _tape(rng: Rng) -> Solid:
    outer, height = rng.uniform((0.025, 0.012), (0.06, 0.05))
    inner = outer * rng.uniform(0.55, 0.9)
    return lathe([(inner, 0), (outer, 0), (outer, height), (inner, height)])


def _small_block(rng: Rng) -> Solid:
    if rng.random() < 0.15:
        return hull(rng.uniform(-1, 1, (14, 3)) * rng.uniform(0.02, 0.05, 3))
    return block(list(rng.uniform(0.022, 0.06) * rng.choice([1, 1, 1, 1, 0.4, 2, 3], 3)))


# Each with how common it is.
ODDITIES: dict[str, tuple[Callable[[Rng], Solid], float]] = {
    "drill": (_drill, 1.8),
    "toy": (_toy, 2.2),
    "vehicle": (_vehicle, 1.0),
    "pliers": (_pliers, 0.7),
    "bag": (_bag, 1.5),
    "tub": (_tub, 1.5),
    "blister": (_blister, 0.6),
    "tape": (_tape, 0.5),
    "small block": (_small_block, 2.5),
}
