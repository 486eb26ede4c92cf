"""The whole method, refitted in each fold: coding, filling, scaling and the choice of σ²."""

from typing import Any

import numpy as np
import pandas as pd

from .._core import limits
from .._core.arrays import Floats, Ints, Labels
from .._core.inputs import as_classes, as_row_labels, whole
from .._core.intervals import by_groups, wilson
from .._core.notices import progress
from ..beyond.confusion import confusion_matrix
from ..classify.sigma2_search import LeaveOneOut
from ..classify.sigma2_selection import select_on
from ..classify.soft import soft_near_neigh
from ..iid.check import IIDResult, run_test
from ..iid.request import Request
from . import folds as plans
from . import label_column
from .evaluation import Account, Evaluation, Sample
from .features import Features, choose_features
from .roles import require_columns
from .times import instants

EXPLORED_ROWS = 2500
MOST_FOLDS, PERMUTATIONS, LEVEL = 1000, 199, 0.05


def validate(
    table: Any,
    label: Any,
    groups: Any,
    time: Any,
    balanced: bool,
    drop: Any,
    keep: Any,
    folds: Any,
    seed: Any,
) -> Evaluation:
    if groups is not None and time is not None:
        raise ValueError(
            "groups and time ask two questions: how well new subjects are classified, and how well "
            "later days are. Pass one at a time, and report both answers."
        )
    if isinstance(groups, list) and len(groups) == 1:
        (groups,) = groups
    named = [name for name in (time, groups) if name is not None and np.ndim(name) == 0]
    if time is not None and not named:
        raise ValueError("time must be the name of a column.")
    _, _, drop, keep = require_columns(table, [label], named, drop, keep)
    if label in named:
        raise ValueError(f"Column {label!r} is the label, so it cannot be the groups or the time.")
    folds, seed = whole(folds, "folds", 2, MOST_FOLDS), whole(seed, "seed", 0, 2**32 - 1)
    if groups is not None and not named:
        given = as_row_labels(groups, "groups", table, "table", len(table)).codes
        named = [n for n in table.columns if n != label and _same_partition(table[n], given)]
        groups = pd.Series(given, table.index, name="groups")
    elif groups is not None:
        groups = table[groups]

    known = (table[label].notna() & ~label_column.written_as_missing(table[label])).to_numpy()
    labels = table[label][known]
    label_column.refuse_a_measurement(labels)
    classes = as_classes(labels, f"Column {label!r}")
    if len(classes.labels) < 2:
        raise ValueError(
            f"Column {label!r} has {len(classes.labels)} classes; it needs at least 2."
        )
    label_column.warn_of_near_twins(labels)
    limits.require_pairs(len(labels), len(labels))
    features = choose_features(table[known].drop(columns=[label, *named]), drop, keep)

    codes, plan, by = classes.codes, None, None
    if groups is not None:
        units = as_row_labels(groups[known], f"Column {groups.name!r}", None, "", len(codes))
        plan, by = plans.by_group(units.codes, folds), groups.name
    elif time is not None:
        plan, by = plans.forward(instants(table[time][known]), folds), time
    mixed = plans.shuffled(codes, folds, seed)
    everyone = np.arange(len(codes))
    x = _coded(features, everyone, everyone[:1])[0]
    iid = _test_order(pd.DataFrame(x, labels.index), codes, seed)
    plan = plan or (plans.blocks(codes, folds) if iid.rejected else mixed)

    every = plan.folds + mixed.folds * (plan is not mixed)
    fits = [_fit(features, codes, fold, balanced) for fold in progress(every, "Folds", len(every))]
    tested, predicted = _gathered(plan, [guess for guess, _ in fits[:folds]])
    _, if_shuffled = _gathered(mixed, [guess for guess, _ in fits[-folds:]])
    commonest = [np.full(len(f.test), np.bincount(codes[f.train]).argmax()) for f in plan.folds]
    truth, lots = codes[tested], plan.units[tested]
    right = predicted == truth

    in_time = np.concatenate([plan.folds[-1].train, plan.folds[-1].test])
    as_before = (codes[in_time[1:]] == codes[in_time[:-1]])[-len(tested) :].mean()
    unseen = np.concatenate([np.setdiff1d(codes[f.test], codes[f.train]) for f in plan.folds])
    account = Account(
        folds=folds,
        by=by,
        units=len(np.unique(lots)),
        balanced=bool(balanced),
        balanced_interval=by_groups(right, lots, truth),
        shuffled_balanced=confusion_matrix(codes, if_shuffled).recall.mean(),
        as_before=float(as_before) if plan.name == "forward" else None,
        unseen=classes.labels[np.unique(unseen)].tolist(),
        unlabelled=table[label][~known]
        .astype(object)
        .fillna("")
        .map(repr)
        .value_counts()
        .to_dict(),
        measurements=[name for name in features.values if name not in features.categories],
        categories=features.categories,
        gaps={n: int(gaps) for n, v in features.values.items() if (gaps := v.isna().sum())},
        could_group=features.could_group,
        duplicates=features.copies(),
        rows=len(codes),
    )
    return Evaluation(
        validation=plan.name,
        predictions=pd.Series(classes.labels[predicted], labels.index[tested], name=label),
        confusion=confusion_matrix(classes.labels[truth], classes.labels[predicted]),
        interval=wilson(right) if plan is mixed else by_groups(right, lots),
        baseline=float(np.mean(_gathered(plan, commonest)[1] == truth)),
        shuffled_accuracy=float(np.mean(if_shuffled == codes)),
        sigma2=[sigma2 for _, sigma2 in fits[:folds]],
        iid=iid,
        dropped_columns=features.left_out,
        _account=account,
        _sample=_sample(features, x, classes.labels[codes], None if plan is mixed else plan.units),
    )


def _same_partition(column: pd.Series, codes: Ints) -> bool:
    """Is this column the groups, passed by value?"""
    return bool((pd.factorize(column)[0] == pd.factorize(codes)[0]).all())


def _coded(features: Features, train: Ints, test: Ints) -> tuple[Floats, Floats]:
    frame, coder = features.frame, features.coder()
    with np.errstate(invalid="ignore", divide="ignore"):  # a column may be all gaps in one fold
        return coder.fit_transform(frame.iloc[train]), coder.transform(frame.iloc[test])


def _test_order(x: pd.DataFrame, codes: Ints, seed: int) -> IIDResult:
    request = Request(x, None, "euclidean", PERMUTATIONS, seed)
    return run_test(request, "omnibus", min(10, len(x) - 1), LEVEL, codes)


def _fit(features: Features, codes: Ints, fold: plans.Fold, balanced: bool) -> tuple[Ints, float]:
    """The class codes given to the fold's test rows, and the σ² that its training rows chose."""
    (x, queries), y = _coded(features, fold.train, fold.test), codes[fold.train]
    classes = as_classes(y, "the labels")
    if len(classes.labels) == 1 or not np.ptp(x, axis=0).any():
        return np.full(len(queries), np.bincount(y).argmax()), np.inf
    priors = np.full(len(classes.labels), 1 / len(classes.labels)) if balanced else None
    out = fold.units if fold.units is not None and np.ptp(fold.units) else 0
    sigma2 = select_on(LeaveOneOut(x, classes, out, priors, balanced)).best
    return soft_near_neigh(x, queries, y, sigma2, priors=priors), sigma2


def _sample(features: Features, x: Floats, labels: Labels, units: Ints | None) -> Sample:
    rows = np.sort(np.random.default_rng(0).permutation(len(x))[:EXPLORED_ROWS])
    names = None if features.categories else [f"{name}, standardised" for name in features.values]
    return (
        pd.DataFrame(x[rows], columns=names),
        labels[rows],
        None if units is None else units[rows],
    )


def _gathered(plan: plans.Plan, guesses: list[Ints]) -> tuple[Ints, Ints]:
    """The tested rows in the table's order, and their guesses."""
    tested = np.concatenate([fold.test for fold in plan.folds])
    return np.sort(tested), np.concatenate(guesses)[tested.argsort()]
