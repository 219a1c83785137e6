"""Oriented boxes, given as a pose and full extents. Leading axes broadcast."""

import numpy as np

from tutee.geometry.arrays import Floats, dot, unit


def half_edges(pose: Floats, size: Floats) -> Floats:
    """(..., 3, 3): each column runs from the centre to the middle of a face."""
    edges: Floats = pose[..., :3, :3] * (size[..., None, :] / 2)
    return edges


def box_gap(pose_a: Floats, size_a: Floats, pose_b: Floats, size_b: Floats) -> Floats:
    """The widest gap along a face normal or the line of centres. If positive, they are apart."""
    pose_a, pose_b = np.broadcast_arrays(pose_a, pose_b)
    offset = pose_a[..., :3, 3] - pose_b[..., :3, 3]
    normals = np.concatenate(
        [pose_a[..., :3, :3], pose_b[..., :3, :3], unit(offset + 1e-9)[..., None]], -1
    )
    rows = np.swapaxes(normals, -1, -2)
    reach = np.abs(rows @ half_edges(pose_a, size_a)) + np.abs(rows @ half_edges(pose_b, size_b))
    gaps: Floats = (np.abs(dot(rows, offset[..., None, :])) - reach @ np.ones(3)).max(axis=-1)
    return gaps


def footprint_areas(
    pose_a: Floats, size_a: Floats, pose_b: Floats, size_b: Floats
) -> tuple[Floats, Floats, Floats]:
    """The areas of the two boxes' shadows on the xy plane, and of their intersection."""
    edges_a, edges_b = np.broadcast_arrays(half_edges(pose_a, size_a), half_edges(pose_b, size_b))
    offset = (pose_a[..., :2, 3] - pose_b[..., :2, 3]) @ (1, 1j)
    # The tiny skews keep edges from coinciding or vanishing, where they would count twice.
    a = _shadow(edges_a) * (1 + 1e-7 + 1e-7j)
    b = _shadow(edges_b)
    shared = _outline_inside(a, offset, b, 0 * offset) + _outline_inside(b, 0 * offset, a, offset)
    area_a, area_b = (4 * np.abs(_cross(g, np.roll(g, 1, axis=0))).sum(axis=0) for g in (a, b))
    return area_a, area_b, np.maximum(shared, 0.0)


def _shadow(edges: Floats) -> Floats:
    """The three half edges of a shadow as complex numbers, along the first axis."""
    flat = edges[..., 0, :] + 1j * edges[..., 1, :] + 1e-8 * np.exp(1j * np.array([0.4, 1.3, 2.5]))
    return np.ascontiguousarray(np.moveaxis(flat, -1, 0))


def _cross(a: Floats, b: Floats) -> Floats:
    product: Floats = a.real * b.imag - a.imag * b.real
    return product


def _outline_inside(own: Floats, centre: Floats, other: Floats, other_centre: Floats) -> Floats:
    """Green's theorem for area, over the parts of one hexagon's edges inside the other."""
    half_widths = [np.abs(_cross(slab, other)).sum(axis=0) for slab in other]
    area = np.zeros(np.shape(centre))
    for edge in own:
        outward = (np.sign(_cross(own, edge)) * own).sum(axis=0)
        for side in (1, -1):
            middle, along = centre + side * outward, side * edge
            start, end = np.full(area.shape, -1.0), np.full(area.shape, 1.0)
            for slab, half_width in zip(other, half_widths, strict=True):
                rate = _cross(slab, along) + 1e-30
                crossing, spread = (
                    -_cross(slab, middle - other_centre) / rate,
                    half_width / abs(rate),
                )
                start, end = (
                    np.maximum(start, crossing - spread),
                    np.minimum(end, crossing + spread),
                )
            area += 0.5 * np.maximum(end - start, 0) * _cross(middle, along)
    return area
