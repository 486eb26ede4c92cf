"""Lesson 04: underflow, and the formula that avoids it."""

import numpy as np

from .._core.distances import squared_distances
from .._core.inputs import as_classes
from .._core.reports import readable
from ..classify.class_distances import class_distances
from ..datasets import load_nndata
from ..plots.style import GREEN, GREY, INK, PALE, RED, SKY, figure, label
from ..textbook import naive_posterior
from .controls import log_slider
from .frame import Explorer

# exp(−t) rounds to 0 below half of the smallest float.
UNDERFLOW = np.log(2) - np.log(np.finfo(np.float64).smallest_subnormal)


def naive_against_stable() -> Explorer:
    """The posterior of the test digits, computed as written and in log space."""
    x, labels, queries, truth = load_nndata()
    r2, is_five = squared_distances(queries, x), truth == 5
    blocks = [block for _, block in class_distances(queries, x, as_classes(labels, "labels"))]
    counts, log_edges = np.histogram(np.log(r2.min(axis=1)), bins=20)

    picture = figure(
        "A histogram of t for each test image's nearest training image, crossing the line "
        "where exp underflows, beside the outcomes of the naive and the stable formula.",
        columns=2,
        height=3.1,
        width_ratios=[1.4, 1],
    )
    left, right = picture.axes
    left.axvspan(UNDERFLOW, 1e6, color=PALE)
    left.text(1.3 * UNDERFLOW, 1.1 * counts.max(), "exp(−t) = 0", color=INK)
    left.set(xscale="log", xlim=(0.05, 3e5), ylim=(0, 1.22 * counts.max()))
    histogram = left.stairs(counts, np.exp(log_edges), fill=True, color=SKY)
    label(left, "$t = r^2 / 2σ^2$ for the nearest training image", "test images")
    outcomes = {"right": GREEN, "wrong": RED, "0/0": GREY}
    stacks = [
        right.barh(["stable", "naive"], 0, color=c, label=name) for name, c in outcomes.items()
    ]
    right.set_xlim(0, len(queries))
    right.legend(
        ncols=3,
        frameon=False,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        columnspacing=1,
        handlelength=1,
    )
    label(right, "test images")

    def show_outcomes(row: int, wrong: int, undefined: int) -> None:
        start = 0
        correct = len(queries) - wrong - undefined
        for stack, count in zip(stacks, [correct, wrong, undefined], strict=True):
            stack[row].set(x=start, width=count)
            start += count

    def draw(sigma2: float) -> str:
        with np.errstate(under="ignore"):
            p = naive_posterior(r2, labels == 5, sigma2)
        is_nan = np.isnan(p)
        naive_errors = np.sum(((p > 0.5) != is_five) & ~is_nan)
        stable_codes = [block.classify(sigma2)[0] for block in blocks]
        stable_errors = np.sum((np.concatenate(stable_codes) == 0) != is_five)
        show_outcomes(0, stable_errors, 0)
        show_outcomes(1, naive_errors, is_nan.sum())
        histogram.set_data(edges=np.exp(log_edges) / (2 * sigma2))
        naive = f"0/0 for {is_nan.sum()} of {len(queries)} images"
        if not is_nan.all():
            naive += f", and {naive_errors} of the others misclassified"
        return (
            f"σ² = {readable(sigma2)}. Naive: {naive}. "
            f"Stable: an answer for every image, and {stable_errors} misclassified."
        )

    moving = [histogram, *(bar for stack in stacks for bar in stack)]
    return Explorer(picture, {"sigma2": log_slider("σ²", 1e3, 10, 1e6)}, moving, draw)
