import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import brml_nn as nn
from brml_nn import explore
from brml_nn.iid import scenario
from brml_nn.iid.permutations import orderings


def omnibus(x=None, **settings):
    return nn.check_iid(x, statistic="omnibus", **{"permutations": 99} | settings)


@pytest.mark.parametrize(("n", "ks"), [(3, [1]), (12, [1, 3]), (39, [1, 3]), (120, [1, 3, 10, 30])])
def test_it_agrees_with_its_definition(n, ks):
    x = scenario("autoregression", n=n, columns=5) * [1, 10, 100, 0.1, 1]
    nearest = cdist(x, x, "seuclidean").argsort()[:, 1:]
    ds = sorted({int(d) for d in np.geomspace(1, n // 2, 12)})
    counts = np.array(
        [
            [np.sum(np.abs(at[nearest[:, :k]] - at[:, None]) <= d) for k in ks for d in ds]
            for at in orderings(n, 19, 0)
        ]
    )
    z = (counts - counts.mean(axis=0)) / np.maximum(counts.std(axis=0), 1e-9)
    result = omnibus(x, k=2, permutations=19)
    assert_allclose([result.statistic, *result.null], np.abs(z).max(axis=1))
    won = np.abs(z[0]).argmax()
    assert (result.omnibus.k, result.omnibus.gap) == (ks[won // len(ds)], ds[won % len(ds)])
    assert result.omnibus.too_close == (z[0, won] >= 0)


def test_k_sets_only_the_row_scores_even_on_tied_rows():
    x = scenario("tied", 1, n=50)
    few, many = omnibus(x, k=2), omnibus(x, k=40)
    assert (few.k, many.k) == (2, 40)
    assert (few.null == many.null).all()


def test_a_supplied_graph_must_reach_the_largest_k():
    x = scenario("drift", n=60)
    graph = nn.neighbour_graph(x, 10)
    assert omnibus(neighbours=graph).statistic == omnibus(x, metric="euclidean").statistic
    with pytest.raises(ValueError, match="k = 10 are needed"):
        omnibus(neighbours=graph[:, :5], k=5)


def test_rows_that_take_turns_avoid_each_other():
    x = np.tile([0, 10], 100) + np.random.default_rng(0).normal(size=200)
    verdict = repr(omnibus(x))
    assert verdict.startswith("Not IID: alike rows avoid each other")
    assert "sorted" not in verdict


def test_a_change_of_size_is_found_and_cosine_owns_up():
    x = np.random.default_rng(0).normal(100, 1, (200, 4))
    x[100:] += 5
    assert omnibus(x).rejected
    for test in (nn.check_iid, nn.find_change_point):
        call = repr(test(x)).partition("cosine ignores size")[2].removesuffix("does not").strip()
        assert eval(f"nn.{call}").rejected
        assert "ignores size" not in repr(test(x, metric="cosine", permutations=19))


@pytest.mark.slow
def test_the_explorer_reports_the_test():
    result = omnibus(scenario("autoregression", -0.5), permutations=199)
    caption = explore.every_scale().set(name="overcorrection").caption
    assert f"is {result.statistic:.1f}, at k = {result.omnibus.k}, with too few" in caption


@pytest.mark.slow
def test_each_fault_lights_up_where_lesson_08_says():
    explorer = explore.every_scale()
    for name, words in {
        "near-repeats": r"k = 1, with too many gaps of at most 1\.",
        "drift": r"k = 100, with too many gaps of at most \d{2,3}\.",
        "overcorrection": r"too few gaps of at most 1\.",
        "iid": "no evidence",
    }.items():
        assert re.search(words, explorer.set(name=name).caption), explorer.caption
