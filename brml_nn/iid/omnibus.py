"""One statistic for every k and every scale of gap, in both directions."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .._core.arrays import Floats, Ints
from .pairs import narrow
from .statistics import scales

KS = (1, 3, 10, 30, 100)
PIECE = 2**17  # edges


@dataclass(frozen=True, eq=False)
class Omnibus:
    """`z[a, b]` is how many standard deviations the file is from random orders, in its count of
    edges to the `ks[a]` nearest rows that have gap at most `gaps[b]`.
    """

    ks: Ints
    gaps: Ints
    z: Floats

    @property
    def cell(self) -> tuple[int, int]:
        """Where |z| is largest."""
        return divmod(int(np.abs(self.z).round(9).argmax()), len(self.gaps))

    @property
    def k(self) -> int:
        return int(self.ks[self.cell[0]])

    @property
    def gap(self) -> int:
        return int(self.gaps[self.cell[1]])

    @property
    def too_close(self) -> bool:
        """Are there too many such edges there? If not, alike rows are too far apart."""
        return bool(self.z[self.cell] >= 0)

    def __str__(self) -> str:
        amount = "many" if self.too_close else "few"
        return f"at k = {self.k}, with too {amount} gaps of at most {self.gap:,}"


def ks_for(n: int) -> list[int]:
    return [k for k in KS if k <= max(n / 4, 1)]


def omnibus(neighbours: Ints, positions: Iterable[Ints]) -> tuple[Floats, Omnibus]:
    """The statistic of each ordering, and the detail of the first."""
    n = len(neighbours)
    ks, gaps, by_rank = ks_for(n), scales(n), np.ascontiguousarray(neighbours.T)

    # Pieces of about the cache's size, each within one step of k, so that they are scanned quickly.
    cuts = sorted({*range(0, ks[-1], max(1, PIECE // n)), *ks})
    pieces, limits = [by_rank[a:b] for a, b in pairwise(cuts)], gaps.tolist()

    def short_edges(position: Ints) -> Ints:
        position, each = position.astype(narrow(n)), []
        for piece in pieces:
            lengths = position.take(piece, mode="clip")  # quicker, and no index is out of range
            lengths -= position
            np.abs(lengths, out=lengths)
            each.append([np.count_nonzero(lengths <= d) for d in limits])
        return np.cumsum(each, axis=0)[np.searchsorted(cuts, ks) - 1]

    counts = np.array([short_edges(position) for position in positions])
    deviation = counts.std(axis=0)
    z = (counts - counts.mean(axis=0)) / np.where(deviation > 0, deviation, np.inf)
    return np.abs(z).max(axis=(1, 2)), Omnibus(np.array(ks), gaps, z[0].copy())
