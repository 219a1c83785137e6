from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tutee.errors import CannotDo
from tutee.formats.scene_file import CameraEntry, SceneFile
from tutee.perception.calibration.fit import calibrate
from tutee.robot.kinematics import Kinematics
from tutee.robot.settings import Settings
from tutee.sim.calibration import posed_sightings, rehearse
from tutee.sim.simulation import Simulation


def cell(settings=None, **camera):
    return Simulation.load(
        SceneFile(objects=[], camera=CameraEntry(**camera)), settings or Settings()
    )


@pytest.fixture(scope="module")
def sightings():
    return posed_sightings(cell(width=320, height=240), 5)


@pytest.mark.parametrize("at", [(0.5, -1.1, 0.7), (0.5, 0.01, 1.5), (-0.3, 0.8, 0.9)])
def test_the_pose_is_found_from_any_side_and_under_a_raised_base(at):
    found, miss, turn = rehearse(cell(Settings(base_height=0.03), at=at, look_at=(0.4, 0, 0.1)), 6)
    assert miss < 0.005 and np.degrees(turn) < 0.5
    assert miss < 5 * found.position_error + 0.001


def test_the_command_reports_its_own_error_and_the_true_one(cli):
    Path("scene.yaml").write_text("objects:\n  - {name: box, category: box, at: [0.5, 0.1]}\n")
    reply = cli("calibrate", "--sim", "scene.yaml")
    assert 0 < reply["position_error"] < 0.005 and reply["true_position_error"] < 0.005
    assert cli("calibrate", status=2)["reason"] == "bad_usage"


@pytest.mark.parametrize("fault", ["frozen camera", "late joints", "too few"])
def test_views_that_cannot_fix_the_pose_are_refused(sightings, fault):
    spoiled = {
        "frozen camera": [replace(one, frame=sightings[0].frame) for one in sightings],
        "late joints": [
            replace(one, state=sightings[i - 1].state) for i, one in enumerate(sightings)
        ],
        "too few": sightings[:3],
    }
    with pytest.raises(CannotDo):
        calibrate(spoiled[fault], Kinematics(Settings()))
