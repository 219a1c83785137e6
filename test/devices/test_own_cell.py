"""A cell of a user's own classes is checked, watched, confirmed and stopped as any other."""

import numpy as np
from own_devices import devices
from placing_tables import block, centre

import tutee

FAST = tutee.Settings(speed=0.6)
BLOCK = block("block", (0.5, -0.1))


def test_it_places_once_confirmed_and_waits_for_a_hand_in_its_way(tmp_path):
    simulation, camera, arm = devices(BLOCK, events=[{"when": "carrying", "person": "path"}])
    asked = []

    def agree(words):
        asked.append((words, arm.started))
        return True

    cell = tutee.open_cell(cameras=[camera], arm=arm, settings=FAST, confirm=agree)
    tutee.Agent(tmp_path).place(cell, "@0.5,-0.1", "at", (0.45, 0.2))
    assert np.allclose(centre(simulation.world, "block")[:2], (0.45, 0.2), atol=0.01)
    assert "would go to 0.45,0.20" in asked[0][0] and asked[0][1] == 0
    ruling = simulation.referee.ruling()
    assert ruling["person_n"] == ruling["reflexes"] == 0 and ruling["fall_mm"] < 2
