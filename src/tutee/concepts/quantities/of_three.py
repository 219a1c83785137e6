"""Quantities of an object against two anchors, seen from above."""

import numpy as np

from tutee.concepts.quantities.geometry import Geometry
from tutee.concepts.quantities.quantity import ANGLE, LENGTH, SHARE, Entries, Quantity, uses_of
from tutee.geometry.arrays import Floats, angle_between, dot, length, unit


def scalars() -> Entries:
    def ways(m: Geometry) -> tuple[Floats, Floats, Floats]:
        """To the object from each anchor, and from the first anchor to the second."""
        it, first, second = (m.pose(body)[..., :2, 3] for body in ("moving", "anchor", "second"))
        return it - first, it - second, second - first

    def bend(m: Geometry) -> Floats:
        return np.pi - angle_between(*ways(m)[:2])

    def off_segment(m: Geometry) -> Floats:
        way, _, span = ways(m)
        return length(way - span * np.clip(progress(m), 0, 1)[..., None])

    def sideways(m: Geometry) -> Floats:
        way, _, span = ways(m)
        return dot(way, unit(span)[..., ::-1] * (-1, 1))

    def off_line(m: Geometry) -> Floats:
        off: Floats = np.abs(sideways(m))
        return off

    def progress(m: Geometry) -> Floats:
        way, _, span = ways(m)
        share: Floats = dot(way, span) / (dot(span, span) + 1e-9)
        return share

    def off_middle(m: Geometry) -> Floats:
        off: Floats = np.abs(2 * progress(m) - 1)
        return off

    def from_middle(m: Geometry) -> Floats:
        return length(ways(m)[0] + ways(m)[1]) / 2

    def to_second(m: Geometry) -> Floats:
        return length(ways(m)[1])

    def farther(m: Geometry) -> Floats:
        excess: Floats = length(ways(m)[0]) - to_second(m)
        return excess

    def uneven(m: Geometry) -> Floats:
        return np.abs(farther(m))

    def to_nearest(m: Geometry) -> Floats:
        nearest: Floats = np.minimum(length(ways(m)[0]), to_second(m))
        return nearest

    def to_farthest(m: Geometry) -> Floats:
        farthest: Floats = np.maximum(length(ways(m)[0]), to_second(m))
        return farthest

    def toward_second(m: Geometry) -> Floats:
        return angle_between(ways(m)[0], ways(m)[2])

    def toward_anchor(m: Geometry) -> Floats:
        return angle_between(ways(m)[1], -ways(m)[2])

    def crooked(m: Geometry) -> Floats:
        """How far the triangle's widest corner is from straight."""
        corners = np.broadcast_arrays(np.pi - bend(m), toward_second(m), toward_anchor(m))
        angle: Floats = np.pi - np.max(corners, axis=0)
        return angle

    rows = [
        (bend, ANGLE, "the bend in the way from one anchor over it to the other", 10.0),
        (off_segment, LENGTH, "its distance from the way between the anchors", 8.0),
        (sideways, LENGTH, "its way to the left of the line from the anchor to the second", 2.0),
        (off_line, LENGTH, "its distance from the line through the anchors", 10.0),
        (progress, SHARE, "its way from the anchor to the second", 2.0),
        (off_middle, SHARE, "its way from the middle of the anchors to either", 4.0),
        (from_middle, LENGTH, "its distance from the middle of the anchors", 3.0),
        (to_second, LENGTH, "its distance from the second anchor", 5.0),
        (farther, LENGTH, "its distance from the anchor less that from the second", 12.0),
        (uneven, LENGTH, "the difference between its distances from the anchors", 3.0),
        (to_nearest, LENGTH, "its distance from the nearer anchor", 3.0),
        (to_farthest, LENGTH, "its distance from the farther anchor", 3.0),
        (toward_second, ANGLE, "its angle off the way from the anchor to the second", 3.0),
        (toward_anchor, ANGLE, "its angle off the way from the second to the anchor", 3.0),
        (crooked, ANGLE, "the bend in the row of three", 4.0),
    ]
    for measure, own_unit, noun, salience in rows:
        uses = uses_of("anchor", "second")
        yield measure.__name__, Quantity(measure, own_unit, noun, salience, uses)
