"""Questions on lesson 04: log-sum-exp."""

import numpy as np
from numpy.random import Generator
from scipy.special import logsumexp, softmax

from ..bank.formatting import as_list, as_sum
from ..bank.kind import kind, pick, require
from ..bank.messages import BASE_TEN
from ..bank.writing import numeric_question
from ..checking.question import Question


@kind(4, "A log-sum-exp by hand")
def log_sum_exp(rng: Generator) -> Question:
    a = -rng.integers(800, 5000) - rng.choice(30, 4, replace=False) / 10
    m = a.max()
    terms = np.exp(a - m)
    answer = m + np.log(terms.sum())
    return numeric_question(
        task=f"""Find $\\log \\sum_n e^{{a_n}}$, where the $a_n$ are the four exponents
        {as_list(a, ".1f")}. Use the natural logarithm. If you compute the exponentials directly,
        your calculator will underflow to 0, just as NumPy does. Keep two decimal places.""",
        answer=answer,
        mistakes={
            "That is only the largest exponent. The other three terms make the sum larger.": m,
            "You subtracted the largest exponent. Now add it back at the end.": answer - m,
            "Take the logarithm of the sum before you add the largest exponent back.": (
                m + terms.sum()
            ),
            BASE_TEN: m + np.log10(terms.sum()),
            """You left the largest term out of the sum. After the subtraction, that term is
            exp(0) = 1.""": m + np.log(terms.sum() - 1),
        },
        solution=f"""The largest exponent is m = {m:.1f}. Subtract m from every exponent, to get
        {as_list(a - m, ".1f")}. The exponentials of these numbers do not underflow.

        Their sum is {as_sum(terms, ".3f")} ≈ {terms.sum():.3f}, and the logarithm of the sum is
        {answer - m:.3f}. Finally, add m back: {answer - m:.3f} − {-m:.1f} = **{answer:.3f}**.""",
        atol=0.02,
    )


@kind(4, "The logarithm of a density")
def log_density(rng: Generator) -> Question:
    d = 10 * rng.integers(3, 9)
    sigma2 = pick(rng, 2, 4, 5)
    exponents = -rng.integers(20, 90) - np.sort(rng.choice(4, 3, replace=False))
    r2 = -2 * sigma2 * exponents
    log_sum = logsumexp(exponents)
    log_normaliser = d / 2 * np.log(2 * np.pi * sigma2)
    answer = log_sum - np.log(3) - log_normaliser
    return numeric_question(
        task=f"""A class has three training points in D = {d} dimensions. They are at squared
        distances {as_list(r2)} from a query. The kernel density estimate of this class uses
        Gaussian kernels with σ² = {sigma2}. What is the natural logarithm of the estimated density
        at the query? Keep one decimal place.""",
        answer=answer,
        mistakes={
            "The density is the mean of N kernels, not their sum. So subtract log N.": (
                answer + np.log(3)
            ),
            "You left out the Gaussian's normaliser. Subtract (D/2) log(2πσ²).": (
                answer + log_normaliser
            ),
            """You used the normaliser for one dimension. In D dimensions, its logarithm is
            (D/2) log(2πσ²).""": answer + log_normaliser - log_normaliser / d,
            "The normaliser is 2πσ² to the power D/2, not to the power D.": answer - log_normaliser,
            """You added the logarithm of the normaliser. The density is divided by the normaliser,
            so subtract its logarithm.""": answer + 2 * log_normaliser,
        },
        solution=f"""The density is the kernel sum, divided by the number of points N and by the
        normaliser $(2\\pi\\sigma^2)^{{D/2}}$. So its logarithm has three terms.

        The kernels' exponents −r²/(2σ²) are {as_list(exponents)}. Their log-sum-exp is
        {log_sum:.3f}, which is the logarithm of the kernel sum. Next, log N = log 3 =
        {np.log(3):.3f}. Last, (D/2) log(2πσ²) = {d // 2} × {np.log(2 * np.pi * sigma2):.4f} =
        {log_normaliser:.3f}.

        The log density is {log_sum:.3f} − {np.log(3):.3f} − {log_normaliser:.3f} ≈
        **{answer:.2f}**.""",
        atol=0.3,
    )


@kind(4, "From log joint probabilities to a posterior")
def normalise(rng: Generator) -> Question:
    log_joint = -rng.integers(800, 9000) - rng.choice(30, 3, replace=False) / 10
    shifted = log_joint - log_joint.max()
    terms = np.exp(shifted)
    p = terms[0] / terms.sum()
    require(p > 0.08)
    return numeric_question(
        task=f"""At a query x, classes A, B and C have the log joint probabilities
        {as_list(log_joint, ".1f")}. The log joint probability of a class c is
        log p(x | c) + log p(c), in natural logarithms. What is the posterior probability of
        class A?""",
        answer=p,
        mistakes={
            "That is the logarithm of the posterior. Take its exponential.": np.log(p),
            """You divided one logarithm by the sum of the logarithms. Subtract the largest one, and
            take exponentials, before you divide.""": log_joint[0] / log_joint.sum(),
            "One step is missing. Divide class A's exponential by the sum of all three.": terms[0],
            "You left class C out of the denominator of Bayes' rule.": softmax(log_joint[:2])[0],
        },
        solution=f"""Subtracting the same number from all three logarithms divides all three joint
        probabilities by the same factor. This does not change the posterior. So subtract the
        largest, to get {as_list(shifted, ".1f")}.

        The exponentials of these numbers are {as_list(terms, ".3f")}. Divide class A's by their
        sum: {terms[0]:.3f}/{terms.sum():.3f} = **{p:.3f}**.""",
        atol=0.01,
    )


@kind(4, "Arithmetic with uint8")
def bytes_wrap(rng: Generator) -> Question:
    a, b = rng.integers(0, 60, (2, 2))
    require(a[0] < b[0], np.abs(a - b).min() >= 17)
    squares = (a - b) ** 2
    remainders = squares % 256
    return numeric_question(
        task=f"""The arrays `a` and `b` have type `uint8`, and hold {a.tolist()} and {b.tolist()}.
        Without running any code, find the value of `((a - b) ** 2).sum()`. NumPy does the final sum
        in a larger integer type, so that last step is exact.""",
        answer=remainders.sum(),
        mistakes={
            """That is the true squared distance. But a uint8 holds only 0 to 255, so it cannot hold
            these squares.""": squares.sum(),
            """You wrapped the differences round, but not their squares. The squares have type
            uint8 too.""": np.sum(((a - b) % 256) ** 2),
            "A uint8 does not stop at 255. After 255 it wraps round to 0.": 2 * 255,
        },
        solution=f"""A `uint8` holds only 0 to 255. After each operation, NumPy keeps only the
        remainder on division by 256.

        The true differences are {as_list(a - b)}. As `uint8`, they become {as_list((a - b) % 256)}.
        Their squares are {as_list(((a - b) % 256) ** 2)}, and the remainders of these on division
        by 256 are {as_list(remainders)}.

        So NumPy gives **{remainders.sum()}**, although the true squared distance is
        {squares.sum()}.""",
    )
