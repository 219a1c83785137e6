"""A Gaussian process, for concepts that no short rule describes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from scipy.spatial.distance import cdist

from tutee.concepts.quantities import Measures
from tutee.geometry.arrays import Floats, Mask

_SOFT, _SHARP = 30.0, 600.0  # variances of the log-odds: a wavering teacher, and a steady one
_REACH = 0.16  # the distance over which an answer says something


def _attitude(measures: Measures, frame: str) -> list[Floats]:
    return [measures[f"moving.{axis}@{frame}"] for axis in "zx"]


def _sizes(measures: Measures) -> list[Floats]:
    return [np.log(measures.size(body)) for body in ("moving", "anchor")]


# The inputs that a process may be given, each divided by its length scale.
ASPECTS: dict[str, Callable[[Measures], list[Floats]]] = {
    "where it is beside the anchor": lambda m: [m["reach@world"] / _REACH],
    "which side of the anchor's own it is on": lambda m: [m["reach@anchor"] / _REACH],
    "how far it is sideways, toward you and up": lambda m: [np.abs(m["reach@world"]) / _REACH],
    "how far it is off the anchor's own sides": lambda m: [np.abs(m["reach@anchor"]) / _REACH],
    "how it is turned": lambda m: _attitude(m, "world"),
    "how it is turned against the anchor": lambda m: _attitude(m, "anchor"),
    "the sizes of the two": _sizes,
    "the whole arrangement": lambda m: [
        m["reach@world"] / (2 * _REACH),
        m["reach@anchor"] / (2 * _REACH),
        *(part / 2.5 for part in (*_attitude(m, "world"), *_attitude(m, "anchor"), *_sizes(m))),
    ],
}


@dataclass(frozen=True, eq=False)
class Field:
    aspect: str
    centres: Floats  # the answers' inputs
    pulls: Floats  # how hard each draws the log-odds toward its label

    @property
    def needs_anchor(self) -> bool:
        return self.aspect != "how it is turned"

    def log_odds(self, measures: Measures) -> Floats:
        inputs = _inputs(self.aspect, measures)
        squares = cdist(inputs.reshape(-1, inputs.shape[-1]), self.centres, "sqeuclidean")
        kernel = np.exp(-0.5 * squares.astype(np.float32)) + 1
        log_odds: Floats = (kernel @ self.pulls).reshape(inputs.shape[:-1])
        return log_odds


def fit_field(measures: Measures, labels: Mask) -> tuple[Field, float]:
    """The process on the aspect that explains the labels best, and the log evidence for it."""
    soft = max((_fit(aspect, _SOFT, measures, labels) for aspect in ASPECTS), key=itemgetter(1))
    field, evidence = max(soft, _fit(soft[0].aspect, _SHARP, measures, labels), key=itemgetter(1))
    return field, evidence - np.log(2 * len(ASPECTS))


def _fit(aspect: str, variance: float, measures: Measures, labels: Mask) -> tuple[Field, float]:
    from sklearn.gaussian_process import GaussianProcessClassifier
    from sklearn.gaussian_process.kernels import RBF

    inputs = _inputs(aspect, measures)
    process = GaussianProcessClassifier(variance * RBF() + variance, optimizer=None)
    fitted = process.fit(inputs, labels).base_estimator_
    field = Field(aspect, inputs, variance * (fitted.y_train_ - fitted.pi_))
    return field, float(fitted.log_marginal_likelihood_value_)


def _inputs(aspect: str, measures: Measures) -> Floats:
    return np.concatenate(np.broadcast_arrays(*ASPECTS[aspect](measures)), axis=-1)
