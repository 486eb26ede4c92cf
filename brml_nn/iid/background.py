"""The gaps |i − j| to expect when every order of the rows is equally likely."""

import numpy as np
from numpy.fft import irfft, rfft

from .._core import limits
from .._core.arrays import Floats, Ints
from .._core.inputs import check_int


def background_cdf(n: int, row: int | None = None) -> Floats:
    """The CDF of the gap |i − j| between two rows, when every order of the file is equally likely.

    n: the number of rows.
    row: if given, the gap is from this row to a random other; if not, that of a random pair.

    Returns an array of shape (n,), whose entry d is P(gap ≤ d).

    >>> background_cdf(5).tolist()
    [0.0, 0.4, 0.7, 0.9, 1.0]
    >>> background_cdf(5, row=2).tolist()
    [0.0, 0.5, 1.0, 1.0, 1.0]
    """
    n = check_int(n, "n", 2, limits.EDGES, "It is the number of rows.")
    d = np.arange(n, dtype=np.int64)
    if row is None:
        return d * (2 * n - d - 1) / (n * (n - 1))
    rows_before = check_int(row, "row", 0, n - 1, "Rows count from 0.")
    rows_after = n - 1 - rows_before
    return (np.minimum(d, rows_before) + np.minimum(d, rows_after)) / (n - 1)


def within_labels_cdf(neighbours: Ints, within: Ints) -> Floats:
    """The mean CDF of the edges' gaps, over the orders in which each position keeps its label.

    An edge from label a to label b then lands on any two distinct positions with those labels, with
    equal chance. Counting such pairs at every gap is a cross-correlation, done here by the FFT.
    """
    n, class_sizes = len(within), np.bincount(within)
    labels = np.arange(len(class_sizes))
    fft_size = 2 ** (2 * n).bit_length()
    spectrum = np.zeros(fft_size // 2 + 1, dtype=complex)
    for a in labels:
        has_label = within == a
        edges_to_label = np.bincount(within[neighbours[has_label]].ravel(), minlength=len(labels))
        pairs_with_label = class_sizes[a] * (class_sizes - (labels == a))
        edges_per_pair = edges_to_label / np.maximum(pairs_with_label, 1)
        spectrum += rfft(has_label, fft_size).conj() * rfft(edges_per_pair[within], fft_size)
    at_lag = irfft(spectrum, fft_size)
    forwards, backwards = at_lag[1:n], at_lag[:-n:-1]
    at_gap = (forwards + backwards).clip(0)  # rounding can leave tiny negative counts
    running = np.r_[0, at_gap.cumsum()]
    return running / running[-1]
