"""From a table to an accuracy that can be defended, and the report of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._core.reports import Report
from ..beyond.confusion import Confusion
from ..iid import IIDResult
from .roles import A_TIME, IN_RUNS, ONE_WAY, listed

if TYPE_CHECKING:
    import pandas as pd

Sample = tuple[Any, Any, Any]  # for the explorers: coded rows, labels, and units to leave out
RARELY_FOUND, MANY_DUPLICATES = 0.25, 0.05


def evaluate(
    table: "pd.DataFrame",
    label: Any,
    *,
    groups: Any = None,
    time: Any = None,
    balanced: bool = False,
    drop: Sequence[Any] = (),
    keep: Sequence[Any] = (),
    folds: int = 5,
    seed: int = 0,
) -> "Evaluation":
    """How well does soft nearest neighbours predict the column `label`, for rows that are new?

    `groups`, a column's name or one value per row, asks about new subjects. `time`, a column's
    name, asks about later rows. With neither, folds are shuffled only if the rows' order passes
    the omnibus test within classes, and are otherwise consecutive blocks.

    `balanced` uses equal priors, and tunes for the mean of the classes' recalls. `drop` and `keep`
    overrule the choice of columns, which the report lists.
    """
    from .validating import validate  # here, so that `import brml_nn` needs only NumPy and SciPy

    return validate(table, label, groups, time, balanced, drop, keep, folds, seed)


@dataclass(frozen=True)
class Account:
    """What the report tells beyond its figures."""

    rows: int
    folds: int
    by: Any  # the column of groups or times
    units: int  # independent lots behind the interval
    balanced: bool
    balanced_interval: tuple[float, float]
    shuffled_balanced: float
    as_before: float | None
    unseen: list[Any]  # classes that some fold tested but never trained on
    unlabelled: dict[str, int]  # by spelling
    measurements: list[Any]
    categories: list[Any]
    gaps: dict[Any, int]
    could_group: list[Any]
    duplicates: int


@dataclass(frozen=True)
class Headline:
    """The figure to quote, among its rivals."""

    name: str
    value: float
    interval: tuple[float, float]
    baseline: float
    shuffled: float


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Report):
    """`validation` is "shuffled", "blocks", "groups" or "forward". `interval` is the accuracy's.

    `baseline` always guesses the training rows' commonest class, and `shuffled_accuracy` is what
    shuffled folds would claim. `sigma2` lists each fold's choice.
    """

    validation: str
    predictions: "pd.Series"
    confusion: Confusion
    interval: tuple[float, float]
    baseline: float
    shuffled_accuracy: float
    sigma2: list[float]
    iid: IIDResult
    dropped_columns: dict[Any, str]
    _account: Account
    _sample: Sample

    @property
    def accuracy(self) -> float:
        return self.confusion.accuracy

    @property
    def recall(self) -> "pd.Series":
        """The share found of each class that was tested."""
        import pandas as pd

        tested = self.confusion.labels[self.confusion.counts.any(axis=1)]
        return pd.Series(self.confusion.recall, tested, name="recall")

    @property
    def balanced_accuracy(self) -> float:
        return float(self.confusion.recall.mean())

    def _headline(self) -> Headline:
        if not self._account.balanced:
            rivals = self.baseline, self.shuffled_accuracy
            return Headline("Accuracy", self.accuracy, self.interval, *rivals)
        rivals = 1 / len(self.confusion.recall), self._account.shuffled_balanced
        interval = self._account.balanced_interval
        return Headline("Balanced accuracy", self.balanced_accuracy, interval, *rivals)

    def _title(self) -> str:
        figure = self._headline()
        where = {
            "shuffled": "on held-out rows",
            "blocks": "on held-out blocks of the file",
            "groups": "on new groups",
            "forward": "on later rows",
        }[self.validation]
        low, high = figure.interval
        title = f"{figure.name} {figure.value:.1%} {where} (95% interval {low:.1%} to {high:.1%})"
        if figure.value <= figure.baseline + 1e-12:
            return f"{title}: no better than the baseline"
        doubtful = low <= figure.baseline and figure.value < 1
        return title + ": not clearly better than the baseline" * doubtful

    def _facts(self) -> dict[str, str]:
        return self._method() | self._rivals() | self._classes() | self._table()

    def _method(self) -> dict[str, str]:
        a, p = self._account, f"p = {self.iid.p_value:.3f}"
        facts = {
            "validated by": {
                "shuffled": f"{a.folds} shuffled folds, as the order within classes passes ({p})",
                "blocks": f"{a.folds} consecutive blocks, as the order within classes fails ({p})",
                "groups": f"{a.folds} folds that split none of the {a.units:,} {a.by!r} groups",
                "forward": f"{a.folds} stretches in {a.by!r} order, each predicted from its past",
            }[self.validation]
        }
        if self.validation != "shuffled" and self.accuracy == 1:
            facts["a cautious interval"] = (
                f"no errors show how the {a.units} parts vary, so each counts as one row"
            )
        if self.validation in ("shuffled", "blocks"):
            times = [name for name, why in self.dropped_columns.items() if why == A_TIME]
            asks = [f"groups={name!r} for new subjects" for name in a.could_group[:2]]
            asks += [f"time={name!r} for later rows" for name in times[:1]]
            cause = {
                "shuffled": "a shuffled file can hide subjects, and then this figure is too high",
                "blocks": "blocks only guess at the cause",
            }[self.validation]
            facts["beware"] = f"{cause}; pass {', or '.join(asks) or 'groups= or time= if known'}"
        return facts

    def _rivals(self) -> dict[str, str]:
        a, figure = self._account, self._headline()
        guess = "any one class" if a.balanced else "the commonest class"
        facts = {"baseline": f"{figure.baseline:.1%}, by always guessing {guess}"}
        if a.as_before is not None:
            beats = ", which this does not beat" * (self.accuracy <= a.as_before)
            facts["same as the row before"] = f"{a.as_before:.1%} if its label is known{beats}"
        if self.validation != "shuffled":
            facts["shuffled folds"] = f"would claim {figure.shuffled:.1%}"
        if a.balanced:
            facts["plain accuracy"] = f"{self.accuracy:.1%}, against {self.baseline:.1%}"
        return facts

    def _classes(self) -> dict[str, str]:
        a, recall = self._account, self.recall.sort_values(kind="stable")
        each = listed([f"{name} {share:.0%}" for name, share in recall.items()], 6)
        facts = {"recall": f"mean {self.balanced_accuracy:.1%}; lowest first: {each}"}
        if len(missed := recall.index[recall == 0]):
            facts["never found"] = listed(missed)
        if a.unseen:
            facts["never trained on"] = f"{listed(a.unseen)}, in some fold; those rows are errors"
        sizes = self.confusion.counts.sum(axis=1)
        if not a.balanced and recall.min() < RARELY_FOUND and 2 * sizes.min() < sizes.max():
            facts["if rare classes matter"] = "pass balanced=True"
        return facts

    def _table(self) -> dict[str, str]:
        a, tested = self._account, len(self.predictions)
        rows = f"{tested:,} tested" + f", after the first {a.rows - tested:,}" * (tested < a.rows)
        gaps = sorted(a.gaps.items(), key=lambda gap: -gap[1])
        facts = {
            "rows": rows,
            "dropped for no label": listed([f"{n:,} with {s}" for s, n in a.unlabelled.items()]),
            "measurements": listed(a.measurements),
            "categories": listed(a.categories),
            "gaps filled": listed([f"{name} ({n:,} of {a.rows:,})" for name, n in gaps], 6),
        }
        by_reason: dict[str, list[Any]] = {}
        for name, why in self.dropped_columns.items():
            by_reason.setdefault(why, []).append(name)
        facts["left out"] = "; ".join(
            f"{listed(names)} ({why})" for why, names in by_reason.items()
        )
        if by_reason.keys() & {IN_RUNS, ONE_WAY}:
            facts["if only sorted by it"] = "name that column in keep="
        if a.duplicates >= MANY_DUPLICATES * a.rows and self.validation == "shuffled":
            facts["equal rows"] = f"{a.duplicates:,}; if they are copies, give each set one group"
        return {name: fact for name, fact in facts.items() if fact}
