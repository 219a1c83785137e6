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
from pathlib import Path
from typing import Any

HALF_SIDE = 10.0  # of an environment. Cameras see less far, so none sees its neighbours.
_IN_A_ROW = 16
_MOST_ENVIRONMENTS = 256


class Studio:
    """An actor cannot be removed, so each view gets an environment of its own."""

    def __init__(self, folder: Path) -> None:
        from isaacgym import gymapi

        self.folder, self.environments = folder, 0
        self.assets: dict[str, Any] = {}
        self.gym = gymapi.acquire_gym()
        parameters = gymapi.SimParams()
        parameters.up_axis = gymapi.UP_AXIS_Z
        parameters.gravity = gymapi.Vec3(0.0, 0.0, 0.0)
        self.sim = self.gym.create_sim(0, 0, gymapi.SIM_PHYSX, parameters)
        if self.sim is None:
            raise RuntimeError("it could not create a simulation")

    def render(self, request: dict[str, Any], name: Path) -> dict[str, Any]:
        """The camera is at the environment's origin, level, and looks along +x."""
        from isaacgym import gymapi

        gym, sim, side = self.gym, self.sim, HALF_SIDE
        env = gym.create_env(
            sim, gymapi.Vec3(-side, -side, -side), gymapi.Vec3(side, side, side), _IN_A_ROW
        )
        self.environments += 1
        for number, actor in enumerate(request["actors"], 1):
            pose = gymapi.Transform(gymapi.Vec3(*actor["position"]), gymapi.Quat(*actor["xyzw"]))
            asset = self._asset(actor["asset"])
            gym.create_actor(env, asset, pose, f"item{number}", self.environments, 1, number)

        lens = gymapi.CameraProperties()
        lens.width = request["width"]
        lens.height = request["height"]
        lens.horizontal_fov = request["fov_deg"]
        lens.near_plane = request["near"]
        lens.far_plane = request["far"]
        camera = gym.create_camera_sensor(env, lens)
        if camera == gymapi.INVALID_HANDLE:
            raise RuntimeError("it could not create a camera, which needs a GPU with Vulkan")
        gym.set_camera_location(camera, env, gymapi.Vec3(0, 0, 0), gymapi.Vec3(1, 0, 0))
        gym.simulate(sim)
        gym.fetch_results(sim, True)
        gym.step_graphics(sim)
        gym.render_all_camera_sensors(sim)
        for suffix, kind in ((".depth", gymapi.IMAGE_DEPTH), (".ids", gymapi.IMAGE_SEGMENTATION)):
            image: Any = gym.get_camera_image(sim, env, camera, kind)
            name.with_suffix(suffix).write_bytes(image.tobytes())
        origin = gym.get_env_origin(env)
        reply = {
            "view": gym.get_camera_view_matrix(sim, env, camera).tolist(),
            "projection": gym.get_camera_proj_matrix(sim, env, camera).tolist(),
            "origin": [origin.x, origin.y, origin.z],
        }
        gym.destroy_camera_sensor(sim, env, camera)
        return reply

    def _asset(self, name: str) -> Any:
        from isaacgym import gymapi

        if name not in self.assets:
            options = gymapi.AssetOptions()
            options.fix_base_link = True
            options.disable_gravity = True
            asset = self.gym.load_asset(self.sim, str(self.folder), name, options)
            if asset is None:
                raise RuntimeError(f"it could not load {name}")
            self.assets[name] = asset
        return self.assets[name]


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
        if studio and studio.environments >= _MOST_ENVIRONMENTS:
            # Only a new process is sure to give the GPU's memory back.
            variables = {**os.environ, "TUTEE_WORKER_LOCK": str(lock)}
            os.execve(sys.executable, [sys.executable, *sys.argv], variables)
    shutil.rmtree(folder)


if __name__ == "__main__":
    serve(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)
