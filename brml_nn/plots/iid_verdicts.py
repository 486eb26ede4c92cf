"""The results of `check_iid` and `find_change_point`, drawn."""

import numpy as np

from ..iid import ChangePoint, IIDResult
from ..iid.check import STATISTICS
from ..iid.permutations import to_beat
from ..iid.statistics import gap_counts
from .gap_panels import CDFs, Null, few_ticks, row_dots
from .style import GREY, INK, RED, Picture, figure, label, legend_below


def iid(result: IIDResult) -> Picture:
    """The two CDFs, the statistic among those of random orders, and each row's score."""
    if not isinstance(result, IIDResult):
        raise TypeError(f"Pass what check_iid returns, not a {type(result).__name__}.")
    n = len(result.scores)
    picture = figure("", columns=3)
    curves, null, scores = picture.axes
    where = CDFs(curves, n).show(gap_counts(result.neighbours, np.arange(n)))
    Null(null, result.statistic, result.null, STATISTICS[result.statistic_name])

    row_dots(scores, n).set_ydata(result.scores)
    scores.set_ylim(min(result.scores.min() - 0.05, 0.5), 1)
    if (row := result.flagged_row) is not None:
        scores.plot(row, result.scores[row], "o", mfc="none", color=INK, ms=9)

    verdict = f"p = {result.p_value:.3g}: {'not IID' if result.rejected else 'no evidence'}"
    label(curves, curves.get_xlabel(), curves.get_ylabel(), f"Gaps to {result.k} neighbours")
    label(null, null.get_xlabel(), null.get_ylabel(), verdict)
    label(scores, "row", "score", "Row scores" if row is None else f"Lowest: row {row}")
    legend_below(picture)
    picture.description = (
        f"The CDFs of the gaps; {where}. The statistic among random orders; {verdict}. "
        f"The scores of the {n:,} rows."
    )
    return picture


def change_point(result: ChangePoint) -> Picture:
    """The deficit of edges across each cut, against the most that random orders reach."""
    if not isinstance(result, ChangePoint):
        raise TypeError(f"Pass what find_change_point returns, not a {type(result).__name__}.")
    top = result.curve[result.row]
    picture = figure(
        f"The deficit of edges at each cut. It peaks at {top:.1f} just before row {result.row}.",
        height=2.9,
    )
    (ax,) = picture.axes
    ax.plot(result.curve, color=RED, label="the file's order")
    chance = "95% of random orders peak below this"
    ax.axhline(to_beat(result.null), color=GREY, ls="--", label=chance)
    ax.plot(result.row, top, "o", mfc="none", color=INK, ms=9, label=f"row {result.row}")
    ax.set_xlim(0, len(result.curve))
    few_ticks(ax)
    label(ax, "first row after the cut", "deficit, in standard deviations")
    legend_below(picture)
    return picture
