"""Whole placements in five-object scenes, scored by the true poses."""

from tutee.bench.place.report import run

__all__ = ["run"]
