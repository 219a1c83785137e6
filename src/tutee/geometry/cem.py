"""The cross-entropy method."""

from collections.abc import Callable

import numpy as np

from tutee.geometry.arrays import Floats


def cem(
    cost: Callable[[Floats], Floats],
    population: Floats,
    rng: np.random.Generator,
    *,
    iterations: int,
    samples: int,
    elites: int,
    extra_spread: Floats | float,
) -> tuple[Floats, Floats]:
    """Minimise `cost`, which maps NxD to N, starting from an NxD population.

    Each round fits a diagonal Gaussian to the best so far, widened by `extra_spread` so that
    it cannot collapse early. Returns all that was tried and its costs, best first.
    """
    tried, costs = population, cost(population)
    for _ in range(iterations):
        best = tried[np.argsort(costs, kind="stable")[:elites]]
        spread = best.std(axis=0) + extra_spread
        drawn = rng.normal(best.mean(axis=0), spread, (samples, tried.shape[1]))
        tried, costs = np.concatenate([tried, drawn]), np.concatenate([costs, cost(drawn)])
    order = np.argsort(costs, kind="stable")
    return tried[order], costs[order]
