"""The numbers in the captions of lessons 10 and 11, computed another way."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import brml_nn as nn
from brml_nn import beyond, explore
from brml_nn.explore.lesson10 import either_side
from brml_nn.explore.lesson11 import unequal_classes

X, Y, _, _ = nn.load_nndata()

pytestmark = pytest.mark.slow


def test_feature_scale():
    (x, y), explorer, errors = either_side(), explore.feature_scale(), {}
    for scale in (0.01, 1, 100):
        d2 = cdist(x * [1, scale], x * [1, scale], "sqeuclidean")
        share = 1 - cdist(x[:, :1], x[:, :1], "sqeuclidean").mean() / d2.mean()
        np.fill_diagonal(d2, np.inf)
        errors[scale] = (y[d2.argmin(axis=1)] != y).sum()
        caption = explorer.set(scale=scale).caption
        assert f"supplies {share:.2%}" in caption
        assert f"errors: {errors[scale]} of" in caption
    assert 3 * errors[1] < min(errors[0.01], errors[100])


def test_pca_components():
    pca = PCA(7, svd_solver="covariance_eigh")
    model, folds = make_pipeline(pca, KNeighborsClassifier(1)), PredefinedSplit(np.arange(1200) % 5)
    errors = (cross_val_predict(model, X, Y, cv=folds) != Y).sum()
    on_pixels = (cross_val_predict(KNeighborsClassifier(1), X, Y, cv=folds) != Y).sum()
    caption = explore.pca_components().set(components=7).caption
    assert f"explains {pca.fit(X).explained_variance_ratio_.sum():.0%}" in caption
    assert f"{errors} held-out errors, against {on_pixels} on" in caption


def test_one_centre_per_class_is_the_nearest_mean():
    out = np.arange(1200) % 3 == 0
    means = [X[~out & (digit == Y)].mean(axis=0) for digit in (5, 9)]
    errors = (np.array([5, 9])[cdist(X[out], means).argmin(axis=1)] != Y[out]).sum()
    caption = explore.centres_per_class().set(centres=1).caption
    assert f"misclassify {errors} of the 400" in caption


@pytest.mark.parametrize(("distance", "broad"), [(1, False), (4.5, True), (10, True), (10, False)])
def test_far_from_the_data(distance, broad):
    (x, y), query, weight = unequal_classes(), distance * np.array([0.8, -0.6]), 0.01 * broad
    mixture = beyond.fit_mixture(x, y, 3, 0.4)
    wide = multivariate_normal([0, 0], 0.4 + x.var()).pdf(query)
    parts = zip(mixture.centres, mixture.weights, strict=True)
    narrow = np.array([multivariate_normal(query, 0.4).pdf(mu) @ w for mu, w in parts])
    joint = ((1 - weight) * narrow + weight * wide) * [40, 20]
    caption = explore.far_from_the_data().set(distance=distance, broad=broad).caption
    assert f"class 1 is {joint[1] / joint.sum():.4f}." in caption
