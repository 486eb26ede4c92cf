"""Lesson 10: the scale of a feature, and PCA."""

from functools import cache

import numpy as np

from .._core.arrays import Bools, Floats, Ints
from .._core.inputs import as_labelled
from .._core.neighbours import nearest
from ..beyond.folds import stratified_folds
from ..beyond.projection import Projection, fit_pca, leading
from ..classify.knn import near_neigh
from ..datasets import load_nndata
from ..plots.class_map import ClassMap
from ..plots.digit_grid import DigitGrid
from ..plots.style import GREY, INK, figure, label, legend_below
from .controls import int_slider, log_slider, log_stops
from .frame import Explorer
from .shared import cursor, digit_colours


def either_side() -> tuple[Floats, Ints]:
    """Two classes on either side of a diagonal, so both features matter. Each has variance 1."""
    x = np.random.default_rng(2).random((100, 2)) - 0.5
    return x / x.std(axis=0), (x.sum(axis=1) > 0).astype(np.int64)


def feature_scale() -> Explorer:
    """What changing the unit of one feature does to 1-NN."""
    x, labels = either_side()
    scale = log_slider("scale of x₂", 10**1.7, 0.01, 100, named=[0.01, 1])

    def misclassified(s: float) -> Bools:
        stretched = x * [1, s]
        return labels[nearest(stretched, stretched, 1, exclude=0)[0][:, 0]] != labels

    picture = figure(
        "The predictions of 1-NN when the second feature is multiplied by a scale before "
        "distances are taken, and the leave-one-out errors at every scale.",
        columns=2,
        height=3.5,
    )
    left, right = picture.axes
    plane = ClassMap(left, *as_labelled(x, labels), "Predictions of 1-NN")
    plane.add_rings("misclassified when left out")
    scales = log_stops(scale)
    right.semilogx(scales, [misclassified(s).sum() for s in scales], color=INK)
    right.set_ylim(bottom=0)
    right.set_xticks([0.01, 0.1, 1, 10, 100], ["0.01", "0.1", "1", "10", "100"])
    label(right, "scale of $x_2$", f"leave-one-out errors of {len(x)}")
    cursor_line = cursor(right)
    legend_below(picture)

    def draw(scale: float) -> str:
        assert plane.mesh is not None
        plane.shade(labels[nearest(plane.mesh * [1, scale], x * [1, scale], 1)[0][:, 0]])
        wrong = misclassified(scale)
        plane.ring(wrong)
        cursor_line.set_xdata([scale] * 2)
        return (
            f"Scaled by {scale:.3g}, x₂ supplies {scale**2 / (1 + scale**2):.2%} of "
            f"the mean squared distance. Leave-one-out errors: {wrong.sum()} of {len(x)}."
        )

    return Explorer(picture, {"scale": scale}, [*plane.artists, cursor_line], draw)


MAX_COMPONENTS = 100
SHOWN = [0, 1, 600, 601]  # two fives and two nines


@cache
def pca_errors() -> tuple[Projection, Ints, int]:
    """PCA of the digits, and 1-NN's held-out errors for each number of components and on pixels."""
    x, y, _, _ = load_nndata()
    errors, on_pixels = np.zeros(MAX_COMPONENTS, dtype=np.int64), 0
    for kept, classes, out, truth in stratified_folds(*as_labelled(x, y), 5):
        on_pixels += int((near_neigh(kept.values, out, classes.codes) != truth).sum())
        pca = fit_pca(kept.values, MAX_COMPONENTS)
        z, z_out = pca.transform(kept.values), pca.transform(out)
        d2 = np.zeros((len(z_out), len(z)))
        for j in range(MAX_COMPONENTS):
            d2 += np.subtract.outer(z_out[:, j], z[:, j]) ** 2
            errors[j] += (classes.codes[d2.argmin(axis=1)] != truth).sum()
    return fit_pca(x, MAX_COMPONENTS), errors, on_pixels


def pca_components() -> Explorer:
    """Digits rebuilt from their first few principal components, and how 1-NN fares on those."""
    x, y, _, _ = load_nndata()
    n, d = x.shape
    full_pca, errors, on_pixels = pca_errors()
    images, colours = x[SHOWN], digit_colours(y[SHOWN])

    picture = figure(
        "Four digits above their reconstructions from a few principal components, and the held-out "
        "errors of 1-NN against the number of components.",
        columns=2,
        height=3.0,
        width_ratios=[1.1, 1],
    )
    left, right = picture.axes
    grid = DigitGrid(left, 2, len(SHOWN), captions=False)
    label(left, title="Above: 784 pixels. Below: rebuilt from L numbers")
    right.semilogx(np.arange(1, MAX_COMPONENTS + 1), errors, color=INK, label="L components")
    right.axhline(on_pixels, color=GREY, ls="--", label=f"all {d} pixels")
    right.set_ylim(bottom=0)
    ticks = [1, 2, 5, 10, 20, 50, 100]
    right.set_xticks(ticks, map(str, ticks))
    legend_below(picture)
    label(right, "components L", f"held-out errors of {n:,}")
    cursor_line = cursor(right)

    def draw(components: int) -> str:
        pca = leading(full_pca, components)
        grid.show(np.concatenate([images, pca.reconstruct(images)]), colours * 2)
        cursor_line.set_xdata([components] * 2)
        return (
            f"L = {components} explains {pca.explained:.0%} of the variance. 1-NN makes "
            f"{errors[components - 1]} held-out errors, against {on_pixels} on all pixels, for "
            f"{components * (n + d) / (n * d):.1%} of the work."
        )

    controls = {"components": int_slider("components L", 10, 1, MAX_COMPONENTS)}
    return Explorer(picture, controls, [*grid.artists, cursor_line], draw)
