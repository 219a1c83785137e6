import numpy as np
import pytest

from tutee.agent.cell import open_sim
from tutee.formats.scene_file import SceneFile
from tutee.sim.arranging import Arranger

OBJECTS = [
    {"name": "bowl", "category": "bowl", "seed": 2, "at": (0.55, 0.15)},
    {"name": "lemon", "category": "lemon", "at": (0.5, -0.2)},
]


@pytest.fixture
def cell():
    return open_sim(SceneFile.model_validate({"objects": OBJECTS}))


def centres(cell):
    return {name: body.pose[:3, 3] for name, body in cell.simulation.world.true_bodies().items()}


def test_an_object_stops_at_another_lands_in_it_and_then_rides_along(cell):
    arranger, world, first = Arranger(cell.simulation), cell.simulation.world, centres(cell)
    radius = world.true_bodies()["bowl"].size[0] / 2
    arranger.move("lemon", (0.05, 0.345 - radius))
    assert world.footing("lemon")[1] == {None}
    assert np.allclose(centres(cell)["bowl"], first["bowl"], atol=0.003)

    arranger.move("lemon", tuple((first["bowl"] - centres(cell)["lemon"])[:2]))
    arranger.move("bowl", (0, -0.3))
    assert world.footing("lemon")[1] == {"bowl"}
    assert centres(cell)["lemon"][1] == pytest.approx(-0.15, abs=0.03)

    arranger.move("bowl", (9, 0))
    assert 0.95 < centres(cell)["bowl"][0] <= 1.005


def test_objects_come_and_go_and_the_others_keep_their_numbers(cell, tmp_path):
    arranger, first = Arranger(cell.simulation), centres(cell)

    def seen():
        return {arranger.name_at(one.cloud.points): one.id for one in cell.look().objects}

    numbers = seen()
    arranger.add("can")
    assert seen() == {**numbers, "can 1": 3}
    arranger.remove("bowl")
    assert seen() == {"lemon": numbers["lemon"], "can 1": 3}
    cell.simulation.save(tmp_path / "saved.yaml")
    assert [*open_sim(tmp_path / "saved.yaml").simulation.world.bodies] == ["lemon", "can 1"]

    arranger.put_back()
    assert seen() == {**numbers, "can 1": 3}
    assert np.allclose(centres(cell)["bowl"], first["bowl"], atol=0.003)
    assert cell.rig.at_home() and cell.true_poses()["referee"]["toppled"] == []
