"""Quantities that need the objects' real shapes: containment, support and contact."""

import numpy as np

from tutee.concepts.quantities.geometry import Geometry
from tutee.concepts.quantities.quantity import FIT, LENGTH, SIDES, Entries, Quantity, uses_of
from tutee.geometry.arrays import Floats

_HANDY = 0.05  # metres; larger objects are not near from farther off


def scalars() -> Entries:
    def held(m: Geometry) -> Floats:
        return m.skin("anchor").holds(m.skin("moving"))

    def carried(m: Geometry) -> Floats:
        return m.skin("anchor").carries(m.skin("moving"))

    def over(m: Geometry) -> Floats:
        return m.skin("anchor").under(m.skin("moving"))

    def clear(m: Geometry) -> Floats:
        return m.gap

    def clear_in_sides(m: Geometry) -> Floats:
        bulks = [np.cbrt(m.size(body).prod(-1)) for body in ("moving", "anchor")]
        sides: Floats = m.gap / np.minimum((bulks[0] + bulks[1]) / 2, _HANDY)
        return sides

    def off_table(m: Geometry) -> Floats:
        return m.skin("moving").bottom

    both = uses_of("anchor", "world")
    rows = [
        (held, FIT, "its way into the anchor", 2.0, both),
        (carried, FIT, "its way onto the anchor", 2.0, both),
        (over, LENGTH, "its centre's way into the anchor's outline", 0.5, both),
        (clear, LENGTH, "its gap to the anchor", 1.5, uses_of("anchor")),
        (clear_in_sides, SIDES, "its gap to the anchor", 0.3, uses_of("anchor", "size")),
        (off_table, LENGTH, "its gap to the table", 0.8, uses_of("world")),
    ]
    for row in rows:
        yield row[0].__name__, Quantity(*row)
