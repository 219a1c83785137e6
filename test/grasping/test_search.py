import numpy as np
import pytest
from grasping_scenes import (
    ON_ITS_SIDE,
    box,
    deepest_intrusion,
    find_grasps,
    resting,
    seen,
    tilt_deg,
    true_surface,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from tutee.errors import BadInput
from tutee.formats.frames import read_frame
from tutee.geometry.poses import invert, transform
from tutee.perception.segmentation import segment
from tutee.robot.description import convex_pieces, joint_origin
from tutee.robot.hand import MAX_WIDTH, hand_boxes, hand_corners
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings
from tutee.shapes.library import generate

RED = (0.9, 0.2, 0.2)


def assert_clear(grasps, items):
    surface = true_surface(items)
    for grasp in grasps:
        assert deepest_intrusion(grasp, surface) < 0.0015
        assert transform(grasp.world_from_tcp, hand_corners(grasp.opening))[..., 2].min() > 0.001
        assert grasp.width < grasp.opening <= MAX_WIDTH


def test_the_boxes_enclose_the_hand_of_the_robots_model():
    tcp_from_hand = invert(joint_origin("hand_tcp_joint"))
    finger = joint_origin("finger_joint1") @ np.eye(4)
    finger[1, 3] += 0.02
    corners = [*convex_pieces("panda_hand")]
    corners += [transform(finger, piece) for piece in convex_pieces("panda_leftfinger")]
    points, boxes = transform(tcp_from_hand, np.concatenate(corners))[:, None], hand_boxes(0.04)
    inside = np.minimum(points - boxes[:, 0], boxes[:, 1] - points).min(axis=2).max(axis=1)
    assert inside.min() > -0.0005


@pytest.mark.parametrize("yaw_deg", [0, 45, 90])
def test_the_fingers_close_across_a_bar_by_forward_kinematics(yaw_deg):
    bar = resting(box(0.12, 0.03, 0.03), yaw_deg=yaw_deg)
    best = find_grasps(*seen([bar]))[0]
    kinematics, ready = Kinematics(Settings()), np.array(Settings().look_joints)
    joints = [kinematics.solutions(g.world_from_tcp, ready) for g in (best, best.flipped())]
    bar_from_hand = invert(bar.pose) @ kinematics.links(np.concatenate(joints)[0])[-1]
    assert abs(bar_from_hand[1, 1]) > np.cos(np.radians(8))
    assert best.width == pytest.approx(0.03, abs=0.006)
    assert np.linalg.norm(best.world_from_tcp[:2, 3] - bar.pose[:2, 3]) < 0.012


@pytest.mark.parametrize("elevation_deg", [10, 25, 50, 85])
@pytest.mark.parametrize("neighbour_at", [(0.44, 0.0), (0.5, 0.065)], ids=["behind", "beside"])
def test_no_finger_passes_through_a_hidden_side_a_neighbour_or_the_table(
    elevation_deg, neighbour_at
):
    items = [
        resting(box(0.06, 0.05, 0.14)),
        resting(box(0.06, 0.08, 0.115), *neighbour_at, color=RED),
    ]
    grasps = find_grasps(*seen(items, elevation_deg))
    assert grasps
    assert_clear(grasps, items)


def test_a_deep_box_whose_top_is_out_of_sight_is_not_taken_for_a_thin_one():
    items = [resting(box(0.2, 0.12, 0.25))]
    assert find_grasps(*seen(items, 12)) == []


@settings(max_examples=12)
@given(
    size=st.tuples(st.floats(0.025, 0.2), st.floats(0.025, 0.065), st.floats(0.025, 0.2)),
    yaw_deg=st.floats(0, 180),
    elevation_deg=st.floats(35, 89),
)
def test_any_box_that_fits_the_hand_has_only_clear_grasps(size, yaw_deg, elevation_deg):
    items = [resting(box(*size), yaw_deg=yaw_deg)]
    grasps = find_grasps(*seen(items, elevation_deg))
    assert grasps
    assert_clear(grasps, items)


def test_a_box_wider_than_the_hand_has_no_grasp():
    assert find_grasps(*seen([resting(box(0.12, 0.11, 0.1), yaw_deg=20)])) == []


def test_a_lid_that_gives_no_readings_is_not_taken_for_an_opening():
    def shiny(depth, ids):
        rows, columns = np.indices(depth.shape)
        top = rows[ids == 0].min()
        return np.where(np.hypot((rows - top - 33) / 0.85, columns - 320) < 28, 0, depth)

    items = [resting(box(0.11, 0.11, 0.1))]
    assert find_grasps(*seen(items, 60, shiny)) == []


@pytest.mark.parametrize("category", ["bowl", "pot"])
def test_a_wide_vessel_is_taken_by_its_rim(category):
    vessel = resting(generate(category, 1), yaw_deg=40)
    grasps = find_grasps(*seen([vessel]))
    assert grasps[0].width < 0.02
    assert grasps[0].world_from_tcp[2, 3] > 0.4 * vessel.mesh.size[2]
    assert_clear(grasps[:10], [vessel])


def test_a_standing_bottle_has_grasps_from_above_and_from_the_side():
    tilts = [tilt_deg(grasp) for grasp in find_grasps(*seen([resting(box(0.05, 0.05, 0.2))]))]
    assert min(tilts) < 15
    assert sum(tilt > 60 for tilt in tilts) >= 4


def test_a_lying_bottle_has_a_grasp_from_which_it_can_be_stood_up():
    bottle = resting(generate("bottle", 2), yaw_deg=60, tilt=ON_ITS_SIDE)
    poses = invert(bottle.pose) @ [grasp.world_from_tcp for grasp in find_grasps(*seen([bottle]))]
    high_enough = poses[:, 2, 3] + bottle.mesh.size[2] / 2 > 0.07
    assert (high_enough & (poses[:, 2, 2] < -0.3)).any()  # from above, once it stands


def test_a_hammer_is_held_towards_its_head():
    hammer = resting(generate("hammer", 0), yaw_deg=70)
    best = find_grasps(*seen([hammer]))[0]
    assert transform(invert(hammer.pose), best.world_from_tcp[:3, 3])[0] > 0


def test_the_same_view_gives_the_same_grasps_best_first():
    view = seen([resting(generate("mug", 0), yaw_deg=100)])
    first, again = find_grasps(*view, count=10), find_grasps(*view, count=10)
    assert len(first) == 10
    assert np.array_equal(*([g.world_from_tcp for g in grasps] for grasps in (first, again)))
    assert [g.score for g in first] == sorted((g.score for g in first), reverse=True)


def test_an_unknown_number_is_bad_input():
    with pytest.raises(BadInput, match="no object 7"):
        find_grasps(seen([resting(box(0.05, 0.05, 0.05))])[0], 7)


def test_no_grasp_in_a_real_frame_runs_into_what_the_camera_saw(data):
    scene = segment(read_frame(data / "scenes/osd_learn44"))
    grasps = {thing.id: find_grasps(scene, thing.id)[:5] for thing in scene.objects}
    assert sum(map(bool, grasps.values())) >= 2
    for number, found in grasps.items():
        others = np.concatenate([o.cloud.points for o in scene.objects if o.id != number])
        assert all(deepest_intrusion(grasp, others) < 0.001 for grasp in found)
