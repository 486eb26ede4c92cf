"""The checks, on answers written as learners write them."""

import sys

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

import brml_nn as nn
from brml_nn import exercises, textbook
from brml_nn.exercises import ValueExercise


def density_by_scipy(xtest, centres, sigma2):
    cov = sigma2 * np.eye(centres.shape[1])
    kernel = multivariate_normal(np.zeros(len(cov)), cov)
    return [
        np.logaddexp.reduce(kernel.logpdf(centres - x)) - np.log(len(centres)) for x in xtest * 1.0
    ]


def posterior_by_products(xtrain, xtest, labels, sigma2):
    a, b = xtest.astype(float), xtrain.astype(float)
    exponents = (a @ b.T - (b**2).sum(axis=1) / 2) / sigma2
    first, second = (logsumexp(exponents[:, labels == c], axis=1) for c in sorted(set(labels)))
    return -np.logaddexp(0, np.transpose([second - first, first - second]))


def labels_by_loops(xtrain, xtest, labels, sigma2):
    xtrain = xtrain.astype(float)
    xtrain -= 1  # changing its own arguments must not disturb the check
    answers = []
    for x in xtest.astype(float) - 1:
        r2 = ((xtrain - x) ** 2).sum(axis=1)
        w = np.exp((r2.min() - r2) / 2 / sigma2)
        answers.append(max(set(labels), key=lambda c: w[labels == c].sum()))
    return answers


def choice_by_matrix(xtrain, labels, grid):
    r2 = ((xtrain[:, None] - xtrain) ** 2).sum(axis=2) + np.diag(np.full(len(xtrain), np.inf))

    def errors(s):
        fives, nines = (logsumexp(-r2[:, labels == c] / (2 * s), axis=1) for c in (5, 9))
        return np.sum((fives > nines) != (labels == 5))

    return min(grid, key=errors)


@pytest.mark.slow
def test_other_correct_solutions_pass():
    assert exercises.log_density.check(density_by_scipy)
    assert exercises.log_posterior.check(posterior_by_products)
    assert exercises.soft_near_neigh.check(labels_by_loops)
    assert exercises.choose_sigma2.check(choice_by_matrix)


def swallowing(*args):
    try:
        return nn.soft_near_neigh(*args)
    except Exception:
        return labels_by_loops(*args)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("log_density", lambda x, c, s: nn.parzen_log_density(x, centres=c, sigma2=s)),
        ("log_posterior", nn.class_log_posterior),
        ("soft_near_neigh", nn.soft_near_neigh),
        ("soft_near_neigh", swallowing),
        ("choose_sigma2", lambda *args: nn.select_sigma2(*args).best),
        ("log_normalise", lambda s: s - [[textbook.log_sum_exp(row)] for row in s]),
    ],
)
def test_the_librarys_own_routine_is_refused(name, answer):
    feedback = getattr(exercises, name).check(answer)
    assert not feedback
    assert "library's own" in feedback.message


def density(pixels=False, log=True, power=True, square=False):
    def answer(xtest, centres, sigma2):
        s, (n, d) = np.float64(sigma2) ** (2 if square else 1), centres.shape
        z = np.sqrt(2 * np.pi * s) ** (d if power else 1)
        log_z = (d if power else 1) / 2 * np.log(2 * np.pi * s)
        result = []
        for x in xtest:
            squares = (centres - x.astype(float)) ** 2
            exponents = -0.5 * (squares if pixels else squares.sum(axis=1)) / s
            result.append(logsumexp(exponents) - np.log(n) - (log_z if log else z))
        return np.array(result)

    return answer


@pytest.mark.parametrize(
    ("flaws", "words"),
    [
        ({"pixels": True}, ["every pixel"]),
        ({"log": False}, ["without its logarithm"]),
        ({"power": False}, ["power D"]),
        ({"square": True}, ["σ, not σ²"]),
        ({"pixels": True, "log": False, "power": False}, ["every pixel", "logarithm", "power D"]),
    ],
)
def test_mistakes_in_the_density_are_named(flaws, words):
    assert exercises.log_density.check(density())
    message = exercises.log_density.check(density(**flaws)).message
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    ("decide", "words"),
    [
        (lambda a, b, p: a * p > b * (1 - p), ["multiply"]),
        (lambda a, b, p: (a + np.log(p)) / (b + np.log(1 - p)) > 1, ["ratio"]),
        (lambda a, b, p: a / b > 1, ["ratio", "priors are missing"]),
        (lambda a, b, p: (a * p) / (b * (1 - p)) > 1, ["ratio", "multiply"]),
    ],
)
def test_mistakes_in_the_decision_are_named(decide, words):
    def answer(xtrain, xtest, labels, sigma2):
        one, other = np.unique(labels)
        a, b = (density()(xtest, xtrain[labels == c], sigma2) for c in (one, other))
        return np.where(decide(a, b, np.mean(labels == one)), one, other)

    message = exercises.soft_near_neigh.check(answer).message
    assert all(word in message for word in words), message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reset", "leave_out", "words"), [(False, True, "back to 0"), (True, False, "Leave each row")]
)
def test_a_count_never_reset_is_told_from_a_row_not_left_out(reset, leave_out, words):
    def answer(xtrain, labels, grid):
        counts, errors = [], 0
        for sigma2 in grid:
            errors *= not reset
            for n in range(len(xtrain)):
                keep = (np.arange(len(xtrain)) != n) | (not leave_out)
                guess = labels_by_loops(xtrain[keep], xtrain[[n]], labels[keep], sigma2)
                errors += guess[0] != labels[n]
            counts.append(errors)
        return grid[np.argmin(counts)]

    message = exercises.choose_sigma2.check(answer).message
    assert [said for said in ("back to 0", "Leave each row") if said in message] == [words]


def test_choosing_on_the_test_set_is_named():
    feedback = exercises.choose_sigma2.check(lambda *_: nn.load_nndata().x_test.sum())
    assert "looks at the test set" in feedback.message


def test_mistakes_that_look_alike_are_offered_not_blamed():
    mistakes = {"You added.": lambda: 2 + 2, "You multiplied.": lambda: 2 * 2}
    exercise = ValueExercise(task="", hints=[], explanation="", model=lambda: 0, mistakes=mistakes)
    assert exercise.check(4).message.startswith("More than one mistake")


def log_density(xtest, centres, sigma2):
    """Not written yet."""
    ...


@pytest.mark.parametrize("name", ["log_posterior", "soft_near_neigh", "read_the_digits"])
def test_a_later_part_done_first_points_to_the_earlier(name):
    def answer(xtrain, xtest, labels, sigma2):
        return log_density(xtest, xtrain, sigma2).argmax(axis=1)

    feedback = getattr(exercises, name).check(answer)
    assert feedback.heading == "Not attempted yet."
    assert "your log_density, which is still empty" in feedback.message


@pytest.mark.slow
def test_the_learners_own_classifier_reaches_the_books_answer():
    calls = []

    def counted(xtrain, xtest, labels, sigma2):
        calls.append((len(xtrain), len(xtest), sys.getprofile()))
        r2 = cdist(xtest, xtrain, "sqeuclidean")
        classes = np.unique(labels)
        sums = [logsumexp(-r2[:, labels == c] / (2 * sigma2), axis=1) for c in classes]
        return classes[np.argmax(sums, axis=0)]

    message = exercises.read_the_digits.check(counted).message
    assert "18 leave-one-out errors in 1,200" in message
    assert "576 of the 584 test images correctly: 98.63%" in message
    assert calls.count((1199, 1, None)) == 1200  # unwatched, since watching slows a loop tenfold

    def lazy_when_large(xtrain, xtest, labels, sigma2):
        return labels_by_loops(xtrain[:100], xtest, labels[:100], sigma2)

    assert "test images from row" in exercises.read_the_digits.check(lazy_when_large).message


def test_a_crash_shows_the_learners_own_line():
    def answer(xtest, centres, sigma2):
        return np.sum(xtest - centres)

    assert (
        "ValueError at the line `return np.sum(xtest - centres)`"
        in exercises.log_density.check(answer).message
    )


def test_a_missing_return_is_not_taken_for_the_stub():
    def answer(a, b):
        np.sum((a - b) ** 2)

    assert "returns nothing" in exercises.squared_distance.check(answer).message


def test_pencil_answers():
    for name, value in [
        ("leave_one_out_by_hand", 3),
        ("two_point_variance", 12.5),
        ("posterior_by_hand", 0.60),
        ("small_enough", 4545),
        ("wrap_around", 144),
    ]:
        assert getattr(exercises, name).check(value), name


def in_a_notebook(source, **variables):
    names = {"np": np, "logsumexp": logsumexp, **variables}
    exec(source, names)
    return names["answer"]


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        ("one_nn", "a, x, y: y[((a - x) ** 2).sum(axis=0).argmin()]", "sum down the columns"),
        ("one_nn", "a, x, y: y_train[((a - x) ** 2).sum(1).argmin()]", "y_train from the notebook"),
        ("one_nn", "a, x, y: y[((x_train - x) ** 2).sum(1).argmin()]", "never uses its argument a"),
        ("one_nn", "a, x, y: y[[np.sum((r - x) ** 2) for r in x_train].index(len(a))]", "x_train"),
        ("one_nn", "a, x, y: label(((a - x) ** 2).sum(1).argmin())", "y_train from the notebook"),
        ("one_nn", "a, x, y: y[(a - x).sum(1).argmin()]", "a square is missing"),
        (
            "parzen_density",
            "x, c, s: np.exp(-((c - x) ** 2).sum(1) / sigma2).mean()",
            "sigma2 from",
        ),
        (
            "parzen_density",
            "x, c, s: np.exp(-((c - x) ** 2).sum(0) / 2 / s).mean() / (tau * s) ** (len(x) / 2)",
            "wrong axis",
        ),
        ("choose_sigma2", "x, y, grid: 1 / 0 + x_train + y_train", "x_train, y_train from"),
        (
            "bias_and_variance",
            "p, eta: (np.mean((p.mean(0) - eta) ** 2), p.var(0, ddof=1).mean())",
            "ddof=0",
        ),
        ("permutation_p", "t, null: 100 * (1 + sum(null >= t)) / (1 + len(null))", "percentage"),
    ],
)
def test_common_slips_are_named(name, body, words):
    source = f"label = lambda i: y_train[i]\nanswer = lambda {body}"
    lesson = {"x_train": np.ones((50, 7)), "y_train": np.full(50, 5), "sigma2": 1, "tau": 2 * np.pi}
    assert words in getattr(exercises, name).check(in_a_notebook(source, **lesson)).message


def test_a_constant_from_the_notebook_is_no_slip():
    source = "answer = lambda a, b: sum((a[i] - b[i]) ** TWO for i in range(len(a))) + START[0]"
    assert exercises.squared_distance.check(in_a_notebook(source, TWO=2, START=[0]))
    wrong = in_a_notebook("answer = lambda a, b: np.sum((a - b) ** THREE)", THREE=3)
    assert "notebook" not in exercises.squared_distance.check(wrong).message
