"""The panels of Part II, shared by figures and explorers.

Dark orange is always the file as it stands; black dashes and grey are what a random order gives.
"""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .._core.arrays import Floats, Ints
from ..iid.background import background_cdf
from ..iid.omnibus import Omnibus
from ..iid.statistics import TOLERANCE, cdf
from .style import BLUE, GREY, INK, RED, label

GAP = "gap d, in rows"
MAX_DRAWN_GAPS = 600  # about the width of a panel, in pixels


def few_ticks(ax: Axes) -> None:
    """Put a few ticks on the x axis, at whole numbers, so that long row numbers do not overlap."""
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10], integer=True))


def points_by_row(ax: Axes, x: Floats) -> PathCollection:
    """Plot the first two features, in colours that get lighter from the first row to the last."""
    label(ax, "first feature", "second feature")
    return ax.scatter(x[:, 0], x[:, 1], c=np.arange(len(x)), s=16, cmap="viridis", linewidths=0)


def row_dots(ax: Axes, n: int) -> Line2D:
    """One dot per row, for the caller to give heights."""
    size = 3 if n <= 2000 else 1
    (dots,) = ax.plot(np.arange(n), np.zeros(n), ".", color=RED, markersize=size)
    few_ticks(ax)
    return dots


class CDFPanel:
    """The empirical and background CDFs of the gaps, and a bar where they are furthest apart."""

    def __init__(self, ax: Axes, n: int, background: Floats | None = None) -> None:
        self._background = background_cdf(n) if background is None else background
        evenly_spaced = np.linspace(0, n - 1, MAX_DRAWN_GAPS)
        self._d = d = np.unique(evenly_spaced.round().astype(np.int64))
        steps = "steps-post"
        (self._curve,) = ax.plot([], [], color=RED, lw=2, drawstyle=steps, label="empirical CDF F")
        (dashes,) = ax.plot(d, self._background[d], "--", color=INK, lw=1.2)
        dashes.set_label("background CDF B")
        dashes.set(drawstyle=steps if n <= 30 else "default")  # tiny steps would hide the dashes
        (self._bar,) = ax.plot([], [], color=BLUE, lw=2.5, marker="_", ms=9, label="KS statistic")
        ax.set(xlim=(0, n - 1), ylim=(0, 1.03))
        label(ax, GAP, "share of gaps ≤ d")
        few_ticks(ax)
        self.artists: list[Artist] = [self._curve, dashes, self._bar]

    def show(self, counts: Ints) -> str:
        """Draw the empirical CDF of these gap counts. Returns words that say where the bar is."""
        empirical, background = cdf(counts), self._background
        d = int(np.abs(empirical - background).argmax())
        self._curve.set_data(self._d, empirical[self._d])
        self._bar.set_data([d, d], [background[d], empirical[d]])
        return (
            f"the curves are furthest apart at gap {d:,}, where F = {empirical[d]:.3f} and "
            f"B = {background[d]:.3f}"
        )


class NullHistogram:
    """The null distribution: a histogram of the random orders' statistics, and the file's own."""

    def __init__(self, ax: Axes, observed: float, null: Floats, name: str) -> None:
        low = min(null.min(), observed, 0)
        high = max(null.max(), observed, TOLERANCE**0.5)  # above low, even if all the values are 0
        width = (high - low) / 50
        # A bin starts at the line, so no bar is partly on each side of it.
        first = np.floor((low - observed) / width)
        self._edges = observed - TOLERANCE + width * np.arange(first, first + 54)
        self._bars = ax.stairs(self._counts(null), self._edges, fill=True, color=GREY, alpha=0.6)
        self._bars.set_label("random orders")
        line = ax.axvline(observed, color=RED, lw=2, label="the file's order")
        label(ax, f"{name} statistic", "random orders")
        ax.xaxis.set_major_locator(MaxNLocator(4))
        self.artists: list[Artist] = [self._bars, line]

    def _counts(self, null: Floats) -> Ints:
        return np.histogram(null, self._edges)[0]

    def show(self, null: Floats) -> None:
        self._bars.set_data(self._counts(null))


FULL_COLOUR_Z = 6


class OmnibusGrid:
    """A row for each k and a column for each gap, with a ring on the largest |z|."""

    def __init__(self, ax: Axes, detail: Omnibus) -> None:
        self._cells = ax.imshow(
            detail.z,
            "RdBu_r",
            vmin=-FULL_COLOUR_Z,
            vmax=FULL_COLOUR_Z,
            origin="lower",
            aspect="auto",
        )
        (self._ring,) = ax.plot([], [], "o", mfc="white", mec=INK, ms=8, label="largest |z|")
        every = slice(None, None, max(2, len(str(detail.gaps[-1])) - 1))  # long labels need room
        ax.set_xticks(np.arange(len(detail.gaps))[every], map(str, detail.gaps[every]))
        ax.set_yticks(range(len(detail.ks)), map(str, detail.ks))
        label(ax, "gaps of at most d", "neighbours k")
        ax.figure.colorbar(self._cells, ax=ax, label="too few  ←  z  →  too many", extend="both")
        self.artists: list[Artist] = [self._cells, self._ring]
        self.show(detail)

    def show(self, detail: Omnibus) -> None:
        row, column = detail.cell
        self._cells.set_data(detail.z)
        self._ring.set_data([column], [row])
