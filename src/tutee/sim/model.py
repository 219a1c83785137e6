"""The MuJoCo model: a Panda, a table and props that nothing but friction holds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from tutee.formats.scene_file import Rough
from tutee.geometry.arrays import Floats, length
from tutee.geometry.hulls import convex_hull
from tutee.geometry.poses import transform
from tutee.robot.description import FINGERS, LINKS, urdf
from tutee.robot.settings import Settings
from tutee.sim import person
from tutee.sim.convex import convex_parts
from tutee.sim.fixtures import Fixture
from tutee.sim.props import Prop
from tutee.sim.roughness import base_lean, joint_friction

TIMESTEP = 0.002  # seconds
TICK = 0.01  # between the moments at which anything but the physics runs
# The gains of the trajectory controller in both Franka drivers. Neither has an integral term.
STIFFNESS = np.array([600.0, 600, 600, 600, 250, 150, 50])
DAMPING = np.array([30.0, 30, 30, 30, 10, 10, 5])
FINGER_STIFFNESS = 30_000.0  # N/m, of each finger's servo
_FINGER_DRAG = 1000.0  # of the hand's screw drive: 50 N moves a finger at 5 cm/s
_RUBBER = (1.0, 0.004, 0.0001)  # friction: sliding, twisting, rolling
_PLAIN = (0.5, 0.002, 0.0003)  # the same, of everything but the pads

# Only a prop's hull can touch a plane, and one hull is far cheaper than its parts.
_TABLE, _SOLID = 1, 2


def build_model(
    props: Sequence[Prop], settings: Settings, rough: Rough | None, fixtures: Sequence[Fixture]
) -> Any:
    """The arm's 7 joints and 2 fingers come first in `qpos` and `ctrl`, then each prop."""
    spec = _robot(settings, rough)
    option = spec.option
    option.timestep = TIMESTEP
    option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    option.impratio = 20
    option.noslip_iterations = 2
    option.tolerance = 1e-6
    option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP
    option.sleep_tolerance = 1e-3

    plane = spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1))
    _contact(plane, 0, _TABLE)
    for box in settings.obstacles:
        _add_box(spec.worldbody, np.array(box.low), np.array(box.high))
    for index, prop in enumerate(props):
        _add_prop(spec, f"prop{index}", prop)
    for index, fixture in enumerate(fixtures):
        place, turn = fixture.pose[:3, 3], _quaternion(fixture.pose)
        body = spec.worldbody.add_body(name=f"fixture{index}", pos=place, quat=turn)
        for low, high in fixture.boards:
            _add_box(body, low, high)
    _add_person(spec)
    return spec.compile()


def _add_box(body: Any, low: Floats, high: Floats) -> None:
    kind = mujoco.mjtGeom.mjGEOM_BOX
    _contact(body.add_geom(type=kind, pos=(low + high) / 2, size=(high - low) / 2), _SOLID, _SOLID)


def _robot(settings: Settings, rough: Rough | None) -> Any:
    robot = urdf()
    for parent in [*robot.iter("link"), *robot.iter("joint")]:
        for unused in [*parent.findall("visual"), *parent.findall("mimic")]:
            parent.remove(unused)
    extras = ElementTree.SubElement(robot, "mujoco")
    ElementTree.SubElement(extras, "compiler", strippath="false", fusestatic="false")
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(robot, encoding="unicode"))
    spec.body(LINKS[0]).pos[2] = settings.base_height
    spec.body(LINKS[0]).quat = _quaternion(base_lean(rough))

    if (camera := settings.model.hand.camera_corners) is not None:
        corners = transform(settings.model.hand.hand_from_tcp, camera)
        spec.add_mesh(name="camera", uservert=corners.ravel())
        spec.body(LINKS[-1]).add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname="camera", mass=0)

    for name in (*LINKS, *FINGERS):
        body = spec.body(name)
        body.gravcomp = 1.0
        for geom in body.geoms:
            on_table = name in LINKS[:2]
            _contact(geom, _SOLID if on_table else _SOLID | _TABLE, person.TOUCHABLE)
    for index, joint in enumerate(spec.joints[:7]):
        joint.armature = 0.1
        joint.frictionloss = joint_friction(rough)[index]
        # By default MuJoCo's friction is soft, and a joint would creep through it.
        joint.solimp_friction[:2], joint.solref_friction[0] = 0.999, 2 * TIMESTEP
        joint.range = settings.limits.lower[index], settings.limits.upper[index]
        _servo(spec, joint, STIFFNESS[index], DAMPING[index], settings.model.torque[index])
    for name, joint in zip(FINGERS, spec.joints[7:], strict=True):
        joint.armature = 1.0
        joint.damping = np.eye(np.size(joint.damping))[0].squeeze() * _FINGER_DRAG
        _servo(spec, joint, FINGER_STIFFNESS, 0.0, settings.grip_force)
        pad = spec.body(name).geoms[-1]
        pad.size[2] += settings.finger_extension / 2
        pad.pos[2] += settings.finger_extension / 2
        pad.friction, pad.condim, pad.priority = _RUBBER, 4, 1
    left, right = spec.joints[7:]
    gears = spec.add_equality(type=mujoco.mjtEq.mjEQ_JOINT, name1=left.name, name2=right.name)
    gears.data[:5] = 0, 1, 0, 0, 0
    gears.solref, gears.solimp[:2] = (0.005, 1), (0.95, 0.99)
    return spec


def _servo(spec: Any, joint: Any, stiffness: float, damping: float, limit: float) -> None:
    servo = spec.add_actuator(target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    servo.biastype = mujoco.mjtBias.mjBIAS_AFFINE
    servo.gainprm[0], servo.biasprm[1:3] = stiffness, (-stiffness, -damping)
    servo.forcerange = -limit, limit


def _add_prop(spec: Any, name: str, prop: Prop) -> None:
    body = spec.worldbody.add_body(name=name, pos=prop.pose[:3, 3], quat=_quaternion(prop.pose))
    body.add_freejoint()
    body.explicitinertial, body.mass = True, prop.mass
    body.ipos, inertia = _shell_inertia(prop)
    body.fullinertia = inertia[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]
    for index, corners in enumerate(
        [convex_hull(prop.mesh.vertices).vertices, *convex_parts(prop.mesh)]
    ):
        spec.add_mesh(name=f"{name}_{index}", uservert=corners.ravel())
        geom = body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=f"{name}_{index}")
        if index == 0:
            _contact(geom, _TABLE, 0)
            geom.condim = 6
        else:
            _contact(geom, _SOLID, _SOLID | person.TOUCHABLE)


def _add_person(spec: Any) -> None:
    body = spec.worldbody.add_body(name=person.BODY, mocap=True, pos=(0, 0, -10))
    for pose, size in person.PARTS:
        geom = body.add_geom(
            type=mujoco.mjtGeom.mjGEOM_BOX, pos=pose[:3, 3], quat=_quaternion(pose), size=size / 2
        )
        geom.contype, geom.conaffinity, geom.friction = person.TOUCHABLE, 0, _PLAIN


def _quaternion(pose: Floats) -> Floats:
    quaternion: Floats = np.roll(Rotation.from_matrix(pose[:3, :3]).as_quat(), 1)
    return quaternion


def _shell_inertia(prop: Prop) -> tuple[Floats, Floats]:
    """The mass lies in the surface, since a scan need not be closed."""
    corners = prop.mesh.vertices[prop.mesh.faces]
    areas = length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    midpoints = ((corners + np.roll(corners, 1, axis=1)) / 2).reshape(-1, 3)
    weights = np.repeat(areas, 3)
    spread = np.cov(midpoints.T, aweights=weights, bias=True) + 1e-6 * np.eye(3)
    centre = np.average(midpoints, axis=0, weights=weights)
    return centre, prop.mass * (np.trace(spread) * np.eye(3) - spread)


def _contact(geom: Any, kind: int, touches: int) -> None:
    geom.contype, geom.conaffinity = kind, touches
    geom.friction = _PLAIN
    geom.solref, geom.solimp[:2] = (0.005, 1), (0.95, 0.99)
