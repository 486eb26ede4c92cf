"""Soft nearest neighbours as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._core.arrays import Floats, Labels
from ._core.inputs import as_labelled, one_of, positive, require_same_order
from .classify.sigma2_selection import select_sigma2
from .classify.soft import class_log_posterior, soft_near_neigh

__all__ = ["SoftNearestNeighbours"]


class SoftNearestNeighbours(ClassifierMixin, BaseEstimator):
    """One Parzen density per class, joined by Bayes' rule.

    Parameters
    ----------
    sigma2 : float or "loo", default="loo"
        The kernels' variance. "loo" has `fit` choose it by leave-one-out, with `select_sigma2`.

    Attributes
    ----------
    sigma2_ : float
        The variance in use.
    selection_ : Sigma2Selection or None
        What `select_sigma2` found, or None if `sigma2` was a number.
    classes_ : ndarray
        The sorted labels, which are the columns of `predict_proba`.
    """

    def __init__(self, sigma2: float | str = "loo") -> None:
        self.sigma2 = sigma2

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Keep a copy of the training rows, and choose σ² if asked to, leaving out whole `groups`.

        Under metadata routing, ask for them with `set_fit_request(groups=True)`.
        """
        require_same_order(X, y, "X", "y")
        require_same_order(X, groups, "X", "groups")
        X, y = validate_data(self, X, y, copy=True)
        check_classification_targets(y)
        _, classes = as_labelled(X, y)
        if isinstance(self.sigma2, str):
            one_of(self.sigma2, "sigma2, if not a number,", ["loo"])
            selection = select_sigma2(X, y, groups=groups)
            self.sigma2_ = selection.best
        else:
            selection, self.sigma2_ = None, positive(self.sigma2)
        self.selection_, self.classes_ = selection, classes.labels
        self._x, self._codes = X, classes.codes
        return self

    def predict(self, X: Any) -> Labels:
        """The most probable label for each row."""
        queries = self._queries(X)
        return self.classes_[soft_near_neigh(self._x, queries, self._codes, self.sigma2_)]

    def predict_log_proba(self, X: Any) -> Floats:
        """log p(c | x), with a column for each of `classes_`."""
        queries = self._queries(X)
        return class_log_posterior(self._x, queries, self._codes, self.sigma2_)

    def predict_proba(self, X: Any) -> Floats:
        """p(c | x), with a column for each of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def _queries(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "sigma2_")
        return validate_data(self, X, reset=False)
