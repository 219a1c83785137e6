"""The simulated camera and arm, behind the interfaces of the real ones."""

from __future__ import annotations

from threading import Event

import numpy as np

from tutee.errors import CannotDo
from tutee.formats.scene_file import CameraEntry
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.poses import look_at
from tutee.robot.arm import ArmState, Trajectory
from tutee.shapes.render import render
from tutee.shapes.sensor import add_sensor_noise
from tutee.sim.physics import Physics


class SimCamera:
    def __init__(self, world: Physics, entry: CameraEntry | None = None, seed: int = 0) -> None:
        self._world = world
        self.entry = entry = entry or CameraEntry()
        self.intrinsics = Intrinsics.from_fov(entry.width, entry.height, entry.fov_deg)
        self.world_from_camera = look_at(entry.at, entry.look_at)
        self._rng = np.random.default_rng(seed)

    def capture(self) -> Frame:
        stamp = self._world.time
        view = render(self._world.items(), self.intrinsics, self.world_from_camera)
        depth = add_sensor_noise(view.depth, self._rng, self.entry.noise)
        return Frame(depth, self.intrinsics, view.color, self.world_from_camera, stamp)


class SimArm:
    """Steps the world for as long as each command takes."""

    def __init__(self, world: Physics) -> None:
        self._world, self._drive = world, world.drive

    def state(self) -> ArmState:
        with self._world.lock:
            return self._drive.state()

    def follow(self, trajectory: Trajectory, stop: Event | None = None) -> None:
        with self._world.lock:
            self._drive.start(trajectory)
        while self._drive.moving:
            if stop and stop.is_set():
                self._drive.halt()
            self._world.step()
        if self._drive.error:
            raise self._drive.failure()
        if self._drive.halted:
            raise CannotDo("stopped", "The arm was stopped.")

    def move_fingers(self, width: float) -> None:
        self._fingers(width, None)

    def grasp(self, force: float) -> None:
        self._fingers(0.0, force)

    def wait(self, seconds: float) -> None:
        self._world.step(seconds)

    def recover(self) -> None:
        self._drive.error = ""

    def _fingers(self, width: float, force: float | None) -> None:
        with self._world.lock:
            self._drive.start_fingers(width, force)
        while self._drive.fingers_moving:
            self._world.step()
