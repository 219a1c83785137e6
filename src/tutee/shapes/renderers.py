"""Which renderer draws the queries and the training views."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Protocol

from tutee.errors import Unknown
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Intrinsics
from tutee.shapes.render import Item, Rendering, render

RENDERERS = ("cpu", "isaac_gym")


class Renderer(Protocol):
    def __call__(
        self, items: Sequence[Item], intrinsics: Intrinsics, world_from_camera: Floats
    ) -> Rendering: ...


def view_renderer() -> Renderer:
    """The one that TUTEE_RENDERER names, which child processes and nodes inherit."""
    name = os.environ.get("TUTEE_RENDERER") or "cpu"
    if name not in RENDERERS:
        raise Unknown("renderer", name, RENDERERS)
    return render if name == "cpu" else _isaac_gym(os.getpid())


@cache
def _isaac_gym(_process: int) -> Renderer:
    from tutee.shapes.isaac_gym import IsaacGym

    return IsaacGym()
