"""Lesson 05: the choice of σ² on the digits, and the common mistakes in Exercise 14.2."""

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.ticker import NullFormatter, StrMethodFormatter
from scipy.special import logsumexp

from .._core.arrays import Floats, Ints
from .._core.distances import squared_distances
from .._core.inputs import as_classes
from .._core.reports import readable
from ..classify.sigma2_search import LeaveOneOut
from ..classify.sigma2_selection import search_sigma2
from ..datasets import Split, load_nndata
from ..plots.digit_grid import DigitGrid
from ..plots.style import BLUE, GREEN, INK, ORANGE, RED, figure, label, legend_below
from ..textbook import careless_squared_distances
from .controls import log_slider, log_stops, switch
from .frame import Explorer
from .shared import cursor, digit_colours, misclassified_at

COLUMNS = 9


def misread_digits() -> Explorer:
    """σ² on the digits' leave-one-out curve, with the images that are misclassified there."""
    x, labels, _, _ = load_nndata()
    classes = as_classes(labels, "labels")
    loo = LeaveOneOut(x, classes)
    chosen = search_sigma2(loo)
    # The slider also stops in the middle of each other range that has the fewest errors.
    middles = [round(float(np.sqrt(low * high)), -2) for low, high in chosen.intervals]
    others = [middle for middle in middles if readable(middle) != readable(chosen.best)]
    control = log_slider("σ²", chosen.best, 1e3, 1e7, step=0.05, named=[1e3, 1e5, *others, 1e7])
    stops = log_stops(control)
    sweep = loo.sweep(stops)
    # Whatever σ² is, the heaviest kernel of a class is that of its nearest member.
    same_class = labels[:, None] == labels
    nearest_of_other_class = np.where(same_class, np.inf, squared_distances(x, x)).argmin(axis=1)

    picture = figure(
        "The leave-one-out errors at every σ², beside the misclassified digits, each above its "
        "nearest training digit of the other class.",
        columns=2,
        height=3.3,
        width_ratios=[1, 1.45],
    )
    left, right = picture.axes
    left.loglog(stops, sweep.errors, color=INK, drawstyle="steps-mid")
    left.set_yticks([20, 30, 50, 100, 200], minor=False)
    left.yaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
    label(left, "σ²", f"leave-one-out errors out of {len(x):,}")
    line = cursor(left)
    (dot,) = left.plot([], [], "o", color=RED)
    right.set_axis_off()
    label(
        right,
        title="Each misclassified digit, above its nearest of the\n"
        "other class (fives in blue, nines in orange)",
    )
    grids = [
        DigitGrid(right.inset_axes((0, y, 1, 0.46)), 2, COLUMNS, captions=False) for y in (0.52, 0)
    ]

    def show_pairs(grid: DigitGrid, rows: Ints) -> None:
        """These digits along the top of the grid, each above its nearest of the other class."""
        images = np.zeros((2, COLUMNS, x.shape[1]))
        image_labels = np.zeros((2, COLUMNS), dtype=np.int64)
        pairs = np.array([rows, nearest_of_other_class[rows]])
        images[:, : len(rows)] = x[pairs]
        image_labels[:, : len(rows)] = labels[pairs]
        grid.show(images.reshape(2 * COLUMNS, -1), digit_colours(image_labels.ravel()))

    def draw(sigma2: float) -> str:
        wrong = np.flatnonzero(misclassified_at(sigma2, loo, sweep))
        evenly_spaced = np.linspace(0, len(wrong) - 1, min(len(wrong), 2 * COLUMNS))
        shown = wrong[evenly_spaced.round().astype(int)]
        show_pairs(grids[0], shown[:COLUMNS])
        show_pairs(grids[1], shown[COLUMNS:])
        line.set_xdata([sigma2, sigma2])
        dot.set_data([sigma2], [len(wrong)])
        some = f" {len(shown)} are shown." if len(shown) < len(wrong) else ""
        fives = np.sum(labels[wrong] == 5)
        return (
            f"σ² = {readable(sigma2)}: {len(wrong)} leave-one-out errors, of which {fives} are "
            f"fives classified as nines.{some}"
        )

    moving = [line, dot, *grids[0].artists, *grids[1].artists]
    return Explorer(picture, {"sigma2": control}, moving, draw)


MISTAKES = {
    "pixels": "1. Log-sum-exp over every pixel",
    "normaliser": "2. Normaliser without the power D",
    "prior": "3. Log density times the prior",
    "ratio": "4. Ratio of logs compared with 1",
    "uint8": "5. uint8 arithmetic",
    "sigma": "6. σ taken for σ²",
    "peeking": "7. Row not left out when choosing σ²",
}
SIGMA2 = 1e5
# A row that is not left out votes for itself, so the smallest σ² on the grid looks best.
SMALLEST_SIGMA2 = 1e3


class SolutionWithMistakes:
    """A solution to Exercise 14.2 in which each of the `MISTAKES` can be switched on."""

    def __init__(self, digits: Split) -> None:
        self.classes = np.unique(digits.y_train)
        self._members = [digits.y_train == c for c in self.classes]
        train, self._test = digits.x_train.astype(np.uint8), digits.x_test.astype(np.uint8)
        self._r2 = {
            False: squared_distances(digits.x_test, digits.x_train),
            True: careless_squared_distances(self._test, train).astype(np.float64),
        }
        self._shade_counts = [
            np.array([np.bincount(pixel, minlength=256) for pixel in train[members].T])
            for members in self._members
        ]

    def log_densities(self, mistakes: Collection[str]) -> Floats:
        """log p(x | c) with these mistakes: a row for each test image, a column for each class."""
        sigma2 = SMALLEST_SIGMA2 if "peeking" in mistakes else SIGMA2
        sigma2 = sigma2**2 if "sigma" in mistakes else sigma2
        log_sum_exp = self._over_pixels if "pixels" in mistakes else self._over_images
        log_sums = log_sum_exp(sigma2, wraps="uint8" in mistakes)
        d = 1 if "normaliser" in mistakes else self._test.shape[1]
        sizes = np.sum(self._members, axis=1)
        return np.transpose(log_sums) - np.log(sizes) - d / 2 * np.log(2 * np.pi * sigma2)

    def log_joint(self, log_p: Floats, mistakes: Collection[str]) -> Floats:
        """The log joint probability, log p(x | c) + log p(c), with these mistakes."""
        prior = np.mean(self._members, axis=1)
        return log_p * prior if "prior" in mistakes else log_p + np.log(prior)

    def labels(self, log_joint: Floats, mistakes: Collection[str]) -> Ints:
        first, second = log_joint.T
        first_wins = first / second > 1 if "ratio" in mistakes else first > second
        return np.where(first_wins, self.classes[0], self.classes[1])

    def _over_images(self, sigma2: float, wraps: bool) -> list[Floats]:
        return [logsumexp(self._r2[wraps][:, m] / (-2 * sigma2), axis=1) for m in self._members]

    def _over_pixels(self, sigma2: float, wraps: bool) -> list[Floats]:
        # A pixel has only 256 shades, so its sum over the training images can be tabulated.
        squares = np.subtract.outer(np.arange(256), np.arange(256)) ** 2
        if wraps:
            squares %= 256
        kernel = np.exp(-squares / (2 * sigma2))
        pixel = np.arange(self._test.shape[1])
        sums_by_pixel_and_shade = [counts @ kernel for counts in self._shade_counts]
        return [np.log(sums[pixel, self._test].sum(axis=1)) for sums in sums_by_pixel_and_shade]


def mistake_switches() -> Explorer:
    """What each common mistake does to the log density, and what it does to the accuracy."""
    digits = load_nndata()
    solution = SolutionWithMistakes(digits)
    true_log_joint = solution.log_joint(solution.log_densities([]), [])
    true_accuracy = 100 * np.mean(solution.labels(true_log_joint, []) == digits.y_test)

    picture = figure(
        "The log joint probability of the first test image with each class, the test accuracy, "
        "and the log odds of every test image, each against its correct value.",
        height=2.9,
    )
    picture.axes[0].remove()
    panels = picture.subplot_mosaic("ac;bc", height_ratios=[2, 1])
    first_image, accuracy_panel, all_images = (panels[name] for name in "abc")
    for ax in picture.axes:
        ax.spines[["top", "right"]].set_visible(False)
    bars = first_image.barh(["five", "nine"], 0, 0.7, color=[BLUE, ORANGE], ec=[BLUE, ORANGE], lw=2)
    (bar,) = accuracy_panel.barh([""], 0, 0.7, color=GREEN)
    dotted: dict[str, Any] = {"color": INK, "ls": ":"}
    correct_values = [
        first_image.vlines(true_log_joint[0], [-0.5, 0.5], [0.5, 1.5], **dotted),
        accuracy_panel.axvline(true_accuracy, label="correct value", **dotted),
        *all_images.plot([-1e4, -1, 1, 1e4], [-1e4, -1, 1, 1e4], zorder=3, **dotted),
    ]
    first_image.set(xlim=(-11000, 300), ylim=(1.5, -0.5), xticks=[-10000, -5000, 0])
    accuracy_panel.set(xlim=(0, 103), ylim=(-0.5, 0.5), yticks=[])
    label(first_image, title="log p(x | c) + log p(c), first test image")
    label(accuracy_panel, title="Test accuracy, per cent")

    true_log_odds = true_log_joint[:, 0] - true_log_joint[:, 1]
    (right_dots,) = all_images.plot([], [], ".", color=GREEN, ms=4, label="classified correctly")
    (wrong_dots,) = all_images.plot([], [], "x", color=RED, ms=5, label="misclassified")
    all_images.set(xscale="symlog", yscale="symlog", xlim=(-30, 30), ylim=(-1e4, 1e4))
    for axis, ticks in [(all_images.xaxis, [1, 10]), (all_images.yaxis, [10, 1000])]:
        places = sorted([0, *ticks, *(-tick for tick in ticks)])
        axis.set_ticks(places, [f"{tick:,}".replace("-", "−") for tick in places])
    label(all_images, "correct log odds of a five", "as computed", "Every test image")
    legend_below(picture)

    def draw(**switches: bool) -> str:
        mistakes = [name for name, on in switches.items() if on]
        log_p = solution.log_densities(mistakes)
        log_joint = solution.log_joint(log_p, mistakes)
        right = solution.labels(log_joint, mistakes) == digits.y_test
        accuracy = right.mean()
        log_odds = log_joint[:, 0] - log_joint[:, 1]
        right_dots.set_data(true_log_odds[right], log_odds[right])
        wrong_dots.set_data(true_log_odds[~right], log_odds[~right])
        for class_bar, value in zip(bars, log_joint[0], strict=True):
            class_bar.set_width(value)
        bar.set_width(100 * accuracy)
        numbers = ", ".join(MISTAKES[name][0] for name in mistakes) or "none"
        return (
            f"Switches on: {numbers}. Log density of the first test image: {log_p[0, 0]:,.2f} "
            f"under the fives, {log_p[0, 1]:,.2f} under the nines. Test accuracy: {accuracy:.2%}."
        )

    controls = {name: switch(words, name == "prior") for name, words in MISTAKES.items()}
    return Explorer(picture, controls, [*bars, bar, right_dots, wrong_dots, *correct_values], draw)
