"""Picking and placing on, in and under furniture, and with a camera on the wrist."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from placing_tables import centre, harm, pointing_at

import tutee
from tutee.formats.scene_file import SceneFile
from tutee.geometry.poses import transform
from tutee.motion.intent import intent
from tutee.motion.space import Space
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings
from tutee.sim.calibration import hover
from tutee.sim.devices import mount_of
from tutee.world.terrain import Terrain

SMALL = {"width": 400, "height": 300}
WRIST = {"wrist": True, **SMALL}
SHELF = {
    "name": "shelf",
    "kind": "shelf",
    "at": [0.5, 0.35],
    "size": [0.2, 0.5, 0.3],
    "yaw_deg": -90,
}


@pytest.fixture
def agent(tmp_path):
    return tutee.Agent(tmp_path)


def cell_with(*at, fixtures=(), cameras=(SMALL,)):
    can = {"name": "can", "category": "can", "at": list(at)}
    scene = SceneFile(objects=[can], fixtures=list(fixtures), cameras=list(cameras))
    cell = tutee.open_sim(scene)
    return cell, cell.simulation.world


def test_from_a_bin_onto_a_platform(agent):
    fixtures = [
        {"name": "bin", "kind": "bin", "at": [0.5, -0.19], "size": [0.34, 0.3, 0.1]},
        {"name": "step", "kind": "platform", "at": [0.5, 0.2], "size": [0.3, 0.26, 0.15]},
    ]
    cell, world = cell_with(0.5, -0.19, fixtures=fixtures)
    standing = centre(world, "can")[2] - 0.01
    done = agent.place(cell, pointing_at(world, "can"), "at", (0.48, 0.2))
    assert done.plan.world.container_of(done.plan.step.moving) is not None
    np.testing.assert_allclose(centre(world, "can"), (0.48, 0.2, standing + 0.15), atol=0.01)
    assert done.world.entity(done.world.support_of(done.plan.step.moving)).fixed
    weight = done.world.solid_of(done.plan.step.moving).centre_of_mass
    assert weight[2] == pytest.approx(standing + 0.15, abs=0.02) and not harm(cell)


def test_a_can_is_taken_from_under_a_shelf(agent):
    cell, world = cell_with(0.5, 0.3, fixtures=[SHELF], cameras=[SMALL, WRIST])
    agent.place(cell, pointing_at(world, "can"), "at", (0.45, -0.1))
    np.testing.assert_allclose(centre(world, "can")[:2], (0.45, -0.1), atol=0.015)
    assert not harm(cell)


def test_the_wrist_looks_far_under_a_shelf_once_that_is_confirmed_before_it_gives_up(agent):
    cell, world = cell_with(0.5, 0.4, fixtures=[SHELF], cameras=[SMALL, WRIST])
    asked = []
    cell.confirm = lambda plan: asked.append(intent(plan))
    with pytest.raises(tutee.CannotDo, match="can reach no grasp"):
        agent.place(cell, pointing_at(world, "can"), "at", (0.45, -0.1))
    assert "another look" in asked[0] and not harm(cell)


def test_a_camera_on_the_wrist_is_enough(agent):
    cell, world = cell_with(0.5, 0.15, cameras=[WRIST])
    agent.place(cell, pointing_at(world, "can"), "at", (0.45, -0.15))
    np.testing.assert_allclose(centre(world, "can")[:2], (0.45, -0.15), atol=0.015)
    assert not harm(cell)
    hover(cell.simulation, np.array([0.45, -0.15, 0.2]))
    cell.simulation.camera.expose = partial(too_near, cell.simulation.camera.expose)
    assert [len(part) for part in (cell.look().objects, cell.look().hidden)] == [0, 1]
    cell.rig.home()
    assert cell.rig.at_home()


def too_near(expose, **options):
    frame = expose(**options)
    return replace(frame, depth=frame.depth * (frame.depth > 0.35))


def test_the_planner_knows_the_cameras_body():
    mount = mount_of(SceneFile(objects=[], camera=WRIST).camera)
    bare, home = Settings(), np.array([Settings().look_joints])
    lens = transform(Kinematics(bare).tcp(home[0]), mount[:3, 3])
    post = Terrain({1: lens[None] + (0.015, 0.075, 0.0)}, np.zeros(2))
    free = [
        bool(Space(post, settings, Kinematics(settings), 0.08).free(home, None)[0])
        for settings in (bare, bare.carrying(mount))
    ]
    assert free == [True, False]
