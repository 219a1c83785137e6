"""The files of the networks' weights. Each also has the `command` and `seed` that made it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

Weights = Mapping[str, Any]  # numpy arrays, or torch tensors in training


@cache
def read_weights(path: Path) -> Weights:
    with np.load(path) as file:
        return {name: file[name].astype(np.float32) for name in {*file} - {"command", "seed"}}
