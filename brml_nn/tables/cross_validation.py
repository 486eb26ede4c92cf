"""Fit classifiers in every fold, and collect what they predict for the held-out rows."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.dummy import DummyClassifier
from sklearn.utils.validation import has_fit_parameter

from .._core.arrays import Floats, Ints
from .._core.inputs import Classes
from .._core.threads import in_threads
from ..sklearn import SoftNearestNeighbours
from .labelled_table import LabelledTable
from .splits import Fold


@dataclass(frozen=True)
class EncodedFold:
    """A fold's rows, encoded by an encoder that was fitted to its training rows alone."""

    fold: Fold
    sources: list[Hashable]  # the feature behind each encoded column
    x_train: Floats
    x_test: Floats

    def only(self, feature: Hashable) -> "EncodedFold":
        columns = [source == feature for source in self.sources]
        sources = [feature] * sum(columns)
        return EncodedFold(self.fold, sources, self.x_train[:, columns], self.x_test[:, columns])


@dataclass(frozen=True)
class HeldOut:
    """One model's results. `tested` lists row numbers in order, and the next two follow it.

    predicted : class codes
    probabilities : a column for each class, or None if they were not wanted or the model has none
    sigma2, weights : what each fold's classifier chose, if it is soft nearest neighbours
    """

    tested: Ints
    predicted: Ints
    probabilities: Floats | None
    sigma2: list[float]
    weights: list[Floats]


def encode_folds(table: LabelledTable, folds: list[Fold]) -> list[EncodedFold]:
    encoded = []
    for fold in folds:
        encoder = table.encoder()
        x_train = encoder.fit_transform(table.rows.iloc[fold.train])
        x_test = encoder.transform(table.rows.iloc[fold.test])
        encoded.append(EncodedFold(fold, encoder.sources_, x_train, x_test))
    return encoded


class CrossValidator:
    """Fits classifiers to a table's rows. `targets` are its classes, as scikit-learn takes them."""

    def __init__(self, classes: Classes, balanced: bool, seed: int) -> None:
        self.codes, self.balanced, self.seed = classes.codes, balanced, seed
        labels = classes.labels
        whole = labels.dtype.kind in "biu" or (labels.dtype.kind == "f" and not (labels % 1).any())
        self.targets = labels if whole else np.array([str(c) for c in labels], dtype=object)

    def run(self, models: list[BaseEstimator], folds: list[EncodedFold]) -> list[HeldOut]:
        """Each model's results. Only the first model is asked for probabilities."""

        def fit_and_predict(task: tuple[BaseEstimator, EncodedFold]) -> tuple:
            model, each = task
            fitted = self.fit(model, each.x_train, each.fold)
            wanted = model is models[0] and hasattr(model, "predict_proba")
            predicted, p = self._predict(fitted, each.x_test, wanted)
            # The classifier itself is let go, since a forest can take hundreds of megabytes.
            return predicted, p, getattr(fitted, "sigma2_", np.inf), getattr(fitted, "weights_", 0)

        outcomes = in_threads(fit_and_predict, list(product(models, folds)), "Cross-validation")
        tested = np.concatenate([each.fold.test for each in folds])
        order, results = tested.argsort(), []
        for start in range(0, len(outcomes), len(folds)):
            predicted, p, sigma2, weights = zip(*outcomes[start : start + len(folds)], strict=True)
            all_predicted = np.hstack(predicted)[order]
            all_p = None if p[0] is None else np.vstack(p)[order]
            results.append(HeldOut(tested[order], all_predicted, all_p, [*sigma2], [*weights]))
        return results

    def fit(self, model: BaseEstimator, x: Floats, fold: Fold) -> BaseEstimator:
        """A copy of the model, fitted to `x`, which holds the fold's training rows."""
        y = self.targets[self.codes[fold.train]]
        nothing_to_learn = len(set(y)) == 1 or not np.ptp(x, axis=0).any()
        classifier = DummyClassifier() if nothing_to_learn else self._configure(model)
        x = x.copy()  # the models share it, and one may work in place
        if has_fit_parameter(classifier, "groups") and np.ptp(fold.tuning_groups) > 0:
            classifier.fit(x, y, groups=fold.tuning_groups)
        else:
            classifier.fit(x, y)
        return classifier

    def _configure(self, model: BaseEstimator) -> BaseEstimator:
        """A copy of the model, in which what it leaves unset follows the seed and `balanced`."""
        defaults: dict[str, object] = {"random_state": self.seed}
        if self.balanced:
            defaults["class_weight"] = "balanced"
        if self.balanced and isinstance(model, SoftNearestNeighbours):
            defaults["priors"] = "equal"
        settings = {}
        for key, value in model.get_params().items():
            parameter = key.split("__")[-1]  # a pipeline's are named step__parameter
            if value is None and parameter in defaults:
                settings[key] = defaults[parameter]
        return clone(model).set_params(**settings)

    def _predict(
        self, classifier: BaseEstimator, x: Floats, probabilities: bool
    ) -> tuple[Ints, Floats | None]:
        to_codes = pd.Index(self.targets).get_indexer
        if not probabilities:
            return to_codes(classifier.predict(x.copy())), None
        p = np.zeros((len(x), len(self.targets)))
        p[:, to_codes(classifier.classes_)] = classifier.predict_proba(x.copy())
        predicted = p.argmax(axis=1)
        # Our classifier predicts its most probable class, so only ties need the distances again.
        ask_again = np.ones(len(x), dtype=bool)
        if isinstance(classifier, SoftNearestNeighbours):
            ask_again = np.isclose(p, p.max(axis=1, keepdims=True)).sum(axis=1) > 1
        if ask_again.any():
            predicted[ask_again] = to_codes(classifier.predict(x[ask_again]))
        return predicted, p


def check_classifier(model: object) -> None:
    if isinstance(model, type) or not hasattr(model, "fit") or not is_classifier(model):
        raise ValueError(
            "model must be a scikit-learn classifier, such as LogisticRegression(), not "
            f"{model!r:.60}."
        )
