"""`python -m tutee.objects.training` remakes the weights, in about seven minutes of one core."""

import numpy as np
from sklearn.cluster import KMeans

from tutee.geometry.arrays import Floats
from tutee.geometry.mesh import Mesh
from tutee.objects.description import describe_shape
from tutee.objects.measures import measure_shape
from tutee.objects.rendered import rough_view
from tutee.objects.spin import view_spin_images
from tutee.objects.training.networks import SEED, train_judge, train_shape
from tutee.objects.training.teachers import practice_questions
from tutee.objects.training.worlds import VIEWS_EACH
from tutee.objects.view import View
from tutee.objects.weights import WEIGHTS_FILE, save_weights
from tutee.shapes.library import CATEGORIES, generate

_SORTS = (*CATEGORIES, "box", "box", "can")  # packages are the commonest things on a table
_FIRST_SEED = 10_000  # benchmarks and tests use lower ones
_SHAPE_ROUNDS, _JUDGE_ROUNDS = range(180), range(1000, 1020)
_TEACHERS = 10_000
_WORDS = 90


def train(for_shape: Floats, for_judge: Floats) -> None:
    """On measures: rounds x sorts x views x measures. The judge practises on objects that the
    description has not seen, or it would trust the description too much."""
    weights = train_shape(for_shape, np.array([CATEGORIES.index(sort) for sort in _SORTS]))
    shapes = describe_shape(weights, for_judge).swapaxes(0, 1)[: len(CATEGORIES)]
    weights |= train_judge(*practice_questions(shapes, _TEACHERS, np.random.default_rng(SEED)))
    weights["words"] = _words()
    save_weights(weights, WEIGHTS_FILE, "python -m tutee.objects.training", SEED)


def _measures(rounds: range, views_each: int) -> Floats:
    return np.array(
        [
            [[measure_shape(view.cloud.points) for view in views] for views in objects]
            for objects in (_round_of_views(index, views_each) for index in rounds)
        ]
    )


def _round_of_views(index: int, views_each: int) -> list[list[View]]:
    """Of one new object of each sort. The odd-numbered views are from a cluttered table."""
    rng = np.random.default_rng(index)
    views = []
    for place, sort in enumerate(_SORTS):
        mesh = generate(sort, _FIRST_SEED + index * len(_SORTS) + place)
        size, height, width = rng.normal(0, (0.1, 0.1, 0.03)) * rng.choice([0.7, 2], p=[0.7, 0.3])
        mesh = Mesh(mesh.vertices * np.exp(size + np.array([0, width, height])), mesh.faces)
        views.append([View(rough_view(mesh, rng, cluttered=i % 2 == 1)) for i in range(views_each)])
    return views


def _words() -> Floats:
    """The dictionary of the talk's learners."""
    images = [
        view.by(view_spin_images)
        for index in range(3)
        for views in _round_of_views(index, 3)
        for view in views
    ]
    words: Floats = KMeans(_WORDS, random_state=SEED).fit(np.concatenate(images)).cluster_centers_
    return words


if __name__ == "__main__":
    train(_measures(_SHAPE_ROUNDS, 6), _measures(_JUDGE_ROUNDS, VIEWS_EACH))
