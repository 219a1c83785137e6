"""The benchmark's tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tutee.bench.concepts.experiments import LABELS, NOISY, NOISY_LABELS, OURS, PAPER, Log
from tutee.bench.run import ResultTable

_MEASURES = ("poses", "clouds", "optimization", "inside")
# From the paper's code and notebooks: one seed, objects seen in training, a GPU.
_PUBLISHED: list[list[str | int | float]] = [
    [
        "the paper's code, as published",
        500,
        "seen",
        "89.8 (78.4)",
        "82.7 (70.3)",
        "82.1 (56.1)",
        "-",
    ],
    ["its direct baseline, as published", 500, "seen", "-", "58.2", "35.9", "-"],
]


def headline(
    log: Log, concepts: Sequence[str], sets: Sequence[str], paper_queries: int
) -> ResultTable:
    runs = [
        (OURS, LABELS),
        (NOISY, NOISY_LABELS),
        (PAPER, paper_queries),
        ("demo", paper_queries),
        ("direct", paper_queries),
    ]
    rows: list[list[str | int | float]] = []
    for series, queries in runs:
        for objects in sets:
            figures = [_figures(log, concept, series, queries, objects) for concept in concepts]
            if figures[0][1] is not None:
                columns = [
                    [value for value in column if value is not None]
                    for column in zip(*figures, strict=True)
                ]
                cells = [
                    f"{_percent(np.mean(column))} ({_percent(min(column))})" if column else "-"
                    for column in columns[:3]
                ]
                rows.append([series, queries, objects, *cells, _percent(np.mean(columns[3]))])
    header = [
        "Method",
        "Labels",
        "Objects",
        "From poses",
        "From clouds",
        "Optimization",
        "Places inside",
    ]
    return ResultTable("Mean % over the concepts (worst concept)", header, rows + _PUBLISHED)


def by_concept(
    title: str, log: Log, concepts: Sequence[str], queries: int, sets: Sequence[str]
) -> ResultTable:
    main = sets[0]
    columns: list[tuple[str, str, dict[str, Any]]] = [("Poses", "poses", {})]
    for objects in (*sets, f"{main}, resting", f"{main}, every front"):
        columns += [
            (f"{measure.capitalize()}: {objects}", measure, {"objects": objects})
            for measure in _MEASURES[1:3]
        ]
    table = {
        header: [
            log.mean(measure, concept=concept, series=OURS, queries=queries, **where)
            for concept in concepts
        ]
        for header, measure, where in columns
    }
    table = {header: values for header, values in table.items() if any(values)}
    rows = [
        [concept, *(_percent(values[row]) for values in table.values())]
        for row, concept in enumerate(concepts)
    ]
    return ResultTable(f"{title}: % after {queries} labels", ["Concept", *table], rows)


def _figures(log: Log, concept: str, series: str, queries: int, objects: str) -> list[float | None]:
    run = {"concept": concept, "series": series, "queries": queries}
    return [
        log.mean("poses", **run),
        *(log.mean(measure, objects=objects, **run) for measure in _MEASURES[1:]),
    ]


def _percent(share: Any) -> str:
    return "-" if share is None else f"{100 * share:.1f}"
