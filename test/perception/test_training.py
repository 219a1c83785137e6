import numpy as np
import pytest

from tutee.perception import table_choice
from tutee.perception.grouping import network
from tutee.perception.grouping.graph import describe
from tutee.perception.training.examples import make_examples


@pytest.fixture(scope="module")
def examples():
    return list(make_examples(7, 0))


@pytest.mark.parametrize(
    ("file", "shapes"),
    [
        (network.WEIGHTS_FILE, network.layer_shapes()),
        (table_choice.WEIGHTS_FILE, table_choice.LAYER_SHAPES),
    ],
)
def test_the_shipped_weights_fit_and_name_their_source(file, shapes):
    with np.load(file) as weights:
        assert {name: weights[name].shape for name in shapes} == shapes
        assert str(weights["command"]).startswith("python -m tutee.perception.training.")
        assert f" --seed {weights['seed']} " in f"{weights['command']} "


def test_patches_rarely_straddle_bodies(examples):
    truth = np.array([(one.truth.max(axis=1).sum(), one.truth.sum()) for one in examples])
    assert truth[:, 0].sum() / truth[:, 1].sum() > 0.9


def test_training_learns_which_patches_belong_together(examples):
    pytest.importorskip("torch")
    from tutee.perception.training.train import train

    example = examples[0]
    graph = describe(example.surface, example.regions, distant_pairs=False)
    same, _ = network.judge(train([example], steps=60), graph)
    first, second = example.truth.argmax(axis=1)[graph.pairs[: len(same)]].T
    assert np.mean(same[first == second]) > np.mean(same[first != second]) + 0.3


def test_training_learns_which_plane_is_the_table():
    pytest.importorskip("torch")
    from tutee.perception.training.train_tables import make_choices, train

    choices = list(make_choices(7, 0))
    weights = train(choices, steps=60)
    assert (
        np.mean([right[table_choice.merits(weights, rows).argmax()] for rows, right in choices])
        > 0.9
    )
