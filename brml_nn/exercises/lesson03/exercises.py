import numpy as np

from ..checking import ValueExercise


def posterior_of_class_0(sigma2: float = 2.0) -> float:
    r2 = (2 - np.array([0, 1, 3])) ** 2
    kernels = np.exp(-r2 / (2 * sigma2))
    s0 = kernels[0] + kernels[1]
    s1 = kernels[2]
    return s0 / (s0 + s1)


posterior_by_hand = ValueExercise(
    task="Find p(0 | x) for three points on a line.",
    model=posterior_of_class_0,
    atol=0.005,
    mistakes={
        "That is the result for σ = 2, not σ² = 2.": posterior_of_class_0(4.0),
        "The exponent needs a 2: it is −r²/(2σ²).": posterior_of_class_0(1.0),
        "That is p(1 | x).": 1 - posterior_of_class_0(),
        "That is the ratio p(0 | x)/p(1 | x). Divide by the sum over both classes.": (
            posterior_of_class_0() / (1 - posterior_of_class_0())
        ),
        "You have used the likelihoods, but left out the priors, 2/3 and 1/3.": (
            posterior_of_class_0() / (2 - posterior_of_class_0())
        ),
    },
    hints=[
        "Work out one kernel for each training point. By (3.5), the posterior is the kernel sum of "
        "class 0, divided by the sum of all three kernels.",
        "The squared distances from x = 2 are 4, 1 and 1.",
        "The three kernels are exp(−1), exp(−1/4) and exp(−1/4). What share belongs to class 0?",
    ],
    explanation=(
        "The two nearest points have equal weights. The third point is in class 0, so it gives "
        "that class the higher posterior."
    ),
)


def largest_sigma2(margin: float = 100_000, n_other: int = 600, bound: float = 0.01) -> float:
    return margin / (2 * np.log(n_other / bound))


small_enough = ValueExercise(
    task="Find the largest σ² at which the bound is 0.01.",
    model=largest_sigma2,
    rtol=0.01,
    mistakes={
        "The exponent is −Δ/(2σ²). Did you lose the 2?": 2 * largest_sigma2(),
        "You have left out N₁. The other class has 600 images.": largest_sigma2(n_other=1),
        "N₁ counts only the 600 nines, not all 1,200 images.": largest_sigma2(n_other=1200),
        "Use the natural logarithm, not base 10.": largest_sigma2() * np.log(10),
        "That is σ. The question asks for σ².": largest_sigma2() ** 0.5,
    },
    hints=[
        "The bound grows with σ². So the largest σ² is the one at which the bound equals 0.01.",
        "Solve 600 exp(−Δ/2σ²) = 0.01 for σ².",
        "Divide by 600 and take logarithms: Δ/2σ² = log 60,000.",
    ],
    explanation=(
        "σ² = Δ/(2 log 60,000). The number of nines is inside the logarithm, so it matters little. "
        "The answer depends mainly on the margin."
    ),
)
