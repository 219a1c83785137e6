"""Teach some views and ask about the rest: accuracy, robustness and "unknown"."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tutee.geometry.arrays import Mask, unit
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import make_pose, random_rotations
from tutee.objects.learner import Answer
from tutee.objects.learners import make_learner
from tutee.objects.protocol import FIRST_VIEWS, Views
from tutee.objects.view import View

_FOLDS = 12
_STRAY_SHARE = 0.04  # of a view's points, added as stray readings


@dataclass(frozen=True, eq=False)
class Labelled:
    views: Sequence[View]
    names: Sequence[str]
    ranks: Sequence[int]  # each view's place in its category
    folds: Sequence[str | int]  # the views of one fold are left out together

    @staticmethod
    def of(views: Views, scenes: Sequence[str] = ()) -> "Labelled":
        rows = [(view, name, rank) for name in views for rank, view in enumerate(views[name])]
        flat, names, ranks = zip(*rows, strict=True)
        return Labelled(flat, names, ranks, scenes or [rank % _FOLDS for rank in ranks])

    @property
    def held_out(self) -> Mask:
        """The odd-numbered views. The default's kernel was chosen on the even-numbered ones."""
        return np.resize([False, True], len(self.views))

    def changed(self, change: Callable[[Cloud], Cloud]) -> "Labelled":
        views = [View(change(view.raw)) for view in self.views]
        return Labelled(views, self.names, self.ranks, self.folds)


def answers(
    learner_name: str, data: Labelled, taught: Mask, asked: Mapping[int, View] | None = None
) -> dict[int, Answer]:
    """For each view that is not taught: of those in `asked`, or of all."""
    learner = make_learner(learner_name)
    for index in np.flatnonzero(taught).tolist():
        learner.teach(data.names[index], data.views[index])
    views = dict(enumerate(data.views)) if asked is None else asked
    return {index: learner.ask(view) for index, view in views.items() if not taught[index]}


def first_views(data: Labelled) -> Mask:
    return np.array(data.ranks) < FIRST_VIEWS


def accuracies(learner: str, data: Labelled) -> dict[str, float | None]:
    few = answers(learner, data, first_views(data))
    rest: dict[int, Answer] = {}
    for fold in dict.fromkeys(data.folds):
        rest |= answers(learner, data, np.array(data.folds) != fold)
    figures = {}
    for name, given in (("3 views", few), ("all other views", rest)):
        right = {index: answer.best == data.names[index] for index, answer in given.items()}
        figures[name] = _share(list(right.values()))
        figures[f"{name}, held out"] = _share([right[i] for i in right if data.held_out[i]])
    return figures


def unchanged_answers(data: Labelled, seed: int) -> dict[str, float | None]:
    """The share of the default's answers that stay when the views asked about are altered."""
    rng = np.random.default_rng(seed)

    def turned(cloud: Cloud) -> Cloud:
        return cloud.transformed(make_pose(random_rotations(rng, 1)[0], rng.normal(size=3)))

    def with_strays(cloud: Cloud) -> Cloud:
        count = int(_STRAY_SHARE * len(cloud))
        behind = unit(rng.normal(size=3) + rng.normal(0, 0.1, (count, 3)))
        strays = cloud.points.mean(axis=0) + behind * rng.uniform(0.3, 2, (count, 1))
        colors = None if cloud.colors is None else np.vstack([cloud.colors, rng.random((count, 3))])
        return Cloud(np.vstack([cloud.points, strays]), colors)

    taught = first_views(data)
    before = answers("default", data, taught)
    figures = {}
    for name, change in (("turned at random", turned), ("stray points added", with_strays)):
        after = answers("default", data, taught, dict(enumerate(data.changed(change).views)))
        figures[name] = _share([after[i].category == before[i].category for i in before])
    return figures


def rejection(data: Labelled, views: int, draws: int, seed: int) -> dict[str, float | None]:
    """Half of the categories are taught, each with that many views, or all but one."""
    rng = np.random.default_rng(seed)
    names = np.array(data.names)
    categories = np.unique(names)
    held_out = {index: data.views[index] for index in np.flatnonzero(data.held_out).tolist()}
    named, right, refused = [], [], []
    for _ in range(draws):
        taught = np.zeros(len(names), bool)
        for category in rng.permutation(categories)[: len(categories) // 2]:
            taught[rng.permutation(np.flatnonzero(names == category))[1 : views + 1]] = True
        for index, answer in answers("default", data, taught, held_out).items():
            if names[index] in names[taught]:
                named.append(answer.category is not None)
                right.append(answer.category == names[index])
            else:
                refused.append(answer.category is None)
    return {
        "taught: named": _share(named),
        "taught: named rightly": _share(right),
        "untaught: unknown": _share(refused),
    }


def _share(outcomes: Sequence[bool]) -> float | None:
    return float(np.mean(outcomes)) if outcomes else None
