"""Training rows dealt into parts, each of which is held out in turn."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.inputs import Classes, Points


def deal(classes: Classes, folds: int) -> Ints:
    """Each row's part. Rows are dealt like cards, class by class, so every part has every class."""
    part = np.empty(len(classes.codes), dtype=np.int64)
    part[np.argsort(classes.codes, kind="stable")] = np.arange(len(part)) % folds
    return part


def rounds(
    train: Points, classes: Classes, folds: int
) -> Iterator[tuple[Points, Classes, Floats, Ints]]:
    """For each part: the other rows and their classes, then its own rows and class codes."""
    part = deal(classes, folds)
    for out in (part == fold for fold in range(folds)):
        codes = classes.codes[~out]
        kept = Classes(classes.labels, codes, np.bincount(codes).astype(np.int64))
        yield (
            replace(train, values=train.values[~out], index=None),
            kept,
            train.values[out],
            classes.codes[out],
        )
