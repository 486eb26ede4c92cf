"""Lesson 09: the order of MNIST's rows, and the leakage that it causes."""

from functools import cache, partial

import numpy as np
from matplotlib.patches import Rectangle

from .._core.arrays import Floats, Ints
from .._core.distances import Distances, leave_out
from .._core.reports import a_digit
from ..datasets import load_mnist
from ..iid import IIDResult, check_iid
from ..iid.permutations import critical_value
from ..iid.statistics import cdf, gap_counts
from ..plots.digit_grid import DigitGrid
from ..plots.gap_panels import GAP
from ..plots.style import BLUE, GREEN, GREY, INK, PALE, PURPLE, RED, figure, label, legend_below
from .controls import int_slider
from .frame import Explorer

ROWS, WINDOW, STRIDE, PERMUTATIONS = 10_000, 1000, 500, 199
DOWN, ACROSS = 4, 8


@cache
def _test_each_window() -> dict[int, IIDResult]:
    x, _ = load_mnist()
    test = partial(check_iid, statistic="ks", metric="euclidean", permutations=PERMUTATIONS)
    return {start: test(x[start : start + WINDOW]) for start in range(0, ROWS - WINDOW + 1, STRIDE)}


def digit_window() -> Explorer:
    """The test on 1,000 consecutive rows of MNIST at a time."""
    (x, y), tests = load_mnist(), _test_each_window()
    rows_of_fives = np.flatnonzero(y == 5)
    fives = x[rows_of_fives]
    words = "A window on the 10,000 digits: where it is, F − B inside it, and its first fives."
    picture = figure(words, height=3.7)
    picture.axes[0].remove()
    panels = picture.subplot_mosaic("ff;cd", height_ratios=[1, 12])
    file, curves = panels["f"], panels["c"]
    file.set(xlim=(0, ROWS), yticks=[], xticks=range(0, ROWS + 1, WINDOW), facecolor=PALE)
    file.spines[:].set_visible(False)
    file.set_title("The window's place in the file", fontsize=11)
    place = Rectangle((0, 0), WINDOW, 1, color=RED)
    file.add_patch(place)

    band = Rectangle((0, 0), WINDOW, 0, color=GREY, alpha=0.35, lw=0, label="95% of random orders")
    curves.add_patch(band)
    curves.axhline(0, color=INK, ls="--", lw=1)
    (line,) = curves.plot(np.zeros(WINDOW), color=RED, lw=2, label="the file's order")
    top = max(test.statistic for test in tests.values())
    curves.set(xlim=(0, WINDOW), ylim=(-0.03, 1.05 * top))
    curves.spines[["top", "right"]].set_visible(False)
    label(curves, GAP, "F(d) − B(d)")
    digits = DigitGrid(panels["d"], DOWN, ACROSS, captions=False)
    panels["d"].set_title(f"Its first {DOWN * ACROSS} fives, in order", fontsize=11)
    legend_below(picture)

    def draw(start: int) -> str:
        start = round(start / STRIDE) * STRIDE  # a value given to `set` may fall between the stops
        test = tests[start]
        place.set_x(start)
        threshold = critical_value(test.null)
        band.set(y=-threshold, height=2 * threshold)
        line.set_ydata(cdf(gap_counts(test.neighbours, np.arange(WINDOW))) - test.background)
        digits.show(fives[rows_of_fives >= start], [BLUE] * (DOWN * ACROSS))
        outcome = "not IID" if test.rejected else "no evidence against IID"
        return (
            f"Rows {start} to {start + WINDOW - 1}: KS = {test.statistic:.3f} and "
            f"p = {test.p_value:.3f}, so {outcome} at the 5% significance level."
        )

    controls = {
        "start": int_slider("first row", 8000, 0, ROWS - WINDOW, STRIDE, named=[4000, 4500])
    }
    return Explorer(picture, controls, [place, band, line, *digits.artists], draw)


CHANGE_POINT, STEP, LARGEST_M, SHOWN = 5001, 10, 300, 6
EXCLUDES = np.arange(0, LARGEST_M + 1, STEP)


def _nearest_allowed(x: Floats) -> Ints:
    """For each of `EXCLUDES`, each row's nearest neighbour among the rows further off than that."""
    nearest = np.empty((len(EXCLUDES), len(x)), dtype=np.int64)
    for rows, d2 in Distances(x, x).blocks():
        own = np.arange(rows.start, rows.stop)
        found = own.copy()
        for step, width in enumerate(EXCLUDES.tolist()):
            # Only the rows whose nearest neighbour has just been left out need a new search.
            lost = np.abs(found - own) <= width
            allowed = d2[lost]
            leave_out(allowed, own[lost], width)
            found[lost] = allowed.argmin(axis=1)
            nearest[step, rows] = found
    return nearest


@cache
def _nearest_in_own_part() -> Ints:
    x, _ = load_mnist()
    return np.hstack(
        [_nearest_allowed(x[:CHANGE_POINT]), CHANGE_POINT + _nearest_allowed(x[CHANGE_POINT:])]
    )


def left_out_block() -> Explorer:
    """Leave-one-out error in each part of MNIST, as m rows on each side are left out too."""
    (x, y), nearest = load_mnist(), _nearest_in_own_part()
    wrong = y[nearest] != y
    errors = [100 * part.mean(axis=1) for part in np.split(wrong, [CHANGE_POINT], axis=1)]
    helped_by_leakage = CHANGE_POINT + np.flatnonzero(
        ~wrong[0, CHANGE_POINT:] & wrong[-1, CHANGE_POINT:]
    )
    shown = helped_by_leakage[np.linspace(0, len(helped_by_leakage) - 1, SHOWN).astype(np.int64)]
    images = {row: x[row].copy() for row in np.union1d(shown, nearest[:, shown])}

    words = "The 1-NN error rate in each part of MNIST at each m, and six images that m affects."
    picture = figure(words, columns=2, width_ratios=[1, 1.25])
    curves, examples = picture.axes
    curves.plot(EXCLUDES, errors[0], "--", color=GREEN, label="first part (students)")
    curves.plot(EXCLUDES, errors[1], color=PURPLE, label="second part (employees)")
    (dots,) = curves.plot([], [], "o", color=INK)
    curves.set_ylim(0, 9)
    label(curves, "rows left out on each side, m", "1-NN error rate, %")
    digits = DigitGrid(examples, 2, SHOWN)
    heading = "Six images by employees. Below each:\nits nearest allowed neighbour, and the gap"
    examples.set_title(heading, fontsize=11)
    legend_below(picture)

    def draw(exclude: int) -> str:
        step = round(exclude / STEP)  # a typed value may fall between the steps
        m, found = EXCLUDES[step], nearest[step, shown]
        dots.set_data([m, m], [part[step] for part in errors])
        misclassified = wrong[step, shown]
        colours = [INK] * SHOWN + [RED if bad else INK for bad in misclassified]
        names = [a_digit(digit) for digit in y[shown]]
        names += [f"{a_digit(y[j])}\n{abs(j - i)}" for i, j in zip(shown, found, strict=True)]
        digits.show(np.array([images[row] for row in [*shown, *found]]), colours, names)
        return (
            f"With m = {m}, 1-NN misclassifies {errors[0][step]:.1f}% of the images before the "
            f"change point and {errors[1][step]:.1f}% of those after it. It misclassifies "
            f"{misclassified.sum()} of the six shown, which were picked because m affects them."
        )

    controls = {
        "exclude": int_slider("left out on each side, m", 50, 0, LARGEST_M, STEP, named=[100, 150])
    }
    return Explorer(picture, controls, [dots, *digits.artists], draw)
