"""Leaving out groups, given priors and the balanced criterion, against true refits."""

import brute_force as brute
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import brml_nn as nn

pytestmark = pytest.mark.filterwarnings("ignore:The best sigma2")
X, QUERIES, LABELS = brute.clouds(4, n=36)
GROUPS = np.random.default_rng(0).choice(list("pqrst"), 36)
PRIORS = np.array([0.1, 0.6, 0.3])


def refitted(sigma2, priors, groups=GROUPS, labels=LABELS):
    """Each row's log posteriors, from a model that never saw its group."""
    log_p = np.full((len(X), 3), -np.inf)
    for group in set(groups):
        out = groups == group
        seen = np.unique(labels[~out])
        given = None if priors is None else priors[seen]
        log_p[np.ix_(out, seen)] = brute.log_posterior(X[~out], X[out], labels[~out], sigma2, given)
    return log_p


def test_k_by_groups(small_blocks):
    def errors(k, out):
        return np.sum(brute.knn(X[~out], X[out], LABELS[~out], k) != LABELS[out])

    expected = [sum(errors(k, group == GROUPS) for group in "pqrst") for k in (1, 4, 9)]
    result = nn.select_k(X, LABELS, [1, 4, 9], groups=GROUPS)
    assert list(result.errors) == expected
    assert repr(result).startswith("Leave-one-group-out")


@pytest.mark.parametrize("priors", [None, PRIORS])
@pytest.mark.parametrize("groups", [GROUPS, np.arange(36)])
def test_sigma2_by_groups(groups, priors, small_blocks):
    grid = [0.01, 0.4, 3, 1e7]
    log_p = np.array([refitted(sigma2, priors, groups) for sigma2 in grid])
    result = nn.select_sigma2(X, LABELS, grid, groups=groups, priors=priors)
    assert list(result.errors) == list((log_p.argmax(axis=2) != LABELS).sum(axis=1))
    assert_allclose(result.log_loss, -log_p[:, range(36), LABELS].mean(axis=1), rtol=1e-8)


def test_a_class_that_lives_in_one_group_cannot_be_found():
    labels = np.where(GROUPS == "p", 2, LABELS % 2)
    with pytest.warns(UserWarning, match="empties"):
        result = nn.select_sigma2(X, labels, [1], groups=GROUPS, priors=PRIORS)
    log_p = refitted(1, PRIORS, labels=labels)
    assert result.errors[0] == (log_p.argmax(axis=1) != labels).sum()
    assert result.log_loss[0] == pytest.approx(-log_p[range(36), labels][labels < 2].mean())


@pytest.mark.parametrize("priors", [None, PRIORS])
def test_the_balanced_search_finds_the_highest_mean_recall(priors):
    settings = {"criterion": "balanced", "groups": GROUPS, "priors": priors}
    found = nn.select_sigma2(X, LABELS, **settings)
    fine = nn.select_sigma2(X, LABELS, np.geomspace(1e-3, 1e3, 400), **settings)
    guess = refitted(found.best, priors).argmax(axis=1)
    recall = np.mean([np.mean(guess[c == LABELS] == c) for c in range(3)])
    assert recall == pytest.approx(found.balanced_accuracy[found.grid == found.best][0])
    assert recall >= fine.balanced_accuracy.max() - 1e-9
    inside = np.any([(a < fine.grid) & (fine.grid < b) for a, b in found.intervals], axis=0)
    assert (inside == np.isclose(fine.balanced_accuracy, recall)).all()


@pytest.mark.parametrize("sigma2", [1e-3, 1, 1e6])
def test_labels_under_given_priors(sigma2):
    expected = brute.log_posterior(X, QUERIES, LABELS, sigma2, PRIORS).argmax(axis=1)
    assert (nn.soft_near_neigh(X, QUERIES, LABELS, sigma2, priors=PRIORS) == expected).all()


def test_a_dead_heat_under_priors_is_settled_by_the_farther_rows():
    # Each class has half its rows at distance 1, so equal priors leave it to the other halves.
    for others, winner in [([3, 3, 4], "a"), ([4, 4, 3], "b")]:
        x, labels = [1, 1, -1, *others], list("aabaab")
        assert nn.soft_near_neigh(x, [0], labels, 1e-3, priors=[0.5, 0.5])[0] == winner


@pytest.mark.parametrize("select", [nn.select_k, nn.select_sigma2])
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"groups": GROUPS[1:]}, "36 rows but groups has 35"),
        ({"groups": [7] * 36}, "1 group"),
        ({"groups": [None, *GROUPS[1:]]}, "groups has a missing"),
        ({"groups": GROUPS, "exclude": 1}, "not both"),
        ({"groups": pd.Series(GROUPS)[::-1]}, "different orders"),
    ],
)
def test_bad_groups(select, settings, words):
    with pytest.raises(ValueError, match=words):
        select(pd.DataFrame(X), LABELS, **settings)
