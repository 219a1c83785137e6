"""Train the choice of table: `python -m tutee.perception.training.train_tables`, with torch."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from tutee.geometry.arrays import Floats, Mask
from tutee.geometry.poses import transform
from tutee.perception.planes import MOST_PLANES, Grid, find_planes
from tutee.perception.table_choice import LAYER_SHAPES, WEIGHTS_FILE, describe_planes, merits
from tutee.perception.training.examples import random_clutter
from tutee.perception.training.fitting import arrays_of, descend, first_weights, save_weights
from tutee.perception.training.rooms import random_room
from tutee.perception.training.views import random_lens, varied_view
from tutee.perception.weights import Weights

Choice = tuple[Floats, Mask]  # each plane's features, and whether it is the table

_VIEWS_A_SCENE = 25
_BATCH = 128


def make_choices(seed: int, scene: int) -> Iterator[Choice]:
    rng = np.random.default_rng([seed, scene, 1])
    things, spare = random_clutter(rng, 0)
    for _ in range(_VIEWS_A_SCENE):
        shown = (things, spare, [])[rng.choice(3, p=(0.65, 0.25, 0.1))]
        room = random_room(rng, shown, spare, far=0.3)
        frame, _ = varied_view(rng, room, random_lens(rng, room.distance, 160), color=False)
        grid, pose = Grid.of(frame.depth, frame.intrinsics), room.world_from_camera
        planes = list(find_planes(grid))
        right = [
            plane.normal @ pose[2, :3] > 0.985 and abs(transform(pose, plane.centre)[2]) < 0.018
            for plane in planes
        ]
        if any(right) and not all(right):
            yield describe_planes(grid, planes), np.array(right)


def train(choices: Sequence[Choice], steps: int, seed: int = 0) -> Weights:
    rng = np.random.default_rng(seed)
    features = torch.zeros(len(choices), MOST_PLANES, choices[0][0].shape[1])
    absent, wrong = torch.ones(2, len(choices), MOST_PLANES, dtype=torch.bool)
    for index, (rows, right) in enumerate(choices):
        features[index, : len(rows)] = torch.from_numpy(rows)
        absent[index, : len(rows)], wrong[index, : len(rows)] = False, torch.from_numpy(~right)
    parameters = first_weights(rng, LAYER_SHAPES)

    def loss_at(_step: int) -> torch.Tensor:
        batch = torch.from_numpy(rng.integers(len(choices), size=_BATCH))
        # Noise keeps it from leaning on what only these simulated rooms have.
        noise = rng.standard_normal(features[batch].shape, np.float32)
        scores = merits(parameters, features[batch] + 0.12 * torch.from_numpy(noise))
        every, right = (
            scores.masked_fill(out[batch], -1e4).logsumexp(1) for out in (absent, wrong)
        )
        loss: torch.Tensor = (every - right).mean()
        return loss

    descend(parameters, loss_at, steps)
    return arrays_of(parameters)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=110)
    parser.add_argument("--steps", type=int, default=800)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    scenes, steps, seed = options.scenes, options.steps, options.seed
    choices = [choice for scene in range(scenes) for choice in make_choices(seed, scene)]
    command = f"python -m {__spec__.name} --scenes {scenes} --steps {steps} --seed {seed}"
    save_weights(options.out, train(choices, steps, seed), command, seed)


if __name__ == "__main__":
    main()
