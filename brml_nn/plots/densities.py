"""Densities and posteriors: histograms, Gaussians, CDFs, Bayes' rule, and the limit of small σ²."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, softmax

from .._core.arrays import Floats
from .._core.distances import squared_distances
from .._core.inputs import as_labelled, as_queries, check_positive
from ..classify.parzen import parzen_log_density
from .class_map import class_name
from .style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PURPLE,
    RED,
    SKY,
    Picture,
    class_style,
    figure,
    label,
    legend_below,
    literal,
)


def histograms(sample: Floats, width: float = 1.5) -> Picture:
    """One sample in three histograms, which differ only in where the bins start.

    `sample` is (N,), and `width` is that of a bin. Returns the figure.

    >>> len(histograms(np.array([-1.0, 0.2, 0.4, 2.0])).axes)
    3
    """
    picture = figure(
        "Three histograms of the same numbers, with equal bin widths but shifted bins. "
        "Their shapes differ.",
        columns=3,
        height=2.5,
        sharex=True,
        sharey=True,
    )
    for i, ax in enumerate(picture.axes):
        shift = i * width / 3
        bin_numbers = np.arange(sample.min() // width - 1, sample.max() // width + 2)
        edges = width * bin_numbers + shift
        ax.hist(sample, edges.tolist(), density=True, color=SKY, edgecolor="white")
        ax.plot(sample, np.zeros_like(sample), "|", color=INK, ms=12)
        label(ax, "$x$", "" if i else "density", f"bins shifted by {shift:g}")
    return picture


def gaussians() -> Picture:
    """Three Gaussians, each with a bar from −σ to σ."""
    picture = figure(
        "Gaussians with variances 0.25, 1 and 4. Four times the variance makes a curve twice as "
        "wide and half as tall.",
        height=2.7,
    )
    (ax,) = picture.axes
    x = np.linspace(-6, 6, 601)
    for sigma2, colour, dashes in [(0.25, BLUE, "-"), (1, GREEN, "--"), (4, PURPLE, "-.")]:
        sigma = np.sqrt(sigma2)
        curve = np.exp(parzen_log_density(x, centres=[0], sigma2=sigma2))
        ax.plot(x, curve, dashes, color=colour, label=f"σ² = {sigma2}, σ = {sigma:g}")
        ax.plot([-sigma, sigma], np.interp([-sigma, sigma], x, curve), "|:", color=colour)
    label(ax, "$x$   (dotted bars run from −σ to σ)", "density")
    legend_below(picture)
    return picture


def bayes_on_a_line(x: ArrayLike, labels: ArrayLike, query: float, sigma2: float) -> Picture:
    """Bayes' rule in three panels: each class's density, that times its prior, and the posterior.

    `x` and `labels` are (N,). The values at `query` are in the titles. Returns the figure.

    >>> bayes_on_a_line([0, 3, 4], [0, 1, 1], query=1, sigma2=1).description.split(". ")[-1]
    'At x = 1 the posteriors are 0.81, 0.19.'
    """
    train, classes = as_labelled(x, labels)
    if train.values.shape[1] != 1:
        raise ValueError(f"A line has 1 feature, but x has {train.values.shape[1]} columns.")
    members = [train.values[classes.codes == code, 0] for code in range(len(classes.labels))]
    reach = 2.5 * np.sqrt(check_positive(sigma2, "sigma2"))
    line = np.linspace(train.values.min() - reach, train.values.max() + reach, 301)
    places = np.append(line, query)

    log_density = np.array([parzen_log_density(places, centres=m, sigma2=sigma2) for m in members])
    priors = classes.counts / classes.counts.sum()
    log_joint = log_density + np.log(priors)[:, None]
    posterior = softmax(log_joint, axis=0)
    panels = [
        ("Likelihood, p(x | c)", np.exp(log_density), ".3f"),
        ("Likelihood × prior", np.exp(log_joint), ".3f"),
        ("Posterior, p(c | x)", posterior, ".2f"),
    ]

    picture = figure(
        "The density of each class along a line, the same multiplied by the priors, and the "
        f"posteriors. At x = {query:g} the posteriors are "
        f"{', '.join(f'{p:.2f}' for p in posterior[:, -1])}.",
        columns=3,
        height=3.1,
    )
    picture.axes[1].sharey(picture.axes[0])
    for ax, (title, curves, digits) in zip(picture.axes, panels, strict=True):
        ax.axvline(query, color=RED, ls=":", label="query")
        for code, (points, curve) in enumerate(zip(members, curves, strict=True)):
            look = class_style(code)
            name = literal(class_name(classes.labels[code]))
            ax.plot(line, curve[:-1], color=look["color"])
            ax.plot(points, np.zeros_like(points), ls="", mec=INK, mew=0.4, label=name, **look)
            ax.plot(query, curve[-1], ".", color=INK)
        at_query = ", ".join(format(value, digits) for value in curves[:, -1])
        label(ax, "$x$", title=f"{title}\nat the query: {at_query}")
    legend_below(picture)
    return picture


MEAN, SD, MARKED = 170, 10, 180  # heights in centimetres


def density_and_cdf() -> Picture:
    """A Gaussian density with the area up to one value shaded, beside its CDF at that value."""
    x = np.linspace(MEAN - 4 * SD, MEAN + 4 * SD, 161)
    z = (x - MEAN) / SD
    density = np.exp(-(z**2) / 2) / (SD * np.sqrt(2 * np.pi))
    probability = ndtr((MARKED - MEAN) / SD)

    picture = figure(
        f"A bell-shaped density of heights, with the area up to {MARKED} cm shaded. Beside it the "
        f"CDF rises from 0 to 1. The area, and the CDF at {MARKED} cm, are both {probability:.2f}.",
        columns=2,
        height=2.8,
    )
    left, right = picture.axes
    left.plot(x, density, color=BLUE)
    left.fill_between(x, density, where=x <= MARKED, color=SKY, alpha=0.5)
    left.text(MEAN - 2, 0.008, f"area\n{probability:.2f}", ha="center")
    left.set_ylim(bottom=0)
    label(left, "height, cm", "probability per cm", "Density")

    right.plot(x, ndtr(z), color=BLUE)
    right.plot([x[0], MARKED, MARKED], [probability, probability, 0], ":", color=GREY)
    right.plot(MARKED, probability, "o", color=RED)
    right.text(x[0] + 2, probability + 0.03, f"{probability:.2f}")
    right.set(xlim=(x[0], x[-1]), ylim=(0, 1.05))
    label(right, "height, cm", "probability", "CDF")
    return picture


def limit_bound(x: ArrayLike, labels: ArrayLike, query: ArrayLike) -> Picture:
    """The posterior that `query` leaves to classes other than its nearest row's, and its bound.

    `x` is (N, D), `labels` (N,) and `query` (D,). Returns the figure.

    >>> picture = limit_bound([[0, 0], [1, 0], [0, 2]], ["a", "b", "b"], [0.2, 0.1])
    """
    train, classes = as_labelled(x, labels)
    r2 = squared_distances(as_queries(query, "query", train), train.values)[0]
    other_class = classes.codes != classes.codes[r2.argmin()]
    margin = r2[other_class].min() - r2.min()
    if margin == 0:
        raise ValueError("The query is equally near to two classes, so the bound says nothing.")
    sigma2 = margin * np.geomspace(0.02, 100, 100)
    weights = softmax(-r2 / (2 * sigma2[:, None]), axis=1)

    picture = figure(
        "The posterior of the other class, against σ². It stays below its bound, and both fall "
        "to zero as σ² shrinks.",
        height=2.9,
    )
    (ax,) = picture.axes
    bound = other_class.sum() * np.exp(-margin / (2 * sigma2))
    ax.loglog(sigma2, bound, "--", color=INK, label="upper bound")
    ax.loglog(sigma2, weights[:, other_class].sum(axis=1), color=BLUE, label="posterior")
    label(ax, "σ²", "posterior of the other class", f"Margin Δ = {margin:.2f}")
    ax.legend(frameon=False, loc="lower right")
    return picture
