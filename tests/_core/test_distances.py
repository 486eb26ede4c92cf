import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import brml_nn as nn
from brml_nn._core.distances import squared_distances

rng = np.random.default_rng(0)
NOISE = rng.normal(size=(60, 9))
HARD = {
    "far from the origin": NOISE + 1.7e9,
    "two distant clusters": NOISE + 1e9 * (np.arange(60) % 2)[:, None],
    "one outlier": np.vstack([NOISE, np.full(9, 1e15)]),
    "near-duplicates": np.vstack([NOISE, NOISE + 1e-9]),
    "huge whole numbers": np.rint(NOISE) + 2.0**45 * (np.arange(60) % 3)[:, None],
    "enormous": NOISE * 1e99,
    "minute": NOISE * 1e-99,
}


@pytest.mark.parametrize("name", HARD)
def test_no_cancellation(name):
    x = HARD[name]
    assert_allclose(squared_distances(x[::2], x), cdist(x[::2], x, "sqeuclidean"), rtol=1e-10)


@pytest.mark.parametrize("top", [2, 256, 290, 500, 2**16, 2**20])
def test_whole_numbers_are_exact_on_both_sides_of_float32s_limit(top):
    x = (top - 1) * np.random.default_rng(top).integers(0, 2, (40, 784))
    expected = ((x[:, None] - x) ** 2).sum(axis=2)
    assert_array_equal(squared_distances(x.astype(float), x.astype(float)), expected)


@pytest.mark.slow
def test_memory_does_not_hold_all_pairs():
    x = np.random.default_rng(1).normal(size=(8000, 8))
    labels = (x[:, 0] > 0).astype(int)
    tracemalloc.start()
    nn.select_sigma2(x, labels, [0.3])
    nn.select_k(x, labels, [3])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(x) ** 2 * 8 / 4
