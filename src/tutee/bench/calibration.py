"""How near `tutee calibrate` comes to a simulated camera's true pose, and how well it knows."""

from __future__ import annotations

import numpy as np

from tutee.bench.run import Options, Report, ResultTable
from tutee.errors import CannotDo
from tutee.formats.scene_file import CameraEntry, SceneFile
from tutee.sim.calibration import rehearse
from tutee.sim.devices import SimCamera
from tutee.sim.simulation import Simulation

_VIEWS = 8
_ON_THE_TABLE = {"box": (0.5, 0.1), "can": (0.45, -0.2)}
_NOISES = (1.0, 2.5)
_TARGET = np.array([0.45, 0.0, 0.1])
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
            camera = SimCamera(table.world, _camera(rng, noise))
            try:
                found, miss, turn = rehearse(Simulation(table.world, camera), _VIEWS, seed)
            except CannotDo:
                continue
            angles = np.degrees([turn, found.angle_error]).tolist()
            errors.append([1000 * miss, 1000 * found.position_error, *angles])
        spreads = [f"{np.median(one):.2f} / {max(one):.2f}" for one in zip(*errors, strict=True)]
        rows.append([f"{noise:g}", f"{len(errors)} of {count}", *(spreads or ["-"] * 4)])
        results[f"noise {noise:g}"] = [dict(zip(_COLUMNS, one, strict=True)) for one in errors]
    return Report(
        [ResultTable("Errors, median / worst", ("noise", "found", *_COLUMNS), rows)], results
    )


def _camera(rng: np.random.Generator, noise: float) -> CameraEntry:
    azimuth, elevation = np.radians([rng.uniform(-120, 120), rng.uniform(25, 75)])
    flat = np.cos(elevation)
    toward = np.array([flat * np.cos(azimuth), flat * np.sin(azimuth), np.sin(elevation)])
    at = _TARGET + rng.uniform(0.9, 1.5) * toward
    return CameraEntry.model_validate({"at": [*at], "look_at": [*_TARGET], "noise": noise})
