"""`tutee bench segmentation`: tutee beside Open3D's plane and DBSCAN, on the same frames."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tutee.bench.run import Options, Report, ResultTable
from tutee.bench.segmentation.baseline import plane_and_dbscan
from tutee.bench.segmentation.scenes import Labelled, read_labelled, simulate
from tutee.bench.segmentation.scores import score
from tutee.errors import BadInput, CannotDo
from tutee.formats.meshes import read_mesh
from tutee.geometry.arrays import Ints
from tutee.geometry.camera import Frame
from tutee.geometry.mesh import Mesh
from tutee.perception.segmentation import segment
from tutee.perception.training.clutter import Rng, generated_mesh

Results = dict[str, dict[str, list[dict[str, float]]]]  # by set, then by method, for each frame


def _ours(frame: Frame) -> Ints:
    try:
        return segment(frame).labels
    except CannotDo:
        return np.zeros(frame.depth.shape, np.int32)


_METHODS: dict[str, Callable[[Frame], Ints]] = {"tutee": _ours, "plane + DBSCAN": plane_and_dbscan}


def run(options: Options) -> Report:
    results: Results = {}
    for name, frames in _sets(options):
        options.progress(f"Segmenting {name}")
        measured = _measure(frames)
        if measured:
            results[name] = measured
    tuned, held_out = results.get("real, tuned on"), results.get("real, held out")
    if tuned and held_out:
        results["real, all"] = {method: tuned[method] + held_out[method] for method in _METHODS}
    rows: list[list[Any]] = [
        [name, len(frames), method, *_summary(frames)]
        for name, methods in results.items()
        for method, frames in methods.items()
    ]
    header = [
        "Scenes",
        "Frames",
        "Method",
        "Overlap F",
        "Boundary F",
        "Objects found",
        "ms",
        "CPU ms",
    ]
    options.save(_plot(results), "overlap")
    return Report([ResultTable("Segmentation", header, rows)], results)


def _sets(options: Options) -> Iterator[tuple[str, Iterable[Labelled]]]:
    count = options.by_size(quick=10, standard=100, full=500)
    if options.data is not None:
        labels = [*options.data.glob("scenes/*/label.png"), *options.data.glob("*/label.png")]
        folders = sorted(path.parent for path in labels)
        meshes = sorted([*options.data.glob("meshes/*/*.ply"), *options.data.glob("*/*.ply")])
        meshes = [path for path in meshes if path.parent.name != "formats"]
        if not folders and not meshes:
            raise BadInput(
                "no_data",
                f"{options.data} has neither scenes/<name>/label.png nor meshes/<category>/*.ply.",
            )
        for name, is_tuned in (("real, tuned on", True), ("real, held out", False)):
            yield name, (read_labelled(f) for f in folders if ("learn" in f.name) == is_tuned)
        if meshes[1::2]:
            draw = partial(_scan, paths=meshes[1::2], read=cache(lambda p: read_mesh(p).centred()))
            yield (
                "simulated, held-out scans",
                simulate(np.random.default_rng(options.seed), count, draw),
            )
    draw = partial(generated_mesh, variants=range(30))
    yield (
        "simulated, unseen generated shapes",
        simulate(np.random.default_rng(options.seed), count, draw),
    )


def _scan(rng: Rng, paths: list[Path], read: Callable[[Path], Mesh]) -> Mesh:
    return read(paths[rng.integers(len(paths))])


def _measure(frames: Iterable[Labelled]) -> dict[str, list[dict[str, float]]]:
    measured: dict[str, list[dict[str, float]]] = {}
    for labelled in frames:
        for name, method in _METHODS.items():
            if name not in measured:
                method(labelled.frame)  # loads libraries and compiled code
            wall, cpu = time.perf_counter(), time.process_time()
            labels = method(labelled.frame)
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            scores = score(labels, labelled.truth, labelled.frame.depth > 0)
            measured.setdefault(name, []).append(
                {**asdict(scores), "seconds": wall, "cpu_seconds": cpu}
            )
    return measured


def _summary(frames: list[dict[str, float]]) -> list[Any]:
    means = [float(np.mean([f[key] for f in frames])) for key in ("overlap", "boundary", "found")]
    times = [
        round(1000 * np.median([f[key] for f in frames])) for key in ("seconds", "cpu_seconds")
    ]
    return [*means, *times]


def _plot(results: Results) -> Figure:
    figure = Figure(figsize=(3.2 * len(results), 3), layout="constrained")
    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    for axes, (name, methods) in zip(panels, results.items(), strict=True):
        for method, frames in methods.items():
            axes.plot(sorted(frame["overlap"] for frame in frames), ".-", label=method)
        axes.set(title=name, xlabel="frames, worst first", ylim=(0, 1.02))
    panels[0].set_ylabel("overlap F")
    panels[0].legend()
    return figure
