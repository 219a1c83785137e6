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

import tutee
from tutee.geometry.history import TransformHistory
from tutee.geometry.poses import look_at, make_pose
from tutee.world.tracking import Tracker


def look(tracker, items, pose=None, arm=(), has_color=True):
    """The number of each item, or None if it is out of sight."""
    pose = camera() if pose is None else pose
    shot = shoot([*items, *arm], pose)
    frame = replace(
        shot.frame, world_from_camera=pose, color=shot.frame.color if has_color else None
    )
    scene = tracker.update(tutee.segment(frame, ignore=shot.truth > len(items)))
    assert [item.id for item in scene.objects] == np.unique(scene.labels)[1:].tolist()
    numbers = numbers_of(scene, shot.truth)
    return [numbers.get(index + 1) for index in range(len(items))]


def arm_over(y):
    return [put(block(0.1, 0.2, 0.22), 0.25, 0.75 * y, z=0.12)]


@pytest.mark.parametrize("has_color", [True, False])
def test_numbers_follow_objects_that_were_moved_or_swapped(has_color):
    tracker = Tracker()
    mug, can, bowl = three_things()
    assert look(tracker, [mug, can, bowl], has_color=has_color) == [1, 2, 3]
    moved = put("mug", -0.25, 0.3, yaw=2.0)
    assert look(tracker, [moved, can, bowl], has_color=has_color) == [1, 2, 3]
    swapped = [moved, put("can", 0.05, 0.2, GREEN), put("bowl", -0.05, 0, BLUE)]
    assert look(tracker, swapped, has_color=has_color) == [1, 2, 3]


def test_a_number_survives_being_hidden_by_the_arm():
    tracker, items = Tracker(), three_things()
    look(tracker, items)
    assert look(tracker, items, arm=arm_over(-0.3))[0] == 1  # half hidden
    assert look(tracker, items, arm=arm_over(-0.18)) == [None, 2, 3]
    assert look(tracker, items) == [1, 2, 3]


def test_a_number_survives_being_carried_while_the_old_place_stays_hidden():
    tracker = Tracker()
    mug, *others = three_things()
    look(tracker, [mug, *others])
    assert look(tracker, [put("mug", -0.25, 0.25), *others], arm=arm_over(-0.18)) == [1, 2, 3]


def test_a_new_object_gets_a_new_number_and_one_that_returns_its_old():
    tracker = Tracker()
    mug, *others = three_things()
    look(tracker, [mug, *others])
    box = put(block(0.06, 0.14, 0.2), 0.05, -0.18, YELLOW)
    assert look(tracker, [box, *others]) == [4, 2, 3]
    assert look(tracker, [put("mug", 0.2, 0), box, *others]) == [1, 4, 2, 3]


def test_twins_stay_apart():
    tracker = Tracker()
    assert look(tracker, [put("can", 0, -0.2), put("can", 0, 0)]) == [1, 2]
    assert look(tracker, [put("can", 0, 0.2), put("can", 0, 0)]) == [1, 2]
    tracker.moved(1, make_pose(position=(0.1, -0.3, 0)))
    tracker.moved(2, make_pose(position=(0.1, 0.25, 0)))
    assert look(tracker, [put("can", 0.1, -0.1), put("can", 0.1, 0.25)]) == [1, 2]


def test_a_wrist_camera_keeps_numbers_as_it_circles():
    history, tracker, items = TransformHistory(), Tracker(), three_things()
    for step in range(61):
        history.add("base", "camera", camera(55, 3 * step - 90, 0.7), stamp=step / 10)
    for stamp in (3.03, 4.55, 0.87):
        pose = history.lookup("base", "camera", stamp)
        assert look(tracker, items, pose) == [1, 2, 3]


def test_a_twin_that_pans_into_view_is_another_object():
    tracker, items = Tracker(), [put("can", 0, -0.35), put("can", 0, 0.35)]
    left, right = (look_at((0.3, y, 0.5), (0, y, 0)) for y in (-0.35, 0.35))
    assert look(tracker, items, left) == [1, None]
    assert look(tracker, items, right) == [None, 2]
    assert look(tracker, items, left) == [1, None]
