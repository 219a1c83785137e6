"""`python -m tutee.objects.training.looks` remakes looks/weights.safetensors, in a minute."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from tutee.geometry.arrays import Floats
from tutee.objects.looks.likeness import LIKENESSES, WEIGHTS_FILE, likenesses
from tutee.objects.looks.look import Look, look_at
from tutee.objects.training.printed import printed
from tutee.objects.view import View
from tutee.objects.weights import save_weights
from tutee.shapes.library import CATEGORIES, generate

_SEED = 0
_PACKAGES = ("book", "bottle", "box", "can", "milk_carton")
_ROUNDS = 3
_SORTS = (*CATEGORIES, "box", "box", "can") * _ROUNDS  # packages are the commonest things
_FIRST_SHAPE = 20_000  # benchmarks and tests use lower seeds
_LESSONS, _QUESTIONS = 2, 4  # views of each object
_DIRECTIONS = 48  # in which views of one object differ most
_STEADY = 0.0005  # a variance; directions with more are shrunk toward it
_SHARED = 0.5  # of generated objects' mean embedding; the rest is taken to be their own
_READS = {
    "same_object": ("steadied", "colors", "tint", "larger", "smaller", "identity"),
    "same_object.flat": ("steadied", "colors", "tint"),
    "same_kind": ("embedding", "larger", "smaller", "family"),
    "same_kind.flat": ("embedding",),
}
_PASSING = 0.9  # the share of true pairs of views whose log odds are above 0


def practice_looks(rng: np.random.Generator) -> list[list[Look]]:
    """For each object, its lessons and then its questions."""
    looks = []
    for index, sort in enumerate(_SORTS):
        thing = printed(generate(sort, _FIRST_SHAPE + index), rng, package=sort in _PACKAGES)
        views = (thing.view(rng, tidy=side < _LESSONS) for side in range(_LESSONS + _QUESTIONS))
        looks.append([look_at(View(view)) for view in views])
    return looks


def fit(looks: list[list[Look]]) -> dict[str, Floats]:
    embeddings = np.array([[look.embedding for look in own] for own in looks])
    lessons = [look for own in looks for look in own[:_LESSONS]]
    rounds = np.arange(len(looks)) * _ROUNDS // len(looks)
    # Each object is compared as a stranger to the steadying, as real ones will be.
    steadyings = [_steadying(embeddings[rounds != each]) for each in range(_ROUNDS)]
    pairs = np.array(
        [
            [likenesses(look, lessons, steadyings[each]) for look in own[_LESSONS:]]
            for own, each in zip(looks, rounds, strict=True)
        ]
    ).reshape(len(looks), _QUESTIONS, len(looks), _LESSONS, -1)
    pairs = pairs.swapaxes(1, 2)
    itself, kin = np.eye(len(looks), dtype=bool), np.equal.outer(_SORTS, _SORTS)
    weights = _steadying(embeddings)
    # Brands share a shape, so others of a sort also come with the very shape of the object.
    twins, shape = pairs[kin & ~itself], slice(LIKENESSES.index("larger"), None)
    twins[..., shape] = pairs[itself][np.nonzero(kin & ~itself)[0]][..., shape]
    for name in _READS:
        if name.startswith("same_object"):
            weights[name] = _weighing(name, pairs[itself], np.vstack([pairs[~itself], twins]))
        else:
            weights[name] = _weighing(name, pairs[kin & ~itself], pairs[~kin])
    steadied = pairs[itself][..., LIKENESSES.index("steadied")]
    weights["least_steadied"] = np.quantile(steadied, [1 - _PASSING])
    # Without depth, fewer true pairs pass: on the table, it must let no more false ones through.
    deep, flat = (pairs[~itself] @ weights[name][:-1] for name in list(_READS)[:2])
    weights["same_object.flat"][-1] = -np.quantile(
        flat, np.mean(deep < -weights["same_object"][-1])
    )
    return weights


def _steadying(embeddings: Floats) -> dict[str, Floats]:
    changes = np.concatenate(embeddings - embeddings.mean(axis=1, keepdims=True))
    _, spreads, directions = np.linalg.svd(changes, full_matrices=False)
    removed = 1 - (1 + spreads**2 / len(changes) / _STEADY) ** -0.5
    return {
        "shared": _SHARED * embeddings.mean(axis=(0, 1)),
        "changes": (directions * removed[:, None] ** 0.5)[:_DIRECTIONS],
    }


def _weighing(name: str, true: Floats, false: Floats) -> Floats:
    """A factor for each likeness, and a constant."""
    read = np.isin(LIKENESSES, _READS[name])
    yes, no = (pairs[..., read].reshape(-1, read.sum()) for pairs in (true, false))
    truths = np.repeat([1, 0], [len(yes), len(no)])
    factors = np.zeros(len(read))
    regression = LogisticRegression(C=30, max_iter=300).fit(np.vstack([yes, no]), truths)
    factors[read] = regression.coef_[0]
    return np.append(factors, -np.quantile(true @ factors, 1 - _PASSING))


if __name__ == "__main__":
    fitted = fit(practice_looks(np.random.default_rng(_SEED)))
    save_weights(fitted, WEIGHTS_FILE, "python -m tutee.objects.training.looks", _SEED)
