"""The words that need no lesson. They are rules like any that is taught."""

from math import radians

from tutee.concepts.rules import Condition, Rule


def _under(key: str, threshold: float, width: float) -> Condition:
    return Condition(key, False, threshold, width=width)


def _over(key: str, threshold: float, width: float) -> Condition:
    return Condition(key, True, threshold, width=width)


_BESIDE = _under("over", 0.0, 0.002)  # neither object is over the other

# Directions and `near` follow what people said of blocks in Platonov and Schubert's study,
# "Computational Models for Spatial Prepositions" (2018).
_CONDITIONS = {
    "in": (_over("held", 0.0, 0.0015), _over("over", 0.0, 0.004)),
    "on": (_over("carried", 0.0, 0.0015), _over("over", 0.0, 0.004)),
    "near": (_under("clear_in_sides", 4.1, 0.5),),
    "next to": (_under("clear", 0.1, 0.013), _BESIDE),
    "left of": (_under("side:left", radians(66), radians(8)), _BESIDE),
    "right of": (_under("side:right", radians(66), radians(8)), _BESIDE),
    "in front of": (_under("side:front", radians(57), radians(7)), _BESIDE),
    "behind": (_under("side:back", radians(57), radians(7)), _BESIDE),
    "between": (_under("bend", radians(55), radians(8)),),
    "upright": (_under("angle:moving.z|world.z", radians(22.5), radians(3)),),
}
EVERYDAY = {name: Rule(conditions) for name, conditions in _CONDITIONS.items()}
