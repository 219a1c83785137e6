"""A person's hand and forearm, told from objects by their shape and by what bears them.

Sleeves and gloves do not matter. Colour only says where a hand ends and a thing that it touches
begins.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from tutee.geometry.arrays import Floats, Ints, Mask, length
from tutee.geometry.camera import Frame
from tutee.geometry.poses import invert, transform
from tutee.perception.colors import tints
from tutee.perception.gesture import Ray, main_axis, ray_of
from tutee.perception.planes import margins_within
from tutee.perception.scene import Scene
from tutee.perception.segmentation import segment
from tutee.perception.view import View

# Metres. The sizes of arms are those of adults and older children, with room for a loose sleeve.
_LONGEST_OBJECT, _RESTING = 0.3, 0.04
_THICKNESS = (0.04, 0.16)  # of a forearm; a pan's handle is thinner
_HAND = (0.1, 0.25)  # its length, from a fist to an open hand with its wrist
_SHORTEST = 0.17  # of an arm that must be in view
_HIGHEST_HAND = 0.45  # anything higher is a lamp, or a camera's boom
_SPACING, _SLICE = 0.0045, 0.02  # of the samples, so that a finger gets four across; of the trace
_JOINED, _BRIDGED = 0.022, 0.08  # gaps within one surface, and behind a cuff or a knuckle
_RAISED, _FOOT = 0.012, 0.03  # heights: over the sensor's noise, and of a thing's lowest samples
_OTHER_TINT = 0.06  # distance between tints that parts skin, sleeve and object
_NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, 0))


@dataclass(frozen=True, eq=False)
class Limb:
    pixels: Mask
    ray: Ray | None  # in the optical frame; None for a hand that lies on the table


def is_object_like(points: Floats, gap_below: float) -> bool:
    """An arm is longer than an object, or rests on nothing."""
    low, high = np.quantile(points, [0.02, 0.98], axis=0)
    return bool(gap_below < _RESTING and length(high - low) < _LONGEST_OBJECT)


def segment_without_people(frame: Frame) -> tuple[Scene, list[Limb]]:
    """In the scene's frame, the limbs' pixels have no reading."""
    scene = segment(frame)
    if limbs := find_limbs(scene):
        scene = segment(frame, ignore=np.any([limb.pixels for limb in limbs], axis=0))
    return scene, limbs


def find_limbs(scene: Scene) -> list[Limb]:
    samples = _Samples(scene)
    if samples.points[:, 2].max(initial=0) < _THICKNESS[0]:
        return []
    standing = samples.standing_patches()
    free, limbs = standing < 0, list[Limb]()
    untried = samples.bodies(free)
    while untried:
        body = untried.pop()
        traced = _trace(samples, body)
        if traced is None:
            continue
        hand = samples.hand_at_the_cuff(traced, standing)
        own = np.concatenate([traced, hand])
        ray = None if len(hand) else ray_of(samples.with_fine_hand(own), samples.view.eye)
        ray = ray and ray.moved(invert(scene.world_from_camera))
        limbs.append(Limb(samples.pixels_of(own), ray))
        rest = np.zeros_like(free)  # the other arm may hang on the same trunk
        rest[np.setdiff1d(body, traced)] = True
        untried += samples.bodies(rest)
    return limbs


class _Samples:
    """What rises over and near the table, with links between neighbours on one surface."""

    def __init__(self, scene: Scene) -> None:
        frame, pose = scene.frame, scene.world_from_camera
        self.view, self._shape = View(frame, pose), frame.depth.shape
        middle = np.append(scene.table_outline.mean(axis=0), 0)
        distance = float(length(middle - self.view.eye))
        self._step = step = max(round(_SPACING * frame.intrinsics.fx / distance), 1)
        rays, depth = frame.intrinsics.decimated(step).rays(), frame.depth[::step, ::step]
        heights = depth * (rays @ pose[2, :3].astype(np.float32)) + pose[2, 3]
        on_table = heights[(depth > 0) & (np.abs(heights) < _FOOT)][::7]
        level = float(np.median(on_table)) if len(on_table) else 0.0
        cells = np.argwhere((depth > 0) & (heights > level + _RAISED) & (heights < 0.9))

        steady = self._steady_depth(step * cells)
        points = transform(pose, rays[tuple(cells.T)] * steady[:, None])
        margins = margins_within(scene.table_outline, points[:, :2])
        kept = (steady > 0) & (points[:, 2] > level + _RAISED) & (margins > -0.35)
        self.cells, self.points, self.margins = cells[kept], points[kept], margins[kept]
        self.low: Mask = self.points[:, 2] < level + _FOOT
        to_border = np.minimum(self.cells, np.subtract(depth.shape, 1) - self.cells).min(axis=1)
        # A stereo camera has no depth in a strip along one side.
        self.outside: Mask = (to_border < 0.04 * len(depth)) | (self.margins < -0.1)
        self.remoteness = self.points[:, 2] + 0.3 * length((self.points - middle)[:, :2])
        self.tints = np.zeros((len(self.cells), 4))
        if frame.color is not None:
            self.tints = tints(frame.color[::step, ::step][tuple(self.cells.T)] / 255)

        index = np.full(np.add(depth.shape, 2), -1)
        index[tuple(self.cells.T)] = np.arange(len(self.cells))
        others = np.concatenate([index[tuple((self.cells + by).T)] for by in _NEIGHBOURS])
        links = np.column_stack([np.tile(np.arange(len(self.cells)), len(_NEIGHBOURS)), others])
        links = links[others >= 0]
        self.links: Ints = links[self._lengths(links) < _JOINED]

    def standing_patches(self) -> Ints:
        """For each sample, the patch of one colour that stands on the table or on such; or -1."""
        changes = length(self.tints[self.links[:, 0]] - self.tints[self.links[:, 1]])
        patches = self._parts(self.links[changes < _OTHER_TINT])
        stands, small = np.zeros((2, patches.max() + 1), bool)
        for members in _groups(patches, np.arange(len(patches)), fewest=3):
            points, patch = self.points[members], patches[members[0]]
            extent = length(np.ptp(points, axis=0))
            small[patch] = extent < _HAND[0]
            if self.low[members].sum() >= 3:
                reaches_in = self.outside[members].any() and extent > _HAND[1]
                rises = points[:, 2].max() > 3 * _RESTING and not is_object_like(points, 0.0)
                stands[patch] = not (reaches_in or rises)
            elif extent < 1.35 * _HAND[0] and len(members) > 30:
                # The hand may hide its foot. Only a bare fist is as small, and as low on an arm.
                red, green, blue, _ = np.median(self.tints[members], axis=0)
                stands[patch] = not red >= green >= blue and points[:, 2].max() < _HAND[1]
        touching = np.vstack([patches[self.links], patches[self.links[:, ::-1]]])
        stands[touching[stands[touching[:, 0]] & small[touching[:, 1]], 1]] = True
        return np.where(stands[patches], patches, -1)

    def bodies(self, among: Mask) -> list[Ints]:
        """Those large enough for an arm. Pieces that hang in line with one are joined to it."""

        def pieces() -> list[Ints]:
            parts = self._parts(self.links[among[self.links].all(axis=1)])
            return _groups(parts, np.flatnonzero(among), fewest=6)

        found = pieces()
        hanging = [one for one in found if not self.low[one].any()]
        for piece in (one for one in hanging if self._extent(one) > _HAND[0]):
            bridges = self._bridges(piece, [one for one in hanging if len(one) < len(piece)])
            self.links = np.vstack([self.links, *bridges])
        return [one for one in (pieces() if hanging else found) if self._extent(one) > _SHORTEST]

    def along(self, body: Ints, start: int) -> Floats:
        """How far each of its samples is from one of them, over its surface."""
        links = self.links[np.isin(self.links, body).all(axis=1)]
        graph = coo_array((self._lengths(links) + 1e-9, links.T), shape=(len(self.points),) * 2)
        distances: Floats = dijkstra(graph.tocsr(), directed=False, indices=start)[body]
        return distances

    def touches_others(self, members: Ints) -> bool:
        """Whether these are one surface with anything lower than their middle."""
        own = np.isin(self.links, members)
        others = self.links[~own & own[:, ::-1]]
        return bool((self.points[others, 2] < np.median(self.points[members, 2])).any())

    def hand_at_the_cuff(self, limb: Ints, standing: Ints) -> Ints:
        """A hand that lies on the table stands as an object does, but carries on from a sleeve."""
        near = limb[length(self.points[limb] - self.points[limb[0]]) < _HAND[1]]
        links = np.vstack([self.links, self.links[:, ::-1]])
        joint = links[np.isin(links[:, 0], near) & (standing[links[:, 1]] >= 0), 1]
        ends = [np.median(self.tints[part], axis=0) for part in (near[:20], near[-20:])]
        if len(joint) and length(ends[0] - ends[1]) < _OTHER_TINT:
            patch = np.bincount(standing[joint]).argmax()
            hand, joint = np.flatnonzero(standing == patch), joint[standing[joint] == patch]
            axis = main_axis(self.points[near][:, :2])
            long, wide = (np.ptp(self.points[hand, :2] @ w) for w in (axis, axis[::-1] * (1, -1)))
            wrist = self._extent(joint) > 0.75 * _THICKNESS[0]
            below = self.points[hand, 2].max() < self.points[joint, 2].max() + _SLICE
            if wrist and below and _HAND[0] < long < _HAND[1] and wide < _THICKNESS[1]:
                return hand
        return limb[:0]

    def with_fine_hand(self, limb: Ints) -> Floats:
        """Its points from the tip up, with every pixel of the fingers."""
        points = self.points[limb]
        is_finger = length(points - points[0]) < 1.2 * _HAND[0]
        rows, columns = np.nonzero(self.pixels_of(limb[is_finger]))
        depth = self._steady_depth(np.column_stack([rows, columns]))
        fine = self.view.eye + self.view.rays_at(rows, columns) * depth[:, None]
        gaps = KDTree(points).query(fine, distance_upper_bound=_JOINED / 2)[0]
        fine = fine[np.isfinite(gaps) & (length(fine - points[0]) < 1.2 * _HAND[0])]
        return np.vstack([points[:1], fine, points[~is_finger]])

    def pixels_of(self, members: Ints) -> Mask:
        cells = np.zeros(-(-np.array(self._shape) // self._step), bool)
        cells[tuple(self.cells[members].T)] = True
        cells = ndimage.binary_dilation(cells, np.ones((3, 3), bool))
        rows, columns = (
            np.minimum((np.arange(side) + self._step // 2) // self._step, most - 1)
            for side, most in zip(self._shape, cells.shape, strict=True)
        )
        pixels: Mask = cells[rows][:, columns]
        return pixels

    def _steady_depth(self, pixels: Ints) -> Floats:
        """The median of nine is rid of pixels that fly between an edge and the table."""
        around = np.indices((3, 3)).reshape(2, -1).T - 1
        rows, columns = (pixels[:, None] + around).clip(0, np.subtract(self._shape, 1)).T
        steady: Floats = np.sort(self.view.frame.depth[rows, columns], axis=0)[4]
        return steady

    def _bridges(self, piece: Ints, others: list[Ints]) -> list[Ints]:
        points = self.points[piece]
        tree, axis, bridges = KDTree(points), main_axis(points), []
        for other in others:
            offset = self.points[other].mean(axis=0) - points.mean(axis=0)
            if length(np.cross(offset, axis)) > _THICKNESS[1] / 2:
                continue
            gaps, nearest = tree.query(self.points[other], distance_upper_bound=_BRIDGED)
            if np.isfinite(gaps[at := gaps.argmin()]):
                # The top of what is pointed at may hang in line too, but is small and unlike.
                change = np.median(self.tints[other], axis=0) - self.tints[piece[nearest[at]]]
                if length(change) < _OTHER_TINT or np.ptp(self.points[other] @ axis) > _HAND[0]:
                    bridges.append(np.array([piece[nearest[at]], other[at]]))
        return bridges

    def _parts(self, links: Ints) -> Ints:
        graph = coo_array((np.ones(len(links), bool), links.T), shape=(len(self.points),) * 2)
        parts: Ints = connected_components(graph, directed=False)[1]
        return parts

    def _lengths(self, links: Ints) -> Floats:
        return length(self.points[links[:, 0]] - self.points[links[:, 1]])

    def _extent(self, members: Ints) -> float:
        return float(length(np.ptp(self.points[members], axis=0)))


def _trace(samples: _Samples, body: Ints) -> Ints | None:
    """The samples of an arm from its fingertips up, if this body is one or has one."""
    over_table = samples.margins[body] > -0.05
    if not over_table.any():
        return None
    root = body[np.argmax(samples.remoteness[body] + samples.outside[body])]
    # The way round a curled finger may be longer than that to the tip of a straight one.
    ways = samples.along(body, root) * over_table
    far = body[over_table & (ways > ways.max() - _HAND[0])]
    tip = far[np.argmax(length(samples.points[far] - samples.points[root]))]
    if samples.points[tip, 2] > _HIGHEST_HAND:
        return None
    distances = length(samples.points[body] - samples.points[tip])
    body, distances = body[np.argsort(distances)], np.sort(distances)
    slices = _groups((distances / _SLICE).astype(int), np.arange(len(body)), fewest=1)
    centres = np.array([samples.points[body[one]].mean(axis=0) for one in slices])
    widths = np.array(
        [
            2 * np.quantile(length(samples.points[body[one]] - centre), 0.9)
            for one, centre in zip(slices, centres, strict=True)
        ]
    )
    runs, count = ndimage.label(widths < _THICKNESS[1])
    if not count:
        return None
    run = np.flatnonzero(runs == 1 + np.bincount(runs)[1:].argmax())
    members = [body[slices[at]] for at in run]
    first, last = distances[slices[run[0]][0]], distances[slices[run[-1]][-1]]
    # Spread fingers are wider than the run, and so is the shoulder.
    if first > _HAND[1] or not _is_an_arm(samples, members, centres[run], widths[run]):
        return None
    if _stands_on_a_leg(samples, body, np.concatenate(members[len(members) // 2 :])):
        return None
    return np.compress(distances < last + _HAND[1], body, axis=0)


def _stands_on_a_leg(samples: _Samples, body: Ints, upper: Ints) -> bool:
    """As the edge of a shelf does: something of its own colour rises straight to its height."""
    top, tint = samples.points[upper, 2].max(), np.median(samples.tints[upper], axis=0)
    alike = body[length(samples.tints[body] - tint) < _OTHER_TINT]
    feet = samples.points[alike[samples.low[alike] & (samples.margins[alike] > 0)], :2]
    if top < 3 * _RESTING or not len(feet):
        return False
    layers = (samples.points[alike, 2] / _SLICE).astype(int)
    columns = KDTree(samples.points[alike, :2]).query_ball_point(feet, _JOINED / 2)
    return any(len(set(layers[column])) > 0.8 * top / _SLICE for column in columns)


def _is_an_arm(samples: _Samples, slices: list[Ints], centres: Floats, widths: Floats) -> bool:
    span, half = centres[-1] - centres[0], len(slices) // 2
    long, thickness = float(length(span)) + _SLICE, float(np.median(widths[half:]))
    if long < max(_SHORTEST, 2 * thickness) or thickness < _THICKNESS[0]:
        return False
    whole, upper = np.concatenate(slices), np.concatenate(slices[half:])
    points, enters = samples.points[whole], samples.outside[upper].any()
    # A rail or a wall's foot runs along the table's edge, and an arm across it.
    if samples.outside[whole].mean() > 0.9 or samples.margins[whole].max() < 0.02:
        return False
    if samples.low[upper].mean() > 0.02:
        inward = samples.margins[slices[0]].mean() - max(samples.margins[slices[-1]].mean(), 0)
        lies = abs(span[2]) < 0.4 * long and 0.03 < np.median(points[:, 2]) < _THICKNESS[1]
        round_ = thickness < 2.2 * np.quantile(points[:, 2], 0.9)
        return bool(enters and lies and round_ and inward > 0.15 and long > 1.2 * _LONGEST_OBJECT)

    undersides = np.maximum(centres[:, 2] - widths, 0) - _RAISED
    probes = np.repeat(centres[:, None], 4, axis=1)
    probes[..., 2] = _RAISED + np.outer(undersides, np.linspace(0, 0.9, 4))
    clear = samples.view.sees_through(probes).any(axis=1) & (undersides > 0)
    seen_to_hang = clear.sum() * _SLICE > 0.1 and clear.mean() > 0.35
    ends_free = widths[0] < _THICKNESS[1] / 2 and not samples.touches_others(whole)
    if seen_to_hang and ends_free:
        return True
    # From above or from behind, an arm hides the space under it. So does a post or a tall box.
    slope, longer = abs(span[2]) / length(span), long > 1.2 * _LONGEST_OBJECT
    slants = slope > 0.12 and centres[-1, 2] > 3 * _RESTING
    upright = slope > (0.98 if ends_free else 0.92)  # 79 and 67 degrees
    return bool(not upright and (longer or (enters and (seen_to_hang or slants))))


def _groups(labels: Ints, members: Ints, fewest: int) -> list[Ints]:
    """Those of the members that share a label, by rising label."""
    members = members[np.bincount(labels)[labels[members]] >= fewest]
    members = members[np.argsort(labels[members], kind="stable")]
    return np.split(members, np.flatnonzero(np.diff(labels[members])) + 1) if len(members) else []
