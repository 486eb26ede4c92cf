"""The steps of `evaluate` one at a time, for a table's numeric features."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .. import _old_pickles
from .._core.arrays import Bools, Ints
from .._core.inputs import as_classes, as_points, as_queries, check_int
from .._core.reports import Report, listed
from .report import Groups, Names
from .wording import changed_cells

if TYPE_CHECKING:
    import pandas as pd

MIN_ROWS_TO_TEST = 10  # fewer have no order to speak of


@dataclass(frozen=True, repr=False, eq=False)
class Prepared(Report):
    """Numeric features `x` and their `labels`, in file order, and what was left out."""

    x: pd.DataFrame
    labels: pd.Series
    dropped_columns: dict[Hashable, str]
    dropped_rows: list[Hashable]
    _missing: dict[Hashable, int] | None = None
    _notes: dict[str, str] | None = None
    _dependence: tuple[str, Ints, Ints] | None = None  # validation, key and original

    def __setstate__(self, state: dict) -> None:
        vars(self).update(_old_pickles.prepared_state(state))

    def _title(self) -> str:
        return f"{len(self.x):,} rows with {self.x.shape[1]} numeric features"

    def _facts(self) -> dict[str, str]:
        classes = as_classes(self.labels, "labels")
        sizes = zip(classes.labels, classes.counts, strict=True)
        facts = {
            "features": listed(self.x.columns),
            "classes": listed(f"{c} ({n})" for c, n in sizes),
            **{f"dropped column {name!r}": why for name, why in self.dropped_columns.items()},
        }
        if lost := self.dropped_rows:
            facts["dropped rows"] = f"{len(lost)} with missing values: {listed(lost)}"
        if self._missing:
            facts["missing values"] = listed(f"{name} ({n})" for name, n in self._missing.items())
        return facts | (self._notes or {})

    def split(
        self, test_share: float = 0.25, seed: int = 0
    ) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
        """x_train, y_train, x_test, y_test, in file order. A share of each class is for testing.

        What `evaluate` keeps together stays together: the test rows are whole groups or one block,
        where it would use those, and no duplicate of one is left to train on.
        """
        if not (isinstance(test_share, Real) and 0 < test_share < 1):
            raise ValueError(f"test_share must be between 0 and 1, not {test_share!r}.")
        rng = np.random.default_rng(check_int(seed, "seed", 0, 2**63))
        codes = as_classes(self.labels, "labels").codes
        rows = np.arange(len(codes))
        validation, key, original = self._dependence or ("shuffled", rows, rows)
        test = _choose_test_rows(validation, key, original, codes, test_share, rng)
        if not test.any():
            what = "groups" if validation == "groups" else "rows"
            raise ValueError(f"No class is large enough to give up {test_share:.0%} of its {what}.")
        train = ~np.isin(original, original[test])
        return self.x[train], self.labels[train], self.x[test], self.labels[test]


def _choose_test_rows(
    validation: str, key: Ints, original: Ints, labels: Ints, share: float, rng: np.random.Generator
) -> Bools:
    """A share of the units: groups, or rows with their duplicates. See `make_splits` for `key`."""
    units = key if validation == "groups" else original
    _, first_rows, unit_of_row = np.unique(units, return_index=True, return_inverse=True)
    one_label_each = (labels[first_rows][unit_of_row] == labels).all()
    strata = labels[first_rows] if one_label_each else np.zeros(len(first_rows))
    block_start = rng.random() if validation == "blocks" else 0
    chosen = np.zeros(len(first_rows), dtype=bool)
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        size = int(share * len(members) + 1e-9)
        if validation == "blocks":
            in_order = members[key[first_rows[members]].argsort()]
            start = int(block_start * (len(members) - size))
            chosen[in_order[start : start + size]] = True
        else:
            chosen[rng.permutation(members)[:size]] = True
    return chosen[unit_of_row]


def prepare(
    table: pd.DataFrame,
    label: Hashable,
    *,
    drop: Names = (),
    keep: Names = (),
    groups: Groups = None,
) -> Prepared:
    """Keep the numeric features that `evaluate` would use, and the rows that have all of them.

    The arguments, and the questions that it may ask, are those of `evaluate`. Returns `.x` and
    `.labels`; `.dropped_columns` and `.dropped_rows`; and `.split()`.

    >>> from brml_nn import tables
    >>> tables.prepare(tables.read_table(tables.PENGUINS), "species").x.shape
    (342, 4)
    """
    # Imported here, so that `import brml_nn` needs only NumPy and SciPy.
    import pandas as pd

    from .columns import Kind
    from .dependence import find_dependence
    from .labelled_table import LabelledTable
    from .values import is_numeric

    labelled = LabelledTable(table, label, groups, None, drop, keep)
    found = None
    if len(labelled.rows) >= max(MIN_ROWS_TO_TEST, 2 * len(labelled.classes.labels)):
        found = find_dependence(labelled, seed=0)
    names, dropped = labelled.columns(Kind.NUMERIC), labelled.left_out(Kind.NUMERIC)
    encoder = labelled.encoder().set_params(categorical=[]).fit(labelled.rows)
    if not names:
        raise ValueError(f"No numeric feature is left. Dropped: {dropped}.")

    numbers = pd.DataFrame(encoder.numbers(table), table.index, names)
    missing = numbers.isna()
    missing[label] = ~np.isin(np.arange(len(table)), labelled.positions)
    counts = missing.sum().sort_values(ascending=False, kind="stable")
    complete = ~missing.any(axis=1).to_numpy()
    if not complete.any():
        raise ValueError(
            f"Every row has a missing value. The emptiest column is {counts.index[0]!r}."
        )
    types = {name: column.dtype for name, column in table[names].items() if is_numeric(column)}

    used, dependence = complete[labelled.positions], None
    notes = changed_cells(labelled.spellings, encoder.unread_cells(labelled.rows))
    if found:
        dependence = found.validation, found.key[used], found.original[used]
        order = "the file's" if found.column is None else repr(found.column)
        whose = "" if found.column is None else f" of {found.column!r}"
        test_sets = {"groups": f"whole groups{whose}", "blocks": f"a block in {order} order"}
        notes["split sets aside"] = test_sets.get(found.validation, "random rows")
    return Prepared(
        x=numbers[complete].astype(types),
        labels=labelled.labels[used],
        dropped_columns=dropped,
        dropped_rows=list(table.index[~complete]),
        _missing=counts[counts > 0].to_dict(),
        _notes=notes,
        _dependence=dependence,
    )


def standardise(x: ArrayLike, *, like: ArrayLike | None = None) -> pd.DataFrame:
    """Subtract from each column the mean of `like`'s, and divide by its standard deviation.

    x : (M, D) numbers
    like : (N, D), the training rows; by default `x`. A constant column is only shifted.

    Returns an (M, D) DataFrame.

    >>> standardise([[5.0]], like=[[0], [2]]).to_numpy()
    array([[4.]])
    """
    import pandas as pd
    from sklearn.preprocessing import StandardScaler

    train = as_points(x if like is None else like, "x" if like is None else "like")
    scaled = np.asarray(StandardScaler().fit(train.values).transform(as_queries(x, "x", train)))
    rows = x.index if isinstance(x, pd.DataFrame | pd.Series) and len(x) == len(scaled) else None
    return pd.DataFrame(scaled, index=rows, columns=train.names)
