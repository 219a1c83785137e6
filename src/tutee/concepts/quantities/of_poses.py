"""Quantities that need only the two poses: distances, offsets, angles and directions."""

from functools import partial
from itertools import product

import numpy as np

from tutee.concepts.quantities.geometry import Geometry
from tutee.concepts.quantities.quantity import ANGLE, LENGTH, WHOSE, Entries, Quantity, uses_of
from tutee.geometry.arrays import Floats, angle_between, dot, length, unit
from tutee.geometry.poses import rotation_angle

_AXES = {
    "world.x": "the way toward you",
    "world.y": "the way to your right",
    "world.z": "straight up",
    **{
        f"{body}.{axis}": f"{whose} {side}"
        for body, whose in WHOSE.items()
        for axis, side in zip("xyz", ("front", "left", "top"), strict=True)
    },
}
_VECTOR_WORDS = {**_AXES, "offset": "its direction from the anchor"}
_FLAT = np.array([1.0, 1.0, 0.0])
SIDES_OF_VIEWER = {"left": (0, -1), "right": (0, 1), "front": (1, 0), "back": (-1, 0)}


def scalars() -> Entries:
    pair = uses_of("anchor")
    yield "distance", Quantity(lambda m: m.distance, LENGTH, "its distance", 4.0, pair)
    yield "turn", Quantity(_turn, ANGLE, "its turn from the anchor's orientation", 0.4, pair)
    for index, noun in enumerate(
        ("its way toward you", "its way to your right", "its height over the table")
    ):
        position, salience = partial(_position, index), 0.3 if index == 2 else 0.15
        yield (
            f"position.{'xyz'[index]}",
            Quantity(position, LENGTH, noun, salience, uses_of("world")),
        )
    for side, way in SIDES_OF_VIEWER.items():
        noun, uses = f"its angle off your {side} of the anchor", uses_of("anchor", "world")
        yield f"side:{side}", Quantity(partial(_off_side, way), ANGLE, noun, 3.0, uses)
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


def vectors() -> Entries:
    """Compared with a direction that is learned, these make rules for oblique concepts."""
    yield from _seen_from("offset", "world", 3.0)
    yield from _seen_from("offset", "anchor", 3.0)
    yield from _seen_from("offset", "moving", 0.3)
    yield from _seen_from("moving.z", "world", 0.7)
    yield from _seen_from("moving.x", "world", 0.4)
    yield from _seen_from("moving.z", "anchor", 0.3)
    yield from _seen_from("moving.x", "anchor", 0.4)


def _turn(m: Geometry) -> Floats:
    return rotation_angle(np.swapaxes(m.rotation("anchor"), -1, -2) @ m.rotation("moving"))


def _off_side(way: tuple[int, int], m: Geometry) -> Floats:
    return angle_between(m.offset[..., :2], np.array(way, float))


def _position(index: int, m: Geometry) -> Floats:
    return m.pose("moving")[..., index, 3]


def _axis_salience(axis: str) -> float:
    """Up and front mean more to people than sideways."""
    return 0.5 if axis.endswith("y") or axis == "world.x" else 1.0


def _angles(first: str, second: str, salience: float) -> Entries:
    def signed(m: Geometry) -> Floats:
        return angle_between(m.vector(first), m.vector(second))

    def unsigned(m: Geometry) -> Floats:
        return np.pi / 2 - np.abs(signed(m) - np.pi / 2)

    def on_table(m: Geometry) -> Floats:
        return angle_between(m.vector(first) * _FLAT, m.vector(second) * _FLAT)

    key, uses = f"{first}|{second}", uses_of(first, second)
    noun = f"the angle between {_VECTOR_WORDS[first]} and {_AXES[second]}"
    yield f"angle:{key}", Quantity(signed, ANGLE, noun, salience, uses)
    either = f"{noun}, either way round,"
    yield f"line_angle:{key}", Quantity(unsigned, ANGLE, either, 0.6 * salience, uses)
    is_side = first == "offset" and second.startswith("world")
    if salience > 0.2 and "z" not in (first[-1], second[-1]) and not is_side:
        noun = f"seen from above, {noun}"
        yield f"bearing:{key}", Quantity(on_table, ANGLE, noun, 0.3 * salience, uses | {"world"})


def _offsets(axis: str, salience: float) -> Entries:
    def along(m: Geometry) -> Floats:
        return dot(m.offset, m.vector(axis))

    def apart(m: Geometry) -> Floats:
        return np.abs(along(m))

    def beside(m: Geometry) -> Floats:
        return length(m.offset - along(m)[..., None] * m.vector(axis))

    uses = uses_of("offset", axis)
    noun, aside = (f"its offset from the anchor {way} {_AXES[axis]}" for way in ("along", "across"))
    if axis == "world.z":
        noun = "its height over the anchor's centre"
        aside = "its horizontal distance from the anchor"
        salience *= 2
    yield f"along:{axis}", Quantity(along, LENGTH, noun, salience, uses)
    yield f"apart:{axis}", Quantity(apart, LENGTH, f"{noun}, either way,", 0.4 * salience, uses)
    yield f"beside:{axis}", Quantity(beside, LENGTH, aside, 0.5 * salience, uses)


def _seen_from(name: str, frame: str, salience: float) -> Entries:
    def whole(m: Geometry) -> Floats:
        return m.seen_from(frame, name)

    def flat(m: Geometry) -> Floats:
        return unit(whole(m) * _FLAT)

    axes, uses = WHOSE.get(frame, "the table's") + " axes", uses_of(name, frame)
    noun = f"in {axes}, {_VECTOR_WORDS[name]}"
    yield f"{name}@{frame}", Quantity(lambda m: unit(whole(m)), ANGLE, noun, salience, uses)
    if name == "offset" and frame != "moving":
        noun = f"{noun}, leaving out height,"
        yield f"flat@{frame}", Quantity(flat, ANGLE, noun, 0.4 * salience, uses)
        noun = f"in {axes}, its offset from the anchor"
        yield f"reach@{frame}", Quantity(whole, LENGTH, noun, 0.2 * salience, uses)
