"""Lesson 03: the weights and the posterior of soft nearest neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, softmax

from .. import toy
from .._core.arrays import Floats, Ints
from .._core.inputs import as_labelled
from .._core.neighbours import nearest
from .._core.reports import readable
from ..classify.knn import near_neigh
from ..classify.soft import class_log_posterior, soft_near_neigh
from ..classify.voters import Voters
from ..plots.class_map import ClassMap
from ..plots.style import GREY, INK, class_style, figure, label, legend_below
from .controls import choice, int_slider, log_slider
from .frame import Explorer
from .frame.gestures import Edit
from .shared import (
    PosteriorShading,
    Query,
    labelled_or_moons,
    require_a_colour_each,
    require_features,
    sigma2_slider,
    three_figures,
    total_variance,
)

MOST_BARS = 12
HALO_AREA = 2000  # in square points, for a weight of 1


def query_weights(x: ArrayLike | None = None, labels: ArrayLike | None = None) -> Explorer:
    """Each training point's weight in the vote on a query. Pass your own two features, or nothing.

    `x` is (N, 2) and `labels` (N,). Returns the explorer, with controls `sigma2`, `x1` and `x2`.

    >>> explorer = query_weights([[0, 0], [1, 1], [0, 2]], ["a", "b", "a"])
    >>> explorer.set(sigma2=1, x1=0, x2=1).caption.split(". ")[-1]
    'Posterior: p(a | x) = 0.67, p(b | x) = 0.33.'
    """
    train, classes = labelled_or_moons(x, labels)
    require_features(train, 2)
    require_a_colour_each(classes)
    points = train.values
    ranks = np.arange(1, min(MOST_BARS, len(points)) + 1)

    picture = figure(
        "A query among the training points, each with a halo whose area is its weight, beside a "
        f"bar chart of the weights of the {len(ranks)} nearest.",
        columns=2,
        height=3.4,
        width_ratios=[1.4, 1],
    )
    left, right = picture.axes
    ClassMap(left, train, classes)
    colours = np.array([class_style(code)["color"] for code in classes.codes])
    halos = left.scatter(points[:, 0], points[:, 1], c=colours, alpha=0.4, lw=0, gid="halo")
    halos.set(clip_on=False, in_layout=False)  # a halo cut by the map's edge would lose area
    query = Query(left, (0.0, 0.0) if x is None else None)
    bars = right.bar(ranks, 0, gid="bar")
    right.set(ylim=(0, 1), xticks=ranks)
    label(right, "training points, nearest first", "weight")
    legend_below(picture, columns=3)

    def draw(sigma2: float, x1: float, x2: float) -> str:
        r2 = ((points - [x1, x2]) ** 2).sum(axis=1)
        weights = softmax(-r2 / (2 * sigma2))
        halos.set_sizes(HALO_AREA * weights)
        for bar, n in zip(bars, np.argsort(r2), strict=False):
            bar.set(height=weights[n], facecolor=colours[n])
        posterior = np.bincount(classes.codes, weights)
        by_class = zip(classes.labels, posterior, strict=True)
        return (
            f"{query.move(x1, x2)}, σ² = {three_figures(sigma2)}. "
            f"The nearest point has weight {weights.max():.2f}. "
            f"Posterior: {', '.join(f'p({name} | x) = {p:.2f}' for name, p in by_class)}."
        )

    control = log_slider("σ²", 0.1, 0.001, 100) if x is None else sigma2_slider(points)
    moving = [halos, query.star, *bars]
    return Explorer(picture, {"sigma2": control, **query.controls}, moving, draw, [query.drag])


def posterior_map(x: ArrayLike | None = None, labels: ArrayLike | None = None) -> Explorer:
    """Soft nearest neighbours beside 1-NN. Pass your own two features and labels, or nothing.

    `x` is (N, 2) and `labels` (N,). Returns the explorer, whose control is `sigma2`.

    >>> posterior_map([[0, 0], [1, 1], [0, 2]], ["a", "b", "a"]).set(sigma2=0.5).values
    {'sigma2': 0.5}
    """
    train, classes = labelled_or_moons(x, labels)
    require_features(train, 2)

    picture = figure(
        "The posterior of soft nearest neighbours, white where it is undecided, beside the regions "
        "of 1-NN.",
        columns=2,
        height=3.7,
    )
    soft = ClassMap(picture.axes[0], train, classes, "Soft nearest neighbours")
    hard = ClassMap(picture.axes[1], train, classes, "1-NN")
    shading = PosteriorShading(soft, train, classes)
    assert hard.mesh is not None
    nearest_row, _ = nearest(hard.mesh, train.values, 1)
    one_nn = classes.codes[nearest_row[:, 0]]
    hard.shade(one_nn)
    # The 1-NN boundary is where the nearest class changes. Where two classes are equally near, a
    # tiny bonus for the one that was shaded keeps the line and the shading in step.
    r2_to_class = np.concatenate([block.to_nearest for block in shading.blocks])
    bonus = 1e-9 * total_variance(train.values) * np.eye(len(classes.labels))[one_nn]
    hard.line().set_data(*hard.boundary(bonus - r2_to_class))
    legend_below(picture)

    def draw(sigma2: float) -> str:
        posterior = shading.paint(sigma2)
        agree = np.mean(posterior.argmax(axis=1) == one_nn)
        sure = np.mean(posterior.max(axis=1) > 0.9)
        return (
            f"σ² = {three_figures(sigma2)}. The two agree on {agree:.1%} of the map. "
            f"The soft classifier is over 90% sure on {sure:.0%} of it."
        )

    return Explorer(picture, {"sigma2": sigma2_slider(train.values)}, soft.artists, draw)


LARGEST_K, MESH = 9, 90
REACH, STILL = 0.25, 0.08  # on the map: a press takes a point this near; a click moves no farther


class Case(NamedTuple):
    """Labelled points on the map. The last one is ringed, and described in the caption."""

    points: Floats
    labels: Ints

    def adding(self, place: Floats | list[float], label: int) -> "Case":
        return Case(np.vstack([self.points, place]), np.append(self.labels, label))


def change(case: Case, stroke: Floats, ended: bool) -> Case:
    """Pressing an empty place adds an outlier. A drag moves a point, and a click removes it."""
    distances = np.hypot(*(case.points - stroke[0]).T)
    n = distances.argmin()
    label = case.labels[n]
    if distances[n] > REACH:
        return case.adding(stroke[-1], 1 - label)
    rest = Case(np.delete(case.points, n, axis=0), np.delete(case.labels, n))
    if np.abs(stroke - stroke[0]).max() > STILL:
        return rest.adding(stroke[-1], label)
    can_remove = len(rest.labels) > LARGEST_K and label in rest.labels
    return rest if ended and can_remove else rest.adding(case.points[n], label)


def prepared() -> dict[str, Case]:
    arcs = Case(*toy.two_moons(15, seed=3))
    with_outlier = arcs.adding([-1.6, 1.1], 1)
    return {
        "one outlier": with_outlier,
        "two outliers together": with_outlier.adding([-1.35, 0.95], 1),
        "an outlier by itself": arcs.adding([0.35, 2.2], 1),
        "no outlier": arcs,
    }


def one_outlier() -> Explorer:
    """kNN beside soft nearest neighbours, on points that you can add, move and remove."""
    cases = prepared()
    arcs = cases["no outlier"]
    picture = figure(
        "The same points twice, with the decision boundary of k nearest neighbours and with that "
        "of soft nearest neighbours. One point is ringed.",
        columns=2,
        height=3.3,
    )
    for ax in picture.axes:
        ax.set(xlim=(-3.6, 3.6), ylim=(-2.4, 2.4))
    hard, soft = (
        ClassMap(ax, *as_labelled(*arcs), title, finest=MESH)
        for ax, title in zip(picture.axes, ["kNN", "Soft nearest neighbours"], strict=True)
    )
    border = hard.line("decision boundary")
    shading = PosteriorShading(soft, *as_labelled(*arcs))
    for plane in (hard, soft):
        plane.add_rings("the point to watch")
    legend_below(picture)

    def draw(case: str, k: int, sigma2: float) -> str:
        points, labels = cases[case]
        for plane in (hard, soft):
            plane.place(points, labels)
            plane.ring(np.arange(len(points)) == len(points) - 1)
        assert hard.mesh is not None
        voters = Voters(hard.mesh, points, labels, k + 1)
        predicted = voters.predict(k)
        hard.shade(predicted)
        # Where the prediction changes, the last voter ties with the next point. Weighing each
        # prediction by the difference of their r² puts the line there, between the mesh points.
        lead = voters.r2[:, k] - voters.r2[:, k - 1] + 1e-9
        border.set_data(*hard.boundary(np.eye(2)[predicted] * lead[:, None]))
        shading.measure(*as_labelled(points, labels))
        shading.paint(sigma2)

        (by_vote,) = near_neigh(points, points[-1:], labels, k)
        (by_weight,) = soft_near_neigh(points, points[-1:], labels, sigma2)
        return (
            f"{case.capitalize()}: {len(points)} points. The ringed point is labelled "
            f"{labels[-1]}. At its place, kNN with k = {k} predicts {by_vote}, and soft nearest "
            f"neighbours with σ² = {readable(sigma2)} predicts {by_weight}."
        )

    controls = {
        "case": choice("points", "one outlier", list(cases)),
        "k": int_slider("k", 1, 1, LARGEST_K, named=[3, 5]),
        "sigma2": log_slider("σ²", 0.3, 0.003, 3, named=[0.01]),
    }
    edits = [Edit(ax, "case", cases, change) for ax in picture.axes]
    return Explorer(picture, controls, hard.artists + soft.artists, draw, edits)


N0 = 20


def spread_about(mean: float, n: int) -> Floats:
    """Evenly spaced quantiles of a unit Gaussian: a class whose shape is the same at any size."""
    return mean + ndtri((np.arange(n) + 0.5) / n)


def class_balance() -> Explorer:
    """How the size of a class moves the posterior, on a line."""
    x = np.linspace(-4, 4, 1601)
    picture = figure(
        "Two classes on a line, and the posterior of class 1 along it, with that class's prior.",
        height=3.1,
    )
    (ax,) = picture.axes
    ax.plot(
        spread_about(-1, N0), np.full(N0, -0.08), ls="", ms=5, label="class 0", **class_style(0)
    )
    (dots,) = ax.plot([], [], ls="", ms=5, label="class 1", **class_style(1))
    (curve,) = ax.plot([], [], color=INK, lw=2, label="posterior")
    prior = ax.axhline(0.5, color=GREY, ls="--", label="prior")
    ax.set(xlim=(-4, 4), ylim=(-0.15, 1.15), yticks=[0, 0.25, 0.5, 0.75, 1])
    ax.grid(alpha=0.3)
    label(ax, "$x$", "probability of class 1")
    legend_below(picture)

    def draw(n1: int, sigma2: float) -> str:
        points = np.concatenate([spread_about(-1, N0), spread_about(1, n1)])
        labels = np.repeat([0, 1], [N0, n1])
        posterior = np.exp(class_log_posterior(points, x, labels, sigma2)[:, 1])
        dots.set_data(points[N0:], np.full(n1, 1.08))
        curve.set_data(x, posterior)
        prior.set_ydata([n1 / (N0 + n1)] * 2)
        return (
            f"N₀ = {N0}, N₁ = {n1}, σ² = {readable(sigma2)}. "
            f"Class 1 has prior {n1 / (N0 + n1):.2f}, and posterior "
            f"{np.interp(1, x, posterior):.2f} at its own centre, x = 1."
        )

    controls = {
        "n1": int_slider("N₁", 5, 1, 60, named=[N0]),
        "sigma2": log_slider("σ²", 1, 1e-5, 1000),
    }
    return Explorer(picture, controls, [dots, curve, prior], draw)
