"""Each routine beside the usual way to get the same answer."""

from contextlib import redirect_stdout
from importlib.util import find_spec
from io import StringIO
from statistics import median

import numpy as np
from report import heading, ms, row, timed
from sklearn.neighbors import KernelDensity, KNeighborsClassifier, kneighbors_graph

import brml_nn as nn


def race(work, against, ours, theirs, repeats=15):
    (fast, answer), (slow, expected) = timed(ours, 15), timed(theirs, repeats)
    np.testing.assert_array_equal(answer, expected)
    row(work, ms(fast), against, ms(slow), f"{slow / fast:.1f}×")


def labels_by_kernel_density(x, queries, labels, sigma2):
    # With smaller leaves its pruning gives wrong densities in 784 dimensions.
    model = KernelDensity(bandwidth=sigma2**0.5, leaf_size=len(x))
    fives, nines = (model.fit(x[labels == c]).score_samples(queries) for c in (5, 9))
    return np.where(fives > nines, 5, 9)


def near_neigh(name, x, labels, queries, k):
    race(
        f"`near_neigh`, {name}, k = {k}",
        "`KNeighborsClassifier`",
        lambda: nn.near_neigh(x, queries, labels, k),
        lambda: KNeighborsClassifier(k).fit(x, labels).predict(queries),
        repeats=7,
    )


def other_shapes():
    rng = np.random.default_rng(0)
    x, queries = rng.normal(size=(2, 10_000, 20))
    near_neigh("10,000 × 20 Gaussian", x, rng.integers(3, size=len(x)), queries, 1)
    with_ties = {
        "50,000 × 3 Gaussian, rounded to 0.1": rng.normal(size=(50_000, 3)).round(1),
        "50,000 × 3 with four values each": rng.integers(4, size=(50_000, 3)).astype(float),
    }
    for name, x in with_ties.items():
        # Each query is a training row, and equal rows share a label, so no tie changes an answer.
        near_neigh(name, x, x[:, 0] > x[:, 1], rng.permutation(x), 1)


def one_permutation():
    import cleanlab

    x = np.random.default_rng(0).normal(size=(10_000, 2))
    graph, indices = kneighbors_graph(x, 10, mode="distance"), nn.neighbour_graph(x, 10)

    def ours(permutations):
        return nn.check_iid(neighbours=indices, statistic="ks", permutations=permutations).scores

    def theirs(permutations):
        lab = cleanlab.Datalab({"row": np.arange(len(x))}, verbosity=0)
        settings = {"non_iid": {"num_permutations": permutations}}
        with redirect_stdout(StringIO()):
            lab.find_issues(knn_graph=graph, issue_types=settings)
        return lab.get_issues("non_iid")["non_iid_score"]

    def each(test, extra):
        """The difference between two runs leaves out the work that is done only once."""
        (short, _), (long, _) = timed(lambda: test(25), 1), timed(lambda: test(25 + extra), 1)
        return (long - short) / extra

    np.testing.assert_allclose(ours(25), theirs(25))
    rounds = [(each(ours, 5000), each(theirs, 300)) for _ in range(9)]  # noise then falls on both
    fast, slow = map(median, zip(*rounds, strict=True))
    work = "One KS permutation, N = 10,000, k = 10, given graph"
    row(work, ms(fast), f"cleanlab {cleanlab.__version__}", ms(slow), f"{slow / fast:.1f}×")


def omnibus():
    x = np.random.default_rng(0).normal(size=(10_000, 2))
    default, _ = timed(lambda: nn.check_iid(x), 5)
    ks, _ = timed(lambda: nn.check_iid(x, statistic="ks"), 5)
    work = f"`check_iid`, N = 10,000, in {default / ks:.1f} times the KS test's time"
    row(work, ms(default), '`statistic="ks"`', ms(ks), f"{ks / default:.2f}×")


def main():
    x, labels, queries, _ = nn.load_nndata()
    heading("Work", "brml_nn", "Against", "Its time", "Speed-up")
    race(
        "`soft_near_neigh`, NNdata",
        "`KernelDensity` per class",
        lambda: nn.soft_near_neigh(x, queries, labels, 1e5),
        lambda: labels_by_kernel_density(x, queries, labels, 1e5),
        repeats=3,
    )
    near_neigh("NNdata", x, labels, queries, 1)
    near_neigh("NNdata", x, labels, queries, 3)
    images, digits = nn.load_mnist()
    # Only k = 1: with ten classes votes can tie, and the two libraries break ties differently.
    near_neigh("ten digits, 5,000 against 5,000", images[:5000], digits[:5000], images[5000:], 1)
    other_shapes()
    omnibus()
    if find_spec("cleanlab"):
        one_permutation()
    else:
        print("cleanlab is not installed, so its row is left out.")
