import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise


def our_parzen_density(x: np.ndarray, centres: np.ndarray, sigma2: float) -> float:
    d = centres.shape[1]
    r2 = np.sum((centres - x) ** 2, axis=1)
    kernels = np.exp(-r2 / (2 * sigma2))
    return np.mean(kernels) / (2 * np.pi * sigma2) ** (d / 2)


def _cases() -> list[Case]:
    rng = np.random.default_rng(2)
    return [
        Case(
            f"{n} centres with D = {d} and σ² = {s}",
            (rng.normal(size=d), rng.normal(size=(n, d)), s),
        )
        for n, d, s in [(5, 3, 2.5), (4, 1, 0.3), (9, 2, 0.7)]
    ]


parzen_density = FunctionExercise(
    task="Return the kernel density estimate at one point, in any number of dimensions.",
    model=our_parzen_density,
    cases=_cases,
    mistakes={
        "You treat the argument as σ, not σ². It is already the variance, so do not square it.": {
            "* sigma2": "* sigma2**2"
        },
        "You have added the kernels. Divide by their number, or the total probability is N.": {
            "np.mean": "np.sum"
        },
        "That normaliser is for one dimension. Each of the D dimensions brings its own.": {
            "(d / 2)": "(1 / 2)"
        },
        "The normaliser is missing: divide by (2πσ²) to the power D/2.": {
            " / (2 * np.pi * sigma2) ** (d / 2)": ""
        },
        "The exponent needs a 2: it is −r²/(2σ²).": {"(2 * sigma2)": "sigma2"},
        "Brackets are missing: -r2 / 2 * sigma2 multiplies by σ².": {"(2 * sigma2)": "2 * sigma2"},
    },
    hints=[
        "Follow the example with three points: find the distance to each centre, turn each "
        "distance into the height of a kernel, and take the average.",
        "Start with r2, the squared distance from x to each centre, as in lesson 01. It has one "
        "number for each row of centres.",
        "np.exp(-r2 / (2 * sigma2)) gives all N exponentials. Take their mean.",
        "Divide by (2 * np.pi * sigma2) ** (D / 2), where D is centres.shape[1].",
    ],
    explanation="Every kernel has the same normaliser, so it comes outside the mean.",
)


def best_variance() -> float:
    a, b = np.array([0, 0]), np.array([3, 4])
    return np.sum((a - b) ** 2) / len(a)  # r² / D


two_point_variance = ValueExercise(
    task="Find the σ² with the greatest leave-one-out likelihood for two points.",
    model=best_variance,
    rtol=1e-2,
    mistakes={
        "That is σ. The question asks for σ².": best_variance() ** 0.5,
        "That would be right on a line. Here D = 2, and D is in the normaliser.": (
            2 * best_variance()
        ),
        "That is r/D. The exponent holds the squared distance.": best_variance() / 5,
        "That maximises the training likelihood. Leave each point's own kernel out.": 0,
    },
    hints=[
        "With one point left out, the density is a single Gaussian, centred on the other.",
        "Write v for σ². Both points have log density −r²/(2v) − (D/2) log(2πv), with r² = 25.",
        "Its derivative with respect to v is r²/(2v²) − D/(2v). Set that to zero.",
    ],
    explanation=(
        "The derivative r²/(2v²) − D/(2v) is positive below v = r²/D and negative above, so that "
        "is the maximum. The best bandwidth is close to the distance between the two points."
    ),
)
