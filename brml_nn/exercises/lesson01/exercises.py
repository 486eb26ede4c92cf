import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise


def errors_by_hand() -> int:
    x = np.array([0, 1, 3, 7, 8, 10])
    labels = np.array([0, 0, 1, 0, 1, 1])
    distance = np.abs(x[:, None] - x)
    nearest_first = np.argsort(distance, axis=1, kind="stable")
    nearest_other = nearest_first[:, 1]  # column 0 is the point itself
    return int(np.sum(labels[nearest_other] != labels))


leave_one_out_by_hand = ValueExercise(
    task="Count the leave-one-out errors of 1-NN on six points.",
    model=errors_by_hand,
    mistakes={
        "That is the training error, in which each point is its own nearest neighbour. Leave the "
        "point out before you classify it.": 0,
        "That is the error rate. Give the number of errors.": errors_by_hand() / 6,
        "You have missed one error. Look again at the point at 3: which other point is nearest?": (
            errors_by_hand() - 1
        ),
    },
    hints=[
        "Take each point in turn, and find the nearest of the other five. If that one has a "
        "different label, the point is misclassified.",
        "The nearest other points are, in order, those at 1, 0, 1, 8, 7 and 8.",
    ],
    explanation="The points at 3, 7 and 8 each have a nearest neighbour of the other class.",
)


def our_one_nn(xtrain: np.ndarray, x: np.ndarray, trainlabels: np.ndarray) -> int:
    r2 = np.sum((xtrain - x) ** 2, axis=1)
    return trainlabels[np.argmin(r2)]


def one_nn_cases() -> list[Case]:
    xtrain = np.array([[4.0, 4.0], [2.0, 2.0], [3.0, 0.0], [5.0, -5.0], [9.0, 9.0]])
    cases = [
        Case("five points labelled 10, 20, …, 50", (xtrain, np.zeros(2), np.arange(10, 60, 10)))
    ]
    rng = np.random.default_rng(0)
    for _ in range(6):
        args = rng.normal(size=(30, 4)), rng.normal(size=4), rng.permutation(30) + 100
        cases.append(Case("30 random points in four dimensions", args))
    return cases


one_nn = FunctionExercise(
    task="Return the label of the training row nearest to x.",
    model=our_one_nn,
    cases=one_nn_cases,
    mistakes={
        "That is the nearest row's index. Return its label.": {
            "trainlabels[np.argmin(r2)]": "np.argmin(r2)"
        },
        "That is the first row's label. Did you sum the whole table to one number? Use axis=1.": {
            ", axis=1": ""
        },
        "You sum down the columns. Use axis=1, to get one distance for each training row.": {
            "axis=1": "axis=0"
        },
        "That is the label of the farthest row. Use argmin.": {"argmin": "argmax"},
        "Square the differences before adding them: absolute values measure another distance.": {
            "(xtrain - x) ** 2": "np.abs(xtrain - x)"
        },
        "Square before adding, or positive and negative differences cancel.": {
            "(xtrain - x) ** 2, axis=1)": "xtrain - x, axis=1) ** 2"
        },
    },
    hints=[
        "You need one squared distance for each training point. Then find which of them is the "
        "smallest, and return the label of that point.",
        "xtrain - x subtracts x from every row at once. Add up the squares with axis=1, to get one "
        "number for each row.",
        "np.argmin gives the index of the smallest. Look that index up in trainlabels.",
    ],
    explanation="No square root is needed: the smallest r² belongs to the smallest r.",
)
