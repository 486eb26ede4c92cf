"""The reliability diagram: how often predictions are right, against their confidence."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._core.arrays import Bools, Floats
from .._core.intervals import wilson
from .pieces import set_pieces
from .style import BLUE, GREY, Picture, figure, label, legend_below

BIN_EDGES = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99]
MIN_BIN_SIZE = 10  # a bin with fewer predictions is not drawn


class ReliabilityDiagram:
    """The diagram in one panel. `show` moves its dots and bars, which are its `artists`."""

    def __init__(self, ax: Axes) -> None:
        ax.plot([0, 100], [0, 100], "--", color=GREY, lw=1, label="calibrated")
        (self._dots,) = ax.plot([], [], "o", color=BLUE, ms=5, label="a bin of predictions")
        (self._bars,) = ax.plot([], [], color=BLUE, lw=1, label="95% confidence interval")
        self.artists = [self._dots, self._bars]
        ax.set(xlim=(0, 103), ylim=(0, 103))
        ax.text(98, 4, "overconfident", ha="right", color=GREY)
        ax.text(4, 94, "underconfident", color=GREY)
        label(ax, "confidence, %", "predictions right, %")

    def show(self, confidence: Floats, right: Bools) -> None:
        bin_numbers = np.digitize(confidence, BIN_EDGES)
        large_enough = np.flatnonzero(np.bincount(bin_numbers) >= MIN_BIN_SIZE)
        bins = [bin_numbers == number for number in large_enough]
        means = np.array([100 * confidence[rows].mean() for rows in bins])
        self._dots.set_data(means, [100 * right[rows].mean() for rows in bins])
        intervals = np.reshape([wilson(right[rows]) for rows in bins], (-1, 2))
        set_pieces(self._bars, means[:, None], 100 * intervals)


def reliability(confidence: ArrayLike, right: ArrayLike) -> Picture:
    """The reliability diagram. Bins are a tenth wide, with one more for 99% and over.

    confidence: the probability that the classifier gave to each predicted label, of shape (N,).
    right: whether each was right, of shape (N,). The confidence intervals assume that the rows
        are independent.

    Returns the figure. A bin with fewer than ten predictions is not drawn.

    >>> picture = reliability([0.9] * 20, [True] * 15 + [False] * 5)
    """
    confidence = np.asarray(confidence, dtype=np.float64)
    right = np.asarray(right)
    if confidence.ndim != 1 or confidence.shape != right.shape:
        raise ValueError(
            f"confidence and right need one entry for each prediction, but have shapes "
            f"{confidence.shape} and {right.shape}."
        )
    if not np.all((confidence >= 0) & (confidence <= 1 + 1e-9)):
        raise ValueError("confidence must hold probabilities, from 0 to 1.")
    if not np.isin(right, [0, 1]).all():
        raise ValueError("right must hold True or False, such as predictions == truth.")
    picture = figure(
        "The share of predictions that are right against their confidence, in bins, with the "
        "diagonal on which a calibrated classifier would lie.",
        height=3.8,
    )
    ReliabilityDiagram(picture.axes[0]).show(confidence, right.astype(bool))
    picture.axes[0].set_aspect("equal")
    legend_below(picture)
    return picture
