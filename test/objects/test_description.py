import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee.errors import BadInput
from tutee.formats.clouds import read_cloud
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import make_pose, random_rotations
from tutee.objects.description import describe
from tutee.objects.learners import LEARNERS, make_learner
from tutee.objects.view import View

seeds = st.integers(0, 10_000)
sorts = st.sampled_from(["mug", "fork", "box", "pan", "scissors", "bowl", "pear"])


def apart(first, second):
    return np.abs(describe(View(first)) - describe(View(second))).max()


@given(sorts, seeds)
def test_pose_and_order_of_points_do_not_matter(see, sort, seed):
    rng, cloud = np.random.default_rng(seed), see(sort, seed)
    moved = cloud.transformed(make_pose(random_rotations(rng, 1)[0], rng.normal(size=3)))
    assert apart(cloud, moved.select(rng.permutation(len(cloud)))) < 0.01


@given(sorts, seeds)
def test_background_points_do_not_matter(see, sort, seed):
    rng, cloud = np.random.default_rng(seed), see(sort, seed)
    strays = cloud.points.mean(axis=0) + rng.uniform(
        (0.4, -0.1, 0), (2, 0.1, 0), (len(cloud) // 15, 3)
    )
    assert apart(cloud, Cloud(np.vstack([strays, cloud.points]))) < 0.01


@pytest.mark.parametrize(
    "points",
    [
        np.ones((50, 3)),
        np.linspace((0, 0, 0), (0.2, 0, 0), 50),
        np.mgrid[:10, :10, :1].reshape(3, -1).T * 0.01,
        np.random.default_rng(0).normal(0, 0.1, (10, 3)),
        np.random.default_rng(0).uniform(0, 0.2, (100_000, 3)),
        np.vstack([np.random.default_rng(0).normal(0, 0.01, (50, 3)), [[1e30, 0, 0]]]),
    ],
    ids=["one place", "line", "plane", "sparse", "solid", "far point"],
)
@pytest.mark.filterwarnings("error")
def test_degenerate_clouds_get_an_answer(see, points):
    odd, mug = View(Cloud(points)), View(see("mug"))
    for name in LEARNERS:
        learner = make_learner(name)
        learner.teach("mug", mug)
        learner.teach("odd", odd)
        assert 0 < learner.ask(odd).confidence <= 1
    assert np.isfinite(describe(odd)).all()


@pytest.mark.parametrize(
    ("points", "reason"),
    [
        (np.zeros((0, 3)), "too_few_points"),
        (np.full((100, 3), np.nan), "too_few_points"),
        (np.random.default_rng(0).normal(0, 30, (100, 3)), "bad_cloud"),
    ],
    ids=["empty", "no readings", "millimetres"],
)
def test_a_useless_cloud_is_refused_and_not_stored(agent, points, reason):
    for verb in (agent.ask_object, lambda cloud: agent.teach_object("mug", cloud)):
        with pytest.raises(BadInput) as refusal:
            verb(Cloud(points))
        assert refusal.value.reason == reason
    assert agent.list_objects() == []


def test_the_stray_points_of_real_views_change_no_answer(data):
    learner = make_learner("default")
    for folder in (data / "views").iterdir():
        for path in sorted(folder.iterdir())[::8]:
            learner.teach(folder.name, View(read_cloud(path)))
    for sort, radius in (("apple", 0.06), ("ball", 0.045)):
        for path in sorted((data / "views" / sort).iterdir())[1::2]:
            cloud = read_cloud(path)
            near = np.linalg.norm(cloud.points - np.median(cloud.points, axis=0), axis=1) < radius
            assert (
                learner.ask(View(cloud)).category == learner.ask(View(cloud.select(near))).category
            ), path
