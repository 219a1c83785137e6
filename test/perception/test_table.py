from dataclasses import replace

import numpy as np
import pytest
from perception_rooms import (
    BLUE,
    FLOOR,
    GREEN,
    TABLE,
    WALL,
    block,
    camera,
    numbers_of,
    put,
    shoot,
    three_things,
)

import tutee
from tutee.geometry.poses import look_at, make_pose
from tutee.perception.table import find_table


def assert_is_the_table(frame, pose):
    np.testing.assert_allclose(find_table(frame).table_from_camera[2], pose[2], atol=0.01)


@pytest.mark.parametrize(("azimuth", "roll"), [(0, 0), (40, 90), (-30, 180)])
@pytest.mark.parametrize("elevation", [90, 45, 20])
def test_one_scene_gives_the_same_objects_from_any_angle(elevation, azimuth, roll):
    pose = camera(elevation, azimuth, 1.3, roll)
    shot = shoot(three_things(), pose)
    assert_is_the_table(shot.frame, pose)
    scene = tutee.segment(shot.frame)
    assert sorted(numbers_of(scene, shot.truth).values()) == [1, 2, 3]
    assert len(scene.objects) == 3


@pytest.mark.parametrize("elevation", [80, 40, 15])
def test_an_empty_table_has_no_objects(elevation):
    pose = camera(elevation, distance=1.4)
    frame = shoot([], pose).frame
    assert_is_the_table(frame, pose)
    assert tutee.segment(frame).objects == ()


def test_a_small_table_beats_a_cluttered_floor():
    on_floor = [put(block(0.2, 0.2, 0.15), -0.7, y, z=-0.75) for y in (-0.6, 0, 0.6)]
    room = [put(block(0.35, 0.35, 0.03), 0, 0, BLUE, z=-0.03), FLOOR, *on_floor]
    pose = camera(50, distance=1.3)
    shot = shoot([put("can", 0, 0)], pose, room)
    assert_is_the_table(shot.frame, pose)
    assert len(tutee.segment(shot.frame).objects) == 1


def test_a_large_box_with_things_on_it_is_no_table():
    items = [put(block(0.35, 0.4, 0.1), 0, 0), put("can", 0, 0, GREEN, z=0.1)]
    pose = camera(60)
    shot = shoot(items, pose)
    assert_is_the_table(shot.frame, pose)
    assert sorted(numbers_of(tutee.segment(shot.frame), shot.truth).values()) == [1, 2]


@pytest.mark.parametrize("is_calibrated", [True, False])
def test_objects_against_a_wall_that_fills_the_view(is_calibrated):
    items = [put(block(0.06, 0.15, 0.2), -0.52, -0.15), put("can", -0.48, 0.15, GREEN)]
    pose = look_at((0.4, 0, 0.35), (-0.5, 0, 0.15))
    shot = shoot(items, pose, (TABLE, WALL))
    frame = replace(shot.frame, world_from_camera=pose if is_calibrated else None)
    assert_is_the_table(frame, pose)
    scene = tutee.segment(frame)
    assert numbers_of(scene, shot.truth) == {1: 1, 2: 2}
    assert len(scene.objects) == 2


def test_a_chair_beside_the_table_is_no_object():
    chair = put(block(0.03, 0.15, 0.5), -0.65, 0.2, BLUE, z=-0.3)
    pose = look_at((0, 0, 0.8), (-0.35, -0.15, 0))
    shot = shoot([put("can", -0.1, 0, GREEN)], pose, (TABLE, FLOOR, chair))
    assert len(tutee.segment(shot.frame).objects) == 1


def test_the_outline_is_the_tables_and_anticlockwise():
    pose = camera(80, distance=1.8)
    frame = replace(shoot([], pose, (TABLE, FLOOR)).frame, world_from_camera=pose)
    x, y = tutee.segment(frame).table_outline.T
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == pytest.approx(1.1**2, rel=0.08)


def test_a_wrong_calibration_is_refused_with_its_error():
    pose = camera()
    frame = replace(
        shoot([], pose).frame, world_from_camera=make_pose(position=(0, 0, 0.08)) @ pose
    )
    with pytest.raises(tutee.CannotDo, match=r"z = 0\.0(79|80|81) m") as caught:
        tutee.segment(frame)
    assert caught.value.reason == "bad_calibration"


@pytest.mark.parametrize("spread", [0.0, 2.0])
def test_no_table_in_nothing_or_in_noise(spread):
    frame = shoot([]).frame
    depth = spread * np.random.default_rng(0).random(frame.depth.shape, np.float32)
    with pytest.raises(tutee.CannotDo) as caught:
        tutee.segment(replace(frame, depth=depth))
    assert caught.value.reason == "no_table"
