"""The geometric quantities that rules are made of. None is particular to a concept."""

from tutee.concepts.arrangements import Arrangements
from tutee.concepts.quantities import of_boxes, of_poses, of_shapes, of_three
from tutee.concepts.quantities.geometry import Geometry
from tutee.geometry.arrays import Floats

SCALARS = dict(
    (*of_poses.scalars(), *of_boxes.scalars(), *of_shapes.scalars(), *of_three.scalars())
)
VECTORS = dict(of_poses.vectors())
QUANTITIES = SCALARS | VECTORS


class Measures(Geometry):
    """The quantities of some states, each computed when first asked for."""

    def __init__(self, states: Arrangements) -> None:
        super().__init__(states)
        self._known: dict[str, Floats] = {}

    def __getitem__(self, key: str) -> Floats:
        if key not in self._known:
            self._known[key] = QUANTITIES[key].measure(self)
        return self._known[key]
