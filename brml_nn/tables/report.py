"""What `evaluate` returns. pandas is imported late, so that `import brml_nn` does not need it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from numpy.typing import ArrayLike

from .. import _old_pickles
from .._core.arrays import Ints, Labels
from .._core.notices import warn
from .._core.reports import Report
from ..iid import IIDResult
from ..scoring import Confusion
from . import wording

if TYPE_CHECKING:
    import pandas as pd
    from sklearn.pipeline import Pipeline

Groups: TypeAlias = Hashable | ArrayLike
Names: TypeAlias = Iterable[Hashable] | Hashable


@dataclass(frozen=True)
class Details:
    """What the printed report tells beyond the public attributes."""

    n_rows: int
    n_folds: int
    n_units: int  # the independent rows, groups or blocks behind the confidence interval
    split_column: Hashable  # the column of groups or times
    balanced: bool
    balanced_interval: tuple[float, float]
    shuffled_balanced_accuracy: float
    previous_label_accuracy: float | None  # of repeating the label of the row before
    untrained_classes: list[Hashable]  # that some fold tested but did not train on
    unlabelled: dict[str, int]  # how many rows had each spelling of "no label"
    numeric: list[Hashable]
    categorical: list[Hashable]
    missing: dict[Hashable, int]
    automatic: bool = False  # the user passed neither groups nor time
    independent: bool = False  # the user passed groups=False
    sorted_by: tuple[Hashable, ...] = ()
    duplicates: tuple[tuple[Hashable, Hashable], ...] = ()  # the index of each, and of its original
    like_dates: tuple[Hashable, ...] = ()  # numeric features that could be dates
    spellings: Mapping[Hashable, Mapping[str, str]] | None = None
    unread_cells: Mapping[Hashable, Mapping[str, int]] | None = None
    outliers: Mapping[Hashable, list[float]] | None = None
    best_single_feature: tuple[Hashable, float] | None = None  # and its accuracy

    def __setstate__(self, state: dict) -> None:
        vars(self).update(_old_pickles.details_state(state))


@dataclass(frozen=True)
class Headline:
    """The accuracy to quote, plain or balanced, and the same measure for its comparisons."""

    name: str
    value: float
    interval: tuple[float, float]
    baseline: float
    shuffled: float
    other_models: dict[str, float]


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Report):
    """What `evaluate` returns.

    accuracy, balanced_accuracy, recall, confusion : over all the tested rows
    interval : the accuracy's 95% confidence interval
    baseline : the commonest class's share of the tested rows
    shuffled_accuracy : what shuffled folds would claim
    predictions, probabilities : for each tested row, from the fold that held it out
    mistakes : the misclassified rows, most confident first, each with its nearest training row
    rivals : the accuracy of this model and of other models on the same folds
    weights : each feature's share of the learned distance
    model : the scikit-learn pipeline behind `predict`, fitted to all the labelled rows
    validation, splits : "shuffled", "blocks", "groups" or "forward", and the folds as a `cv=`
    iid, sigma2, dropped_columns : the test of order, each fold's σ², and why columns were left out
    """

    validation: str
    predictions: pd.Series
    confusion: Confusion
    interval: tuple[float, float]
    baseline: float
    shuffled_accuracy: float
    sigma2: list[float]
    iid: IIDResult
    dropped_columns: dict[Hashable, str]
    _details: Details
    _sample: tuple[pd.DataFrame, Labels, Ints | None]  # for the explorers: rows, labels, units
    model: Pipeline | None = None
    probabilities: pd.DataFrame | None = None
    mistakes: pd.DataFrame | None = None
    rivals: pd.DataFrame | None = None
    weights: pd.Series | None = None
    splits: list[tuple[Ints, Ints]] | None = None
    _labels: Mapping[Hashable, Hashable] | None = None  # from the model's labels to the table's

    def __setstate__(self, state: dict) -> None:
        vars(self).update(_old_pickles.evaluation_state(state))

    @property
    def accuracy(self) -> float:
        return self.confusion.accuracy

    @property
    def recall(self) -> pd.Series:
        """For each class that was tested, the share of its rows that were classified rightly."""
        import pandas as pd

        tested = self.confusion.labels[self.confusion.counts.any(axis=1)]
        return pd.Series(self.confusion.recall, tested, name="recall")

    @property
    def balanced_accuracy(self) -> float:
        return float(self.confusion.recall.mean())

    def predict(self, table: pd.DataFrame | pd.Series | Mapping) -> pd.Series:
        """A label for each raw row. Missing values, new categories and extra columns are fine.

        A column that lies far outside its training range, as in other units, is refused.
        """
        import pandas as pd

        model, rows, labels = self._check_rows(table)
        predicted = [labels[target] for target in model.predict(rows)]
        return pd.Series(predicted, rows.index, self.predictions.dtype, self.predictions.name)

    def predict_proba(self, table: pd.DataFrame | pd.Series | Mapping) -> pd.DataFrame:
        """p(class | row) for each raw row, with a column for each class."""
        import pandas as pd

        model, rows, labels = self._check_rows(table)
        if not hasattr(model, "predict_proba"):
            raise ValueError(f"{type(model[-1]).__name__} gives no probabilities. Use .predict.")
        p = pd.DataFrame(model.predict_proba(rows), rows.index, [labels[c] for c in model.classes_])
        return p.reindex(columns=list(labels.values()))

    def _check_rows(
        self, table: pd.DataFrame | pd.Series | Mapping
    ) -> tuple[Pipeline, pd.DataFrame, Mapping[Hashable, Hashable]]:
        import pandas as pd

        if self.model is None or self._labels is None:
            raise ValueError(
                "This report was stored by a release that kept no model. Evaluate again."
            )
        rows = pd.DataFrame([table]) if isinstance(table, pd.Series | Mapping) else table
        encoder = self.model[0]
        encoder.check_range(rows)
        if len(rows) == 0:
            raise ValueError("There are no rows to predict.")
        for name, cells in encoder.unread_cells(rows).items():
            known = (self._details.unread_cells or {}).get(name, {})
            new = [cell for cell in cells if cell not in known and any(map(str.isdigit, cell))]
            if new:
                warn(f"{new[0]!r:.40} in column {name!r} counts as a missing value.")
        return self.model, rows, self._labels

    def _headline(self) -> Headline:
        details = self._details
        measure = "balanced_accuracy" if details.balanced else "accuracy"
        others = {} if self.rivals is None else self.rivals[measure].iloc[1:].dropna().to_dict()
        if details.balanced:
            return Headline(
                name="Balanced accuracy",
                value=self.balanced_accuracy,
                interval=details.balanced_interval,
                baseline=1 / len(self.confusion.recall),
                shuffled=details.shuffled_balanced_accuracy,
                other_models=others,
            )
        return Headline(
            "Accuracy", self.accuracy, self.interval, self.baseline, self.shuffled_accuracy, others
        )

    def _title(self) -> str:
        return wording.title(self)

    def _facts(self) -> dict[str, str]:
        return wording.facts(self)
