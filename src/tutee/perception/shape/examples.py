"""The encoder's training examples."""

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.cloud import Cloud
from tutee.geometry.mesh import Mesh
from tutee.geometry.poses import rotation_from_vector, transform
from tutee.perception.shape.inputs import encoder_input
from tutee.shapes.library import Library
from tutee.shapes.views import imperfect_view

_VIEWS_A_MESH = 10
_FIRST_VARIANT = 1_000_000  # lower variants stay unseen, for lessons, simulation and benchmarks

# Shares of the training views: more for varied shapes whose axes matter, less for round fruit.
_EMPHASIS = {
    **dict.fromkeys(["bottle", "cup", "mug"], 4.0),
    **dict.fromkeys(["box", "hammer", "pan", "teapot"], 2.5),
    **dict.fromkeys(["bowl", "can", "plate"], 2.0),
    **dict.fromkeys(["apple", "ball", "lemon", "marker", "pear", "pot", "tray"], 0.4),
    **dict.fromkeys(["banana", "calculator", "can_opener", "candle", "remote", "stapler"], 0.6),
    "book": 0.1,  # it looks like a carton, which is commoner and stands another way up
}


def make_examples(library: Library, count: int, seed: int) -> dict[str, Floats]:
    """Encoder inputs, and the truth in each input's own frame and scale."""
    rng = np.random.default_rng(seed)
    shares = np.array([_EMPHASIS.get(name, 1.0) for name in library.categories])
    rows = []
    for index in range(count):
        if index % _VIEWS_A_MESH == 0:
            category = rng.choice(len(shares), p=shares / shares.sum())
            variant = int(rng.integers(_FIRST_VARIANT, 2**31))
            mesh = _distorted(library.mesh(library.categories[category], variant), rng)
        resting = rng.random() < 0.28
        cloud, pose = imperfect_view(mesh, rng, resting)
        if rng.random() < 0.08:
            cloud = Cloud(cloud.points)
        given = encoder_input(cloud, resting and rng.random() < 0.85)
        rows.append(
            {
                "points": given.points.astype(np.float16),
                "context": given.context,
                "centre": ((pose[:3, 3] - given.origin) @ given.axes / given.scale).astype("f4"),
                "axes": (pose[:3, :3].T @ given.axes).astype("f4"),
                "size": (np.maximum(mesh.size, 0.002) / given.scale).astype("f4"),
                "category": category,
            }
        )
    return {name: np.stack([row[name] for row in rows]) for name in rows[0]}


def _distorted(mesh: Mesh, rng: np.random.Generator) -> Mesh:
    """Real objects are stretched, dented and askew in ways that no generator foresees."""
    stretch = np.exp(rng.normal(0, 0.09) + rng.normal(0, [0.025, 0.025, 0.1]))
    vertices = mesh.vertices * stretch
    diagonal = float(length(mesh.size))
    waves = np.sin(vertices @ rng.normal(0, 6 / diagonal, (3, 4)) + rng.uniform(0, 2 * np.pi, 4))
    vertices = vertices + waves @ rng.normal(0, diagonal * rng.uniform(0, 0.006), (4, 3))
    askew = np.eye(4)
    askew[:3, :3] = rotation_from_vector(rng.normal(0, [0.005, 0.005, 0.02]))
    return Mesh(transform(askew, vertices), mesh.faces).centred()
