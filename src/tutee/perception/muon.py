"""Jordan et al.'s Muon, in single precision.

torch's own works in bfloat16, which takes seconds a step on a processor that lacks it.
"""

from collections.abc import Sequence

import numpy as np
import torch


class Muon:
    """Moves matrices of one width all at once, and clears their gradients."""

    def __init__(self, matrices: Sequence[torch.Tensor], decay: float) -> None:
        self._matrices, self._decay = matrices, decay
        self._momenta = torch.zeros(
            len(matrices),
            *np.max([one.shape for one in matrices], axis=0),
            device=matrices[0].device,
        )

    @torch.no_grad()
    def step(self, rate: float) -> None:
        slopes = torch.zeros_like(self._momenta)
        for slope, matrix in zip(slopes, self._matrices, strict=True):
            assert matrix.grad is not None
            slope[: len(matrix)], matrix.grad = matrix.grad, None
        ways = slopes.lerp(self._momenta.lerp_(slopes, 0.05), 0.95)
        ways /= ways.norm(dim=(1, 2), keepdim=True) + 1e-7
        is_tall = ways.shape[1] > ways.shape[2]
        ways = ways.mT if is_tall else ways
        for _ in range(4):  # Newton-Schulz steps, which bring all singular values near one
            square = ways @ ways.mT
            ways = 3.4445 * ways + (2.0315 * square @ square - 4.775 * square) @ ways
        stride = 0.2 * ways.shape[2] ** 0.5 * rate  # as far as Adam would go
        for way, matrix in zip(ways.mT if is_tall else ways, self._matrices, strict=True):
            matrix.mul_(1 - rate * self._decay).sub_(way[: len(matrix)], alpha=stride)
