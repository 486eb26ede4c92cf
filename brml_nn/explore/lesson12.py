"""Lesson 12: the choice of σ² on the reader's own table."""

from numpy.typing import ArrayLike

from .._core.reports import readable
from ..classify.leave_one_out import method_name
from ..classify.sigma2_search import LeaveOneOut
from ..classify.sigma2_selection import search_sigma2
from ..plots.class_map import ClassMap
from ..plots.style import INK, figure, legend_below
from ..tables.report import Evaluation
from .controls import log_slider, log_stops
from .frame import Explorer
from .shared import PosteriorShading, cursor, misclassified_at
from .tuning import tuned_rows


def choose_sigma2(
    x: ArrayLike | Evaluation | None = None, labels: ArrayLike | None = None
) -> Explorer:
    """σ² on the leave-one-out curve, starting at its best. Returns the explorer.

    x, labels : (N, D) rows and their (N,) labels; or a report from `evaluate`; or nothing

    >>> choose_sigma2([0, 1, 5, 6], list("aabb")).set(sigma2=1).caption
    'σ² = 1. Leave-one-out errors: 0 of 4.'
    """
    rows = tuned_rows(x, labels)
    train, classes, out = rows.train, rows.classes, rows.out
    loo = LeaveOneOut(train.values, classes, out, rows.priors, rows.balanced)
    chosen = search_sigma2(loo)
    control = log_slider("σ²", chosen.best, chosen.grid[0], chosen.grid[-1])
    stops = log_stops(control)
    sweep = loo.sweep(stops)

    picture = figure(
        "The labelled points under soft nearest neighbours, beside the leave-one-out errors at "
        "every σ².",
        columns=2,
        height=3.5,
        width_ratios=[1.3, 1],
    )
    left, right = picture.axes
    plane = ClassMap(left, train, classes)
    shading = None if plane.mesh is None else PosteriorShading(plane, train, classes)
    plane.add_rings("misclassified when left out")
    right.semilogx(stops, rows.errors(sweep.wrong), color=INK, drawstyle="steps-mid")
    right.set_ylim(bottom=0)
    rows.label(right, "σ²")
    line = cursor(right)
    legend_below(picture, columns=5)

    def draw(sigma2: float) -> str:
        wrong = misclassified_at(sigma2, loo, sweep)
        if shading:
            shading.paint(sigma2, rows.priors)
        plane.ring(wrong)
        line.set_xdata([sigma2, sigma2])
        errors = f"{method_name(out)} errors: {rows.in_words(wrong)}"
        return f"σ² = {readable(sigma2)}. {errors}."

    return Explorer(picture, {"sigma2": control}, [*plane.artists, line], draw)
