"""Questions on lesson 11: mixtures of Gaussians."""

import numpy as np
from numpy.random import Generator
from scipy.special import softmax

from ..bank.formatting import as_list, as_sum, as_table
from ..bank.kind import kind, pick, require
from ..bank.messages import MISSING_TWO, SQUARED_VARIANCE
from ..bank.writing import numeric_question
from ..checking.question import Question


@kind(11, "The E step of EM")
def responsibility(rng: Generator) -> Question:
    positions = rng.choice(9, 4, replace=False)
    x, centres = positions[0], np.sort(positions[1:])
    sigma2 = pick(rng, 2, 3, 4)
    weights = (1 + rng.multinomial(7, [1 / 3] * 3)) / 10
    asked = rng.integers(3)
    r2 = (centres - x) ** 2

    def gamma(mixture_weights: np.ndarray, variance: float) -> float:
        return softmax(np.log(mixture_weights) - r2 / (2 * variance))[asked]

    terms = weights * np.exp(-r2 / (2 * sigma2))
    answer = gamma(weights, sigma2)
    require(0.1 < answer < 0.9, r2.max() <= 25, terms.sum() > 0.25)
    return numeric_question(
        task=f"""A mixture on a line has three Gaussians at {as_list(centres)}, with weights
        {as_list(weights)}. Each has variance σ² = {sigma2}. Take the Gaussian with its centre at
        {centres[asked]}. What is its responsibility for the point x = {x}?""",
        answer=answer,
        mistakes={
            "You left out the weights. Multiply each Gaussian by its weight.": (
                gamma(np.ones(3), sigma2)
            ),
            SQUARED_VARIANCE: gamma(weights, sigma2**2),
            MISSING_TWO: gamma(weights, sigma2 / 2),
            """The three responsibilities for a point must add up to 1. Divide by the sum of the
            three terms.""": terms[asked],
        },
        solution=f"""The responsibility is the posterior probability that this Gaussian produced the
        point. So use Bayes' rule, with the weights as the priors. The three Gaussians have the same
        normaliser, which cancels.

        The squared distances r² from x to the centres are {as_list(r2)}. Multiply each weight by
        exp(−r²/{2 * sigma2}), to get {as_list(terms, ".4f")}. Divide this Gaussian's term by the
        sum of all three: {terms[asked]:.4f}/{terms.sum():.4f} = **{answer:.3f}**.""",
        atol=0.01,
    )


@kind(11, "The M step of EM")
def new_centre(rng: Generator) -> Question:
    x = np.sort(rng.choice(16, 5, replace=False))
    gamma = np.sort(rng.choice([1, 2, 3, 4, 6, 7, 8, 9], 5, replace=False)) / 10
    gamma = pick(rng, gamma, gamma[::-1])
    require(1 <= np.sum(gamma > 0.5) <= 4)
    weighted_sum = gamma @ x
    centre = weighted_sum / gamma.sum()
    return numeric_question(
        task=f"""EM is fitting a mixture of two Gaussians to five points on a line. The table gives
        the responsibility γ of the first Gaussian for each point, from the E step.

        {as_table({"Point": x, "γ": gamma})}

        Where does the M step put the centre of the first Gaussian?""",
        answer=centre,
        mistakes={
            "Divide by the sum of the responsibilities, not by the number of points.": (
                weighted_sum / 5
            ),
            "That is the weighted sum. Divide it by the sum of the responsibilities.": weighted_sum,
            """You gave each point completely to one centre, as k-means does. In EM, every point
            counts, weighted by its responsibility.""": x[gamma > 0.5].mean(),
            "That is the ordinary mean. Weight each point by its responsibility.": x.mean(),
            "That is the Gaussian's new weight in the mixture, not its centre.": gamma.mean(),
        },
        solution=f"""The new centre is a weighted mean of the points. The weights are the
        responsibilities.

        Multiply each point by its responsibility, and add: {as_sum(gamma * x)} = {weighted_sum:g}.
        The responsibilities add up to {gamma.sum():g}. So the new centre is
        {weighted_sum:g}/{gamma.sum():g} = **{centre:.3f}**.""",
        atol=0.05,
    )


@kind(11, "A posterior far from the training data")
def broad(rng: Generator) -> Question:
    own = np.array([rng.integers(1, 5), rng.integers(10, 60)])
    shared = 100 * rng.integers(3, 30)
    epsilon = pick(rng, 0.01, 0.02, 0.05)
    prior1 = pick(rng, 0.2, 0.25, 0.3, 0.4)
    priors = np.array([1 - prior1, prior1])
    mixed = (1 - epsilon) * own + epsilon * shared

    def posterior_of_1(joint: np.ndarray) -> float:
        return joint[1] / joint.sum()

    p = posterior_of_1(mixed * priors)
    return numeric_question(
        task=f"""At a query, class 0 has density {own[0]} and class 1 has density {own[1]}. (All the
        densities here are in units of 10⁻⁶.) The priors are {as_list(priors)}.

        We now mix the same broad Gaussian into both classes. Its density at the query is {shared}.
        Each class gives weight ε = {epsilon} to this broad component, and weight 1 − ε to its own
        density. What is now the posterior probability of class 1?""",
        answer=p,
        mistakes={
            "That is the posterior before the broad component is mixed in.": (
                posterior_of_1(own * priors)
            ),
            "You left the priors out of Bayes' rule.": posterior_of_1(mixed),
            "Multiply the broad component's density by its weight ε before you add it.": (
                posterior_of_1((own + shared) * priors)
            ),
            "That is the posterior of class 0. The question asks about class 1.": 1 - p,
        },
        solution=f"""Each class's new density is {1 - epsilon:g} times its own density, plus
        {epsilon} × {shared} = {epsilon * shared:g}. So the new densities are {as_list(mixed)}.

        Multiply them by the priors, to get {as_list(mixed * priors, ".4g")}. Divide the second
        number by the sum of the two. The posterior of class 1 is **{p:.3f}**.

        Without the broad component, it would be {posterior_of_1(own * priors):.3f}.""",
        atol=0.01,
    )
