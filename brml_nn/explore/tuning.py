"""The rows on which `choose_k` and `choose_sigma2` tune, and how their errors count."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .._core.arrays import Bools, Floats
from .._core.inputs import Classes, Points
from ..classify.leave_one_out import Exclude, as_exclude
from ..plots.style import label
from ..tables.report import Evaluation
from .shared import labelled_or_moons


@dataclass(frozen=True)
class TunedRows:
    """Labelled rows to tune on.

    `out` says which rows are left out together. If `balanced`, every class counts equally,
    whatever its size.
    """

    train: Points
    classes: Classes
    out: Exclude
    balanced: bool

    @property
    def priors(self) -> Floats | None:
        count = len(self.classes.labels)
        return np.full(count, 1 / count) if self.balanced else None

    def errors(self, wrong: Bools) -> Floats:
        """The count of `wrong` along its last axis. If balanced, the mean per cent of a class."""
        if not self.balanced:
            return wrong.sum(axis=-1)
        class_sizes = self.classes.counts
        share_of_own_class = 1 / class_sizes[self.classes.codes]
        return 100 * wrong @ share_of_own_class / len(class_sizes)

    def in_words(self, wrong: Bools, total: bool = True) -> str:
        if self.balanced:
            return f"{self.errors(wrong):.1f}% of each class, on average"
        return f"{wrong.sum()} of {len(wrong):,}" if total else str(wrong.sum())

    def label(self, ax: Axes, hyperparameter: str) -> None:
        ax.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        counted = f"errors out of {len(self.classes.codes):,}"
        label(ax, hyperparameter, "mean error of a class, %" if self.balanced else counted)


def tuned_rows(x: ArrayLike | Evaluation | None, labels: ArrayLike | None) -> TunedRows:
    """The caller's rows; or the arcs of lesson 01; or a report's, with its groups and priors."""
    if not isinstance(x, Evaluation):
        train, classes = labelled_or_moons(x, labels)
        return TunedRows(train, classes, 0, False)
    rows, truth, units = x._sample
    train, classes = labelled_or_moons(rows, truth)
    return TunedRows(train, classes, as_exclude(0, units, rows, len(rows)), x._details.balanced)
