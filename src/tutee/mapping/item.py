"""An object, as far as mapping knows it."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tutee.errors import BadInput


@dataclass(frozen=True)
class Item:
    hue: float | None  # degrees; None for white, grey and black
    size: float  # square metres: the area of its box on the table
    position: Sequence[float]  # x and y, in metres
    affordances: Collection[str] = frozenset()
    properties: Collection[str] = frozenset()

    def __post_init__(self) -> None:
        try:
            hue = None if self.hue is None else float(self.hue)
            size, position = float(self.size), tuple(map(float, self.position))
        except (TypeError, ValueError) as error:
            raise BadInput("bad_item", "An item's hue, size and position are numbers.") from error
        if (
            len(position) != 2
            or size <= 0
            or not all(map(math.isfinite, (hue or 0, size, *position)))
        ):
            raise BadInput(
                "bad_item", "An item needs a finite hue, a size above 0 and a position (x, y)."
            )
        tidy = {
            "hue": hue and hue % 360,
            "size": size,
            "position": position,
            "affordances": _words(self.affordances),
            "properties": _words(self.properties),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)


def _words(given: Collection[str]) -> frozenset[str]:
    words = [given] if isinstance(given, str) else given
    return frozenset(str(word).strip().casefold() for word in words)
