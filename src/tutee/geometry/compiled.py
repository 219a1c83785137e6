"""Numba's compiler, with the function's type kept."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba
import numpy as np

from tutee.geometry.arrays import Floats

F = TypeVar("F", bound=Callable[..., Any])
_MOST_THREADS, _FEWEST_ROWS = 4, 64  # a thread with fewer rows takes longer to start than to work


def compiled(function: F) -> F:
    """Compiles on the first call, and keeps the result on disk for later processes."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: F) -> F:
    """For a small helper in a hot loop: a real call would count references to its arrays."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))


def side_by_side(function: Callable[..., Floats], *rows: Floats) -> Floats:
    """A compiled function that treats each row apart, with the rows shared out among the cores."""
    count = min(len(os.sched_getaffinity(0)), _MOST_THREADS, len(rows[0]) // _FEWEST_ROWS)
    if count < 2:
        return function(*rows)
    with ThreadPoolExecutor(count) as pool:
        return np.concatenate([*pool.map(function, *(np.array_split(one, count) for one in rows))])
