"""Independent pieces of NumPy work, shared among as many threads as BLAS is allowed."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from .notices import progress

T = TypeVar("T")
R = TypeVar("R")
MOST = 8  # each holds a few blocks of distances


def in_threads(work: Callable[[T], R], pieces: Sequence[T], description: str) -> list[R]:
    """`map`. BLAS gets one thread meanwhile, so no result depends on how many there are."""
    if len(pieces) < 2:
        return list(map(work, pieces))
    pool = ThreadPoolExecutor(thread_count())
    with _blas().limit(limits=1):
        try:
            return list(progress(pool.map(work, pieces), description, len(pieces)))
        finally:
            pool.shutdown(cancel_futures=True)  # so that Stop waits only for the pieces in hand


def thread_count() -> int:
    # Apple's BLAS does not say, so the usual variable is read as well.
    asked = [int(cap) for cap in [os.environ.get("OMP_NUM_THREADS", "")] if cap.isdigit()]
    allowed = [library["num_threads"] for library in _blas().info()]
    return max(1, min(MOST, os.cpu_count() or 1, *asked, *allowed))


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController  # here, as only large work needs it

    return ThreadpoolController().select(user_api="blas")
