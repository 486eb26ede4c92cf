"""Leave-one-out results, drawn."""

import numpy as np
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from .._core.reports import readable
from ..classify.knn import KSelection
from ..classify.sigma2_selection import Sigma2Selection
from .style import GREEN, INK, RED, Picture, figure, label, legend_below


def k_curve(selection: KSelection) -> Picture:
    """The errors at each k, from `select_k`.

    Returns the figure.

    >>> picture = k_curve(nn.select_k([0, 1, 2, 4, 7, 8, 9], list("aaabbbb")))
    """
    fewest = selection.errors.min()
    order = np.argsort(selection.grid)
    picture = figure(
        f"Leave-one-out errors against k. The fewest, {fewest}, are at k = {selection.best}.",
        height=2.7,
    )
    (ax,) = picture.axes
    ax.plot(selection.grid[order], selection.errors[order], ".-", color=INK)
    ax.plot(selection.best, fewest, "o", color=RED, ms=9, label=f"chosen: k = {selection.best}")
    ax.set_ylim(0, 1.1 * selection.errors.max() + 1)
    ax.xaxis.set_major_locator(MaxNLocator(20, integer=True))
    label(ax, "k", f"errors out of {selection.n:,}")
    ax.legend(frameon=False, loc="lower right")
    return picture


def sigma2_steps(fine: Sigma2Selection, coarse: Sigma2Selection) -> Picture:
    """The staircase of errors on a fine grid, and the few points of it that a coarse grid sees.

    Both are from `select_sigma2`. Returns the figure.

    >>> from brml_nn.toy import two_moons
    >>> x, labels = two_moons()
    >>> coarse = nn.select_sigma2(x, labels, [0.01, 1, 100])
    >>> picture = sigma2_steps(nn.select_sigma2(x, labels), coarse)
    """
    picture = figure(
        f"Leave-one-out errors against σ² form a staircase. Its lowest steps, at "
        f"{fine.errors.min()} errors, are shaded; the coarse grid finds {coarse.errors.min()}.",
        height=3.0,
    )
    (ax,) = picture.axes
    order = np.argsort(fine.grid)
    ax.step(fine.grid[order], fine.errors[order], where="mid", color=INK, label="fine grid")
    in_view = (fine.grid.min() <= coarse.grid) & (coarse.grid <= fine.grid.max())
    ax.plot(coarse.grid[in_view], coarse.errors[in_view], "o", color=RED, label="coarse grid")
    for i, (low, high) in enumerate(fine.intervals):
        ax.axvspan(low, high, color=GREEN, alpha=0.25, lw=0, label=None if i else "fewest errors")
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    label(ax, "σ²", f"errors out of {fine.n:,}")
    ax.legend(frameon=False, loc="upper left")
    return picture


def log_loss_curve(selection: Sigma2Selection) -> Picture:
    """The errors and the log loss at each σ², from `select_sigma2`.

    Returns the figure.

    >>> from brml_nn.toy import two_moons
    >>> x, labels = two_moons()
    >>> picture = log_loss_curve(nn.select_sigma2(x, labels, [0.1, 0.3, 1]))
    """
    best = f"chosen: σ² = {readable(selection.best)}"
    picture = figure(
        f"Leave-one-out errors and log loss against σ²; {best}.", columns=2, height=2.9
    )
    order = np.argsort(selection.grid)
    curves = {f"errors out of {selection.n:,}": selection.errors, "log loss": selection.log_loss}
    for ax, (name, values) in zip(picture.axes, curves.items(), strict=True):
        ax.semilogx(selection.grid[order], values[order], color=INK)
        ax.axvline(selection.best, color=RED, ls="--", label=best)
        ax.set_yscale("log" if values.min() > 0 else "symlog")
        label(ax, "σ²", name)
    legend_below(picture)
    return picture
