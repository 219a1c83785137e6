"""A stop at any instant is safe, and the next request finishes the job."""

import numpy as np
import pytest
from placing_tables import block, centre, harm, reason_of, shaped, table

import tutee
from tutee.formats.scene_file import Rough

SPOT = (0.52, -0.12)


def begin():
    props = shaped("can", (0.5, 0.12)), block("other", (0.62, 0.15))
    cell, world, _ = table(*props, rough=Rough(seed=2))
    return cell, world, tutee.Agent().find_object(cell.look(), "@0.5,0.12").id


@pytest.fixture(scope="module")
def duration(tmp_path_factory):
    cell, world, can = begin()
    began = world.time
    agent = tutee.Agent(tmp_path_factory.mktemp("memory"))
    agent.place(cell, can, "at", SPOT)
    return world.time - began - 0.3


@pytest.mark.parametrize("instant", range(50))
def test_the_next_request_backs_off_looks_and_completes(duration, instant):
    agent, (cell, world, can) = tutee.Agent(), begin()
    due = world.time + duration * (instant + np.random.default_rng(instant).random()) / 50
    world.watchers.append(lambda: world.time >= due and cell.rig.stop())
    assert reason_of(agent.place, cell, can, "at", SPOT) == "stopped"
    world.watchers.pop()
    if instant % 2:  # as on the page: one plan is shown and confirmed
        agent.carry_out(cell, agent.plan_place(cell, can, "at", SPOT), retry=False)
    else:
        agent.place(cell, can, "at", SPOT)
    assert np.allclose(centre(world, "can")[:2], SPOT, atol=0.02)
    assert np.allclose(centre(world, "other")[:2], (0.62, 0.15), atol=0.002)
    assert cell.rig.at_home() and not world.drive.gripping and not harm(cell)
