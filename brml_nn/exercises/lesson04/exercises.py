import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise
from ..checking.scipy_subset import logsumexp


def our_log_normalise(log_joint: np.ndarray) -> np.ndarray:
    shifted = log_joint - log_joint.max(axis=1, keepdims=True)
    totals = np.exp(shifted).sum(axis=1, keepdims=True)
    return shifted - np.log(totals)


def _cases() -> list[Case]:
    small = np.array([[-1.0, -2.0, -0.5], [0.3, -1.2, -3.0]])
    return [
        Case("two rows of values near 0", (small,)),
        Case("values near −5000", (small - 5000,), "exp underflows here. Shift first."),
        Case(
            "one row near 0 and one near −5000",
            (small - [[0], [5000]],),
            "Shift each row by its own maximum.",
        ),
        Case(
            "values 2000 apart within a row",
            (np.array([[0.0, -2000.0], [900.0, -1100.0]]),),
            "Shift by the maximum, and never take the log of a probability, which may be 0.",
        ),
    ]


log_normalise = FunctionExercise(
    task="Turn each row of log joint probabilities into log posteriors.",
    model=our_log_normalise,
    cases=_cases,
    mistakes={
        "Those are probabilities. Return their logarithms.": lambda s: np.exp(our_log_normalise(s)),
        "That normalises the whole table. Each row must sum to 1 by itself.": {
            "axis=1": "axis=None"
        },
        "That normalises the columns. Use axis=1.": {"axis=1": "axis=0"},
        "Dividing probabilities means subtracting their logarithms, not dividing them.": (
            lambda s: s / logsumexp(s, axis=1, keepdims=True)
        ),
        "Without the shift, exp underflows and the sum is 0.": {
            " - log_joint.max(axis=1, keepdims=True)": ""
        },
        "One shift for the whole table lets the lower rows underflow. Give each row its own.": {
            "max(axis=1, keepdims=True)": "max()"
        },
    },
    hints=[
        "From each row, subtract that row's log-sum-exp. To compute it safely, use (4.2), with "
        "that row's largest value as m.",
        "m = log_joint.max(axis=1, keepdims=True) is a column, so log_joint - m shifts every row.",
        "Take np.exp of the shifted table, and sum each row with keepdims=True. Subtract the log "
        "of those sums from the shifted table. The m cancels, so you need not add it back.",
    ],
    explanation="After the shift each row's largest entry is 0, so its sum is at least 1.",
)


def squared_difference_in_uint8() -> int:
    a, b = np.array([10], dtype=np.uint8), np.array([30], dtype=np.uint8)
    return int(((a - b) ** 2)[0])


wrap_around = ValueExercise(
    task="Predict (10 − 30)² in uint8.",
    model=squared_difference_in_uint8,
    mistakes={
        "That is the true square, but a uint8 cannot hold it.": (10 - 30) ** 2,
        "That is the difference. Now square it, and wrap again.": (10 - 30) % 256,
        "The square is a uint8 too, so it wraps as well.": ((10 - 30) % 256) ** 2,
        "A uint8 wraps round. It does not stop at 255.": 255,
    },
    hints=[
        "There are two operations: subtract, then square. After each, the result wraps round into "
        "the range from 0 to 255.",
        "10 − 30 = −20, which wraps round to −20 + 256 = 236. Square that, and keep the remainder "
        "after division by 256.",
    ],
    explanation=(
        "236² = 55,696, which leaves the remainder 144. If you converted to float after the "
        "subtraction, you would get 55,696, and not the true 400. So convert first."
    ),
)
