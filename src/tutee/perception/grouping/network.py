"""A small graph network: do two regions belong to one object, and of what kind is each region?

The one forward pass runs on numpy arrays here and on torch tensors in training.
"""

from collections.abc import Callable
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from tutee.geometry.arrays import Floats
from tutee.perception.grouping.features import NODE_FEATURES, PAIR_FEATURES
from tutee.perception.grouping.graph import Graph
from tutee.perception.grouping.regions import sum_rows
from tutee.perception.weights import Weights

WEIGHTS_FILE = Path(__file__).with_name("merging.npz")

_WIDTH = 64
_HOPS = 3


class Kind(IntEnum):
    NOTHING = 0  # the table, false depth, a wall, a robot, a person, or what is off the table
    MOVABLE = 1
    FIXED = 2


def layer_shapes() -> dict[str, tuple[int, int]]:
    square = (_WIDTH, _WIDTH)
    shapes = {"node": (NODE_FEATURES, _WIDTH), "edge": (PAIR_FEATURES, _WIDTH)}
    for hop in range(_HOPS):
        shapes |= {f"{name}{hop}": square for name in ("from", "to", "mix", "own", "heard")}
    return shapes | {"same": (_WIDTH, 1), "region": square, "kind": (_WIDTH, len(Kind))}


def logits(
    weights: Weights,
    graph: Graph,
    pool: Callable[[Any], Any],
    relu: Callable[[Any], Any],
    rows: Callable[[Any, Any], Any],
) -> tuple[Any, Any]:
    """For each directed pair and each region. `pool` sums edges into their first regions."""

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name] + weights[f"{name}.bias"]

    first, second = graph.pairs[:, 0], graph.pairs[:, 1]
    nodes, edges = relu(layer("node", graph.nodes)), layer("edge", graph.edges)
    for hop in range(_HOPS):
        ends = rows(layer(f"from{hop}", nodes), first) + rows(layer(f"to{hop}", nodes), second)
        messages = relu(edges + ends)
        edges = edges + messages @ weights[f"mix{hop}"]
        heard = layer(f"heard{hop}", pool(messages * graph.weights[:, None]))
        nodes = nodes + relu(layer(f"own{hop}", nodes) + heard)
    return layer("same", relu(edges))[:, 0], layer("kind", relu(layer("region", nodes)))


def judge(weights: Weights, graph: Graph) -> tuple[Floats, Floats]:
    """Probabilities, for the first half of the pairs, and for each region and kind."""
    first = np.ascontiguousarray(graph.pairs[:, 0])
    same, kinds = logits(
        weights,
        graph,
        pool=lambda edges: sum_rows(edges, first, len(graph.nodes)),
        relu=lambda values: np.maximum(values, 0),
        rows=lambda values, which: values.take(which, axis=0),
    )
    return expit(same.reshape(2, -1).mean(axis=0)), softmax(kinds, axis=1)
