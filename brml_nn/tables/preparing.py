"""Choosing the rows and columns of a table that a distance can use, and saying what was left."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core.inputs import as_classes, as_points, as_queries, whole
from .._core.reports import Report
from .._core.scaling import standardised
from .numbers import MISSING, is_number

if TYPE_CHECKING:
    import pandas as pd

FEWEST_ROWS = 10  # in fewer, a measurement could well count upwards by chance


@dataclass(frozen=True, repr=False, eq=False)
class Prepared(Report):
    """Measurements `x` and their `labels`, in file order, and an account of all the rest."""

    x: "pd.DataFrame"
    labels: "pd.Series"
    dropped_columns: dict[Any, str]
    dropped_rows: list[Any]

    def _title(self) -> str:
        return f"{len(self.x):,} rows with {self.x.shape[1]} measurements"

    def _facts(self) -> dict[str, str]:
        classes = as_classes(self.labels, "labels")
        facts = {
            "measurements": _listed(self.x.columns),
            "classes": _listed(
                [f"{c} ({n})" for c, n in zip(classes.labels, classes.counts, strict=True)]
            ),
            **{f"dropped column {name!r}": why for name, why in self.dropped_columns.items()},
        }
        if self.dropped_rows:
            facts["dropped rows"] = (
                f"{len(self.dropped_rows)} with gaps: {_listed(self.dropped_rows)}"
            )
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
    if not hasattr(table, "columns"):
        raise ValueError(f"table must be a DataFrame, not {type(table).__name__}.")
    drop, keep = (np.atleast_1d(np.asarray(names, dtype=object)).tolist() for names in (drop, keep))
    if unknown := [name for name in [label, *drop, *keep] if name not in table.columns]:
        raise ValueError(f"There is no column {unknown[0]!r}. There are: {_listed(table.columns)}.")
    if not table.columns.is_unique:
        raise ValueError(
            f"Column names repeat: {_listed(table.columns[table.columns.duplicated()])}."
        )
    dropped = {}
    for name in table.columns:
        why = "as asked" if name in drop else _objection(name, table[name].dropna())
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
    as_points(x[complete], "the table")
    as_classes(table[label][complete], f"Column {label!r}")
    return Prepared(x[complete], table[label][complete], dropped, list(table.index[~complete]))


def _objection(name: Any, column: "pd.Series") -> str:
    values = column.infer_objects()
    if values.astype(str).nunique() < 2:
        return "it never varies"
    if values.dtype.kind not in "biuf":
        words = [
            (row, cell)
            for row, cell in values.items()
            if not (is_number(str(cell)) or str(cell) in MISSING)
        ]
        if 0 < len(words) < len(values) / 2:
            return f"it has text among its numbers, first at row {words[0][0]}: {words[0][1]!r:.40}"
        return "it holds text or dates"
    if re.search(r"(?:^|[\s_.-])id$", str(name), re.IGNORECASE):
        return "it is named like an ID"
    if len(values) >= FEWEST_ROWS and values.is_unique:
        if (np.diff(np.sort(values.to_numpy())) == 1).all():
            return "it numbers the rows"
        if values.is_monotonic_increasing or values.is_monotonic_decreasing:
            return "it runs one way down the file, like a time or an ID"
    return ""


def standardise(x: Any, *, like: Any = None) -> "pd.DataFrame":
    """Subtract from each column the mean of `like`'s, and divide by its standard deviation.

    `like` should be the training rows, and defaults to `x`. A constant column is only shifted.
    """
    import pandas as pd

    train = as_points(x if like is None else like, "x" if like is None else "like")
    scaled = standardised(as_queries(x, "x", train), train.values)
    rows = x.index if hasattr(x, "iloc") and len(x) == len(scaled) else None
    return pd.DataFrame(scaled, index=rows, columns=train.names)


def _listed(items: Any, most: int = 12) -> str:
    return ", ".join(map(str, list(items)[:most])) + ", …" * (len(items) > most)
