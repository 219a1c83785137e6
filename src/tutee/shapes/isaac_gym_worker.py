"""Renders for tutee in Isaac Gym's own Python 3.8: `python isaac_gym_worker.py FOLDER`.

It imports nothing of tutee's. For each NAME.request (JSON) in the folder it writes NAME.depth and
NAME.ids, as Isaac Gym returned them, and then NAME.reply (JSON). It holds a lock on worker.lock
while it lives. A second argument names the process that made the folder for it: when that one
ends, it removes the folder and ends too.
"""

from __future__ import annotations

import fcntl
import json
import os
import shutil
import sys
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from isaacgym.gymapi import Gym

HALF_SIDE = 10.0  # of the environment. Cameras see less far
_AWAY = (-3 * HALF_SIDE, 0.0, 0.0)  # behind the camera, where actors wait that a view lacks
_MOST_ACTORS = 64  # kept beyond a view's own
_MOST_STAGES = 256


class Stage:
    """A simulation that is built whole before its first step. After that, bodies only move.

    Nothing promises that Isaac Gym takes a new environment, actor or camera later on.
    The camera is at the origin, level, and looks along +x.
    """

    def __init__(self, gym: Gym, folder: Path, cast: Counter[str], lens: list[float]) -> None:
        from isaacgym import gymapi

        self.gym, self.cast, self.lens = gym, cast, lens
        parameters = gymapi.SimParams()
        parameters.up_axis = gymapi.UP_AXIS_Z
        parameters.gravity = gymapi.Vec3(0.0, 0.0, 0.0)
        self.sim = sim = gym.create_sim(0, 0, gymapi.SIM_PHYSX, parameters)
        if sim is None:
            raise RuntimeError("it could not create a simulation")
        try:
            self._build(folder)
        except RuntimeError:
            gym.destroy_sim(sim)
            raise

    def _build(self, folder: Path) -> None:
        from isaacgym import gymapi

        gym, sim, side = self.gym, self.sim, HALF_SIDE
        self.env = env = gym.create_env(
            sim, gymapi.Vec3(-side, -side, -side), gymapi.Vec3(side, side, side), 1
        )
        options = gymapi.AssetOptions()
        options.fix_base_link = True
        options.disable_gravity = True
        away = gymapi.Transform(gymapi.Vec3(*_AWAY), gymapi.Quat(0, 0, 0, 1))
        self.bodies: list[tuple[str, int]] = []  # each one's segmentation id is its place, from 1
        for name, count in self.cast.items():
            asset = gym.load_asset(sim, str(folder), name, options)
            if asset is None:
                raise RuntimeError(f"it could not load {name}")
            for number in range(len(self.bodies) + 1, len(self.bodies) + count + 1):
                actor = gym.create_actor(env, asset, away, f"item{number}", number, 1, number)
                self.bodies.append((name, gym.get_actor_rigid_body_handle(env, actor, 0)))
        properties = gymapi.CameraProperties()
        properties.width, properties.height = map(int, self.lens[:2])
        properties.horizontal_fov, properties.near_plane, properties.far_plane = self.lens[2:]
        self.camera = gym.create_camera_sensor(env, properties)
        if self.camera == gymapi.INVALID_HANDLE:
            raise RuntimeError("it could not create a camera, which needs a GPU with Vulkan")
        gym.set_camera_location(self.camera, env, gymapi.Vec3(0, 0, 0), gymapi.Vec3(1, 0, 0))

    def render(self, actors: list[dict[str, Any]], name: Path) -> dict[str, Any]:
        """`items` has the actor of each segmentation id, or -1."""
        from isaacgym import gymapi

        gym, sim, env, camera = self.gym, self.sim, self.env, self.camera
        items = [-1]
        for asset, body in self.bodies:
            wanted = (at for at, one in enumerate(actors) if one["asset"] == asset)
            items.append(next((at for at in wanted if at not in items), -1))
            actor = actors[items[-1]] if items[-1] >= 0 else {}
            position, turn = actor.get("position", _AWAY), actor.get("xyzw", (0, 0, 0, 1))
            pose = gymapi.Transform(gymapi.Vec3(*position), gymapi.Quat(*turn))
            gym.set_rigid_transform(env, body, pose)
        gym.simulate(sim)
        gym.fetch_results(sim, True)
        gym.step_graphics(sim)
        gym.render_all_camera_sensors(sim)
        for suffix, kind in ((".depth", gymapi.IMAGE_DEPTH), (".ids", gymapi.IMAGE_SEGMENTATION)):
            image: Any = gym.get_camera_image(sim, env, camera, kind)
            name.with_suffix(suffix).write_bytes(image.tobytes())
        origin = gym.get_env_origin(env)
        return {
            "items": items,
            "view": gym.get_camera_view_matrix(sim, env, camera).tolist(),
            "projection": gym.get_camera_proj_matrix(sim, env, camera).tolist(),
            "origin": [origin.x, origin.y, origin.z],
        }


class Studio:
    """A view with another lens, or with a mesh that the stage lacks, gets a new stage."""

    def __init__(self, folder: Path) -> None:
        from isaacgym import gymapi

        self.folder, self.gym, self.stages = folder, gymapi.acquire_gym(), 0
        self.stage: Stage | None = None

    def render(self, request: dict[str, Any], name: Path) -> dict[str, Any]:
        cast = Counter(actor["asset"] for actor in request["actors"])
        lens = [request[key] for key in ("width", "height", "fov_deg", "near", "far")]
        if self.stage and (self.stage.lens != lens or cast - self.stage.cast):
            old, self.stage = self.stage, None
            self.gym.destroy_sim(old.sim)
            if old.lens == lens and len(old.bodies) < _MOST_ACTORS:
                cast |= old.cast
        if self.stage is None:
            self.stages += 1
            self.stage = Stage(self.gym, self.folder, cast, lens)
        return self.stage.render(request["actors"], name)


def serve(folder: Path, parent: int | None) -> None:
    # The lock is handed on through a restart, so that no client takes that for a death.
    lock = int(os.environ.get("TUTEE_WORKER_LOCK", -1))
    if lock < 0:
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder / "worker.lock", os.O_CREAT | os.O_RDONLY, 0o644)
        fcntl.flock(lock, fcntl.LOCK_EX)
        os.set_inheritable(lock, True)
    studio = None
    while parent is None or Path("/proc", str(parent)).exists():
        request = next(folder.glob("*.request"), None)
        if request is None:
            time.sleep(0.002)
            continue
        try:
            text = request.read_text()
            request.unlink()
            studio = studio or Studio(folder)
            reply = studio.render(json.loads(text), request)
        except Exception as error:
            reply = {"error": str(error), "absent": isinstance(error, ImportError)}
        draft = request.with_suffix(".answer")
        draft.write_text(json.dumps(reply))
        draft.replace(request.with_suffix(".reply"))
        if studio and studio.stages >= _MOST_STAGES:
            # Only a new process is sure to give the GPU's memory back.
            variables = {**os.environ, "TUTEE_WORKER_LOCK": str(lock)}
            os.execve(sys.executable, [sys.executable, *sys.argv], variables)
    shutil.rmtree(folder)


if __name__ == "__main__":
    serve(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)
