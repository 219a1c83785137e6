"""Fitting the description of shapes, and the judge that weighs the evidence."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import scipy.linalg
import torch
from torch import Tensor, nn

from tutee.geometry.arrays import Floats, Ints
from tutee.objects.description import DETAIL, DOUBT, FAMILY, IDENTITY, WHOLE
from tutee.objects.weights import run_network, standardised

SEED = 0
_HEADS = [part.stop - part.start for part in (IDENTITY, FAMILY, WHOLE, DOUBT)]
_STEPS = 6000
_BATCH = 128


def train_shape(measures: Floats, sorts: Ints) -> dict[str, Floats]:
    """`measures` is rounds x sorts x views x measures; even-numbered views are unhidden."""
    measures = measures.reshape(-1, *measures.shape[2:])
    weights = _standardisation("shape", measures)
    standard = standardised(weights, "shape", measures)
    weights["detail"] = _steadiest_directions(standard)

    objects, detail = torch.tensor(standard), torch.tensor(standard @ weights["detail"]).float()
    families = torch.tensor(np.resize(sorts, len(objects)))
    wholes = detail[:, ::2, : _HEADS[2]].mean(dim=1)
    to_others = torch.cdist(detail, detail).sort().values[..., 1:]
    doubts = (to_others.square() + 1e-3).log().mean(dim=-1, keepdim=True)

    def loss(network: nn.Module) -> Tensor:
        chosen = torch.randperm(len(objects))[:_BATCH].repeat_interleave(2)
        views = torch.rand(_BATCH, objects.shape[1]).argsort(dim=1)[:, :2].flatten()
        identity, family, whole, doubt = network(objects[chosen, views]).split(_HEADS, dim=1)
        total: Tensor = (
            _contrast(identity, chosen)
            + _contrast(family, families[chosen])
            + 2 * ((whole - wholes[chosen]).square().sum(dim=1) + 0.1).log().mean()
            + (doubt - doubts[chosen, views]).square().mean()
        )
        return total

    weights |= _fit("shape", (measures.shape[-1], 384, 256, sum(_HEADS)), loss, 3e-3, 0.05)
    *heads, _ = np.split(run_network(weights, "shape", measures), np.cumsum(_HEADS[:-1]), axis=-1)
    units = np.repeat([*map(_view_distance, heads), 1], _HEADS)
    weights["shape.weight2"] /= units
    weights["shape.bias2"] /= units
    return weights


def train_judge(evidence: Floats, truths: Ints) -> dict[str, Floats]:
    """`evidence` is questions x candidates x numbers, NaN where there are fewer candidates. A
    truth is the right candidate, or their count for "unknown"."""
    absent = np.isnan(evidence[..., 0])
    weights = _standardisation("judge", evidence[::10][~absent[::10]])
    inputs = torch.from_numpy(standardised(weights, "judge", evidence)).nan_to_num_()
    masks, targets = torch.tensor(absent), torch.tensor(truths)

    def loss(network: nn.Module) -> Tensor:
        chosen = torch.randint(len(inputs), (_BATCH,))
        odds = network(inputs[chosen])[..., 0].masked_fill(masks[chosen], -1e4)
        return nn.functional.cross_entropy(nn.functional.pad(odds, (0, 1)), targets[chosen])

    return weights | _fit("judge", (evidence.shape[-1], 96, 64, 1), loss, 5e-3, 0.1)


def _standardisation(network: str, inputs: Floats) -> dict[str, Floats]:
    rows = inputs.reshape(-1, inputs.shape[-1])
    return {f"{network}.mean": rows.mean(axis=0), f"{network}.spread": rows.std(axis=0) + 1e-3}


def _fit(
    name: str,
    widths: Sequence[int],
    loss: Callable[[nn.Module], Tensor],
    rate: float,
    dropout: float,
) -> dict[str, Floats]:
    with torch.random.fork_rng():
        torch.manual_seed(SEED)
        first, second, last = layers = [nn.Linear(*sizes) for sizes in pairwise(widths)]
        network = nn.Sequential(nn.Dropout(dropout), first, nn.ReLU(), second, nn.ReLU(), last)
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=_STEPS)
        for _ in range(_STEPS):
            optimiser.zero_grad()
            torch.autograd.backward(loss(network))
            optimiser.step()
            schedule.step()
    return {
        f"{name}.{part}{index}": parameter.detach().numpy().T
        for index, layer in enumerate(layers)
        for part, parameter in layer.named_parameters()
    }


def _steadiest_directions(measures: Floats) -> Floats:
    """Linear discriminants, with each object as a class."""
    width = measures.shape[-1]
    within = np.cov((measures - measures.mean(axis=1, keepdims=True)).reshape(-1, width).T)
    total = np.cov(measures.reshape(-1, width).T)
    directions = scipy.linalg.eigh(total, within + 0.003 * np.eye(width))[1][:, ::-1][:, DETAIL]
    scaled: Floats = directions / _view_distance(measures @ directions)
    return scaled


def _contrast(embeddings: Tensor, classes: Tensor) -> Tensor:
    """The supervised contrastive loss, on squared distances."""
    itself = torch.eye(len(classes), dtype=torch.bool)
    closeness = 2 * embeddings @ embeddings.T - embeddings.square().sum(dim=1) - 1e9 * itself
    alike = (classes[:, None] == classes) & ~itself
    return -((closeness.log_softmax(dim=1) * alike).sum(dim=1) / alike.sum(dim=1)).mean()


def _view_distance(embeddings: Floats) -> float:
    """The root mean square distance between two views of one object."""
    return float(np.sqrt(2 * embeddings.var(axis=-2, ddof=1).sum(axis=-1).mean()))
