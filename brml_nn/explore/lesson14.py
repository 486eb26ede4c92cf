"""Lesson 14: the Bayes error, bias and variance, and many dimensions."""

from functools import cache

import numpy as np

from .. import toy
from .._core.arrays import Floats
from .._core.distances import squared_distances
from .._core.neighbours import nearest
from ..datasets import load_nndata
from ..plots.pieces import set_pieces
from ..plots.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    figure,
    label,
    legend_below,
)
from .controls import int_slider, log_slider, log_stops
from .frame import Explorer
from .shared import cursor, without_diagonal

SIZES, LARGEST_K = np.geomspace(10, 10_000, 7).round().astype(int), 49
X = toy.two_bells_quantiles(200)
ETA = toy.two_bells_posterior(X)


def _odd_at_most(n: int) -> int:
    """With an odd number of neighbours, two classes cannot tie."""
    return n if n % 2 else n - 1


def vote_fractions(n: int, seed: int) -> Floats:
    """Column k − 1 holds, at each of X, the fraction of the k nearest that are of class 1."""
    x, labels = toy.two_bells(n, seed)
    largest_k = min(LARGEST_K, _odd_at_most(n))
    neighbours, _ = nearest(X[:, None], x[:, None], largest_k)
    voters = labels[neighbours]
    return voters.cumsum(axis=1) / np.arange(1, voters.shape[1] + 1)


@cache
def errors(n: int) -> Floats:
    """The expected error at each k, over training sets. Small ones vary more, so take more."""
    votes = (vote_fractions(n, seed) for seed in range(max(20, 3000 // n)))
    return np.mean([np.where(v.T > 0.5, 1 - ETA, ETA).mean(axis=1) for v in votes], axis=0)


def towards_bayes() -> Explorer:
    """kNN's error as the training set grows, against the Bayes error and Cover and Hart's bound."""
    curves = {n: errors(n) for n in SIZES.tolist()}
    bayes = np.minimum(ETA, 1 - ETA).mean()
    picture = figure(
        "The votes of kNN along a line, with the true posterior, beside its error against N, with "
        "the Bayes error and the bound for 1-NN.",
        columns=2,
    )
    left, right = picture.axes
    (votes,) = left.plot(X, ETA, color=BLUE, lw=1, drawstyle="steps-mid", label="kNN")
    (truth,) = left.plot(X, ETA, color=INK, lw=2, label="true η")
    left.set_ylim(-0.04, 1.04)
    label(left, "$x$", "fraction of votes for class 1", "One training set")
    right.axhline(100 * bayes, color=GREEN, lw=2, label="Bayes error")
    right.axhline(200 * np.mean(ETA * (1 - ETA)), color=GREY, ls=":", label="1-NN's limit")
    right.axhline(200 * bayes * (1 - bayes), color=GREY, ls="--", label="upper bound")
    (curve,) = right.semilogx(SIZES, 0 * SIZES, ".-", color=BLUE)
    (dot,) = right.plot([], [], "o", color=RED, ms=8)
    right.set_ylim(10, 50)
    label(right, "training points N", "error rate, %", "Mean of many training sets")
    legend_below(picture)

    def draw(n: float, k: int) -> str:
        size = int(SIZES[np.abs(np.log(SIZES / n)).argmin()])  # `set` may give any N
        odd = _odd_at_most(k)
        used = min(odd, len(curves[size]))
        votes.set_ydata(vote_fractions(size, 0)[:, used - 1])
        curve.set_ydata([100 * e[min(odd, len(e)) - 1] for e in curves.values()])
        dot.set_data([size], [100 * curves[size][used - 1]])
        return (
            f"N = {size:,} and k = {used}{'' if used == k else ', the largest possible'}. The "
            f"error rate is {curves[size][used - 1]:.1%}; the Bayes error is {bayes:.1%}."
        )

    controls = {
        "n": log_slider("N", 100, 10, 10_000, step=0.5, named=SIZES.tolist()),
        "k": int_slider("k", 1, 1, LARGEST_K, 2, named=[3, 9]),
    }
    return Explorer(picture, controls, [votes, truth, curve, dot], draw)


TRAINING_SIZE, REFITS, DRAWN = 60, 100, 15


def many_refits() -> Explorer:
    """The soft posterior from many training sets, and its error split into bias and variance."""
    x = toy.two_bells_quantiles(100)
    eta = toy.two_bells_posterior(x)
    training_sets = [toy.two_bells(TRAINING_SIZE, seed) for seed in range(REFITS)]
    points, labels = np.stack(training_sets, axis=1)
    r2 = (x[:, None] - points[:, None]) ** 2  # refits × queries × training points
    excess = r2 - r2.min(axis=2, keepdims=True)

    def posteriors(sigma2: float) -> Floats:
        kernel = np.exp(np.maximum(excess / (-2 * sigma2), -50))
        return np.einsum("rqn,rn->rq", kernel, labels) / kernel.sum(axis=2)

    def parts(p: Floats) -> tuple[float, float]:
        return float(np.mean((p.mean(axis=0) - eta) ** 2)), float(p.var(axis=0).mean())

    control = log_slider("σ²", 0.01, 0.001, 100, step=0.2, named=[0.25, 10])
    stops = log_stops(control)
    bias2, variance = np.transpose([parts(posteriors(sigma2)) for sigma2 in stops])

    picture = figure(
        "Posteriors fitted to different training sets, with their mean and the truth, beside the "
        "squared bias, the variance and their sum at every σ².",
        columns=2,
        height=3.5,
    )
    left, right = picture.axes
    (fits,) = left.plot([], [], color=SKY, lw=0.7, label=f"{DRAWN} of the fits")
    (mean,) = left.plot(x, eta, color=BLUE, lw=2.5, label=f"mean of all {REFITS}")
    (truth,) = left.plot(x, eta, "--", color=INK, label="true η")
    left.set_ylim(-0.04, 1.04)
    label(left, "$x$", "posterior of class 1")
    right.semilogx(stops, bias2, "-.", color=PURPLE, label="bias²")
    right.semilogx(stops, variance, ":", color=GREEN, lw=2, label="variance")
    right.semilogx(stops, bias2 + variance, color=INK, label="their sum")
    label(right, "σ²", "mean squared error")
    line = cursor(right)
    legend_below(picture)

    def draw(sigma2: float) -> str:
        p = posteriors(sigma2)
        set_pieces(fits, x, p[:DRAWN])
        mean.set_ydata(p.mean(axis=0))
        line.set_xdata([sigma2] * 2)
        b, v = parts(p)
        return f"σ² = {sigma2:.3g}. Bias² {b:.4f} and variance {v:.4f} add up to {b + v:.4f}."

    return Explorer(picture, {"sigma2": control}, [fits, mean, truth, line], draw)


N_POINTS, MAX_DIMENSIONS = 300, 1000
DIMENSIONS = [1, 2, 3, 6, 10, 18, 25, 56, 100, 180, 320, 560, 784, MAX_DIMENSIONS]
EDGES = np.linspace(0, 3, 76)


def relative_distances(x: Floats) -> Floats:
    """Each row's squared distances to the others, over the mean of them all."""
    r2 = without_diagonal(squared_distances(x, x))
    return r2 / r2.mean()


def spread_of_distances() -> Explorer:
    """How the distances between random points become nearly equal as dimensions are added."""
    noise = np.random.default_rng(0).normal(size=(N_POINTS, MAX_DIMENSIONS))
    digits = relative_distances(load_nndata().x_train[::4])
    control = log_slider("dimensions D", 100, 1, MAX_DIMENSIONS, step=0.25, named=DIMENSIONS)

    def density(r2: Floats) -> Floats:
        return np.histogram(r2, EDGES)[0] / r2.size / EDGES[1]

    picture = figure(
        f"A histogram of the squared distances among {N_POINTS} random points, and among as many "
        "digits, beside how near the nearest point is at each dimension.",
        columns=2,
    )
    left, right = picture.axes
    bars = left.stairs(0 * EDGES[1:], EDGES, fill=True, color=BLUE, label="random points")
    outline = left.stairs(density(digits), EDGES, color=ORANGE, lw=2, label="digits, D = 784")
    left.set(xlim=(0, 3), ylim=(0, 9.5))
    label(left, "r², as a multiple of its mean", "density", "All pairs")
    to_nearest = [relative_distances(noise[:, :d]).min(axis=1).mean() for d in DIMENSIONS]
    right.semilogx(DIMENSIONS, to_nearest, color=BLUE)
    right.plot(784, digits.min(axis=1).mean(), "^", color=ORANGE, mec=INK, ms=9)
    (dot,) = right.plot([], [], "o", color=RED, ms=8)
    right.set_ylim(-0.03, 1)
    label(right, "dimensions D", "r², as a multiple of its mean", "The nearest neighbour")
    legend_below(picture)

    def draw(dimensions: float) -> str:
        d = round(dimensions)
        r2 = relative_distances(noise[:, :d])
        near = r2.min(axis=1).mean()
        bars.set_data(density(r2))
        dot.set_data([d], [near])
        return (
            f"D = {d:,}. The standard deviation of r² is {r2.std():.2f} of its mean. The nearest "
            f"neighbour's r² is {near:.2f} of the mean; for the digits, "
            f"{digits.min(axis=1).mean():.2f}."
        )

    return Explorer(picture, {"dimensions": control}, [bars, outline, dot], draw)
