"""For both networks: first weights, the descent, and a file that names its source."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from tutee.perception.muon import Muon
from tutee.perception.training.clutter import Rng
from tutee.perception.weights import Weights

_RATE, _DECAY = 5e-3, 0.1  # usual values; a short trial with less decay learned its frames by heart


def first_weights(rng: Rng, shapes: Mapping[str, tuple[int, int]]) -> dict[str, torch.Tensor]:
    parameters = {}
    for name, (inputs, outputs) in shapes.items():
        spread = (0.5 if inputs == outputs else 1.0) / inputs**0.5
        parameters[name] = torch.tensor(rng.normal(0, spread, (inputs, outputs)).astype("f4"))
        parameters[f"{name}.bias"] = torch.zeros(outputs)
    return {name: value.requires_grad_() for name, value in parameters.items()}


def arrays_of(parameters: Mapping[str, torch.Tensor]) -> Weights:
    """Views, which follow the training."""
    return {name: value.detach().numpy() for name, value in parameters.items()}


def descend(
    parameters: Mapping[str, torch.Tensor],
    loss_at: Callable[[int], torch.Tensor],
    steps: int,
    pace: float = 1.0,
) -> None:
    """Muon moves the wide matrices, and Adam the rest."""
    wide = [value for value in parameters.values() if value.ndim == 2 and value.shape[1] > 8]
    others = [value for value in parameters.values() if value.ndim < 2 or value.shape[1] <= 8]
    adam = torch.optim.Adam(others, fused=True)
    muon = Muon(wide, _DECAY)
    losses = []
    for step in range(steps):
        loss = loss_at(step)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0, foreach=True)
        rate = pace * _RATE * min((step + 1) / 30, 1 - step / steps)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        adam.zero_grad()
        muon.step(rate)
        losses.append(loss.item())
        if (step + 1) % 500 == 0:
            print(f"step {step + 1} of {steps}: loss {np.mean(losses[-500:]):.4f}", flush=True)


def save_weights(path: Path, weights: Weights, command: str, seed: int) -> None:
    halved: dict[str, Any] = {name: value.astype(np.float16) for name, value in weights.items()}
    np.savez_compressed(path, command=command, seed=seed, **halved)
