"""Train the merging network: `python -m tutee.perception.training.train`. It needs torch.

Run it once more with `--refine`, which adds rows of like blocks. With those from the start, the
network cuts real objects apart.
"""

import argparse
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tutee.geometry.arrays import Floats, Ints, length
from tutee.perception.grouping.graph import Graph
from tutee.perception.grouping.merging import THRESHOLDS, merge_rounds
from tutee.perception.grouping.network import WEIGHTS_FILE, Kind, layer_shapes, logits
from tutee.perception.grouping.regions import P, sum_rows
from tutee.perception.training.clutter import Rng
from tutee.perception.training.examples import Example, make_examples
from tutee.perception.training.fitting import arrays_of, descend, first_weights, save_weights
from tutee.perception.weights import Weights, read_weights

_BATCH = (2, 3, 10)  # graphs of the first round, of the second, and of the later ones
_REMEMBERED = 2500  # frames
_MOST_NODES = 150  # of a graph in a batch: parts of many frames teach more than one whole frame
_LARGE = 1500  # samples; a larger region counts no more than this
_FIRST_ROUND_ONLY = 120  # steps; an untrained network merges nothing
_REFINING_PACE = 0.1  # of the learning rate, so that little else changes
_BLOCKS_EVERY = 6  # scenes, while refining


@dataclass(frozen=True, eq=False)
class _Lesson:
    graph: Graph
    same: Floats
    stakes: Floats  # of each pair: a mistake between large regions costs more pixels
    kinds: Ints
    sizes: Floats


def train(
    examples: Sequence[Example], steps: int, seed: int = 0, start: Weights | None = None
) -> Weights:
    """The network learns on the regions that its own earlier merges made."""
    rng = np.random.default_rng(seed)
    parameters = first_weights(rng, layer_shapes())
    if start:
        parameters = {name: torch.tensor(start[name], requires_grad=True) for name in parameters}
    weights, order = arrays_of(parameters), rng.permutation(len(examples))
    pools = [deque[_Lesson](maxlen=_REMEMBERED * count) for count in (1, 1, 2)]

    def loss_at(step: int) -> torch.Tensor:
        rounds = 1 if step < _FIRST_ROUND_ONLY else len(THRESHOLDS)
        lessons = _roll_out(examples[order[step % len(order)]], weights, rng, rounds)
        for number, lesson in enumerate(lessons):
            pools[min(number, 2)].append(lesson)
        batch = [
            pool[index]
            for pool, count in zip(pools, _BATCH, strict=True)
            for index in rng.integers(len(pool) or 1, size=min(count, len(pool)))
        ]
        return _loss(parameters, batch)

    descend(parameters, loss_at, steps, _REFINING_PACE if start else 1.0)
    # Half of the way keeps most of what was refined, and nearly all of what was known.
    return {name: (weights[name] + start[name]) / 2 for name in weights} if start else weights


def _roll_out(example: Example, weights: Weights, rng: Rng, rounds: int) -> list[_Lesson]:
    thresholds = [min(cut + rng.normal(0, 0.02), 0.985) for cut in THRESHOLDS[:rounds]]
    places = example.regions.sums[:, P : P + 3] / example.regions.sums[:, :1]
    on_objects = example.truth[:, example.kinds == Kind.MOVABLE].sum(axis=1) + 0.3
    lessons = []
    for stage in merge_rounds(example.surface, example.regions, weights, thresholds):
        graph = stage.graph
        truth = sum_rows(example.truth, stage.before, len(graph.nodes))
        if len(truth) > _MOST_NODES:
            middle = places[rng.choice(len(places), p=on_objects / on_objects.sum())]
            distances = np.empty(len(truth))
            distances[stage.before] = length(places - middle)
            kept = np.argsort(distances)[:_MOST_NODES]
            graph, truth = _part_of(graph, kept), truth[kept]
        sizes, owners = np.minimum(truth.sum(axis=1), _LARGE), truth.argmax(axis=1)
        kinds = example.kinds[owners]
        first, second = graph.pairs[: len(graph.pairs) // 2].T
        same = owners[first] == owners[second]
        stakes = np.sqrt(np.minimum(sizes[first], sizes[second]))
        # Where a wall ends and a robot begins does not matter.
        is_nothing = (kinds[first] == Kind.NOTHING) & (kinds[second] == Kind.NOTHING)
        stakes *= np.where(is_nothing, 0.4 * same, 1)
        lessons.append(_Lesson(graph, same, stakes, kinds, sizes))
    return lessons


def _part_of(graph: Graph, kept: Ints) -> Graph:
    numbers = np.full(len(graph.nodes), -1)
    numbers[kept] = np.arange(len(kept))
    pairs = numbers[graph.pairs]
    within = pairs.min(axis=1) >= 0
    pairs, weights = pairs[within], graph.weights[within]
    weights /= np.bincount(pairs[:, 0], weights)[pairs[:, 0]]
    return Graph(graph.nodes[kept], pairs, graph.edges[within], weights)


def _loss(parameters: Weights, batch: Sequence[_Lesson]) -> torch.Tensor:
    def joined(parts: list[Floats], kind: type = np.float32) -> torch.Tensor:
        return torch.from_numpy(np.concatenate(parts).astype(kind, copy=False))

    def by_direction(parts: list[Floats]) -> list[Floats]:
        return [part[: len(part) // 2] for part in parts] + [p[len(p) // 2 :] for p in parts]

    graphs = [lesson.graph for lesson in batch]
    starts = np.cumsum([0] + [len(graph.nodes) for graph in graphs])
    pairs = [graph.pairs + start for graph, start in zip(graphs, starts, strict=False)]
    tensors: dict[str, Any] = {
        "nodes": joined([graph.nodes for graph in graphs]),
        "pairs": joined(by_direction(pairs), np.int64),
        "edges": joined(by_direction([graph.edges for graph in graphs])),
        "weights": joined(by_direction([graph.weights for graph in graphs])),
    }

    def pool(rows: torch.Tensor) -> torch.Tensor:
        empty = rows.new_zeros(int(starts[-1]), rows.shape[1])
        return empty.index_add(0, tensors["pairs"][:, 0].contiguous(), rows)

    same, kinds = logits(parameters, Graph(**tensors), pool, torch.relu, _rows)
    stakes, sizes = joined([x.stakes for x in batch]), joined([x.sizes for x in batch]).sqrt()
    pair_loss = binary_cross_entropy_with_logits(
        same.reshape(2, -1).mean(0), joined([x.same for x in batch]), stakes, reduction="sum"
    )
    misses = cross_entropy(kinds, joined([x.kinds for x in batch], np.int64), reduction="none")
    return (pair_loss + misses @ sizes) / (1000 * len(batch))


def _rows(values: torch.Tensor, which: torch.Tensor) -> torch.Tensor:
    return values.index_select(0, which.contiguous())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    parser.add_argument("--refine", action="store_true", help="go on from the weights in --out")
    options = parser.parse_args()
    seed, refine = options.seed, options.refine
    scenes = options.scenes or (720 if refine else 3000)
    steps = options.steps or (3500 if refine else 26000)
    command = f"python -m {__spec__.name} --scenes {scenes} --steps {steps} --seed {seed}"
    start = read_weights(options.out) if refine else None
    if refine:
        with np.load(options.out) as file:
            command = f"{file['command']} && {command} --refine"
    examples = [
        example
        for scene in range(scenes)
        for example in make_examples(seed, scene, of_blocks=refine and not scene % _BLOCKS_EVERY)
    ]
    save_weights(options.out, train(examples, steps, seed, start), command, seed)


if __name__ == "__main__":
    main()
