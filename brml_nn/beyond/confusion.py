"""Which classes are taken for which."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core.arrays import Floats, Ints, Labels
from .._core.inputs import as_classes, require_same_order
from .._core.notices import warn
from .._core.reports import Table


@dataclass(frozen=True, repr=False, eq=False)
class Confusion(Table):
    """`counts[i, j]` rows of true class `labels[i]` were given the label `labels[j]`."""

    labels: Labels
    counts: Ints

    @property
    def errors(self) -> int:
        return int(self.counts.sum() - np.trace(self.counts))

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.counts) / self.counts.sum())

    @property
    def recall(self) -> Floats:
        """The share found of each class that has rows."""
        sizes = self.counts.sum(axis=1)
        return self.counts.diagonal()[sizes > 0] / sizes[sizes > 0]

    def _title(self) -> str:
        return f"{self.errors:,} of {self.counts.sum():,} wrong: accuracy {self.accuracy:.2%}"

    def _rows(self) -> list[list[str]]:
        names = [str(label) for label in self.labels]
        body = [[name, *map(str, row)] for name, row in zip(names, self.counts, strict=True)]
        return [["true ↓ predicted →", *names], *body]


def confusion_matrix(truth: Any, predicted: Any) -> Confusion:
    """Count the rows by true and predicted label, paired by position. Labels are sorted."""
    true, given = as_classes(truth, "truth"), as_classes(predicted, "predicted")
    if len(true.codes) != len(given.codes) or not len(true.codes):
        raise ValueError(
            f"truth has {len(true.codes):,} labels and predicted has {len(given.codes):,}; "
            "they need the same number, and at least 1."
        )
    require_same_order(truth, predicted, "truth", "predicted")
    both = as_classes([*true.labels, *given.labels], "truth and predicted")
    n, first = len(both.labels), len(true.labels)
    if n == first + len(given.labels):
        warn(
            f"No predicted label, such as {given.labels.tolist()[0]!r}, equals any true label, "
            f"such as {true.labels.tolist()[0]!r}. Check that they are of the same type."
        )
    cells = both.codes[:first][true.codes] * n + both.codes[first:][given.codes]
    counts = np.bincount(cells, minlength=n * n).reshape(n, n)
    return Confusion(both.labels, counts.astype(np.int64))
