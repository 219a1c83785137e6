"""The geometric quantities that rules are made of. None is particular to a concept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from tutee.concepts.pair_geometry import PairGeometry
from tutee.concepts.pairs import Pairs
from tutee.geometry.arrays import Floats, angle_between, dot, length, unit
from tutee.geometry.boxes import box_gap
from tutee.geometry.poses import rotation_angle


@dataclass(frozen=True)
class Unit:
    factor: float  # from SI to what a person reads
    pattern: str
    softness: float  # a difference that a person hardly notices, in SI

    def say(self, value: float) -> str:
        return self.pattern.format(value * self.factor + 0.0).replace("-0 ", "0 ")


ANGLE = Unit(180 / np.pi, "{:.0f}°", 0.1)
LENGTH = Unit(100, "{:.0f} cm", 0.012)
SHARE = Unit(100, "{:.0f}%", 0.08)


@dataclass(frozen=True)
class Quantity:
    """A number for each state or, for those in VECTORS, a vector."""

    measure: Callable[[Measures], Floats]
    unit: Unit
    noun: str
    salience: float  # how readily people build a concept on it; a prior weight
    uses: frozenset[str]  # of: anchor, world, size
    below: str = ""  # wordings that read better than "<noun> is under {}"
    above: str = ""


class Measures(PairGeometry):
    """The quantities of some states, each computed when first asked for."""

    def __init__(self, pairs: Pairs) -> None:
        super().__init__(pairs)
        self._known: dict[str, Floats] = {}

    def __getitem__(self, key: str) -> Floats:
        if key not in self._known:
            self._known[key] = (SCALARS.get(key) or VECTORS[key]).measure(self)
        return self._known[key]


_Entries = Iterator[tuple[str, Quantity]]
_WHOSE = {"moving": "its", "anchor": "the anchor's"}
_AXES = {
    "world.x": "the table's x axis",
    "world.y": "the table's y axis",
    "world.z": "straight up",
    **{
        f"{body}.{axis}": f"{whose} {side}"
        for body, whose in _WHOSE.items()
        for axis, side in zip("xyz", ("front", "left", "top"), strict=True)
    },
}
_VECTOR_WORDS = {**_AXES, "offset": "its direction from the anchor"}
_FLAT = np.array([1.0, 1.0, 0.0])


def _uses(*names: str) -> frozenset[str]:
    parts = {"anchor" if name == "offset" else name.split(".")[0] for name in names}
    return frozenset(parts - {"moving"})


def _axis_salience(axis: str) -> float:
    """Up and front mean more to people than sideways."""
    return {"y": 0.5, "x": 0.5 if axis == "world.x" else 1.0, "z": 1.0}[axis[-1]]


def _angles(first: str, second: str, salience: float) -> _Entries:
    key, words, uses = (
        f"{first}|{second}",
        (_VECTOR_WORDS[first], _AXES[second]),
        _uses(first, second),
    )

    def signed(m: Measures) -> Floats:
        return angle_between(m.vector(first), m.vector(second))

    def unsigned(m: Measures) -> Floats:
        return np.minimum(m[f"angle:{key}"], np.pi - m[f"angle:{key}"])

    def on_table(m: Measures) -> Floats:
        return angle_between(m.vector(first) * _FLAT, m.vector(second) * _FLAT)

    noun = "the angle between {} and {}".format(*words)
    within = "{} is within {{}} of {}".format(*words)
    yield f"angle:{key}", Quantity(signed, ANGLE, noun, salience, uses, within)
    either = Quantity(
        unsigned,
        ANGLE,
        f"{noun}, either way round,",
        0.6 * salience,
        uses,
        f"{within}, either way round",
    )
    yield f"line_angle:{key}", either
    if salience > 0.2 and "z" not in (first[-1], second[-1]):
        seen = Quantity(
            on_table, ANGLE, f"seen from above, {noun}", 0.3 * salience, uses | {"world"}
        )
        yield f"bearing:{key}", seen


def _offsets(axis: str, salience: float) -> _Entries:
    def along(m: Measures) -> Floats:
        return dot(m.offset, m.vector(axis))

    def beside(m: Measures) -> Floats:
        return length(m.offset - along(m)[..., None] * m.vector(axis))

    words, uses = _AXES[axis], _uses("offset", axis)
    noun, aside = (
        f"its offset from the anchor along {words}",
        f"its offset from the anchor across {words}",
    )
    if axis == "world.z":
        noun, aside, salience = (
            "its height over the anchor's centre",
            "its horizontal distance from the anchor",
            2 * salience,
        )
    yield f"along:{axis}", Quantity(along, LENGTH, noun, salience, uses)
    yield (
        f"apart:{axis}",
        Quantity(lambda m: np.abs(along(m)), LENGTH, f"{noun}, either way,", 0.4 * salience, uses),
    )
    yield f"beside:{axis}", Quantity(beside, LENGTH, aside, 0.5 * salience, uses)


def _sizes(key: str, noun: str, salience: float, of: Callable[[Measures, str], Floats]) -> _Entries:
    own = frozenset({"size", "world"} if key == "tallness" else {"size"})
    both = own | {"anchor"}
    yield (
        f"{key}:moving",
        Quantity(lambda m: of(m, "moving"), LENGTH, f"its {noun}", 0.6 * salience, own),
    )
    yield (
        f"{key}:anchor",
        Quantity(lambda m: of(m, "anchor"), LENGTH, f"the anchor's {noun}", 0.3 * salience, both),
    )
    yield (
        f"{key}:ratio",
        Quantity(
            lambda m: of(m, "moving") / of(m, "anchor"),
            SHARE,
            f"its {noun} relative to the anchor's",
            salience,
            both,
        ),
    )
    yield (
        f"{key}:excess",
        Quantity(
            lambda m: of(m, "moving") - of(m, "anchor"),
            LENGTH,
            f"its {noun} less the anchor's",
            0.3 * salience,
            both,
        ),
    )
    yield (
        f"{key}:reach",
        Quantity(
            lambda m: m["distance"] / of(m, "anchor"),
            SHARE,
            f"its distance relative to the anchor's {noun}",
            0.2 * salience,
            both,
        ),
    )
    yield (
        f"{key}:spacing",
        Quantity(
            lambda m: 2 * m["distance"] / (of(m, "moving") + of(m, "anchor")),
            SHARE,
            f"its distance relative to the pair's mean {noun}",
            0.2 * salience,
            both,
        ),
    )


def _others() -> _Entries:
    pair, boxes, scene = _uses("anchor"), _uses("anchor", "size"), _uses("anchor", "size", "world")
    rows: list[tuple[str, Callable[[Measures], Floats], Unit, str, float, frozenset[str]]] = [
        ("gap", lambda m: box_gap(*m.pairs.parts), LENGTH, "its gap to the anchor", 1.0, boxes),
        (
            "overlap",
            lambda m: m.footprints[2] / np.minimum(*m.footprints[:2]),
            SHARE,
            "the overlap of their footprints",
            1.5,
            scene,
        ),
        (
            "covered",
            lambda m: m.footprints[2] / m.footprints[0],
            SHARE,
            "the part of its footprint on the anchor's",
            0.5,
            scene,
        ),
        (
            "covering",
            lambda m: m.footprints[2] / m.footprints[1],
            SHARE,
            "the part of the anchor's footprint on its own",
            0.2,
            scene,
        ),
        (
            "clearance",
            lambda m: m.level("moving", -1) - m.level("anchor", 1),
            LENGTH,
            "the height of its bottom over the anchor's top",
            0.6,
            scene,
        ),
        (
            "top_excess",
            lambda m: m.level("moving", 1) - m.level("anchor", 1),
            LENGTH,
            "the height of its top over the anchor's top",
            0.3,
            scene,
        ),
        (
            "outside",
            lambda m: (2 * np.abs(m.seen_from("anchor", "offset")) / m.size("anchor")).max(-1),
            SHARE,
            "its centre's way from the anchor's centre to the anchor's side",
            0.3,
            boxes,
        ),
        (
            "turn",
            lambda m: rotation_angle(
                np.swapaxes(m.rotation("anchor"), -1, -2) @ m.rotation("moving")
            ),
            ANGLE,
            "its turn from the anchor's orientation",
            0.4,
            pair,
        ),
        (
            "bottom",
            lambda m: m.level("moving", -1),
            LENGTH,
            "the height of its bottom",
            0.3,
            _uses("size", "world"),
        ),
        (
            "position.x",
            lambda m: m.pose("moving")[..., 0, 3],
            LENGTH,
            "its x",
            0.15,
            _uses("world"),
        ),
        (
            "position.y",
            lambda m: m.pose("moving")[..., 1, 3],
            LENGTH,
            "its y",
            0.15,
            _uses("world"),
        ),
        (
            "position.z",
            lambda m: m.pose("moving")[..., 2, 3],
            LENGTH,
            "its height over the table",
            0.3,
            _uses("world"),
        ),
    ]
    yield from ((key, Quantity(*fields)) for key, *fields in rows)  # type: ignore[arg-type]
    wordings = "it is within {} of the anchor", "it is more than {} from the anchor"
    yield (
        "distance",
        Quantity(lambda m: length(m.offset), LENGTH, "its distance", 4.0, pair, *wordings),
    )


def _scalars() -> _Entries:
    yield from _others()
    for axis in _AXES:
        salience = _axis_salience(axis) * (0.3 if axis.startswith("moving") else 1.0)
        yield from _angles("offset", axis, 1.5 * salience)
        yield from _offsets(axis, 0.6 * salience)
    frames = ("moving", "anchor", 1.5), ("moving", "world", 1.5), ("anchor", "world", 0.3)
    for (own, other, salience), a, b in product(frames, "xyz", "xyz"):
        first, second = f"{own}.{a}", f"{other}.{b}"
        salience *= _axis_salience(first) * _axis_salience(second) * (1.0 if a == b else 0.25)
        if salience > 0.05:
            yield from _angles(first, second, salience)
    yield from _sizes("height", "height", 0.7, lambda m, body: m.size(body)[..., 2])
    yield from _sizes("length", "length", 0.2, lambda m, body: m.size(body)[..., 0])
    yield from _sizes("width", "width", 0.15, lambda m, body: m.size(body)[..., 1])
    yield from _sizes("longest", "longest side", 0.6, lambda m, body: m.size(body).max(-1))
    yield from _sizes("shortest", "shortest side", 0.15, lambda m, body: m.size(body).min(-1))
    yield from _sizes("diagonal", "diagonal", 0.5, lambda m, body: length(m.size(body)))
    yield from _sizes("bulk", "mean side", 0.7, lambda m, body: np.cbrt(m.size(body).prod(-1)))
    yield from _sizes(
        "base", "mean base side", 0.2, lambda m, body: np.sqrt(m.size(body)[..., :2].prod(-1))
    )
    yield from _sizes("tallness", "vertical extent", 0.2, Measures.tallness)


def _vectors(name: str, frame: str, salience: float) -> _Entries:
    """Compared with a direction that is learned, these make rules for oblique concepts."""
    axes, uses = _WHOSE.get(frame, "the table's") + " axes", _uses(name, frame)
    noun = f"in {axes}, {_VECTOR_WORDS[name]}"
    yield (
        f"{name}@{frame}",
        Quantity(lambda m: unit(m.seen_from(frame, name)), ANGLE, noun, salience, uses),
    )
    if name == "offset" and frame != "moving":
        flat = Quantity(
            lambda m: unit(m.seen_from(frame, name) * _FLAT),
            ANGLE,
            f"{noun}, leaving out height,",
            0.4 * salience,
            uses,
        )
        yield f"flat@{frame}", flat
        yield (
            f"reach@{frame}",
            Quantity(
                lambda m: m.seen_from(frame, name),
                LENGTH,
                f"in {axes}, its offset from the anchor",
                0.2 * salience,
                uses,
            ),
        )


SCALARS: dict[str, Quantity] = dict(_scalars())
VECTORS: dict[str, Quantity] = dict(
    entry
    for source in (
        ("offset", "world", 3.0),
        ("offset", "anchor", 3.0),
        ("offset", "moving", 0.3),
        ("moving.z", "world", 0.7),
        ("moving.x", "world", 0.4),
        ("moving.z", "anchor", 0.3),
        ("moving.x", "anchor", 0.4),
    )
    for entry in _vectors(*source)
)
