import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise


def temperature_needed(said: float = 0.99, right: float = 0.8) -> float:
    return np.log(said / (1 - said)) / np.log(right / (1 - right))


honest_temperature = ValueExercise(
    task="Find the temperature that turns 99% into 80%, with two classes.",
    model=temperature_needed,
    atol=0.02,
    mistakes={
        "That is 1/T. The logarithms are divided by T, so a lower confidence needs T above 1.": (
            1 / temperature_needed()
        ),
        "That gives 0.99^(1/T) = 0.8, before normalising. Work with the odds.": (
            np.log(0.99) / np.log(0.8)
        ),
        "That is a ratio of log probabilities. It is the log odds that T divides.": (
            np.log(0.8) / np.log(0.99)
        ),
        "That is the ratio of the odds. T divides their logarithm.": 99 / 4,
        "That is the ratio of the probabilities. T divides the log odds.": 0.99 / 0.8,
    },
    hints=[
        "By (16.3) the temperature divides the log odds. What are the odds at 99%, and at 80%?",
        "They are 99 to 1 and 4 to 1. Solve (log 99)/T = log 4.",
    ],
    explanation="T = log 99 / log 4. By step 4, this T also gives the lowest log loss.",
)


def our_label_sets(scores: np.ndarray, held_out: np.ndarray, coverage: float) -> np.ndarray:
    j = int(np.ceil((len(held_out) + 1) * coverage))
    threshold = np.sort(held_out)[j - 1] if j <= len(held_out) else np.inf
    return scores <= threshold


def _scores(n: int, coverage: float, trap: str = "") -> Case:
    """The new scores lie between and beyond the calibration scores, so any wrong rank shows."""
    held_out = np.random.default_rng(n).permutation(n) + 1.0
    scores = np.arange(0.125, n + 2, 0.25).reshape(-1, 4)
    about = f"{n} calibration scores, with coverage {coverage}"
    return Case(about, (scores, held_out, coverage), trap)


label_sets = FunctionExercise(
    task="Return True for each label that is in its row's set.",
    model=our_label_sets,
    cases=lambda: [
        _scores(12, 0.75),
        _scores(20, 0.72),
        _scores(11, 0.55),
        _scores(14, 0.75),
        Case(
            "scores that equal the threshold",
            (np.array([[1.0, 2.0], [2.0, 3.0]]), np.array([2.0, 1.0, 2.0, 2.0]), 0.5),
            "A score that equals the threshold is in the set: use <=.",
        ),
        _scores(5, 0.9, "When j is more than n, no calibration score is high enough. Use np.inf."),
    ],
    mistakes={
        "The calibration scores are not in order. Sort them with np.sort first.": {
            "np.sort(held_out)": "held_out"
        },
        "The new row is ranked too, so multiply the coverage by n + 1, not by n.": {
            "(len(held_out) + 1)": "len(held_out)"
        },
        "Round the rank up. Rounding down gives too little coverage.": {"np.ceil": "np.floor"},
        "Python counts from 0, so the j-th smallest is at index j − 1.": {
            "[j - 1] if j <=": "[j] if j <"
        },
        "np.quantile interpolates, and leaves the new row out. Take the j-th smallest score.": {
            "<= threshold": "<= np.quantile(held_out, coverage)"
        },
        "coverage is 1 − α already. Don't subtract it from 1.": {"* coverage": "* (1 - coverage)"},
        "Those are the labels to leave out. A likely label has a low nonconformity score.": {
            "<= threshold": "> threshold"
        },
    },
    hints=[
        "Find the rank j = ⌈(n + 1)(1 − α)⌉. The threshold is the j-th smallest calibration score.",
        "With n = len(held_out), the rank is j = int(np.ceil((n + 1) * coverage)).",
        "The threshold is np.sort(held_out)[j - 1], or np.inf if j > n. Compare scores with it.",
    ],
    explanation="Nothing here depends on the classifier, which only supplies the scores.",
)
