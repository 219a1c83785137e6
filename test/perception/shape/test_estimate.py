from importlib.resources import files

import numpy as np
import onnxruntime
import pytest

from tutee import BadInput, Cloud, Intrinsics
from tutee.geometry.poses import make_pose, random_rotations
from tutee.perception.shape.encoder import Encoder, current_encoder
from tutee.perception.shape.estimate import estimate_shape
from tutee.perception.shape.inputs import encoder_input
from tutee.shapes.library import generate
from tutee.shapes.render import Item
from tutee.shapes.views import view_together


def view(category, seed):
    rng = np.random.default_rng(seed)
    item = Item(generate(category, seed), make_pose(random_rotations(rng, 1)[0], (0, 0, 0.5)))
    return item, view_together([item], rng, Intrinsics.from_fov())[0]


@pytest.mark.parametrize(
    ("category", "axis"), [("pan", 0), ("hammer", 0), ("bottle", 2), ("mug", 2)]
)
def test_it_finds_the_box_and_axis_of_unseen_objects(category, axis):
    errors = []
    for item, cloud in (view(category, seed) for seed in range(15)):
        best = estimate_shape(cloud).best
        shift = np.linalg.norm((best.pose - item.pose)[:3, 3])
        errors.append(
            (
                shift,
                abs(best.size[axis] / item.mesh.size[axis] - 1),
                np.arccos(best.pose[:3, axis] @ item.pose[:3, axis]),
            )
        )
    assert (np.quantile(errors, 0.7, axis=0) < (0.015, 0.15, 0.2)).all()


def test_the_estimate_moves_with_the_cloud():
    _, cloud = view("teapot", 1)
    motion = make_pose(random_rotations(np.random.default_rng(0), 1)[0], (0.3, 1, 2))
    expected = motion @ estimate_shape(cloud).best.pose
    assert np.allclose(estimate_shape(cloud.transformed(motion)).best.pose, expected, atol=1e-3)


def test_far_strays_and_a_missing_viewpoint_change_little():
    item, cloud = view("pan", 3)
    strays = np.random.default_rng(0).normal(0, 1, (len(cloud) // 30, 3))
    best = estimate_shape(Cloud(np.vstack([cloud.points, strays])), on_table=False).best
    assert np.linalg.norm((best.pose - item.pose)[:3, 3]) < 0.02


@pytest.mark.parametrize(
    "points", [np.ones((1, 3)), np.ones((500, 3)), np.outer(np.linspace(0, 0.1, 400), (1, 0, 0))]
)
def test_a_degenerate_cloud_gives_finite_poses(points):
    assert np.isfinite(estimate_shape(Cloud(points)).poses).all()


def test_empty_and_millimetre_clouds_are_refused():
    with pytest.raises(BadInput, match="no points"):
        estimate_shape(Cloud(np.zeros((0, 3))))
    with pytest.raises(BadInput, match="in metres"):
        estimate_shape(Cloud(1000 * view("mug", 0)[1].points))


def test_training_resumes_and_its_encoder_runs(cli, tmp_path):
    path = cli("encoder", "train", "run", "--views", 30, "--steps", 1)["encoder"]
    first, rendered = Encoder(tmp_path / path), next((tmp_path / "run").glob("views*")).stat()
    cli("encoder", "train", "run", "--views", 30, "--steps", 2)
    second = Encoder(tmp_path / path)
    assert next((tmp_path / "run").glob("views*")).stat().st_mtime_ns == rendered.st_mtime_ns
    assert len({first.id, second.id, current_encoder().id}) == 3
    (output,) = second([encoder_input(view("mug", 0)[1], resting=False)])
    assert np.allclose(np.exp(output["log_weights"]).sum(axis=1), 1)


def test_the_shipped_encoder_records_how_it_was_made():
    shipped = onnxruntime.InferenceSession(files("tutee.perception.shape") / "encoder.onnx")
    assert shipped.get_modelmeta().custom_metadata_map == {
        "command": "tutee encoder train FOLDER --views 300000 --steps 12000",
        "seed": "0",
    }
