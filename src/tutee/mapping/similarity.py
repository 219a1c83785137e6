"""The seven published features, as similarities between two lists of items."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import combinations, product

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.mapping.item import Item

FEATURES = ("hue", "hue_shift", "size", "size_shift", "spatial", "affordances", "properties")
FeatureSet = tuple[str, ...]
FEATURE_SETS: tuple[FeatureSet, ...] = tuple(
    chosen for count in range(1, 8) for chosen in combinations(FEATURES, count)
)
# The standard deviation of the Gaussian, as a share of a feature's range: the range spans ±3.
WIDTH = 1 / 6


class Comparison:
    """Each matrix has a row for each source and a column for each target."""

    def __init__(self, sources: Sequence[Item], targets: Sequence[Item]) -> None:
        hues = [np.array([item.hue for item in side], float) for side in (sources, targets)]
        sizes = [np.array([item.size for item in side]) for side in (sources, targets)]
        self.hue_change: Floats = hues[1] - hues[0][:, None]  # NaN where one has no hue
        self.size_change: Floats = sizes[1] / sizes[0][:, None] - 1
        # Two colourless objects match; a colourless and a coloured one are as far apart as can be.
        self._colourless_gap = 0.5 * (np.isnan(hues[0])[:, None] != np.isnan(hues[1]))
        self._sides = sources, targets
        self._gaps: dict[str, Floats] = {
            "spatial": np.abs(_layout(sources)[:, None] - _layout(targets)).sum(axis=2) / 4,
            "affordances": _set_gaps(
                *([i.affordances for i in side] for side in (sources, targets))
            ),
            "properties": _set_gaps(*([i.properties for i in side] for side in (sources, targets))),
        }

    def gap(self, feature: str, hue_shift: float = 0.0, size_shift: float = 0.0) -> Floats:
        """How far apart each pair is, as a share of the feature's range."""
        if feature.startswith("hue"):
            turn = self.hue_change - (hue_shift if feature == "hue_shift" else 0.0)
            return np.where(
                np.isnan(turn), self._colourless_gap, abs((turn + 180) % 360 - 180) / 360
            )
        if feature.startswith("size"):
            return abs(self.size_change - (size_shift if feature == "size_shift" else 0.0))
        return self._gaps[feature]

    def distance(self, feature: str, hue_shift: float = 0.0, size_shift: float = 0.0) -> Floats:
        """Like `gap`, but by symmetric measures: ratios of size, lengths, overlaps of sets."""
        if feature.startswith("hue"):
            return 2 * self.gap(feature, hue_shift)
        if feature.startswith("size"):
            shift = size_shift if feature == "size_shift" else 0.0
            return np.asarray(abs(np.log1p(self.size_change) - np.log1p(shift)) / 2)
        if feature == "spatial":
            ours, theirs = map(_spread_out, self._sides)
            return np.asarray(np.linalg.norm(ours[:, None] - theirs, axis=2))
        sets = ([getattr(item, feature) for item in side] for side in self._sides)
        overlaps = [len(a ^ b) / max(len(a | b), 1) for a, b in product(*sets)]
        return np.reshape(overlaps, self.size_change.shape)

    def similarity(
        self,
        features: FeatureSet,
        hue_shift: float = 0.0,
        size_shift: float = 0.0,
        width: float = WIDTH,
    ) -> Floats:
        """The mean over the features, from 0 to 1."""
        gaps = np.array([self.gap(feature, hue_shift, size_shift) for feature in features])
        return np.asarray(closeness(gaps, width).mean(axis=0))

    def shifts(self, pairs: Collection[tuple[int, int]]) -> tuple[float, float]:
        """The mean change of hue and of size over the pairs."""
        if not pairs:
            return 0.0, 0.0
        rows, columns = np.array(list(pairs)).T
        direction = np.nansum(np.exp(1j * np.radians(self.hue_change[rows, columns])))
        return float(np.degrees(np.angle(direction))), float(self.size_change[rows, columns].mean())


def closeness(gap: Floats, width: float) -> Floats:
    return np.asarray(np.exp(-0.5 * np.minimum(gap / width, 12) ** 2))


def _layout(items: Sequence[Item]) -> Floats:
    """For each item, the share of the others that it is left of, right of, below and above."""
    positions = np.array([item.position for item in items]).reshape(-1, 2)
    offsets = positions[:, None] - positions
    counts = np.concatenate([(offsets < 0).sum(axis=1), (offsets > 0).sum(axis=1)], axis=1)
    return np.asarray(counts / max(len(items) - 1, 1))


def _spread_out(items: Sequence[Item]) -> Floats:
    """Positions about their centre, scaled as if they filled a unit square."""
    positions = np.array([item.position for item in items])
    positions -= positions.mean(axis=0)
    return np.asarray(positions / (12**0.5 * positions.std() + 1e-9))


def _set_gaps(sources: Sequence[Collection[str]], targets: Sequence[Collection[str]]) -> Floats:
    """What the source has and the target lacks, over the size of the smaller set."""
    return np.array(
        [
            [
                len({*ours} - {*theirs}) / min(len(ours), len(theirs))
                if ours and theirs
                else float(bool(ours or theirs))
                for theirs in targets
            ]
            for ours in sources
        ]
    ).reshape(len(sources), len(targets))
