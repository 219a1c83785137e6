"""What is free, what bears what, and what may be a glass."""

import numpy as np
import pytest
from perception_rooms import BLUE, GREEN, RED, YELLOW, Watched, block, put

import tutee
from tutee.geometry.poses import make_pose
from tutee.goals.facts import Fact
from tutee.goals.judging import FactJudge
from tutee.grasping.judge import Judge
from tutee.grasping.search import search
from tutee.shapes.library import generate
from tutee.world.terrain import NO_DEPTH
from tutee.world.world import Occupancy, World

CUBE = block(0.04, 0.04, 0.04)
ARM = put(block(0.1, 0.2, 0.1), 0.25, 0, z=0.25)


def test_space_is_free_occupied_or_unknown():
    table, wall = Watched(), put(block(0.03, 0.2, 0.2), 0, 0)
    world, (number,) = table.look(wall)
    points = np.array([[0.1, 0, 0.03], [0, 0, 0.1], [-0.1, 0, 0.03], [-0.1, 0, 0.3], [0, 1, 0.03]])
    free, occupied, unknown = Occupancy
    assert world.occupancy(points).tolist() == [free, occupied, unknown, free, unknown]
    assert world.unseen(points).tolist() == [False, False, True, True, True]
    assert world.moved(number, make_pose(position=(0, 0.3, 0))).occupancy(points[1]) == free
    table.look()
    assert table.look(wall)[0].occupancy(points[2]) == free


@pytest.mark.parametrize("stereo", [True, False])
@pytest.mark.parametrize("category", ["wineglass", "cup", "bottle"])
def test_all_of_a_glass_lies_in_unknown_space_also_behind_the_arm(category, stereo):
    table, glass = Watched(stereo=stereo), put(category, 0, 0)
    points = glass.mesh.vertices + glass.pose[:3, 3]
    for arm in ([], [ARM]):
        world, _ = table.look(put("can", 0, 0.3), clear=[glass], arm=arm)
        assert (world.terrain.only(NO_DEPTH).gaps(points, 0.01, 0.01) < 0).all()
        assert world.occupancy(np.array([0, 0, 0.04])) == Occupancy.UNKNOWN
        assert world.terrain.gaps(np.array([[0.15, 0, 0.01], [0, 0.12, 0.01]])).min() > 0
    assert NO_DEPTH not in table.look(put("can", 0, 0.3))[0].terrain.bodies


def test_the_arm_and_stereo_shadows_are_no_glass():
    world, _ = Watched().look(
        put(block(0.05, 0.05, 0.3), 0.1, 0.25), put("bowl", 0, -0.3), arm=[ARM]
    )
    assert np.mean(world.frame.depth == 0) > 0.05 and NO_DEPTH not in world.terrain.bodies


def test_no_grasp_reaches_through_a_glass():
    cube, glass = put(CUBE, 0, 0), put(block(0.06, 0.06, 0.18), 0, 0.075)

    def hands_in_it(world):
        poses = np.array([grasp.world_from_tcp for grasp in search(Judge(world, 1))])
        palms = np.einsum("nij,kj->nki", poses, [[0, y, -0.06, 1] for y in (-0.08, 0, 0.08)])
        return (np.abs(palms[..., :3] - glass.pose[:3, 3]) < glass.mesh.size / 2).all(axis=2).sum()

    assert hands_in_it(Watched().look(cube)[0]) > 0
    assert hands_in_it(Watched().look(cube, clear=[glass])[0]) == 0


@pytest.mark.parametrize("name", ["uoc_0", "uoc_2", "thinkgrasp_3"])
def test_a_real_cameras_holes_are_no_glass(data, name):
    world = World.of(tutee.segment(tutee.read_frame(data / "frames" / name)))
    assert not len(world.surroundings.no_depth)


def test_stacks_bridges_and_neighbours():
    plank = put(block(0.04, 0.2, 0.025), 0, -0.2, YELLOW, z=0.04)
    stack = [put(CUBE, 0, 0.2, color, 0.04 * i) for i, color in enumerate((RED, GREEN, BLUE))]
    world, numbers = Watched().look(
        put(CUBE, 0, -0.27), put(CUBE, 0, -0.13), plank, *stack, put(CUBE, 0, 0.245, YELLOW)
    )
    left, right, plank, bottom, middle, top, beside = numbers
    assert world.standing_on(left) == world.standing_on(right) == [plank]
    supports = [world.support_of(one) for one in (bottom, middle, top, beside)]
    assert supports == [None, bottom, middle, None]
    assert world.carried_by(bottom) == [middle, top] and world.container_of(top) is None
    apart = world.moved(middle, make_pose(position=(0.1, 0, -0.04)))
    assert (apart.support_of(middle), apart.support_of(top)) == (None, middle)
    assert not apart.standing_on(bottom) and world.standing_on(bottom) == [middle]


@pytest.mark.parametrize("category", ["bowl", "mug", "tray", "plate", "pot"])
def test_a_container_has_its_floor_and_holds_what_is_imagined_in_it(category):
    holder = put(category, 0, -0.15)
    world, (number, cube) = Watched().look(holder, put(block(0.03, 0.03, 0.03), 0, 0.25, BLUE))
    hollow = world.entity(number).hollow
    assert hollow.rim_height == pytest.approx(holder.mesh.size[2], abs=0.006)
    middle = (hollow.rim.min(axis=0) + hollow.rim.max(axis=0)) / 2 * (1, 1, 0)
    floor = -world.terrain.gaps(middle)
    assert 0 < floor < 0.02
    assert -world.terrain.gaps(hollow.rim * (1, 1, 0), 0.005).max() > hollow.rim_height - 0.008
    assert world.container_of(cube) is None and world.entity(cube).hollow is None
    inside = world.moved(cube, make_pose(position=middle - (0, 0.25, -floor)))
    assert inside.support_of(cube) == inside.container_of(cube) == number
    assert inside.contents_of(number) == [cube] and not inside.standing_on(number)


def test_moving_a_container_keeps_its_contents_in_it(tmp_path):
    world, (bowl, cube) = Watched().look(put("bowl", 0, 0), put(CUBE, 0, 0, BLUE, z=0.01))
    judge, away = FactJudge(tutee.Agent(tmp_path).relation), make_pose(position=(0, 0.3, 0))
    facts = [Fact("in", cube, (bowl,))]
    assert judge.objective(world, bowl, facts).scores(away[None]) == 1
    assert judge.objective(world, cube, facts).scores(away[None]) < 0.5
    assert judge.score(world.moved(bowl, away), facts[0]) > 0.8


def test_what_lies_under_a_bowls_flare_is_not_in_it():
    bowl = generate("bowl")
    beside = put(block(0.025, 0.025, 0.025), bowl.size[0] / 2 + 0.005, 0, BLUE)
    world, (_, number) = Watched().look(put(bowl, 0, 0), beside)
    assert world.support_of(number) is None


def test_of_a_stereo_cameras_broad_shadows_only_a_black_tag_is_avoided(data):
    world = World.of(tutee.segment(tutee.read_frame(data / "frames/cleargrasp_80")))
    x, y, _ = world.surroundings.no_depth.T
    assert (x > 0.6).all() and (y > 0.2).all()  # behind the case, against the wall
