"""Choosing which of an explorer's settings to record, when there are too many for all."""

from collections.abc import Collection, Sequence
from math import prod

import numpy as np


def thin(sizes: Sequence[int], named: Sequence[Collection[int]], most: int) -> list[list[int]]:
    """For controls with `sizes` stops, the places to keep, making at most `most` combinations.

    The ends and the `named` places are kept whatever that costs. Then the control that has fewest
    gains the stop farthest from those it has, and so on.
    """
    kept = [{0, size - 1, *places} for size, places in zip(sizes, named, strict=True)]
    while True:
        total = prod(map(len, kept))
        growing = [
            places
            for places, size in zip(kept, sizes, strict=True)
            if len(places) < size and total + total // len(places) <= most
        ]
        if not growing:
            return [sorted(places) for places in kept]
        places = min(growing, key=len)
        ordered = sorted(places)
        widest = int(np.diff(ordered).argmax())
        places.add((ordered[widest] + ordered[widest + 1]) // 2)
