"""What ships with tutee, all learned from generated shapes by `tutee.objects.training`."""

from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from tutee.geometry.arrays import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.safetensors")


@cache
def shipped_weights() -> dict[str, Floats]:
    stored = safetensors.numpy.load_file(WEIGHTS_FILE)
    return {name: array.astype(np.float32) for name, array in stored.items()}
