"""Train the merging network: `python -m tutee.perception.training.train`. It needs torch."""

import argparse
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from tutee.geometry.arrays import Floats
from tutee.perception.grouping.graph import Graph
from tutee.perception.grouping.merging import THRESHOLDS, merge_rounds
from tutee.perception.grouping.network import WEIGHTS_FILE, Weights, layer_shapes, logits
from tutee.perception.grouping.regions import sum_rows
from tutee.perception.training.clutter import Rng
from tutee.perception.training.examples import Example, make_examples

_ROLLOUTS_A_STEP = 2
_BATCH = (1, 14)  # graphs of patches, and graphs of the later rounds
_REMEMBERED = 6000
_PEAK_RATE = 3e-3


@dataclass(frozen=True, eq=False)
class _Lesson:
    graph: Graph
    same: Floats
    stakes: Floats  # of each pair: a mistake between large regions costs more pixels
    table: Floats
    sizes: Floats


def train(
    examples: Sequence[Example], steps: int, report: Callable[[str], None] = print
) -> Weights:
    """The network learns on the regions that its own earlier merges made."""
    rng = np.random.default_rng(0)
    parameters = _initial(rng)
    weights = {name: value.detach().numpy() for name, value in parameters.items()}  # views
    optimiser = torch.optim.AdamW(parameters.values(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _PEAK_RATE, steps, pct_start=0.02)
    pools: tuple[deque[_Lesson], ...] = deque(maxlen=_REMEMBERED // 3), deque(maxlen=_REMEMBERED)
    losses = []
    for step in range(1, steps + 1):
        for index in rng.integers(len(examples), size=_ROLLOUTS_A_STEP):
            first, *later = _roll_out(examples[index], weights, rng)
            pools[0].append(first)
            pools[1].extend(later)
        # An untrained network merges nothing, so its later graphs are large.
        counts = _BATCH if step > 300 else (1, 2)
        batch = [
            pool[index]
            for pool, count in zip(pools, counts, strict=True)
            for index in rng.integers(len(pool), size=count)
        ]
        loss = _loss(parameters, batch)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            report(f"step {step} of {steps}: loss {np.mean(losses[-500:]):.4f}")
    return weights


def _initial(rng: Rng) -> dict[str, torch.Tensor]:
    parameters = {}
    for name, (inputs, outputs) in layer_shapes().items():
        spread = (1.0 if name in ("node", "edge") else 0.5) / inputs**0.5
        parameters[name] = torch.tensor(rng.normal(0, spread, (inputs, outputs)).astype("f4"))
        parameters[f"{name}.bias"] = torch.zeros(outputs)
    return {name: value.requires_grad_() for name, value in parameters.items()}


def _roll_out(example: Example, weights: Weights, rng: Rng) -> list[_Lesson]:
    thresholds = [min(cut + rng.normal(0, 0.02), 0.985) for cut in THRESHOLDS]
    lessons = []
    for stage in merge_rounds(example.surface, example.regions, weights, thresholds):
        truth = sum_rows(example.truth, stage.before, len(stage.graph.nodes))
        sizes, owners = truth.sum(axis=1), truth.argmax(axis=1)
        first, second = stage.graph.pairs[: len(stage.graph.pairs) // 2].T
        stakes = np.sqrt(np.minimum(sizes[first], sizes[second]))
        lessons.append(
            _Lesson(stage.graph, owners[first] == owners[second], stakes, owners == 0, sizes)
        )
    return lessons


def _loss(parameters: Weights, batch: Sequence[_Lesson]) -> torch.Tensor:
    def joined(parts: list[Floats]) -> torch.Tensor:
        return torch.from_numpy(np.concatenate(parts).astype(np.float32, copy=False))

    def by_direction(parts: list[Floats]) -> list[Floats]:
        return [np.split(part, 2)[half] for half in range(2) for part in parts]

    graphs = [lesson.graph for lesson in batch]
    starts = np.cumsum([0] + [len(graph.nodes) for graph in graphs])
    pairs = [graph.pairs + start for graph, start in zip(graphs, starts, strict=False)]
    tensors: dict[str, Any] = {
        "nodes": joined([graph.nodes for graph in graphs]),
        "pairs": torch.from_numpy(np.concatenate(by_direction(pairs))),
        "edges": joined(by_direction([graph.edges for graph in graphs])),
        "weights": joined(by_direction([graph.weights for graph in graphs])),
    }

    def pool(rows: torch.Tensor) -> torch.Tensor:
        empty = rows.new_zeros(int(starts[-1]), rows.shape[1])
        return empty.index_add(0, tensors["pairs"][:, 0].contiguous(), rows)

    same, table = logits(parameters, Graph(**tensors), pool, torch.relu, _rows)
    stakes, sizes = joined([x.stakes for x in batch]), joined([x.sizes for x in batch]).sqrt()
    pair_loss = cross_entropy(
        same.reshape(2, -1).mean(0), joined([x.same for x in batch]), stakes, reduction="sum"
    )
    table_loss = cross_entropy(table, joined([x.table for x in batch]), sizes, reduction="sum")
    return (pair_loss + table_loss) / (1000 * len(batch))


def _rows(values: torch.Tensor, which: torch.Tensor) -> torch.Tensor:
    return values.index_select(0, which.contiguous())


def save_weights(path: Path, weights: Weights) -> None:
    halved: dict[str, Any] = {name: value.astype(np.float16) for name, value in weights.items()}
    np.savez_compressed(path, **halved)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=3000)
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    examples = [example for seed in range(options.scenes) for example in make_examples(seed)]
    save_weights(options.out, train(examples, options.steps))


if __name__ == "__main__":
    main()
