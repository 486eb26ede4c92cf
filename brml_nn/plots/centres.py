"""The centres of a mixture, drawn as digits."""

import numpy as np
from matplotlib.axes import Axes

from ..beyond.mixture import Mixture
from ..classify.sigma2_selection import readable
from ..datasets import PIXELS
from .digit_grid import DigitGrid
from .style import INK, Picture, class_style, figure, label

COLUMNS, MOST_CLASSES = 12, 10


class CentreGrid:
    """A few rows of slots for each class, filled with its heaviest centres."""

    def __init__(self, ax: Axes, classes: int, rows: int, columns: int, weights: bool) -> None:
        self._grid = DigitGrid(ax, classes * rows, columns, captions=weights)
        self._slots, self.artists = rows * columns, self._grid.artists

    def show(self, mixture: Mixture) -> None:
        images, inks, captions = [], [], []
        for c, (centres, weights) in enumerate(zip(mixture.centres, mixture.weights, strict=True)):
            order = np.argsort(-weights, kind="stable")[: self._slots]
            spare = self._slots - len(order)
            images += [*centres[order], *np.zeros((spare, PIXELS))]
            inks += [class_style(c)["color"] if len(mixture.labels) == 2 else INK] * self._slots
            captions += [f"{w:.2f}" for w in weights[order]] + [""] * spare
        self._grid.show(np.array(images), inks, captions)


def mixture_centres(mixture: Mixture) -> Picture:
    """Each class's twelve heaviest centres as digits, with their weights."""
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
    CentreGrid(ax, classes, 1, min(COLUMNS, max(map(len, mixture.weights))), True).show(mixture)
    label(ax, title=f"Centres and their weights at σ² = {readable(mixture.sigma2)}")
    return picture
