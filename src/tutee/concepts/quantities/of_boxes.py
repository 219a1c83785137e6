"""Quantities that need the objects' boxes: gaps, overlaps, sizes and proportions."""

from collections.abc import Callable

import numpy as np

from tutee.concepts.quantities.geometry import Geometry
from tutee.concepts.quantities.quantity import LENGTH, SHARE, Entries, Quantity, uses_of
from tutee.geometry.arrays import Floats, length

_OWN, _BOTH = uses_of("size"), uses_of("size", "anchor")
_SCENE = _BOTH | {"world"}

# Of a box's three sides: the noun, the salience, and the measure.
_SIZES: dict[str, tuple[str, float, Callable[[Floats], Floats]]] = {
    "height": ("height", 0.7, lambda size: size[..., 2]),
    "length": ("length", 0.2, lambda size: size[..., 0]),
    "width": ("width", 0.15, lambda size: size[..., 1]),
    "longest": ("longest side", 0.6, lambda size: size.max(-1)),
    "middle": ("middle side", 0.1, lambda size: np.sort(size)[..., 1]),
    "shortest": ("shortest side", 0.15, lambda size: size.min(-1)),
    "diagonal": ("diagonal", 0.5, length),
    "bulk": ("mean side", 0.7, lambda size: np.cbrt(size.prod(-1))),
    "base": ("mean base side", 0.2, lambda size: np.sqrt(size[..., :2].prod(-1))),
    "span": ("longer base side", 0.15, lambda size: size[..., :2].max(-1)),
}
_PROPORTIONS = (
    *(("height", other) for other in ("length", "width", "span", "base")),
    ("width", "length"),
    ("middle", "longest"),
    ("shortest", "longest"),
    ("shortest", "middle"),
)


def scalars() -> Entries:
    yield from _between_boxes().items()
    for key, (noun, salience, measure) in _SIZES.items():
        yield from _sizes(key, noun, salience, _OWN, _of_size(measure))
    yield from _sizes("tallness", "vertical extent", 0.2, _OWN | {"world"}, Geometry.tallness)
    for part, whole in _PROPORTIONS:
        yield f"{part}/{whole}", _proportion(part, whole)


def _between_boxes() -> dict[str, Quantity]:
    def gap(m: Geometry) -> Floats:
        return m.states.moving.box_gap(m.states.anchor)

    def overlap(m: Geometry) -> Floats:
        return m.footprints[2] / np.minimum(m.footprints[0], m.footprints[1])

    def covered(m: Geometry) -> Floats:
        return m.footprints[2] / m.footprints[0]

    def covering(m: Geometry) -> Floats:
        return m.footprints[2] / m.footprints[1]

    def bottom(m: Geometry) -> Floats:
        return m.level("moving", -1)

    def clearance(m: Geometry) -> Floats:
        return bottom(m) - m.level("anchor", 1)

    def top_excess(m: Geometry) -> Floats:
        return m.level("moving", 1) - m.level("anchor", 1)

    def outside(m: Geometry) -> Floats:
        way: Floats = (2 * np.abs(m.seen_from("anchor", "offset")) / m.size("anchor")).max(-1)
        return way

    def misfit(m: Geometry) -> Floats:
        excess: Floats = (np.sort(m.size("moving")) / np.sort(m.size("anchor"))).max(-1)
        return excess

    rows = [
        (gap, LENGTH, "its gap to the anchor", 1.0, _BOTH),
        (overlap, SHARE, "the overlap of their footprints", 1.5, _SCENE),
        (covered, SHARE, "the part of its footprint on the anchor's", 0.5, _SCENE),
        (covering, SHARE, "the part of the anchor's footprint on its own", 0.2, _SCENE),
        (bottom, LENGTH, "the height of its bottom", 0.3, _OWN | {"world"}),
        (clearance, LENGTH, "the height of its bottom over the anchor's top", 0.6, _SCENE),
        (top_excess, LENGTH, "the height of its top over the anchor's top", 0.3, _SCENE),
        (outside, SHARE, "its centre's way from the anchor's centre to its side", 0.3, _BOTH),
        (misfit, SHARE, "its size relative to the largest that fits the anchor's box", 0.2, _BOTH),
    ]
    return {row[0].__name__: Quantity(*row) for row in rows}


def _of_size(measure: Callable[[Floats], Floats]) -> Callable[[Geometry, str], Floats]:
    return lambda m, body: measure(m.size(body))


def _sizes(
    key: str,
    noun: str,
    salience: float,
    uses: frozenset[str],
    of: Callable[[Geometry, str], Floats],
) -> Entries:
    def moving(m: Geometry) -> Floats:
        return of(m, "moving")

    def anchor(m: Geometry) -> Floats:
        return of(m, "anchor")

    def ratio(m: Geometry) -> Floats:
        return moving(m) / anchor(m)

    def excess(m: Geometry) -> Floats:
        return moving(m) - anchor(m)

    def reach(m: Geometry) -> Floats:
        return m.distance / anchor(m)

    def spacing(m: Geometry) -> Floats:
        spaced: Floats = 2 * m.distance / (moving(m) + anchor(m))
        return spaced

    yield f"{key}:moving", Quantity(moving, LENGTH, f"its {noun}", 0.6 * salience, uses)
    for measure, unit, words, share in (
        (anchor, LENGTH, f"the anchor's {noun}", 0.3),
        (ratio, SHARE, f"its {noun} relative to the anchor's", 1.0),
        (excess, LENGTH, f"its {noun} less the anchor's", 0.3),
        (reach, SHARE, f"its distance relative to the anchor's {noun}", 0.2),
        (spacing, SHARE, f"its distance relative to the pair's mean {noun}", 0.2),
    ):
        yield (
            f"{key}:{measure.__name__}",
            Quantity(measure, unit, words, share * salience, uses | _BOTH),
        )


def _proportion(part: str, whole: str) -> Quantity:
    (part_noun, _, of_part), (whole_noun, _, of_whole) = _SIZES[part], _SIZES[whole]
    return Quantity(
        lambda m: of_part(m.size("moving")) / of_whole(m.size("moving")),
        SHARE,
        f"its {part_noun} relative to its {whole_noun}",
        0.1,
        _OWN,
    )
