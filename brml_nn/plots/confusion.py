"""How well a classifier did: its confusion matrix, and its accuracy beside other models'."""

from math import ceil

import numpy as np
from matplotlib.axes import Axes

from .._core import limits
from ..scoring import Confusion
from ..tables.report import Evaluation
from ..tables.wording import TESTED_ON
from .class_map import shortened
from .style import BLUE, GREY, INK, PALE, SKY, Picture, figure, label, literal

MOST_CLASSES = 12


def confusion_grid(confusion: Confusion) -> Picture:
    """The counts, shaded off the diagonal. The description names the three commonest mistakes.

    `confusion` is from `scoring.confusion`. Returns the figure.

    >>> from brml_nn import scoring
    >>> picture = confusion_grid(scoring.confusion([5, 5, 9], [5, 9, 9]))
    """
    n = len(confusion.labels)
    limits.require(n, MOST_CLASSES, "classes in one picture", "Print the matrix instead.")
    picture = figure("", height=4.2)
    picture.description = draw_confusion(picture.axes[0], confusion)
    return picture


def draw_confusion(ax: Axes, confusion: Confusion) -> str:
    """Draw the matrix on `ax`, and return its description. Many classes get shades, no counts."""
    n, counts = len(confusion.labels), confusion.counts
    mistakes = counts * (1 - np.eye(n, dtype=np.int64))
    commonest_first = np.argsort(-mistakes, axis=None, kind="stable")
    worst = [divmod(int(cell), n) for cell in commonest_first[:3]]
    words = ", ".join(
        f"{confusion.labels[i]} classified as {confusion.labels[j]} ({counts[i, j]})"
        for i, j in worst
        if mistakes[i, j]
    )
    ax.imshow(mistakes, cmap="Oranges", vmin=0, vmax=1.7 * max(mistakes.max(), 1), aspect=0.7)
    if n <= MOST_CLASSES:
        for i, j in np.argwhere(counts):
            colour = GREY if i == j else INK
            ax.text(j, i, str(counts[i, j]), ha="center", va="center", color=colour)
    named = range(0, n, ceil(n / MOST_CLASSES))
    names = [literal(shortened(confusion.labels[c], 12)) for c in named]
    ax.set_xticks(named, names, rotation=0 if max(map(len, names)) < 5 else 45)
    ax.set_yticks(named, names)
    errors = "1 error" if confusion.errors == 1 else f"{confusion.errors:,} errors"
    label(ax, "predicted", "true", f"{errors} in {counts.sum():,}")
    return f"A confusion matrix. The commonest mistakes: {words or 'none'}."


def evaluation(report: Evaluation) -> Picture:
    """The accuracy beside those of the other models, with the confusion matrix.

    >>> import brml_nn as nn
    >>> penguins = nn.read_table(nn.tables.PENGUINS)[::4]
    >>> len(evaluation(nn.evaluate(penguins, "species", folds=2)).axes)
    2
    """
    if not isinstance(report, Evaluation):
        raise TypeError(f"Pass what evaluate returns, not a {type(report).__name__}.")
    headline, details = report._headline(), report._details
    ours = "soft nearest neighbours" if report.rivals is None else report.rivals.index[0]
    bars = {ours: (headline.value, BLUE)}
    bars |= {name: (share, SKY) for name, share in headline.other_models.items()}
    bars["baseline"] = headline.baseline, GREY
    if details.previous_label_accuracy is not None and not details.balanced:
        bars["same as the row before"] = details.previous_label_accuracy, GREY
    if report.validation != "shuffled" or details.duplicates:
        bars["shuffled folds would claim"] = headline.shuffled, PALE

    picture = figure("", columns=2, height=3.7)
    scores, confusion = picture.axes
    words = [f"{name} {share:.1%}" for name, (share, _) in bars.items()]
    for place, (share, colour) in enumerate(bars.values()):
        scores.barh(place, 100 * share, 0.34, color=colour)
        scores.text(0, place - 0.19, f" {words[place]}", va="bottom", color=INK)
    scores.plot([100 * end for end in headline.interval], [0, 0], "|-", color=INK, ms=8)
    scores.set(xlim=(0, 101), ylim=(len(bars) - 0.6, -0.8), yticks=[])
    heading = f"{headline.name} on {TESTED_ON[report.validation]}"
    label(scores, "per cent; line: 95% confidence interval", title=heading)
    matrix = draw_confusion(confusion, report.confusion)
    picture.description = f"{heading}: {'; '.join(words)}. {matrix}"
    return picture
