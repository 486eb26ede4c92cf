"""Exercises 1a and 1b of lesson 05: the table of distances, and one class's log density."""

from itertools import product

import numpy as np

from ..checking import Case, FunctionExercise

UNDERFLOW = "exp underflows here, and so may the normaliser. Stay in log space: see lesson 04."
EVERY_PIXEL = (
    "Your log-sum-exp runs over every pixel. First add the squared differences over the pixels, "
    "so that each training row gives one term."
)
EACH_PIXEL = (
    "You take a log-sum-exp for each pixel and add afterwards. Add the squared differences over "
    "the pixels first."
)
SIGMA = "You treat the argument as σ, not σ². It is already the variance, so do not square it."


def our_distance_table(xtest: np.ndarray, centres: np.ndarray) -> np.ndarray:
    rows = []
    for x in xtest:
        rows.append(np.sum((centres - x) ** 2, axis=1))
    return np.array(rows)


def _distance_cases() -> list[Case]:
    queries = np.array([[1.0, 0.0], [0.0, 0.0], [4.0, 2.0], [-1.0, 5.0]])
    centres = np.array([[1.0, 2.0], [4.0, 6.0], [0.0, 0.0]])
    rng = np.random.default_rng(4)
    return [
        Case("4 queries and 3 centres with D = 2", (queries, centres)),
        Case("1 query and 6 centres with D = 5", (rng.random((1, 5)), rng.random((6, 5)))),
    ]


distance_table = FunctionExercise(
    task="Return the squared distance from every query to every centre.",
    model=our_distance_table,
    cases=_distance_cases,
    mistakes={
        "Your table has a row for each centre. It needs a row for each query.": {
            "np.array(rows)": "np.array(rows).T"
        },
        "Those are the distances themselves. Leave out the square root.": {
            "np.array(rows)": "np.sqrt(rows)"
        },
        "That is only the first query's row. Is your return inside the loop?": {
            "np.array(rows)": "np.array(rows[:1])"
        },
    },
    hints=[
        "The example above finds the distances for one query. Do that for each query in turn, and "
        "collect the results as the rows of a table.",
        "`for x in xtest:` gives you one query at a time. Start with an empty list, and append "
        "each query's squared distances to it.",
        "After the loop, np.array turns a list of M rows into an M × N table.",
    ],
    explanation="The loop runs over the queries, and broadcasting deals with all the centres.",
)


def our_log_density(xtest: np.ndarray, centres: np.ndarray, sigma2: float) -> np.ndarray:
    from scipy.special import logsumexp

    n, d = centres.shape
    r2 = our_distance_table(xtest, centres)
    log_kernel_sum = logsumexp(-r2 / (2 * sigma2), axis=1)
    return log_kernel_sum - np.log(n) - d / 2 * np.log(2 * np.pi * sigma2)


# The mistakes in each part of the formula. Real answers often combine several of them.
SQUARED_DISTANCES = "np.sum((centres - x) ** 2, axis=1)"
KERNEL_MISTAKES = {
    EVERY_PIXEL: {SQUARED_DISTANCES: "np.ravel((centres - x) ** 2)"},
    EACH_PIXEL: {
        SQUARED_DISTANCES: "(centres - x) ** 2",
        "return log_kernel_sum": "return log_kernel_sum.sum(axis=1)",
    },
    "The exponent needs a 2: it is −r²/(2σ²).": {"(2 * sigma2)": "sigma2"},
}
VARIANCE_MISTAKES = {
    SIGMA: {"= centres.shape": "= centres.shape; sigma2 **= 2"},
    "You use σ where σ² belongs: don't take the square root.": {
        "= centres.shape": "= centres.shape; sigma2 **= 0.5"
    },
}
NORMALISER_MISTAKES = {
    "The normaliser is subtracted without its logarithm.": {
        "d / 2 * np.log(2 * np.pi * sigma2)": "np.power(2 * np.pi * sigma2, d / 2)"
    },
    "The normaliser lacks the power D: its log is (D/2) log 2πσ².": {"d / 2": "1 / 2"},
    "The normaliser is subtracted without its logarithm, and without the power D.": {
        "d / 2 * np.log": "np.sqrt"
    },
    "The normaliser is missing: subtract (D/2) log 2πσ².": {"d / 2": "0"},
}
COUNT_MISTAKES = {"The density is a mean of N kernels, so subtract log N.": {" - np.log(n)": ""}}


def _combinations(*parts: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """Every way to make at most one mistake in each part, with the messages joined."""
    combined: dict[str, dict[str, str]] = {}
    for part in parts:
        earlier = dict(combined)
        combined |= part
        for first, second in product(earlier, part):
            combined[f"{first}\n{second}"] = earlier[first] | part[second]
    return combined


def _cases() -> list[Case]:
    rng = np.random.default_rng(5)
    far = rng.normal(0, 50, (12, 300))
    return [
        Case(
            "4 queries and 7 centres with D = 3, σ² = 2.5",
            (rng.normal(size=(4, 3)), rng.normal(size=(7, 3)), 2.5),
        ),
        Case(
            "2 queries and 3 centres with D = 5, σ² = 0.4",
            (rng.normal(size=(2, 5)), rng.normal(size=(3, 5)), 0.4),
        ),
        Case("points far apart, with D = 300 and σ² = 100", (far[:3], far[3:], 100.0), UNDERFLOW),
    ]


log_density = FunctionExercise(
    task="Return the log of the kernel density estimate at each row of xtest.",
    model=our_log_density,
    helpers=[our_distance_table],
    cases=_cases,
    mistakes={
        **_combinations(KERNEL_MISTAKES, VARIANCE_MISTAKES, NORMALISER_MISTAKES, COUNT_MISTAKES),
        "That is the density. Return its logarithm.": lambda *args: np.exp(our_log_density(*args)),
        UNDERFLOW: lambda *args: np.log(np.exp(our_log_density(*args))),
    },
    hints=[
        "Equation (5.1) has three terms. The first is different for each query, and comes from "
        "that query's row of your table. The other two are the same for every query.",
        "With r2 = distance_table(xtest, centres), logsumexp(-r2 / (2 * sigma2), axis=1) gives the "
        "first term for every query.",
        "centres.shape is (N, D). Subtract np.log(N), and then D / 2 * np.log(2 * np.pi * sigma2).",
    ],
    explanation="The sum over features is inside the exponent. The sum over centres is outside.",
)
