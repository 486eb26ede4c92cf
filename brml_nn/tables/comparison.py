"""What else achieves on the same folds: other models, and one feature alone."""

from collections.abc import Hashable

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from .. import scoring
from .._core.arrays import Ints
from ..sklearn import SoftNearestNeighbours
from .cross_validation import CrossValidator, EncodedFold, HeldOut

SOFT, LEARNED, FOREST = "soft nearest neighbours", "learned distance", "random forest"
MODELS: dict[str, BaseEstimator] = {
    SOFT: SoftNearestNeighbours(),
    LEARNED: SoftNearestNeighbours(weights="learn"),
    "logistic regression": LogisticRegression(max_iter=1000),
    FOREST: RandomForestClassifier(),
}
# Rows × classes. Every node of every tree holds a number for each class, so that a forest of this
# size takes about half a gigabyte.
MAX_FOREST_SIZE = 1_000_000


def comparison_models(n_rows: int, n_classes: int) -> dict[str, BaseEstimator]:
    too_large = [FOREST] if n_rows * n_classes > MAX_FOREST_SIZE else []
    return {name: model for name, model in MODELS.items() if name not in too_large}


def accuracy(predicted: Ints, truth: Ints, balanced: bool) -> float:
    right = predicted == truth
    return float(pd.Series(right).groupby(truth).mean().mean() if balanced else right.mean())


def compare_models(
    results: dict[str, HeldOut], truth: Ints, units: Ints, balanced: bool
) -> pd.DataFrame:
    """A row for each model. The p-value is for its difference from the first model.

    A comparison model that was not run gets NaN.
    """
    first = next(iter(results.values())).predicted
    groups = units if len(set(units)) < len(units) else None
    rows = {}
    for name, result in results.items():
        test = scoring.compare(result.predicted, first, truth, groups=groups, balanced=balanced)
        rows[name] = {
            "accuracy": accuracy(result.predicted, truth, balanced=False),
            "balanced_accuracy": accuracy(result.predicted, truth, balanced=True),
            "p_value": test.p_value,
        }
    names = pd.Index([*(rows | MODELS)], name="model")
    return pd.DataFrame.from_dict(rows, orient="index").reindex(names)


def feature_shares(
    features: list[Hashable], learned: HeldOut, folds: list[EncodedFold]
) -> pd.Series:
    """Each feature's share of the mean squared learned distance, averaged over the folds."""
    totals = dict.fromkeys(features, 0.0)
    for weights, fold in zip(learned.weights, folds, strict=True):
        terms = weights * fold.x_train.var(axis=0)
        for name, share in zip(fold.sources, terms / (terms.sum() or 1), strict=True):
            totals[name] += share
    shares = pd.Series(totals, name="share of the distance")
    return (shares / (shares.sum() or 1)).sort_values(ascending=False, kind="stable")


def best_single_feature(
    validator: CrossValidator, shares: pd.Series, folds: list[EncodedFold]
) -> tuple[Hashable, float] | None:
    """The better for a small tree of the two features with most share, and its accuracy."""
    if len(shares) < 2:
        return None
    accuracies = {}
    tree = DecisionTreeClassifier(max_leaf_nodes=2 * len(validator.targets))
    for name in shares.index[:2]:
        (result,) = validator.run([tree], [fold.only(name) for fold in folds])
        truth = validator.codes[result.tested]
        accuracies[name] = accuracy(result.predicted, truth, validator.balanced)
    return max(accuracies.items(), key=lambda item: item[1])
