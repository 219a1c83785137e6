"""What is in view besides the objects: bins, cabinets, robots and people."""

from dataclasses import replace

import numpy as np
import pytest
from perception_rooms import BLUE, GREEN, TABLE, block, camera, numbers_of, put, shoot, three_things

import tutee
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import look_at, make_pose, transform, yaw_rotation
from tutee.perception.training import bodies
from tutee.perception.unposed_arm import without_unposed_arm
from tutee.robot.description import LINKS, skin
from tutee.robot.kinematics import Kinematics
from tutee.robot.limits import READY
from tutee.robot.settings import Settings
from tutee.shapes.render import Item

GREY = (0.6, 0.6, 0.6)


def solid(parts, pose):
    """For the renderer, whose poses cannot stretch."""
    meshes = (Mesh(transform(one.pose, one.mesh.vertices), one.mesh.faces) for one in parts)
    return [Item(mesh, pose, GREY) for mesh in meshes]


def panda(world_from_base):
    poses = world_from_base @ Kinematics(Settings()).links(np.array(READY))
    return [Item(skin(link), pose, (1, 1, 1)) for link, pose in zip(LINKS, poses, strict=True)]


def movable(scene):
    return [one.id for one in scene.objects if not one.fixed]


@pytest.mark.parametrize("seed", range(4))
def test_a_bin_is_fixed_and_what_lies_in_it_is_not(seed):
    walls, _ = bodies.bin_walls(np.random.default_rng(seed), np.array([0.14, 0.2]), 0.004)
    things = [put("can", 0, -0.08, z=0.004), put("apple", -0.02, 0.08, GREEN, z=0.004)]
    shot = shoot([*things, *solid([walls], make_pose())], camera(75, distance=0.7))
    scene = tutee.segment(shot.frame)
    numbers = numbers_of(scene, shot.truth)
    assert movable(scene) == [numbers[1], numbers[2]]


def test_a_small_cabinet_is_fixed_with_its_handles_and_bears_a_can():
    handles = [put(block(0.04, 0.1, 0.012), 0.12, 0, GREY, z) for z in (0.04, 0.11, 0.18)]
    items = [put("can", 0, 0, z=0.22), put(block(0.2, 0.26, 0.22), 0, 0, GREY), *handles]
    shot = shoot(items, camera(40, 25))
    scene = tutee.segment(shot.frame)
    numbers = numbers_of(scene, shot.truth)
    assert movable(scene) == [numbers[1]] and numbers[2]


@pytest.mark.parametrize("who", ["robot", "person"])
def test_a_robot_or_a_person_at_the_table_is_no_object(who):
    if who == "robot":
        others = panda(make_pose(yaw_rotation(0.3), (-0.38, -0.1, 0)))
    else:
        person = bodies.person(np.random.default_rng(1), 0.4)
        others = solid(person.parts, make_pose(position=(-0.7, 0, 0)))
    shot = shoot([*three_things(), *others], camera(35, distance=1.1), (TABLE,))
    scene = tutee.segment(shot.frame)
    assert np.count_nonzero(shot.truth > 3) > 5000
    assert len(scene.objects) == 3 and not scene.labels[shot.truth > 3].any()


def test_a_cloth_full_of_holes_is_a_table():
    shot = shoot(three_things(), room=(TABLE,))
    holes = np.random.default_rng(0).random((80, 107)).repeat(6, 0).repeat(6, 1)[:, :640] < 0.55
    frame = replace(shot.frame, depth=shot.frame.depth * ~(holes & (shot.truth == 0)))
    assert numbers_of(tutee.segment(frame), shot.truth) == {1: 1, 2: 2, 3: 3}


def test_the_arm_is_taken_out_of_a_calibrated_recording_and_nothing_else():
    base, pose = make_pose(position=(-0.45, 0, 0)), look_at((0.9, 0.1, 0.6), (-0.2, 0, 0.2))
    tall = put(block(0.06, 0.06, 0.3), 0, 0.25, BLUE)
    shot = shoot([put("can", -0.15, -0.15), tall, *panda(base)], pose, (TABLE,))
    frame = replace(shot.frame, world_from_camera=pose)
    left = without_unposed_arm(frame, base).depth
    assert np.mean(left[shot.truth > 2] > 0) < 0.01
    things = np.isin(shot.truth, (1, 2))
    np.testing.assert_array_equal(left[things], frame.depth[things])
    bare = replace(shoot([tall], pose, (TABLE,)).frame, world_from_camera=pose)
    assert without_unposed_arm(bare, base) is bare
