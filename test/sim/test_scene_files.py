import numpy as np
import pytest
import trimesh

from tutee.errors import BadInput
from tutee.sim.simulation import Simulation


def load(folder, *objects):
    path = folder / "scene.yaml"
    path.write_text("objects:\n" + "".join(f"  - {{{entry}}}\n" for entry in objects))
    return Simulation.load(path)


@pytest.fixture
def folder(tmp_path):
    """With a mesh whose origin is far from its box."""
    (tmp_path / "my table").mkdir()
    brick = trimesh.creation.box((0.1, 0.06, 0.04)).apply_translation((0.3, 0.2, 0.5))
    brick.export(tmp_path / "my table" / "brick.ply")
    return tmp_path / "my table"


def test_true_poses_are_of_the_mesh_file(folder):
    world = load(folder, "name: a, mesh: brick.ply, at: [0.5, 0.1], yaw_deg: 90").world
    assert np.allclose(world.true_poses()["a"] @ (0.3, 0.2, 0.5, 1), (0.5, 0.1, 0.02, 1), atol=1e-3)


@pytest.mark.parametrize(
    "turn", ["[0, 0, 20]", "[90, 0, 0]", "[0, 90, 0]", "[30, -90, 10]", "[180, 0, 0]"]
)
def test_a_saved_scene_opens_elsewhere_as_it_was(folder, tmp_path, turn):
    first = load(
        folder,
        f"name: no, mesh: brick.ply, at: [0.5, 0.1], yaw_deg: 130, rpy_deg: {turn}, mass: 0.2",
        "name: 7, category: Can, seed: 3, at: [0.4, -0.2], color: [255, 128, 0]",
    )
    first.save(tmp_path / "kept" / "after.yaml")
    again = Simulation.load(tmp_path / "kept" / "after.yaml")
    for name, pose in first.world.true_poses().items():
        assert np.allclose(again.world.true_poses()[name], pose, atol=3e-3)
    assert [(p.mass, p.color) for p in again.world.props] == [
        (p.mass, p.color) for p in first.world.props
    ]


def test_an_object_given_over_another_stands_on_it(folder):
    entries = (f"name: {name}, mesh: brick.ply, at: [0.5, 0]" for name in "ab")
    assert load(folder, *entries).world.true_bodies()["b"].pose[2, 3] == pytest.approx(
        0.06, abs=2e-3
    )


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("name: b, mesh: brick.ply, at: [0.58, 0]", "overlaps 'a'"),
        ("name: b, mesh: brick.ply, at: [0, 0]", "the robot"),
        ("name: b, mesh: brick.ply, at: [50, 15]", "metres"),
        ("name: a, category: can, at: [0.5, 0.3]", "named 'a'"),
        ("name: b, at: [0.5, 0.3]", "mesh"),
        ("name: b, category: mugg, at: [0.5, 0.3]", "'mug'"),
        ("name: b, mesh: gone.ply, at: [0.5, 0.3]", "gone.ply"),
        ("name: b, category: can, at: [0.5, 0.3], yaw: 3", "yaw_deg"),
        ("name: b, category: can, at: [0.5, 0.3], color: reddish", "reddish"),
        ("name: b, category: can, at: [0.5, 0.3], mass: 0", "mass"),
    ],
)
def test_a_wrong_scene_names_its_fault(folder, entry, words):
    with pytest.raises(BadInput, match=words):
        load(folder, "name: a, mesh: brick.ply, at: [0.5, 0]", entry)
