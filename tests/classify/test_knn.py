import warnings
from itertools import permutations

import brute_force as brute
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import brml_nn as nn

seeds = st.integers(0, 10**6)


@given(seeds, st.sampled_from([1, 3, 6, 20]), st.integers(1, 9))
def test_agrees_with_brute_force(seed, d, k):
    x, queries, labels = brute.clouds(seed, d=d)
    assert_array_equal(nn.near_neigh(x, queries, labels, k), brute.knn(x, queries, labels, k))


@pytest.mark.filterwarnings("ignore:Ties in distance")
@given(seeds, st.sampled_from([2, 6]), st.integers(1, 9), st.sampled_from([0, 0.3, 1.7e9 + 0.25]))
def test_ties_in_distance_and_vote_follow_the_rules(seed, d, k, offset):
    x, queries, labels = brute.clouds(seed, d=d)
    step = 0.1 if offset == 0.3 else 1
    x, queries = np.rint(x) * step + offset, np.rint(queries) * step + offset
    assert_array_equal(nn.near_neigh(x, queries, labels, k), brute.knn(x, queries, labels, k))


@pytest.mark.parametrize("exclude", [0, 1, 5])
def test_leave_one_out_is_a_true_refit(exclude, small_blocks):
    x, _, labels = brute.clouds(1, n=40)
    grid = [7, 1, 2, 4]
    expected = [
        sum(
            brute.knn(a, q, y, k)[0] != truth for a, q, y, truth in brute.refits(x, labels, exclude)
        )
        for k in grid
    ]
    result = nn.select_k(x, labels, grid, exclude=exclude)
    assert list(result.grid) == grid
    assert list(result.errors) == expected
    assert result.best == min(zip(expected, grid, strict=True))[1]


def test_rows_are_left_out_by_index_not_by_zero_distance():
    x, labels = np.zeros((12, 3)), np.array([0] + [1] * 11)
    with pytest.warns(UserWarning, match="duplicates"), pytest.warns(UserWarning, match="empties"):
        # Row 0 consults row 1, and every other row consults row 0.
        assert list(nn.select_k(x, labels, [1, 10]).errors) == [12, 1]


@given(seeds, st.integers(1, 4))
def test_a_warning_comes_just_when_the_order_of_tied_rows_decides_the_vote(seed, k):
    rng = np.random.default_rng(seed)
    x, labels = rng.integers(-2, 3, size=(5, 1)), rng.permutation([0, 0, 1, 1, 2])
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        nn.near_neigh(x, [0], labels, k)
    orders = map(list, permutations(range(5)))
    possible = {brute.knn(x[order], [[0]], labels[order], k)[0] for order in orders}
    kth, following = np.sort(abs(x[:, 0]))[[k - 1, k]]
    assert bool(said) == (len(possible) > 1 and kth == following)


def test_the_earlier_rows_still_win_a_tie():
    with pytest.warns(UserWarning, match="Ties in distance decide 1 of the 1 votes"):
        assert nn.near_neigh(np.repeat([0, 1], 20), [0], np.tile([0] * 5 + [1] * 15, 2), 5) == 0


def test_exercise_14_1(digits):
    result = nn.select_k(digits.x_train, digits.y_train)
    assert list(result.errors[:10]) == [22, 22, 16, 16, 19, 17, 18, 18, 21, 16]
    assert result.best == 3
    assert (
        np.sum(nn.near_neigh(digits.x_train, digits.x_test, digits.y_train, 3) != digits.y_test)
        == 7
    )
