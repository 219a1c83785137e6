"""Where the links are for given joints, and which joints reach a given pose."""

from __future__ import annotations

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import invert, transform
from tutee.robot.description import joint_origin
from tutee.robot.settings import Settings

HAND = 8  # its index among the link poses
_LIMIT_MARGIN = 0.04  # radians kept from a joint's end, near which the controller brakes hard
_LINE_STEP = 0.02  # metres between the poses that are solved along a line
_LARGEST_JOINT_STEP = 0.3  # over one line step; more means a singularity is near


class Kinematics:
    """The TCP lies between the fingertips: z is the approach, and the fingers slide along y."""

    def __init__(self, settings: Settings) -> None:
        self.lower = np.add(settings.limits.lower, _LIMIT_MARGIN)
        self.upper = np.subtract(settings.limits.upper, _LIMIT_MARGIN)
        self.world_from_base = settings.world_from_base
        self.model = settings.model
        self.hand_from_tcp = self.model.hand.hand_from_tcp

    @property
    def shoulder(self) -> Floats:
        """Where the first two joints' axes meet."""
        return transform(self.world_from_base, self.model.joint_origins[0, :3, 3])

    def links(self, joints: Floats) -> Floats:
        """(..., 7) to (..., 9, 4, 4): `world_from_link` of links 0 to 7, then the hand."""
        turns = np.zeros((*joints.shape, 4, 4))
        turns[..., 0, 0] = turns[..., 1, 1] = np.cos(joints)
        turns[..., 1, 0] = np.sin(joints)
        turns[..., 0, 1] = -turns[..., 1, 0]
        turns[..., 2, 2] = turns[..., 3, 3] = 1.0
        steps = self.model.joint_origins @ turns
        poses = np.empty((*joints.shape[:-1], 9, 4, 4))
        poses[..., 0, :, :] = self.world_from_base
        for joint in range(7):
            poses[..., joint + 1, :, :] = poses[..., joint, :, :] @ steps[..., joint, :, :]
        poses[..., HAND, :, :] = poses[..., 7, :, :] @ self.model.link7_from_hand
        return poses

    def tcp(self, joints: Floats) -> Floats:
        world_from_tcp: Floats = self.links(joints)[..., HAND, :, :] @ self.hand_from_tcp
        return world_from_tcp

    def solutions(self, world_from_tcp: Floats, near: Floats) -> Floats:
        """Nx7 joints that reach the pose, nearest first and those near a limit last."""
        tcp_from_flange = invert(joint_origin("hand_joint") @ self.hand_from_tcp)
        flange = invert(self.world_from_base) @ world_from_tcp @ tcp_from_flange
        found = self.model.inverse(flange, near, _LIMIT_MARGIN)
        found = found[self.within_limits(found)]
        found = found[np.abs(self.tcp(found) - world_from_tcp).max(axis=(1, 2)) < 2e-3]
        slack = np.minimum(found - self.lower, self.upper - found).min(axis=1)
        ranked: Floats = found[np.argsort(length(found - near) + 6 * np.maximum(0.3 - slack, 0))]
        return ranked

    def within_limits(self, joints: Floats) -> Floats:
        return np.asarray(((joints >= self.lower) & (joints <= self.upper)).all(axis=-1))

    def line(self, start: Floats, shift: Floats) -> Floats | None:
        """Nx7 joints, from `start`, that carry the TCP along a straight line without turning."""
        count = max(int(np.ceil(length(shift) / _LINE_STEP)), 2) + 1
        targets = np.repeat(self.tcp(start)[None], count, axis=0)
        targets[:, :3, 3] += np.linspace(0, 1, count)[:, None] * shift
        path = np.tile(start, (count, 1))
        for _ in range(12):
            error, jacobian = self._linearise(path, targets)
            if np.abs(error).max() < 1e-4:
                smooth = np.abs(np.diff(path, axis=0)).max() < _LARGEST_JOINT_STEP
                return path if smooth and self.within_limits(path[1:]).all() else None
            transposed = jacobian.swapaxes(1, 2)
            damped = jacobian @ transposed + 1e-4 * np.eye(6)
            path = path + (transposed @ np.linalg.solve(damped, error[..., None]))[..., 0]
        return None

    def _linearise(self, joints: Floats, targets: Floats) -> tuple[Floats, Floats]:
        links = self.links(joints)
        tcp = links[:, HAND] @ self.hand_from_tcp
        turn = np.cross(tcp[:, :3, :3], targets[:, :3, :3], axis=1).sum(axis=2) / 2
        error = np.concatenate([targets[:, :3, 3] - tcp[:, :3, 3], turn], axis=1)
        axes, pivots = links[:, 1:HAND, :3, 2], links[:, 1:HAND, :3, 3]
        sweeps = np.cross(axes, tcp[:, None, :3, 3] - pivots)
        return error, np.concatenate([sweeps, axes], axis=2).swapaxes(1, 2)
