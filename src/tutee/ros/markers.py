"""What RViz shows. Each node draws on its own `~/markers`, and a new drawing replaces the last."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from geometry_msgs.msg import Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from tutee.geometry.arrays import Floats
from tutee.geometry.bodies import Body
from tutee.geometry.poses import make_pose, transform
from tutee.grasping.grasp import Grasp
from tutee.perception.picture import object_color
from tutee.robot.hand import PALM_DEPTH
from tutee.ros.cell import world_frame
from tutee.ros.convert import point_message, pose_message
from tutee.ros.runtime import NodeRuntime

if TYPE_CHECKING:
    from tutee.shapes.render import Item
    from tutee.world.shape import Shape
    from tutee.world.world import World

Color = Sequence[float]
WHITE, GREEN, YELLOW, RED = (1.0, 1.0, 1.0), (0.1, 0.8, 0.3), (1.0, 0.84, 0.0), (0.9, 0.2, 0.2)
_MOST_POINTS = 300


class Canvas:
    """It draws only for a listener, and again when a new one comes."""

    def __init__(self, runtime: NodeRuntime, topic: str = "~/markers") -> None:
        self._publisher = runtime.node.create_publisher(MarkerArray, topic, 1)
        self._runtime, self._frame = runtime, world_frame(runtime.parameters)
        self._draw: Callable[[], Iterable[Any]] | None = None
        self._listeners = 0
        runtime.each_second.append(self._greet)

    def show(self, draw: Callable[[], Iterable[Any]]) -> None:
        self._draw = draw
        if self._publisher.get_subscription_count():
            self._runtime.spawn(lambda: self._publisher.publish(self.array(draw())))

    def array(self, markers: Iterable[Any]) -> Any:
        drawn = [Marker(action=Marker.DELETEALL), *markers]
        for number, marker in enumerate(drawn):
            marker.header.frame_id, marker.id = self._frame, number
        return MarkerArray(markers=drawn)

    def _greet(self) -> None:
        before, self._listeners = self._listeners, self._publisher.get_subscription_count()
        if self._listeners > before and self._draw:
            self.show(self._draw)


def over(centre: Floats, size: Floats, rise: float) -> Floats:
    """The point that far above a box."""
    return np.append(centre[:2], centre[2] + size[2] / 2 + rise)


def objects(scene: World) -> Iterator[Any]:
    if ray := scene.pointing:
        yield arrow("pointing", ray.origin, ray.end, GREEN if scene.pointed_at else YELLOW)
    for thing in scene.objects:
        color = np.divide(object_color(thing.id), 255).tolist()
        yield dots("objects", thing.cloud.points, color)
        yield text("numbers", over(thing.centre, thing.size, 0.02), str(thing.id))


def goals(shape: Shape, motions: Floats) -> Iterator[Any]:
    """The best as the whole object, and the others as dots."""
    if len(motions):
        yield dots("goals", transform(motions[0], shape.surface), YELLOW)
        yield dots("goals", transform(motions, shape.centre[None])[:, 0], YELLOW, 0.012)


def grasp(one: Grasp, color: Color = GREEN, motion: Floats | None = None) -> Any:
    half, back = one.opening / 2, -PALM_DEPTH
    outline = [(-half, 0), (-half, back), (-half, back), (half, back), (half, back), (half, 0)]
    ends = np.array([(0, y, z) for y, z in (*outline, (0, back), (0, back - 0.05))])
    pose = one.world_from_tcp if motion is None else motion @ one.world_from_tcp
    return _marker("grasps", Marker.LINE_LIST, color, (0.003, 0, 0), ends, pose)


def relation(start: Floats, end: Floats, words: str, color: Color = GREEN) -> Iterator[Any]:
    if not np.array_equal(start, end):
        yield arrow("relations", start, end, color)
    yield text("relations", start + 0.35 * (end - start) + (0, 0, 0.03), words, color)


def box(body: Body, color: Color) -> Iterator[Any]:
    """With arrows out of its front (red) and its top (green)."""
    yield _marker("query", Marker.CUBE, color, body.size, pose=body.pose)
    for axis, shade in ((0, RED), (2, GREEN)):
        tip = transform(body.pose, np.eye(3)[axis] * (body.size[axis] / 2 + 0.05))
        yield arrow("query", body.pose[:3, 3], tip, shade)


def mesh(item: Item) -> Any:
    corners = item.mesh.vertices[item.mesh.faces].reshape(-1, 3)
    return _marker("query", Marker.TRIANGLE_LIST, item.color, (1, 1, 1), corners, item.pose)


def path(points: Floats) -> Any:
    return _marker("path", Marker.LINE_STRIP, WHITE, (0.003, 0, 0), points)


def dots(space: str, points: Floats, color: Color, size: float = 0.005) -> Any:
    some = points[:: 1 + len(points) // _MOST_POINTS]
    return _marker(space, Marker.SPHERE_LIST, color, (size,) * 3, some)


def arrow(space: str, start: Floats, end: Floats, color: Color) -> Any:
    return _marker(space, Marker.ARROW, color, (0.004, 0.012, 0.02), np.array([start, end]))


def text(space: str, at: Floats, words: str, color: Color = WHITE) -> Any:
    scale = 0.012, 0, 0.03  # x is the width of a blank, which RViz otherwise draws a metre wide
    marker = _marker(space, Marker.TEXT_VIEW_FACING, color, scale, pose=make_pose(position=at))
    marker.text = words
    return marker


def _marker(
    space: str,
    kind: int,
    color: Color,
    scale: Sequence[float] | Floats,
    points: Iterable[Floats] = (),
    pose: Floats | None = None,
) -> Any:
    red, green, blue = map(float, color)
    return Marker(
        ns=space,
        type=kind,
        pose=pose_message(np.eye(4) if pose is None else pose),
        scale=point_message(scale, Vector3),
        color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
        points=[point_message(point) for point in points],
    )
