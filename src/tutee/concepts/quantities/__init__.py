"""The geometric quantities that rules are made of. None is particular to a concept."""

from tutee.concepts.pairs import Pairs
from tutee.concepts.quantities import of_boxes, of_poses
from tutee.concepts.quantities.geometry import PairGeometry
from tutee.geometry.arrays import Floats

SCALARS = dict((*of_poses.scalars(), *of_boxes.scalars()))
VECTORS = dict(of_poses.vectors())
QUANTITIES = SCALARS | VECTORS


class Measures(PairGeometry):
    """The quantities of some states, each computed when first asked for."""

    def __init__(self, pairs: Pairs) -> None:
        super().__init__(pairs)
        self._known: dict[str, Floats] = {}

    def __getitem__(self, key: str) -> Floats:
        if key not in self._known:
            self._known[key] = QUANTITIES[key].measure(self)
        return self._known[key]
