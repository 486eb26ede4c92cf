"""The textbook formulas and the toy data."""

import brute_force as brute
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.special import logsumexp

from brml_nn import textbook, toy


def test_textbook_formulas_agree_with_brute_force():
    x, queries, labels = brute.clouds(0)
    r2 = textbook.squared_distances(queries, x)
    assert [textbook.k_nearest_vote(row, labels, 4) for row in r2] == list(
        brute.knn(x, queries, labels, 4)
    )
    expected = np.exp(brute.log_posterior(x, queries, labels, 2)[:, 1])
    assert_allclose(textbook.naive_posterior(r2, labels == 1, 2), expected)
    assert textbook.log_sum_exp(-1e3 * r2[0]) == pytest.approx(logsumexp(-1e3 * r2[0]))
    errors = textbook.leave_one_out_errors(textbook.squared_distances(x, x), labels, 2)
    assert errors == brute.leave_one_out(x, labels, 2)[0]
    held_out = [brute.log_density(q, rest, 2) for rest, q, _, _ in brute.refits(x, labels)]
    assert textbook.mean_log_likelihood(x, 2, True) == pytest.approx(np.mean(held_out))
    assert textbook.mean_log_likelihood(x, 2, False) == pytest.approx(
        brute.log_density(x, x, 2).mean()
    )


def test_the_toy_sample_comes_from_its_density():
    sample = toy.two_humps(20_000)
    for cut in (-2, 0, 2, 9):
        assert np.mean(sample < cut) == pytest.approx(
            quad(toy.two_humps_density, -9, cut)[0], abs=0.01
        )
