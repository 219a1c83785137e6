"""A world with its devices, read from a scene file and saved to one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tutee.formats.config import read_config
from tutee.formats.scene_file import CameraEntry, EventEntry, Rough, SceneFile, write_scene_file
from tutee.robot.settings import Settings
from tutee.sim.devices import SimCamera, mount_of
from tutee.sim.events import Events
from tutee.sim.fixtures import fixture_from_entry
from tutee.sim.gestures import Gestures
from tutee.sim.physics import SIM_SETTINGS, Physics
from tutee.sim.props import Prop, moved_entry, prop_from_entry
from tutee.sim.referee import Referee


class Simulation:
    def __init__(
        self,
        world: Physics,
        cameras: Sequence[CameraEntry],
        seed: int = 0,
        scene: SceneFile | None = None,
        folder: Path = Path(),
        events: Sequence[EventEntry] = (),
    ) -> None:
        self.world = world
        self.cameras = [SimCamera(world, one, seed, number) for number, one in enumerate(cameras)]
        self.scene = scene  # None for a world that was built in code
        self.folder = folder  # that the scene's paths are relative to
        self.events = Events(world, events)
        self.referee = Referee(world)
        if scene and scene.person:
            Gestures(world, scene.person)

    @property
    def camera(self) -> SimCamera:
        """The main one: the first that is fixed, if any is."""
        return min(self.cameras, key=lambda camera: camera.entry.wrist)

    @staticmethod
    def of(
        props: Sequence[Prop],
        settings: Settings = SIM_SETTINGS,
        *,
        rough: Rough | None = None,
        events: Sequence[EventEntry] = (),
        camera: CameraEntry | None = None,
        cameras: Sequence[CameraEntry] = (),
        seed: int = 0,
    ) -> Simulation:
        cameras = cameras or [camera or CameraEntry()]
        world = Physics(props, _with_camera(settings, cameras), rough, seed)
        return Simulation(world, cameras, seed, events=events)

    @staticmethod
    def load(
        source: str | os.PathLike[str] | SceneFile, settings: Settings = SIM_SETTINGS, seed: int = 0
    ) -> Simulation:
        if isinstance(source, SceneFile):
            scene, folder = source, Path.cwd()
        else:
            scene, folder = read_config(Path(source), SceneFile), Path(source).absolute().parent
        props = [prop_from_entry(entry, folder) for entry in scene.objects]
        settings = replace(settings, viewer=scene.viewer or settings.viewer)
        cameras, fixtures = scene.all_cameras, list(map(fixture_from_entry, scene.fixtures))
        world = Physics(props, _with_camera(settings, cameras), scene.rough, seed, fixtures)
        return Simulation(world, cameras, seed, scene, folder, scene.events)

    def truth(self) -> dict[str, Any]:
        """What a reply has in simulation."""
        return {"true_poses": self.world.true_poses(), "referee": self.referee.ruling()}

    def save(self, path: Path) -> None:
        """The objects as they lie now. The arm and a person are not saved."""
        assert self.scene, "only a world that was read from a scene can be saved"
        poses = self.world.true_poses()
        entries = [
            moved_entry(entry, prop.mesh, poses[prop.name], self.folder, path.parent)
            for entry, prop in zip(self.scene.objects, self.world.props, strict=True)
        ]
        write_scene_file(path, self.scene.model_copy(update={"objects": entries, "person": None}))


def _with_camera(settings: Settings, cameras: Sequence[CameraEntry]) -> Settings:
    return settings.carrying(next((mount_of(one) for one in cameras if one.wrist), None))
