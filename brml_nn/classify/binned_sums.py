"""Kernel sums at many values of σ², from one histogram of the squared distances.

Done plainly, each σ² needs an `exp` of every distance. But within a narrow bin the kernel is very
nearly a polynomial in the distance. So it is enough to know, for each bin, the sums of the powers
of its distances: their count, their total, and so on. One matrix product for each power then
gives the kernel sums at every σ².

A float's leading bits are the number of its bin: its exponent, and the start of its fraction. So
every octave (a doubling of the distance) has the same number of bins, at any scale.
"""

import math

import numpy as np
from scipy.sparse import csr_array

from .._core.arrays import Floats
from .parzen import TINY, kernels

BINS = 8  # to an octave
PLACE_BITS = 49  # the rest of the fraction's 52 bits, which give a float's place within its bin
EXPONENT_BIAS = 1023  # a float's exponent is stored with this added


class BinnedSums:
    """Sums of exp(−r² / 2σ²) for each σ² of `grid`, by polynomials with so many `terms`."""

    def __init__(self, grid: Floats, terms: int) -> None:
        self.grid, self.terms = grid, terms
        # Below the smallest σ² every kernel is nearly flat, so one octave of bins is enough there.
        # Adding this power of two to the distances moves all of those into one octave.
        self._offset = 2 ** np.floor(np.log2(max(grid.min(), TINY)))
        self._polynomials: dict[range, Floats] = {}

    def __call__(self, r2: Floats, weights: Floats, parts: np.ndarray, largest: float) -> Floats:
        """Rows × parts × grid: the weighted sum of the kernels in each part of each row.

        r2 : none is negative, and no finite one is above `largest`
        weights, parts : for each entry of `r2`, its kernel's weight, and its part, counted from 0

        `r2` and `weights` are overwritten.
        """
        r2 += self._offset
        top = largest + self._offset
        bottom = r2.min(where=r2 > self._offset, initial=top)
        octaves = range(math.frexp(bottom)[1] - 1, math.frexp(top)[1])
        if octaves not in self._polynomials:
            self._polynomials[octaves] = self._fit_polynomials(octaves)
        constants, *higher_terms = self._polynomials[octaves]
        n_rows, n_parts, n_bins = len(r2), int(parts.max()) + 1, len(constants)

        bits = r2.view(np.int64)
        bins = (bits >> PLACE_BITS).astype(np.int32)
        bins -= (octaves.start + EXPONENT_BIAS) * BINS - 1
        bins.clip(0, n_bins - 1, out=bins)
        bins += parts * n_bins
        bits &= 2**PLACE_BITS - 1
        bits -= 2 ** (PLACE_BITS - 1)
        place = bits.ravel() * 2.0 ** (1 - PLACE_BITS)  # from −1 to 1 across the bin

        # Making a sparse matrix dense adds its repeated entries: a histogram, faster than bincount.
        row_starts = np.arange(0, r2.size + 1, r2.shape[1], dtype=np.int32)
        powers = csr_array((weights.ravel(), bins.ravel(), row_starts), (n_rows, n_parts * n_bins))
        sums = powers.toarray().reshape(-1, n_bins) @ constants
        for coefficients in higher_terms:
            powers.data *= place
            sums += powers.toarray().reshape(-1, n_bins) @ coefficients
        return sums.reshape(n_rows, n_parts, -1)

    def error(self, largest: float, total: float) -> Floats:
        """At each σ², a bound on the relative error of a sum whose largest term is 1.

        `total` bounds the sum itself, and `largest` the squared distances. The error grows with the
        exponent t, but terms with t much above log(total) are too small to matter.
        """
        with np.errstate(over="ignore"):
            t = np.minimum((largest + self._offset) / self.grid / 2, np.log(total) + 2.5)
        width = t / BINS  # of the bin that holds t, at most
        # The usual bound for a polynomial through Chebyshev's points.
        return 2 * (width / 4) ** self.terms / math.factorial(self.terms) * np.exp(width)

    def _fit_polynomials(self, octaves: range) -> Floats:
        """Terms × bins × grid: the kernel in each bin, as coefficients of the powers of `place`."""
        places = np.polynomial.chebyshev.chebpts1(self.terms)
        fractions = (np.arange(BINS) + (places[:, None] + 1) / 2) / BINS
        r2 = np.hstack([np.ldexp(1 + fractions, octave) for octave in octaves]) - self._offset
        # One more bin below the octaves holds the distances of 0, and one above holds those of ∞.
        r2 = np.column_stack([np.zeros(self.terms), r2, np.full(self.terms, np.inf)])
        values = kernels(np.repeat(r2[..., None], len(self.grid), axis=2), self.grid)
        return np.tensordot(np.linalg.inv(np.vander(places, increasing=True)), values, axes=1)
