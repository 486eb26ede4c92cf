"""The columns that `evaluate` measures distance by, and their coding as numbers."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from .._core import limits
from .._core.inputs import as_points
from . import roles
from .numbers import GAPS


@dataclass
class Features:
    """Measurements as floats and categories as text, with gaps still in them."""

    values: dict[Any, pd.Series] = field(default_factory=dict)
    categories: list[Any] = field(default_factory=list)
    left_out: dict[Any, str] = field(default_factory=dict)
    could_group: list[Any] = field(default_factory=list)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """With its columns numbered, since scikit-learn has rules for names."""
        return pd.DataFrame(dict(enumerate(each.to_numpy() for each in self.values.values())))

    def copies(self) -> int:
        """How many rows have an equal, if the columns vary too much for that to be chance."""
        frame = self.frame
        roomy = np.log(frame.nunique(dropna=False)).sum() >= np.log(100 * len(frame))
        return int(frame.duplicated(keep=False).sum()) * bool(roomy)

    def coder(self) -> ColumnTransformer:
        """Standardised measurements, then a column of 0s and 1s for each category, a gap included.

        Two rows of different categories differ by 2 in r², as two rows do on average in a
        standardised column. Scaling comes before filling, or a sparse column would be stretched.
        """
        is_category = np.array([name in self.categories for name in self.values])
        filling = SimpleImputer(strategy="median", keep_empty_features=True)
        one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        return ColumnTransformer(
            [
                ("measurements", make_pipeline(StandardScaler(), filling), ~is_category),
                ("categories", one_hot, is_category),
            ]
        )


def choose_features(table: pd.DataFrame, drop: list[Any], keep: list[Any]) -> Features:
    features, width = Features(), 0
    for name in table.columns:
        column = _as_numbers(table[name])
        values = column.dropna()
        why = "" if name in keep else "as asked" if name in drop else _objection(name, column)
        if why:
            features.left_out[name] = why
            if why in (roles.AN_ID, roles.IN_RUNS, roles.CROWDED) and roles.repeats(values):
                features.could_group.append(name)
        elif roles.is_numeric(column):
            filled = column.fillna(values.iloc[0] if len(values) else 0)
            numbers = as_points(filled.to_frame(), "the table").values[:, 0]
            features.values[name] = pd.Series(np.where(column.isna(), np.nan, numbers))
            width += 1
        else:
            if why := _unusable(column):
                raise ValueError(f"Column {name!r} cannot be kept: {why}.")
            features.values[name] = column.astype(object).map(str).where(column.notna(), "")
            features.categories.append(name)
            width += values.nunique() + 1
    if not features.values:
        raise ValueError(
            f"No column is left to measure distance by. Left out: {features.left_out}. "
            "Name any that is a measurement in keep=."
        )
    limits.require(len(table) * width, limits.CELLS, "numbers", "Drop the widest categories.")
    return features


def _as_numbers(column: pd.Series) -> pd.Series:
    """Numbers that came as text, as from another reader, with `?` and the like as gaps."""
    column = column.infer_objects()
    if column.dtype.kind != "O" or column.dtype == "category":
        return column
    gaps = column.isna() | column.astype(str).str.strip().isin(GAPS)
    numbers = pd.to_numeric(column.astype(object).mask(gaps), errors="coerce")
    return numbers if numbers[~gaps].notna().all() else column


def _unusable(column: pd.Series) -> str:
    if column.dtype.kind in "mM":
        return f"{roles.A_TIME}; convert them to numbers"
    if column.dtype == "category" or column.nunique() <= roles.FEWEST_ROWS:  # as in 1, 2, 3+
        return ""
    if column.dropna().astype(str).str.fullmatch(roles.WITH_A_UNIT).all():
        return f"its numbers carry a unit or sign, as in {column.dropna().iloc[0]!r:.40}; remove it"
    return roles.stray_text(column)


def _objection(name: Any, column: pd.Series) -> str:
    values = column.dropna()
    if (distinct := values.astype(str).nunique()) < 2:
        return "it never varies"
    if why := roles.says_who_or_when(name, values):
        return why
    if roles.is_numeric(values):
        return "" if distinct == 2 or _uneven_fractions(values) else roles.counts_rows(name, values)
    crowded = distinct > min(roles.MOST_CATEGORIES, max(2, len(column) / 4))
    return _unusable(column) or roles.CROWDED * crowded


def _uneven_fractions(values: pd.Series) -> bool:
    """A measurement, even if the file is sorted by it. A clock ticks evenly, or is huge."""
    x = values.to_numpy(float)
    with np.errstate(invalid="ignore"):
        return bool(
            (x % 1).any() and x.min() < 1e9 and np.diff(x).std() > 0.1 * abs(np.diff(x).mean())
        )
