"""The same rows in different orders, and the gaps between neighbours that each order gives."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from .._core.inputs import as_points
from ..iid import background_cdf, neighbour_graph
from ..iid.statistics import cdf, gap_counts
from .gap_panels import GAP, points_by_row
from .style import GREY, INK, RED, Picture, figure, label, legend_below


def two_files(first: ArrayLike, second: ArrayLike, by_row: bool = False) -> Picture:
    """A figure of two tables, each of shape (N, 2), coloured by row number if `by_row`.

    >>> two_files([[0, 0], [1, 1]], [[1, 1], [0, 0]], by_row=True).description
    'The points of files 1 and 2, coloured by row number.'
    """
    colouring = "coloured by row number" if by_row else "with nothing to show the order"
    picture = figure(f"The points of files 1 and 2, {colouring}.", columns=2, height=3.1)
    panels = picture.axes
    for number, (name, table) in enumerate({"first": first, "second": second}.items(), 1):
        ax = panels[number - 1]
        x = as_points(table, name).values
        if x.shape[1] != 2:
            raise ValueError(f"{name} must have 2 columns to be drawn, not {x.shape[1]}.")
        dots = points_by_row(ax, x)
        ax.set_title(f"File {number}", fontsize=11)
        if not by_row:
            dots.set(array=None, color=GREY)
    if by_row:
        picture.colorbar(dots, ax=panels, label="row")
    return picture


def gap_cdfs(first: ArrayLike, second: ArrayLike, k: int = 10) -> Picture:
    """For each of two tables, the empirical CDF of its neighbours' gaps, and the background CDF.

    >>> len(gap_cdfs([1, 2, 4], [1, 4, 2], k=1).axes)
    2
    """
    words = "The empirical CDF of the gaps in each of files 1 and 2, with the background CDF."
    picture = figure(words, columns=2, height=3.1, sharey=True)
    for ax, table, title in zip(picture.axes, [first, second], ["File 1", "File 2"], strict=True):
        neighbours = neighbour_graph(table, k)
        n = len(neighbours)
        empirical = cdf(gap_counts(neighbours, np.arange(n)))
        ax.plot(empirical, color=RED, lw=2, drawstyle="steps-post", label="empirical CDF F")
        ax.plot(background_cdf(n), "--", color=INK, lw=1.2, label="background CDF B")
        label(ax, GAP, "share of gaps ≤ d", title)
    legend_below(picture)
    return picture


Pairing = list[tuple[int, int]]


def each_pairing(places: list[int]) -> Iterator[Pairing]:
    """Every way to split an even number of places into pairs."""
    if not places:
        yield []
    for partner in places[1:]:
        still_free = [place for place in places[1:] if place != partner]
        for rest in each_pairing(still_free):
            yield [(places[0], partner), *rest]


def pairings() -> Picture:
    """A figure of the 15 pairings of six positions, by their total gap, smallest first.

    >>> pairings().description.partition("total ")[2][:10]
    '3, 5, 5, 5'
    """

    def total(pairing: Pairing) -> int:
        return sum(j - i for i, j in pairing)

    every = sorted(each_pairing(list(range(6))), key=total)
    totals = ", ".join(str(total(pairing)) for pairing in every)
    words = f"The {len(every)} ways to join six positions in pairs. Their gaps total {totals}."
    picture = figure(words, height=4.2)
    (ax,) = picture.axes
    angle = np.linspace(0, np.pi, 40)
    for number, pairing in enumerate(every):
        x, y = 7 * (number % 3), -5 * (number // 3)  # three abreast, to fit a phone
        colour = RED if number == 0 else GREY
        for i, j in pairing:
            radius = (j - i) / 2
            ax.plot(x + i + radius * (1 + np.cos(angle)), y + radius * np.sin(angle), color=colour)
        ax.plot(x + np.arange(6), [y] * 6, "o", color=INK, ms=4)
        gaps = " + ".join(str(j - i) for i, j in pairing)
        ax.text(x + 2.5, y - 0.6, f"{gaps} = {total(pairing)}", ha="center", va="top")
    ax.set(xlim=(-0.7, 19.7), ylim=(-22, 2.2))
    ax.set_axis_off()
    return picture
