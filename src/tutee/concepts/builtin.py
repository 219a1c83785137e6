"""The nine concepts of the bootstrapping paper, as simulated teachers. No learner reads this."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from tutee.concepts.answers import Features
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.quantities import Measures
from tutee.geometry.arrays import Mask
from tutee.geometry.bodies import State

# The paper's code rounds its 0..1 values, which puts each boundary at half the stated cut-off.
_CONE = np.radians(22.5)
_STANDING = (
    "bottle",
    "bowl",
    "can",
    "candle",
    "cup",
    "milk_carton",
    "mug",
    "pan",
    "plate",
    "teapot",
)
_LONG = ("calculator", "can_opener", "fork", "hammer", "knife", "pan", "scissors", "spoon")
_TALL = ("bottle", "box", "can", "candle", "cup", "milk_carton")
_FRONTED = ("hammer", "pan", "teapot")
_WORLD, _RELATIVE = Features(False, True, False), Features(False, False, False)


@dataclass(frozen=True)
class Definition:
    test: Callable[[Measures], Mask]
    features: Features = field(default_factory=Features)
    moving: tuple[str, ...] | None = None  # the categories that it applies to; None is all
    anchor: tuple[str, ...] | None = None

    def labels(self, states: Arrangements) -> Mask:
        return np.broadcast_to(self.test(Measures(states)), states.shape)

    def teacher(self, state: State) -> bool:
        return bool(self.labels(Arrangements.of([state]))[0])


BUILTIN = {
    "above": Definition(lambda m: m["angle:offset|world.z"] < _CONE, _WORLD),
    "above_bb": Definition(
        lambda m: (m["overlap"] > 0.5) & (m["along:world.z"] > 0), Features(False, True, True)
    ),
    "near": Definition(lambda m: m["distance"] < 0.15, _RELATIVE),
    "upright": Definition(
        lambda m: m["angle:moving.z|world.z"] < _CONE, Features(True, True, False), _STANDING
    ),
    "aligned_horiz": Definition(
        lambda m: m["line_angle:moving.x|anchor.x"] < _CONE, _RELATIVE, _LONG, _LONG
    ),
    "aligned_vert": Definition(
        lambda m: m["line_angle:moving.z|anchor.z"] < _CONE, _RELATIVE, _TALL, _TALL
    ),
    "forward": Definition(
        lambda m: m["angle:offset|anchor.x"] < np.pi / 2, _RELATIVE, None, _FRONTED
    ),
    "front": Definition(lambda m: m["angle:offset|anchor.x"] < _CONE, _RELATIVE, None, _FRONTED),
    "top": Definition(lambda m: m["angle:offset|anchor.z"] < _CONE, _RELATIVE, None, _STANDING),
}
