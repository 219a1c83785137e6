from dataclasses import dataclass, field
from typing import Any

message = dataclass(kw_only=True, slots=True)


@message
class CollisionObject:
    ADD, REMOVE = b"\0", b"\1"
    header: Any = None
    pose: Any = None
    id: str = ""
    primitives: Any = ()
    primitive_poses: Any = ()
    meshes: Any = ()
    mesh_poses: Any = ()
    operation: bytes = ADD


@message
class AttachedCollisionObject:
    link_name: str
    object: CollisionObject
    touch_links: Any = ()


@message
class RobotTrajectory:
    joint_trajectory: Any


@message
class MoveItErrorCodes:
    val: int


@message
class RobotState:
    attached_collision_objects: Any = ()
    is_diff: bool = False


@message
class PlanningSceneWorld:
    collision_objects: Any = ()


@message
class PlanningScene:
    robot_state: RobotState = field(default_factory=RobotState)
    world: PlanningSceneWorld = field(default_factory=PlanningSceneWorld)
    is_diff: bool = False
