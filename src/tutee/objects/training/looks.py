"""`python -m tutee.objects.training.looks` remakes looks/odds.json, in a minute of one core."""

import json

import numpy as np
from sklearn.linear_model import LogisticRegression

from tutee.geometry.arrays import Floats, Mask
from tutee.objects.looks.look import LIKENESSES, Look, likenesses, look_at
from tutee.objects.training.printed import printed
from tutee.objects.view import View
from tutee.shapes.library import CATEGORIES, generate

_SEED = 0
_PACKAGES = ("book", "bottle", "box", "can", "milk_carton")
_SORTS = (*CATEGORIES, "box", "box", "can") * 3  # packages are the commonest things on a table
_FIRST_SHAPE = 20_000  # benchmarks and tests use lower seeds
_LESSONS, _QUESTIONS = 2, 4  # views of each object


def practice_looks(rng: np.random.Generator) -> list[list[Look]]:
    """For each object, its lessons and then its questions."""
    looks = []
    for index, sort in enumerate(_SORTS):
        thing = printed(generate(sort, _FIRST_SHAPE + index), rng, package=sort in _PACKAGES)
        views = (thing.view(rng, tidy=side < _LESSONS) for side in range(_LESSONS + _QUESTIONS))
        looks.append([look_at(View(view)) for view in views])
    return looks
