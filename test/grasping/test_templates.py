import numpy as np
import pytest
from grasping_scenes import ON_ITS_SIDE, box, deepest_intrusion, resting, seen, true_surface
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import tutee
from tutee.agent.cell import open_sim
from tutee.formats.scene_file import ObjectEntry, SceneFile
from tutee.geometry.poses import invert, make_pose, random_rotations, transform
from tutee.grasping.typed_pose import read_pose
from tutee.robot.kinematics import Kinematics
from tutee.shapes.library import generate

FROM_ABOVE = np.diag([1.0, -1.0, -1.0])


def over_the_handle(mug):
    corners = mug.mesh.vertices
    outermost = corners[corners[:, 0] < corners[:, 0].min() + 0.015]
    spot = (corners[:, 0].min() + 0.011, 0, outermost[:, 2].max() - 0.012)
    return mug.pose @ make_pose(FROM_ABOVE, spot)


def holds_the_handle(grasp, mug):
    mug_from_tcp = invert(mug.pose) @ grasp.world_from_tcp
    body_starts = mug.mesh.size[0] / 2 - mug.mesh.size[1]
    return mug_from_tcp[0, 3] < body_starts and abs(mug_from_tcp[1, 1]) > 0.9


def cloud_of(item):
    scene, number = seen([item])
    return next(thing.cloud for thing in scene.objects if thing.id == number)


@pytest.fixture
def agent():
    return tutee.Agent()


@pytest.fixture
def taught(agent):
    mug = resting(generate("mug", 0), yaw_deg=100)
    agent.teach_grasp(*seen([mug]), over_the_handle(mug), "By the handle")
    return agent


@pytest.mark.parametrize(("seed", "yaw_deg"), [(20, 60), (21, 170), (22, 230), (23, 290)])
def test_one_mug_taught_by_its_handle_has_other_mugs_taken_by_theirs(taught, seed, yaw_deg):
    mug = resting(generate("mug", seed), 0.45, 0.1, yaw_deg, color=(0.9, 0.1, 0.1))
    grasps = taught.grasps_for(*seen([mug]))
    assert grasps[0].taught
    assert holds_the_handle(grasps[0], mug)
    assert deepest_intrusion(grasps[0], true_surface([mug])) < 0.001
    assert not grasps[-1].taught  # the robot's own remain, to fall back on


def test_untaught_a_mug_is_not_taken_by_its_handle(agent):
    mug = resting(generate("mug", 21), yaw_deg=170)
    assert not holds_the_handle(agent.grasps_for(*seen([mug]))[0], mug)


@pytest.mark.parametrize("mesh", [generate("bowl", 3), box(0.1, 0.05, 0.12)], ids=["bowl", "box"])
def test_things_without_a_handle_keep_their_own_grasps(taught, mesh):
    grasps = taught.grasps_for(*seen([resting(mesh, yaw_deg=20)]))
    assert grasps
    assert not any(grasp.taught for grasp in grasps)


def test_a_taught_grasp_is_not_used_where_a_neighbour_is_in_its_way(taught):
    mug = resting(generate("mug", 21), yaw_deg=90)
    wall = resting(box(0.25, 0.04, 0.2), 0.5, -mug.mesh.size[0] / 2 - 0.023, color=(0.9, 0.8, 0.1))
    grasps = taught.grasps_for(*seen([mug, wall]))
    assert grasps
    assert all(deepest_intrusion(grasp, true_surface([wall])) < 0 for grasp in grasps)


def test_each_stable_pose_has_its_own_affordance(agent):
    agent.teach_affordance("standing", cloud_of(resting(generate("bottle", 0))))
    agent.teach_affordance("lying", cloud_of(resting(generate("bottle", 0), tilt=ON_ITS_SIDE)))
    for seed in (1, 2, 3):
        bottle = generate("bottle", seed)
        assert agent.ask_affordance(cloud_of(resting(bottle, yaw_deg=70))).best == "standing"
        lying = resting(bottle, yaw_deg=70, tilt=ON_ITS_SIDE)
        assert agent.ask_affordance(cloud_of(lying)).best == "lying"


def test_a_grasp_and_its_view_are_one_step_of_undo(taught):
    assert [(a.name, a.views, a.grasps) for a in taught.list_affordances()] == [
        ("by the handle", 1, 1)
    ]
    taught.undo()
    assert taught.list_affordances() == []


@pytest.mark.parametrize("slip", [(0, 0.2, 0), (0, 0, 0.1), (0, 0, -0.15)])
def test_a_pose_that_holds_nothing_is_refused_and_nothing_is_stored(agent, slip):
    mug = resting(generate("mug", 0), yaw_deg=100)
    with pytest.raises(tutee.BadInput) as refusal:
        agent.teach_grasp(*seen([mug]), make_pose(position=slip) @ over_the_handle(mug))
    assert refusal.value.reason == "bad_pose"
    assert agent.list_affordances() == []


def test_a_guided_arm_is_read_after_the_object_was_seen(agent):
    mug = resting(generate("mug", 0), yaw_deg=100)
    entry = ObjectEntry(name="mug", category="mug", at=[0.5, 0], yaw_deg=100)
    cell = open_sim(SceneFile(objects=[entry]))
    kinematics, ready = Kinematics(cell.settings), np.array(cell.settings.look_joints)

    def guide():
        pose = over_the_handle(mug)
        poses = (pose, pose @ np.diag([-1.0, -1, 1, 1]))
        joints = np.concatenate([kinematics.solutions(one, ready) for one in poses])[0]
        cell.simulation.world.drive.put(joints)

    lesson = agent.teach_grasp_by_hand(cell, 1, guide)
    assert (lesson.affordance, round(lesson.tilt_deg)) == ("shape", 0)
    assert holds_the_handle(agent.grasps_for(*seen([mug]))[0], mug)


@given(st.integers(0, 10_000))
def test_every_form_of_a_pose_reads_alike(seed):
    rng = np.random.default_rng(seed)
    pose = make_pose(random_rotations(rng, 1)[0], rng.uniform(-1, 1, 3))
    turn, position = Rotation.from_matrix(pose[:3, :3]), pose[:3, 3]
    forms = [
        pose,
        str(pose.T.round(5).tolist()),
        ",".join(map(str, [*position, *turn.as_euler("xyz", degrees=True)])),
        " ".join(map(str, [*position, *turn.as_quat()])),
    ]
    for form in forms:
        assert np.allclose(
            transform(read_pose(form), np.eye(3)), transform(pose, np.eye(3)), 0, 1e-4
        )


@pytest.mark.parametrize(
    "typed",
    ["", "1,2,3", "a,b,c,d,e,f", "0,0,0,nan,0,0", "0,0,0,0,0,0,0", "500,0,80,180,0,0", np.ones(16)],
)
def test_what_is_no_pose_is_refused(typed):
    with pytest.raises(tutee.BadInput, match="quaternion qx"):
        read_pose(typed)
