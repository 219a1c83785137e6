import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from tutee.geometry.arrays import dot, length, unit
from tutee.geometry.hulls import convex_hull, one_per_cell, surface_points, volume_and_centroid
from tutee.geometry.isosurface import isosurface
from tutee.geometry.sampling import sample_surface

rngs = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def clouds(draw):
    """Half lie on a lattice, where many points coincide or share a plane."""
    rng = draw(rngs)
    points = rng.uniform(-1, 1, (draw(st.integers(20, 80)), 3))
    points = points.round() if draw(st.booleans()) else points
    return points * rng.uniform(0.005, 0.1, 3) + rng.normal(size=3)


def heights_over_faces(mesh, points):
    vectors = mesh.area_vectors()
    real = length(vectors) > 1e-12
    normals = unit(vectors[real])
    return points @ normals.T - dot(normals, mesh.vertices[mesh.faces[real, 0]])


@given(clouds())
def test_a_hull_holds_its_points_and_faces_outward(points):
    assert heights_over_faces(convex_hull(points), points).max() < 1e-7


@given(clouds())
def test_measures_agree_with_trimesh(points):
    hull, theirs = convex_hull(points), trimesh.convex.convex_hull(points)
    volume, centroid = volume_and_centroid(hull)
    assert (volume, hull.area) == pytest.approx((theirs.volume, theirs.area))
    assert np.allclose(centroid, theirs.center_mass, atol=1e-6)


@pytest.mark.parametrize("spread", [(1, 1, 0), (1, 0, 0), (0, 0, 0)])
def test_a_flat_hull_has_no_volume(spread):
    points = np.random.default_rng(0).normal(size=(9, 3)) * spread
    assert volume_and_centroid(convex_hull(points))[0] == pytest.approx(0)


@given(clouds(), st.floats(0.001, 0.1))
def test_thinning_leaves_a_point_near_each(points, cell):
    kept = points[one_per_cell(points, cell)]
    assert KDTree(kept).query(points, p=np.inf)[0].max() <= cell
    assert len(np.unique(np.floor((kept - points.min(axis=0)) / cell), axis=0)) == len(kept)


@given(clouds(), rngs)
def test_samples_lie_on_the_surface_and_spread_points_cover_it(points, rng):
    hull = convex_hull(points)
    samples, normals = sample_surface(hull, 100, rng)
    spread = surface_points(hull, 0.01)
    assert np.allclose(heights_over_faces(hull, np.vstack([samples, spread])).max(1), 0, atol=1e-7)
    assert (dot(normals, samples - points.mean(axis=0)) > 0).all()
    assert KDTree(spread).query(samples)[0].max() < 0.024  # a cell's diagonal and half a step


@given(st.floats(2.5, 5), rngs)
def test_the_isosurface_of_a_ball_is_closed_and_round(radius, rng):
    centre = rng.uniform(6, 8, 3)
    mesh = isosurface(radius - length(np.moveaxis(np.indices((15, 15, 15)), 0, -1) - centre))
    assert trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).is_volume
    assert np.allclose(length(mesh.vertices - centre), radius, atol=0.5 / radius)  # a chord's sag
