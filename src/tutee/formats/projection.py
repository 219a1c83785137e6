"""A cloud as the depth image that its camera took."""

from pathlib import Path

import numpy as np
from scipy import linalg, ndimage
from scipy.spatial import cKDTree

from tutee.errors import BadInput
from tutee.formats.points import RawPoints, surrounds
from tutee.geometry.arrays import Floats, Ints, dot, length, unit
from tutee.geometry.camera import Frame, Intrinsics
from tutee.geometry.poses import invert, make_pose, rotation_from_axes, transform

_SAMPLES = 4000
_FEWEST_POINTS = 100
_LONGEST_SIDE = 4096  # pixels of a camera that is inferred
_WIDEST_TANGENT = 2.5  # 68 degrees off the axis


def frame_from_points(source: Path | str, raw: RawPoints) -> Frame:
    return view_of_points(source, raw)[0]


def view_of_points(source: Path | str, raw: RawPoints) -> tuple[Frame, Floats]:
    """The frame and `cloud_from_camera`. An organised cloud keeps each point on its pixel."""
    valid = raw.valid()
    points = raw.xyz[valid]
    if len(points) < _FEWEST_POINTS:
        raise BadInput("empty_frame", f"{source} has {len(points)} valid points: too few to see.")
    camera = _camera_of_grid(raw.xyz, np.flatnonzero(valid)) if raw.xyz.ndim == 3 else None
    if camera is not None:
        intrinsics, cloud_from_camera = camera
        depth = np.zeros(valid.shape, np.float32)
        depth[valid] = np.maximum((points - cloud_from_camera[:3, 3]) @ cloud_from_camera[:3, 2], 0)
        return Frame(depth, intrinsics, raw.rgb), cloud_from_camera
    cloud_from_camera = _aim(source, points, raw.viewpoint)
    colors = None if raw.rgb is None else raw.rgb[valid]
    return _rasterise(transform(invert(cloud_from_camera), points), colors), cloud_from_camera


def _camera_of_grid(xyz: Floats, valid: Ints) -> tuple[Intrinsics, Floats] | None:
    """The pinhole camera that puts each point on its pixel, if there is one."""
    height, width = xyz.shape[:2]
    chosen = np.random.default_rng(0).choice(valid, _SAMPLES)
    points = xyz.reshape(-1, 3)[chosen].astype(float)
    pixels = np.column_stack([chosen % width, chosen // width]).astype(float)
    for fit in (_fit_optical, _fit_anywhere):
        (fx, fy, cx, cy), cloud_from_camera = fit(points, pixels)
        intrinsics = Intrinsics(width, height, fx, fy, cx, cy)
        misses = length(intrinsics.project(transform(invert(cloud_from_camera), points)) - pixels)
        if fx > 0 and fy > 0 and np.percentile(misses, 90) < width / 400:
            return intrinsics, cloud_from_camera
    # A distorted lens or a mirrored image is no pinhole, but its grid is still the user's.
    (fx, fy, cx, cy), cloud_from_camera = _fit_optical(points, pixels)
    intrinsics = Intrinsics(width, height, fx, fy, cx, cy)
    close = np.percentile(length(intrinsics.project(points) - pixels), 90) < width / 150
    return (intrinsics, cloud_from_camera) if close and fx > 0 and fy > 0 else None


def _fit_optical(points: Floats, pixels: Floats) -> tuple[list[float], Floats]:
    tangents = points[:, :2] / np.maximum(points[:, 2:], 1e-6)
    (fx, cx), (fy, cy) = (
        np.linalg.lstsq(np.vander(tangent, 2), pixel, rcond=None)[0]
        for tangent, pixel in zip(tangents.T, pixels.T, strict=True)
    )
    return [round(float(value), 3) for value in (fx, fy, cx, cy)], np.eye(4)


def _fit_anywhere(points: Floats, pixels: Floats) -> tuple[list[float], Floats]:
    """The direct linear transform, for a cloud that was moved out of the optical frame."""
    scale = pixels.max() + 1
    lifted = np.column_stack([points, np.ones(len(points))])
    u, v = (pixels / scale).T[..., None]
    equations = np.block([[lifted, 0 * lifted, -u * lifted], [0 * lifted, lifted, -v * lifted]])
    projection = np.linalg.svd(equations, full_matrices=False)[2][-1].reshape(3, 4)
    projection[:2] *= scale
    projection *= np.sign(np.median(lifted @ projection[2]))
    if np.linalg.det(projection[:, :3]) < 1e-9:
        return [0.0] * 4, np.eye(4)
    matrix, turn = linalg.rq(projection[:, :3])
    signs = np.sign(np.diag(matrix))
    matrix, turn = matrix * signs / abs(matrix[2, 2]), turn * signs[:, None]
    eye = -np.linalg.solve(projection[:, :3], projection[:, 3])
    return matrix[[0, 1, 0, 1], [0, 1, 2, 2]].tolist(), make_pose(turn.T, eye)


def _aim(source: Path | str, points: Floats, viewpoint: Floats | None) -> Floats:
    """A camera at the viewpoint, along an axis of the cloud if one has it all in view."""
    eye = np.zeros(3) if viewpoint is None else np.asarray(viewpoint, float)
    sample = points[:: 1 + len(points) // _SAMPLES] - eye
    rays = unit(sample)
    middle = unit(rays.mean(axis=0))
    axis = np.eye(3)[np.argmax(np.abs(middle))] * np.sign(middle[np.argmax(np.abs(middle))])
    # Seen from the origin of a world frame, the table is edge-on.
    edge_on = np.mean(np.abs(sample[:, 2]) < 0.01) > 0.2
    for forward in (middle,) if eye.any() else (axis, middle):
        in_view = np.percentile(dot(rays, forward), 2) > 1 / np.hypot(1, _WIDEST_TANGENT)
        if in_view and not edge_on and not surrounds(sample, np.zeros(3)):
            right = (0, -np.sign(forward[0]), 0) if abs(forward[0]) > 0.8 else (1, 0, 0)
            return make_pose(rotation_from_axes(forward, np.array(right, float)), eye)
    raise BadInput(
        "no_viewpoint",
        f"{source} does not say where its camera was, and it cannot have been at the origin. "
        "Save the cloud in the camera's frame or organised, or give its VIEWPOINT.",
    )


def _rasterise(points: Floats, colors: Ints | None) -> Frame:
    in_view = np.maximum(abs(points[:, 0]), abs(points[:, 1])) < _WIDEST_TANGENT * points[:, 2]
    points, colors = points[in_view], None if colors is None else colors[in_view]
    tangents = points[:, :2] / points[:, 2:]
    low, span = tangents.min(axis=0), np.ptp(tangents, axis=0)
    lattice = [_lattice_pitch(column) for column in tangents.T]
    pitch = np.array(lattice) if all(lattice) else np.full(2, _spacing(tangents))
    pitch = np.maximum(pitch, span.max() / _LONGEST_SIDE + 1e-9)
    columns, rows = np.rint((tangents - low) / pitch).astype(np.int32).T
    height, width = int(rows.max()) + 1, int(columns.max()) + 1
    depth = np.full((height, width), np.inf, np.float32)
    distances = points[:, 2].astype(np.float32)
    np.minimum.at(depth.reshape(-1), rows * width + columns, distances)
    color = None
    if colors is not None:
        color = np.zeros((height, width, 3), np.uint8)
        nearest = depth[rows, columns] == distances
        color[rows[nearest], columns[nearest]] = colors[nearest]
    seen = np.isfinite(depth)
    depth[~seen] = 0
    if not all(lattice):
        # Scattered points leave pinholes; each takes its nearest reading.
        holes = ndimage.binary_closing(seen, np.ones((3, 3))) & ~seen
        filler = ndimage.distance_transform_edt(~seen, return_distances=False, return_indices=True)
        for image in (depth,) if color is None else (depth, color):
            image[holes] = image[filler[0][holes], filler[1][holes]]
    return Frame(
        depth, Intrinsics(width, height, *(1 / pitch).tolist(), *(-low / pitch).tolist()), color
    )


def _lattice_pitch(tangents: Floats) -> float:
    """The pixel pitch of the camera whose grid the points still lie on, or 0."""
    # Drawn at random, since every nth point of an image may skip whole columns.
    ordered = np.sort(np.random.default_rng(0).choice(tangents, 200_000))
    steps = np.diff(ordered)
    steps = steps[steps > 1e-4]
    if len(steps) < 8:
        return 0.0
    pitch = float(np.ptp(ordered) / np.rint(steps / np.median(steps)).sum())
    cells = (ordered - ordered[0]) / pitch
    return pitch if np.abs(cells - np.rint(cells)).mean() < 0.1 else 0.0


def _spacing(tangents: Floats) -> float:
    """A pixel size at which most pixels get a point."""
    tree = cKDTree(tangents, balanced_tree=False, compact_nodes=False)
    neighbours = 12
    radii = tree.query(tangents[:: 1 + len(tangents) // _SAMPLES], [neighbours + 1])[0]
    return float(np.percentile(radii, 80) * np.sqrt(np.pi / neighbours))
