"""Which of many candidate scenes to ask about."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from tutee.concepts.quantities import VECTORS, Measures
from tutee.concepts.rules import Rule
from tutee.geometry.arrays import Floats, Mask

CLEAR = 0.8  # a teacher who is this consistent about a scene has an opinion on it
_FEW = 12  # scenes; a rule that holds in fewer is hardly a concept
_SIZE_WEIGHT = 5.0  # of the objects' sizes, for each metre, in how novel a scene is
_SHORTLIST = 24  # the most novel of all would be the most outlandish


class Ballot:
    """What each of the posterior's rules expects the teacher to say of each scene."""

    def __init__(self, rules: Sequence[Rule], measures: Measures) -> None:
        self.votes = np.array([rule.chance(measures) for rule in rules], np.float32)
        self.chances: Floats = self.votes.mean(axis=0)

    def doubt(self, judged: Mask) -> float:
        """The error expected on equally many clear yeses and clear noes among these scenes."""
        yes, no = self._clear_cases(judged)
        return float(np.minimum(yes.mean(axis=0), no.mean(axis=0)).sum() / 2)

    def information(self, judged: Mask) -> Floats:
        """How much of the rules' disagreement on these scenes each answer would explain.

        Close to a wavering teacher's boundary that is little, since all rules expect a toss-up.
        """
        regions = np.hstack([np.sqrt(side) for side in self._clear_cases(judged)])
        regions -= regions.mean(axis=0)
        centred = self.votes - self.chances
        explained = ((regions @ regions.T @ centred) * centred).sum(axis=0) / len(centred) ** 2
        worth: Floats = explained / (self.chances * (1 - self.chances) + 0.03)
        return worth

    def _clear_cases(self, judged: Mask) -> list[Floats]:
        """Each rule's clear yeses weigh 1 in all, as do its noes, so that narrow concepts count."""
        votes = self.votes[:, judged]
        sides = [(votes > CLEAR).astype(np.float32), (votes < 1 - CLEAR).astype(np.float32)]
        return [side / (side.sum(axis=1, keepdims=True) + _FEW) for side in sides]


def something_new(
    candidates: Measures, asked: Measures, rng: np.random.Generator, preferred: Floats
) -> int:
    """The least familiar of a few candidates, drawn by preference."""
    shortlist = np.argsort(rng.exponential(size=len(preferred)) / (preferred + 1e-9))[:_SHORTLIST]
    return int(shortlist[np.argmax(novelty(Measures(candidates.states[shortlist]), asked))])


def novelty(candidates: Measures, asked: Measures) -> Floats:
    """The way to the nearest asked state in each respect, summed by how much each matters."""
    sizes = (
        np.log(np.hstack([each.size("moving"), each.size("anchor")]))
        for each in (candidates, asked)
    )
    total: Floats = _SIZE_WEIGHT * cdist(*sizes).min(axis=1)
    for key, quantity in VECTORS.items():
        ways = cdist(candidates[key], asked[key]).min(axis=1)
        total += quantity.salience / quantity.unit.softness * ways
    return total
