"""The paper's low-dimensional learner: an MLP, and its ways to choose queries."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation
from torch import nn

from tutee.concepts.answers import Features
from tutee.concepts.arrangements import Arrangements
from tutee.concepts.bank import balanced
from tutee.concepts.paper.inputs import privileged
from tutee.concepts.paper.networks import fit, make_mlp, predict
from tutee.concepts.paper.search import search_motion
from tutee.concepts.scenes import Scenes, Stage
from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.poses import invert

BATCH = 100  # queries between rounds of training, as in the paper's code
# The chance that a query is a confusing one, as in the paper's code.
_CONFUSION_ODDS = {"random": 0.0, "confrand": 0.5, "confusion": 1.0}


@dataclass(frozen=True, eq=False)
class Mlp:
    network: nn.Module
    features: Features

    def probability(self, states: Arrangements) -> Floats:
        return predict(self.network, privileged(states, self.features))


@dataclass(frozen=True, eq=False)
class PaperLearner:
    stage: Stage
    features: Features
    seed: int = 0
    strategy: str = "confrand"
    augment: bool = True
    epochs: int = 100

    def train(self, states: Arrangements, labels: Mask, start: Mlp | None) -> Mlp:
        """One more round, from the weights so far."""
        inputs = privileged(states, self.features).astype(np.float32)
        network = copy.deepcopy(start.network) if start else make_mlp(inputs.shape[1], self.seed)
        rng = np.random.default_rng([self.seed, len(labels)])
        fit(
            network,
            inputs.__getitem__,
            labels,
            rng,
            steps=self.epochs * -(-len(labels) // 32),
            batch=32,
            rate=0.01,
        )
        return Mlp(network, self.features)

    def label_query(
        self, model: Mlp | None, positives: Arrangements | None, rng: np.random.Generator
    ) -> Scenes:
        """One state: random, confusing, or like a known positive."""
        scene = self.stage.uniform(rng, 1)
        states = scene.states
        if self.augment and positives is not None and len(positives) and rng.random() < 0.5:
            pose = self._carried_over(positives[rng.integers(len(positives), size=1)], states, rng)
        elif model is not None and rng.random() < _CONFUSION_ODDS[self.strategy]:

            def chance(motions: Floats) -> Floats:
                copies = states[np.zeros(len(motions), int)]
                return model.probability(copies.with_moving_at(motions @ copies.moving.pose))

            pose = (
                search_motion(
                    chance, 0.5, states.moving.pose[0, :3, 3], states.anchor.pose[0, :3, 3], rng
                )
                @ states.moving.pose
            )
        else:
            return scene
        return replace(scene, states=states.with_moving_at(pose))

    def demonstrations(
        self, truth: Callable[[Arrangements], Mask], count: int, rng: np.random.Generator
    ) -> Arrangements:
        """The paper simulates a person who arranges examples by drawing both labels equally."""
        states = self.stage.uniform(rng, 40 * count).states
        return states[balanced(truth(states), count)]

    def _carried_over(
        self, positive: Arrangements, fresh: Arrangements, rng: np.random.Generator
    ) -> Floats:
        """The moving pose that gives the fresh pair the positive's relation, with noise."""
        pose: Floats = fresh.anchor.pose @ invert(positive.anchor.pose) @ positive.moving.pose
        if self.features.single_object:
            pose = positive.moving.pose.copy()
        elif self.features.world_frame:
            pose[:, :3, 3] = (fresh.anchor.pose + positive.moving.pose - positive.anchor.pose)[
                :, :3, 3
            ]
        pose[:, :3, 3] += rng.normal(0, 0.01, 3)
        pose[:, :3, :3] = (
            pose[:, :3, :3] @ Rotation.from_euler("zyx", rng.normal(0, 0.3, 3)).as_matrix()
        )
        return pose
