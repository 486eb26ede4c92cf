"""The numbers in the captions of lessons 15 and 16, computed another way."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import beta
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier

import brml_nn as nn
from brml_nn import beyond, definitions, experiments, explore, plots
from brml_nn.beyond.learned_distance import descend, loss_and_gradient
from brml_nn.exercises.lesson15.exercises import our_row_gradient
from brml_nn.explore.lesson15 import stripes

pytestmark = pytest.mark.slow


def test_two_variances():
    (x, y), explorer = stripes(), explore.two_variances()
    for first, second in [(0.1, 0.1), (0.01, 100)]:
        z = x / np.sqrt([first, second])
        refits = [nn.class_log_posterior(z[~i], z[i], y[~i], 1)[0] for i in np.eye(60, dtype=bool)]
        p = np.exp(refits)[np.arange(60), y]
        loss = -np.log(p + 1 / 60).mean()
        caption = explorer.set(first=first, second=second).caption
        assert f"misclassifies {np.sum(p < 0.5)} of 60 points, with a loss of {loss:.2f}" in caption


def test_the_descent_ends_at_the_learned_weights_and_overfits_without_a_penalty():
    x, y, x_test, y_test = experiments.noisy_penguins()
    root, explorer = np.sqrt(beyond.learn_weights(x, y)), explore.weights_descending()
    p = np.exp(nn.class_log_posterior(x * root, x_test * root, y, 1))
    errors, caption = np.sum(p.argmax(axis=1) != y_test), explorer.set(step=40).caption
    assert f"Test set: {errors} misclassified, log loss {log_loss(y_test, p):.2f}" in caption
    assert "Leave-one-out: 0 misclassified, log loss 0.00" in explorer.set(penalty=0).caption
    test_losses = explorer.figure.axes[1].lines[1].get_ydata()
    assert test_losses[-1] > 2 * test_losses.min()


def test_huge_weights_lower_the_loss_only_if_every_nearest_neighbour_is_of_the_same_class():
    x, y, _, _ = experiments.noisy_penguins(seed=0)
    same, itself = y[:, None] == y, np.eye(len(y), dtype=bool)
    lowest_possible = -len(y) * np.log(1 + 1 / len(y))

    def errors_and_losses(w):
        z = x * np.sqrt(w)
        nearest = np.where(itself, np.inf, cdist(z, z)).argmin(axis=1)
        soft_errors = nn.select_sigma2(z, y, [1]).errors[0]
        losses = [loss_and_gradient(scale * w, x, same, itself)[0] for scale in (1, 10_000)]
        return soft_errors, np.sum(y[nearest] != y), *losses

    path = descend(x, y, np.arange(len(y)), 0)
    soft_errors, nearest_errors, loss, scaled_loss = errors_and_losses(path[5])
    assert soft_errors == 0 < nearest_errors
    assert scaled_loss > loss
    _, nearest_errors, _, scaled_loss = errors_and_losses(path[-1])
    assert nearest_errors == 0
    assert scaled_loss == pytest.approx(lowest_possible)


def test_only_the_rows_at_the_kth_distance_are_called_tied():
    known, explorer = definitions.load_definitions(), explore.nearest_definitions("compass")
    counts = definitions.representations(known)["word counts"]
    out = known.words == "compass"
    r2 = np.sort(cdist(counts[out], counts[~out], "sqeuclidean")[0])
    assert r2[0] < r2[4] == r2[5]
    for k in range(1, 6):
        caption = explorer.set(representation="word counts", k=k).caption
        tied = np.sum(r2 == r2[k - 1])
        assert (f"({tied} rows tie at r² = {r2[k - 1]:g}," in caption) == (r2[k - 1] == r2[k])


def test_the_examples_that_lessons_15_and_16_work_by_hand():
    d2, same = np.array([[1, 4], [4, 1]]), np.array([True, False])
    assert our_row_gradient(np.ones(2), d2, same) == pytest.approx([-0.75, 0.75])

    p = np.array([0.99, 0.97, 0.95, 0.9, 0.85, 0.7, 0.6, 0.3, 0.1])
    held_out = np.log(np.column_stack([p, (1 - p) / 2, (1 - p) / 2]))
    new = np.log([[0.55, 0.35, 0.1]])
    sets = beyond.prediction_sets(new, held_out, [4] * 9, labels=[4, 9, 7], coverage=0.8)
    assert sets.tolist() == [[True, True, False]]


def test_600_calibration_rows_are_within_two_points_nine_times_in_ten():
    """The coverage that one calibration set gives is the j-th smallest of n uniform numbers."""
    n, j = 599, 540
    assert beyond.calibration.rank_needed(n, 0.9) == j
    coverage = beta(j, n + 1 - j)
    assert coverage.cdf(0.92) - coverage.cdf(0.88) == pytest.approx(0.9, abs=0.005)


def test_nearest_definitions():
    known, explorer = definitions.load_definitions(), explore.nearest_definitions("lake trout")
    out = known.words == "lake trout"
    x, query, y = known.embeddings[~out], known.embeddings[out], known.categories[~out]
    for k, sigma2, category in [(1, 0.01, "animal"), (5, 0.1, "food")]:
        assert KNeighborsClassifier(k, metric="cosine").fit(x, y).predict(query) == [category]
        top = np.exp(nn.class_log_posterior(x, query, y, sigma2).max())
        caption = explorer.set(k=k, sigma2=sigma2).caption
        assert f"k = {k} predicts {category}" in caption
        assert f"classifier predicts {category}, with a posterior of {top:.0%}" in caption
    with pytest.raises(ValueError, match="'kougar' is not among"):
        explore.nearest_definitions("kougar")


def test_reliability():
    x, y, x_test, y_test = experiments.ten_digits()
    p = np.exp(nn.class_log_posterior(x, x_test, y, 66_800) / 2)
    p /= p.sum(axis=1, keepdims=True)
    sure, wrong = p.max(axis=1) >= 0.99, p.argmax(axis=1) != y_test
    caption = explore.reliability().set(temperature=2).caption
    assert f"or more: {sure.sum():,}. Errors among them: {np.sum(sure & wrong)}." in caption
    assert f"log loss is {log_loss(y_test, p):.2f}" in caption


def test_the_diagram_has_a_dot_for_each_bin_with_enough_answers():
    said = [0.72] * 10 + [0.78] * 10 + [1.0] * 10 + [0.5] * 9
    picture = plots.reliability(said, np.arange(39) >= 8)
    assert picture.axes[0].lines[1].get_xydata() == pytest.approx(np.array([[75, 60], [100, 100]]))
    for bad, words in [(([90], [1]), "from 0 to 1"), (([1], [7]), "True"), (([1], []), "shapes")]:
        with pytest.raises(ValueError, match=words):
            plots.reliability(*bad)


def test_promised_coverage():
    covered, sizes = [], []
    for trial in experiments.speaker_trials():
        old, spare, new = (trial[f"{name} speakers"] for name in ("old", "spare", "new"))
        assert len({*old.speaker, *spare.speaker, *new.speaker}) == 15
        sets = beyond.prediction_sets(
            new.log_posterior, spare.log_posterior, spare.truth, coverage=0.8
        )
        covered.append(sets[np.arange(len(sets)), new.truth])
        sizes.append(sets.sum(axis=1))
    caption = explore.promised_coverage().set(promise=80, held_out="spare speakers").caption
    assert caption.endswith(f"coverage {np.mean(covered):.0%}, mean set size {np.mean(sizes):.1f}.")
