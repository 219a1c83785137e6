"""The paper's figures 2 to 7, 9 and 10, with tutee beside its methods."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from tutee.bench.concepts.cases import Cases
from tutee.bench.concepts.experiments import OURS, PAPER, Log
from tutee.concepts.concept import Concept
from tutee.geometry.poses import motion_about, random_rotations

_NOISE = [f"{percent}% noise" for percent in (1, 5, 10, 25, 50)]
_STRATEGIES = ["random", "confusion", "confrand"]
_CURVES = {
    "figure3_classification": ("clouds", [OURS, PAPER, "direct"]),
    "figure4_optimization": ("optimization", [OURS, PAPER, "direct"]),
    "figure5_query_kinds": (
        "poses",
        [OURS, "demo", "demo, no features", "random", "random, no features"],
    ),
    "figure6_strategies": (
        "poses",
        [OURS, *_STRATEGIES, *(f"{name} + augment" for name in _STRATEGIES)],
    ),
    "figure7_noise": ("poses", [OURS, *(f"tutee, {noise}" for noise in _NOISE), PAPER, *_NOISE]),
    "figure9_classification_demo": ("clouds", [OURS, "demo", "direct, demo"]),
    "figure10_optimization_demo": ("optimization", [OURS, "demo", "direct, demo"]),
}


def curves(log: Log, concepts: Sequence[str], objects: str) -> Iterator[tuple[str, Figure]]:
    for name, (measure, all_series) in _CURVES.items():
        figure = Figure(figsize=(12, 2.7 * -(-len(concepts) // 3)), layout="constrained")
        where = {} if measure == "poses" else {"objects": objects}
        for place, concept in enumerate(concepts, 1):
            axes = figure.add_subplot(-(-len(concepts) // 3), 3, place)
            for number, series in enumerate(all_series):
                points = [
                    (queries, value)
                    for queries in sorted({row["queries"] for row in log.rows})
                    if (
                        value := log.mean(
                            measure, concept=concept, series=series, queries=queries, **where
                        )
                    )
                    is not None
                ]
                style = "o-" if series.startswith(OURS) else ".--"
                axes.plot(
                    *np.reshape(points, (-1, 2)).T,
                    style,
                    color=f"C{number % 6 if 'noise' in name else number}",
                    label=series,
                    markersize=4,
                )
            axes.set(title=concept, xscale="log", xlabel="queries", ylim=(0, 1.03))
        figure.supylabel(
            "optimization accuracy" if measure == "optimization" else f"accuracy from {measure}"
        )
        figure.legend(handles=figure.axes[0].lines, loc="outside right upper")
        yield name, figure


def concept_pictures(taught: Mapping[str, tuple[Concept, Cases]]) -> Figure:
    """Figure 2: around one seen anchor, where the moving object's centre or axis scores true."""
    figure = Figure(figsize=(11, 3.6 * -(-len(taught) // 3)), layout="constrained")
    rng = np.random.default_rng(0)
    for place, (name, (concept, cases)) in enumerate(taught.items(), 1):
        index = int(np.argmax([len(anchor.cloud or ()) for _, anchor in cases.shapes[:20]]))
        (moving, anchor), true = cases.shapes[index], cases.states.state(index)
        centre = true.anchor.pose[:3, 3]
        places, turns = centre + rng.uniform(-0.22, 0.22, (1500, 3)), random_rotations(rng, 1500)
        motions = motion_about(true.moving.pose[:3, 3], turns, places)
        holds = concept.scores((moving, anchor), motions) > 0.5
        if name.startswith(("upright", "aligned")):
            places = (
                centre + 0.22 * (motions @ true.moving.pose)[:, :3, 0 if "horiz" in name else 2]
            )
        axes = figure.add_subplot(-(-len(taught) // 3), 3, place, projection="3d")
        assert anchor.cloud is not None
        layers = (
            (places[~holds], "k", 0.15),
            (places[holds], "r", 0.9),
            (anchor.cloud.points[::4], "g", 0.6),
        )
        for points, color, alpha in layers:
            axes.plot(*(points - centre).T, f"{color}.", markersize=2.5, alpha=alpha)
        axes.set(title=name, aspect="equal")
    figure.suptitle(
        "Red: scored true. Green: the anchor. Dots are centres, or axis tips on a sphere."
    )
    return figure
