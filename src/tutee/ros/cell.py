"""What the parameters say of the cell: its settings, and where its state is kept."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutee.errors import BadInput
from tutee.formats.profile import CAMERA_PARTS
from tutee.formats.scene_file import MOST_CAMERAS
from tutee.memory.store import default_folder
from tutee.robot.model import MODELS
from tutee.robot.settings import Box, Settings

if TYPE_CHECKING:
    from tutee.ros.parameters import Parameters
    from tutee.ros.runtime import NodeRuntime

HAND_FILE = "hand.cdr"
NUMBER_FILE = "last_number"
FAILED = "failed"
_EMPTY_HAND = 256  # bytes; a held object's points take thousands
# On a cancel, the controller pulls back at once, and both Franka drivers limit how fast the torque
# changes. From near full speed, the arm then swings ever wider, until a reflex stops it.
_FRANKAS_SPEED = 0.6


def settings_from(values: Parameters | Mapping[str, Any]) -> Settings:
    corners = values["obstacles"]
    if len(corners) % 6:
        raise BadInput("bad_parameter", "The parameter obstacles needs six numbers for each box.")
    return Settings(
        limits=MODELS[values["arm.model"]].limits,
        speed=min(values["speed"], 1.0 if values["arm.driver"] == "generic" else _FRANKAS_SPEED),
        workspace=_box(values["workspace"]),
        obstacles=tuple(_box(corners[at : at + 6]) for at in range(0, len(corners), 6)),
        look_joints=tuple(values["look_joints"]),
        finger_extension=values["finger_extension"],
        base_height=-values["table_height"],
        grip_force=values["grip_force"],
        longest_drop=values["longest_drop"],
        attempts=values["attempts"],
        camera_body=_box(values["camera.body"]),
        viewer=(values["viewer"][0], values["viewer"][1]),
    )


def cameras_from(values: Parameters | Mapping[str, Any]) -> list[dict[str, str]]:
    """The topics and the calibration of each."""
    others = {part: values[f"other_cameras.{part}"] for part in CAMERA_PARTS}
    if len({len(each) for each in others.values()}) > 1 or len(others["depth"]) >= MOST_CAMERAS:
        raise BadInput(
            "bad_parameter",
            f"The four lists of other_cameras need one entry for each of up to {MOST_CAMERAS - 1} "
            "further cameras.",
        )
    first = {part: values[name] for part, name in CAMERA_PARTS.items()}
    rows = zip(*others.values(), strict=True)
    return [first, *(dict(zip(others, row, strict=True)) for row in rows)]


def world_frame(values: Parameters) -> str:
    """The frame with z = 0 on the table. `segmentation` publishes it, if it is not the base."""
    base: str = values["base_frame"]
    return f"{base}_table" if values["table_height"] else base


def memory_folder(given: str) -> Path:
    return (Path(given) if given else default_folder()).expanduser().absolute()


def open_memory_folder(runtime: NodeRuntime) -> Path:
    """The node then announces the folder itself, and not the empty default."""
    folder = memory_folder(runtime.parameters["memory"])
    runtime.parameters.declared["memory"] = str(folder)
    return folder


def state_file(memory: Path, namespace: str, name: str) -> Path:
    """For what a restarted node must still know."""
    return memory / "running" / namespace.strip("/") / name


def own_state_file(runtime: NodeRuntime, name: str) -> Path:
    return state_file(open_memory_folder(runtime), runtime.node.get_namespace(), name)


def begin_run(memory: Path, namespace: str, *, new_world: bool) -> None:
    """Objects are numbered from 1 again, unless a real hand may still hold one of the old."""
    hand, number = (state_file(memory, namespace, name) for name in (HAND_FILE, NUMBER_FILE))
    if new_world:
        hand.unlink(missing_ok=True)
    if not (hand.exists() and hand.stat().st_size > _EMPTY_HAND):
        number.unlink(missing_ok=True)


def _box(corners: list[float]) -> Box:
    return Box((corners[0], corners[1], corners[2]), (corners[3], corners[4], corners[5]))
