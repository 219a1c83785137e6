"""Grasps for an object that was never seen before, from one view."""

from __future__ import annotations

import numpy as np

from tutee.grasping.candidates import candidates, jittered
from tutee.grasping.grasp import Grasp, alike
from tutee.grasping.judge import Judge, Trials

_POLISH = ((0.007, 0.08), (0.004, 0.05), (0.002, 0.03))  # metres and radians, for each round
_POLISHED_PER_ROUND = 600
_WORSE_THAN_BEST = 2.5  # cost over the best grasp's, beyond which one is not offered


def search(judge: Judge, *, count: int = 64, seed: int = 0) -> list[Grasp]:
    """Up to `count` different grasps, the best first; none if the hand fits nowhere.

    Each has a clear straight approach at its `opening`. The arm's reach is not checked.
    """
    rng = np.random.default_rng(seed)
    gripping = judge.gripping(*candidates(judge.solid, rng))
    found = judge.clear(gripping.best_of_each_family(16))
    if len(found) < count:
        # In a tight spot, few grasps are clear, and those lie near ones that are not.
        found = Trials.joined([found, judge.clear(_varied(judge, gripping, 3000, 0.008, 0.1, rng))])
    found = polished(judge, found, rng)
    return [found.grasp(index) for index in distinct(found, count)]


def polished(judge: Judge, trials: Trials, rng: np.random.Generator) -> Trials:
    """With better neighbours of the best of each family."""
    for shift, turn in _POLISH:
        varied = _varied(
            judge, trials.best_of_each_family(1), _POLISHED_PER_ROUND, shift, turn, rng
        )
        trials = Trials.joined([trials, judge.clear(varied.best_of_each_family(8))])
    return trials


def distinct(trials: Trials, count: int) -> list[int]:
    """The best of each family, then the best of the rest, without near copies; cheapest first."""
    if not len(trials):
        return []
    order = np.argsort(trials.costs, kind="stable")
    order = order[trials.costs[order] < trials.costs[order[0]] + _WORSE_THAN_BEST]
    leads = np.zeros(len(order), bool)
    leads[np.unique(trials.families[order], return_index=True)[1]] = True
    left = np.concatenate([order[leads], order[~leads]])
    chosen: list[int] = []
    while len(left) and len(chosen) < count:
        chosen.append(int(left[0]))
        left = left[~alike(trials.poses[left[0]], trials.poses[left])]
    return sorted(chosen, key=lambda index: trials.costs[index])


def _varied(
    judge: Judge, parents: Trials, count: int, shift: float, turn: float, rng: np.random.Generator
) -> Trials:
    if not len(parents):
        return parents
    odds = np.exp(-2 * (parents.costs - parents.costs.min()))
    parents = parents.select(rng.choice(len(parents), count, p=odds / odds.sum()))
    return judge.gripping(
        jittered(parents.poses, shift, turn, rng), parents.widths, parents.families
    )
