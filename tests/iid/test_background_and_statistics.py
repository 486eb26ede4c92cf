"""The closed forms against enumeration, and each statistic against its definition."""

from itertools import combinations

import numpy as np
import pytest
from scipy.integrate import trapezoid
from scipy.stats import ks_2samp, norm

import brml_nn as nn
from brml_nn.iid import scenario
from brml_nn.iid.pairs import Pairs
from brml_nn.iid.permutations import orderings
from brml_nn.iid.randomness import for_orderings
from brml_nn.iid.statistics import gap_counts


def share_up_to(gaps, n):
    return np.array([np.mean(np.ravel(gaps) <= d) for d in range(n)])


def gaps_of(graph, position=None):
    position = np.arange(len(graph)) if position is None else position
    return np.abs(position[graph] - position[:, None])


@pytest.mark.parametrize("n", range(2, 61))
def test_both_backgrounds_equal_enumeration(n):
    pairs = [j - i for i, j in combinations(range(n), 2)]
    assert nn.background_cdf(n) == pytest.approx(share_up_to(pairs, n), abs=1e-15)
    rows = np.array([nn.background_cdf(n, row=i) for i in range(n)])
    counted = [share_up_to([abs(i - j) for j in range(n) if j != i], n) for i in range(n)]
    np.testing.assert_allclose(rows, counted, atol=1e-15)
    np.testing.assert_allclose(rows.mean(axis=0), nn.background_cdf(n), atol=1e-14)


def test_a_narrow_integer_for_n_does_not_overflow():
    assert nn.background_cdf(np.uint8(200)).tolist() == nn.background_cdf(200).tolist()
    assert nn.background_cdf(np.int32(100_000))[-1] == 1


@pytest.mark.parametrize("seed", range(5))
def test_ks_statistic_equals_scipys(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(12, size=40), rng.binomial(11, 0.4, size=70)
    counts_a, counts_b = np.bincount(a, minlength=12), np.bincount(b, minlength=12)
    expected = pytest.approx(ks_2samp(a, b, method="asymp").statistic)
    assert nn.ks_statistic(counts_a, counts_b) == expected
    assert nn.ks_statistic((counts_a / 40).tolist(), counts_b.astype(np.uint8)) == expected


@pytest.mark.parametrize(("n", "k"), [(2, 1), (7, 2), (40, 5), (90, 30)])
def test_each_statistic_equals_its_definition_for_every_ordering(n, k):
    graph = nn.neighbour_graph(scenario("drift", n=n), k)
    background = nn.background_cdf(n)
    gaps = [gaps_of(graph, position) for position in orderings(n, 30, 0)]
    excess = np.array([share_up_to(g, n) - background for g in gaps])
    in_order = [np.append(np.sort(g.ravel()), n - 1) for g in gaps]
    scaled = [
        excess[:, d] / excess[:, d].std()
        for d in {int(d) for d in np.geomspace(1, n // 2, 12)}
        if np.ptp(excess[:, d])
    ]
    expected = {
        "ks": np.abs(excess).max(axis=1),
        "cleanlab": [
            np.abs(np.arange(n * k + 1) / (n * k) - background[g]).max() for g in in_order
        ],
        "multiscale": np.max(scaled, axis=0) if scaled else np.zeros(31),
    }
    for name, values in expected.items():
        result = nn.check_iid(neighbours=graph, k=k, permutations=30, statistic=name)
        np.testing.assert_allclose([result.statistic, *result.null], values, atol=1e-12)


@pytest.mark.parametrize(("n", "k"), [(2, 1), (9, 3), (40, 10)])
def test_scores_equal_areas_by_quadrature(n, k):
    result = nn.check_iid(scenario("block", n=n), k=k, statistic="ks", permutations=1)
    for i, gaps in enumerate(gaps_of(result.neighbours)):
        cuts, own = [0, *sorted(gaps), n - 1], nn.background_cdf(n, i)
        pieces = [own[cuts[m] : cuts[m + 1] + 1] - m / k for m in range(k + 1)]
        area = sum(abs(trapezoid(piece)) for piece in pieces)
        assert result.scores[i] == pytest.approx(1 - np.tanh(area / max(i, n - i)))


@pytest.mark.parametrize(("n", "k"), [(2, 1), (30, 1), (30, 7), (30, 29)])
def test_counts_over_pairs_equal_counts_over_edges(n, k):
    graph = nn.neighbour_graph(np.random.default_rng(0).normal(size=(n, 2)), k)
    pairs = Pairs(graph)
    for position in orderings(n, 10, 0):
        assert (pairs.gap_counts(position) == gap_counts(graph, position)).all()
        crossings = [((position[graph] < t) != (position[:, None] < t)).sum() for t in range(n)]
        assert pairs.crossings(position).tolist() == crossings


@pytest.mark.parametrize("permutations", [1, 8, 9, 30])
def test_the_orderings_are_those_of_one_shuffle_after_another(permutations):
    rng = for_orderings(3)
    expected = [np.arange(50), *(rng.permutation(50) for _ in range(permutations))]
    np.testing.assert_array_equal(list(orderings(50, permutations, 3)), expected)


def assert_values(x, ks, cleanlab, row, score):
    result = nn.check_iid(x, statistic="ks", permutations=99)
    assert result.statistic == pytest.approx(ks, abs=1e-10)
    assert result.scores[row] == pytest.approx(score, abs=1e-8)
    assert result.flagged_row == row
    theirs = nn.check_iid(x, permutations=1, statistic="cleanlab")
    assert theirs.statistic == pytest.approx(cleanlab, abs=1e-10)


def test_values_from_cleanlab_2_9_on_a_line():
    with pytest.warns(UserWarning, match="column 0"):
        assert_values(np.arange(50), 0.7481632653, 0.7461632653, 46, 0.62145647)


def test_values_from_cleanlab_2_9_on_the_digits():
    assert_values(nn.load_nndata().x_train, 0.3272048930, 0.3271215596, 1127, 0.59274119)


def test_a_complete_graph_is_the_background():
    x = scenario("iid", n=11)
    for name, value in [("ks", 0), ("cleanlab", 2 / 11), ("multiscale", 0)]:
        result = nn.check_iid(x, statistic=name, permutations=19)
        assert result.statistic == pytest.approx(value, abs=1e-14)
        assert result.p_value == 1
        assert np.isnan(result.smoothed_p_value)
    assert nn.find_change_point(x, permutations=19).p_value == 1


def test_the_smoothed_p_value_is_a_kernel_estimates_tail():
    result = nn.check_iid(scenario("iid", n=80), statistic="ks", permutations=25)
    width = result.null.std(ddof=1) * 25 ** (-1 / 5)  # Scott's rule
    tail = norm.sf(result.statistic, result.null, width).mean()
    assert result.smoothed_p_value == pytest.approx(tail)
