import numpy as np
import pytest

from tutee.perception.grouping.graph import describe
from tutee.perception.grouping.network import judge, layer_shapes, shipped_weights
from tutee.perception.training.examples import make_examples


@pytest.fixture(scope="module")
def examples():
    return make_examples(3)


def test_the_shipped_weights_fit_the_network():
    assert {name: shipped_weights()[name].shape for name in layer_shapes()} == layer_shapes()


def test_patches_rarely_straddle_objects(examples):
    truth = examples[0].truth
    assert truth.max(axis=1).sum() / truth.sum() > 0.95


def test_training_learns_which_patches_belong_together(examples):
    pytest.importorskip("torch")
    from tutee.perception.training.train import train

    weights = train(examples[:1], steps=60)
    graph = describe(examples[0].surface, examples[0].regions, distant_pairs=False)
    same, _ = judge(weights, graph)
    first, second = examples[0].truth.argmax(axis=1)[graph.pairs[: len(same)]].T
    assert np.mean(same[first == second]) > np.mean(same[first != second]) + 0.3
