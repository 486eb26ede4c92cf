"""Lesson 11: mixtures of a few Gaussians."""

from functools import cache
from math import ceil

import numpy as np
from matplotlib.ticker import MaxNLocator

from .._core.arrays import Floats, Ints
from .._core.inputs import as_labelled
from ..beyond.mixture import Mixture, fit_mixture
from ..classify.soft import soft_near_neigh
from ..datasets import load_nndata
from ..plots.class_map import ClassMap
from ..plots.digit_grid import DigitGrid
from ..plots.style import COLOURS, GREY, INK, RED, figure, label, legend_below
from ..toy import two_moons
from .controls import int_slider, slider, switch
from .frame import Explorer
from .shared import cursor

MAX_CENTRES, DIGITS_SIGMA2 = 16, 1e5
FITTED, HELD_OUT = 800, 400


@cache
def fitted_mixtures() -> tuple[list[Mixture], list[int], int]:
    """A mixture of each size, its errors on every third training digit, and soft NN's errors."""
    x, y, _, _ = load_nndata()
    out = np.arange(len(x)) % 3 == 0
    mixtures = [fit_mixture(x[~out], y[~out], m, DIGITS_SIGMA2) for m in range(1, MAX_CENTRES + 1)]
    errors = [int((mixture.predict(x[out]) != y[out]).sum()) for mixture in mixtures]
    plain = int((soft_near_neigh(x[~out], x[out], y[~out], DIGITS_SIGMA2) != y[out]).sum())
    return mixtures, errors, plain


def centres_per_class() -> Explorer:
    """The centres that EM finds for the fives and the nines, and how well they classify."""
    mixtures, errors, plain = fitted_mixtures()
    picture = figure(
        "The centres of a mixture for the fives and one for the nines, drawn as digits, and the "
        "held-out errors against the number of centres.",
        columns=3,
        height=3.1,
    )
    *squares, right = picture.axes
    grids = [DigitGrid(ax, 4, 4, captions=False) for ax in squares]
    for ax, digit in zip(squares, ["Fives", "Nines"], strict=True):
        label(ax, title=f"{digit}, largest weight first")
    right.plot(range(1, MAX_CENTRES + 1), errors, ".-", color=INK, label="M centres per class")
    right.axhline(plain, color=GREY, ls="--", label=f"all {FITTED} digits")
    right.yaxis.set_major_locator(MaxNLocator(integer=True))
    right.set(ylim=(0, 1.1 * max(errors)), xticks=[1, 5, 10, 15])
    legend_below(picture)
    label(right, "centres per class M", f"held-out errors of {HELD_OUT}")
    cursor_line = cursor(right)

    def draw(centres: int) -> str:
        mixture, side = mixtures[centres - 1], ceil(centres**0.5)
        for c, grid in enumerate(grids):
            order = np.argsort(-mixture.weights[c], kind="stable")
            grid.arrange(side, side)
            grid.show(mixture.centres[c][order], [COLOURS[c]] * centres)
        cursor_line.set_xdata([centres] * 2)
        return (
            f"M = {centres}: {2 * centres} centres stand in for {FITTED} digits, at σ² = "
            f"{DIGITS_SIGMA2:,.0f}. They misclassify {errors[centres - 1]} of the {HELD_OUT} "
            f"held-out digits. Keeping every digit misclassifies {plain}."
        )

    controls = {"centres": int_slider("centres per class M", 9, 1, MAX_CENTRES)}
    return Explorer(picture, controls, [*grids[0].artists, *grids[1].artists, cursor_line], draw)


CENTRES, ARCS_SIGMA2, FARTHEST = 3, 0.4, 10.0
DIRECTION = np.array([0.8, -0.6])


def unequal_classes() -> tuple[Floats, Ints]:
    """40 of class 0 and 20 of class 1, so that the prior is not a half. Their mean is 0."""
    x, labels = two_moons(40)
    return x[:60] - x[:60].mean(axis=0), labels[:60]


def far_from_the_data() -> Explorer:
    """The posterior of a query that walks away from the data, with and without a broad Gaussian."""
    x, labels = unequal_classes()
    narrow = fit_mixture(x, labels, CENTRES, ARCS_SIGMA2)
    mixtures = {False: narrow, True: narrow.with_broad()}
    path = np.linspace(0, FARTHEST, 201)

    picture = figure(
        "A map of a mixture's posterior far around two small classes, with a query on a straight "
        "path away from them, and the posterior of class 1 along that path.",
        columns=2,
        height=3.5,
    )
    left, right = picture.axes
    left.plot(*np.outer([-FARTHEST, FARTHEST], DIRECTION).T, ls="")  # room for the whole path
    plane = ClassMap(left, *as_labelled(x, labels), "Deeper colour is more confident")
    plane.line(style=":").set_data(*np.outer(path, DIRECTION).T)
    (query,) = left.plot([], [], "*", ms=13, color=RED, mec=INK, mew=0.5, label="query")
    (curve,) = right.plot([], [], color=INK, lw=2, label="posterior")
    (star,) = right.plot([], [], "*", ms=13, color=RED, mec=INK, mew=0.5)
    right.axhline(narrow.priors[1], color=GREY, ls="--", label="prior")
    right.set(xlim=(-0.4, FARTHEST + 0.4), ylim=(-0.05, 1.05))
    label(right, "distance from the mean of the data", "probability of class 1")
    legend_below(picture)
    assert plane.mesh is not None  # there are two features
    maps = {on: np.exp(m.class_log_posterior(plane.mesh)) for on, m in mixtures.items()}

    def draw(distance: float, broad: bool) -> str:
        places = np.outer([*path, distance], DIRECTION)
        *along, here = np.exp(mixtures[broad].class_log_posterior(places)[:, 1])
        plane.shade(maps[broad].argmax(axis=1), np.ptp(maps[broad], axis=1))
        query.set_data(*places[-1:].T)
        curve.set_data(path, along)
        star.set_data([distance], [here])
        nearest = np.linalg.norm(x - places[-1], axis=1).min() / ARCS_SIGMA2**0.5
        return (
            f"At distance {distance:.1f}, the nearest training point is {nearest:.1f} σ "
            f"away. {'With' if broad else 'Without'} the broad component, the posterior of class "
            f"1 is {here:.4f}. Its prior is {narrow.priors[1]:.4f}."
        )

    controls = {
        "distance": slider("distance", 8, 0, FARTHEST, 0.1),
        "broad": switch("add the broad component"),
    }
    return Explorer(picture, controls, [*plane.artists, query, curve, star], draw)
