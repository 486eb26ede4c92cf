"""Which columns say that several rows come from one person or thing."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from scipy.stats.contingency import crosstab

from ..._core.arrays import Ints
from ..columns import Kind, is_hour_of_day, is_named_like_a_time
from .encoded_table import EncodedTable
from .probe import chance_of_differing, is_clear_drop, n_exceptions, pair_codes

MIN_GROUPS = 4
MIN_LIFT = 0.3
LIFT_TOLERANCE = 0.1  # lifts that are closer than this count as equal
MANY_VALUES = 8
NOT_FEATURES = (Kind.ID, Kind.TEXT)


@dataclass(frozen=True, eq=False)
class Grouping:
    """A column that may mark groups, and a code from 0 for each row's value in it."""

    column: Hashable
    kind: Kind
    codes: Ints

    @property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def is_feature(self) -> bool:
        return self.kind not in NOT_FEATURES

    def determines(self, other: "Grouping") -> bool:
        """Whether the other column is a function of this one, as age is of the patient.

        A few exceptions are allowed, such as a birthday or a missing value.
        """
        return n_exceptions(self.codes, other.codes) <= 0.1 * (len(self.codes) - self.count)


def candidate_groupings(data: EncodedTable) -> list[Grouping]:
    """The columns of text or whole numbers whose values repeat, with no value in half the rows."""
    found = []
    for name in data.table.columns(*NOT_FEATURES, Kind.CATEGORICAL, Kind.NUMERIC):
        values = data.numbers.get(name)
        if values is not None and ((values % 1 > 0).any() or is_hour_of_day(name, values)):
            continue
        grouping = Grouping(name, data.table.kinds[name], data.group_codes(name))
        # Any repeats of an ID count. Of another column, most rows must share their value.
        least_share = 0.1 if grouping.kind == Kind.ID else 0.5
        least_count = 2 if grouping.kind == Kind.ID else MIN_GROUPS
        codes = grouping.codes[~data.table.is_repeat]
        n_repeated = np.sum(np.bincount(codes) > 1)  # a missing value never repeats
        repeats = _share_in_groups(codes) >= least_share and n_repeated >= least_count
        n_pairs = pair_codes(grouping.codes, data.labels).max() + 1
        is_the_label = grouping.count == n_pairs == data.labels.max() + 1
        if repeats and np.bincount(codes).max() <= len(codes) / 2 and not is_the_label:
            found.append(grouping)
    return found


def _share_in_groups(codes: Ints) -> float:
    return float(np.mean(np.bincount(codes)[codes] > 1))


def measured_groupings(
    data: EncodedTable, candidates: list[Grouping], blocks: Ints | None
) -> list[Grouping]:
    """The candidates that the probe shows to mark groups. Any two that are returned cross.

    `blocks` are those that the folds would otherwise follow, if the rows depend on an order.
    """
    lifts = {grouping: _lift_if_it_matters(data, grouping, blocks) for grouping in candidates}
    passed = [grouping for grouping in candidates if lifts[grouping] > MIN_LIFT]
    best_lift = max(lifts.values(), default=0)

    def preference(grouping: Grouping) -> tuple:
        shortfall = (best_lift - lifts[grouping]) // LIFT_TOLERANCE
        return grouping.kind != Kind.ID, grouping.is_feature, shortfall, -grouping.count

    chosen: list[Grouping] = []
    for grouping in sorted(passed, key=preference):
        if not any(other.determines(grouping) or grouping.determines(other) for other in chosen):
            chosen.append(grouping)
    return chosen


def _lift_if_it_matters(data: EncodedTable, grouping: Grouping, blocks: Ints | None) -> float:
    """The grouping's lift if leaving out whole groups lowers the accuracy, and otherwise 0."""
    probe, codes, name = data.probe, grouping.codes, grouping.column
    distinct = codes[~data.table.is_repeat]
    if _share_in_groups(distinct) >= 0.5 > _share_in_groups(codes[data.originals]):
        # Most groups' rows are so alike that they were taken for duplicates, and the probe has only
        # one of each. Pairs may just be rows pasted twice, so judge those by the pairs that remain.
        more_than_pairs = len(distinct) >= 3 * grouping.count
        return 1 if more_than_pairs else probe.lift(codes, without=name)
    # A feature can only raise its own lift, so the first test cheaply rules out most of them.
    if probe.lift(codes) <= MIN_LIFT or (lift := probe.lift(codes, without=name)) <= MIN_LIFT:
        return 0
    # In a series, any slowly changing feature has a high lift. Blocks already allow for that.
    in_runs = np.count_nonzero(np.diff(codes[data.originals])) < grouping.count
    anyway = [blocks] if blocks is not None and grouping.is_feature and not in_runs else []
    before = probe.agreement(*anyway, without=name)
    after = probe.agreement(*anyway, codes, without=name)
    return lift if is_clear_drop(before, after) else 0


def accuracy_if_it_fixes_label(data: EncodedTable, grouping: Grouping) -> float | None:
    """The accuracy of this column alone, if it has many unordered values that nearly fix the label.

    Numbers are ordered if the label changes only a few times along them, as it may along the hour.
    """
    codes, labels = grouping.codes[data.originals], data.labels[data.originals]
    counts = crosstab(codes, labels).count
    n_values, n_classes = counts.shape
    if not max(MANY_VALUES, n_classes + 1) <= n_values <= len(labels) / 2:
        return None
    differ = chance_of_differing(labels)
    exceptions = n_exceptions(codes, labels)
    if exceptions >= 0.2 * differ * (len(labels) - n_values):
        return None
    if grouping.kind == Kind.NUMERIC:
        changes = np.count_nonzero(np.diff(counts.argmax(axis=1)))
        few_changes = changes <= max(2 * n_classes, differ * n_values / 3)
        if few_changes and not _numbers_subjects(data, grouping):
            return None
    return 1 - exceptions / len(labels)


def _numbers_subjects(data: EncodedTable, grouping: Grouping) -> bool:
    """Subjects may be numbered class by class: from 0 or 1, most with equally many rows."""
    values = data.numbers[grouping.column]
    counts_off = values.min() in (0, 1) and np.ptp(values) == grouping.count - 1
    equal_sizes = np.bincount(np.bincount(grouping.codes)).max() > grouping.count / 2
    return counts_off and equal_sizes and not is_named_like_a_time(grouping.column)
