import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise


def new_centres(
    x: np.ndarray, centres: np.ndarray, weights: np.ndarray, sigma2: float
) -> np.ndarray:
    r2 = ((x[:, None] - centres[None]) ** 2).sum(axis=2)
    log_terms = np.log(weights) - r2 / (2 * sigma2)
    terms = np.exp(log_terms - log_terms.max(axis=1, keepdims=True))
    gamma = terms / terms.sum(axis=1, keepdims=True)
    return gamma.T @ x / gamma.sum(axis=0)[:, None]


def _cases() -> list[Case]:
    x = np.random.default_rng(0).normal(size=(8, 2)) * 2
    weights = np.array([0.6, 0.3, 0.1])
    return [
        Case("8 points and 3 centres in the plane", (x, x[:3] + 0.5, weights, 3.0)),
        Case("a single centre", (x, x[:1], np.ones(1), 3.0), "It should move to the mean."),
        Case("points that are many σ from every centre", (100 * x, 100 * x[:3] + 1, weights, 1.0)),
    ]


em_step = FunctionExercise(
    task="Write new_centres(x, centres, weights, sigma2): one step of EM.",
    model=new_centres,
    cases=_cases,
    mistakes={
        "The weights are missing from the responsibilities.": {"np.log(weights) ": ""},
        "sigma2 is already the variance. Don't square it.": {"* sigma2": "* sigma2**2"},
        "The exponent needs 2σ² in its denominator, not σ².": {"(2 * sigma2)": "sigma2"},
        "Each point's responsibilities must sum to 1, over the centres.": {"axis=1": "axis=0"},
        "That is k-means: each point goes wholly to one centre. EM shares it out.": {
            "(2 * sigma2)": "1e-9"
        },
        "Every term underflowed to 0. Shift the exponents first, as in lesson 04.": {
            " - log_terms.max(axis=1, keepdims=True)": ""
        },
    },
    hints=[
        "Follow the worked example: find the responsibilities, and then each weighted mean. Start "
        "from the squared distances, with a row for each point and a column for each centre.",
        "The Gaussians' normalisers cancel in equation (11.3). Subtract each row's largest log "
        "term before you exponentiate, then divide each row by its sum.",
        "gamma.T @ x holds the numerators of equation (11.4), and gamma.sum(axis=0) the "
        "denominators.",
    ],
    explanation=(
        "The E step is Bayes' rule over the centres, row by row. The M step is a weighted mean, "
        "column by column of the same table."
    ),
)


def posterior_with_broad() -> float:
    narrow = np.array([1e-9, 1e-6])
    density = 0.99 * narrow + 0.01 * 1e-3
    joint = density * np.array([0.75, 0.25])
    return float(joint[1] / joint.sum())


def _posterior(keep: float, broad: float, prior: float) -> float:
    first, second = keep * 1e-9 + broad, keep * 1e-6 + broad
    return second * prior / (second * prior + first * (1 - prior))


fading_posterior = ValueExercise(
    task="Find the posterior of class 1 once the broad component is added.",
    model=posterior_with_broad,
    rtol=0,
    atol=5e-4,
    mistakes={
        "That is the posterior without the broad component.": _posterior(1, 0, 0.25),
        "The priors are missing from Bayes' rule.": _posterior(0.99, 1e-5, 0.5),
        "That is about the prior, which is only the limit. Use (11.6), with its ε.": (
            _posterior(0.99, 1e-3, 0.25)
        ),
        "That is the posterior of class 0.": 1 - posterior_with_broad(),
    },
    otherwise="That is not the value; give it to three decimal places.",
    hints=[
        "Use equation (11.6) for each class. Both get the same broad term, 0.01 × 0.001.",
        "Multiply each class's new density by its prior, and divide class 1's by the sum.",
    ],
    explanation=(
        "The densities become 1.0001e-5 and 1.099e-5, so the posterior is 0.268, close to the "
        "prior of 0.25. Without the broad component it was 0.997."
    ),
)
