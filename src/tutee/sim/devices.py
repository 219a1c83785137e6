"""The simulated camera and arm, behind the interfaces of the real ones."""

from __future__ import annotations

from collections.abc import Callable
from threading import Event

import numpy as np

from tutee.errors import CannotDo
from tutee.formats.scene_file import CameraEntry
from tutee.geometry.arrays import Floats
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.poses import invert, look_at, make_pose, rotation_from_axes
from tutee.robot.arm import ArmState, Trajectory
from tutee.shapes.render import FixedView
from tutee.shapes.sensor import StereoSensor, add_sensor_noise
from tutee.sim.physics import Physics
from tutee.sim.roughness import calibration_error

LATENCY = 0.06  # seconds from a frame's exposure until a program has it


class SimCamera:
    """Sees from `world_from_camera`. Its frames have the pose that a calibration would give.

    That is `calibrated`: against the base or, on the wrist, against the TCP.
    """

    def __init__(
        self, world: Physics, entry: CameraEntry | None = None, seed: int = 0, number: int = 0
    ) -> None:
        self._world, rough = world, world.rough
        self.entry = entry = entry or CameraEntry()
        self.intrinsics = Intrinsics.from_fov(entry.width, entry.height, entry.fov_deg)
        self.world_from_camera = self._mount = mount_of(entry)
        if entry.wrist:
            self.world_from_camera = world.tcp_pose() @ self._mount
        # A calibration finds a fixed camera against the arm's base, which may lean.
        found = self._mount if entry.wrist else invert(world.world_from_nominal) @ self._mount
        self.calibrated = found @ calibration_error(rough, number)
        seed += 1000 * number
        self._rng = np.random.default_rng([seed, rough.seed] if rough else seed)
        stereo = rough is not None and rough.depth == "stereo"
        self._stereo = StereoSensor(self.intrinsics, self._rng, entry.noise) if stereo else None
        self._views: dict[int, FixedView] = {}  # by the step between pixels

    def capture(self) -> Frame:
        return self.expose()

    def glimpse(self) -> Frame:
        """Shows the moment of the call, and returns when the world has gone on by `LATENCY`."""
        frame = self.expose(coarse=True)
        self._world.step(LATENCY)
        return frame

    def expose(self, coarse: bool = False) -> Frame:
        """A frame of this instant, which takes none of the world's time."""
        step = self.intrinsics.glimpse_step if coarse else 1
        with self._world.lock:
            stamp, items = self._world.time, self._world.items(from_wrist=self.entry.wrist)
            if self.entry.wrist:
                self.world_from_camera = self._world.tcp_pose() @ self._mount
        intrinsics = self.intrinsics.decimated(step)
        if step not in self._views or not self._views[step].stands_at(self.world_from_camera):
            self._views[step] = FixedView(intrinsics, self.world_from_camera)
        view = self._views[step].render(items)
        if self._stereo:
            depth = self._stereo.read(view.depth, step)
        else:
            depth = add_sensor_noise(view.depth, self._rng, self.entry.noise, step)
        for index, prop in enumerate(self._world.props):
            if not prop.depth:
                depth[view.ids == index] = 0
        color = None if coarse else view.color
        if self.entry.wrist:
            return Frame(depth, intrinsics, color, None, stamp, hand_from_camera=self.calibrated)
        return Frame(depth, intrinsics, color, self.calibrated, stamp)


def mount_of(entry: CameraEntry) -> Floats:
    """Its pose in the world, or in the TCP frame with the fingers at the bottom of its image."""
    if not entry.wrist:
        return look_at(entry.at, entry.look_at)
    forward, up = np.subtract(entry.look_at, entry.at), np.multiply(entry.at, (1, 1, 0))
    return make_pose(rotation_from_axes(forward, np.cross(forward, up)), entry.at)


class SimArm:
    """Steps the world for as long as each command takes."""

    def __init__(self, world: Physics) -> None:
        self._world = world

    def state(self) -> ArmState:
        with self._world.lock:
            return self._world.drive.state()

    def follow(
        self,
        trajectory: Trajectory,
        stop: Event | None = None,
        watch: Callable[[], bool] | None = None,
    ) -> None:
        world, drive, stopped = self._world, self._world.drive, False

        def obey_stop() -> None:
            nonlocal stopped
            if stop and stop.is_set():
                stopped = True
                with world.lock:
                    drive.halt()

        with world.lock:
            drive.start(trajectory)
        obey_stop()
        world.watchers.append(obey_stop)  # so that it acts also while `watch` waits for a frame
        try:
            while drive.trajectory is not None:
                world.step()
                if watch and drive.trajectory is not None and watch():
                    break
        finally:
            world.watchers.remove(obey_stop)
            with world.lock:
                drive.halt()
            while drive.moving:
                world.step()
        if drive.error:
            raise drive.failure()
        if stopped:
            raise CannotDo("stopped", "The arm was stopped.")

    def move_fingers(self, width: float) -> None:
        self._fingers(width, None)

    def grasp(self, force: float) -> None:
        self._fingers(0.0, force)

    def wait(self, seconds: float) -> None:
        self._world.step(seconds)

    def recover(self) -> None:
        self._world.drive.error = ""

    def _fingers(self, width: float, force: float | None) -> None:
        with self._world.lock:
            self._world.drive.start_fingers(width, force)
        while self._world.drive.fingers_moving:
            self._world.step()
