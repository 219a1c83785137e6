"""The touch that ends a first day measures the true error, and harms nothing."""

from dataclasses import replace

import numpy as np
import pytest
from placing_tables import block, harm, reason_of

from tutee.agent.cell import open_sim
from tutee.formats.scene_file import CameraEntry
from tutee.motion.confirmed_arm import ConfirmedArm
from tutee.motion.table_touch import touch_table
from tutee.sim.physics import SIM_SETTINGS
from tutee.sim.simulation import Simulation


def test_it_finds_fingers_that_are_longer_than_the_settings_say():
    unsaid = 0.015
    true = replace(SIM_SETTINGS, finger_extension=unsaid)
    camera = CameraEntry(width=320, height=240)
    cell = open_sim(Simulation.of([block("block", (0.5, 0.0))], true, camera=camera))
    rig, answers = ConfirmedArm(cell.arm, cell.eyes, SIM_SETTINGS), [False, True]
    rig.agrees = lambda _: answers.pop(0)
    assert reason_of(touch_table, rig) == "needs_confirmation"
    assert rig.at_home() and rig.state().width > 0.07

    touched = touch_table(rig)
    assert touched.height_error == pytest.approx(unsaid, abs=0.002)
    assert np.linalg.norm(touched.point[:2] - (0.5, 0)) > 0.13
    assert rig.at_home() and not harm(cell)
