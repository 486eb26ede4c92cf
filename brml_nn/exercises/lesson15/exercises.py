import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise
from ..checking.scipy_subset import softmax


def noise_features_needed(margin: float = 18, variance: float = 12) -> float:
    return margin**2 / variance


drown_the_margin = ValueExercise(
    task="Find how many noise features give a margin of 18 a standard deviation of 18.",
    model=noise_features_needed,
    atol=0.05,
    mistakes={
        "That makes the variance 18. It is the standard deviation that must be 18.": 18 / 12,
        "Variances add, not standard deviations: M features give √(12M).": 18 / 12**0.5,
        "8 is the variance that a feature adds to one r². A margin is the difference of two.": (
            noise_features_needed(variance=8)
        ),
        "The two r² share the query, so they are not independent, and 8 + 8 is too much.": (
            noise_features_needed(variance=16)
        ),
        "That counts only the two squares of (15.1). Its two products add variance too.": (
            noise_features_needed(variance=4)
        ),
        "That is the variance needed. Each feature supplies 12 of it.": 18.0**2,
    },
    hints=[
        "How does the standard deviation of the margin grow with the number of noise features?",
        "By (15.2), M features give a standard deviation of √(12M). Solve 12M = 18².",
    ],
    explanation="M = 18²/12 = 27. Twice the margin would withstand four times as many features.",
)


def our_row_gradient(w: np.ndarray, d2: np.ndarray, same: np.ndarray) -> np.ndarray:
    kernels = np.exp(-d2 @ w / 2)
    same_class_mean = kernels[same] @ d2[same] / kernels[same].sum()
    all_voters_mean = kernels @ d2 / kernels.sum()
    return (same_class_mean - all_voters_mean) / 2


def _voters(n: int, n_features: int) -> Case:
    rng = np.random.default_rng(n)
    w, d2 = rng.uniform(0.3, 2, n_features), rng.normal(size=(n, n_features)) ** 2
    return Case(f"{n} voters in {n_features} features", (w, d2, np.arange(n) % 2 == 0))


def _with_epsilon(w: np.ndarray, d2: np.ndarray, same: np.ndarray) -> np.ndarray:
    p = softmax(-d2 @ w / 2)[same].sum()
    return our_row_gradient(w, d2, same) * p / (p + 1 / len(d2))


row_gradient = FunctionExercise(
    task="Return the gradient of one row's loss: a partial derivative for each weight.",
    model=our_row_gradient,
    cases=lambda: [_voters(5, 2), _voters(8, 3)],
    mistakes={
        "That is the gradient of log p. The loss is −log p, so the same-class mean comes first.": {
            "return ": "return -"
        },
        "Divide by 2. The 1/2 in the kernel's exponent comes down as a factor.": {
            "mean) / 2": "mean)"
        },
        "The kernel's exponent needs its 1/2: it is exp(−r²/2).": {"w / 2": "w"},
        "For the same-class mean, divide by the same-class kernels' sum only.": {
            "kernels[same].sum()": "kernels.sum()"
        },
        "The second mean is over all the voters, including those of the same class.": {
            "kernels @ d2 / kernels.sum()": "kernels[~same] @ d2[~same] / kernels[~same].sum()"
        },
        "Those are plain means. Weight each voter by its kernel.": {
            "np.exp(-d2 @ w / 2)": "np.ones(len(d2))"
        },
        "That includes ε. The formula here has no ε, so divide by p alone.": _with_epsilon,
        "That is the gradient with respect to log w. Leave out the factor w.": {
            "return ": "return w * "
        },
    },
    hints=[
        "Take two kernel-weighted means of d2: over same-class voters, and over all voters.",
        "The voters' squared distances are d2 @ w, and their kernels are np.exp(-d2 @ w / 2).",
        "kernels @ d2 / kernels.sum() is the mean over all voters, for each feature.",
        "Take the same mean of kernels[same] and d2[same], subtract the other, and halve.",
    ],
    explanation="A weight rises if, in its feature, same-class voters are nearer than average.",
)


def our_search_by_cosine(query: np.ndarray, vectors: np.ndarray, k: int) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1)
    cosines = vectors @ query / (lengths * np.linalg.norm(query))
    return np.argsort(-cosines)[:k]


def _vectors(n: int, n_features: int, k: int) -> Case:
    rng = np.random.default_rng(n)
    vectors = rng.random((n, n_features)) * rng.uniform(0.2, 5, (n, 1))
    return Case(
        f"{n} vectors of various lengths, with k = {k}", (rng.random(n_features), vectors, k)
    )


search_by_cosine = FunctionExercise(
    task="Return the row numbers of the k vectors with the largest cosines, best first.",
    model=our_search_by_cosine,
    cases=lambda: [_vectors(8, 3, 3), _vectors(40, 6, 7)],
    mistakes={
        "Those have the smallest cosines. np.argsort puts the least first.": {
            "-cosines": "cosines"
        },
        "Those are the right rows, but with the best last.": {"[:k]": "[:k][::-1]"},
        "A plain dot product favours long vectors. Divide each row by its own length.": {
            "lengths * ": ""
        },
        "Euclidean distance ranks as the cosine does only once the rows have length 1.": {
            "-cosines": "np.linalg.norm(vectors - query, axis=1)"
        },
        "You have scaled the columns to length 1. The rows need it: use axis=1.": {
            "axis=1": "axis=0",
            "@ query / (lengths * ": "/ lengths @ query / (",
        },
    },
    hints=[
        "A cosine is a dot product, divided by both vectors' lengths. Then sort, largest first.",
        "vectors @ query holds the dot products, and np.linalg.norm(vectors, axis=1) the lengths.",
        "Divide the dot products by the lengths. np.argsort(-cosines) puts the largest first.",
    ],
    explanation="The query's own length divides every cosine alike, so it cannot change the order.",
)
