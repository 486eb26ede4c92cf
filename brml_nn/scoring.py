"""How good a classifier's answers are, and how sure we can be of that."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._core.arrays import Bools
from ._core.inputs import as_classes, as_row_labels, require_same_order
from ._core.intervals import by_groups, wilson
from ._core.notices import warn
from ._core.reports import Report


def _right(predicted: Any, truth: Any) -> Bools:
    a, b = as_classes(predicted, "predicted"), as_classes(truth, "truth")
    if len(a.codes) != len(b.codes) or len(a.codes) == 0:
        raise ValueError(
            f"There are {len(a.codes)} predictions and {len(b.codes)} true labels; "
            "there must be equally many, and at least 1."
        )
    require_same_order(predicted, truth, "predicted", "truth")
    same = np.array([[bool(p == t) for t in b.labels.tolist()] for p in a.labels.tolist()])
    if not same.any():
        warn(f"No predicted label, such as {a.labels.tolist()[0]!r}, is among the true ones.")
    return same[a.codes, b.codes]


@dataclass(frozen=True, repr=False)
class Accuracy(Report):
    """`errors` of `n` rows are misread. `interval` is a 95% interval for the accuracy."""

    errors: int
    n: int
    interval: tuple[float, float]
    groups: int | None = None  # how many, if the interval allows for them

    @property
    def accuracy(self) -> float:
        return 1 - self.errors / self.n

    def _title(self) -> str:
        return f"Accuracy {self.accuracy:.2%}"

    def _facts(self) -> dict[str, str]:
        low, high = self.interval
        return {
            "errors": f"{self.errors} of {self.n:,}",
            "95% interval": f"{low:.1%} to {high:.1%}"
            + f", from {self.groups} groups" * bool(self.groups),
        }


def accuracy(predicted: Any, truth: Any, *, groups: Any = None) -> Accuracy:
    """The share of right answers, with Wilson's interval, which assumes independent test rows.

    Given each row's group, the interval assumes only that the groups are independent.
    """
    right = _right(predicted, truth)
    errors, n = int((~right).sum()), len(right)
    if groups is None:
        return Accuracy(errors, n, wilson(right))
    require_same_order(predicted, groups, "predicted", "groups")
    units = as_row_labels(groups, "groups", truth, "truth", n)
    if len(units.labels) < 2:
        raise ValueError("groups has 1 group; an interval needs at least 2 to compare.")
    return Accuracy(errors, n, by_groups(right, units.codes), len(units.labels))


@dataclass(frozen=True, repr=False)
class Reliability(Report):
    """For each band of confidence, how many rows fall in it and how many of those are misread."""

    rows: dict[str, int]
    errors: dict[str, int]

    def _title(self) -> str:
        return "Errors by the posterior of the chosen class"

    def _facts(self) -> dict[str, str]:
        return {band: f"{self.errors[band]} of {n:,} wrong" for band, n in self.rows.items()}


def reliability(log_posterior: Any, truth: Any, labels: Any = None) -> Reliability:
    """Does a classifier know when it is unsure?

    The columns follow the sorted `labels`: pass the training labels if `truth` has other classes.
    """
    log_p, true = np.asarray(log_posterior), as_classes(truth, "truth")
    columns = true.labels if labels is None else as_classes(labels, "labels").labels
    if log_p.shape != (shape := (len(true.codes), len(columns))):
        raise ValueError(
            f"log_posterior has shape {log_p.shape}, but there are {shape[0]} true labels and "
            f"{shape[1]} classes. If some class is not in truth, pass the training labels too."
        )
    if not np.allclose(np.logaddexp.reduce(np.nan_to_num(log_p), axis=1), 0, atol=1e-4):
        raise ValueError("log_posterior must hold logs of probabilities that sum to 1 in each row.")
    require_same_order(log_posterior, truth, "log_posterior", "truth")
    bands = ["under 90%", "90% to 99%", "99% or more"]
    band = np.digitize(np.exp(log_p.max(axis=1)), [0.9, 0.99])
    wrong = ~_right(columns[log_p.argmax(axis=1)], truth)
    rows, errors = (np.bincount(b, minlength=3).tolist() for b in (band, band[wrong]))
    return Reliability(dict(zip(bands, rows, strict=True)), dict(zip(bands, errors, strict=True)))


@dataclass(frozen=True, repr=False)
class Comparison(Report):
    """How many rows only the first classifier gets right, and how many only the second."""

    only_first: int
    only_second: int
    p_value: float

    def _title(self) -> str:
        return "Two classifiers on the same rows"

    def _facts(self) -> dict[str, str]:
        return {
            "only the first is right": str(self.only_first),
            "only the second is right": str(self.only_second),
            "chance of so uneven a split": f"{self.p_value:#.3g}",
        }


def compare(first: Any, second: Any, truth: Any) -> Comparison:
    """McNemar's exact test: if the two are equally good, each disagreement is a coin toss."""
    from scipy.stats import binomtest

    require_same_order(first, second, "first", "second")
    a, b = _right(first, truth), _right(second, truth)
    wins, losses = int(np.sum(a & ~b)), int(np.sum(b & ~a))
    p = binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
    return Comparison(wins, losses, float(p))
