"""LDA and Local-LDA (Kasaei et al., 2019): a view is a mixture of topics of words."""

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation

from tutee.geometry.arrays import Floats, Ints
from tutee.objects.learner import Learner
from tutee.objects.published.descriptors import word_counts
from tutee.objects.published.instances import distance_scores, least_by_label
from tutee.objects.view import View

_TOPICS = 30
_ALPHA = 0.3  # with the paper's 1, variational Bayes makes a category's topics all alike
_BETA = 0.1  # prior of a topic's words
_ROUNDS = 8


class Topics(Learner):
    """All categories share one set of topics or, if `local`, each has its own.

    A query is compared with each stored view under that view's topics.
    """

    def __init__(self, *, local: bool) -> None:
        super().__init__()
        self._local = local
        self._models: dict[int, LatentDirichletAllocation] = {}
        self._topics: dict[int, Floats] = {}
        self._mixtures: list[Floats] = []
        self._counts: list[Floats] = []
        self._view_labels: list[int] = []

    def learn(self, label: int, view: View) -> None:
        owner = label if self._local else 0
        if owner not in self._models:
            self._models[owner] = LatentDirichletAllocation(
                _TOPICS, doc_topic_prior=_ALPHA, topic_word_prior=_BETA, random_state=0
            )
        self._counts.append(view.by(word_counts))
        self._view_labels.append(label)
        self._mixtures.append(np.zeros(_TOPICS))
        owned = np.flatnonzero(self._owners() == owner)
        model = self._models[owner].set_params(total_samples=len(owned))
        words = model.partial_fit(self._counts[-1][None]).components_
        self._topics[owner] = words / words.sum(axis=1, keepdims=True)
        mixtures = _mixtures(np.array(self._counts)[owned], self._topics[owner])
        for index, mixture in zip(owned, mixtures, strict=True):
            self._mixtures[index] = mixture

    def scores(self, view: View) -> Floats:
        under_each = _mixtures(view.by(word_counts)[None], np.array(list(self._topics.values())))
        asked, stored = under_each[self._owners(), 0], np.array(self._mixtures)
        divergences = ((asked - stored) * np.log(asked / stored)).sum(axis=1)
        return distance_scores(np.sqrt(least_by_label(divergences, self._view_labels)))

    def _owners(self) -> Ints:
        return np.array([label if self._local else 0 for label in self._view_labels])


def _mixtures(counts: Floats, topics: Floats) -> Floats:
    """Views x words and (..., topics, words) to (..., views, topics), by EM with fixed topics.

    scikit-learn's `transform` would take one call for each category of Local-LDA.
    """
    mixture = np.ones((*topics.shape[:-2], len(counts), _TOPICS))
    for _ in range(_ROUNDS):
        mixture = _ALPHA + mixture * (counts / (mixture @ topics) @ np.swapaxes(topics, -1, -2))
    normalised: Floats = mixture / mixture.sum(axis=-1, keepdims=True)
    return normalised
