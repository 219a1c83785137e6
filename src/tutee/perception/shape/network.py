"""The encoder as a torch module, and its loss. Only training imports this."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from tutee.perception.shape.inputs import CONTEXT_FEATURES, POINT_FEATURES

_WIDTH = 128
_GLOBAL_WIDTH = 256
_LINES = 4  # an axis is a mixture over this many lines, each with two senses
_SHARPEST = 300.0  # about 3 degrees: real objects' axes are defined no better


class Outputs(NamedTuple):
    """In the input's frame and scale. Axis 1 of the mixtures is the object's x, then its z."""

    centre: Tensor  # Bx3
    centre_spread: Tensor  # Bx3
    extent: Tensor  # Bx3x3: the box's size along its axis a is a @ extent @ a
    extent_spread: Tensor  # Bx1
    modes: Tensor  # Bx2xMx3, the means of von Mises-Fisher components
    sharpness: Tensor  # Bx2xM
    log_weights: Tensor  # Bx2xM


class Targets(NamedTuple):
    centre: Tensor
    axes: Tensor  # Bx3x3, one a row
    size: Tensor
    category: Tensor


class _Exchange(nn.Module):
    """The points report to a summary of the whole cloud, and are then reread in its light."""

    def __init__(self) -> None:
        super().__init__()
        self.report = nn.Linear(_WIDTH, _WIDTH, bias=False)
        self.gather = nn.Sequential(nn.LayerNorm(2 * _WIDTH), nn.Linear(2 * _WIDTH, _GLOBAL_WIDTH))
        self.think = _Residual()
        self.steer = nn.Sequential(
            nn.LayerNorm(_GLOBAL_WIDTH), nn.Linear(_GLOBAL_WIDTH, 2 * _WIDTH)
        )
        self.reread = nn.Linear(_WIDTH, _WIDTH, bias=False)

    def forward(self, points: Tensor, whole: Tensor) -> tuple[Tensor, Tensor]:
        reports = self.report(points)
        whole = self.think(whole + self.gather(_pooled(reports)))
        gain, shift = self.steer(whole)[:, None].chunk(2, dim=-1)
        return points + self.reread(functional.relu(reports * (1 + gain) + shift)), whole


class _Residual(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(_GLOBAL_WIDTH),
            nn.Linear(_GLOBAL_WIDTH, _GLOBAL_WIDTH),
            nn.SiLU(),
            nn.Linear(_GLOBAL_WIDTH, _GLOBAL_WIDTH),
        )

    def forward(self, whole: Tensor) -> Tensor:
        result: Tensor = whole + self.layers(whole)
        return result


class ShapeNetwork(nn.Module):
    def __init__(self, categories: int) -> None:
        super().__init__()
        self.point_stem = nn.Linear(POINT_FEATURES, _WIDTH, bias=False)
        self.context_stem = nn.Linear(CONTEXT_FEATURES, _WIDTH + _GLOBAL_WIDTH)
        self.exchanges = nn.ModuleList(_Exchange() for _ in range(3))
        self.gather = nn.Sequential(nn.LayerNorm(2 * _WIDTH), nn.Linear(2 * _WIDTH, _GLOBAL_WIDTH))
        self.think = nn.Sequential(_Residual(), _Residual(), nn.LayerNorm(_GLOBAL_WIDTH))
        self.box_head = nn.Linear(_GLOBAL_WIDTH, 16)
        self.axis_head = nn.Linear(_GLOBAL_WIDTH, 2 * _LINES * 6)
        self.category_head = nn.Linear(_GLOBAL_WIDTH, categories)
        self.point_head = nn.Linear(_WIDTH, 4)
        for head in (self.box_head, self.axis_head):
            nn.init.normal_(head.weight, std=0.004)

    def forward(self, points: Tensor, context: Tensor) -> Outputs:
        return self._decode(self._encode(points, context)[1])

    def loss(self, points: Tensor, context: Tensor, truth: Targets) -> Tensor:
        """Negative log-likelihoods of the box and the two axes, then two helping tasks."""
        per_point, embedding = self._encode(points, context)
        guessed_places = self.point_head(per_point).float()
        with torch.autocast(points.device.type, enabled=False):
            out = self._decode(embedding.float())
            extent = truth.axes.mT @ (truth.size[..., None] * truth.axes)
            box = _laplace(out.centre - truth.centre, out.centre_spread).sum(-1)
            box = box + 2 * _laplace(out.extent - extent, out.extent_spread[..., None]).mean((1, 2))
            cosines = (out.modes * truth.axes[:, ::2, None]).sum(-1)
            log_scale = out.sharpness.log() - torch.log1p(-torch.exp(-2 * out.sharpness))
            axes = -(out.log_weights + log_scale + out.sharpness * (cosines - 1)).logsumexp(-1)
            # Each point says where on the object it lies, which teaches far faster than one label.
            places = (points[..., :3] - truth.centre[:, None]) @ truth.axes.mT
            places = (2 * places / truth.size[:, None]).clamp(-1.2, 1.2)[..., ::2]
            place = (guessed_places - torch.cat([places, places.abs()], -1)).abs().mean()
            category = functional.cross_entropy(
                self.category_head(embedding.float()), truth.category
            )
            return torch.stack([0.3 * box.mean(), *axes.mean(0), 3 * place, 0.5 * category])

    def _encode(self, points: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        shift, whole = self.context_stem(context).split([_WIDTH, _GLOBAL_WIDTH], dim=-1)
        points = functional.relu(self.point_stem(points) + shift[:, None])
        for exchange in self.exchanges:
            points, whole = exchange(points, whole)
        return points, self.think(whole + self.gather(_pooled(points)))

    def _decode(self, embedding: Tensor) -> Outputs:
        centre, centre_spread, extent, extent_spread = self.box_head(embedding).split(
            [3, 3, 9, 1], -1
        )
        extent = extent.reshape(-1, 3, 3)
        identity = torch.eye(3, device=embedding.device)
        lines, sharpness, logits = (
            self.axis_head(embedding).reshape(-1, 2, _LINES, 6).split([3, 1, 2], -1)
        )
        # The lines start on the principal axes, one of which is often the answer.
        starts = torch.cat([identity, torch.full_like(identity[:1], 1 / math.sqrt(3))])
        lines = functional.normalize(lines + starts, dim=-1)
        sharpness = 1 / (1 / _SHARPEST + torch.exp((-1 - 2 * sharpness[..., 0]).clamp(max=3)))
        return Outputs(
            centre,
            0.01 + functional.softplus(centre_spread - 1),
            extent + extent.transpose(1, 2) + 2 * identity,
            0.02 + functional.softplus(extent_spread),
            torch.cat([lines, -lines], dim=2),
            torch.cat([sharpness, sharpness], dim=2),
            torch.cat([logits[..., 0], logits[..., 1]], dim=2).log_softmax(-1),
        )


def _pooled(points: Tensor) -> Tensor:
    # Not `amax`: compiled in bfloat16, its gradient is NaN.
    return torch.cat([points.max(dim=1).values, points.mean(dim=1)], dim=-1)


def _laplace(error: Tensor, spread: Tensor) -> Tensor:
    return error.abs() / spread + spread.log()
