"""Take a table through all the steps, and collect the figures for its report."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from .. import scoring
from .._core import limits
from .._core.arrays import Bools, Floats, Ints, Labels
from .._core.intervals import grouped_interval
from .._core.neighbours import nearest
from . import comparison
from .columns import Kind, looks_like_dates
from .cross_validation import CrossValidator, EncodedFold, HeldOut, check_classifier, encode_folds
from .dependence import Dependence, find_dependence
from .encoding import TableEncoder
from .labelled_table import LabelledTable
from .labels import check_is_classification
from .report import Details, Evaluation
from .splits import Fold, make_splits

EXPLORED_ROWS = 2500
# Each row trains the classifiers that test the others, so cross-validated errors are correlated.
# Under shuffled folds, this many rows are worth one independent test row.
CROSS_VALIDATION_EFFECT = 2


def run_evaluation(
    table: LabelledTable, model: BaseEstimator | None, balanced: bool, n_folds: int, seed: int
) -> Evaluation:
    labels, codes, all_rows = table.classes.labels, table.classes.codes, np.arange(len(table.rows))
    check_is_classification(table.labels)
    limits.require_pairs(len(codes), len(codes))
    models = comparison.comparison_models(len(codes), len(labels))
    if model is not None:
        check_classifier(model)
        models = {type(model).__name__: model} | models
    main_model = next(iter(models.values()))

    shuffled_splits = make_splits("shuffled", all_rows, all_rows, codes, n_folds, seed)
    dependence = find_dependence(table, seed)
    validation, original = dependence.validation, dependence.original
    if validation == "groups" and not table.validation_was_given:
        n_folds = min(n_folds, dependence.key.max() + 1)
    splits = make_splits(validation, dependence.key, original, codes, n_folds, seed)
    rows_are_independent = validation == "shuffled" and (original == all_rows).all()

    validator = CrossValidator(table.classes, balanced, seed)
    folds = encode_folds(table, splits.folds)
    each_result = validator.run(list(models.values()), folds)
    results = dict(zip(models, each_result, strict=True))
    main = shuffled = each_result[0]
    if not rows_are_independent:
        (shuffled,) = validator.run([main_model], encode_folds(table, shuffled_splits.folds))
    shares = comparison.feature_shares(table.features, results[comparison.LEARNED], folds)

    encoder = table.encoder()
    x = encoder.fit_transform(table.rows)
    classifier = validator.fit(main_model, x, Fold(all_rows, all_rows[:0], splits.units[original]))

    truth, units, index = codes[main.tested], splits.units[main.tested], table.rows.index
    right = main.predicted == truth
    interval = shuffled_interval if validation == "shuffled" else grouped_interval
    untrained = [np.setdiff1d(codes[fold.test], codes[fold.train]) for fold in splits.folds]
    details = Details(
        n_rows=len(codes),
        n_folds=len(folds),
        n_units=len(np.unique(units)),
        split_column=dependence.column,
        balanced=balanced,
        balanced_interval=interval(right, units, truth),
        shuffled_balanced_accuracy=comparison.accuracy(shuffled.predicted, codes, balanced=True),
        previous_label_accuracy=_previous_label_accuracy(dependence, codes, len(truth)),
        untrained_classes=labels[np.unique(np.concatenate(untrained))].tolist(),
        automatic=not table.validation_was_given,
        independent=table.independent,
        sorted_by=tuple(dependence.sorted_by),
        duplicates=tuple(
            (index[row], index[original[row]]) for row in all_rows[original < all_rows]
        ),
        best_single_feature=comparison.best_single_feature(validator, shares, folds),
        **_describe_columns(table, encoder),
    )
    with_sigma2 = main if hasattr(model, "sigma2") else results[comparison.SOFT]
    probabilities = None
    if main.probabilities is not None:
        probabilities = pd.DataFrame(main.probabilities, index[main.tested], labels)
    return Evaluation(
        validation=validation,
        predictions=pd.Series(labels[main.predicted], index[main.tested], name=table.labels.name),
        confusion=scoring.confusion(labels[main.predicted], labels[truth]),
        interval=interval(right, units),
        baseline=float(np.bincount(truth).max() / len(truth)),
        shuffled_accuracy=comparison.accuracy(shuffled.predicted, codes, balanced=False),
        sigma2=with_sigma2.sigma2,
        iid=dependence.iid,
        dropped_columns=table.left_out(Kind.NUMERIC, Kind.CATEGORICAL),
        model=Pipeline([("columns", encoder), ("classifier", classifier)]),
        probabilities=probabilities,
        mistakes=_mistakes(table, main, folds),
        rivals=comparison.compare_models(results, truth, units, balanced),
        weights=shares,
        splits=[(table.positions[f.train], table.positions[f.test]) for f in splits.folds],
        _details=details,
        _sample=_sample(table, x, None if rows_are_independent else splits.units),
        _labels=dict(zip(validator.targets, labels, strict=True)),
    )


def shuffled_interval(
    right: Bools, units: Ints, classes: Ints | None = None
) -> tuple[float, float]:
    """Wilson's 95% confidence interval, for as many independent rows as the tested rows are worth.

    Rows with one code in `units` are duplicates. With `classes`, it is for the balanced accuracy.
    """
    weights = np.ones(len(right)) if classes is None else 1 / np.bincount(classes)[classes]
    weights /= weights.sum()
    n = 1 / np.square(np.bincount(units, weights)).sum() / CROSS_VALIDATION_EFFECT
    p, z = np.average(right, weights=weights), 1.959964
    centre = (p + z**2 / (2 * n)) / (1 + z**2 / n)
    half_width = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    low = centre - half_width if right.any() else 0
    high = 1 if right.all() else centre + half_width
    return float(low), float(high)


def _previous_label_accuracy(dependence: Dependence, codes: Ints, n_tested: int) -> float | None:
    """For a forecast, the accuracy of repeating the label of the row before."""
    if dependence.validation != "forward":
        return None
    in_time = codes[dependence.key.argsort(kind="stable")]
    unchanged = in_time[1:] == in_time[:-1]
    return float(unchanged[-n_tested:].mean())


def _describe_columns(table: LabelledTable, encoder: TableEncoder) -> dict:
    """The fields of `Details` that say what was done to the cells."""
    x = encoder.numbers(table.rows)
    is_outlier = encoder.scaling_.is_outlier(x)
    missing: dict[Hashable, int] = {}
    outliers, like_dates = {}, []
    for j, name in enumerate(encoder.numeric):
        if count := int(np.isnan(x[:, j]).sum()):
            missing[name] = count
        if len(values := x[is_outlier[:, j], j]):
            furthest_first = np.argsort(-np.abs(values - encoder.scaling_.centre[j]))
            outliers[name] = values[furthest_first].tolist()
        if name not in table.keep and looks_like_dates(x[:, j]):
            like_dates.append(name)
    return {
        "numeric": list(encoder.numeric),
        "categorical": list(encoder.categorical),
        "unlabelled": table.unlabelled.to_dict(),
        "missing": missing,
        "outliers": outliers,
        "like_dates": tuple(like_dates),
        "spellings": table.spellings,
        "unread_cells": encoder.unread_cells(table.rows),
    }


def _mistakes(table: LabelledTable, result: HeldOut, folds: list[EncodedFold]) -> pd.DataFrame:
    labels, codes, index = table.classes.labels, table.classes.codes, table.rows.index
    wrong = np.flatnonzero(result.predicted != codes[result.tested])
    predicted, rows = result.predicted[wrong], result.tested[wrong]
    nearest_row = np.zeros(len(codes), dtype=np.int64)
    for each in folds:
        if (misclassified := np.isin(each.fold.test, rows)).any():
            neighbours, _ = nearest(each.x_test[misclassified], each.x_train, 1)
            nearest_row[each.fold.test[misclassified]] = each.fold.train[neighbours[:, 0]]
    p = result.probabilities
    columns = {
        "truth": labels[codes[rows]],
        "predicted": labels[predicted],
        "probability": np.nan if p is None else p[wrong, predicted],
        "nearest_row": list(index[nearest_row[rows]]),
        "nearest_label": labels[codes[nearest_row[rows]]],
    }
    frame = pd.DataFrame(columns, index[rows])
    return frame.sort_values("probability", ascending=False, kind="stable")


def _sample(
    table: LabelledTable, x: Floats, units: Ints | None
) -> tuple[pd.DataFrame, Labels, Ints | None]:
    """Some encoded rows for the explorers, with their labels and units."""
    labels = table.classes.labels[table.classes.codes]
    rows = np.sort(np.random.default_rng(0).permutation(len(x))[:EXPLORED_ROWS])
    all_numeric = not table.columns(Kind.CATEGORICAL)
    names = [f"{name}, standardised" for name in table.features] if all_numeric else None
    frame = pd.DataFrame(x[rows], columns=names)
    return frame, labels[rows], None if units is None else units[rows]
