"""Questions on lesson 16: calibration and conformal prediction."""

from math import ceil

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from ...plots.style import label
from ..bank.formatting import as_list, as_sum
from ..bank.kind import kind, pick, require
from ..bank.writing import numeric_question, with_picture
from ..checking.question import Question


@kind(16, "Temperature scaling by hand")
def temperature(rng: Generator) -> Question:
    first, third = rng.integers(70, 97), rng.integers(1, 8)
    t = pick(rng, 2, 3, 4)
    p = np.array([first, 100 - first - third, third]) / 100
    require(p[1] > p[2])
    powers = p ** (1 / t)
    answer = powers[0] / powers.sum()
    return numeric_question(
        task=f"""A classifier gives three classes the posterior probabilities {as_list(p)}. It is
        overconfident, so you apply temperature scaling with T = {t}. That is, you divide the log
        posteriors by T, take exponentials, and normalise the results so that they add up to 1. What
        is the new probability of the first class?""",
        answer=answer,
        mistakes={
            "One step is missing. Divide by the sum, so that the probabilities add up to 1.": (
                powers[0]
            ),
            """You multiplied the logarithms by T, which makes the classifier even more confident.
            Divide them by T.""": p[0] ** t / np.sum(p**t),
            """You divided the probabilities by T, and normalising undid that. Divide their
            logarithms by T.""": p[0],
            """You joined the other two classes into one. Apply the temperature to each of the three
            classes separately.""": powers[0] / (powers[0] + (1 - p[0]) ** (1 / t)),
        },
        solution=f"""Dividing log p by {t}, and then taking the exponential, is the same as raising
        p to the power 1/{t}. For the three classes, this gives {as_list(powers, ".3f")}.

        Divide the first number by the sum of all three: {powers[0]:.3f}/{powers.sum():.3f} =
        **{answer:.3f}**.

        The first class is still the most probable. Temperature scaling changes the confidence, but
        it never changes the prediction.""",
        atol=0.01,
    )


@kind(16, "Read a reliability diagram")
def reliability(rng: Generator) -> Question:
    confidences = np.array([0.5, 0.7, 0.9])
    counts = 10 * rng.integers(2, 13, 3)
    accuracies = confidences - rng.integers(0, 4, 3) / 10
    require(np.all(np.diff(accuracies) > 0.05))
    errors = counts * (1 - accuracies)
    expected = counts * (1 - confidences)
    excess = round(errors.sum() - expected.sum())
    require(excess > 0)

    def draw(ax: Axes) -> None:
        ax.plot([0, 1], [0, 1], "--", color="0.4")
        ax.plot(confidences, accuracies, "o-", color="black")
        ax.set(xlim=(0.4, 1), ylim=(0.1, 1), xticks=np.arange(4, 11) / 10)
        ax.set_yticks(np.arange(1, 11) / 10)
        ax.grid(color="0.85")
        label(ax, "confidence", "accuracy")

    question = numeric_question(
        task=f"""A classifier made {counts[0]} predictions with confidence 0.5, {counts[1]} with 0.7
        and {counts[2]} with 0.9. The reliability diagram shows the accuracy of each of these three
        sets of predictions. Each dot lies exactly on a grid line. How many more errors did the
        classifier make than we would expect if it were perfectly calibrated?""",
        answer=excess,
        mistakes={
            """That is the total number of errors. Subtract the number that we would expect from a
            calibrated classifier.""": errors.sum(),
            """That is the number of errors that we would expect from a calibrated classifier.
            Subtract it from the actual number.""": expected.sum(),
            """The sign is wrong. A dot below the diagonal means more errors than expected, not
            fewer.""": -excess,
        },
        solution=f"""From the diagram, the three accuracies are {as_list(accuracies)}. Each set has
        (number of predictions) × (1 − accuracy) errors. So the total is {as_sum(errors)} =
        {errors.sum():g}.

        For a calibrated classifier, the accuracy equals the confidence, as on the dashed diagonal.
        We would then expect {as_sum(expected)} = {expected.sum():g} errors.

        The classifier made **{excess}** more errors than that, so it is overconfident.""",
    )
    alt = f"""A reliability diagram. At confidence {as_list(confidences)}, the accuracy is
        {as_list(accuracies)}."""
    return with_picture(question, alt, draw)


@kind(16, "The threshold for conformal prediction")
def threshold(rng: Generator) -> Question:
    n = rng.integers(11, 17)
    percent = pick(rng, 70, 75, 80, 85)
    scores = rng.choice(np.arange(1, 50), n, replace=False) / 10
    ranked = np.sort(scores)
    rank = ceil(percent * (n + 1) / 100)
    rank_without_new_row = ceil(percent * n / 100)
    require(rank < n, rank_without_new_row == rank - 1)
    return numeric_question(
        task=f"""A calibration set has {n} rows. Their true labels have the nonconformity scores
        −log p = {as_list(scores, ".1f")}.

        The prediction set of a new row will contain every label whose nonconformity score is at
        most a threshold ŝ. The new row is exchangeable with the calibration rows, and no two scores
        are equal. We want the set to contain the true label with probability at least {percent}%.
        Which of the {n} scores does conformal prediction choose as ŝ?""",
        answer=ranked[rank - 1],
        mistakes={
            f"""You took {percent}% of {n}. The new row must be counted too, so take {percent}% of
            {n + 1}, and round up.""": ranked[rank_without_new_row - 1],
            "That is the rank of the threshold. Give the score that has this rank.": rank,
            "You counted from the largest score. Count from the smallest.": ranked[n - rank],
            """The largest score gives enough coverage, but its sets are larger than they need to
            be. Find the smallest score that gives enough.""": ranked[-1],
        },
        solution=f"""Imagine sorting all {n + 1} scores: the {n} calibration scores, and the score
        of the new row's true label. The new score is equally likely to have each of the {n + 1}
        ranks. So, if ŝ is the j-th smallest calibration score, the new score is at most ŝ with
        probability j/{n + 1}.

        We need j/{n + 1} ≥ {percent / 100}, which means j ≥ {percent * (n + 1) / 100:g}. The
        smallest whole number that works is j = {rank}.

        In order, the scores are {as_list(ranked, ".1f")}. Number {rank} in this list is
        **{ranked[rank - 1]:g}**.""",
    )
