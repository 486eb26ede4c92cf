import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise


def share_within_three() -> float:
    n, d = 10, 3
    return d * (2 * n - d - 1) / (n * (n - 1))  # (9 + 8 + 7) / 45


near_pairs = ValueExercise(
    task="Find the probability that two different rows of ten have a gap of at most 3.",
    model=share_within_three,
    rtol=1e-2,
    mistakes={
        "That is the probability of a gap of exactly 3. Add gaps 1 and 2.": 7 / 45,
        "That leaves out gap 3. A CDF counts gaps up to and including d.": 17 / 45,
        "That takes all nine gaps as equally likely. Short gaps have more pairs.": 3 / 9,
        "Your denominator counts each pair twice, as (i, j) and (j, i).": 24 / 90,
        "That is (6.4), which is for long files. For ten rows, use (6.3).": 1 - 0.7**2,
        "That is the number of pairs. Divide by the number of all pairs.": 24,
    },
    hints=[
        "How many pairs have gap 1? Gap 2? Gap 3?",
        "Gap d has 10 − d pairs, and there are 10 × 9 / 2 pairs in all.",
    ],
    explanation="9 + 8 + 7 = 24 of the 45 pairs have a gap of at most 3. So B(3) = 24/45.",
)


def our_row_cdf(n: int, i: int) -> np.ndarray:
    other_rows = np.delete(np.arange(n), i)
    gaps = np.abs(other_rows - i)
    counts = np.bincount(gaps, minlength=n)
    return counts.cumsum() / (n - 1)


def _with_signed_gaps(n: int, i: int) -> np.ndarray:
    differences = np.delete(np.arange(n), i) - i
    return np.array([np.mean(differences <= d) for d in range(n)])


row_cdf = FunctionExercise(
    task="Return row i's background CDF by listing its gaps, without the formula.",
    model=our_row_cdf,
    cases=lambda: [
        Case(f"n = {n} and i = {i}", (n, i)) for n, i in [(6, 2), (6, 0), (7, 3), (9, 8), (2, 1)]
    ],
    mistakes={
        "A gap is |i − j|, so it is never negative. Take the absolute value.": _with_signed_gaps,
        "Row i is counted as its own partner, at gap 0. Leave it out.": {
            "np.delete(np.arange(n), i)": "np.arange(n)",
            "(n - 1)": "n",
        },
        "Row i's gap of 0 to itself is still in the count.": {
            "np.delete(np.arange(n), i)": "np.arange(n)"
        },
        "Divide by n − 1, the number of other rows.": {"(n - 1)": "n"},
        "Those are the probabilities of each gap. The CDF is their running total.": {
            ".cumsum()": ""
        },
        "That counts gaps below d. A CDF includes d itself.": {
            "counts.cumsum()": "(counts.cumsum() - counts)"
        },
        "It stops at this row's longest gap. Give np.bincount minlength=n.": {", minlength=n": ""},
    },
    hints=[
        "Follow the tiny file's table: list the gaps, count each, keep a running total, divide.",
        "np.delete(np.arange(n), i) lists the other rows. Take their gaps from row i.",
        "np.bincount(gaps, minlength=n) counts how often each gap from 0 to n − 1 occurs. It "
        "cannot count negative numbers, so take the absolute values first.",
        "Take the running total with .cumsum(), and divide by the number of other rows.",
    ],
    explanation="Count, keep a running total, and divide. Every empirical CDF is made in this way.",
)
