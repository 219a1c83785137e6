"""Isaac Gym as a `Renderer`. It lives in another Python, and is reached through a folder.

Each mesh goes over once, as an OBJ file in a URDF. A simulation is built whole before its first
step, and then only moves its bodies, so a view with a new mesh or lens gets a new one. The worker
restarts itself after 256 of them.

Isaac Gym's cameras are centred and level, so the objects are moved into the camera's frame, and the
image is cut from a centred one. That is exact for square pixels centred on a pixel's middle or
edge, and otherwise within half a pixel. The view and projection matrices of each reply are checked
against the request.
"""

from __future__ import annotations

import atexit
import fcntl
import hashlib
import json
import math
import os
import shutil
import subprocess
import tempfile
import time
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.camera import Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import invert, look_at, transform
from tutee.shapes import isaac_gym_worker
from tutee.shapes.render import Item, Rendering

_ENV_FROM_CAMERA = look_at((0, 0, 0), (1, 0, 0))
_OPTICAL_FROM_VIEW = np.diag([1.0, -1.0, -1.0, 1.0])  # the view has y up, and looks along -z
_NEAR, _FARTHEST = 0.01, 0.9 * isaac_gym_worker.HALF_SIDE
_PATIENCE = 120.0  # seconds; the first view waits for the GPU to start
_URDF = (
    '<robot name="item"><link name="item"><inertial><mass value="1"/><inertia ixx="1" ixy="0" '
    'ixz="0" iyy="1" iyz="0" izz="1"/></inertial><visual><geometry><mesh filename="{}"/>'
    "</geometry></visual></link></robot>"
)
_HOW_TO_GET = (
    "Download Isaac Gym Preview 4 from https://developer.nvidia.com/isaac-gym, install it in a "
    "Python 3.8, and set TUTEE_ISAAC_GYM_PYTHON to that interpreter. See docs/isaac-gym.md."
)


class IsaacGym:
    """Uses the worker that serves TUTEE_ISAAC_GYM_FOLDER, or else starts one."""

    def __init__(self) -> None:
        self._worker: subprocess.Popen[bytes] | None = None
        shared = os.environ.get("TUTEE_ISAAC_GYM_FOLDER")
        if shared:
            self._folder = Path(shared)
            self._require_worker()
        else:
            self._start_worker()

    def __call__(
        self, items: Sequence[Item], intrinsics: Intrinsics, world_from_camera: Floats
    ) -> Rendering:
        # Isaac Gym's cameras are level, centred and have square pixels. So the items move in
        # place of the camera, and the picture is cut from a centred one.
        lens = _centred(intrinsics)
        poses = [_ENV_FROM_CAMERA @ invert(world_from_camera) @ item.pose for item in items]
        placed = list(zip(items, poses, strict=True))
        reaches = (length(transform(pose, item.mesh.vertices)).max() for item, pose in placed)
        far = float(max(reaches, default=1.0)) + 0.1
        if far > _FARTHEST:
            raise BadInput("too_far", f"Isaac Gym draws what is within {_FARTHEST:g} m.")
        request = {
            "actors": [self._actor(item.mesh, pose) for item, pose in placed],
            "width": lens.width,
            "height": lens.height,
            "fov_deg": math.degrees(2 * math.atan(lens.width / 2 / lens.fx)),
            "near": _NEAR,
            "far": _FARTHEST,
        }
        reply, depth, numbers = self._exchange(request)
        _check_camera(reply, lens)
        columns, rows = np.moveaxis(np.rint(lens.project(intrinsics.rays())).astype(int), 2, 0)
        depth, numbers = (image[rows * lens.width + columns] for image in (depth, numbers))
        shown = np.array(reply["items"], np.int32)[numbers]
        seen = np.isfinite(depth) & (shown >= 0)
        depth = np.where(seen, -depth, 0).astype(np.float32)
        ids = np.where(seen, shown, -1)
        colors = np.reshape([item.color for item in items], (-1, 3))
        return Rendering(depth, ids, lambda: _normals(intrinsics.rays() * depth[..., None]), colors)

    def close(self) -> None:
        """Ends a worker that this started."""
        if self._worker:
            self._worker.kill()
            self._worker.wait()
            shutil.rmtree(self._folder, ignore_errors=True)

    def _start_worker(self) -> None:
        named = os.environ.get("TUTEE_ISAAC_GYM_PYTHON") or "python3.8"
        python = shutil.which(Path(named).expanduser())
        if python is None:
            raise CannotDo("no_isaac_gym", f"There is no {named}. {_HOW_TO_GET}")
        self._folder = Path(tempfile.mkdtemp(prefix="tutee-isaac-gym-"))
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        # Isaac Gym links libpython3.8, which conda keeps where the loader does not look.
        libraries = [str(Path(python).resolve().parents[1] / "lib"), os.getenv("LD_LIBRARY_PATH")]
        variables["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, libraries))
        command = [python, isaac_gym_worker.__file__, str(self._folder), str(os.getpid())]
        with (self._folder / "worker.log").open("wb") as log:
            self._worker = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=variables
            )
        atexit.register(self.close)

    def _require_worker(self) -> None:
        if self._worker and self._worker.poll() is not None:
            last = " ".join((self._folder / "worker.log").read_text(errors="replace").split())
            raise CannotDo(
                "isaac_gym_failed",
                f"Isaac Gym's worker ended with status {self._worker.returncode}: {last[-300:]} "
                f"{_HOW_TO_GET}",
            )
        if not self._worker and not _is_locked(self._folder / "worker.lock"):
            raise CannotDo(
                "no_isaac_gym",
                f"No worker serves {self._folder}. Start one as docs/isaac-gym.md shows, or unset "
                "TUTEE_ISAAC_GYM_FOLDER.",
            )

    def _actor(self, mesh: Mesh, pose: Floats) -> dict[str, Any]:
        name = hashlib.sha256(mesh.vertices.tobytes() + mesh.faces.tobytes()).hexdigest()[:24]
        asset = self._folder / f"{name}.urdf"
        if not asset.exists():
            lines = [f"v {x:.7f} {y:.7f} {z:.7f}\n" for x, y, z in mesh.vertices.tolist()]
            lines += [f"f {a} {b} {c}\n" for a, b, c in (mesh.faces + 1).tolist()]
            _publish(asset.with_suffix(".obj"), "".join(lines))
            _publish(asset, _URDF.format(f"{name}.obj"))
        turn = Rotation.from_matrix(pose[:3, :3]).as_quat()
        return {"asset": asset.name, "position": pose[:3, 3].tolist(), "xyzw": turn.tolist()}

    def _exchange(self, request: dict[str, Any]) -> tuple[dict[str, Any], Floats, Floats]:
        name, deadline = self._folder / uuid.uuid4().hex, time.monotonic() + _PATIENCE
        try:
            _publish(name.with_suffix(".request"), json.dumps(request))
            while not name.with_suffix(".reply").exists():
                self._require_worker()
                if time.monotonic() > deadline:
                    raise CannotDo("isaac_gym_failed", "Isaac Gym does not answer. Check the GPU.")
                time.sleep(0.002)
            reply = json.loads(name.with_suffix(".reply").read_text())
            if reply.get("absent"):
                raise CannotDo("no_isaac_gym", f"{reply['error']}. {_HOW_TO_GET}")
            if "error" in reply:
                raise CannotDo("isaac_gym_failed", f"Isaac Gym failed: {reply['error']}.")
            depth = np.fromfile(name.with_suffix(".depth"), np.float32)
            return reply, depth, np.fromfile(name.with_suffix(".ids"), np.uint32)
        finally:
            for suffix in (".request", ".reply", ".depth", ".ids"):
                name.with_suffix(suffix).unlink(missing_ok=True)


def _centred(wanted: Intrinsics) -> Intrinsics:
    """Its pixels coincide with the wanted ones if their centre is on a pixel's middle or edge."""
    focal = max(wanted.fx, wanted.fy)
    across = max(wanted.cx, wanted.width - 1 - wanted.cx) * focal / wanted.fx
    down = max(wanted.cy, wanted.height - 1 - wanted.cy) * focal / wanted.fy
    width, height = round(2 * across) + 1, round(2 * down) + 1
    return Intrinsics(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)


def _check_camera(reply: dict[str, Any], lens: Intrinsics) -> None:
    """Its matrices act on row vectors, and the view may hold the environment's offset."""
    sim_from_camera = np.linalg.inv(_OPTICAL_FROM_VIEW @ np.transpose(reply["view"]))
    focals = np.abs(np.diag(reply["projection"])[:2]) * (lens.width, lens.height) / 2
    position = sim_from_camera[:3, 3]
    if not (
        np.allclose(sim_from_camera[:3, :3], _ENV_FROM_CAMERA[:3, :3], atol=1e-3)
        and min(length(position), length(position - reply["origin"])) < 1e-3
        and np.allclose(focals, lens.fx, rtol=2e-3)
    ):
        raise CannotDo(
            "isaac_gym_failed",
            "Isaac Gym's camera is not the one that was asked for, so its views would be wrong. "
            "Use Preview 4.",
        )


def _normals(points: Floats) -> Floats:
    """Each way, from the nearer neighbour, so that none spans an edge."""
    tangents = []
    for axis in (0, 1):
        ahead, behind = (np.roll(points, step, axis) - points for step in (-1, 1))
        tangents.append(np.where((length(ahead) < length(behind))[..., None], ahead, behind))
    return unit(np.cross(tangents[0], tangents[1]))


def _publish(path: Path, text: str) -> None:
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    draft.write_text(text)
    draft.replace(path)


def _is_locked(path: Path) -> bool:
    try:
        with path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
