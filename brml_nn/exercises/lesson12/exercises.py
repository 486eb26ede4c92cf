import numpy as np

from ..checking import Case, FunctionExercise


def our_distance_shares(x: np.ndarray) -> np.ndarray:
    variances = x.var(axis=0)
    return variances / variances.sum()


distance_shares = FunctionExercise(
    task="Return each feature's share of the mean squared distance between rows.",
    model=our_distance_shares,
    cases=lambda: [
        Case(
            f"{n} rows and {d} features",
            (np.random.default_rng(n).normal(5, 1 + np.arange(d), (n, d)),),
        )
        for n, d in [(7, 3), (40, 5)]
    ],
    mistakes={
        "Those are shares of the standard deviations. Distances add squares.": {"x.var": "x.std"},
        "Distance depends on the differences between rows, not on the size of the values.": {
            "x.var": "(x**2).mean"
        },
        "Divide by the total, so that the shares add up to 1.": {" / variances.sum()": ""},
        "That gives a share for each row. Use axis=0.": {"axis=0": "axis=1"},
    },
    hints=[
        "For each feature, find the mean of (a − b)² over all pairs of rows. Then make shares.",
        "x[:, None] - x holds the difference between every two rows, feature by feature.",
        "Or avoid the pairs: the mean of (a − b)² over independent draws is twice the variance.",
    ],
    explanation=(
        "Over all pairs of rows, a feature's mean squared difference is twice its variance. So "
        "standardising, which makes every variance 1, gives every feature an equal share."
    ),
)


def our_balanced_accuracy(predicted: np.ndarray, truth: np.ndarray) -> float:
    recalls = [np.mean(predicted[truth == c] == c) for c in np.unique(truth)]
    return np.mean(recalls)


def _predictions(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    truth = rng.choice([2, 5, 7], 60, p=[0.7, 0.2, 0.1])
    predicted = np.where(rng.random(60) < 0.5, truth, rng.choice([2, 5, 7], 60, p=[0.8, 0.1, 0.1]))
    return Case("60 rows in three classes of unequal size", (predicted, truth))


balanced_accuracy = FunctionExercise(
    task="Return the mean of the classes' recalls.",
    model=our_balanced_accuracy,
    cases=lambda: [_predictions(0), _predictions(1)],
    mistakes={
        "That is the plain accuracy, in which a large class counts for more.": (
            lambda predicted, truth: np.mean(predicted == truth)
        ),
        "That divides by the rows predicted as c. Recall divides by the rows that really are c.": (
            lambda predicted, truth: our_balanced_accuracy(truth, predicted)
        ),
    },
    hints=[
        "Take one class at a time. What share of its rows were classified correctly?",
        "predicted[truth == c] holds the predictions for the rows that really are of class c.",
        "The share of them that equal c is one recall. Take the mean over np.unique(truth).",
    ],
    explanation="Each class counts equally, so always predicting one of C classes gives 1/C.",
)
