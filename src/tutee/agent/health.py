"""Whether tutee is installed whole. Nothing here stops at a failure, so that all are listed."""

from __future__ import annotations

import os
import platform
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from importlib import import_module
from pathlib import Path

import numpy as np

from tutee.errors import CannotDo, TuteeError

_LIBRARIES = ("cv2", "embreex", "frankik", "manifold3d", "mujoco", "numba", "onnxruntime", "scipy")
_REINSTALL = "In tutee's folder, run: rm -r .venv && make setup"


@dataclass(frozen=True)
class Finding:
    """A failure's `message` ends with its fix."""

    check: str
    ok: bool
    message: str
    reason: str = ""


@dataclass(frozen=True)
class Report:
    findings: list[Finding] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return all(one.ok for one in self.findings)

    def __str__(self) -> str:
        return "\n".join(
            f"{'ok  ' if one.ok else 'FAIL'}  {one.check}: {one.message}" for one in self.findings
        )

    def require_ok(self) -> None:
        if failed := [one.check for one in self.findings if not one.ok]:
            raise CannotDo(
                "checks_failed",
                f"The checks:\n{self}\nFix: {', '.join(failed)}.",
                checks=[asdict(one) for one in self.findings],
            )


def examine(check: str, probe: Callable[[], str]) -> Finding:
    try:
        return Finding(check, True, probe())
    except TuteeError as error:
        return Finding(check, False, error.message, error.reason)
    except Exception as error:  # a broken library raises anything
        return Finding(check, False, f"{error!r}. {_REINSTALL}", "broken_installation")


def check_installation(memory: Path | None) -> list[Finding]:
    from tutee.objects.looks.model import model_in_words

    return [
        examine("libraries", _libraries),
        examine("robot model", _robot_model),
        examine("shape encoder", _encoder),
        examine("object names", model_in_words),
        examine("renderer", check_renderer),
        examine("memory", lambda: _memory(memory)),
    ]


def _libraries() -> str:
    for name in _LIBRARIES:
        try:
            import_module(name)
        except (ImportError, OSError) as error:
            words = f"{name} does not load ({error}). {_REINSTALL}"
            raise CannotDo("missing_library", words) from error
    return f"All load in Python {platform.python_version()}."


def _robot_model() -> str:
    from tutee.robot.description import LINKS, convex_pieces, skin

    skin(LINKS[-1])
    return f"{sum(bool(convex_pieces(link)) for link in LINKS)} links."


def _encoder() -> str:
    from tutee.geometry.cloud import Cloud
    from tutee.perception.shape.encoder import current_encoder
    from tutee.perception.shape.estimate import estimate_shape

    points = np.random.default_rng(0).uniform(0, 0.1, (200, 3))
    estimate_shape(Cloud(points, None, np.ones(3)))
    return f"{current_encoder().id} runs."


def check_renderer() -> str:
    from tutee.geometry.camera import Intrinsics
    from tutee.geometry.hulls import convex_hull
    from tutee.geometry.poses import look_at, make_pose
    from tutee.shapes.render import Item
    from tutee.shapes.renderers import view_renderer

    diamond = convex_hull(0.1 * np.vstack([np.eye(3), -np.eye(3)]))
    lens, pose = Intrinsics.from_fov(33, 33, 20), look_at((1, 1, 1), (0, 0, 0))
    name = os.environ.get("TUTEE_RENDERER") or "cpu"
    for shift in (0.0, 0.2):  # the second view shows whether a body moves
        item = Item(diamond, make_pose(position=(shift,) * 3))
        depth = view_renderer()([item], lens, pose).depth[16, 16]
        if abs(depth - (2.9 - 3 * shift) / np.sqrt(3)) > 0.002:
            raise CannotDo("bad_renderer", f"{name} draws a test shape wrongly. Use another one.")
    return f"{name} draws a test shape at its true depth, in two places."


def _memory(folder: Path | None) -> str:
    from tutee.memory.store import Memory, default_folder

    folder = (folder or default_folder()).expanduser().absolute()
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise CannotDo("bad_memory", f"{existing} is no folder to write in. Give --memory DIR.")
    if existing != folder:
        return f"{folder} will be created by the first lesson."
    Memory(folder).revision("concept")
    return f"{folder} opens."
