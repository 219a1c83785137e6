"""Patches become objects in rounds: sure merges first, so that hard ones see whole surfaces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.compiled import compiled
from tutee.perception.grouping.graph import Graph, describe
from tutee.perception.grouping.network import judge
from tutee.perception.grouping.regions import Regions
from tutee.perception.grouping.surface import Surface
from tutee.perception.weights import Weights

THRESHOLDS = (0.95, 0.8, 0.55, 0.45)  # chance of being one body that merges two regions, by round
_SLIVER = 120  # samples


@dataclass(frozen=True, eq=False)
class Round:
    graph: Graph
    before: Ints  # each patch's region in the graph
    after: Ints  # each patch's region once the round's merges are made
    kinds: Floats  # for each patch, the probability of each kind


def merge_rounds(
    surface: Surface, regions: Regions, weights: Weights, thresholds: Sequence[float] = THRESHOLDS
) -> Iterator[Round]:
    owners = np.arange(len(regions))
    for number, threshold in enumerate(thresholds):
        graph = describe(surface, regions, distant_pairs=number > 0)
        same, kinds = judge(weights, graph)
        pairs, sizes = graph.pairs[: len(same)], regions.sums[:, 0]
        smaller = np.minimum(sizes[pairs[:, 0]], sizes[pairs[:, 1]])
        if number == len(thresholds) - 1:
            # A sliver is better given to its likeliest neighbour than left as a phantom object.
            same = same / (same + (1 - same) * np.clip(smaller / _SLIVER, 0.2, 1) ** 2)
        say = np.sqrt(smaller)
        order = np.argsort(-same, kind="stable")
        roots = _link(len(regions), pairs[order], same[order], say[order], threshold)
        groups = np.unique(roots, return_inverse=True)[1]
        yield Round(graph, owners, groups[owners], kinds[owners])
        owners, regions = groups[owners], regions.merged(groups)


@compiled
def _link(count: int, pairs: Ints, same: Floats, say: Floats, threshold: float) -> Ints:
    """Join groups, surest pair first, if all pairs between them agree on average."""
    roots, sizes = np.arange(count), np.ones(count, np.int64)
    ring = np.arange(count)  # the next member of the same group
    latest, earlier = np.full(count, -1), np.empty(2 * len(pairs), np.int64)  # each one's pair ends
    for end in range(2 * len(pairs)):
        region = pairs[end // 2, end % 2]
        earlier[end], latest[region] = latest[region], end
    for e in range(len(pairs)):
        if same[e] < threshold:
            break
        small, large = roots[pairs[e, 0]], roots[pairs[e, 1]]
        if small == large:
            continue
        if sizes[small] > sizes[large]:
            small, large = large, small
        vote, member = 0.0, small
        for _ in range(sizes[small]):
            end = latest[member]
            while end >= 0:
                if roots[pairs[end // 2, 1 - end % 2]] == large:
                    vote += say[end // 2] * (same[end // 2] - threshold)
                end = earlier[end]
            member = ring[member]
        if vote >= 0:
            for _ in range(sizes[small]):
                roots[member], member = large, ring[member]
            ring[small], ring[large] = ring[large], ring[small]
            sizes[large] += sizes[small]
    return roots
