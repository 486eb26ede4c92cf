"""Names for the kinds of array that pass between functions, and a sort by two keys."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Labels = NDArray[Any]


def argsort_pairs(first: Ints, second: Ints | Floats) -> Ints:
    """The order that sorts by `first`, then by `second`. Equal pairs keep their order."""
    # Complex numbers sort by their real part first, and faster than `np.lexsort` does.
    return np.argsort(first + 1j * second, kind="stable")
