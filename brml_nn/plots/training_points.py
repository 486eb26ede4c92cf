"""The points that a classifier keeps: training images, Voronoi cells and a mixture's centres."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import Voronoi

from .._core import limits
from .._core.distances import squared_distances
from .._core.inputs import as_labelled, as_points
from .._core.reports import readable
from ..beyond.mixture import Mixture
from ..datasets import PIXELS
from .class_map import ClassMap
from .digit_grid import SIDE, DigitGrid
from .pieces import set_pieces
from .style import GREY, INK, Picture, class_style, figure, label, legend_below, literal

PER_ROW = 10


def digits(x: ArrayLike, captions: Sequence[object] = ()) -> Picture:
    """Rows of 784 pixels as images, ten to a line, each above its caption.

    `x` is (N, 784), from 0 to 255, with N at most 200, and `captions` (N,). Returns the figure.

    >>> x, labels, _, _ = nn.load_nndata()
    >>> digits(x[:2], labels[:2]).description
    '2 handwritten digits, captioned 5, 5.'
    """
    images = as_points(np.atleast_2d(x), "x").values
    if images.shape[1] != SIDE**2:
        raise ValueError(f"x must have {SIDE**2} pixels in each row, not {images.shape[1]}.")
    limits.require(len(images), 200, "images", "Pass a slice, such as x[:20].")
    rows = ceil(len(images) / PER_ROW)
    words = [literal(caption) for caption in captions]
    said = f", captioned {', '.join(words)}" if words else ""
    plural = "s" if len(images) > 1 else ""
    picture = figure(f"{len(images)} handwritten digit{plural}{said}.", height=1.1 * rows)
    grid = DigitGrid(picture.axes[0], rows, min(len(images), PER_ROW), captions=bool(words))
    grid.show(images, captions=words)
    return picture


def voronoi(x: ArrayLike, labels: ArrayLike) -> Picture:
    """Each point of a plane in its own cell, and the boundary that 1-NN draws along their walls.

    `x` is (N, 2) and `labels` (N,). Returns the figure.

    >>> picture = voronoi([[0, 0], [1, 0], [0, 1]], ["a", "a", "b"])
    """
    train, classes = as_labelled(x, labels)
    points = train.values
    if points.shape[1] != 2:
        raise ValueError(f"Cells can be drawn for 2 columns, not {points.shape[1]}.")
    picture = figure(
        "Each training point sits in a polygon of its own. The decision boundary of 1-NN follows "
        "the walls between polygons of different classes.",
        height=3.9,
    )
    plane = ClassMap(picture.axes[0], train, classes)
    assert plane.mesh is not None
    plane.shade(classes.codes[squared_distances(plane.mesh, points).argmin(axis=1)])

    # Four distant corners close the outer cells, so that every wall in view has two ends.
    corners = 100 * np.ptp(points) * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    cells = Voronoi(np.vstack([points, points.mean(axis=0) + corners]))
    real = (cells.ridge_points < len(points)).all(axis=1)  # walls between two training points
    walls = cells.vertices[np.array(cells.ridge_vertices)[real]]
    across, up = walls[:, :, 0], walls[:, :, 1]
    first, second = classes.codes[cells.ridge_points[real]].T
    same_class = first == second
    inner, boundary = plane.line("wall of a cell"), plane.line("decision boundary")
    inner.set(color=GREY, lw=0.5)
    boundary.set(lw=1.8)
    set_pieces(inner, across[same_class], up[same_class])
    set_pieces(boundary, across[~same_class], up[~same_class])
    legend_below(picture)
    return picture


COLUMNS, MOST_CLASSES = 12, 10


def mixture_centres(mixture: Mixture) -> Picture:
    """Each class's twelve heaviest centres as digits, with their weights.

    `mixture` is from `fit_mixture`, on rows of 784 pixels. Returns the figure.

    >>> from brml_nn.beyond import fit_mixture
    >>> x, labels, _, _ = nn.load_nndata()
    >>> picture = mixture_centres(fit_mixture(x[::30], labels[::30], 2, 1e5))
    """
    classes, d = len(mixture.labels), len(mixture.mean)
    if d != PIXELS or classes > MOST_CLASSES:
        raise ValueError(
            f"Drawing centres as digits needs {PIXELS} columns and at most {MOST_CLASSES} "
            f"classes, but this mixture has {d:,} and {classes:,}."
        )
    picture = figure(
        "The centres of the mixture drawn as digits, one row for each class, with their weights.",
        height=0.45 + 0.85 * classes,
    )
    (ax,) = picture.axes
    slots = min(COLUMNS, max(map(len, mixture.weights)))
    images, colours, captions = [], [], []
    for c, (centres, weights) in enumerate(zip(mixture.centres, mixture.weights, strict=True)):
        order = np.argsort(-weights, kind="stable")[:slots]
        spare = slots - len(order)
        images += [*centres[order], *np.zeros((spare, PIXELS))]
        colours += [class_style(c)["color"] if classes == 2 else INK] * slots
        captions += [f"{w:.2f}" for w in weights[order]] + [""] * spare
    DigitGrid(ax, classes, slots).show(np.array(images), colours, captions)
    label(ax, title=f"Centres and their weights at σ² = {readable(mixture.sigma2)}")
    return picture
