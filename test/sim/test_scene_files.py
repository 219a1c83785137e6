import numpy as np
import pytest
import trimesh

from tutee.errors import BadInput
from tutee.sim.simulation import Simulation


def load(folder, *objects, rest=""):
    path = folder / "scene.yaml"
    path.write_text("objects:\n" + "".join(f"  - {{{entry}}}\n" for entry in objects) + rest)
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
        ("name: b, category: can, at: [0.5, 0.3, 1e12]", "metres"),
        ("name: b, category: can, at: [0.5, 0.3, -0.05]", "the table"),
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


def test_a_pile_on_one_spot_is_stacked_up_to_a_limit(folder):
    bricks = [f"name: b{index}, mesh: brick.ply, at: [0.7, 0]" for index in range(60)]
    top = load(folder, *bricks[:12]).world.true_bodies()["b11"]
    assert top.pose[2, 3] == pytest.approx(0.46, abs=0.005)
    with pytest.raises(BadInput, match="on one spot"):
        load(folder, *bricks)


ROUGH = """
viewer: [0.5, 1]
rough: {seed: 3, friction: 2.5}
events:
  - {when: reaching, person: path, seconds: 2}
  - {when: lowering, move: a, by: [0.15, 0]}
"""


@pytest.mark.parametrize("rest", [ROUGH, "rough: {}", "rough: true"])
def test_the_rough_cell_and_its_events_are_kept_in_a_saved_scene(folder, rest):
    first = load(folder, "name: a, mesh: brick.ply, at: [0.5, 0], depth: false", rest=rest)
    first.save(folder / "after.yaml")
    again = Simulation.load(folder / "after.yaml")
    assert again.world.rough is not None and again.world.rough == first.world.rough
    assert again.events.pending == first.events.pending and not again.world.props[0].depth
    assert again.world.settings.viewer == ((0.5, 1) if rest == ROUGH else (1.2, 0))
    assert np.array_equal(again.camera.calibrated, first.camera.calibrated)


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("events: [{when: lowering, move: box, by: [0.1, 0]}]", "moves 'box'"),
        ("events: [{when: lowering, move: a}]", "both `move` and `by`"),
        ("events: [{when: lowering}]", "either `person`"),
        ("events: [{when: lifting, person: path}]", "'carrying'"),
        ("events: [{when: lowering, move: a, by: [15, 0]}]", "metres"),
        ("events: [{when: lowering, move: a, by: [0.9, 0]}]", "off the table"),
        ("rough: {calibration: 5}", "calibration_mm"),
        ("rough: {friction: -1}", "friction"),
        ("viewer: [120, 0]", "viewer"),
    ],
)
def test_a_wrong_cell_or_event_names_its_fault(folder, rest, words):
    with pytest.raises(BadInput, match=words):
        load(folder, "name: a, mesh: brick.ply, at: [0.5, 0]", rest=rest)
