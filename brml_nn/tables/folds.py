"""Which rows are tested together, which train for them, and what tuning may leave out."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold, StratifiedKFold, TimeSeriesSplit

from .._core.arrays import Ints

PARTS = 5  # to tune by blocks, the training rows are cut into this many
RUNS = 10  # of tested rows, for the interval of a forward validation


@dataclass(frozen=True)
class Fold:
    train: Ints
    test: Ints
    units: Ints | None  # of the training rows, to leave out whole; None for single rows


@dataclass(frozen=True)
class Plan:
    """`units` tells, for each row of the table, which independent lot it counts in when tested."""

    name: str
    folds: list[Fold]
    units: Ints


def shuffled(codes: Ints, folds: int, seed: int) -> Plan:
    splits = _stratified(codes, StratifiedKFold(folds, shuffle=True, random_state=seed))
    return Plan("shuffled", [Fold(*split, None) for split in splits], np.arange(len(codes)))


def blocks(codes: Ints, folds: int) -> Plan:
    """Each class is cut into consecutive blocks, so a file sorted by class is no obstacle."""
    splits = _stratified(codes, StratifiedKFold(folds))
    units = np.empty(len(codes), dtype=np.int64)
    for number, (_, test) in enumerate(splits):
        units[test] = number
    # With two folds, the training rows are one block and must be cut again.
    inner = units if folds > 2 else _runs_within(codes, 2 * PARTS)
    return Plan("blocks", [Fold(train, test, inner[train]) for train, test in splits], units)


def by_group(groups: Ints, folds: int) -> Plan:
    _require(groups.max() + 1, "groups", folds, folds)
    splits = GroupKFold(folds).split(groups, groups=groups)
    return Plan("groups", [Fold(train, test, groups[train]) for train, test in splits], groups)


def forward(instants: Ints, folds: int) -> Plan:
    """Cuts fall between instants, so rows of one moment stay together."""
    count, in_time = instants.max() + 1, np.argsort(instants, kind="stable")
    _require(count, "different times", folds + 1, folds)
    plan, when = [], instants[in_time]
    for past, next_ in TimeSeriesSplit(folds).split(np.arange(count)):
        train, test = in_time[when <= past[-1]], in_time[(next_[0] <= when) & (when <= next_[-1])]
        plan.append(Fold(train, test, instants[train] * PARTS // len(past)))
    first = instants[plan[0].test[0]]
    return Plan("forward", plan, (instants - first) * RUNS // (count - first))


def _stratified(codes: Ints, splitter: StratifiedKFold) -> list[tuple[Ints, Ints]]:
    _require(np.bincount(codes).max(), "rows in the largest class", *[splitter.n_splits] * 2)
    with warnings.catch_warnings(action="ignore"):  # a class with few rows is in the report
        return list(splitter.split(codes, codes))


def _runs_within(codes: Ints, runs: int) -> Ints:
    sizes, place = np.bincount(codes), np.argsort(np.argsort(codes, kind="stable"))
    return (place - (sizes.cumsum() - sizes)[codes]) * runs // sizes[codes]


def _require(count: int, what: str, needed: int, folds: int) -> None:
    if count < needed:
        advice = " Pass a smaller folds=." * bool(count - needed + folds >= 2)
        raise ValueError(f"{folds} folds need at least {needed} {what}, not {count}.{advice}")
