"""Several calibrated views give one world."""

from dataclasses import replace

import numpy as np
import pytest
from perception_rooms import BLUE, GREEN, TABLE, YELLOW, block, camera, put, shoot

import tutee
from tutee.formats.frames import write_views
from tutee.geometry.camera import Intrinsics
from tutee.geometry.poses import invert, make_pose, rotation_from_vector, transform
from tutee.perception.segmentation import segment
from tutee.world.world import Occupancy, World

LENS = Intrinsics.from_fov(400, 300, 50)
FRONT, BACK = camera(45, 0, 0.8), camera(45, 160, 0.8)
# The carton hides the cube from the front.
THINGS = [
    put(block(0.05, 0.16, 0.2), 0.05, 0),
    put(block(0.04, 0.04, 0.04), -0.02, 0, GREEN),
    put("can", 0, 0.18, BLUE),
    put("mug", 0, -0.2, YELLOW),
]


def view(pose, things=THINGS, error=(0, 0, 0), turn_deg=(0, 0, 0)):
    frame = shoot(things, pose, room=[TABLE], intrinsics=LENS).frame
    wrong = make_pose(rotation_from_vector(np.radians(turn_deg)), error)
    return replace(frame, world_from_camera=wrong @ pose)


def at(world, x, y):
    return min(world.objects, key=lambda one: np.hypot(*(one.centre[:2] - (x, y))))


@pytest.fixture(scope="module")
def front():
    return view(FRONT)


@pytest.mark.parametrize("seed", range(3))
def test_each_object_is_one_entity_though_the_calibrations_disagree(front, seed):
    rng = np.random.default_rng(seed)
    back = view(BACK, error=rng.uniform(-0.008, 0.008, 3), turn_deg=rng.uniform(-0.7, 0.7, 3))
    cell = tutee.open_recording([front, back])
    world = cell.look()
    assert len(world.objects) == 4
    assert [len(at(world, *one.pose[:2, 3]).cloud.views) for one in THINGS] == [2, 1, 2, 2]
    assert (
        np.abs(transform(world.views[1].world_from_camera @ invert(BACK), np.zeros(3))).max()
        < 0.003
    )
    np.testing.assert_allclose(at(world, 0.05, 0).size[:2], (0.16, 0.05), atol=0.012)
    again = cell.look()
    assert [at(again, *one.centre[:2]).id for one in world.objects] == [1, 2, 3, 4]


def test_what_one_camera_cannot_see_the_other_clears(front):
    behind_the_carton = np.array([[-0.08, 0.05, 0.02]])
    one, two = (tutee.open_recording(views).look() for views in (front, [front, view(BACK)]))
    assert len(one.objects) == 3
    assert one.occupancy(behind_the_carton) == Occupancy.UNKNOWN
    assert two.occupancy(behind_the_carton) == Occupancy.FREE


def test_views_that_cannot_be_of_one_table_are_refused(front):
    with pytest.raises(tutee.CannotDo, match="Camera 2") as caught:
        tutee.open_recording([front, view(BACK, error=(0.0, 0.09, 0))]).look()
    assert caught.value.reason == "bad_calibration"
    with pytest.raises(tutee.BadInput, match="no camera pose"):
        tutee.open_recording([front, replace(front, world_from_camera=None)])


def test_poses_in_any_common_frame_will_do_for_recordings(front, tmp_path):
    """The table is not at z = 0, and one camera reads a tenth too far."""
    elsewhere = make_pose(rotation_from_vector((0, 0, 1.0)), (1, 2, -0.3))
    for name, frame, pose, scale in (("a", front, FRONT, 1.0), ("b", view(BACK), BACK, 1.1)):
        bare = replace(frame, depth=frame.depth * scale, world_from_camera=None)
        write_views(tmp_path / name, [bare])
        np.savetxt(tmp_path / name / "pose.txt", elsewhere @ pose, header="world_from_camera")
    world = tutee.open_recording([tmp_path / "a", tmp_path / "b"]).look()
    assert len(world.objects) == 4 and not world.calibrated


def test_recorded_views_are_read_back_together(front, tmp_path):
    write_views(tmp_path, [front, view(BACK)])
    assert len(tutee.open_recording(tmp_path).look().views) == 2


def test_the_space_under_a_board_is_free_where_it_was_seen():
    legs = [put(block(0.2, 0.02, 0.2), 0, side * 0.15) for side in (1, -1)]
    bench = [put(block(0.2, 0.32, 0.02), 0, 0, z=0.2), *legs]
    world = tutee.open_recording(view(camera(25, 0, 0.9), bench, error=(0.5, 0, 0))).look()
    under, board, leg = [0.53, 0, 0.08], [0.53, 0, 0.21], [0.53, 0.14, 0.08]
    free, occupied = Occupancy.FREE, Occupancy.OCCUPIED
    assert world.occupancy(np.array([under, board, leg])).tolist() == [free, occupied, occupied]
    assert world.terrain.gaps(np.array(under), 0.02, 0.11) < 0  # too near the ceiling
    assert world.terrain.roofed(np.array([under, [0.7, 0, 0.08]])).tolist() == [True, False]


def test_an_object_stands_on_a_raised_surface_that_is_no_object():
    things = [put(block(0.25, 0.3, 0.12), 0, 0), put("can", 0, 0, BLUE, z=0.12)]
    scene = segment(view(FRONT, things))
    can = max(scene.objects, key=lambda one: one.centre[2])
    alone = replace(scene, labels=scene.labels * (scene.labels == can.id), objects=(can,))
    assert World.of(alone).entity(can.id).shape.base == pytest.approx(0.12, abs=0.004)
