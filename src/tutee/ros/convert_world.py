"""Frames, entities and the world as messages, and back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from geometry_msgs.msg import Vector3
from tutee_ros import msg

from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.cloud import Cloud, MergedCloud
from tutee.perception.scene import Scene, SceneObject
from tutee.ros.convert import (
    header,
    packed,
    point_message,
    pose_from,
    pose_message,
    rows,
    seconds_from,
    xyz,
)
from tutee.ros.rest import fields_but, rest_from, rest_message
from tutee.world.entity import Entity
from tutee.world.segments import with_cloud
from tutee.world.shape import Shape
from tutee.world.world import World

_OF_FRAME = "depth", "intrinsics", "color", "world_from_camera", "stamp"
_OF_WORLD = "frame", "world_from_camera", "labels", "objects", "table_outline", "hidden", "merged"
_OF_ENTITY = "id", "cloud", "centre", "size", "belief", "motion"


def shape_message(shape: Shape) -> Any:
    return msg.Shape(
        surface=packed(shape.surface, "d"),
        corners=packed(shape.corners, "d"),
        centre_of_mass=point_message(shape.centre_of_mass),
        rest=rest_message(fields_but(shape, "surface", "corners", "centre_of_mass")),
    )


def shape_from(message: Any) -> Shape:
    parts = rows(message.surface), rows(message.corners), xyz(message.centre_of_mass)
    return Shape(*parts, **rest_from(message.rest))


def entity_message(entity: Entity) -> Any:
    """The shape is guessed here, once for all nodes."""
    estimate = entity.estimate
    if entity.in_view:
        estimate = replace(estimate, cloud=None, surface=None)
    views = tuple((len(view), view.viewpoint) for view in entity.cloud.views)
    rest = {"views": views, "estimate": estimate}
    return msg.SceneObject(
        id=int(entity.id),
        centre=point_message(entity.centre),
        size=point_message(entity.size, Vector3),
        points=packed(entity.cloud.points, "f"),
        colors=packed(entity.cloud.colors, "f"),
        shape=[shape_message(entity.shape)],
        rest=rest_message(rest | fields_but(entity, *_OF_ENTITY)),
    )


def entity_from(message: Any) -> Entity:
    rest = rest_from(message.rest)
    colors = rows(message.colors) if len(message.colors) else None
    points, views, start = rows(message.points), [], 0
    for count, viewpoint in rest.pop("views"):
        part, start = slice(start, start + count), start + count
        views.append(Cloud(points[part], None if colors is None else colors[part], viewpoint))
    cloud = MergedCloud(views) if views[1:] else views[0]
    thing = SceneObject(message.id, cloud, xyz(message.centre), xyz(message.size))
    shape = shape_from(message.shape[0])
    if rest["in_view"]:
        rest["estimate"] = replace(rest["estimate"], cloud=views[0], surface=shape.whole)
    return Entity.given(thing, shape, **rest)


def frame_message(frame: Frame, base_frame: str, *, color: bool = True, **rest: Any) -> Any:
    assert frame.world_from_camera is not None
    lens = frame.intrinsics
    return msg.Scene(
        header=header(base_frame, frame.stamp),
        width=int(lens.width),
        height=int(lens.height),
        intrinsics=np.array([lens.fx, lens.fy, lens.cx, lens.cy], float),
        camera=pose_message(frame.world_from_camera),
        depth=packed(frame.depth, "f"),
        color=packed(frame.color if color else None, "B"),
        rest=rest_message({"frame": fields_but(frame, *_OF_FRAME), **rest}),
    )


def frame_from(message: Any) -> Frame:
    return _frame(message, rest_from(message.rest))


def world_message(world: World, base_frame: str, *, color: bool = True) -> Any:
    rest = fields_but(world, *_OF_WORLD)
    rest["others"] = tuple(
        replace(view, objects=(), labels=view.labels.astype(np.min_scalar_type(view.labels.max())))
        for view in world.views[1:]
    )
    message = frame_message(world.frame, base_frame, color=color, **rest)
    message.labels = packed(world.labels, "I")
    message.objects = [entity_message(entity) for entity in world.objects]
    message.hidden = [entity_message(entity) for entity in world.hidden]
    message.table_outline = packed(world.table_outline, "d")
    return message


def world_from(message: Any) -> World:
    rest = rest_from(message.rest)
    frame = _frame(message, rest)
    main = Scene(
        frame,
        pose_from(message.camera),
        np.asarray(message.labels).view(np.int32).reshape(frame.depth.shape),
        tuple(map(entity_from, message.objects)),
        rows(message.table_outline, 2),
    )
    others = rest.pop("others", ())
    views = [_showing(view, main.objects) for view in (main, *others)] if others else []
    hidden = tuple(map(entity_from, message.hidden))
    return World(**fields_but(main, "merged"), hidden=hidden, merged=tuple(views), **rest)


def _showing(view: Scene, objects: Sequence[SceneObject]) -> Scene:
    """With what this camera saw of each, which travels in the objects' own messages."""
    eye, shown = view.world_from_camera[:3, 3], set(np.flatnonzero(np.bincount(view.labels.flat)))
    things = [
        with_cloud(
            SceneObject(one.id, one.cloud, one.centre, one.size, furniture=one.furniture),
            min(one.cloud.views, key=lambda cloud: float(np.linalg.norm(cloud.viewpoint - eye))),
        )
        for one in objects
        if one.id in shown
    ]
    return replace(view, labels=view.labels.astype(np.int32), objects=tuple(things))


def _frame(message: Any, rest: dict[str, Any]) -> Frame:
    """Takes the frame's part out of `rest`."""
    size = message.height, message.width
    return Frame(
        np.asarray(message.depth).reshape(size),
        Intrinsics(message.width, message.height, *message.intrinsics.tolist()),
        np.asarray(message.color).reshape(*size, 3) if len(message.color) else None,
        pose_from(message.camera),
        seconds_from(message.header.stamp),
        **rest.pop("frame", {}),
    )
