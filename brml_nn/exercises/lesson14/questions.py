"""Questions on lesson 14: how good can a classifier get?"""

import numpy as np
from numpy.random import Generator

from ..bank.formatting import as_list, as_sum, as_table
from ..bank.kind import kind, require
from ..bank.writing import numeric_question
from ..checking.question import Question


@kind(14, "The error rate of 1-NN with unlimited data")
def one_nn_limit(rng: Generator) -> Question:
    shares = (1 + rng.multinomial(7, [1 / 3] * 3)) / 10
    twentieths = [i for i in range(1, 20) if i != 10]
    eta = rng.choice(twentieths, 3, replace=False) / 20
    require(eta.min() < 0.5 < eta.max())
    bayes_error = shares @ np.minimum(eta, 1 - eta)
    upper_bound = 2 * bayes_error * (1 - bayes_error)
    region_errors = 2 * eta * (1 - eta)
    error = shares @ region_errors
    return numeric_question(
        task=f"""There are two classes, and every query falls in one of three regions. Within each
        region, the true posterior probability of class 1 is a constant, η.

        {as_table({"Region": "ABC", "Share of queries": shares, "η": eta})}

        The training data are IID. What does the error rate of 1-NN tend to, as the number of
        training points grows without limit?""",
        answer=error,
        mistakes={
            """That is the Bayes error. 1-NN does worse, because it copies the label of one
            neighbour, and that label is random too.""": bayes_error,
            """That is Cover and Hart's upper bound. Find the exact error rate in each region, and
            then take their weighted mean.""": upper_bound,
            "That is twice the Bayes error, which is only an upper bound.": 2 * bayes_error,
            """There are two ways to be wrong: the query is 1 and its neighbour is 0, or the
            reverse. So the probability is 2η(1 − η).""": error / 2,
        },
        solution=f"""With unlimited data, the nearest neighbour is in the same region as the query.
        Their two labels are independent, and each is 1 with probability η. 1-NN is wrong when the
        two labels differ, which has probability 2η(1 − η). For the three regions, this is
        {as_list(region_errors)}.

        Multiply each by its region's share of the queries, and add:
        {as_sum(shares * region_errors)} = **{error:.4f}**.

        As a check, this lies between the Bayes error, {bayes_error:.4g}, and Cover and Hart's upper
        bound, {upper_bound:.4f}.""",
        atol=0.003,
    )


@kind(14, "Bias and variance")
def bias_and_variance(rng: Generator) -> Question:
    eta = rng.integers(2, 9) / 10
    q = np.sort(rng.integers(1, 10, 3)) / 10
    bias = q.mean() - eta
    require(abs(bias) < 0.35, q[0] <= eta <= q[-1])
    label_variances = q * (1 - q)
    variance = label_variances.sum() / 9
    error = bias**2 + variance
    return numeric_question(
        task=f"""At a query, the true posterior probability of class 1 is {eta}. kNN with k = 3
        estimates this posterior by the fraction of the three neighbours that have label 1. The
        neighbours' labels are independent, and they are 1 with probabilities {as_list(q)}. Remember
        that the variance of a sum of independent labels is the sum of their variances. What is the
        mean squared error of the estimate?""",
        answer=error,
        mistakes={
            "That is only the variance of the estimate. Add the squared bias.": variance,
            "That is only the squared bias. Add the variance of the estimate.": bias**2,
            "Square the bias before you add it to the variance.": abs(bias) + variance,
            """The estimate is the sum of the labels divided by 3. So divide the variance of the sum
            by 3² = 9, not by 3.""": bias**2 + 3 * variance,
        },
        solution=f"""The mean squared error is the squared bias plus the variance.

        The mean of the estimate is ({as_sum(q)})/3 = {q.mean():.4f}. So its bias is
        {q.mean():.4f} − {eta} = {bias:.4f}, and the squared bias is {bias**2:.4f}.

        A label that is 1 with probability q has variance q(1 − q). The estimate is the sum of three
        independent labels divided by 3, so its variance is ({as_sum(label_variances)})/3² =
        {variance:.4f}.

        The mean squared error is {bias**2:.4f} + {variance:.4f} ≈ **{error:.4f}**.""",
        rtol=0.03,
    )


@kind(14, "The curse of dimensionality")
def curse(rng: Generator) -> Question:
    d = rng.integers(5, 13)
    n = 100 * rng.integers(1, 10)
    near, far = rng.integers(3, 10, 2) / 10
    require(1.2 < round(far / near, 9) < 1.8)
    factor = (far / near) ** d
    return numeric_question(
        task=f"""Training points are spread uniformly through a region of {d} dimensions. With {n}
        points, the nearest neighbour of a query is typically at distance {far}. How many points are
        needed to bring this distance down to {near}? Ignore the edges of the region.""",
        answer=n * factor,
        mistakes={
            """That would be right in one dimension. In D dimensions, the volume of a ball is
            proportional to its radius to the power D.""": n * far / near,
            f"That is the factor by which the number of points must grow. Multiply it by {n}.": (
                factor
            ),
            "You divided by the factor. A nearer neighbour needs more points, so multiply.": (
                n / factor
            ),
            "These are distances, not squared distances. So the power is D, not D/2.": (
                n * factor**0.5
            ),
        },
        solution=f"""Think of a ball around the query that just reaches the nearest neighbour. It
        holds about one training point. The volume of the ball is proportional to its radius to the
        power {d}. So the new radius divides the volume by $({far}/{near})^{{{d}}}$ =
        {factor:.4g}.

        The smaller ball must still hold about one point, so we need {factor:.4g} times as many
        points: {n} × {factor:.4g} ≈ **{n * factor:,.0f}**.""",
        rtol=0.05,
    )
