import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise


def error_of_three_voters(noise: float = 0.1) -> float:
    outvoted = 3 * noise**2 * (1 - noise) + noise**3  # two or three voters carry a flipped label
    return outvoted * (1 - noise) + (1 - outvoted) * noise


three_voters = ValueExercise(
    task="Find the error of 3-NN, with unlimited data, when one label in ten is flipped.",
    model=error_of_three_voters,
    atol=5e-4,
    mistakes={
        "That is the chance that the majority is flipped. The query can be flipped too.": 0.028,
        "That is 1-NN's error.": 0.18,
        "That is the Bayes error, which a vote of three does not quite reach.": 0.1,
        "If the majority and the query are both flipped, the prediction is right.": 0.1252,
    },
    hints=[
        "The vote goes to the rarer label if two or three neighbours have it. How likely is that?",
        "That chance is 0.028. An error needs the vote or the query to be flipped, but not both.",
    ],
    explanation="0.028 × 0.9 + 0.972 × 0.1 = 0.1224: most of the way from 0.18 down to 0.1.",
)


def our_bias_and_variance(estimates: np.ndarray, eta: np.ndarray) -> tuple[float, float]:
    mean = estimates.mean(axis=0)
    return np.mean((mean - eta) ** 2), np.mean((estimates - mean) ** 2)


def _fits(refits: int, queries: int) -> Case:
    rng = np.random.default_rng(refits)
    eta = np.linspace(0.1, 0.9, queries)
    estimates = 0.3 + 0.5 * eta + 0.1 * rng.normal(size=(refits, queries))
    return Case(f"{refits} fits at {queries} queries", (estimates, eta))


bias_and_variance = FunctionExercise(
    task="Return the squared bias and the variance, each averaged over the queries.",
    model=our_bias_and_variance,
    cases=lambda: [_fits(6, 4), _fits(9, 5)],
    mistakes={
        "The first number is the whole error. For the bias, average the fits before you square.": {
            "(mean - eta)": "(estimates - eta)"
        },
        "Square the bias at each query before you average, or its signs cancel.": {
            "(mean - eta) ** 2)": "mean - eta) ** 2"
        },
        "The variance is over the fits, at one query at a time: use axis=0.": {
            "estimates - mean": "estimates - estimates.mean()"
        },
        "You divide by one less than the number of fits. For (14.4) to add up, use ddof=0.": {
            "(estimates - mean) ** 2": "estimates.var(axis=0, ddof=1)"
        },
    },
    hints=[
        "Treat each column like the lesson's small example. Start with the mean of the fits.",
        "The bias compares that mean with eta. The variance compares each fit with that mean.",
    ],
    explanation="By (14.4) the two add up to np.mean((estimates - eta) ** 2).",
)
