"""Choosing the rows and columns of a table that a distance can use, and saying what was left."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core.inputs import as_classes, as_points, as_queries, whole
from .._core.notices import warn
from .._core.reports import Report
from .._core.scaling import standardised
from .label_column import warn_of_near_twins, written_as_missing
from .roles import (
    A_TIME,
    counts_rows,
    is_numeric,
    listed,
    repeats,
    require_columns,
    says_who_or_when,
    stray_text,
)

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Prepared(Report):
    """Measurements `x` and their `labels`, in file order, and an account of all the rest."""

    x: "pd.DataFrame"
    labels: "pd.Series"
    dropped_columns: dict[Any, str]
    dropped_rows: list[Any]
    _gaps: dict[Any, int] | None = None

    def _title(self) -> str:
        return f"{len(self.x):,} rows with {self.x.shape[1]} measurements"

    def _facts(self) -> dict[str, str]:
        classes = as_classes(self.labels, "labels")
        facts = {
            "measurements": listed(self.x.columns),
            "classes": listed(
                [f"{c} ({n})" for c, n in zip(classes.labels, classes.counts, strict=True)]
            ),
            **{f"dropped column {name!r}": why for name, why in self.dropped_columns.items()},
        }
        if self.dropped_rows:
            facts["dropped rows"] = (
                f"{len(self.dropped_rows)} with gaps: {listed(self.dropped_rows)}"
            )
        if self._gaps:
            facts["gaps by column"] = listed([f"{name} ({n})" for name, n in self._gaps.items()])
        return facts

    def split(
        self, test_share: float = 0.25, seed: int = 0
    ) -> tuple["pd.DataFrame", "pd.Series", "pd.DataFrame", "pd.Series"]:
        """x_train, y_train, x_test, y_test: a random share of each class is set aside for testing.

        Both parts stay in file order.
        """
        if not (isinstance(test_share, Real) and 0 < test_share < 1):
            raise ValueError(f"test_share must be between 0 and 1, not {test_share!r}.")
        rng = np.random.default_rng(whole(seed, "seed", 0, 2**63))
        classes, test = as_classes(self.labels, "labels"), np.zeros(len(self.x), dtype=bool)
        for code, size in enumerate(classes.counts):
            members = np.flatnonzero(classes.codes == code)
            test[rng.permutation(members)[: int(test_share * size + 1e-9)]] = True
        if not test.any():
            raise ValueError(f"No class is large enough to give up {test_share:.0%} of its rows.")
        return self.x[~test], self.labels[~test], self.x[test], self.labels[test]


def prepare(
    table: "pd.DataFrame", label: Any, *, drop: Sequence[Any] = (), keep: Sequence[Any] = ()
) -> Prepared:
    """Keep the numeric columns that look like measurements, and the rows that have all of them.

    `drop` and `keep` name columns on which to overrule that choice.
    """
    _, drop, keep = require_columns(table, [label], drop, keep)
    dropped = {}
    for name in table.columns:
        why = "as asked" if name in drop else _objection(name, table[name])
        if why and name != label and name not in keep:
            dropped[name] = why
    x = table.drop(columns=[label, *dropped])
    if x.shape[1] == 0:
        raise ValueError(f"No column of measurements is left. Dropped: {dropped}.")
    gaps = x.isna()
    complete = ~gaps.any(axis=1) & table[label].notna()
    if not complete.any():
        worst = gaps.sum().idxmax() if table[label].notna().any() else label
        raise ValueError(f"Every row has a gap. The emptiest column is {worst!r}.")
    for name in keep:
        if name in x.columns and not is_numeric(x[name]) and (why := stray_text(x[name])):
            raise ValueError(f"Column {name!r} cannot be kept: {why}.")
    as_points(x[complete], "the table")
    as_classes(table[label][complete], f"Column {label!r}")
    _warn_of_doubts(x[complete], table[label][complete], keep)
    empty = table[[*x.columns, label]].isna().sum().sort_values(ascending=False, kind="stable")
    lost = list(table.index[~complete]), empty[empty > 0].to_dict()
    return Prepared(x[complete], table[label][complete], dropped, *lost)


def _objection(name: Any, column: "pd.Series") -> str:
    values = column.dropna().infer_objects()
    if values.astype(str).nunique() < 2:
        return "it never varies"
    if not is_numeric(values):
        return stray_text(column) or "it holds text or dates"
    return counts_rows(name, values)


def _warn_of_doubts(x: "pd.DataFrame", labels: "pd.Series", keep: list[Any]) -> None:
    for name in x.columns:
        if name not in keep and (why := says_who_or_when(name, x[name])):
            groups = " It repeats, so evaluate could take it as groups=."
            warn(
                f"Column {name!r} was kept as a measurement, but {why}. Name it in drop= or keep=."
                + groups * (why != A_TIME and repeats(x[name]))
            )
    if (unknown := written_as_missing(labels)).any():
        warn(
            f"{unknown.sum():,} rows have a label such as {labels[unknown].iloc[0]!r}, which was "
            "kept as a class. If it means that the label is missing, drop those rows."
        )
    warn_of_near_twins(labels)


def standardise(x: Any, *, like: Any = None) -> "pd.DataFrame":
    """Subtract from each column the mean of `like`'s, and divide by its standard deviation.

    `like` should be the training rows, and defaults to `x`. A constant column is only shifted.
    """
    import pandas as pd

    train = as_points(x if like is None else like, "x" if like is None else "like")
    scaled = standardised(as_queries(x, "x", train), train.values)
    rows = x.index if hasattr(x, "iloc") and len(x) == len(scaled) else None
    return pd.DataFrame(scaled, index=rows, columns=train.names)
