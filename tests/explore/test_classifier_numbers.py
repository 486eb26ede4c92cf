"""The numbers under each picture of part I, at both ends of its sliders and between."""

import brute_force as brute
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm

from brml_nn import explore, toy

X, LABELS = toy.two_moons()

pytestmark = pytest.mark.slow


def sweep(explorer, name="sigma2"):
    """Yield the slider's value at its start and at its two ends."""
    for value in (explorer.values[name], 1e-99, 1e99):
        yield explorer.set(**{name: value}).values[name]


def test_nearest_digit(digits):
    explorer = explore.nearest_digit()
    for image in (0, 329, 583):
        r = cdist(digits.x_test[[image]], digits.x_train)[0]
        assert (
            f"a {digits.y_train[r.argmin()]}, at distance {r.min():,.0f}"
            in explorer.set(image=image).caption
        )


def test_choose_k():
    explorer = explore.choose_k()
    for k in (1, 6, 40):
        seen = np.sum(brute.knn(X, X, LABELS, k) != LABELS)
        unseen = sum(brute.knn(a, q, y, k)[0] != c for a, q, y, c in brute.refits(X, LABELS))
        assert (
            f"Training errors: {seen}. Leave-one-out errors: {unseen} of"
            in explorer.set(k=k).caption
        )


def test_choose_sigma2():
    explorer = explore.choose_sigma2()
    for sigma2 in sweep(explorer):
        assert f"errors: {brute.leave_one_out(X, LABELS, sigma2)[0]} of" in explorer.caption
    assert (
        f"errors: {brute.leave_one_out(X, LABELS, 2.345)[0]} of"
        in explorer.set(sigma2=2.345).caption
    )


def test_knn_voters(digits):
    explorer = explore.knn_voters()
    for k, case in [(1, 20), (6, 9), (21, 1)]:
        caption = explorer.set(k=k, case=case).caption
        query = digits.x_test[[int(caption.split()[2].strip(","))]]
        fives = np.sum(digits.y_train[cdist(query, digits.x_train)[0].argsort()[:k]] == 5)
        assert f"{fives} for five, {k - fives} for nine" in caption


def test_the_query_of_lesson_01_changes_class_twice():
    explorer, (points, labels) = explore.query_voters(), toy.two_moons()
    voters = labels[cdist([[-0.9, 0.7]], points)[0].argsort()]
    for k, predicted in [(1, 0), (5, 1), (15, 0)]:
        assert round(voters[:k].mean()) == predicted
        assert explorer.set(k=k, x1=-0.9, x2=0.7).caption.endswith(f"is class {predicted}.")


def test_parzen_1d():
    explorer, x = explore.parzen_1d(), toy.two_humps()[:, None]
    for sigma2 in sweep(explorer):
        seen = brute.log_density(x, x, sigma2).mean()
        unseen = np.mean([brute.log_density(q, a, sigma2) for a, q, _, _ in brute.refits(x, x)])
        assert f"{seen:.2f} in training, {unseen:.2f} by" in explorer.caption
        peak = np.exp(brute.log_density(np.linspace(-5, 5, 4001)[:, None], x, sigma2).max())
        is_cut_off = peak > explorer.figure.axes[0].get_ylim()[1]
        assert ("goes off the top" in explorer.caption) == is_cut_off


def test_parzen_2d():
    explorer, x = explore.parzen_2d(), X[LABELS == 0]
    for sigma2 in sweep(explorer):
        peaks = x  # climb from every point by mean shift
        for _ in range(100):
            w = np.exp(-cdist(peaks, x, "sqeuclidean") / (2 * sigma2))
            peaks = w @ x / w.sum(axis=1, keepdims=True)
        peak = np.exp(brute.log_density(peaks, x, sigma2).max())
        assert float(explorer.caption.split()[-1][:-1]) == pytest.approx(peak, rel=0.07)


def test_posterior_map():
    explorer = explore.posterior_map()
    ax = explorer.figure.axes[0]
    spots = np.random.default_rng(0).uniform(
        *np.transpose([ax.get_xlim(), ax.get_ylim()]), (40_000, 2)
    )
    r2 = cdist(spots, X, "sqeuclidean")
    for sigma2 in sweep(explorer):
        w = np.exp((r2.min(axis=1, keepdims=True) - r2) / (2 * sigma2))
        p = w @ LABELS / w.sum(axis=1)
        expected = [np.mean((p > 0.5) == LABELS[r2.argmin(axis=1)]), np.mean(np.abs(p - 0.5) > 0.4)]
        agree, _, sure = (float(w[:-1]) / 100 for w in explorer.caption.split() if w[-1] == "%")
        assert [agree, sure] == pytest.approx(expected, abs=0.012)


def test_query_weights():
    explorer = explore.query_weights()
    for query in ([0, 0], [-3.5, 2], [3.5, -2]):
        for sigma2 in sweep(explorer.reset().set(x1=query[0], x2=query[1])):
            p = np.exp(brute.log_posterior(X, np.array([query]), LABELS, sigma2)[0, 0])
            assert f"p(0 | x) = {p:.2f}" in explorer.caption


def test_class_balance():
    explorer = explore.class_balance()
    for n1 in (1, 20, 60):
        x = np.concatenate([norm.ppf((np.arange(n) + 0.5) / n, m) for n, m in [(20, -1), (n1, 1)]])
        for sigma2 in sweep(explorer.reset().set(n1=n1)):
            p = np.exp(brute.log_posterior(x[:, None], [[1]], np.repeat([0, 1], [20, n1]), sigma2))
            assert f"prior {n1 / (20 + n1):.2f}, and posterior {p[0, 1]:.2f}" in explorer.caption


def test_naive_against_stable():
    explorer = explore.naive_against_stable()
    for sigma2, lost, wrong in [(10, 584, 8), (1e3, 360, 8), (1e6, 0, 56)]:
        caption = explorer.set(sigma2=sigma2).caption
        assert f"0/0 for {lost} of 584" in caption
        assert caption.endswith(f", and {wrong} misclassified.")


def test_misread_digits():
    explorer = explore.misread_digits()
    assert "148,600: 18 leave-one-out errors" in explorer.caption
    for sigma2, errors in [(1e-99, 22), (1e5, 19), (3e5, 31), (1e6, 89)]:
        assert f": {errors} leave-one-out errors" in explorer.set(sigma2=sigma2).caption


def test_mistake_switches():
    explorer = explore.mistake_switches()
    assert "-5,247.63 under the fives, -5,256.32 under the nines" in explorer.caption
    for on, errors in {"": 8, "normaliser": 8, "prior": 8, "ratio": 576, "sigma": 100}.items():
        caption = explorer.set(**{name: name == on for name in explorer.controls}).caption
        assert caption.endswith(f"{1 - errors / 584:.2%}.")


@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_readers_own_table_sets_the_ranges(d, scale):
    x, _, codes = brute.clouds(3, n=25, d=d)
    table = pd.DataFrame(x * scale, columns=[f"$_{j} \\cost$" for j in range(d)])
    labels = np.array(["_<b>", "$\\no$", "é"])[codes]
    assert explore.choose_k(table, labels).controls["k"].max == 24
    explorer = explore.choose_sigma2(table, labels)
    errors = [brute.leave_one_out(x, labels, sigma2 / scale**2)[0] for sigma2 in sweep(explorer)]
    assert errors[0] == min(errors)
    assert f"errors: {errors[-1]} of 25" in explorer.caption
    assert len(explorer.figure.legends[0].get_texts()) >= 4
