"""A confusion matrix in which the mistakes stand out."""

import numpy as np

from .._core import limits
from ..beyond.confusion import Confusion
from .style import GREY, INK, Picture, figure, label, literal

MOST_CLASSES = 12


def confusion_grid(confusion: Confusion) -> Picture:
    """The counts, shaded off the diagonal. The description names the three commonest mistakes."""
    n, counts = len(confusion.labels), confusion.counts
    limits.require(n, MOST_CLASSES, "classes in one picture", "Print the matrix instead.")
    mistakes = counts * (1 - np.eye(n, dtype=np.int64))
    worst = [divmod(int(cell), n) for cell in np.argsort(-mistakes, axis=None, kind="stable")[:3]]
    words = ", ".join(
        f"{confusion.labels[i]} read as {confusion.labels[j]} ({counts[i, j]})"
        for i, j in worst
        if mistakes[i, j]
    )
    picture = figure(f"A confusion matrix. The commonest mistakes: {words or 'none'}.", height=4.2)
    (ax,) = picture.axes
    ax.imshow(mistakes, cmap="Oranges", vmin=0, vmax=1.7 * max(mistakes.max(), 1), aspect=0.7)
    for i, j in np.argwhere(counts):
        ax.text(j, i, str(counts[i, j]), ha="center", va="center", color=GREY if i == j else INK)
    names = [literal(str(name)[:12]) for name in confusion.labels]
    ax.set_xticks(range(n), names, rotation=0 if max(map(len, names)) < 5 else 45)
    ax.set_yticks(range(n), names)
    label(ax, "predicted", "true", f"{confusion.errors:,} errors in {counts.sum():,}")
    return picture
