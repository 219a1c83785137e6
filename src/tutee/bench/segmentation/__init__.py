"""`tutee bench segmentation`: tutee beside two classical segmenters and SAM, on the same frames."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tutee.bench.run import Options, Report, ResultTable
from tutee.bench.segmentation.baseline import plane_and_dbscan
from tutee.bench.segmentation.classical import TUNINGS, Prism, Tuning, cut_at_creases
from tutee.bench.segmentation.sam import cached_sam
from tutee.bench.segmentation.scenes import Counted, Labelled, read_counted, read_labelled, simulate
from tutee.bench.segmentation.scores import score, tally
from tutee.errors import BadInput, CannotDo, Unknown
from tutee.formats.meshes import read_mesh
from tutee.geometry.arrays import Ints
from tutee.geometry.camera import Frame
from tutee.geometry.mesh import Mesh
from tutee.perception.segmentation import segment
from tutee.perception.training.clutter import Rng, generated_mesh

Runs = list[dict[str, float]]  # for each frame
Results = dict[str, dict[str, Runs]]  # by set, then by method
Method = Callable[[Frame], tuple[Ints, float]]  # labels, and CPU seconds
Shot = Labelled | Counted

_TUNED_ON = "Kinect, learn", "frames"


def run(options: Options) -> Report:
    for unknown in set(options.methods) - {"sam"}:
        raise Unknown("method", unknown, ["sam"])
    real = _real_sets(options.data) if options.data else {}
    options.progress("Tuning the classical segmenter")
    tuning = _tuned([shot for name in _TUNED_ON for shot in real.get(name, [])])
    methods: dict[str, Method] = {
        "tutee": _timed(_ours),
        "plane + DBSCAN": _timed(plane_and_dbscan),
        "plane + creases": _timed(lambda frame: cut_at_creases(Prism.of(frame), tuning)),
    }
    learned = {"SAM 2.1 tiny": partial(cached_sam, folder=options.out / "sam")}
    results: Results = {}
    for name, shots in (*real.items(), *_simulated_sets(options, bool(real))):
        options.progress(f"Segmenting {name}")
        with_sam = bool(options.methods) and name in real
        results[name] = _measure(shots, methods | (learned if with_sam else {}))
    labelled = {name: its for name, its in results.items() if "overlap" in its["tutee"][0]}
    counted = {name: its for name, its in results.items() if name not in labelled}
    options.save(_plot(labelled), "overlap")
    tables = [
        _table("Segmentation", labelled, ["Overlap F", "Boundary F", "Objects found"], _scores),
        _table("Other cameras", counted, ["Empty", "Counted", "Miscount", "On objects"], _tallies),
    ]
    return Report([table for table in tables if table.rows], results, {"tuning": asdict(tuning)})


def _ours(frame: Frame) -> Ints:
    """Only what it would move."""
    try:
        scene = segment(frame)
    except CannotDo:
        return np.zeros(frame.depth.shape, np.int32)
    return np.array([0, *(one.id * (not one.fixed) for one in scene.objects)])[scene.labels]


def _timed(method: Callable[[Frame], Ints]) -> Method:
    loaded: list[Ints] = []

    def timed(frame: Frame) -> tuple[Ints, float]:
        if not loaded:
            loaded.append(method(frame))  # libraries and compiled code
        start = time.process_time()
        return method(frame), time.process_time() - start

    return timed


def _real_sets(data: Path) -> dict[str, list[Shot]]:
    scenes = sorted(p.parent for p in (*data.glob("scenes/*/label.png"), *data.glob("*/label.png")))
    sets: dict[str, list[Shot]] = {
        name: [read_labelled(folder) for folder in scenes if ("learn" in folder.name) == is_tuned]
        for name, is_tuned in ((_TUNED_ON[0], True), ("Kinect, test", False))
    }
    for group in sorted(data.glob("frames*")):
        sets[group.name] = [read_counted(path.parent) for path in sorted(group.glob("*/depth.png"))]
    return {name: shots for name, shots in sets.items() if shots}


def _simulated_sets(options: Options, has_frames: bool) -> Iterator[tuple[str, Iterable[Shot]]]:
    count = options.trials or options.by_size(quick=10, standard=100, full=500)
    draws: dict[str, Callable[[Rng], Mesh]] = {}
    if options.data is not None:
        meshes = sorted([*options.data.glob("meshes/*/*.ply"), *options.data.glob("*/*.ply")])
        meshes = [path for path in meshes if path.parent.name != "formats"]
        if not has_frames and not meshes:
            raise BadInput(
                "no_data",
                f"{options.data} has no scenes/<name>/label.png, frames/<name>/depth.png or "
                "meshes/<category>/*.ply.",
            )
        if meshes[1::2]:
            read = cache(lambda path: read_mesh(path).centred())
            draws["simulated, held-out scans"] = partial(_scan, paths=meshes[1::2], read=read)
    draws["simulated, unseen generated shapes"] = partial(generated_mesh, variants=range(30))
    for name, draw in draws.items():
        yield name, simulate(np.random.default_rng(options.seed), count, draw)


def _scan(rng: Rng, paths: list[Path], read: Callable[[Path], Mesh]) -> Mesh:
    return read(paths[rng.integers(len(paths))])


def _tuned(shots: Sequence[Shot]) -> Tuning:
    """The best on the frames that guided tutee's design, by overlap or else by the count."""
    prisms = [Prism.of(shot.frame) for shot in shots]

    def merit(tuning: Tuning) -> float:
        runs = [_judged(cut_at_creases(p, tuning), s) for p, s in zip(prisms, shots, strict=True)]
        return sum(
            run["overlap"] if "overlap" in run else -abs(run["counted"] / run["count"] - 1)
            for run in runs
            if "overlap" in run or run.get("count")
        )

    return max(TUNINGS, key=merit) if shots else Tuning()


def _judged(labels: Ints, shot: Shot) -> dict[str, float]:
    seen = shot.frame.depth > 0
    if isinstance(shot, Labelled):
        return asdict(score(labels, shot.truth, seen))
    return tally(labels * seen, shot.count, shot.foreground)


def _measure(shots: Iterable[Shot], methods: dict[str, Method]) -> dict[str, Runs]:
    measured: dict[str, Runs] = {name: [] for name in methods}
    for shot in shots:
        for name, method in methods.items():
            labels, seconds = method(shot.frame)
            measured[name].append({**_judged(labels, shot), "cpu_seconds": seconds})
    return measured


def _table(
    title: str, results: Results, columns: list[str], summary: Callable[[Runs], list[Any]]
) -> ResultTable:
    rows = [
        [name, len(runs), method, *summary(runs), round(1000 * np.median(times))]
        for name, methods in results.items()
        for method, runs in methods.items()
        for times in [[run["cpu_seconds"] for run in runs]]
    ]
    return ResultTable(title, ["Scenes", "Frames", "Method", *columns, "CPU ms"], rows)


def _scores(runs: Runs) -> list[Any]:
    return [float(np.mean([run[key] for run in runs])) for key in ("overlap", "boundary", "found")]


def _tallies(runs: Runs) -> list[Any]:
    pairs = np.reshape([(run["counted"], run["count"]) for run in runs if "count" in run], (-1, 2))
    counted, count = pairs.sum(axis=0).astype(int)
    shares = [run["on_objects"] for run in runs if "on_objects" in run]
    return [
        sum(not run["counted"] for run in runs),
        f"{counted} of {count}",
        float(np.abs(np.diff(pairs)).sum() / max(count, 1)),
        f"{np.mean(shares):.3f} in {len(shares)}" if shares else "",
    ]


def _plot(results: Results) -> Figure:
    figure = Figure(figsize=(3.2 * len(results), 3), layout="constrained")
    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    for axes, (name, methods) in zip(panels, results.items(), strict=True):
        for method, frames in methods.items():
            axes.plot(sorted(frame["overlap"] for frame in frames), ".-", label=method)
        axes.set(title=name, xlabel="frames, worst first", ylim=(0, 1.02))
        axes.legend()
    panels[0].set_ylabel("overlap F")
    return figure
