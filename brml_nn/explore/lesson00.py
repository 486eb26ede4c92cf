"""Lesson 00: the nearest training image to a test digit, or to one that the reader draws."""

from functools import cache

import numpy as np
from scipy.special import softmax

from .._core.arrays import Floats, Ints
from .._core.neighbours import nearest
from .._core.reports import a_digit, readable
from ..classify.voters import Voters
from ..datasets import load_mnist, load_nndata
from ..plots.digit_grid import DigitGrid
from ..plots.style import BLUE, GREY, INK, ORANGE, figure, label
from .controls import choice, int_slider, log_slider, switch
from .frame import Explorer
from .frame.gestures import Draw
from .pad import DRAWINGS, digit_image
from .shared import digit_colours


def nearest_digit() -> Explorer:
    """A test image beside the training image that is most like it."""
    x, labels, queries, truth = load_nndata()
    index, r2 = nearest(queries, x, 1)
    picture = figure("A test image, and the training image nearest to it.", columns=2, height=2.2)
    left, right = (DigitGrid(ax, 1, 1, captions=False) for ax in picture.axes)
    label(picture.axes[0], title="A test image")
    label(picture.axes[1], title="The nearest of the training images")

    def draw(image: int) -> str:
        left.show(queries[[image]])
        right.show(x[index[image]], digit_colours(labels[index[image]]))
        predicted = labels[index[image, 0]]
        outcome = "classified correctly" if predicted == truth[image] else "misclassified"
        return (
            f"Test image {image} is nearest to a {predicted}, "
            f"at distance {np.sqrt(r2[image, 0]):,.0f}. "
            f"Its true label is {truth[image]}, so it is {outcome}."
        )

    controls = {"image": int_slider("test image", 0, 0, len(queries) - 1)}
    return Explorer(picture, controls, left.artists + right.artists, draw)


PAIR, TEN = "fives and nines", "all ten"
ROWS, COLUMNS, PEN = 3, 3, 0.05
INKS = np.array([{5: BLUE, 9: ORANGE}.get(digit, INK) for digit in range(10)])


@cache
def training(digits: str) -> tuple[Floats, Ints, Floats]:
    """The images, their labels and their squared lengths."""
    x, labels, *_ = load_nndata() if digits == PAIR else load_mnist()
    return x, labels, np.einsum("nd,nd->n", x, x)


def percent(p: float) -> str:
    return "over 99.9%" if p > 0.999 else f"{p:.1%}"


def draw_digit() -> Explorer:
    """Draw a digit, and see its nearest training images, their weights and the posterior."""
    picture = figure(
        "A pad with a drawing, the 28 × 28 image made from it, the nearest training images with "
        "their weights, and the posterior of each digit.",
        columns=4,
        height=2.75,
        width_ratios=[2.5, 1.1, 1.9, 1.7],
    )
    pad, small, middle, right = picture.axes
    pad.set(xlim=(0, 1), ylim=(1, 0), xticks=[], yticks=[], aspect="equal", facecolor="#FFFDF2")
    pad.spines[:].set(visible=True, color=GREY)
    (line,) = pad.plot([], [], color=INK, solid_capstyle="round", gid="strokes")
    as_pixels = DigitGrid(small, 1, 1, captions=False)
    neighbours = DigitGrid(middle, ROWS, COLUMNS)
    bars = right.bar(range(10), 0, color=INKS, gid="bar")
    right.set(ylim=(0, 1), xticks=range(10), yticks=[0, 0.5, 1])
    label(pad, title="Draw here")
    label(small, title="As pixels")
    label(middle, title="Nearest, with weights")
    label(right, "digit", title="Posterior")
    drawings = dict(DRAWINGS)

    def draw(drawing: str, digits: str, sigma2: float, k: int, centre: bool) -> str:
        strokes = drawings[drawing]
        x, labels, squared_lengths = training(digits)
        # A tiny extra step makes a single dot visible, and nan lifts the pen between strokes.
        path = [np.vstack([stroke, stroke[-1] + 1e-3, [np.nan] * 2]) for stroke in strokes]
        line.set_data(*np.vstack([np.empty((0, 2)), *path]).T)
        line.set_linewidth(PEN * 2.2 * 72)  # the pad is about 2.2 inches wide
        image = digit_image(strokes, centre)
        as_pixels.show(image[None])

        r2 = squared_lengths - 2 * (x @ image) + image @ image
        weights = softmax(-r2 / (2 * sigma2)) if strokes else np.zeros(len(x))
        posterior = np.bincount(labels, weights, minlength=10)
        near = np.argsort(r2, kind="stable")[: ROWS * COLUMNS if strokes else 0]
        shares = ["<0.01" if weight < 0.005 else f"{weight:.2f}" for weight in weights[near]]
        neighbours.show(x[near], INKS[labels[near]].tolist(), shares, strong=k)
        for bar, p in zip(bars, posterior, strict=True):
            bar.set_height(p)
        if not strokes:
            return "The pad is empty. Draw a digit on it."
        winner = Voters(image[None], x[near], labels[near], k).predict(k)[0]
        return (
            f"{drawing.capitalize()}, {'sized and centred' if centre else 'as drawn'}, among "
            f"{len(x):,} {PAIR if digits == PAIR else 'images'}. "
            f"At σ² = {readable(sigma2)} it is classified as {a_digit(posterior.argmax())}, "
            f"with probability {percent(posterior.max())}. At k = {k} the vote is for {winner}, "
            f"with {np.sum(labels[near[:k]] == winner)} of {k}. The nearest image is at distance "
            f"{np.sqrt(max(r2.min(), 0)):,.0f}."
        )

    controls = {
        "drawing": choice("drawing", "a five", list(drawings)),
        "digits": choice("digits", PAIR, [PAIR, TEN]),
        "sigma2": log_slider("σ²", 148_600, 1e3, 1e7, step=0.25, named=[1e3, 1e7]),
        "k": int_slider("voters k", 3, 1, ROWS * COLUMNS),
        "centre": switch("size and centre the drawing", True),
    }
    moving = [line, *as_pixels.artists, *neighbours.artists, *bars]
    return Explorer(picture, controls, moving, draw, [Draw(pad, "drawing", drawings, pen=PEN)])
