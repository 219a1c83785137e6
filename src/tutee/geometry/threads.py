"""Keeping small matrix work on one thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.RLock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On a busy machine, BLAS threads wait for one another many times longer than they work.

    The setting belongs to the process, so callers take turns: use it around milliseconds of work.
    """
    with _lock, _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> Any:
    return ThreadpoolController()
