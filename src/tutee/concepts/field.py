"""A Gaussian process, for concepts that no short rule describes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from tutee.concepts.quantities import Measures
from tutee.geometry.arrays import Floats, Mask

_VARIANCE = 30.0
_REACH = 0.16  # the distance over which an answer says something


def _attitude(measures: Measures, frame: str) -> list[Floats]:
    return [measures[f"moving.{axis}@{frame}"] for axis in "zx"]


def _sizes(measures: Measures) -> list[Floats]:
    return [np.log(measures.size(body)) for body in ("moving", "anchor")]


# The inputs that a process may be given, each divided by its length scale.
ASPECTS: dict[str, Callable[[Measures], list[Floats]]] = {
    "where it is beside the anchor": lambda m: [m["reach@world"] / _REACH],
    "where it is in the anchor's axes": lambda m: [m["reach@anchor"] / _REACH],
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
        log_odds: Floats = _VARIANCE * (kernel @ self.pulls).reshape(inputs.shape[:-1])
        return log_odds


def fit_field(measures: Measures, labels: Mask) -> tuple[Field, float]:
    """The process on the aspect that explains the labels best, and the log evidence for it."""
    from sklearn.gaussian_process import GaussianProcessClassifier
    from sklearn.gaussian_process.kernels import RBF

    fits = []
    for aspect in ASPECTS:
        inputs = _inputs(aspect, measures)
        process = GaussianProcessClassifier(_VARIANCE * RBF() + _VARIANCE, optimizer=None)
        fitted = process.fit(inputs, labels).base_estimator_
        field = Field(aspect, inputs, fitted.y_train_ - fitted.pi_)
        fits.append((field, float(fitted.log_marginal_likelihood_value_ - np.log(len(ASPECTS)))))
    return max(fits, key=lambda fit: fit[1])


def _inputs(aspect: str, measures: Measures) -> Floats:
    return np.concatenate(np.broadcast_arrays(*ASPECTS[aspect](measures)), axis=-1)
