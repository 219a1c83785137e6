import numpy as np
import pytest

from tutee.objects.description import describe_shape
from tutee.objects.evidence import CANDIDATES
from tutee.objects.measures import measure_shape
from tutee.objects.rendered import rough_view
from tutee.objects.training import teachers
from tutee.objects.view import View
from tutee.objects.weights import run_network, shipped_weights
from tutee.shapes.library import generate


def test_the_shipped_judge_fits_what_the_made_up_teachers_give_today(monkeypatch):
    """It fails when the measures or the evidence change and the weights are not remade."""
    monkeypatch.setattr(teachers, "_PAINTS", 30)
    rng, weights = np.random.default_rng(0), shipped_weights()

    def sides(mesh):
        views = (View(rough_view(mesh, rng, cluttered=side % 2)) for side in range(12))
        return [measure_shape(view.cloud.points) for view in views]

    measures = np.array([sides(generate(sort)) for sort in ("mug", "box", "fork", "bowl", "pear")])
    unlike = rng.normal(0, 0.25, (len(measures), 16, 1, 129))
    shapes = describe_shape(weights, measures)[:, None] + unlike
    evidence, truths = teachers.practice_questions(shapes, 40, rng)
    odds = np.nan_to_num(run_network(weights, "judge", evidence)[..., 0], nan=-np.inf)
    answers = np.where(odds.max(axis=1) > 0, odds.argmax(axis=1), CANDIDATES)
    assert np.mean(truths == CANDIDATES) == pytest.approx(0.35, abs=0.1)
    assert np.mean(answers == truths) > 0.75
