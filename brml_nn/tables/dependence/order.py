"""Whether rows that are close in time, or in the file, are more alike than chance allows."""

import warnings
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..._core import limits
from ..._core.arrays import Floats, Ints
from ...iid import IIDResult, check_iid
from ..columns import Kind, is_hour_of_day, is_named_like_a_time, looks_like_dates
from ..values import FEW_VALUES, as_group_codes, is_numeric
from .encoded_table import EncodedTable
from .probe import chance_of_differing, is_clear_drop, n_exceptions, pair_codes
from .times import rough_time_ranks

PERMUTATIONS = 199
STRICT_LEVEL = 0.01  # the significance level at which a feature is given up as a time
N_BLOCKS = 5
MIN_STRATUM = 10  # rows, on average
MIN_SORTED_ROWS = 8  # fewer may be in order by chance


@dataclass(frozen=True)
class Order:
    """An order of the rows, and the result of its test.

    column : the column that gives the order, or None for the file's own
    position, blocks : each row's place in the order, and which fifth of its class that is in
    sorted_by : the features that the order sorts, which the test allowed for
    """

    column: Hashable
    position: Ints
    blocks: Ints
    iid: IIDResult
    rejected: bool
    sorted_by: list[Hashable]


def check_order(data: EncodedTable, column: Hashable, position: Ints, seed: int) -> Order:
    """Run the IID test within classes, on the rows in the order of their `position`.

    Independent rows fail that test once they are sorted by a feature. So such features are left
    out, the others are regressed on them, and rows are permuted only among similar values.
    """
    rows = data.originals[position[data.originals].argsort()]
    x, labels = data.x[rows], data.labels[rows]
    within, sorted_by = labels, _sorting_features(data, rows)
    is_sorted = data.encoded_columns(sorted_by)
    if sorted_by and not is_sorted.all():
        predictors = np.hstack([x[:, is_sorted], np.eye(labels.max() + 1)[labels]])
        x = x[:, ~is_sorted]
        x = x - predictors @ np.linalg.lstsq(predictors, x)[0]
        x = np.round(x, 9)  # or rounding error, which follows the order, would settle ties
        within = _strata(data, sorted_by, rows)
    with warnings.catch_warnings(action="ignore"):  # its advice on columns has been taken
        k = min(10, len(rows) - 1)
        iid = check_iid(
            x, metric="euclidean", k=k, within=within, permutations=PERMUTATIONS, seed=seed
        )
    if iid.rejected and sorted_by and _is_kept_grouping(data, sorted_by[0]):
        # New rows will come from the same groups, so each block takes a part of every group.
        cells = pair_codes(data.labels, data.group_codes(sorted_by[0]))
        position = np.lexsort([position, blocks_along(position, cells)]).argsort()
    blocks = blocks_along(position, data.labels)
    return Order(column, position, blocks, iid, iid.rejected and not is_sorted.all(), sorted_by)


def blocks_along(values: np.ndarray, labels: Ints) -> Ints:
    """Which fifth of its class each row is in, when the class is sorted by `values`."""
    by_class = pd.Series(values).groupby(labels)
    share = by_class.rank(method="first", na_option="top", pct=True).to_numpy()
    return np.ceil(N_BLOCKS * share).astype(np.int64)


def _sorting_features(data: EncodedTable, rows: Ints) -> list[Hashable]:
    """The features by which `rows` are sorted within each class: the first key, then the next."""
    found: list[Hashable] = []
    cells = data.labels[rows]
    while True:
        by_cell = np.argsort(cells, kind="stable")
        keys = [
            name
            for name in data.table.features
            if name not in found and _is_sorted(data, name, rows[by_cell], cells[by_cell])
        ]
        if not keys:
            return found
        found += keys
        cells = pair_codes(cells, as_group_codes(data.table.rows[keys[0]])[rows])


def _is_sorted(data: EncodedTable, name: Hashable, rows: Ints, cells: Ints) -> bool:
    """Whether a feature is in order within each run of equal `cells`, and not just by chance."""
    numeric = name in data.numbers
    values = (data.numbers[name] if numeric else data.group_codes(name))[rows]
    values, cells = values[~np.isnan(values)], cells[~np.isnan(values)]
    steps = np.diff(values)[np.diff(cells) == 0]
    if not steps.any() or (numeric and steps.min() < 0 < steps.max()):
        return False
    codes = np.unique(values, return_inverse=True)[1]
    pairs = pair_codes(cells, codes)
    one_run_each = np.count_nonzero(np.diff(pairs)) == pairs.max()
    return one_run_each and n_exceptions(cells, codes) >= MIN_SORTED_ROWS


def _strata(data: EncodedTable, sorted_by: list[Hashable], rows: Ints) -> Ints:
    """Codes for sets of `rows` that have one class, and similar values of the sorting features.

    Similar means equal or, for numbers with many values, in one decile. Features after the first
    are cut more coarsely, or not at all, so that enough rows are left to permute.
    """
    strata = data.labels[rows]
    for name in sorted_by:
        codes = data.group_codes(name)[rows]
        affordable = len(rows) // (MIN_STRATUM * (strata.max() + 1))
        n_bins = FEW_VALUES if name == sorted_by[0] else min(FEW_VALUES, affordable)
        is_quantity = name in data.numbers and not _is_kept_grouping(data, name)
        if is_quantity and len(np.unique(codes)) > n_bins:
            edges = np.quantile(codes, np.arange(1, n_bins) / max(n_bins, 1))
            codes = np.searchsorted(edges, codes)
        finer = pair_codes(strata, codes)
        too_fine = name != sorted_by[0] and len(np.unique(codes)) > affordable
        if too_fine or finer.max() >= min(limits.CLASSES, len(rows) - 1):
            break
        strata = finer
    return strata


def _is_kept_grouping(data: EncodedTable, name: Hashable) -> bool:
    return name in data.table.keep and data.group_codes(name).max() < len(data.x) / 4


def time_orders(data: EncodedTable, seed: int) -> Iterator[Order]:
    """The orders, given by any column that may be a time, in which the rows depend on each other.

    Such a column can undo a shuffle. It holds dates or serial numbers, or else it is a feature
    that is named like a time or has the values of dates.
    """
    table, rows = data.table, data.table.rows
    tie_breaker = np.random.default_rng(seed).random(len(rows))

    def order_by(name: Hashable, times: np.ndarray) -> Order:
        position = np.lexsort([tie_breaker, times]).argsort()
        return check_order(data, name, position, seed)

    columns = [rows[name] for name in table.columns(Kind.TIME)]
    if isinstance(rows.index, pd.DatetimeIndex):
        columns.append(rows.index.to_series(name=rows.index.name or "index"))
    for name in table.columns(Kind.COUNTER, Kind.ID):
        is_serial = is_numeric(rows[name]) and rows[name].nunique() > np.sum(~table.is_repeat) / 2
        if is_serial and not rows[name].is_monotonic_increasing:
            columns.append(rows[name])
    for column in columns:
        if (order := order_by(column.name, rough_time_ranks(column))).rejected:
            yield order

    for name, values in data.numbers.items():
        if name in table.keep or not (is_named_like_a_time(name) or looks_like_dates(values)):
            continue
        if rows[name].nunique() <= FEW_VALUES or is_hour_of_day(name, values):
            continue  # a few days are too few for blocks, and are measured as groups
        order = order_by(name, values)
        features_depend = (
            order.rejected
            and order.iid.p_value <= STRICT_LEVEL
            and is_clear_drop(
                data.probe.agreement(without=name), data.probe.agreement(order.blocks, without=name)
            )
        )
        nearby, distant = label_persistence(data, values)
        labels_come_in_runs = nearby > 0.5 and distant < nearby / 3
        if features_depend or labels_come_in_runs:
            yield order


def label_persistence(data: EncodedTable, values: Floats) -> tuple[float, float]:
    """With the rows sorted by `values`, how often the next row, and a distant one, share a label.

    Each is 0 by chance and 1 always. Both are high if the label changes only a few times.
    """
    rows = data.probe.rows[np.argsort(values[data.probe.rows], kind="stable")]
    labels = data.labels[rows]
    differ = chance_of_differing(labels) or 1
    distant = max(1, len(rows) // (5 * (labels.max() + 1)))
    return (
        1 - np.mean(labels[1:] != labels[:-1]) / differ,
        1 - np.mean(labels[distant:] != labels[:-distant]) / differ,
    )
