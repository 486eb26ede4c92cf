"""The results of `check_iid` and `find_change_point`, drawn."""

import numpy as np

from .._core.inputs import row_name
from ..iid import ChangePoint, IIDResult
from ..iid.check import STATISTIC_NAMES
from ..iid.permutations import critical_value
from ..iid.statistics import gap_counts
from .gap_panels import CDFPanel, NullHistogram, OmnibusGrid, few_ticks, row_dots
from .style import GREY, INK, RED, Picture, figure, label, legend_below, literal


def iid(result: IIDResult) -> Picture:
    """Draw what `check_iid` returned, and return the figure.

    Its panels are the omnibus test's table (for other statistics, the two CDFs), the test
    statistic among those of random orders, and the row scores.

    >>> from brml_nn.iid import check_iid, scenario
    >>> iid(check_iid(scenario("drift"), permutations=99)).axes[1].get_title()
    'p = 0.01: not IID'
    """
    if not isinstance(result, IIDResult):
        raise TypeError(f"Pass what check_iid returns, not a {type(result).__name__}.")
    n = len(result.scores)
    picture = figure("", columns=3, width_ratios=[1.3 if result.omnibus else 1, 1, 1])
    first, null, scores = picture.axes
    if result.omnibus:
        OmnibusGrid(first, result.omnibus)
        heading = "Every k and gap"
        shown = f"The z-score at each k and gap, which is largest {result.omnibus}"
    else:
        counts = gap_counts(result.neighbours, np.arange(n))
        heading = f"Gaps to {result.k} neighbours"
        shown = f"The CDFs of the gaps; {CDFPanel(first, n, result.background).show(counts)}"
    NullHistogram(null, result.statistic, result.null, STATISTIC_NAMES[result.statistic_name])

    row_dots(scores, n).set_ydata(result.scores)
    scores.set_ylim(min(result.scores.min() - 0.05, 0.5), 1)
    if (row := result.flagged_row) is not None:
        scores.plot(row, result.scores[row], "o", mfc="none", color=INK, ms=9)

    outcome = f"p = {result.p_value:.3g}: {'not IID' if result.rejected else 'no evidence'}"
    label(first, first.get_xlabel(), first.get_ylabel(), heading)
    label(null, null.get_xlabel(), null.get_ylabel(), outcome)
    lowest = "Row scores" if row is None else f"Lowest: {row_name(row, result._index)}"
    label(scores, "row", "row score", literal(lowest).replace(" (", "\n("))
    legend_below(picture)
    picture.description = (
        f"{shown}. The test statistic among random orders; {outcome}. "
        f"The row scores of the {n:,} rows."
    )
    return picture


def change_point(result: ChangePoint) -> Picture:
    """Draw what `find_change_point` returned, and return the figure.

    It shows the z-score of each cut, which is large where too few edges cross the cut. A dashed
    line shows how high the best cut of a random order can reach.

    >>> from brml_nn.iid import find_change_point, scenario
    >>> change_point(find_change_point(scenario("mean step", 5))).description[-15:]
    'before row 250.'
    """
    if not isinstance(result, ChangePoint):
        raise TypeError(f"Pass what find_change_point returns, not a {type(result).__name__}.")
    top, row = result.curve[result.row], row_name(result.row, result._index)
    outcome = "" if result.rejected else " That is no evidence of a change."
    picture = figure(
        f"The scan's z-score at each cut. It peaks at {top:.1f} just before {row}.{outcome}",
        height=2.9,
    )
    (ax,) = picture.axes
    ax.plot(result.curve, color=RED, label="the file's order")
    chance = "95% of random orders peak below this"
    ax.axhline(critical_value(result.null), color=GREY, ls="--", label=chance)
    if result.rejected:
        name = f"{literal(row)}, or further out" if result.at_edge else literal(row)
        ax.plot(result.row, top, "o", mfc="none", color=INK, ms=9, label=name)
    ax.set_xlim(0, len(result.curve))
    few_ticks(ax)
    label(ax, "first row after the cut", "z-score: too few crossings", outcome.strip())
    legend_below(picture)
    return picture
