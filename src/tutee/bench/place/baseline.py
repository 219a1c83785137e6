"""A top-down grasp at the centroid, and the paper's CEM: no collision, support or reach term."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.errors import CannotDo
from tutee.geometry.arrays import Floats, length
from tutee.geometry.cem import cem
from tutee.geometry.poses import make_pose, motion_about, rotation_from_axes, yaw_rotation
from tutee.motion.timing import through
from tutee.perception.shape.estimate import estimate_shape
from tutee.robot.hand import MAX_WIDTH, PALM_DEPTH, TIP_REACH

_OVERHEAD = make_pose(position=(0, 0, 0.15))


def place_by_baseline(
    agent: Agent, cell: Cell, moving: str, concept: str, anchor: str | None
) -> None:
    """It has the robot's own segmentation and concept, and tries once."""
    scene = cell.look()
    subject = agent.find_object(scene, moving)
    other, other_shape = agent.find_anchor(scene, anchor, subject)
    situation = agent.relation(concept).bind(estimate_shape(subject.cloud, True), other_shape)
    points = subject.cloud.points
    centroid, focus = points.mean(axis=0), (other or subject).cloud.points.mean(axis=0)

    def motions(samples: Floats) -> Floats:
        return motion_about(
            centroid, Rotation.from_quat(samples[:, 3:]).as_matrix(), samples[:, :3]
        )

    def cost(samples: Floats) -> Floats:
        astray = np.maximum(length(samples[:, :3] - focus) - 0.3, 0)
        total: Floats = (situation.scores(motions(samples)) - 1) ** 2 + astray
        return total

    rng = np.random.default_rng(0)
    first = np.hstack([rng.normal(focus, 0.1, (100, 3)), rng.normal(size=(100, 4))])
    best = cem(cost, first, rng, iterations=10, samples=100, elites=4, extra_spread=0.01)[0][:1]

    longest = np.append(np.linalg.eigh(np.cov(points[:, :2].T))[1][:, 1], 0)
    height = max(centroid[2], points[:, 2].max() - PALM_DEPTH + 0.01, TIP_REACH + 0.002)
    grasp = make_pose(rotation_from_axes(np.array([0, 0, -1.0]), longest), (*centroid[:2], height))
    _carry(cell, grasp, motions(best)[0])


def _carry(cell: Cell, grasp: Floats, motion: Floats) -> None:
    rig = cell.require_rig()
    home = np.array(cell.settings.look_joints)
    for pose in (grasp, grasp @ make_pose(yaw_rotation(np.pi))):
        way = [home]
        for target in (_OVERHEAD @ pose, pose, _OVERHEAD @ motion @ pose, motion @ pose):
            way += list(rig.kinematics.solutions(target, way[-1])[:1])
        if len(way) == 5:
            break
    else:
        raise CannotDo("no_reachable_goal", "The grasp or the goal is out of reach.")
    for corners, then in (([0, 1, 2], "close"), ([2, 1, 3, 4], "open"), ([4, 3, 0], "")):
        rig.arm.follow(through(np.array(way)[corners], cell.settings))
        if then == "close":
            rig.arm.grasp(cell.settings.grip_force)
        elif then == "open":
            rig.arm.move_fingers(MAX_WIDTH)
