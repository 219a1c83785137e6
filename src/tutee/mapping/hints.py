"""The hints that a teacher has given."""

from __future__ import annotations

from numbers import Integral

from tutee.errors import BadInput


class Hints:
    def __init__(self, sources: int, targets: int) -> None:
        self.given: dict[int, int | None] = {}  # oldest first; None: it has no counterpart
        self._counts = {"source": sources, "target": targets}

    @property
    def pairs(self) -> dict[int, int]:
        return {source: target for source, target in self.given.items() if target is not None}

    def open(self) -> tuple[list[int], list[int]]:
        """The sources and the targets that no hint names."""
        taken = set(self.given.values())
        return (
            [source for source in range(self._counts["source"]) if source not in self.given],
            [target for target in range(self._counts["target"]) if target not in taken],
        )

    def add(self, source: int, target: int | None) -> None:
        source = self._index("source", source)
        target = None if target is None else self._index("target", target)
        for other, its in self.given.items():
            if (other == source and its != target) or (
                other != source and its == target is not None
            ):
                raise BadInput(
                    "contradictory_hint",
                    f"The hint that source {source} is {_spell(target)} contradicts the earlier "
                    f"hint that source {other} is {_spell(its)}. Take that one back first.",
                    earlier=[other, its],
                )
        self.given[source] = target

    def remove(self, source: int | None) -> int:
        """Without a source, the latest hint."""
        if source is None and self.given:
            source = list(self.given)[-1]
        if source is None or source not in self.given:
            about = "" if source is None else f" about source {source}"
            raise BadInput("no_such_hint", f"There is no hint{about} to take back.")
        del self.given[source]
        return source

    def _index(self, side: str, index: object) -> int:
        count = self._counts[side]
        if not isinstance(index, Integral) or not 0 <= int(index) < count:
            raise BadInput("bad_hint", f"There is no {side} {index!r}: use 0 to {count - 1}.")
        return int(index)


def _spell(target: int | None) -> str:
    return "absent" if target is None else f"target {target}"
