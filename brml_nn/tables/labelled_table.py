"""A table as `evaluate` and `prepare` both see it: its labelled rows, and its columns' kinds."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from .._core.arrays import Ints
from .._core.inputs import as_classes, as_row_labels
from .._core.reports import listed
from .columns import Kind, column_kind
from .encoding import TableEncoder
from .labels import is_labelled
from .report import Groups, Names
from .values import as_group_codes, as_words, find_number_format, is_numeric, merged_spellings


class LabelledTable:
    """The arguments of `evaluate`, checked and sorted out.

    rows, positions : the rows that have a label, and where they are in the whole table
    labels, classes : their labels with the spellings merged, and the same as codes
    kinds : the `Kind` of every column but the label, the groups and the time
    groups, groups_column : a code for each row if groups were given, and the column that has them
    independent : whether the user said so, with `groups=False`
    """

    def __init__(
        self,
        table: pd.DataFrame,
        label: Hashable,
        groups: Groups,
        time: Hashable,
        drop: Names,
        keep: Names,
    ) -> None:
        _check_table(table)
        _check_names(table, [label] if time is None else [label, time])
        self.keep = _check_names(table, keep)
        drop = [name for name in _check_names(table, drop) if name not in self.keep]
        self.time, self.independent = time, groups is False
        group_values, self.groups_column = _read_groups(table, groups, drop)
        if label in (self.groups_column, time):
            raise ValueError(
                f"Column {label!r} is the label, so it cannot be the groups or the time."
            )

        self._read_labels(table, label)
        self.groups: Ints | None = None
        if group_values is not None:
            values = group_values.iloc[self.positions]
            as_row_labels(values, f"Column {values.name!r}", None, "", len(values))
            self.groups = as_group_codes(values)
        others = [name for name in table.columns if name not in (label, self.groups_column, time)]
        self._read_columns(others, drop)

    def _read_labels(self, table: pd.DataFrame, label: Hashable) -> None:
        known = is_labelled(table[label], label in self.keep)
        if not known.any():
            raise ValueError(f"No row has a label in column {label!r}.")
        self.rows, self.positions = table[known], np.flatnonzero(known)
        self.unlabelled = table[label][~known].astype(object).fillna("").map(repr).value_counts()
        self.labels = self.rows[label]
        self.spellings = {label: merged_spellings(self.labels, label in self.keep)}
        if usual := self.spellings[label]:
            self.labels = self.labels.astype(object).map(lambda cell: usual.get(cell, cell))
        self.classes = as_classes(self.labels.infer_objects(), f"Column {label!r}")

    def _read_columns(self, names: list[Hashable], drop: list[Hashable]) -> None:
        self.kinds = dict.fromkeys(names, Kind.DROPPED)
        self.number_formats = {}
        columns = self.rows[[name for name in names if name not in drop]]
        for name, column in columns.items():
            is_text = not is_numeric(column) and column.dtype != "category"
            if is_text and (number_format := find_number_format(column)):
                self.number_formats[name] = number_format
        # A counter's values are all different only once rows that were pasted twice are set aside.
        self.is_repeat = columns.duplicated().to_numpy() if columns.size else np.zeros(0, bool)
        for name, column in columns.items():
            number_format, kept = self.number_formats.get(name), name in self.keep
            kind = column_kind(name, column, number_format, kept)
            if kind == Kind.NUMERIC and self.is_repeat.any():
                without_repeats = column_kind(name, column[~self.is_repeat], number_format, kept)
                kind = Kind.COUNTER if without_repeats == Kind.COUNTER else kind
            if kind in (Kind.CATEGORICAL, Kind.CONSTANT):  # AA and Aa would pass for a constant
                self.spellings[name] = merged_spellings(column, kept)
            self.kinds[name] = kind

    @property
    def validation_was_given(self) -> bool:
        return self.independent or self.groups is not None or self.time is not None

    def columns(self, *kinds: Kind) -> list[Hashable]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    @property
    def features(self) -> list[Hashable]:
        return self.columns(Kind.NUMERIC, Kind.CATEGORICAL)

    def left_out(self, *used: Kind) -> dict[Hashable, str]:
        """The reason for leaving out each column that is not of a kind that is `used`."""
        return {name: kind.value for name, kind in self.kinds.items() if kind not in used}

    def encoder(self) -> TableEncoder:
        """A new encoder for all the features."""
        if not self.features:
            raise ValueError(
                f"No column is left to use as a feature. Left out: {self.left_out()}. "
                "Name any that is a feature in keep=."
            )
        numeric, categorical = self.columns(Kind.NUMERIC), self.columns(Kind.CATEGORICAL)
        return TableEncoder(numeric, categorical, self.number_formats, self.keep)


def _check_table(table: object) -> None:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(
            f"table must be a DataFrame, not {type(table).__name__}. Use read_table on a file."
        )
    if not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()]
        raise ValueError(f"Column names repeat: {listed(repeated)}.")


def _check_names(table: pd.DataFrame, names: Names) -> list[Hashable]:
    """The names as a list. One name may stand for a list of one."""
    if names is None:
        return []
    found: list = list(names) if pd.api.types.is_list_like(names) else [names]  # type: ignore[arg-type]
    known = set(table.columns)
    for name in found:
        if not isinstance(name, Hashable):
            raise ValueError("Pass a column's name, not its values: it must be in the table.")
        if name not in known:
            raise ValueError(
                f"There is no column {name!r:.60}. There are: {listed(table.columns)}."
            )
    return found


def _read_groups(
    table: pd.DataFrame, groups: Groups, drop: list[Hashable]
) -> tuple[pd.Series | None, Hashable]:
    """A value for each row, and the name of the column that holds those values, if one does."""
    if isinstance(groups, list) and len(groups) == 1:
        (groups,) = groups
    if groups is None or groups is False:
        return None, None
    if isinstance(groups, Hashable) and not pd.api.types.is_list_like(groups):
        (name,) = _check_names(table, [groups])
        return table[name], name
    given = as_row_labels(groups, "groups", table, "table", len(table))
    values = pd.Series(given.labels[given.codes], table.index, name="groups")
    words = as_words(values)
    for name, column in table.items():
        if name not in drop and (as_words(column) == words).all():
            return values, name
    return values, None
