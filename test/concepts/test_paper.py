import numpy as np

from tutee import Agent
from tutee.bench.concepts.cases import make_cases
from tutee.bench.concepts.lessons import Course
from tutee.bench.tables import specimens
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.builtin import BUILTIN
from tutee.concepts.paper import method
from tutee.concepts.paper.learner import PaperLearner


def test_the_papers_method_learns_near_and_is_read_back(cli, monkeypatch):
    monkeypatch.setattr(method, "TRAINING_STEPS", 200)
    cli(
        "concept",
        "teach",
        "near",
        "--teacher",
        "builtin:near",
        "--method",
        "paper",
        "--queries",
        130,
    )
    concept, cases = (
        Agent().concept("near"),
        make_cases(BUILTIN["near"], specimens(None, 500), 80, 0),
    )
    assert isinstance(concept, method.PaperConcept)
    assert cases.from_clouds(concept) > 0.65
    assert cases.optimization(concept, 8, 0)[0] > 0.6


def test_confusion_seeks_the_boundary_and_augment_seeks_positives():
    truth, rng = BUILTIN["above"], np.random.default_rng(0)
    stage = Course(truth).stage
    confused = PaperLearner(stage, truth.features, strategy="confusion", augment=False, epochs=15)
    shown = confused.demonstrations(truth.labels, 100, rng)
    labels = truth.labels(shown)
    assert labels.mean() == 0.5
    model = confused.train(shown, labels, None)
    queries = Arrangements.join(*(confused.label_query(model, None, rng).states for _ in range(8)))
    assert np.abs(model.probability(queries) - 0.5).max() < 0.1

    augmenting, positives = (
        PaperLearner(stage, truth.features, strategy="random"),
        shown[np.flatnonzero(labels)],
    )
    queries = Arrangements.join(
        *(augmenting.label_query(None, positives, rng).states for _ in range(100))
    )
    assert 0.3 < truth.labels(queries).mean() < 0.65
