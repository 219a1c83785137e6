"""Sights that one view easily gets wrong."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from perception_rooms import BLUE, GREEN, RED, TABLE, YELLOW, Watched, block, camera, put

import tutee
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import make_pose, rotation_from_vector, yaw_rotation
from tutee.shapes.generators import solids
from tutee.shapes.library import generate
from tutee.shapes.render import render
from tutee.shapes.sensor import StereoSensor


def turned(*outline):
    """A round solid, from its radius at each height."""
    solid = trimesh.creation.revolve([(0, 0), *outline, (0, outline[-1][1])], sections=40)
    return Mesh(np.array(solid.vertices), np.array(solid.faces)).centred()


@pytest.mark.parametrize("seed", range(6))
def test_a_stereo_cameras_waves_on_a_tilted_table_are_no_objects(seed):
    table = Watched(seed)
    table.calibrated = make_pose(rotation_from_vector((0.012, -0.012, 0))) @ table.calibrated
    world, numbers = table.look(put("can", 0, 0.2), put(block(0.15, 0.02, 0.012), 0, -0.2))
    assert sorted(numbers) == list(world.entities) == [1, 2]


@pytest.mark.parametrize("stereo", [True, False])
@pytest.mark.parametrize("way", [(1, 0, 0), (0, 1, 0), (0, 0, 1)])
def test_flush_blocks_of_different_colours_are_apart(way, stereo):
    steps = np.arange(3)[:, None] * (yaw_rotation(0.3) @ way) * 0.04
    cubes = [
        put(block(0.04, 0.04, 0.04), x, y, color, z, yaw=0.3)
        for (x, y, z), color in zip(steps, (RED, (1, 1, 1), GREEN), strict=True)
    ]
    world, numbers = Watched(stereo=stereo).look(*cubes)
    assert [world.entity(number).color for number in numbers] == ["red", "white", "green"]
    for number, cube in zip(numbers, cubes, strict=True):
        assert np.linalg.norm(world.entity(number).shape.centre - cube.pose[:3, 3]) < 0.007


def test_a_label_a_lid_or_a_cap_of_another_colour_is_no_object():
    band, box = turned((0.033, 0), (0.033, 0.035)), block(0.06, 0.09, 0.1)
    can = [put(band, 0, -0.25, color, 0.035 * i) for i, color in enumerate((RED, YELLOW, BLUE))]
    labelled = [put(box, 0, 0), put(block(0.001, 0.05, 0.05), 0.03, 0, GREEN, 0.025)]
    lidded = [put(box, 0, 0.25), put(block(0.06, 0.09, 0.002), 0, 0.25, BLUE, 0.1)]
    assert len(Watched().look(*can, *labelled, *lidded)[0].objects) == 3


@pytest.mark.parametrize("yaw", np.radians([0, 70, 140, 200, 290]))
def test_a_pan_is_one_object_with_its_centre_on_the_handles_line(yaw):
    pan = put("pan", 0, 0, yaw=yaw)
    (seen,) = Watched().look(pan)[0].objects
    assert np.linalg.norm((seen.shape.centre - pan.pose[:3, 3])[:2]) < 0.012


def test_a_raised_handle_whose_root_gives_no_depth_belongs_to_its_pot():
    handle = put(block(0.025, 0.13, 0.012), 0, 0.165, (0.1, 0.1, 0.1), z=0.05)
    assert len(Watched().look(put(turned((0.08, 0), (0.08, 0.06)), 0, 0), handle)[0].objects) == 1
    lying = replace(handle, pose=make_pose(position=(0, 0.165, 0.006)))
    assert len(Watched().look(put(turned((0.08, 0), (0.08, 0.06)), 0, 0), lying)[0].objects) == 2


@pytest.mark.parametrize("stereo", [True, False])
def test_a_narrow_closed_top_over_a_wide_foot_is_no_evidence_of_upright(stereo):
    tapered = turned((0.04, 0), (0.03, 0.09))
    lipped = turned((0.039, 0), (0.039, 0.006), (0.034, 0.008), (0.033, 0.066), (0.03, 0.07))
    can = turned((0.033, 0), (0.033, 0.1))
    things = (put(mesh, 0.1, y) for mesh, y in ((tapered, -0.2), (lipped, 0), (can, 0.2)))
    world, numbers = Watched(stereo=stereo).look(*things)
    upright = [np.mean(world.entity(one).estimate.poses[:, 2, 2] > 0.8) for one in numbers]
    assert max(upright[:2]) < 0.5 and upright[2] > 0.8


@pytest.mark.parametrize("stereo", [True, False])
@pytest.mark.parametrize("variant", range(3))
def test_a_wineglass_is_whole(variant, stereo):
    assert (
        len(Watched(stereo=stereo).look(put(generate("wineglass", variant), 0, 0))[0].objects) == 1
    )


@pytest.mark.parametrize("stereo", [True, False])
@pytest.mark.parametrize("wall", [0.003, 0.007])
def test_a_shallow_tray_is_a_container(wall, stereo):
    inside = solids.block([0.24 - 2 * wall, 0.16 - 2 * wall, 0.1], 0.005).translate((0, 0, wall))
    tray = solids.to_mesh(solids.block([0.24, 0.16, 0.015], 0.003) - inside).centred()
    (seen,) = Watched(stereo=stereo).look(put(tray, 0, 0, yaw=0.5))[0].objects
    assert seen.hollow and not seen.fixed


@pytest.mark.parametrize("seed", range(3))
def test_the_ragged_edge_of_a_can_in_a_fine_image_is_no_object(seed):
    lens, rng = Intrinsics.from_fov(1280, 720, 69), np.random.default_rng(seed)
    cans = [put(generate("can", n), 0.1 * seed - 0.1, 0.2 * n - 0.2) for n in range(3)]
    view = render([*cans, TABLE], lens, camera(30 + 12 * seed))
    frame = Frame(StereoSensor(lens, rng, 1.0).read(view.depth), lens, view.color)
    assert len(tutee.segment(frame).objects) == 3
