"""Binned sums, trees, threads and bounded tables change no result."""

import signal
import threading
import time
import tracemalloc

import brute_force as brute
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

import brml_nn as nn
from brml_nn import beyond, textbook
from brml_nn._core import neighbours, threads
from brml_nn._core.inputs import as_classes
from brml_nn.classify import sigma2_search, voters
from brml_nn.classify.binned_sums import BinnedSums
from brml_nn.classify.class_distances import DistancesByClass
from brml_nn.classify.interpolation import losses_between, wrong_between

pytestmark = pytest.mark.filterwarnings("ignore:The best sigma2")
FORMS = {
    "plain": lambda x: x,
    "tied": np.rint,
    "tiny": lambda x: 1e-60 * x,
    "outlier": lambda x: np.vstack([x[1:], 1e25 + x[:1]]),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("settings", [{}, {"criterion": "log_loss", "priors": [0.2, 0.3, 0.5]}])
def test_binned_sums_change_no_prediction(form, settings, monkeypatch):
    x, _, labels = brute.clouds(1, n=40, d=5)
    full = nn.select_sigma2(form(x), labels, **settings)
    monkeypatch.setattr(sigma2_search, "FEW_ROWS", 0)
    binned = nn.select_sigma2(form(x), labels, **settings)
    assert_array_equal(binned.errors, full.errors)
    assert_allclose(binned.intervals, full.intervals, rtol=1e-10)
    assert binned.best == pytest.approx(full.best, rel=1e-10)
    assert_allclose(binned.log_loss, full.log_loss, rtol=5e-7)


def test_a_prediction_too_close_for_the_bins_is_settled_in_full(monkeypatch):
    x, _, labels = brute.clouds(2, n=40, d=5)
    ends = [end for end in np.ravel(nn.select_sigma2(x, labels).intervals) if 0 < end < np.inf]
    grid = np.outer(ends, 1 + np.array([-1e-8, -1e-9, 1e-9, 1e-8])).ravel()
    monkeypatch.setattr(sigma2_search, "FEW_ROWS", 0)
    expected = [brute.leave_one_out(x, labels, sigma2)[0] for sigma2 in grid[:4]]
    assert list(nn.select_sigma2(x, labels, grid).errors[:4]) == expected
    assert expected[1] != expected[2]


@pytest.mark.parametrize("terms", [sigma2_search.TERMS, sigma2_search.PRECISE_TERMS])
@pytest.mark.parametrize("n", [2, 30, 20_000])
def test_binned_sums_keep_within_their_bound_when_all_rows_share_a_distance(n, terms):
    # The worst case: no errors cancel, and the far rows together outweigh the nearest.
    grid, far = np.geomspace(1e-3, 1e4, 60), np.linspace(1, 2, 33)[:, None]
    r2 = np.hstack([0 * far, np.repeat(far, n - 1, axis=1), np.inf * far])
    binned = BinnedSums(grid, terms)
    sums = binned(r2, np.ones_like(r2), np.zeros(r2.shape, np.int32), 2.0)[:, 0]
    error = np.abs(sums / (1 + (n - 1) * np.exp(-far / grid / 2)) - 1)
    assert (error <= binned.error(2.0, n) + sigma2_search.ROUNDING / 2).all()
    assert error.max() < (2e-5 if terms == sigma2_search.TERMS else 2e-11)


@pytest.mark.parametrize("seed", range(24))
def test_pooling_classes_changes_no_prediction(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    count = [3, 7, 20, 45][seed % 4]
    labels = np.append(np.arange(count), rng.choice(count, 70, p=rng.dirichlet(np.ones(count))))
    x = rng.normal(size=(count, 5))[labels] * (seed % 3) + rng.normal(size=(len(labels), 5))
    x = np.sign(x) if seed % 5 < 2 else x
    uneven = np.append(0, rng.dirichlet(np.full(count - 1, 0.3)))
    priors = [None, np.full(count, 1 / count), uneven][seed // 8]
    exclude = [0, 2, rng.integers(4, size=len(x))][rng.integers(3)]
    loo = sigma2_search.LeaveOneOut(x, as_classes(labels, "labels"), exclude, priors)
    grid = np.array([1e-300, *np.geomspace(0.01, 1e3, 16), 1e12])
    monkeypatch.setattr(sigma2_search, "FEW_ROWS", 1000)
    full = loo.sweep(grid)
    monkeypatch.setattr(sigma2_search, "FEW_ROWS", 0)
    for precise, tolerance in [(False, 1e-6), (True, 1e-11)]:
        binned = loo.sweep(grid, precise)
        assert_array_equal(binned.wrong, full.wrong)
        assert_allclose(binned.log_loss, full.log_loss, rtol=tolerance)


@pytest.mark.parametrize("seed", range(12))
def test_interpolating_a_scan_agrees_with_the_plain_formula(seed):
    rng = np.random.default_rng(seed)
    count, d = [2, 3, 12][seed % 3], [1, 4, 60, 300][seed % 4]
    labels = np.arange(120) % count
    x = rng.normal(size=(count, d))[labels] * 2 / d**0.5 + rng.normal(size=(120, d))
    loo = sigma2_search.LeaveOneOut(x, as_classes(labels, "labels"))
    scan = loo.sweep(np.geomspace(1e-4, 1e4, 80))
    r2 = cdist(x, x, "sqeuclidean") + np.diag(np.full(120, np.inf))
    for sigma2 in 10 ** rng.uniform(-5, 5, 15):  # a few are beyond the scan
        scores = np.array([logsumexp(-r2[labels == c] / sigma2 / 2, axis=0) for c in range(count)])
        loss = np.mean(logsumexp(scores, axis=0) - scores[labels, np.arange(120)])
        assert_array_equal(wrong_between(loo, scan, sigma2), scores.argmax(axis=0) != labels)
        assert losses_between(loo, scan, np.array([sigma2])).mean() == pytest.approx(loss, rel=1e-4)


def test_the_search_needs_most_rows_distances_only_once(monkeypatch):
    rng = np.random.default_rng(1)
    labels = rng.integers(3, size=1500)
    x = rng.normal(size=(3, 8))[labels] * 0.7 + rng.normal(size=(1500, 8))
    computed, compute = [], DistancesByClass.__getitem__

    def counting(self, rows):
        computed.append(len(rows))
        return compute(self, rows)

    monkeypatch.setattr(DistancesByClass, "__getitem__", counting)
    nn.select_sigma2(x, labels)
    assert len(x) <= sum(computed) < 1.5 * len(x)


@pytest.mark.parametrize("decimals", [1, 2, 9])
@pytest.mark.parametrize("exclude", [None, 0, 2, np.arange(1600) // 3])
def test_a_tree_finds_the_same_neighbours_and_ties(decimals, exclude, small_blocks):
    x, row = np.random.default_rng(0).normal(size=(1600, 1)).round(decimals + 1), np.arange(1600)
    r2 = cdist(x, x, "sqeuclidean")
    if isinstance(exclude, np.ndarray):
        r2[exclude[:, None] == exclude] = np.inf
    elif exclude is not None:
        r2[np.abs(row[:, None] - row) <= exclude] = np.inf
    found = neighbours.search(x, x, 3, exclude, lambda batch: batch)
    expected = r2.argsort(axis=1, kind="stable")[:, :3]
    assert_array_equal(np.concatenate([batch.rows for batch in found]), expected)
    ties = np.sum(r2 <= r2[row, expected[:, -1], None]) - expected.size
    assert sum(len(batch.tied_row) for batch in found) == ties


@pytest.mark.parametrize("k", [1, 4, 30])
@pytest.mark.parametrize("d", [2, 7, 40])
@pytest.mark.parametrize("period", [1, 2, 70, 75])
def test_the_nearest_rows_are_those_of_a_full_sort(k, d, period):
    # Rows that repeat with a period put a query's neighbours into few piles, and a row's group
    # empties whole piles.
    rng = np.random.default_rng(k)
    row = np.arange(2250)
    x = 50 * rng.normal(size=(period, d))[row % period] + rng.normal(size=(len(row), d))
    groups = (row % 75 == 0).astype(int)
    r2 = np.where(groups[:, None] == groups, np.inf, cdist(x, x, "sqeuclidean"))
    rows, found = neighbours.nearest(x, x, k, groups)
    assert_array_equal(rows, r2.argsort(axis=1)[:, :k])
    assert_allclose(found, np.sort(r2, axis=1)[:, :k], rtol=1e-13)


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_a_tree_changes_no_vote(decimals, monkeypatch):
    rng = np.random.default_rng(decimals)
    x, labels = (3 * rng.normal(size=(2600, 3))).round(decimals), rng.integers(40, size=2600)
    queries = x[:300] + 0.1
    by_tree = nn.near_neigh(x, queries, labels, 4)
    monkeypatch.setattr(neighbours, "TREE_QUERIES", 1000)
    assert_array_equal(by_tree, nn.near_neigh(x, queries, labels, 4))


@pytest.mark.parametrize("step", [0.1, 0.3, 2], ids=["few ties", "many", "too many for a tree"])
@pytest.mark.parametrize("exclude", [None, 1])
def test_rounded_measurements_keep_all_their_ties(step, exclude):
    x = np.rint(np.random.default_rng(1).normal(size=(2500, 2)) / step) * step
    row, r2 = np.arange(len(x)), cdist(x, x, "sqeuclidean")
    if exclude is not None:
        r2[np.abs(row[:, None] - row) <= exclude] = np.inf
    expected = r2.argsort(axis=1, kind="stable")[:, :3]
    is_tied = r2 == r2[row, expected[:, -1], None]
    np.put_along_axis(is_tied, expected, False, axis=1)

    start = 0
    for batch in neighbours.search(x, x, 3, exclude, lambda batch: batch):
        rows = slice(start, start := start + len(batch.rows))
        assert_array_equal(batch.rows, expected[rows])
        assert_array_equal([batch.tied_query, batch.tied_row], np.nonzero(is_tied[rows]))
    assert start == len(x)


def test_ties_in_rounded_measurements_do_not_need_all_the_distances(monkeypatch):
    x = np.random.default_rng(2).normal(size=(6000, 2)).round(1)
    r2 = cdist(x[:300], x, "sqeuclidean")
    assert (r2 <= np.sort(r2)[:, [2]]).sum(axis=1).max() > 3 + neighbours.SPARE
    monkeypatch.delattr(neighbours, "_from_all_distances")
    rows, _ = neighbours.nearest(x[:300], x, 3)
    assert_array_equal(rows, r2.argsort(axis=1, kind="stable")[:, :3])


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_repeated_query_is_searched_once_and_gets_the_same_vote(order, monkeypatch):
    rng = np.random.default_rng(3)
    x, labels = rng.integers(4, size=(90, 3)), rng.integers(5, size=90)
    queries = rng.integers(4, size=(1500, 3)).astype(float, order=order)
    expected = [textbook.k_nearest_vote(r2, labels, 4) for r2 in cdist(queries, x, "sqeuclidean")]
    searched, search = [], voters.search

    def counting(queries, *arguments):
        searched.append(len(queries))
        return search(queries, *arguments)

    monkeypatch.setattr(voters, "search", counting)
    assert_array_equal(nn.near_neigh(x, queries, labels, 4), expected)
    assert searched == [4**3]


def test_the_number_of_threads_changes_nothing(monkeypatch, small_blocks):
    x, _, labels = brute.clouds(3, n=60)
    results = []
    for count in (1, 3):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        result = nn.select_sigma2(x, labels)
        results.append((result.best, result.intervals, result.log_loss.tolist()))
    assert results[0] == results[1]


def test_a_cap_of_one_thread_keeps_the_work_on_one(monkeypatch):
    def work(_):
        time.sleep(0.002)
        return threading.get_ident()

    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert len(set(threads.in_threads(work, range(20), ""))) == 1


def test_stop_leaves_the_remaining_pieces_undone(request):
    # A shell's background job starts with Ctrl+C ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    done = []

    def work(piece):
        if piece == 5:
            time.sleep(0.1)
            signal.raise_signal(signal.SIGINT)
        done.append(time.sleep(0.05))

    with pytest.raises(KeyboardInterrupt):
        threads.in_threads(work, range(400), "")
    assert len(done) < 400


@pytest.mark.slow
@pytest.mark.parametrize(
    "call",
    [
        lambda x, y, queries: nn.near_neigh(x, queries, y),
        lambda x, y, queries: nn.select_sigma2(x, y, np.geomspace(1e-3, 1, 250)),
        lambda x, y, queries: beyond.fit_mixture(x, y, 1, 1.0, steps=0).predict(queries),
    ],
    ids=["vote", "sweep", "mixture"],
)
def test_memory_does_not_grow_with_rows_times_classes(call, monkeypatch):
    """Whole tables of queries × classes, or grid × rows × classes, would be 14 MB or more."""
    for name in ["_core.distances.BLOCK", "_core.distances.CACHE"]:
        monkeypatch.setattr(f"brml_nn.{name}", 2**15)
    monkeypatch.setattr(threads, "thread_count", lambda: 1)
    rng = np.random.default_rng(0)
    x, y, queries = rng.normal(size=(120, 2)), np.arange(120) // 2, rng.normal(size=(30_000, 2))
    nn.select_sigma2(x, y % 2, [1])  # imports are not counted
    tracemalloc.start()
    call(x, y, queries)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 7e6
