from dataclasses import replace

import numpy as np
import pytest
from grasping_scenes import box, find_grasps

from tutee.bench.graspable import is_graspable
from tutee.bench.grasps.trial import LiftScene
from tutee.bench.tables import scatter, specimens
from tutee.formats.scene_file import CameraEntry
from tutee.geometry.poses import make_pose, transform
from tutee.sim.props import make_prop


def test_graspable_means_that_the_hand_lifts_it():
    assert is_graspable(box(0.1, 0.05, 0.06))
    assert not is_graspable(box(0.1, 0.1, 0.06))


def test_scattered_objects_keep_apart():
    props = scatter(specimens(None)[:5], np.random.default_rng(0))
    corners = [transform(prop.pose, prop.mesh.vertices)[:, :2] for prop in props]
    for index, first in enumerate(corners):
        for second in corners[:index]:
            assert np.linalg.norm(first[::5, None] - second[::5], axis=2).min() > 0.005


@pytest.fixture(scope="module")
def table():
    return LiftScene([make_prop("0", box(0.1, 0.04, 0.05), (0.5, 0))], CameraEntry(), 0)


def test_a_40_mm_box_estimated_at_33_mm_is_held(table):
    grasp = find_grasps(table.scene, 1)[0]
    underestimated = replace(grasp, width=0.033, opening=grasp.opening - (grasp.width - 0.033))
    outcome = table.lift_once(0, 1, [underestimated])
    assert not outcome.failure
    assert outcome.turn_deg < 6


def test_fingers_that_close_on_nothing_are_a_miss(table):
    grasp = find_grasps(table.scene, 1)[0]
    above = make_pose(position=(0, 0, 0.08)) @ grasp.world_from_tcp
    assert table.lift_once(0, 1, [replace(grasp, world_from_tcp=above)]).failure == "missed_grasp"
