"""An animation of a simulated run, drawn on the CPU."""

from __future__ import annotations

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tutee.geometry.camera import Intrinsics
from tutee.geometry.poses import look_at
from tutee.shapes.render import Item, render
from tutee.sim.physics import Physics

_INTERVAL = 0.1  # seconds between pictures
_LAST_FRAME_MS = 2000
_VIEW = look_at((1.3, -0.85, 0.8), (0.33, 0.0, 0.25))
_INTRINSICS = Intrinsics.from_fov(480, 360, 52)


class Recorder:
    """Notes the poses while the world runs, and draws them in `save`. Set `caption` at will."""

    def __init__(self, world: Physics) -> None:
        self.caption = ""
        self._world = world
        self._due = world.time
        self._moments: list[tuple[list[Item], str]] = []
        world.watchers.append(self._watch)

    def save(self, path: Path) -> None:
        """A GIF in real time, which ends on the world as it is now."""
        pictures = [_draw(*moment) for moment in (*self._moments, self._now())]
        save_animation(path, pictures, _INTERVAL)

    def _watch(self) -> None:
        if self._world.time >= self._due:
            self._due += _INTERVAL
            self._moments.append(self._now())

    def _now(self) -> tuple[list[Item], str]:
        return self._world.items(), self.caption


def save_animation(path: Path, pictures: list[Image.Image], interval: float) -> None:
    # One palette for all frames: nothing flickers, and only what moves is stored.
    palette = pictures[-1].quantize(255)
    first, *rest = [p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures]
    durations = [round(1000 * interval)] * len(rest) + [_LAST_FRAME_MS]
    path.parent.mkdir(parents=True, exist_ok=True)
    first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _draw(items: list[Item], caption: str) -> Image.Image:
    picture = Image.fromarray(render(items, _INTRINSICS, _VIEW).color)
    ImageDraw.Draw(picture).text((10, 8), caption, (30, 30, 30), ImageFont.load_default(15))
    return picture
