"""The world over several looks, through a stereo camera."""

from dataclasses import replace

import numpy as np
import pytest
from perception_rooms import BLUE, GREEN, RED, YELLOW, Watched, block, put

from tutee.geometry.poses import make_pose, motion_about, rotation_from_vector, yaw_rotation
from tutee.grasping.judge import Judge

CUBE = block(0.05, 0.05, 0.05)
SCREEN = put(block(0.03, 0.3, 0.3), 0.13, 0, YELLOW)


def carried(item, x, y, z=0.0, yaw=0.0):
    """The item afterwards, and its motion."""
    here = item.pose[:3, 3]
    motion = motion_about(here, yaw_rotation(yaw), np.array([x, y, here[2] + z]))
    return replace(item, pose=motion @ item.pose), motion


def off_by(entity, item):
    return np.linalg.norm((entity.shape.centre - item.pose[:3, 3])[:2])


def test_what_is_hidden_stays_and_what_left_goes():
    table, can, cube = Watched(), put("can", 0, 0), put(CUBE, 0, 0.3, GREEN)
    first, (a, b) = table.look(can, cube)
    world, _ = table.look(can, SCREEN)
    assert [(one.id, one.evidence) for one in world.hidden] == [(a, 0)]
    assert b not in world.entities
    assert world.terrain.gaps(np.array([0, 0, 0.03])) < 0
    world, numbers = table.look(can, cube)
    assert numbers == [a, b] and not world.hidden
    assert world.entity(a).belief is first.entity(a).belief


def test_a_flat_thing_that_left_goes_too():
    table = Watched(stereo=False)
    _, (card, _) = table.look(put(block(0.1, 0.07, 0.007), 0, 0), put(CUBE, 0, 0.3))
    assert card and card not in table.look(put(CUBE, 0, 0.3))[0].entities


def test_a_glimpse_keeps_the_fuller_shape_and_a_fuller_view_replaces_a_glimpse():
    box, screen = put(block(0.06, 0.2, 0.06), 0, 0.15), SCREEN
    table = Watched()
    world, (number, _) = table.look(box, screen)
    assert world.entity(number).size[0] < 0.14
    full, _ = table.look(box)
    assert off_by(full.entity(number), box) < 0.005
    world, _ = table.look(box, screen)
    assert world.entity(number).belief is full.entity(number).belief
    assert world.entity(number).size[0] > 0.19 and 0.2 < world.entity(number).evidence < 0.75
    assert Judge(world, number).solid.density is full.solid_of(number).density


@pytest.mark.parametrize("seed", range(4))
def test_a_placed_object_is_found_where_it_is_and_not_where_the_arm_says(seed):
    rng = np.random.default_rng(seed)
    table, thing = Watched(seed), put(["mug", "bottle", "bowl", "box"][seed], 0, -0.25, yaw=1.0)
    before, (number,) = table.look(thing)
    placed, motion = carried(thing, 0.05, 0.15, yaw=rng.uniform(-3, 3))
    table.tracker.moved(number, make_pose(position=(0.012, -0.012, -0.004)) @ motion)
    world, numbers = table.look(placed)
    expected = before.entity(number).shape.moved(motion).centre
    assert numbers == [number] and world.entity(number).evidence > 0.7
    assert np.linalg.norm(world.entity(number).shape.centre - expected) < 0.008
    assert world.entity(number).shape.base >= 0


def test_one_that_fell_over_is_seen_as_it_lies():
    table, box = Watched(), put(block(0.04, 0.05, 0.15), 0, -0.2)
    _, (number,) = table.look(box)
    table.tracker.moved(number, carried(box, 0, 0.1)[1])
    lying = replace(box, pose=make_pose(rotation_from_vector((np.pi / 2, 0, 0)), (0, 0.15, 0.025)))
    world, numbers = table.look(lying)
    assert numbers == [number] and world.entity(number).shape.top < 0.06


def test_remembered_shapes_part_flush_twins_and_join_two_ends():
    table, one, other = Watched(), put(CUBE, 0, -0.2), put(CUBE, 0, 0.1)
    _, numbers = table.look(one, other)
    one, motion = carried(one, 0, 0.05)
    assert len(Watched().look(one, other)[0].objects) == 1
    table.tracker.moved(numbers[0], motion)
    world, again = table.look(one, other)
    assert again == numbers and off_by(world.entity(numbers[0]), one) < 0.005

    table, screen = Watched(), put(block(0.03, 0.2, 0.3), 0.13, 0, YELLOW)
    dumbbell = [
        put(block(0.05, 0.3, 0.04), 0, 0),
        put(CUBE, 0, -0.17),
        put(block(0.05, 0.05, 0.04), 0, 0.17),
    ]
    _, (number, *_) = table.look(*dumbbell)
    assert len(Watched().look(*dumbbell, screen)[0].objects) == 3
    world, _ = table.look(*dumbbell, screen)
    assert len(world.entities) == 2 and world.entity(number).size[0] > 0.35


def test_what_a_person_stacks_on_its_twin_is_not_part_of_it():
    table = Watched()
    _, (lower, upper) = table.look(put(CUBE, 0, 0), put(CUBE, 0, 0.2))
    world, numbers = table.look(put(CUBE, 0, 0), put(CUBE, 0, 0, z=0.05))
    assert numbers == [lower, upper] and world.support_of(upper) == lower


def test_blocks_of_two_colours_that_a_person_swaps_keep_their_numbers():
    table = Watched()
    _, numbers = table.look(put(CUBE, 0, 0, RED), put(CUBE, 0, 0.2, BLUE))
    assert table.look(put(CUBE, 0, 0.2, RED), put(CUBE, 0, 0, BLUE))[1] == numbers


@pytest.mark.parametrize("by_the_arm", [True, False])
def test_what_is_hidden_in_a_container_goes_with_it(by_the_arm):
    table, mug, die = Watched(), put("mug", 0, -0.2), put(block(0.025, 0.025, 0.025), 0, 0, BLUE)
    _, (holder, number) = table.look(mug, die)
    x, y, _ = table.world.entity(holder).hollow.rim.mean(axis=0)
    die, motion = carried(die, x + 0.01, y, 0.006)
    table.tracker.moved(number, motion)
    world, _ = table.look(mug, die)
    assert not world.entity(number).in_view and world.container_of(number) == holder
    mug, motion = carried(mug, 0, 0.2)
    if by_the_arm:
        table.look(holding=True)
        table.tracker.moved(holder, motion)
    world, _ = table.look(mug, replace(die, pose=motion @ die.pose))
    assert world.contents_of(holder) == [number]


def test_a_twin_that_the_held_object_hid_does_not_get_its_number():
    table, small = Watched(), put(block(0.05, 0.06, 0.09), -0.06, 0)
    _, (front, behind) = table.look(put(block(0.05, 0.08, 0.17), 0, 0), small)
    assert behind is None
    world, (behind,) = table.look(small, holding=True)
    assert behind != front and front not in world.entities


def test_an_untouched_stack_does_not_drift():
    table, stack = Watched(), [put(CUBE, 0, 0, RED), put(CUBE, 0, 0, GREEN, z=0.05)]
    first, (lower, upper) = table.look(*stack)
    for _ in range(6):
        world, _ = table.look(*stack)
    assert world.support_of(upper) == lower and world.entity(lower).hollow is None
    assert world.entity(upper).shape.base == first.entity(upper).shape.base


@pytest.mark.parametrize("seed", range(6))
def test_a_tower_built_by_hand_is_known_level_by_level(seed):
    rng = np.random.default_rng(seed)
    colors = rng.permutation([RED, GREEN, BLUE, YELLOW])
    blocks = [
        put(block(side, side, 0.035), 0, 0.14 * at - 0.2, tuple(colors[at]))
        for at, side in enumerate((0.07, 0.057, 0.046, 0.037))
    ]
    table = Watched()
    _, numbers = table.look(*blocks)
    tower = [
        carried(one, *rng.normal((0.15, 0), 0.003), 0.035 * at, rng.uniform(0, 3))[0]
        for at, one in enumerate(blocks)
    ]
    world, _ = table.look(*tower)
    assert [world.support_of(number) for number in numbers] == [None, *numbers[:-1]]
    assert max(off_by(world.entity(n), one) for n, one in zip(numbers, tower, strict=True)) < 0.01


def test_a_tall_thing_that_moved_is_no_tower_of_its_like():
    cubes = [put(CUBE, 0, y, RED) for y in (-0.2, 0.2)]
    tall, table = put(block(0.05, 0.05, 0.1), 0, 0, RED), Watched()
    _, (*_, number) = table.look(*cubes, tall)
    world, _ = table.look(carried(tall, 0.15, 0.1)[0])
    assert [*world.entities] == [number]
