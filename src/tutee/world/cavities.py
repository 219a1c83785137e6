"""Finding the free space under whatever overhangs, such as a shelf. Only what was seen counts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np
from scipy import ndimage

from tutee.geometry.arrays import Floats, Ints, Mask, length
from tutee.world.shape import Shape
from tutee.world.sight import Views
from tutee.world.terrain import CELL, CLUTTER, Cavity, Terrain

_STEP = 0.01  # between the heights that are probed
_LEVELS = np.arange(0.012, 0.9, _STEP, dtype=np.float32)
# The least height and length, in metres, of a roof that the hand can work under.
_LOWEST_ROOF, _SHORTEST_ROOF = 0.1, 0.2
_LEAST_ROOM = 4  # free levels, one above the other
_FEWEST_CELLS = 120  # 30 square centimetres
_BOARD = 0.02  # metres of thickness assumed for a top that was seen only from above
_AROUND_THINGS = (0.025, 0.03, -1.0)  # margins of the room for fingers, beside and above
_REACH = 1.0  # metres from the middle of the map within which cavities are sought
_MOST_MARGIN = 12  # cells around a cavity, within which a margin still matters


def find_cavities(
    terrain: Terrain, shapes: Mapping[int, Shape], views: Views
) -> tuple[Cavity, ...]:
    roofs = [
        number
        for number, shape in shapes.items()
        if shape.top > _LOWEST_ROOF and np.ptp(shape.outline, axis=0).max() > _SHORTEST_ROOF
    ]
    return tuple(
        cavity for roof in (CLUTTER, *roofs) for cavity in _under(roof, terrain, shapes, views)
    )


def _under(
    roof: int, terrain: Terrain, shapes: Mapping[int, Shape], views: Views
) -> Iterator[Cavity]:
    body = terrain.bodies[roof]
    if np.count_nonzero(body[:, 2] > _LOWEST_ROOF) < _FEWEST_CELLS:
        return
    tops = terrain.only(roof).layer()
    rows, columns = np.nonzero(tops > _LOWEST_ROOF)
    near = length(terrain.middles(rows, columns) - terrain.middle) < _REACH
    rows, columns = rows[near], columns[near]
    if len(rows) < _FEWEST_CELLS:
        return
    levels = _LEVELS[: np.searchsorted(_LEVELS, tops.max())]
    probes = np.zeros((len(rows), len(levels), 3), np.float32)
    probes[..., :2], probes[..., 2] = terrain.middles(rows, columns)[:, None], levels
    below = levels < tops[rows, columns, None] - _BOARD
    free = below & (views.look_up(probes, slack=1)[0] < -0.003)
    if np.count_nonzero(free.sum(axis=1) >= _LEAST_ROOM) < _FEWEST_CELLS:
        return
    for number, shape in shapes.items():
        if number != roof:  # where something stands, and right around it, there is no furniture
            its = terrain.only(number).layer(*_AROUND_THINGS)[rows, columns, None]
            free |= below & (levels < its) & (levels > shape.base) & (shape.top < tops.max())

    first, last = np.array([rows.min(), columns.min()]), np.array([rows.max(), columns.max()])
    first, last = (
        np.maximum(first - _MOST_MARGIN, 0),
        np.minimum(last + _MOST_MARGIN + 1, len(tops)),
    )
    window = np.s_[first[0] : last[0], first[1] : last[1]]
    room = np.zeros((*(last - first), len(levels)), bool)
    room[rows - first[0], columns - first[1]] = free
    _leave_out(room, body, terrain, first)
    parts = ndimage.label(room)[0]
    for part in np.flatnonzero(np.bincount(parts.ravel())[1:] > _FEWEST_CELLS * _LEAST_ROOM) + 1:
        start, count = _longest_runs(parts == part)
        roomy = count >= _LEAST_ROOM
        if roomy.sum() < _FEWEST_CELLS:
            continue
        floor, ceiling = levels[start], levels[start] + _STEP * (count - 1)
        level = _floor_level(floor[roomy], body)
        floor = np.where(floor < level + 2.5 * _STEP, level, floor)
        middle = (level + float(np.quantile(ceiling[roomy], 0.9))) / 2
        over = {roof, *(one for one, shape in shapes.items() if shape.base > middle)}
        covered = terrain.without(*terrain.bodies.keys() - over).layer()[window] > 0
        yield Cavity(
            roof,
            frozenset(over),
            (int(first[0]), int(first[1])),
            np.where(roomy, floor, 0).astype(np.float32),
            np.where(roomy, ceiling, np.where(covered, -np.inf, np.inf)).astype(np.float32),
        )


def _leave_out(room: Mask, body: Floats, terrain: Terrain, first: Ints) -> None:
    """The cells in which a wall of the furniture itself was seen."""
    xy = np.array(np.divmod(terrain.cells(body), len(terrain.layer()))).T - first
    cells = np.column_stack([xy, np.floor((body[:, 2] - _LEVELS[0]) / _STEP).astype(int)])
    room[tuple(cells[((cells >= 0) & (cells < room.shape)).all(axis=1)].T)] = False


def _longest_runs(room: Mask) -> tuple[Ints, Ints]:
    """In each column: the level at which its longest run of free cells starts, and its length."""
    so_far = np.cumsum(room, axis=-1)
    runs = so_far - np.maximum.accumulate(so_far * ~room, axis=-1)
    counts = runs.max(axis=-1)
    return np.minimum(runs.argmax(axis=-1) + 1 - counts, room.shape[-1] - 1), counts


def _floor_level(starts: Floats, body: Floats) -> float:
    """Of the table, or of the board just under where the free space begins."""
    start = float(np.quantile(starts, 0.2))
    board = body[(body[:, 2] < start) & (body[:, 2] > start - 2 * _STEP), 2]
    if len(board) < _FEWEST_CELLS:
        return 0.0 if start < _LEVELS[0] + CELL else start
    return float(np.median(board))
