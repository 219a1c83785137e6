"""Makes the shipped weights from generated shapes alone: `python -m tutee.objects.training`.

It needs the `train` extra, and about four minutes of one core.
"""

import numpy as np
import safetensors.numpy
import scipy.linalg
import torch
from sklearn.cluster import KMeans

from tutee.geometry.arrays import Floats
from tutee.geometry.mesh import Mesh
from tutee.objects.description import DETAIL, FAMILY, IDENTITY
from tutee.objects.measures import measure_shape
from tutee.objects.rendered import rendered_view
from tutee.objects.spin import view_spin_images
from tutee.objects.view import View
from tutee.objects.weights import WEIGHTS_FILE
from tutee.shapes.library import CATEGORIES, generate

_FIRST_SEED = 10_000  # benchmarks and tests use lower ones
_OBJECTS = 110  # of each category
_VIEWS = 6  # of each object
_WORDS = 90
_STEPS = 2500
_BATCH = 128
_HEADS = (IDENTITY.stop - IDENTITY.start, FAMILY.stop - FAMILY.start)


def main() -> None:
    measures = [
        [[measure_shape(view.cloud.points) for view in views] for views in _round_of_views(index)]
        for index in range(_OBJECTS)
    ]
    save_weights(np.array(measures))


def save_weights(measures: Floats) -> None:
    """`measures` is objects x categories x views x measures."""
    mean, spread = measures.mean(axis=(0, 1, 2)), measures.std(axis=(0, 1, 2)) + 1e-3
    standard = (measures - mean) / spread
    compact = {"detail": _steadiest_directions(standard), **_network(standard), "words": _words()}
    weights = {name: np.ascontiguousarray(array, np.float16) for name, array in compact.items()}
    safetensors.numpy.save_file({"mean": mean, "spread": spread, **weights}, WEIGHTS_FILE)


def _round_of_views(index: int) -> list[list[View]]:
    """The views of one new object of each category."""
    rng = np.random.default_rng(index)
    views = []
    for category in CATEGORIES:
        mesh = generate(category, _FIRST_SEED + index)
        stretch = np.exp(rng.normal(0, 0.08) + rng.normal(0, 0.08) * np.array([0, 0, 1]))
        mesh = Mesh(mesh.vertices * stretch, mesh.faces)
        topples = rng.random() < 0.5
        views.append(
            [
                View(rendered_view(mesh, rng, dropped=topples and rng.random() < 0.6, rough=True))
                for _ in range(_VIEWS)
            ]
        )
    return views


def _steadiest_directions(measures: Floats) -> Floats:
    """Linear discriminants, with each object as a class."""
    width = measures.shape[-1]
    within = np.cov((measures - measures.mean(axis=2, keepdims=True)).reshape(-1, width).T)
    total = np.cov(measures.reshape(-1, width).T)
    directions = scipy.linalg.eigh(total, within + 0.03 * np.eye(width))[1][:, ::-1][:, DETAIL]
    scaled: Floats = directions / _view_distance(measures @ directions)
    return scaled


def _network(measures: Floats) -> dict[str, Floats]:
    """One head draws together the views of an object, the other those of a category."""
    objects = torch.tensor(measures).flatten(0, 1)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        first, second = torch.nn.Linear(objects.shape[-1], 320), torch.nn.Linear(320, 192)
        last = torch.nn.Linear(192, sum(_HEADS))
        relu, dropout = torch.nn.ReLU(), torch.nn.Dropout(0.1)
        network = torch.nn.Sequential(dropout, first, relu, dropout, second, relu, last)
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=_STEPS)
        for _ in range(_STEPS):
            chosen = torch.randperm(len(objects))[:_BATCH].repeat_interleave(2)
            two_views = torch.rand(_BATCH, _VIEWS).argsort(dim=1)[:, :2].flatten()
            batch = objects[chosen, two_views]
            identity, family = network(batch + 0.1 * torch.randn_like(batch)).split(_HEADS, dim=1)
            loss = _contrast(identity, chosen) + _contrast(family, chosen % measures.shape[1])
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
    with torch.no_grad():
        heads = network.eval()(objects).split(_HEADS, dim=-1)
        units = torch.tensor(np.repeat([_view_distance(head.numpy()) for head in heads], _HEADS))
        last.weight.div_(units[:, None])
        last.bias.div_(units)
    return {
        f"{name}{index}": parameter.detach().numpy()
        for index, layer in enumerate((first, second, last))
        for name, parameter in layer.named_parameters()
    }


def _contrast(embeddings: torch.Tensor, classes: torch.Tensor) -> torch.Tensor:
    """The supervised contrastive loss, on squared distances."""
    itself = torch.eye(len(classes), dtype=torch.bool)
    closeness = 2 * embeddings @ embeddings.T - embeddings.square().sum(dim=1) - 1e9 * itself
    alike = (classes[:, None] == classes) & ~itself
    return -((closeness.log_softmax(dim=1) * alike).sum(dim=1) / alike.sum(dim=1)).mean()


def _view_distance(embeddings: Floats) -> float:
    """The root mean square distance between two views of one object."""
    return float(np.sqrt(2 * embeddings.var(axis=-2, ddof=1).sum(axis=-1).mean()))


def _words() -> Floats:
    """The dictionary of the talk's learners."""
    images = [
        view.by(view_spin_images)
        for index in range(3)
        for views in _round_of_views(index)
        for view in views[:3]
    ]
    words: Floats = KMeans(_WORDS, random_state=0).fit(np.concatenate(images)).cluster_centers_
    return words


if __name__ == "__main__":
    main()
