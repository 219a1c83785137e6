"""What every benchmark takes and gives. Each is `tutee.bench.<name>.run(Options) -> Report`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BENCHMARKS = (
    "concepts",
    "people",
    "segmentation",
    "objects",
    "grasps",
    "place",
    "jobs",
    "libero",
    "pointing",
    "watching",
    "tasks",
    "ipc",
    "mapping",
    "ros",
    "calibration",
    "speed",
    "soak",
)

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    size: str  # quick, standard or full
    data: Path | None
    seed: int
    out: Path
    progress: Callable[[str], None]
    # Only `place` and `jobs` have these.
    trials: int | None = None
    methods: tuple[str, ...] = ()
    frictions: tuple[float, ...] = ()
    cameras: tuple[str, ...] = ()
    clutter: bool = False
    resume: bool = False  # `libero` too
    # Only `libero` has these.
    suites: tuple[str, ...] = ()
    tasks: tuple[int, ...] = ()
    first: int | None = None
    episodes: int | None = None
    film: Path | None = None

    def by_size(self, *, quick: T, standard: T, full: T) -> T:
        return {"quick": quick, "standard": standard, "full": full}[self.size]

    def save(self, figure: Figure, name: str) -> None:
        figure.savefig(self.out / f"{name}.png", dpi=110, bbox_inches="tight")


@dataclass(frozen=True)
class ResultTable:
    """Prints as Markdown, so that it can go into the docs as it is."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def __str__(self) -> str:
        cells = [
            [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row]
            for row in (self.header, *self.rows)
        ]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells]
        return "\n".join([self.title, "", *lines])


@dataclass(frozen=True)
class Report:
    tables: Sequence[ResultTable]
    results: dict[str, Any]  # written as JSON
    summary: dict[str, Any] = field(default_factory=dict)  # further fields of the reply
