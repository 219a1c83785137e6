"""A world with its devices, read from a scene file and saved to one."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from tutee.formats.config import read_config
from tutee.formats.scene_file import SceneFile, write_scene_file
from tutee.robot.settings import Settings
from tutee.sim.devices import SimCamera
from tutee.sim.physics import SIM_SETTINGS, Physics
from tutee.sim.props import moved_entry, prop_from_entry


@dataclass(frozen=True, eq=False)
class Simulation:
    world: Physics
    camera: SimCamera
    scene: SceneFile | None = None  # None for a world that was built in code
    folder: Path = Path()  # that the scene's paths are relative to

    @staticmethod
    def load(
        source: str | os.PathLike[str] | SceneFile, settings: Settings = SIM_SETTINGS, seed: int = 0
    ) -> Simulation:
        if isinstance(source, SceneFile):
            scene, folder = source, Path.cwd()
        else:
            scene, folder = read_config(Path(source), SceneFile), Path(source).absolute().parent
        world = Physics([prop_from_entry(entry, folder) for entry in scene.objects], settings)
        return Simulation(world, SimCamera(world, scene.camera, seed), scene, folder)

    def save(self, path: Path) -> None:
        """The objects as they lie now. The arm is not saved."""
        assert self.scene, "only a world that was read from a scene can be saved"
        poses = self.world.true_poses()
        entries = [
            moved_entry(entry, prop.mesh, poses[prop.name], self.folder, path.parent)
            for entry, prop in zip(self.scene.objects, self.world.props, strict=True)
        ]
        write_scene_file(path, SceneFile(objects=entries, camera=self.scene.camera))
