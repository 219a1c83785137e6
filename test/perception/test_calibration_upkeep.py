from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from placing_tables import block, centre

import tutee
from tutee.agent.cell import open_sim
from tutee.errors import BadInput, CannotDo
from tutee.formats.scene_file import CameraEntry, Rough
from tutee.geometry.poses import invert, make_pose, rotation_from_vector, transform
from tutee.robot.settings import Settings
from tutee.shapes.render import render
from tutee.sim.calibration import hand_error, hover
from tutee.sim.devices import SimCamera
from tutee.sim.person import hand_pose
from tutee.sim.roughness import calibration_error
from tutee.sim.simulation import Simulation
from tutee.world.viewpoint import Viewpoint

OVER_THE_BLOCK = np.array([0.5, 0.1, 0.18])
BLIND_TO_THE_BASE = CameraEntry(at=(0.5, -0.9, 0.8), look_at=(0.62, 0, 0.1), fov_deg=45)


def rough_cell(seed=0, mm=10, deg=1, *props, camera=None):
    rough = Rough(seed=seed, calibration_mm=mm, calibration_deg=deg, tilt_deg=1)
    props = props or [block("block", (0.5, 0.1))]
    sim = Simulation.of(props, Settings(), rough=rough, camera=camera)
    return sim, Viewpoint(sim.camera, sim.world.drive.state, sim.world.settings)


def world_from_truth(sim, frame):
    return frame.world_from_camera @ invert(sim.camera.world_from_camera)


def bump(sim, turn=(0, 0, 0), shift=(0, 0, 0)):
    motion = make_pose(rotation_from_vector(np.radians(turn)), shift)
    sim.camera.world_from_camera = sim.camera.world_from_camera @ motion


def refusal(call):
    with pytest.raises(CannotDo, match="tutee calibrate") as caught:
        call()
    return caught.value.reason


@pytest.mark.parametrize("camera", [None, BLIND_TO_THE_BASE])
@pytest.mark.parametrize("seed", range(20, 23))
def test_the_table_is_level_and_one_glance_finds_the_hand(seed, camera):
    sim, eyes = rough_cell(seed, camera=camera)
    looked, _ = eyes.look()
    corners = np.array([(x, y, 0.0) for x in (0.35, 0.7) for y in (-0.3, 0.3)])
    assert np.abs(transform(world_from_truth(sim, looked), corners)[:, 2]).max() < 0.001
    hover(sim, OVER_THE_BLOCK)
    glanced = eyes.glance()
    assert hand_error(sim, glanced) < 0.0035 < hand_error(sim, sim.camera.capture())
    assert np.array_equal(glanced.world_from_camera, looked.world_from_camera)

    again, new_from_old = eyes.look()
    carried = (np.eye(4) if new_from_old is None else new_from_old) @ looked.world_from_camera
    assert np.allclose(carried, again.world_from_camera)
    at = centre(sim.world, "block")
    assert np.linalg.norm(transform(world_from_truth(sim, again), at) - at) < 0.004


@pytest.mark.parametrize("clutter", ["load", "person", "neighbours"])
def test_what_is_near_the_hand_does_not_mislead_it(clutter):
    tall = [block(f"post{y}", (0.56, y), (0.03, 0.05, 0.22)) for y in (0.04, 0.17)]
    load = block("block", (0.5, 0.1), (0.15, 0.06, 0.12))
    sim, eyes = rough_cell(24, 10, 1, *(tall if clutter == "neighbours" else [load]))
    eyes.look()
    hover(sim, np.array([0.5, 0.1, 0.11]) if clutter == "load" else OVER_THE_BLOCK)
    if clutter == "person":
        sim.world.person.reach_to(hand_pose(np.array([0.62, 0.13, 0.3]), (1.2, 0)))
    assert hand_error(sim, eyes.glance()) < 0.0035


@pytest.mark.parametrize("camera", [None, BLIND_TO_THE_BASE])
@pytest.mark.parametrize("seed", [25, 26])
def test_a_moving_arm_that_was_never_measured_is_still_masked(seed, camera):
    sim, _ = rough_cell(seed, camera=camera)
    reports = [sim.world.drive.state()] * 2
    eyes = Viewpoint(sim.camera, reports.pop, sim.world.settings)
    eyes.look()
    hover(sim, np.array([0.5, -0.1, 0.18]))
    before = sim.world.drive.state()
    hover(sim, np.array([0.5, -0.02, 0.2]))
    shown, lens = sim.world.items(), sim.camera.intrinsics.decimated(4)
    robot = render(shown, lens, sim.camera.world_from_camera).ids >= len(shown) - 11
    after = replace(before, joints=2 * sim.world.drive.state().joints - before.joints)
    reports += [after, before]
    glimpsed = eyes.glimpse()
    assert robot.sum() > 300 and not glimpsed.depth[robot].any()
    assert (glimpsed.depth > 0).mean() > 0.5


@pytest.mark.parametrize(("mm", "deg"), [(35, 0), (0, 3.5), (30, 5), (120, 1)])
def test_a_large_error_stops_motion_until_it_is_calibrated_again(mm, deg):
    sim, eyes = rough_cell(27, mm, deg)
    eyes.look()
    hover(sim, OVER_THE_BLOCK)
    assert refusal(eyes.glance) == refusal(eyes.glimpse) == "bad_calibration"
    assert eyes.look()[0].depth.any()
    sim.camera.calibrated = sim.camera.calibrated @ invert(calibration_error(sim.world.rough))
    assert hand_error(sim, eyes.glance()) < 0.0035


@pytest.mark.parametrize("turn", [(0.8, 0, 0), (0, 0.8, 0)])
def test_a_nudged_camera_ends_the_plan_and_is_then_corrected(turn):
    sim, eyes = rough_cell(28, 5, 0.5)
    eyes.look()
    hover(sim, OVER_THE_BLOCK)
    bump(sim, turn)
    assert refusal(eyes.glance) == "camera_moved"
    frame, _ = eyes.look()
    assert hand_error(sim, eyes.glance()) < 0.0035
    block_seen = transform(world_from_truth(sim, frame), centre(sim.world, "block"))
    assert np.linalg.norm(block_seen - centre(sim.world, "block")) < 0.004


@pytest.mark.parametrize("turn", [(0, 4, 0), (-3, 0, 0)])
def test_a_camera_that_is_knocked_while_the_arm_moves_is_named_as_the_cause(turn):
    sim, _ = rough_cell(29, 5, 0.5)
    cell, began = open_sim(sim), sim.world.time

    def knock():
        if sim.world.time > began + 1.5:
            sim.world.watchers.remove(knock)
            bump(sim, turn)

    sim.world.watchers.append(knock)
    assert refusal(lambda: tutee.Agent().place(cell, 1, "at", "0.5,-0.2")) == "bad_calibration"
    assert np.allclose(centre(sim.world, "block")[:2], (0.5, 0.1), atol=0.002)


def test_a_mounting_plate_that_nobody_mentioned_is_found():
    rough = Rough(seed=33)
    sim = Simulation.of([block("block", (0.5, 0.1))], Settings(base_height=0.02), rough=rough)
    sim.camera.calibrated = make_pose(position=(0, 0, -0.02)) @ sim.camera.calibrated
    eyes = Viewpoint(sim.camera, sim.world.drive.state, Settings())
    eyes.look()
    hover(sim, OVER_THE_BLOCK)
    frame = eyes.glance()
    assert hand_error(sim, frame) < 0.0035 and frame.world_from_base[2, 3] > 0.014


def test_a_placement_is_refused_before_anything_moves_but_looking_still_works():
    sim, _ = rough_cell(27, 60, 0)
    cell, home = open_sim(sim), sim.world.drive.state().joints
    assert cell.look().objects
    assert refusal(lambda: tutee.Agent().place(cell, 1, "at", "0.5,-0.2")) == "bad_calibration"
    assert np.allclose(sim.world.drive.state().joints, home, atol=0.002)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda depth: depth[::2, ::2], "size_mismatch"),
        (lambda depth: (1000 * depth).astype(np.uint16), "bad_frame"),
        (lambda depth: 1000 * depth, "unknown_unit"),
    ],
)
def test_a_spoiled_frame_is_not_blamed_on_the_calibration(spoil, reason):
    sim, _ = rough_cell()
    frame = sim.camera.capture()
    camera = SimpleNamespace(capture=lambda: replace(frame, depth=spoil(frame.depth)))
    with pytest.raises(BadInput) as caught:
        Viewpoint(camera, sim.world.drive.state, sim.world.settings).glance()
    assert caught.value.reason == reason


@pytest.mark.parametrize("seed", range(30, 33))
def test_a_camera_on_the_wrist_is_corrected_by_the_fingers_and_the_table(seed):
    sim, _ = rough_cell(seed)
    beside = CameraEntry(wrist=True, at=(0.08, 0, -0.14), look_at=(0, 0, 0.17), fov_deg=75)
    sim.cameras = [SimCamera(sim.world, beside)]
    eyes = Viewpoint(sim.camera, sim.world.drive.state, sim.world.settings)
    hover(sim, np.array([0.45, 0.0, 0.45]))
    looked = world_from_truth(sim, eyes.look()[0])
    hover(sim, OVER_THE_BLOCK, yaw=1.0)
    glanced = eyes.glance()
    at = centre(sim.world, "block")
    assert hand_error(sim, glanced) < 0.0035
    assert np.linalg.norm(transform(world_from_truth(sim, glanced) - looked, at)) < 0.005
