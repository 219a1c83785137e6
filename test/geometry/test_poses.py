import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tutee import Cloud
from tutee.geometry import poses
from tutee.geometry.arrays import length
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.cem import cem

rngs = st.integers(0, 2**32).map(np.random.default_rng)
vectors = st.tuples(*[st.floats(-3, 3)] * 3).map(np.array)


@given(rngs)
def test_a_pose_and_its_inverse_cancel(rng):
    pose = poses.make_pose(poses.random_rotations(rng, 4), rng.normal(size=(4, 3)))
    points = rng.normal(size=(4, 5, 3))
    assert np.allclose(poses.transform(poses.invert(pose), poses.transform(pose, points)), points)


@given(vectors)
def test_rodrigues_agrees_with_scipy(vector):
    expected = Rotation.from_rotvec(vector)
    assert np.allclose(poses.rotation_from_vector(vector), expected.as_matrix(), atol=1e-9)
    assert np.isclose(poses.rotation_angle(expected.as_matrix()), expected.magnitude(), atol=1e-6)


@given(vectors.filter(lambda z: np.linalg.norm(z) > 1e-3), vectors)
def test_any_hint_gives_a_rotation(z, hint):
    for x_hint in (hint, z):
        rotation = poses.rotation_from_axes(z, x_hint)
        assert np.allclose(rotation.T @ rotation, np.eye(3), atol=1e-6)
        assert np.linalg.det(rotation) > 0
        assert np.allclose(rotation[:, 2], z / np.linalg.norm(z))


@given(rngs, vectors, vectors)
def test_a_motion_carries_its_pivot_and_keeps_distances(rng, pivot, destination):
    motion = poses.motion_about(pivot, poses.random_rotations(rng, 1)[0], destination)
    assert np.allclose(poses.transform(motion, pivot), destination)
    cloud = Cloud(rng.normal(size=(5, 3)), viewpoint=pivot)
    moved = cloud.transformed(motion)
    assert np.allclose(length(moved.points - moved.viewpoint), length(cloud.points - pivot))


@given(vectors, vectors)
def test_only_a_pose_is_rigid(turn, shift):
    pose = poses.make_pose(poses.rotation_from_vector(turn), shift)
    assert poses.is_rigid(pose) and poses.is_rigid(pose.round(3))
    spoilt = [pose * (1, 1, -1, 1), pose * (1.1, 1.1, 1.1, 1), pose * np.nan, pose[:3]]
    assert not any(map(poses.is_rigid, spoilt))


@given(st.integers(1, 40), st.integers(1, 40), st.floats(10, 140), rngs)
def test_a_frames_points_project_onto_their_pixels(width, height, fov, rng):
    lens = Intrinsics.from_fov(width, height, fov)
    pixels = lens.project(Frame(rng.uniform(0.1, 5, (height, width)), lens).points())
    assert np.allclose(pixels, np.dstack(np.indices((height, width))[::-1]), atol=1e-3)


def test_a_camera_sees_its_target_in_the_middle_and_up_above_it():
    camera_from_world = poses.invert(poses.look_at((1, 0.3, 0.8), (0.4, 0, 0)))
    seen = poses.transform(camera_from_world, np.array([(0.4, 0, 0), (0.4, 0, 0.1)]))
    target, above = Intrinsics.from_fov().project(seen)
    assert np.allclose(target, (319.5, 239.5))
    assert np.isclose(above[0], 319.5) and above[1] < 239


@given(rngs)
def test_cem_finds_a_minimum(rng):
    best = rng.uniform(-1, 1, 3)
    tried, costs = cem(
        lambda x: ((x - best) ** 2).sum(1),
        rng.normal(size=(80, 3)),
        rng,
        iterations=12,
        samples=60,
        elites=8,
        extra_spread=0.03,
    )
    assert np.linalg.norm(tried[0] - best) < 0.05
    assert (np.diff(costs) >= 0).all()
