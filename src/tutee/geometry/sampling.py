"""Random points on a mesh."""

import numpy as np

from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.mesh import Mesh


def sample_surface(mesh: Mesh, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Points, uniform by area, and their normals as the faces are wound."""
    triangles = mesh.vertices[mesh.faces]
    crosses = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    drawn = rng.choice(len(triangles), count, p=length(crosses) / length(crosses).sum())
    points = (rng.dirichlet((1, 1, 1), count)[:, None] @ triangles[drawn])[:, 0]
    return points, unit(crosses[drawn])
