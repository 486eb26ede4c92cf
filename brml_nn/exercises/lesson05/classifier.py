"""Exercises 1c and 1d of lesson 05: the log posterior, and the predictions."""

import numpy as np

from ..checking import Case, FunctionExercise
from .density import (
    EACH_PIXEL,
    EVERY_PIXEL,
    KERNEL_MISTAKES,
    SIGMA,
    UNDERFLOW,
    VARIANCE_MISTAKES,
    our_distance_table,
    our_log_density,
)

UINT8 = "uint8 arithmetic wraps round at 256. Convert both arrays to float before you subtract."
TIMES_PRIOR = "You multiply a log density by the prior. In log space, add the prior's logarithm."
RATIO = (
    "You compare the ratio of two logarithms with 1. They are negative, so that reverses the "
    "answer. Compare their difference with 0."
)


def our_log_posterior(
    xtrain: np.ndarray, xtest: np.ndarray, trainlabels: np.ndarray, sigma2: float
) -> np.ndarray:
    from scipy.special import logsumexp

    columns = []
    for c in np.unique(trainlabels):
        centres = xtrain[trainlabels == c]
        log_prior = np.log(len(centres) / len(xtrain))
        columns.append(our_log_density(xtest, centres, sigma2) + log_prior)
    log_joint = np.column_stack(columns)
    return log_joint - logsumexp(log_joint, axis=1, keepdims=True)


def SoftNearNeigh(
    xtrain: np.ndarray, xtest: np.ndarray, trainlabels: np.ndarray, sigma2: float
) -> np.ndarray:
    log_p = our_log_posterior(xtrain.astype(float), xtest.astype(float), trainlabels, sigma2)
    best_column = np.argmax(log_p, axis=1)
    return np.unique(trainlabels)[best_column]


# Both exercises can show these mistakes, since SoftNearNeigh calls the log posterior.
LOG_JOINT_MISTAKES = {
    EVERY_PIXEL: KERNEL_MISTAKES[EVERY_PIXEL],
    EACH_PIXEL: KERNEL_MISTAKES[EACH_PIXEL],
    SIGMA: VARIANCE_MISTAKES[SIGMA],
    TIMES_PRIOR: {"+ log_prior": "* np.exp(log_prior)"},
    "The priors are missing, and these classes differ in size. Add log(N_c/N).": {
        " + log_prior": ""
    },
    "You add the prior itself. Add its logarithm.": {"+ log_prior": "+ np.exp(log_prior)"},
    UNDERFLOW: {"np.column_stack(columns)": "np.log(np.exp(np.column_stack(columns)))"},
}
NOT_NORMALISED = {" - logsumexp(log_joint, axis=1, keepdims=True)": ""}
BY_RATIO = NOT_NORMALISED | {
    "np.argmax(log_p, axis=1)": "np.where(log_p[:, 0] / log_p[:, 1] > 1, 0, 1)"
}


def _cases() -> list[Case]:
    """Classes of unequal size and D > 1, where a wrong prior or normaliser cannot hide."""
    rng = np.random.default_rng(7)
    labels = rng.permutation(np.repeat([5, 9], [13, 7]))

    def two_clouds(d: int, scale: float) -> tuple[np.ndarray, np.ndarray]:
        """Training points from two overlapping classes, and queries all around them."""
        xtrain = rng.normal(size=(20, d)) + (labels == 9)[:, None] * 2 / np.sqrt(d)
        xtest = 1.3 * rng.normal(size=(300, d)) + 1 / np.sqrt(d)
        return scale * xtrain, scale * xtest

    pixels = [np.clip(128 + x, 0, 255).astype(np.uint8) for x in two_clouds(6, 40)]
    return [
        Case("13 fives and 7 nines with D = 3, σ² = 0.6", (*two_clouds(3, 1), labels, 0.6)),
        Case(
            "classes labelled 2 and 7",
            (*two_clouds(4, 1), np.where(labels == 5, 7, 2), 1.7),
            "Take the classes from np.unique(trainlabels): they need not be 5 and 9.",
        ),
        Case(
            "points far apart, with D = 40 and σ² = 2",
            (*two_clouds(40, 50), labels, 2.0),
            UNDERFLOW,
        ),
        Case("images stored as uint8", (*pixels, labels, 900.0), UINT8),
    ]


log_posterior = FunctionExercise(
    task="Return log p(c | x), with a row for each query and a column for each class.",
    model=our_log_posterior,
    helpers=[our_distance_table, our_log_density],
    cases=lambda: _cases()[:-1],  # uint8 is left to the next exercise
    atol=1e-7,
    mistakes={
        **LOG_JOINT_MISTAKES,
        "Those are log joint probabilities. Subtract each row's log-sum-exp.": NOT_NORMALISED,
        f"{TIMES_PRIOR} Then normalise each row.": LOG_JOINT_MISTAKES[TIMES_PRIOR] | NOT_NORMALISED,
        "Those are probabilities. Return their logarithms.": lambda *a: np.exp(
            our_log_posterior(*a)
        ),
        "The columns must follow the sorted labels.": lambda *a: our_log_posterior(*a)[:, ::-1],
    },
    hints=[
        "Build a table of log joint probabilities, with one column for each class. Then normalise "
        "each row, so that its probabilities add up to 1.",
        "Loop over np.unique(trainlabels). For class c, the centres are xtrain[trainlabels == c].",
        "The column for class c is its log density plus np.log(N_c / N).",
        "np.column_stack joins the columns. From that table, subtract its logsumexp with axis=1 "
        "and keepdims=True.",
    ],
    explanation="This is Bayes' rule with every product turned into a sum.",
)

soft_near_neigh = FunctionExercise(
    task="Return the most probable label for each row of xtest.",
    model=SoftNearNeigh,
    helpers=[our_distance_table, our_log_density, our_log_posterior],
    cases=_cases,
    mistakes={
        **LOG_JOINT_MISTAKES,
        f"Every label is the wrong way round. Either you take argmin, or: {RATIO}": BY_RATIO,
        **{
            f"{RATIO}\n{words}": changes | BY_RATIO
            for words, changes in LOG_JOINT_MISTAKES.items()
            if words != UNDERFLOW
        },
        UINT8: {".astype(float)": "", "-r2": "-1.0 * r2"},
        "Those are column numbers. Look them up in np.unique(trainlabels).": {
            "np.unique(trainlabels)[best_column]": "best_column"
        },
    },
    hints=[
        "In each row of your log posteriors, find the column with the highest value. Then turn "
        "that column's number into its class's label.",
        "np.argmax(..., axis=1) gives a column number for each row. Column j belongs to the label "
        "np.unique(trainlabels)[j].",
        "Pass xtrain.astype(float) and xtest.astype(float) to your log_posterior.",
    ],
    explanation=(
        "You have written SoftNearNeigh. The class with the highest log posterior also has the "
        "highest posterior, so there is no need to leave log space."
    ),
)
