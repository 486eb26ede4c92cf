"""Questions on lesson 15: metric learning."""

import numpy as np
from numpy.random import Generator
from scipy.special import softmax

from ..bank.formatting import as_list, as_point, as_sum, as_table
from ..bank.kind import kind, pick, require
from ..bank.messages import GAVE_DISTANCE, MISSING_TWO
from ..bank.writing import numeric_question
from ..checking.question import Question


@kind(15, "A variance for each feature")
def column_variances(rng: Generator) -> Question:
    x, a, b = rng.integers(0, 8, (3, 2))
    variances = rng.permutation([pick(rng, 2, 4, 5), pick(rng, 10, 20, 25)])
    squares = (np.array([a, b]) - x) ** 2

    def posterior_of_a(feature_variances: np.ndarray) -> float:
        exponents = -np.sum(squares / feature_variances, axis=1) / 2
        return softmax(exponents)[0]

    p = posterior_of_a(variances)
    r2 = np.sum(squares / variances, axis=1)
    require(0.1 < p < 0.9, r2.min() > 0, r2.max() < 6)
    kernels = np.exp(-r2 / 2)
    return numeric_question(
        task=f"""Class A has one training point, at {as_point(a)}. Class B also has one, at
        {as_point(b)}. The priors are equal. The Gaussian kernel has variance {variances[0]} along
        the first feature, and {variances[1]} along the second. What is the posterior probability of
        class A at {as_point(x)}?""",
        answer=p,
        mistakes={
            "That is the posterior of class B. The question asks about class A.": 1 - p,
            "You swapped the variances of the two features.": posterior_of_a(variances[::-1]),
            "You squared the variances. Each is already a σ², so use it as it is.": (
                posterior_of_a(variances**2)
            ),
            MISSING_TWO: posterior_of_a(variances / 2),
        },
        solution=f"""For each feature, square the difference between the query and the training
        point, and divide by that feature's variance. Then add over the two features. For class A,
        this gives {as_sum(squares[0] / variances)} = {r2[0]:g}. For class B, it gives
        {as_sum(squares[1] / variances)} = {r2[1]:g}.

        The kernels are exp(−{r2[0]:g}/2) = {kernels[0]:.3f} and exp(−{r2[1]:g}/2) =
        {kernels[1]:.3f}. The normalisers and the priors are the same for both classes, so they
        cancel. The posterior of class A is {kernels[0]:.3f}/{kernels.sum():.3f} = **{p:.3f}**.""",
        atol=0.01,
    )


@kind(15, "A partial derivative of the loss")
def gradient(rng: Generator) -> Question:
    same, other = rng.integers(0, 4, (2, 2))
    w = rng.choice([0.2, 0.4, 0.5, 1], 2)
    require(same.any(), other.any(), same[0] != other[0])
    kernels = np.exp(-(np.array([same, other]) ** 2) @ w / 2)
    p = kernels[0] / kernels.sum()
    require(0.15 < p < 0.85)
    same_square, other_square = same[0] ** 2, other[0] ** 2
    mean_square = p * same_square + (1 - p) * other_square
    derivative = (same_square - mean_square) / 2
    return numeric_question(
        task=f"""A training point at (0, 0) is left out, and two points remain. Point A, of the same
        class, is at {as_point(same)}. Point B, of another class, is at {as_point(other)}.

        A point at $(x_1, x_2)$ has the kernel $K = \\exp(-(w_1 x_1^2 + w_2 x_2^2)/2)$, where $w_1$
        and $w_2$ are the weights of the two features. The posterior of the true class is
        $p = K_A/(K_A + K_B)$, and the loss is $L = -\\log p$.

        What is the partial derivative ∂L/∂w₁, at w₁ = {w[0]:g} and w₂ = {w[1]:g}?""",
        answer=derivative,
        mistakes={
            "That is the derivative of log p. The loss is −log p, so change the sign.": -derivative,
            "You lost the factor 1/2 in the kernel's exponent when you differentiated.": (
                2 * derivative
            ),
            "You swapped p and 1 − p. Point A has the share p of the two kernels.": (
                p * (same_square - other_square) / 2
            ),
            "You differentiated as if the denominator of p had only point B's kernel in it.": (
                (same_square - other_square) / 2
            ),
        },
        solution=f"""The two kernels are {as_list(kernels, ".3f")}, so p = {p:.3f}.

        Write the loss as $L = -\\log K_A + \\log(K_A + K_B)$, and differentiate each term with
        respect to w₁. By the chain rule, the derivative of a kernel $K$ is $-x_1^2 K/2$. Here x₁²
        is {same_square} for point A, and {other_square} for point B.

        The first term gives {same_square}/2. The second term gives the derivative of $K_A + K_B$,
        divided by $K_A + K_B$. Since $K_A$ is the share p of this sum, and $K_B$ is the share
        1 − p, that is −({same_square} × p + {other_square} × (1 − p))/2 = −{mean_square:.3f}/2.

        So ∂L/∂w₁ = ({same_square} − {mean_square:.3f})/2 = **{derivative:.3f}**. Gradient descent
        moves against this sign, so it makes w₁ {"smaller" if derivative > 0 else "larger"}.""",
        atol=0.03,
    )


@kind(15, "Texts as unit vectors")
def unit_vectors(rng: Generator) -> Question:
    a, b = rng.integers(0, 5, (2, 4))
    require(a @ b > 0, np.all(a + b > 0))
    cosine = a @ b / np.sqrt((a @ a) * (b @ b))
    require(cosine < 0.85)
    r2 = 2 - 2 * cosine
    return numeric_question(
        task=f"""The table shows how often four words appear in each of two texts.

        {as_table({"Word": ["leaf", "tree", "bird", "wing"], "Text A": a, "Text B": b})}

        Treat each text's counts as a vector, and scale it so that its Euclidean length is 1. What
        is the squared Euclidean distance between the two scaled vectors?""",
        answer=r2,
        mistakes={
            "That is the cosine similarity, cos θ. The squared distance is 2 − 2 cos θ.": cosine,
            "That is 1 − cos θ. The squared distance is twice as large.": 1 - cosine,
            GAVE_DISTANCE: r2**0.5,
            "You used the counts as they are. First scale each vector to length 1.": (
                np.sum((a - b) ** 2)
            ),
            "You divided each vector by its sum. Divide it by its Euclidean length instead.": (
                np.sum((a / a.sum() - b / b.sum()) ** 2)
            ),
        },
        solution=f"""For two vectors u and v of length 1, the squared distance is
        ‖u‖² + ‖v‖² − 2 u · v = 2 − 2 cos θ, where θ is the angle between them. Scaling a vector
        does not change this angle, so we can find cos θ from the counts.

        The counts have squared lengths {a @ a} and {b @ b}, and their dot product is {a @ b}. So
        cos θ = {a @ b}/√({a @ a} × {b @ b}) = {cosine:.4f}. The squared distance is
        2 − 2 × {cosine:.4f} = **{r2:.3f}**.""",
        atol=0.02,
    )
