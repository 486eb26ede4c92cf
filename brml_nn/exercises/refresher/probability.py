"""Probability: conditioning, Bayes' rule, densities and CDFs."""

import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise

spam_given_no_link = ValueExercise(
    task="Find the probability that an email is spam, given that it has no link.",
    model=5 / 65,
    atol=5e-4,
    mistakes={
        "That is p(no link | spam). Divide by the number of emails with no link.": 5 / 20,
        "That is p(spam and no link). Divide by the number with no link, not by all 100.": 5 / 100,
        "That is p(spam), which ignores what we know about the link.": 20 / 100,
    },
    hints=[
        "We know that the email has no link, so only one column of the table is still possible.",
        "That column holds 65 emails. How many of them are spam?",
    ],
    explanation="Of the 65 emails with no link, 5 are spam, and 5/65 = 0.077.",
)

faulty_part = ValueExercise(
    task="Find the probability that a faulty part came from machine B.",
    model=0.1 * 0.3 / (0.1 * 0.3 + 0.9 * 0.05),
    atol=5e-3,
    mistakes={
        "That is the likelihood, p(faulty | B). The question asks for p(B | faulty).": 0.3,
        "That is prior × likelihood. Now divide by the sum of that for both machines.": 0.03,
        "The priors are missing: machine A makes nine times as many parts.": 0.3 / 0.35,
        "That is the probability for machine A.": 0.6,
    },
    hints=[
        "Imagine 1,000 parts. How many faulty ones does each machine make?",
        "Machine A makes 900 × 0.05 faulty parts, and machine B makes 100 × 0.3.",
    ],
    explanation="Prior × likelihood is 0.045 for A and 0.03 for B, and 0.03/0.075 = 0.4.",
)

uniform_height = ValueExercise(
    task="Find the density of a number that is spread evenly between 0 and 0.2.",
    model=5,
    mistakes={
        "That is the width of the rectangle. The density is its height.": 0.2,
        "That is the area of the rectangle. The density is its height.": 1,
    },
    hints=[
        "The graph of this density is a rectangle. What must its area be?",
        "Width × height = 1, and the width is 0.2.",
    ],
    explanation="The area is 0.2 × 5 = 1. A density is not a probability, so it may exceed 1.",
)


def our_fraction_at_most(values: np.ndarray, t: float) -> float:
    return float(np.mean(values <= t))


fraction_at_most = FunctionExercise(
    task="Return the fraction of the values that are at most t.",
    model=our_fraction_at_most,
    cases=lambda: [
        Case(f"the values [7, 1, 3, 3, 9] with t = {t}", (np.array([7, 1, 3, 3, 9]), t))
        for t in (8, 3)
    ],
    mistakes={
        '"At most t" includes t itself. Use <=.': {"<=": "<"},
        "That is the count. Divide it by the number of values.": {"np.mean": "np.sum"},
        "That is the fraction above t.": {"<=": ">"},
    },
    hints=[
        "Make a mask of the values that qualify. The mean of a mask is the fraction that are True.",
        "The mask is values <= t.",
    ],
    explanation="As a function of t, this is the empirical CDF of the values.",
)
