import numpy as np

from ..checking import Case, FunctionExercise


def cdf_difference(neighbours: np.ndarray) -> np.ndarray:
    n = len(neighbours)
    gaps = np.abs(neighbours - np.arange(n)[:, None]).ravel()
    empirical = np.bincount(gaps, minlength=n).cumsum() / len(gaps)
    d = np.arange(n)
    background = d * (2 * n - d - 1) / (n * (n - 1))
    return empirical - background


def our_graph_ks(neighbours: np.ndarray) -> float:
    return np.abs(cdf_difference(neighbours)).max()


def _with_signed_gaps(neighbours: np.ndarray) -> float:
    n = len(neighbours)
    differences = neighbours - np.arange(n)[:, None]
    d = np.arange(n)
    empirical = np.mean(differences.reshape(-1, 1) <= d, axis=0)
    return np.abs(empirical - d * (2 * n - d - 1) / (n * (n - 1))).max()


def _graph_cases() -> list[Case]:
    rng = np.random.default_rng(7)
    close = np.array([[1, 2], [0, 2], [3, 1], [2, 6], [5, 3], [4, 6], [5, 1]])
    far = (np.arange(10)[:, None] + [4, 5, 6]) % 10
    other_rows = [np.delete(np.arange(30), i) for i in range(30)]
    at_random = np.array([rng.choice(rows, 4, replace=False) for rows in other_rows])
    return [
        Case("7 rows with k = 2", (close,)),
        Case("10 rows whose neighbours are all far away", (far,)),
        Case("30 rows with k = 4", (at_random,)),
    ]


graph_ks = FunctionExercise(
    task="Return the KS statistic of a neighbour graph.",
    model=our_graph_ks,
    helpers=[cdf_difference],
    cases=_graph_cases,
    allowed=["background_cdf"],
    mistakes={
        "Take the absolute value of F − B before the maximum. F can lie below B too.": {
            "np.abs(cdf_difference(neighbours))": "cdf_difference(neighbours)"
        },
        "That compares the two histograms. Compare the two CDFs, their running totals.": {
            "empirical - background": "np.diff(empirical) - np.diff(background)"
        },
        "A gap is |i − j|, so it is never negative. Take the absolute value.": _with_signed_gaps,
        "Take the maximum over every d, not only the gaps that occur.": {
            "empirical - background": "(empirical - background)[gaps]"
        },
        "There are N × k gaps. Divide their counts by that, not by N.": {"/ len(gaps)": "/ n"},
        "F(d) must count the gaps up to and including d.": {
            "np.bincount(gaps, minlength=n)": "np.bincount(gaps + 1, minlength=n)[:n]"
        },
        "That adds the differences up. The statistic is the largest of them.": {".max()": ".sum()"},
    },
    hints=[
        "Find every edge's gap. Make their empirical CDF as in lesson 06, and compare it with B.",
        "The gaps are np.abs(neighbours - np.arange(n)[:, None]). Flatten them with .ravel().",
        "F is np.bincount(gaps, minlength=n).cumsum(), divided by the number of gaps.",
        "Subtract B(d) for d = np.arange(n), and return the largest absolute value.",
    ],
    explanation="Gaps are whole numbers below N, so counting them gives F with no need to sort.",
)


def our_permutation_p(observed: float, null: np.ndarray) -> float:
    return (1 + np.sum(null >= observed)) / (1 + len(null))


def _p_value_cases() -> list[Case]:
    null = np.array([0.25, 0.75, 0.5, 0.125, 0.25, 0.625, 0.5, 0.125, 0.375])
    return [
        Case("a statistic among those of 9 random orders", (0.5625, null)),
        Case("a statistic that ties with two of them", (0.5, null)),
        Case("a statistic above them all", (0.875, null)),
    ]


permutation_p = FunctionExercise(
    task="Return the p-value of a statistic, given those of the random orders.",
    model=our_permutation_p,
    cases=_p_value_cases,
    mistakes={
        "The file's own order counts too: add 1 to the numerator and to the denominator.": {
            "1 + ": ""
        },
        "Add 1 to the denominator too.": {"1 + len": "len"},
        "Add 1 to the numerator too.": {"1 + np.sum": "np.sum"},
        "A tie is at least as extreme, so it counts: use >=.": {">=": ">"},
        "That counts the smaller statistics. A large statistic is the extreme kind.": {">=": "<="},
    },
    hints=[
        "Among all the orders, the file's own included, what share have a statistic as large?",
        "np.sum(null >= observed) counts the random orders. Add 1 for the file's own order.",
    ],
    explanation="The p-value is the file's rank, largest first, divided by the number of orders.",
)
