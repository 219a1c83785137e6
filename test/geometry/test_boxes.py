from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from manifold3d import CrossSection, Manifold

from tutee.geometry.boxes import box_gap, footprint_areas
from tutee.geometry.poses import make_pose, random_rotations, transform, yaw_rotation

CORNERS = np.array([*product((-0.5, 0.5), repeat=3)])


def two_boxes(seed, upright):
    rng = np.random.default_rng(seed)
    turns = (
        yaw_rotation(rng.integers(8, size=2) * np.pi / 4) if upright else random_rotations(rng, 2)
    )
    poses, sizes = make_pose(turns, rng.uniform(-0.1, 0.1, (2, 3))), rng.uniform(0.02, 0.3, (2, 3))
    return (poses[0], sizes[0], poses[1], sizes[1]), transform(poses, CORNERS * sizes[:, None])


@given(st.integers(0, 10**6), st.booleans())
def test_footprints_agree_with_polygon_clipping(seed, upright):
    boxes, corners = two_boxes(seed, upright)
    a, b = (CrossSection.hull_points(np.ascontiguousarray(each[:, :2])) for each in corners)
    assert footprint_areas(*boxes) == pytest.approx((a.area(), b.area(), (a ^ b).area()), abs=1e-6)


def test_a_box_covers_itself_once():
    assert footprint_areas(*[np.eye(4), np.array([0.1, 0.2, 0.3])] * 2) == pytest.approx(
        [0.02] * 3, abs=1e-6
    )


@given(st.integers(0, 10**6), st.booleans())
def test_the_gap_never_exceeds_the_distance(seed, upright):
    boxes, corners = two_boxes(seed, upright)
    a, b = map(Manifold.hull_points, corners)
    assert box_gap(*boxes) <= a.min_gap(b, 1.0) + 1e-9


def test_the_gap_of_boxes_face_to_face_is_exact():
    size = np.full(3, 0.1)
    assert box_gap(np.eye(4), size, make_pose(None, (0.13, 0.02, 0)), size) == pytest.approx(0.03)
