"""Numba's compiler, with the function's type kept."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compiles on the first call, and keeps the result on disk for later processes."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: F) -> F:
    """For a small helper in a hot loop: a real call would count references to its arrays."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))
