"""A small film of one episode, from LIBERO's front camera."""

from __future__ import annotations

import textwrap
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tutee.bench.libero.devices import FRONT, PERIOD
from tutee.bench.libero.process import Libero
from tutee.sim.recorder import save_animation

_EVERY, _HASTE = 10, 5  # steps between pictures; times as fast as it happened
_SIZE = (400, 300)


class Film:
    def __init__(self, libero: Libero, sentence: str) -> None:
        self._libero, self._caption = libero, textwrap.fill(f"{sentence} ({_HASTE}x)", 58)
        self._pictures: list[Image.Image] = []

    def after_step(self, step: int) -> None:
        if step % _EVERY == 0:
            picture = Image.fromarray(self._libero("frame", FRONT, *_SIZE, True)[1])
            font = ImageFont.load_default(13)
            ImageDraw.Draw(picture).text((8, _SIZE[1] - 38), self._caption, (20, 20, 20), font)
            self._pictures.append(picture)

    def save(self, path: Path) -> None:
        save_animation(path, self._pictures, _EVERY * PERIOD / _HASTE)
