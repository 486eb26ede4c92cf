"""The estimator, by scikit-learn's own checks and against the functions that it wraps."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.datasets import load_wine
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    LeaveOneOut,
    cross_val_score,
    cross_validate,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import brml_nn as nn
from brml_nn.sklearn import SoftNearestNeighbours

X, Y = load_wine(return_X_y=True)
Z = StandardScaler().fit_transform(X)


# Several checks use rounded or repeated rows, of which leave-one-out rightly warns.
@pytest.mark.filterwarnings("ignore:.*exact duplicates", "ignore:Leaving out empties")
@pytest.mark.slow
@parametrize_with_checks([SoftNearestNeighbours(), SoftNearestNeighbours(sigma2=1.0)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_column_names_are_remembered():
    check_dataframe_column_names_consistency("SoftNearestNeighbours", SoftNearestNeighbours())


def test_it_gives_what_the_functions_give():
    names = np.array(["c", "a", "b"])[Y]
    model = pickle.loads(pickle.dumps(SoftNearestNeighbours().fit(Z[::2], names[::2])))
    best = nn.select_sigma2(Z[::2], names[::2]).best
    assert model.sigma2_ == model.selection_.best == best
    arguments = (Z[::2], Z[1::2], names[::2], best)
    np.testing.assert_array_equal(model.predict(Z[1::2]), nn.soft_near_neigh(*arguments))
    np.testing.assert_allclose(model.predict_log_proba(Z[1::2]), nn.class_log_posterior(*arguments))


def test_a_grid_search_by_true_refits_counts_the_same_errors():
    grid, z, y = [0.1, 3.0, 30.0], Z[::4], Y[::4]
    search = GridSearchCV(SoftNearestNeighbours(), {"sigma2": grid}, cv=LeaveOneOut()).fit(z, y)
    refits = len(y) * (1 - search.cv_results_["mean_test_score"])
    np.testing.assert_allclose(refits, nn.select_sigma2(z, y, [1e-3, *grid]).errors[1:], atol=1e-9)


def test_scaling_in_a_pipeline_helps_on_columns_of_mixed_units():
    pipeline = make_pipeline(StandardScaler(), SoftNearestNeighbours())
    frame = pd.DataFrame(X).add_prefix("column ")
    assert cross_val_score(pipeline, frame, Y).mean() > 0.93
    assert cross_val_score(SoftNearestNeighbours(), frame, Y).mean() < 0.8


def test_bytes_do_not_wrap_around_and_later_edits_do_not_reach_the_model():
    x = np.array([[16], [5]], dtype=np.uint8)
    model = SoftNearestNeighbours(1.0).fit(x, ["far", "near"])
    x[0] = 0
    assert model.predict(np.zeros((1, 1), dtype=np.uint8)) == ["near"]


@pytest.mark.parametrize("sigma2", ["auto", 0, -1.0, np.nan, None, [1.0]])
def test_a_bad_sigma2_is_refused_by_fit(sigma2):
    with pytest.raises(ValueError, match="sigma2"):
        SoftNearestNeighbours(sigma2).fit(Z, Y)


@pytest.mark.slow
def test_groups_reach_the_choice_of_sigma2_through_a_pipeline():
    groups, folds = np.arange(len(Y)) % 9, GroupKFold(3)
    with config_context(enable_metadata_routing=True):
        model = make_pipeline(
            StandardScaler(), SoftNearestNeighbours().set_fit_request(groups=True)
        )
        run = cross_validate(
            model, X, Y, cv=folds, params={"groups": groups}, return_estimator=True
        )
    train, _ = next(folds.split(X, Y, groups))
    z = StandardScaler().fit_transform(X[train])
    by_group = nn.select_sigma2(z, Y[train], groups=groups[train]).best
    assert run["estimator"][0][-1].sigma2_ == by_group != nn.select_sigma2(z, Y[train]).best
