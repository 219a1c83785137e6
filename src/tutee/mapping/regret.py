"""Best assignments, and how much of the score it would cost to insist on any other pair."""

from __future__ import annotations

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee.geometry.arrays import Floats, Ints

_CACHED_NUMBERS = 100_000  # worked on at once


def assign(scores: Floats) -> tuple[Ints, Floats]:
    """For HxSxT scores: each source's best target (HxS), and the regret of each pair (HxSxN).

    N is the larger of S and T. A target from T on means that the source has no counterpart.
    """
    count, sources, targets = scores.shape
    side = max(sources, targets)
    square = np.zeros((count, side, side), np.float32)
    square[:, :sources, :targets] = scores
    best = np.array([linear_sum_assignment(each, maximize=True)[1] for each in square])
    batch = max(1, _CACHED_NUMBERS // max(1, side**2))
    regrets = [
        _regrets(square[at : at + batch], best[at : at + batch]) for at in range(0, count, batch)
    ]
    return best[:, :sources], np.concatenate(regrets)[:, :sources]


def _regrets(scores: Floats, best: Ints) -> Floats:
    # loss[a, b]: source a takes the target of source b. Insisting on it starts a cycle of such
    # takings that ends at a, and the cheapest comes from shortest paths (Floyd and Warshall).
    taken = np.take_along_axis(scores, best[:, None, :], axis=2)
    loss = np.diagonal(taken, axis1=1, axis2=2)[:, :, None] - taken
    # Rounding must not make a cycle of ties negative: it would grow with every round.
    paths = loss + np.float32(1e-6)
    for via in range(best.shape[1]):
        np.minimum(paths, paths[:, :, via, None] + paths[:, None, via, :], out=paths)
    cycles = np.maximum(loss + paths.transpose(0, 2, 1), 0)
    return np.take_along_axis(cycles, np.argsort(best, axis=1)[:, None, :], axis=2)
