"""Frames with true labels: recorded ones, and simulated clutter."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tutee.formats.files import reading
from tutee.formats.frames import read_frame
from tutee.formats.images import read_image
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import look_at, make_pose
from tutee.perception.training.clutter import Rng, arrange
from tutee.shapes.render import Item, render
from tutee.shapes.sensor import add_sensor_noise

_SQUARE = Mesh(
    np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float),
    np.array([[0, 1, 2], [0, 2, 3]]),
)
TABLE = Item(Mesh(0.55 * _SQUARE.vertices, _SQUARE.faces), make_pose(), (0.75, 0.65, 0.5))
FLOOR = Item(Mesh(3 * _SQUARE.vertices, _SQUARE.faces), make_pose(position=(0, 0, -0.75)))


@dataclass(frozen=True, eq=False)
class Labelled:
    frame: Frame
    truth: Ints  # 0 where there is no object


@dataclass(frozen=True, eq=False)
class Counted:
    """A frame of which less is known."""

    frame: Frame
    count: int | None  # of its movable objects
    foreground: Mask | None  # their pixels


def read_counted(folder: Path) -> Counted:
    """It may have a count.txt that begins with the number, and a label.png or foreground.png."""
    count, foreground = None, None
    if (folder / "label.png").exists():
        truth = read_labelled(folder).truth
        count, foreground = len(np.unique(truth[truth > 0])), truth > 0
    if (folder / "foreground.png").exists():
        foreground = np.atleast_3d(read_image(folder / "foreground.png")).max(axis=2) > 0
    if (folder / "count.txt").exists():
        with reading(folder / "count.txt", "a number of objects"):
            count = int((folder / "count.txt").read_text("utf-8-sig").split()[0])
    return Counted(read_frame(folder), count, foreground)


def read_labelled(folder: Path) -> Labelled:
    """Its label.png has 0 for no depth, 1 for the table, and from 2 an object each."""
    labels = read_image(folder / "label.png").astype(np.int32)
    return Labelled(read_frame(folder), np.maximum(labels - 1, 0))


def simulate(rng: Rng, count: int, draw: Callable[[Rng], Mesh]) -> Iterator[Labelled]:
    for _ in range(count):
        items = arrange(rng, int(rng.integers(5, 15)), draw)
        yield photograph(items, _random_viewpoint(rng), rng)


def _random_viewpoint(rng: Rng) -> Floats:
    elevation, azimuth = np.radians(rng.triangular(15, 42, 95)), rng.uniform(0, 2 * np.pi)
    across = np.cos(elevation) * np.array([np.cos(azimuth), np.sin(azimuth)])
    eye = rng.uniform(0.65, 1.2) * np.append(across, np.sin(elevation))
    return look_at(eye + np.array([0, 0, 0.05]), (*rng.normal(0, 0.03, 2), 0.05))


def photograph(
    items: Sequence[Item],
    world_from_camera: Floats,
    rng: Rng,
    room: Sequence[Item] = (TABLE, FLOOR),
    intrinsics: Intrinsics | None = None,
) -> Labelled:
    """An uncalibrated frame with sensor noise."""
    intrinsics = intrinsics or Intrinsics.from_fov()
    rendering = render([*items, *room], intrinsics, world_from_camera)
    frame = Frame(add_sensor_noise(rendering.depth, rng), intrinsics, rendering.color)
    return Labelled(frame, np.where(rendering.ids < len(items), rendering.ids + 1, 0))
