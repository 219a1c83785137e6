"""The paper's two networks, and how they are trained."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from tutee.geometry.arrays import Floats, Mask


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Layers draw their first weights from torch's global generator, which is the caller's."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def make_mlp(inputs: int, seed: int) -> nn.Module:
    with _seeded(seed):
        layers = [nn.Linear(a, b) for a, b in pairwise((inputs, 256, 256, 256, 1))]
        for layer in layers:
            nn.init.xavier_uniform_(layer.weight)
    return nn.Sequential(
        *(part for layer in layers[:-1] for part in (layer, nn.LeakyReLU())), layers[-1]
    )


class PointNet(nn.Module):
    """Points are x, y, z and a one-hot role. Far smaller than the paper's, to train on a CPU."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        with _seeded(seed):
            self.each = nn.Sequential(nn.Linear(5, 64), nn.ReLU(), nn.Linear(64, 128))
            self.head = nn.Sequential(
                nn.BatchNorm1d(128),
                nn.Linear(128, 128),
                nn.BatchNorm1d(128),
                nn.ReLU(),
                nn.Linear(128, 1),
            )

    def forward(self, points: Tensor) -> Tensor:
        logits: Tensor = self.head(self.each(points).max(dim=1).values)
        return logits


def fit(
    network: nn.Module,
    inputs: Callable[[Floats], Floats],
    labels: Mask,
    rng: np.random.Generator,
    *,
    steps: int,
    batch: int,
    rate: float,
) -> None:
    """Adam on the cross-entropy of class-balanced batches; `inputs` gives those of some rows."""
    odds = 1 / np.bincount(labels)[labels.astype(int)]
    optimizer = torch.optim.Adam(network.parameters(), rate, fused=True)
    network.train()
    for rows in rng.choice(len(labels), (steps, batch), p=odds / odds.sum()):
        logits = network(torch.as_tensor(inputs(rows), dtype=torch.float32))[:, 0]
        loss = nn.functional.binary_cross_entropy_with_logits(
            logits, torch.as_tensor(labels[rows], dtype=torch.float32)
        )
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()


def predict(network: nn.Module, inputs: Floats) -> Floats:
    network.eval()
    with torch.no_grad():
        chances: Floats = (
            network(torch.as_tensor(inputs, dtype=torch.float32))[:, 0].double().sigmoid().numpy()
        )
    return chances
