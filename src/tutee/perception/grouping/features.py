"""What the network is told about regions and pairs of them."""

import math

import numpy as np

from tutee.geometry.arrays import Floats, Ints
from tutee.geometry.compiled import compiled
from tutee.perception.grouping.context import CONTEXT_COLUMNS
from tutee.perception.grouping.regions import (
    BACKDROP,
    CC,
    CONTEXT,
    CONTRAST,
    DIRECTIONS,
    DOWN,
    ENDS,
    HALF,
    HUES,
    MOMENT,
    NN,
    PN,
    PP,
    RIM,
    SEAM_COLUMNS,
    SQUARE,
    UP,
    C,
    N,
    P,
)

NODE_FEATURES = 43 + CONTEXT_COLUMNS
PAIR_FEATURES = SEAM_COLUMNS + 45


@compiled
def _soft(metres: float) -> float:
    """Linear over millimetres and logarithmic over decimetres."""
    return math.copysign(math.sqrt(math.sqrt(1 + abs(metres) * 400)) - 1, metres)


@compiled
def _spread(means: Floats, a: int, b: int) -> float:
    """The variance of a's points along b's normals."""
    total = 0.0
    for j in range(3):
        for k in range(3):
            covariance = means[a, PP + 3 * j + k] - means[a, P + j] * means[a, P + k]
            total += covariance * means[b, NN + 3 * j + k]
    return max(total, 0.0)


@compiled
def _axis(means: Floats, a: int, b: int, share: float) -> tuple[float, float, float]:
    """The vertical that the normals of a and b come nearest to meeting, and their miss."""
    rest = 1 - share
    xx = share * means[a, NN] + rest * means[b, NN]
    xy = share * means[a, NN + 1] + rest * means[b, NN + 1]
    yy = share * means[a, NN + 4] + rest * means[b, NN + 4]
    mx = share * means[a, MOMENT] + rest * means[b, MOMENT]
    my = share * means[a, MOMENT + 1] + rest * means[b, MOMENT + 1]
    mm = share * means[a, MOMENT + 2] + rest * means[b, MOMENT + 2]
    pull = 0.003  # toward the centroid, where the normals leave it open
    u = my + pull * (share * means[a, P] + rest * means[b, P])
    v = -mx + pull * (share * means[a, P + 1] + rest * means[b, P + 1])
    determinant = (yy + pull) * (xx + pull) - xy * xy
    x, y = ((xx + pull) * u + xy * v) / determinant, (xy * u + (yy + pull) * v) / determinant
    miss = mm - 2 * (x * my - y * mx) + x * x * yy - 2 * x * y * xy + y * y * xx
    return x, y, math.sqrt(max(miss, 0.0) / (xx + yy + 0.02))


@compiled
def _bearing(means: Floats, a: int) -> tuple[float, float]:
    """The horizontal direction from the camera."""
    distance = math.hypot(means[a, P], means[a, P + 1]) + 1e-9
    return means[a, P] / distance, means[a, P + 1] / distance


@compiled
def node_features(
    sums: Floats, means: Floats, reach: Floats, eye: float, noise: float, table_color: Floats
) -> Floats:
    features = np.zeros((len(sums), NODE_FEATURES), np.float32)
    for a in range(len(sums)):
        x, y, z = means[a, P], means[a, P + 1], means[a, P + 2]
        nx, ny, nz = means[a, N], means[a, N + 1], means[a, N + 2]
        ahead_x, ahead_y = _bearing(means, a)
        distance = math.sqrt(x * x + y * y + (eye - z) ** 2)
        narrow, wide = 9.0, 0.0
        for k in range(HALF):
            width = reach[a, k] + reach[a, k + HALF]
            narrow, wide = min(narrow, width), max(wide, width)
        axis_x, axis_y, miss = _axis(means, a, a, 1.0)
        rim = 4 * math.sqrt(sums[a, 0])
        tint = 0.0
        for k in range(1, 3):
            tint += max(means[a, CC + k] - means[a, C + k] ** 2, 0.0)
        values = (
            math.log(sums[a, 0]) / 2 - 2,
            _soft(z),
            _soft(reach[a, UP]),
            _soft(-reach[a, DOWN]),
            _soft(reach[a, UP] + reach[a, DOWN]),
            min(z / (noise * distance), 16.0) / 8,
            nz,
            nx * ahead_x + ny * ahead_y,
            abs(ny * ahead_x - nx * ahead_y),
            2 * math.sqrt(max(1 - nx * nx - ny * ny - nz * nz, 0.0)),
            means[a, NN + 8],
            2 * math.hypot(means[a, SQUARE], means[a, SQUARE + 1]),
            (-x * nx - y * ny + (eye - z) * nz) / distance,
            (eye - z) / distance,
            _soft(narrow),
            _soft(wide),
            _soft(math.sqrt(_spread(means, a, a))),
            _soft(3 * (means[a, PN] - x * nx - y * ny - z * nz)),
            _soft(miss),
            _soft(math.hypot(axis_x - x, axis_y - y)),
            _soft((x - axis_x) * nx + (y - axis_y) * ny),
            math.sqrt(sums[a, RIM] / rim),
            math.sqrt(sums[a, RIM + 1] / rim),
            math.sqrt(sums[a, RIM + 2] / rim),
            math.sqrt(sums[a, RIM + 3] / rim),
            4 * math.sqrt(max(means[a, CC] - means[a, C] ** 2, 0.0)),
            4 * math.sqrt(tint),
            2 * abs(means[a, C] - table_color[0]),
            2 * math.hypot(means[a, C + 1] - table_color[1], means[a, C + 2] - table_color[2]),
            2 * math.hypot(means[a, C + 1], means[a, C + 2]),
            min(noise * distance * 500, 3.0),
            min(z / 0.1, 5.0),
            math.sqrt(sums[a, ENDS] / rim),
            math.sqrt(sums[a, ENDS + 1] / rim),
            math.sqrt(sums[a, ENDS + 2] / rim),
            math.sqrt(sums[a, BACKDROP] / rim),
            math.sqrt(sums[a, BACKDROP + 1] / rim),
            sums[a, CONTRAST] / (sums[a, BACKDROP + 1] + 1),
            sums[a, CONTRAST + 1] / (sums[a, BACKDROP + 1] + 1),
            min(4 * wide, 3.0),
            min(6 * narrow, 3.0),
        )
        for k in range(len(values)):
            features[a, k] = values[k]
        for k in range(CONTEXT_COLUMNS):
            features[a, len(values) + k] = means[a, CONTEXT + k]
    return features


@compiled
def pair_features(sums: Floats, means: Floats, reach: Floats, pairs: Ints, seams: Floats) -> Floats:
    features = np.zeros((len(pairs), PAIR_FEATURES), np.float32)
    for e in range(len(pairs)):
        a, b = pairs[e, 0], pairs[e, 1]
        for k in range(1, SEAM_COLUMNS):
            features[e, k] = seams[e, k] / max(seams[e, 0], 1.0)
        features[e, 0] = math.log(1 + seams[e, 0]) / 2
        dx, dy = means[b, P] - means[a, P], means[b, P + 1] - means[a, P + 1]
        dz = means[b, P + 2] - means[a, P + 2]
        distance = math.sqrt(dx * dx + dy * dy + dz * dz) + 1e-6
        ahead_x, ahead_y = _bearing(means, a)
        agreement = ours = theirs = hues = turn = 0.0
        for k in range(3):
            offset = means[b, P + k] - means[a, P + k]
            agreement += means[a, N + k] * means[b, N + k]
            turn += (means[a, N + k] - means[b, N + k]) ** 2
            ours, theirs = ours + offset * means[a, N + k], theirs + offset * means[b, N + k]
        for k in range(9):
            hues += abs(means[a, HUES + k] - means[b, HUES + k])
        # From above: how far apart they are, how far b sticks out, and whether a side is flush.
        gap = out = -9.0
        flush = flush_both = 9.0
        growth = joint = own = 0.0
        for k in range(DIRECTIONS):
            opposite = (k + HALF) % DIRECTIONS
            beyond = reach[b, k] - reach[a, k]
            gap, out = max(gap, -reach[a, k] - reach[b, opposite]), max(out, beyond)
            flush, growth = min(flush, abs(beyond)), growth + max(beyond, 0.0) / DIRECTIONS
            flush_both = min(flush_both, abs(beyond) + abs(reach[b, opposite] - reach[a, opposite]))
            joint, own = joint + max(reach[a, k], reach[b, k]), own + reach[a, k]
        share = sums[a, 0] / (sums[a, 0] + sums[b, 0])
        ax, ay, _ = _axis(means, a, a, 1.0)
        bx, by, _ = _axis(means, b, b, 1.0)
        x, y, miss = _axis(means, a, b, 0.5)
        squares = means[a, SQUARE] * means[b, SQUARE] + means[a, SQUARE + 1] * means[b, SQUARE + 1]
        squares /= 0.002 + math.hypot(means[a, SQUARE], means[a, SQUARE + 1]) * math.hypot(
            means[b, SQUARE], means[b, SQUARE + 1]
        )
        # Two ends of one hidden box are equally broad, and lie along one of its sides.
        level = math.hypot(dx, dy) + 1e-6
        ux, uy = dx / level, dy / level
        breadth_a, breadth_b = _breadth(means, a, -uy, ux), _breadth(means, b, -uy, ux)
        cos2, sin2 = ux * ux - uy * uy, 2 * ux * uy
        along_side = (cos2 * cos2 - sin2 * sin2) * means[a, SQUARE] + 2 * cos2 * sin2 * means[
            a, SQUARE + 1
        ]
        along_side /= 0.03 + math.hypot(means[a, SQUARE], means[a, SQUARE + 1])
        faces = 0.0
        for k in range(9):
            faces += (means[a, NN + k] - means[b, NN + k]) ** 2
        values = (
            math.sqrt(abs(breadth_a - breadth_b) / (breadth_a + breadth_b + 0.002)) * 2,
            _soft(level - 1.7 * (_breadth(means, a, ux, uy) + _breadth(means, b, ux, uy))),
            along_side,
            2 * math.sqrt(faces),
            _soft(2 * abs(reach[b, UP] - reach[a, UP])),
            _soft(2 * abs(ours) + 2 * abs(theirs)),
            1.0 * (seams[e, 0] > 0),
            min(seams[e, 0] / math.sqrt(sums[a, 0]), 4.0) / 2,
            min(seams[e, 1] / math.sqrt(sums[a, 0]), 4.0) / 2,
            2 * share - 1,
            _soft(distance),
            _soft(dx * ahead_x + dy * ahead_y),
            _soft(abs(dy * ahead_x - dx * ahead_y)),
            _soft(dz),
            agreement,
            math.sqrt(turn),
            _soft(ours),
            _soft(theirs),
            2 * ours / distance,
            2 * theirs / distance,
            _soft(math.sqrt(_spread(means, b, a))),
            _soft(reach[b, UP] - reach[a, UP]),
            _soft(reach[a, DOWN] - reach[b, DOWN]),
            _soft(-reach[b, DOWN] - reach[a, UP]),
            _soft(-reach[a, DOWN] - reach[b, UP]),
            _soft(gap),
            _soft(out),
            _soft(flush),
            _soft(flush_both),
            _soft(growth),
            _soft(2 * joint / DIRECTIONS),
            (own + 0.01) / (joint + 0.01),
            _soft(math.hypot(ax - bx, ay - by)),
            _soft(miss),
            _soft(_radius(means, a, x, y)),
            _soft(_radius(means, b, x, y) - _radius(means, a, x, y)),
            _soft(_radius(means, b, ax, ay) - _radius(means, a, ax, ay)),
            _soft((means[a, P] - x) * means[a, N] + (means[a, P + 1] - y) * means[a, N + 1]),
            squares,
            2 * abs(means[a, C] - means[b, C]),
            2
            * math.sqrt(
                math.hypot(means[a, C + 1] - means[b, C + 1], means[a, C + 2] - means[b, C + 2])
            ),
            hues,
        )
        for k in range(len(values)):
            features[e, SEAM_COLUMNS + k] = values[k]
    return features


@compiled
def _breadth(means: Floats, a: int, x: float, y: float) -> float:
    """The deviation of a's points along a horizontal direction."""
    square = x * x * means[a, PP] + 2 * x * y * means[a, PP + 1] + y * y * means[a, PP + 4]
    return math.sqrt(max(square - (x * means[a, P] + y * means[a, P + 1]) ** 2, 0.0))


@compiled
def _radius(means: Floats, a: int, x: float, y: float) -> float:
    square = means[a, PP] + means[a, PP + 4] - 2 * (x * means[a, P] + y * means[a, P + 1])
    return math.sqrt(max(square + x * x + y * y, 0.0))
