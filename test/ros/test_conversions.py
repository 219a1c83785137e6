"""Whatever crosses DDS arrives as it was sent."""

from dataclasses import is_dataclass, replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from scipy.spatial.transform import Rotation

from tutee.errors import BadInput
from tutee.formats.messages import pose_of, stamp_of
from tutee.geometry.bodies import Body
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import make_pose
from tutee.goals.facts import Fact, Goal, Region, Spot, Tabletop
from tutee.grasping.grasp import Grasp
from tutee.motion.plans import Plan
from tutee.motion.routes import Pick, Put
from tutee.motion.step import Step
from tutee.motion.supervised_arm import Held
from tutee.perception.scene import SceneObject
from tutee.perception.shape.estimate import ShapeEstimate
from tutee.robot.arm import Trajectory
from tutee.ros import convert, convert_plans, markers
from tutee.ros.hand import hand_message, held_from
from tutee.ros.rest import fields_but, rest_from
from tutee.world.entity import Entity
from tutee.world.shape import Shape
from tutee.world.world import World

JOINTS = [f"joint{number}" for number in range(1, 8)]

metres, shares = st.floats(-5, 5), st.floats(0, 1)
numbers, stamps = st.integers(1, 2**31 - 1), st.floats(0, 2e9)
words = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
generators = st.integers(0, 2**32).map(np.random.default_rng)
points = st.tuples(metres, metres, metres).map(np.array)
angles = st.sampled_from([0, np.pi / 2, np.pi, -np.pi]) | st.floats(-np.pi, np.pi)
poses = st.builds(
    make_pose,
    st.tuples(angles, angles, angles).map(lambda rpy: Rotation.from_euler("xyz", rpy).as_matrix()),
    points,
)
clouds = st.builds(lambda rng, count: rng.normal(size=(count, 3)), generators, st.integers(1, 40))
bodies = st.builds(Body, poses, points.map(lambda size: np.abs(size) + 0.01), words)
grasps = st.builds(Grasp, poses, st.floats(0, 0.07), shares, st.booleans(), st.floats(0.07, 0.08))
shapes = st.builds(Shape, clouds, clouds, points)
anchors = st.one_of(
    numbers,
    st.builds(Spot, metres, metres),
    st.builds(Region, words, metres, metres, shares, shares, angles),
    st.just(Tabletop()),
)
facts = st.builds(Fact, words, numbers, st.lists(anchors, max_size=2).map(tuple))
steps = st.builds(
    Step,
    numbers,
    st.lists(facts, max_size=3).map(tuple),
    st.booleans(),
    st.lists(words, max_size=2).map(tuple),
    liked=st.none() | points,
    reserved=clouds,
)


@st.composite
def entities(draw, in_view=True):
    seen = draw(clouds)
    colors = draw(st.none() | generators.map(lambda rng: rng.random(seen.shape)))
    thing = SceneObject(
        draw(numbers), Cloud(seen, colors, draw(points)), draw(points), draw(points)
    )
    shape, estimate = draw(shapes), replace(ShapeEstimate.exact(draw(bodies)), cloud=thing.cloud)
    estimate = replace(estimate, surface=shape.whole)
    return Entity.given(thing, shape, estimate, in_view, draw(shares))


@st.composite
def worlds(draw):
    rng, camera = draw(generators), draw(poses)
    height, width = size = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    color = rng.integers(0, 256, (*size, 3), np.uint8) if draw(st.booleans()) else None
    lens = Intrinsics(width, height, *rng.uniform(1, 900, 4).tolist())
    # Transposed, since a view's bytes are not in the order of its rows.
    depth, labels = rng.random((width, height)).T, rng.integers(0, 2**31, (width, height)).T
    frame = Frame(depth, lens, color, camera, draw(stamps), draw(st.none() | poses))
    seen, hidden = (tuple(draw(st.lists(entities(one), max_size=2))) for one in (True, False))
    viewer = draw(st.tuples(metres, metres))
    return World(frame, camera, labels, seen, rng.normal(size=(5, 2)), hidden=hidden, viewer=viewer)


@st.composite
def trajectories(draw):
    rng, count = draw(generators), draw(st.integers(2, 6))
    times = np.cumsum([0, *rng.uniform(1e-3, 9, count - 1)])
    return Trajectory(times, *rng.normal(size=(2, count, 7)))


legs = trajectories()
plans = st.builds(
    Plan,
    worlds(),
    steps,
    shapes,
    shares,
    st.none() | poses,
    st.none() | grasps,
    st.none() | st.builds(Pick, legs, legs, legs),
    st.none() | st.builds(Put, legs) | st.builds(Put, legs, legs, legs, legs),
    st.booleans(),
)


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


def assert_same(received, original):
    if is_dataclass(original):
        assert type(received) is type(original)
        for name, value in fields_but(original).items():
            assert_same(getattr(received, name), value)
    elif isinstance(original, tuple):
        for pair in zip(received, original, strict=True):
            assert_same(*pair)
    elif isinstance(original, np.ndarray | float):
        assert np.shape(received) == np.shape(original)
        np.testing.assert_allclose(received, original, rtol=0, atol=1e-6)
    else:
        assert received == original


@given(plans)
def test_a_plan_with_its_world_step_grasp_and_trajectories(plan):
    with patch.object(convert_plans, "intent", lambda _: ""):  # random shapes have no box
        message = convert_plans.plan_message(plan, "base", JOINTS)
    assert_same(convert_plans.plan_from(sent(message)), plan)


@given(st.none() | st.builds(Held, entities(), grasps))
def test_what_the_hand_holds(held):
    assert_same(held_from(sent(hand_message(held))), held)


@given(poses, stamps)
def test_a_transform(pose, stamp):
    link = sent(convert.transform_message("base", "camera", pose, stamp))
    assert link.header.stamp.nanosec < 10**9
    assert stamp_of(link) == pytest.approx(stamp, abs=1e-6)
    assert_same(pose_of(link.transform), pose)


def test_a_goal_with_a_choice():
    near, on, at = Fact("near", 1, (2,)), Fact("on", 1, (3,)), Fact("at", 4, (Spot(0.5, 0),))
    message = convert_plans.goal_message([near, on, at], held=4)
    for option, fact in enumerate(message.facts[:2]):
        fact.choice, fact.option = 7, option
    expected = Goal((at,), ((Goal((near,)), Goal((on,))),), 4)
    assert convert_plans.goal_from(sent(message)) == expected


@pytest.mark.parametrize(
    "kind", ["pathlib:Path", "tutee.ros.cell:Path", "tutee.ros.cell:memory_folder", "tutee.no:No"]
)
def test_a_message_can_name_nothing_but_a_value_of_tutees(kind):
    with pytest.raises(BadInput):
        rest_from(f'{{"extra": {{"kind": "{kind}", "fields": {{}}}}}}')


def test_the_tests_check_each_fields_type_as_humble_does():
    with pytest.raises(AssertionError):
        convert.Point(x=1)


def test_a_label_tells_rviz_how_wide_a_blank_is():
    scale = markers.text("names", np.zeros(3), "coffee mug").scale
    assert 0 < scale.x < scale.z
