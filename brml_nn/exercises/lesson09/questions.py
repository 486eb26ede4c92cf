"""Questions on lesson 09: are the digits IID?"""

import numpy as np
from numpy.random import Generator

from ..bank.formatting import as_table
from ..bank.kind import kind, pick, require
from ..bank.writing import numeric_question
from ..checking.question import Question


@kind(9, "Leave out a block of rows")
def block(rng: Generator) -> Question:
    writer_means = rng.choice(np.arange(4, 50, 3), 4, replace=False)
    x = np.repeat(writer_means, 2) + rng.integers(-2, 3, 8)
    labels = np.repeat(rng.permutation(list("AABB")), 2)
    rows = np.arange(8)
    gaps = np.abs(rows - rows[:, None])

    def nearest_beyond(gap: int) -> np.ndarray:
        distances = np.where(gaps > gap, np.abs(x - x[:, None]), np.inf)
        two_smallest = np.sort(distances)[:, :2]
        require(np.all(np.diff(two_smallest) > 0))
        return distances.argmin(axis=1)

    nearest, plain_nearest = nearest_beyond(1), nearest_beyond(0)
    wrong = labels[nearest] != labels
    plain_errors = np.sum(labels[plain_nearest] != labels)
    finds_own_writer = plain_nearest // 2 == rows // 2
    require(finds_own_writer.sum() >= 6, plain_errors + 2 <= wrong.sum() <= 6)
    require(wrong.sum() != 4 or rng.random() < 0.35)  # or 4 would be right half the time
    return numeric_question(
        task=f"""Four writers each gave two rows, which are next to each other in the file. Each row
        has one feature, x.

        {as_table({"Row": rows, "x": x, "Class": labels})}

        Classify each row by 1-NN. When you classify row i, leave out row i itself, and also rows
        i − 1 and i + 1. How many rows are misclassified?""",
        answer=wrong.sum(),
        mistakes={
            """That is the result of ordinary leave-one-out. Also leave out the row before and the
            row after.""": plain_errors,
        },
        solution=f"""For each row i, look only at the rows j with |i − j| > 1, and find the one with
        the nearest x. There is an error (×) if that row has a different class.

        {as_table({"Row": rows, "Nearest row": nearest, "Error": np.where(wrong, "×", "")})}

        The number of errors is **{wrong.sum()}**. Ordinary leave-one-out counts only
        {plain_errors}, because it lets a row use the other row by the same writer.""",
    )


@kind(9, "The error rate for a different population")
def population(rng: Generator) -> Question:
    sizes = 50 * np.array([rng.integers(2, 7), rng.integers(8, 20)])
    errors = rng.integers([12, 5], [40, 25])
    share = pick(rng, 0.6, 0.7, 0.75, 0.8, 0.9)
    rates = errors / sizes
    rate = rates @ [share, 1 - share]
    test_rate = errors.sum() / sizes.sum()
    return numeric_question(
        task=f"""A classifier was tested on new writers. It misclassified {errors[0]} of {sizes[0]}
        digits written by students, and {errors[1]} of {sizes[1]} digits written by clerks. When the
        classifier is used, {share:.0%} of the digits will be written by students, and the rest by
        clerks. What error rate should you expect then? Give it as a number between 0 and 1.""",
        answer=rate,
        mistakes={
            """That is the error rate on the test set. The test set has a different mix of students
            and clerks from the future data.""": test_rate,
            "You gave the two groups equal weight. Use their shares of the future data.": (
                rates.mean()
            ),
            "You swapped the weight of the students with the weight of the clerks.": (
                rates @ [1 - share, share]
            ),
            "That is the accuracy. The question asks for the error rate.": 1 - rate,
        },
        solution=f"""The error rate is {errors[0]}/{sizes[0]} = {rates[0]:.4f} for students, and
        {errors[1]}/{sizes[1]} = {rates[1]:.4f} for clerks. Multiply each rate by that group's share
        of the future data, and add: {share:g} × {rates[0]:.4f} + {1 - share:g} × {rates[1]:.4f} =
        **{rate:.4f}**.

        The error rate on the whole test set is {test_rate:.4f}. It is different because most of the
        test digits were written by clerks.""",
        atol=0.002,
    )
