"""Every category learner, by name."""

from collections.abc import Callable
from functools import partial

from tutee.errors import Unknown
from tutee.objects.default import DefaultLearner
from tutee.objects.learner import Learner
from tutee.objects.looks.gallery import Gallery
from tutee.objects.published.committee import Committee
from tutee.objects.published.components import ComponentGraphs
from tutee.objects.published.descriptors import color_shares, good_color_size, log_size, word_shares
from tutee.objects.published.good import good
from tutee.objects.published.instances import NearestView, SpinImageSets
from tutee.objects.published.models import NaiveBayes, OneClass
from tutee.objects.published.topics import Topics

LEARNERS: dict[str, Callable[[], Learner]] = {
    "default": lambda: DefaultLearner(gallery=Gallery()),
    "shape": DefaultLearner,
    "good": partial(NearestView, good),
    "good-color-size": partial(NearestView, good_color_size),
    "race": SpinImageSets,
    "bag-of-words": partial(NearestView, word_shares),
    "naive-bayes": NaiveBayes,
    "lda": partial(Topics, local=False),
    "local-lda": partial(Topics, local=True),
    "svdd": OneClass,
    "comp": ComponentGraphs,
    "meta": lambda: Committee(
        [*map(NearestView, (good, word_shares, color_shares, log_size)), NaiveBayes()]
    ),
}


def make_learner(name: str) -> Learner:
    if name.lower() not in LEARNERS:
        raise Unknown("learner", name, LEARNERS)
    return LEARNERS[name.lower()]()
