"""The worker's requests as moveit_msgs."""

from __future__ import annotations

from typing import Any

import numpy as np
from geometry_msgs.msg import Pose
from moveit_msgs.msg import AttachedCollisionObject, CollisionObject
from shape_msgs.msg import Mesh, MeshTriangle, SolidPrimitive

from tutee.geometry.poses import make_pose
from tutee.ros.convert import header, point_message, pose_message
from tutee.ros.moveit.setup import Setup

_SCENE, _LOAD = "tutee_scene", "tutee_load"


def obstacles(boxes: list[Any], setup: Setup) -> Any:
    """One object, so that each scene replaces the last."""
    corners = np.array(boxes)
    sizes = (corners[:, 1] - corners[:, 0]).tolist()
    return CollisionObject(
        header=header(setup.base),
        id=_SCENE,
        operation=CollisionObject.ADD,
        pose=pose_message(np.eye(4)),
        primitives=[SolidPrimitive(type=SolidPrimitive.BOX, dimensions=size) for size in sizes],
        primitive_poses=[Pose(position=point_message(middle)) for middle in corners.mean(axis=1)],
    )


def attachment(load: dict[str, Any], setup: Setup) -> Any:
    mesh = Mesh(
        vertices=[point_message(vertex) for vertex in load["vertices"]],
        triangles=[MeshTriangle(vertex_indices=face) for face in load["faces"]],
    )
    body = CollisionObject(
        header=header(setup.link("hand")),
        id=_LOAD,
        operation=CollisionObject.ADD,
        pose=pose_message(make_pose()),
        meshes=[mesh],
        mesh_poses=[pose_message(make_pose())],
    )
    touching = [setup.link(name) for name in ("hand", "hand_sc", "leftfinger", "rightfinger")]
    return AttachedCollisionObject(link_name=setup.link("hand"), object=body, touch_links=touching)


def detachment(setup: Setup) -> Any:
    """MoveIt then puts the load into the world, from where its `object` removes it."""
    body = CollisionObject(id=_LOAD, operation=CollisionObject.REMOVE)
    return AttachedCollisionObject(link_name=setup.link("hand"), object=body)


def positions_of(path: Any, setup: Setup) -> list[list[float]]:
    order = [list(path.joint_names).index(joint) for joint in setup.joints] if path.points else []
    return [[point.positions[at] for at in order] for point in path.points]
