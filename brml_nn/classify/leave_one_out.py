"""What leave-one-out needs whichever setting it chooses."""

from typing import Any

import numpy as np

from .._core.arrays import Bools, Floats
from .._core.inputs import Classes, whole
from .._core.notices import warn

MANY_DUPLICATES = 0.05  # a stray repeat is normal in rounded measurements


def as_exclude(exclude: Any, n: int) -> int:
    return whole(exclude, "exclude", 0, (n - 2) // 2, f"Each of the {n:,} rows must keep another.")


def warn_of_duplicates(nearest_distance: Floats) -> None:
    copies = (nearest_distance == 0).nonzero()[0]
    if len(copies) >= MANY_DUPLICATES * len(nearest_distance):
        warn(
            f"{len(copies):,} of {len(nearest_distance):,} rows have exact duplicates, first row "
            f"{copies[0]}. Leave-one-out is flattered: a row that is left out is still seen "
            "through its copy. Drop the duplicates, unless new data will repeat in the same way."
        )


def has_a_classmate(classes: Classes, exclude: int) -> Bools:
    """For each row, is any of its class left once it and its block have been left out?"""
    codes, rows = classes.codes, np.arange(len(classes.codes))
    first = np.unique(codes, return_index=True)[1]
    last = rows[-1] - np.unique(codes[::-1], return_index=True)[1]
    return np.maximum(rows - first[codes], last[codes] - rows) > exclude


def warn_of_emptied_classes(classes: Classes, exclude: int) -> None:
    if len(alone := np.flatnonzero(~has_a_classmate(classes, exclude))):
        warn(
            f"Leaving out empties the class of {len(alone):,} rows, first row {alone[0]}. "
            "They always count as errors, and are in no log loss."
        )
