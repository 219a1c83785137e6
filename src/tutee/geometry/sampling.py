"""Random points on a mesh."""

import numpy as np

from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.mesh import Mesh


def sample_surface(mesh: Mesh, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Points, uniform by area, and their normals as the faces are wound."""
    vectors = mesh.area_vectors()
    drawn = rng.choice(len(vectors), count, p=length(vectors) / length(vectors).sum())
    points = (rng.dirichlet((1, 1, 1), count)[:, None] @ mesh.vertices[mesh.faces[drawn]])[:, 0]
    return points, unit(vectors[drawn])
