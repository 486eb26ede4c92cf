import numpy as np

from ..checking import Case, FunctionExercise


def our_effective_size(right: np.ndarray, sizes: np.ndarray) -> float:
    g, n = len(sizes), sizes.sum()
    p = right.sum() / n
    v = g / (g - 1) * np.sum((right - p * sizes) ** 2) / n**2
    return min(n, p * (1 - p) / v)


def _weighting_groups_equally(right: np.ndarray, sizes: np.ndarray) -> float:
    rates = right / sizes
    return rates.mean() * (1 - rates.mean()) * len(rates) / rates.var(ddof=1)


effective_size = FunctionExercise(
    task="Return the effective sample size of these groups.",
    model=our_effective_size,
    cases=lambda: [
        Case("four groups of 20", (np.array([19, 8, 15, 4]), np.full(4, 20))),
        Case("three groups of unequal size", (np.array([9, 11, 48]), np.array([10, 30, 60]))),
        Case(
            "groups that hardly differ",
            (np.array([10, 10, 11]), np.full(3, 20)),
            "The effective sample size is never more than n. Take the smaller of the two.",
        ),
    ],
    mistakes={
        "The factor G/(G − 1) is missing.": {"g / (g - 1) * ": ""},
        "That counts every group equally. In (13.2), a larger group counts for more.": (
            _weighting_groups_equally
        ),
    },
    hints=[
        "Compare each group's number right with the number that the overall accuracy predicts.",
        "The accuracy is p = right.sum() / sizes.sum(). The differences are right - p * sizes.",
        "Compute v by (13.2), then return min(n, p * (1 - p) / v).",
    ],
    explanation="The more the groups differ, the larger v is, and the smaller n* is.",
)
