"""A hand is no object, and `this` is what it points at."""

from dataclasses import replace

import numpy as np
import pytest
from manual import ROOT
from watched_tables import arm, block, can, frame, item, number_at

import tutee
from tutee.bench.jobs.setting import cuboid
from tutee.bench.pointing import draw_gesture, hand_in_an_object, outcome
from tutee.errors import BadInput
from tutee.formats.frames import read_frame
from tutee.formats.scene_file import SceneFile
from tutee.geometry.poses import make_pose, yaw_rotation
from tutee.robot.settings import Settings
from tutee.shapes.render import Item
from tutee.sim import person
from tutee.world.eyes import CameraEyes

PLACES = [(0.5, -0.1), (0.5, 0.0), (0.5, 0.1)]
BLOCKS = [block(color, *at) for color, at in zip(("red", "green", "blue"), PLACES, strict=True)]


def look(*items, **how):
    return tutee.open_recording(frame(*items, **how)).look()


# The last two hang high into the image, as the robot does in a recording.
@pytest.mark.parametrize(("seed", "number"), [(7, 0), (7, 1), (7, 2), (7, 3), (3, 4), (3, 20)])
def test_a_gesture_from_any_side_is_read(seed, number):
    gesture = draw_gesture(seed, number)
    world = tutee.open_recording(gesture.frame).look()
    assert outcome(gesture, world) == "right" and not hand_in_an_object(gesture, world)


def test_neither_a_calibration_nor_colour_is_needed():
    bare = replace(frame(*BLOCKS, *arm((0.5, 0.1, 0.02)), calibrated=False), color=None)
    world = tutee.open_recording(bare).look()
    assert len(world.objects) == 3 and world.pointed_at == 3  # numbered from the left


def test_a_gesture_between_two_is_asked_about():
    world, agent = look(*BLOCKS, *arm((0.5, 0.05, 0.02), back=(0.8, -0.1, 0.6))), tutee.Agent()
    both = {number_at(world, *at) for at in PLACES[1:]}
    assert world.pointed_at is None
    with pytest.raises(BadInput) as refusal:
        agent.find_object(world, "this")
    assert refusal.value.reason == "ambiguous_object"
    assert {*refusal.value.details["candidates"]} == both
    assert agent.find_object(world, "this blue one").id == number_at(world, *PLACES[2])


def test_this_is_refused_without_a_hand_or_where_it_points_at_nothing():
    for world in (look(*BLOCKS), look(BLOCKS[0], *arm((0.6, 0.2, 0.0)))):
        with pytest.raises(BadInput) as refusal:
            tutee.Agent().find_object(world, "this")
        assert refusal.value.reason == "nothing_pointed_at"
    goal = tutee.Agent().reading.understand(world, "put the red one there").stages[0](world)
    (spot,) = goal.facts[0].anchors
    assert np.hypot(spot.x - 0.6, spot.y - 0.2) < 0.03


def test_what_the_hand_hides_stays_in_the_world():
    over = arm((0.45, -0.02, 0.0), back=(0.6, 0.1, 0.7), gap=0.12, flat=True)

    class Camera:
        capture = iter([frame(*BLOCKS), frame(*BLOCKS, *over)]).__next__

    eyes = CameraEyes([Camera()], None, Settings())
    before, during = eyes.look(), eyes.look()
    assert during.hands == 1 and during.entities.keys() == before.entities.keys()
    assert during.entity(number_at(before, *PLACES[1])).evidence < 0.5


def test_a_finger_that_touches_an_object_is_no_part_of_it():
    world = look(can("blue", 0.5, 0), *arm((0.5, 0, 0.1), gap=0.012))
    (thing,) = world.objects
    assert world.pointed_at == thing.id and thing.size[0] < 0.07 and thing.size[2] < 0.12


@pytest.mark.parametrize("sleeve", [person.SKIN, (0.1, 0.2, 0.6)])
def test_a_hand_that_lies_on_the_table_is_no_object(sleeve):
    hand = make_pose(yaw_rotation(1.0), (0.6, 0.2, 0.015))
    parts = zip(person.PARTS, (person.SKIN, sleeve), strict=True)
    world = look(*BLOCKS, *(Item(cuboid(size), hand @ at, color) for (at, size), color in parts))
    assert (world.hands, len(world.objects), world.pointed_at) == (1, 3, None)


def test_tall_long_and_bridging_things_are_no_arms():
    tall = item(cuboid(np.array([0.07, 0.07, 0.4])), "red", 0.75, -0.2)
    long = item(cuboid(np.array([0.07, 0.4, 0.06])), "green", 0.3, 0.2)
    piers = [block("blue", 0.55, y, height=0.12) for y in (0.0, 0.22)]
    bridge = item(cuboid(np.array([0.06, 0.28, 0.05])), "yellow", 0.55, 0.11, 0.12)
    assert look(tall, long, *piers, bridge).hands == 0


@pytest.mark.parametrize("at", [(0.55, 0.463), (0.547, 0.456)])
def test_a_shelf_that_the_image_cuts_off_is_no_arm(at):
    shelf = {"name": "shelf", "kind": "shelf", "at": at, "size": (0.2, 0.5, 0.3), "yaw_deg": -90}
    world = tutee.open_sim(SceneFile(objects=[], fixtures=[shelf])).look()
    assert world.hands == 0 and world.terrain.gaps(np.array([[0.55, 0.39, 0.29]]), 0, 0, 0) < 0


@pytest.mark.parametrize("name", ["scenes/osd_test50", "scenes/osd_test60", "frames/cleargrasp_80"])
def test_real_clutter_has_no_hand(data, name):
    assert tutee.open_recording(read_frame(data / name)).look().hands == 0


def test_this_on_the_command_line(cli):
    source = "--sim", ROOT / "examples/scenes/pointing.yaml"
    assert cli("object", "teach", "this", "can", *source)["category"] == "can"
    seen = cli("look", *source)
    (meant,) = (one for one in seen["objects"] if one["id"] == seen["pointed_at"])
    assert len(seen["objects"]) == 3 and (meant["color"], meant["category"]) == ("blue", "can")
    assert np.allclose(seen["pointing"]["end"][:2], (0.45, -0.2), atol=0.03)
