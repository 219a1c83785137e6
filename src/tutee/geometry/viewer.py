"""The table as a person sees it, who stands beside it and looks at its middle."""

import numpy as np

from tutee.geometry.arrays import Floats
from tutee.geometry.poses import motion_about, yaw_rotation

VIEWER = (1.2, 0.0)  # opposite the robot
TABLE_MIDDLE = np.array([0.5, 0.0, 0.0])


def viewer_from_world(viewer: tuple[float, float]) -> Floats:
    """The turn about the table's middle after which the viewer's left is -y, and front is +x."""
    x, y = np.subtract(viewer, TABLE_MIDDLE[:2])
    return motion_about(TABLE_MIDDLE, yaw_rotation(-np.arctan2(y, x)), TABLE_MIDDLE)
