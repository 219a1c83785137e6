"""How alike two looks are, and the odds that they are of one object, or of one kind of object."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.threads import one_blas_thread
from tutee.objects.description import FAMILY, IDENTITY
from tutee.objects.looks.look import Look
from tutee.objects.weights import Weights, shipped_weights

WEIGHTS_FILE = Path(__file__).with_name("weights.safetensors")
LIKENESSES = ("embedding", "steadied", "colors", "tint", "larger", "smaller", "identity", "family")
_MOST_UNLIKE = 0.7  # as a log: twice the size is as bad as any more
_SAME_SHAPE = 3.0  # a squared distance, as between views of one object; nearer says little more
_VETO = 20.0  # log odds for each unit of cosine short: size and colour alone make no match


class Odds(NamedTuple):
    """Logs, for each of the others. `training.looks` says where 0 lies."""

    same_object: Floats
    same_kind: Floats


@one_blas_thread()
def compare(query: Look, others: Sequence[Look]) -> Odds:
    weights = shipped_weights(WEIGHTS_FILE)
    rows = np.pad(likenesses(query, others, weights), ((0, 0), (0, 1)), constant_values=1)
    flat, rows = np.isnan(rows).any(axis=1), np.nan_to_num(rows)
    same_object, same_kind = (
        np.where(flat, rows @ weights[f"{question}.flat"], rows @ weights[question])
        for question in Odds._fields
    )
    shortfall = np.maximum(weights["least_steadied"] - rows[:, LIKENESSES.index("steadied")], 0)
    return Odds(same_object - _VETO * shortfall, same_kind)


def likenesses(query: Look, others: Sequence[Look], weights: Weights) -> Floats:
    """Others x `LIKENESSES`: three cosines, then logs of differences, NaN for want of depth."""
    other = Look(*map(np.array, zip(*others, strict=True)))
    growth, apart = query.size - other.size, (query.shape - other.shape) ** 2
    columns = [
        other.embedding @ query.embedding,
        _steadied(other.embedding, weights) @ _steadied(query.embedding, weights),
        other.histogram @ query.histogram,
        np.log(length(other.tint - query.tint) + 0.15),
        growth[:, :2].max(axis=1).clip(0, _MOST_UNLIKE),
        (-growth[:, 0]).clip(0, _MOST_UNLIKE),
        *(np.log(apart[:, part].sum(axis=1) + _SAME_SHAPE) for part in (IDENTITY, FAMILY)),
    ]
    return np.stack(columns, axis=1)


def _steadied(embeddings: Floats, weights: Weights) -> Floats:
    """With less of what changes between views of one object, and of what all objects share."""
    own = embeddings - weights["shared"]
    return unit(own - own @ weights["changes"].T @ weights["changes"])
