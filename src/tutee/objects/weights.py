"""What ships with tutee, all learned from generated shapes by `tutee.objects.training`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from tutee.geometry.arrays import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.safetensors")
LAYERS = 3

Weights = Mapping[str, Floats]


@cache
def shipped_weights(path: Path = WEIGHTS_FILE) -> Weights:
    stored = safetensors.numpy.load_file(path)
    return {name: array.astype(np.float32) for name, array in stored.items()}


def save_weights(weights: Weights, path: Path, command: str, seed: int) -> None:
    compact = {
        name: np.ascontiguousarray(array, np.float16 if array.ndim > 1 else np.float32)
        for name, array in weights.items()
    }
    safetensors.numpy.save_file(compact, path, {"command": command, "seed": str(seed)})


def standardised(weights: Weights, network: str, inputs: Floats) -> Floats:
    standard: Floats = (inputs - weights[f"{network}.mean"]) / weights[f"{network}.spread"]
    return standard


def run_network(weights: Weights, network: str, inputs: Floats) -> Floats:
    """A perceptron, along the last axis."""
    values = standardised(weights, network, inputs)
    for layer in range(LAYERS):
        values = (np.maximum(values, 0) if layer else values) @ weights[f"{network}.weight{layer}"]
        values += weights[f"{network}.bias{layer}"]
    return values
