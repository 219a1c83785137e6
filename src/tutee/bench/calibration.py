"""How near `tutee calibrate` comes to a simulated camera's true pose, and how errors are met."""

from __future__ import annotations

import numpy as np

from tutee.bench.run import Options, Report, ResultTable
from tutee.errors import CannotDo
from tutee.formats.scene_file import CameraEntry, Rough, SceneFile
from tutee.sim.calibration import hand_error, hover, rehearse
from tutee.sim.simulation import Simulation
from tutee.world.viewpoint import Viewpoint

_VIEWS = 8
_ON_THE_TABLE = {"box": (0.5, 0.1), "can": (0.45, -0.2)}
_NOISES = (1.0, 2.5)  # times the simulated camera's usual noise
_TARGET = np.array([0.45, 0.0, 0.1])
_ERRORS = ((5, 0.5), (10, 1.0), (25, 2.5))  # millimetres and degrees
_HOVERING = (0.35, -0.3, 0.15), (0.65, 0.3, 0.25)
_STAGES = ("uncorrected", "after the look", "after a glance")
_COLUMNS = ("true mm", "reported mm", "true degrees", "reported degrees")


def run(options: Options) -> Report:
    things = [{"name": name, "category": name, "at": at} for name, at in _ON_THE_TABLE.items()]
    table = Simulation.load(SceneFile.model_validate({"objects": things}))
    rng = np.random.default_rng(options.seed)
    count = options.by_size(quick=2, standard=16, full=100)
    rows, results = [], {}
    for noise in _NOISES:
        options.progress(f"Calibrating {count} cameras with noise {noise:g}.")
        errors = []
        for seed in rng.integers(2**31, size=count).tolist():
            camera = _camera(rng, noise)
            try:
                found, miss, turn = rehearse(Simulation(table.world, [camera]), _VIEWS, seed)
            except CannotDo:
                continue
            angles = np.degrees([turn, found.angle_error]).tolist()
            errors.append([1000 * miss, 1000 * found.position_error, *angles])
        spreads = [f"{np.median(one):.2f} / {max(one):.2f}" for one in zip(*errors, strict=True)]
        rows.append([f"{noise:g}", f"{len(errors)} of {count}", *(spreads or ["-"] * 4)])
        results[f"noise {noise:g}"] = [dict(zip(_COLUMNS, one, strict=True)) for one in errors]
    found_table = ResultTable("Errors, median / worst", ("noise", "found", *_COLUMNS), rows)
    rows = []
    for mm, degrees in _ERRORS:
        options.progress(f"Working with calibrations that are {mm} mm and {degrees:g} degrees off.")
        stages = _during_work(rng, mm, degrees, 2 * count)
        spreads = [
            f"{np.median(one):.1f} / {max(one):.1f}" if (one := stages[stage]) else "-"
            for stage in _STAGES
        ]
        refused = f"{2 * count - len(stages[_STAGES[-1]])} of {2 * count}"
        rows.append([f"{mm} mm, {degrees:g} degrees", refused, *spreads])
        results[f"{mm} mm off"] = [
            dict(zip(stages, one, strict=True)) for one in zip(*stages.values(), strict=True)
        ]
    title = "The fingertips' error during work, in mm, median / worst"
    return Report([found_table, ResultTable(title, ("error", "refused", *_STAGES), rows)], results)


def _during_work(
    rng: np.random.Generator, mm: float, degrees: float, count: int
) -> dict[str, list[float]]:
    """Each cell is looked at from home, and glanced at with the hand over a random place."""
    stages: dict[str, list[float]] = {stage: [] for stage in _STAGES}
    for index, seed in enumerate(rng.integers(2**31, size=count).tolist()):
        rough = Rough(seed=seed, calibration_mm=mm, calibration_deg=degrees, tilt_deg=1)
        cell = Simulation.of([], rough=rough, camera=_camera(rng, 1) if index % 2 else None)
        eyes = Viewpoint(cell.camera, cell.world.drive.state, cell.world.settings)
        eyes.look()
        hover(cell, rng.uniform(*_HOVERING), rng.uniform(-1, 1))
        try:
            frames = cell.camera.glimpse(), eyes.glimpse(), eyes.glance()
        except CannotDo:
            continue
        for stage, frame in zip(_STAGES, frames, strict=True):
            stages[stage].append(1000 * hand_error(cell, frame))
    return stages


def _camera(rng: np.random.Generator, noise: float) -> CameraEntry:
    azimuth, elevation = np.radians([rng.uniform(-120, 120), rng.uniform(25, 75)])
    flat = np.cos(elevation)
    toward = np.array([flat * np.cos(azimuth), flat * np.sin(azimuth), np.sin(elevation)])
    at = _TARGET + rng.uniform(0.9, 1.5) * toward
    return CameraEntry.model_validate({"at": [*at], "look_at": [*_TARGET], "noise": noise})
