from dataclasses import replace

import numpy as np
import pytest
from perception_rooms import (
    BLUE,
    GREEN,
    YELLOW,
    block,
    camera,
    numbers_of,
    put,
    shoot,
    three_things,
)
from scipy.spatial import cKDTree

import tutee
from tutee.bench.segmentation.scores import score
from tutee.geometry.camera import Intrinsics
from tutee.geometry.poses import transform
from tutee.perception.picture import draw_scene
from tutee.shapes.render import render

CRATE = block(0.16, 0.22, 0.06)
ARRANGEMENTS = {
    "touching": lambda: [put(block(0.06, 0.1, 0.12), 0, 0), put(block(0.1, 0.08, 0.07), 0, 0.09)],
    "stacked": lambda: [put(CRATE, 0, 0), put(block(0.05, 0.1, 0.1), 0, 0, z=0.06, yaw=0.4)],
    "cut in two by another": lambda: [put(CRATE, -0.1, 0), put(block(0.1, 0.06, 0.25), 0.1, 0)],
    "inside": lambda: [put("bowl", 0, 0), put("apple", 0, 0, z=0.012)],
    "on a plate": lambda: [put("plate", 0, 0), put("can", 0, 0, z=0.008)],
    "hollow and handled": lambda: [put("mug", 0, -0.12, yaw=1.5), put("bowl", 0, 0.12)],
}


@pytest.mark.parametrize("has_color", [True, False])
@pytest.mark.parametrize("name", ARRANGEMENTS)
def test_objects_come_apart_and_stay_whole_though_all_have_one_color(name, has_color):
    shot = shoot(ARRANGEMENTS[name]())
    scene = tutee.segment(shot.frame if has_color else replace(shot.frame, color=None))
    assert len(scene.objects) == 2
    assert score(scene.labels, shot.truth, shot.frame.depth > 0).overlap > 0.9


@pytest.mark.parametrize("elevation", [30, 55, 85])
def test_cutlery_and_plates_are_found(elevation):
    items = [
        put("fork", 0.1, -0.2),
        put("knife", -0.1, -0.2, GREEN, yaw=1.0),
        put("plate", 0, 0.02, BLUE),
        put(block(0.15, 0.015, 0.005), 0.05, 0.22, YELLOW),
    ]
    shot = shoot(items, camera(elevation))
    scene = tutee.segment(shot.frame)
    assert sorted(numbers_of(scene, shot.truth).values()) == [1, 2, 3, 4]
    assert len(scene.objects) == 4


def test_clouds_hold_neither_flying_pixels_nor_table():
    items, pose = three_things(), camera()
    shot = shoot(items, pose)
    scene = tutee.segment(replace(shot.frame, world_from_camera=pose))
    exact = render(items, shot.frame.intrinsics, pose)
    points = transform(pose, replace(shot.frame, depth=exact.depth).points())
    for item, number in numbers_of(scene, shot.truth).items():
        cloud = scene.objects[number - 1].cloud
        assert cKDTree(points[exact.ids == item - 1]).query(cloud.points)[0].max() < 0.012
        assert cloud.points[:, 2].min() > 0.001
        assert len(cloud) > 0.7 * np.count_nonzero(shot.truth == item)
        np.testing.assert_allclose(cloud.viewpoint, pose[:3, 3])


def test_a_box_is_measured_in_the_calibrated_world():
    pose = camera(azimuth=30)
    shot = shoot([put(block(0.12, 0.06, 0.08), 0.1, -0.05, yaw=1.0)], pose)
    (box,) = tutee.segment(replace(shot.frame, world_from_camera=pose)).objects
    np.testing.assert_allclose(box.centre, (0.1, -0.05, 0.04), atol=0.005)
    np.testing.assert_allclose(box.size, (0.12, 0.06, 0.08), atol=0.012)


def test_the_arm_and_what_it_holds_are_left_out():
    arm = [put(block(0.08, 0.08, 0.3), 0.1, 0.1, z=0.12), put("ball", 0.1, 0.1, z=0.06)]
    shot = shoot([*three_things(), *arm])
    scene = tutee.segment(shot.frame, ignore=shot.truth > 3)
    assert len(scene.objects) == 3
    assert not scene.labels[shot.truth > 3].any()
    assert not scene.frame.depth[shot.truth > 3].any()
    assert shot.frame.depth[shot.truth > 3].any()


def test_the_same_frame_gives_the_same_numbers_from_left_to_right():
    shot = shoot(three_things())
    first, second = tutee.segment(shot.frame), tutee.segment(shot.frame)
    np.testing.assert_array_equal(first.labels, second.labels)
    assert numbers_of(first, shot.truth) == {1: 1, 2: 2, 3: 3}


@pytest.mark.parametrize("size", [(212, 160), (1283, 721)])
def test_any_resolution(size):
    shot = shoot(three_things(), intrinsics=Intrinsics.from_fov(*size))
    assert numbers_of(tutee.segment(shot.frame), shot.truth) == {1: 1, 2: 2, 3: 3}


def test_an_object_whose_foot_is_below_the_image_is_kept():
    shot = shoot([put(block(0.06, 0.2, 0.28), 0.38, 0)])
    assert numbers_of(tutee.segment(shot.frame), shot.truth) == {1: 1}


def test_depth_that_is_not_a_number_is_no_reading():
    frame = shoot(three_things()).frame
    spoilt = frame.depth.astype(float)
    holes = np.flatnonzero(frame.depth == 0)
    spoilt.ravel()[holes] = np.resize([np.nan, np.inf, -np.inf, -1], len(holes))
    np.testing.assert_array_equal(
        tutee.segment(replace(frame, depth=spoilt)).labels, tutee.segment(frame).labels
    )


def test_parts_that_do_not_fit_are_refused():
    frame = shoot([]).frame
    with pytest.raises(tutee.BadInput, match="colour"):
        tutee.segment(replace(frame, color=frame.color[::2]))
    with pytest.raises(tutee.BadInput, match="metres"):
        tutee.segment(replace(frame, depth=(frame.depth * 1000).astype(np.uint16)))
    with pytest.raises(tutee.BadInput, match="millimetres"):
        tutee.segment(replace(frame, depth=frame.depth * 1000))


@pytest.mark.parametrize("has_color", [True, False])
def test_the_picture_marks_the_objects_and_little_else(has_color):
    frame = shoot(three_things()).frame
    scene = tutee.segment(frame if has_color else replace(frame, color=None))
    bare = draw_scene(replace(scene, labels=0 * scene.labels, objects=()))
    changed = (np.asarray(draw_scene(scene, {1: "mug"})) != np.asarray(bare)).any(axis=2)
    assert changed[scene.labels > 0].mean() > 0.95
    assert changed[scene.labels == 0].mean() < 0.01


def test_a_painted_part_whose_readings_lie_at_two_heights_has_no_top():
    from tutee.perception.grouping.blocks import _has_square_top

    points = np.random.default_rng(0).uniform(0, 0.04, (20, 3)).astype(np.float32)
    points[:, 2] = np.repeat([0.0, 0.1], [17, 3])
    assert _has_square_top(points) in (None, False)
