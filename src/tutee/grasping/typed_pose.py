"""A hand pose as a user types it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import is_rigid, make_pose
from tutee.grasping.typed_numbers import read_numbers

_FORMS = (
    "Give x,y,z in metres, then roll,pitch,yaw in degrees or a quaternion qx,qy,qz,qw; "
    "or give the 16 numbers of a 4x4 matrix."
)
_FURTHEST = 10.0  # metres; more is taken for a mistake of units
_LARGEST_NUMBER = 1e4  # a larger one is neither metres nor degrees


def read_pose(typed: str | ArrayLike) -> Floats:
    """Roll, pitch and yaw turn about the fixed x, y and z axes, as in ROS."""
    numbers = read_numbers(typed)
    if numbers is None:
        raise _bad("A pose holds only finite numbers.")
    if np.abs(numbers).max(initial=0) > _LARGEST_NUMBER:
        raise _bad("The pose has a number that is neither metres nor degrees.")
    if len(numbers) == 6:
        turn, position = Rotation.from_euler("xyz", numbers[3:], degrees=True), numbers[:3]
    elif len(numbers) == 7:
        if abs(np.linalg.norm(numbers[3:]) - 1) > 0.05:
            raise _bad("The pose's quaternion is not of length 1.")
        turn, position = Rotation.from_quat(numbers[3:]), numbers[:3]
    elif len(numbers) == 16:
        turn, position = _from_matrix(numbers.reshape(4, 4))
    else:
        raise _bad(f"A pose has 6, 7 or 16 numbers, not {len(numbers)}.")
    if np.abs(position).max() > _FURTHEST:
        raise _bad("The pose's position is out of any arm's reach. Is it in millimetres?")
    return make_pose(turn.as_matrix(), position)


def _from_matrix(matrix: Floats) -> tuple[Rotation, Floats]:
    if np.abs(matrix[3, :3]).max() > 1e-6:
        matrix = matrix.T  # by columns, as Franka's O_T_EE is
    if not is_rigid(matrix):
        raise _bad("The pose's matrix is no rigid motion.")
    return Rotation.from_matrix(matrix[:3, :3]), matrix[:3, 3]


def _bad(cause: str) -> BadInput:
    return BadInput("bad_pose", f"{cause} {_FORMS}")
