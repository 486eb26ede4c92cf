"""Questions on lesson 03: soft nearest neighbours."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.spatial.distance import cdist
from scipy.special import softmax

from ..bank.formatting import as_list, as_sum
from ..bank.kind import kind, pick, require
from ..bank.messages import BASE_TEN, GAVE_SIGMA, MISSING_TWO, SQUARED_VARIANCE
from ..bank.writing import multiple_choice, numeric_question, with_picture
from ..checking.question import Question


@kind(3, "A posterior by hand")
def posterior(rng: Generator) -> Question:
    positions = rng.choice(10, 6, replace=False)
    x, class0, class1 = positions[0], np.sort(positions[1:4]), np.sort(positions[4:])
    sigma2 = pick(rng, 2, 3, 4, 5)
    r2 = (np.r_[class0, class1] - x) ** 2
    require(r2.max() <= 25)

    def posterior_of_0(variance: float) -> float:
        return softmax(-r2 / (2 * variance))[:3].sum()

    p = posterior_of_0(sigma2)
    require(0.1 < p < 0.9)
    kernels = np.exp(-r2 / (2 * sigma2))
    s0, s1 = kernels[:3].sum(), kernels[3:].sum()
    return numeric_question(
        task=f"""On a line, class 0 has points at {as_list(class0)}, and class 1 has points at
        {as_list(class1)}. Soft nearest neighbours uses σ² = {sigma2}. The prior of each class is
        its share of the training points. What is the posterior probability of class 0 at
        x = {x}?""",
        answer=p,
        mistakes={
            "That is the posterior of class 1. The question asks about class 0.": 1 - p,
            SQUARED_VARIANCE: posterior_of_0(sigma2**2),
            MISSING_TWO: posterior_of_0(sigma2 / 2),
            "That is the ratio S₀/S₁ of the kernel sums. The posterior is S₀/(S₀ + S₁).": s0 / s1,
            """You found the two class-conditional densities, but did not multiply them by the
            priors, 3/5 and 2/5.""": (s0 / 3) / (s0 / 3 + s1 / 2),
        },
        solution=f"""The squared distances r² from x are {as_list(r2[:3])} for class 0, and
        {as_list(r2[3:])} for class 1. Each point has the kernel exp(−r²/(2σ²)), where
        2σ² = {2 * sigma2}.

        Add up the kernels of each class. This gives S₀ = {as_sum(kernels[:3], ".3f")} ≈ {s0:.3f},
        and S₁ = {as_sum(kernels[3:], ".3f")} ≈ {s1:.3f}.

        In Bayes' rule, each density is divided by the size of its class, and each prior is
        proportional to that size. So the sizes cancel. The Gaussian's normaliser cancels too. The
        posterior of class 0 is S₀/(S₀ + S₁) = **{p:.3f}**.""",
        atol=0.01,
    )


@kind(3, "Bayes' rule with three classes")
def bayes_rule(rng: Generator) -> Question:
    sizes = 10 * rng.integers(1, 16, 3)
    densities = rng.integers(2, 60, 3) / 100
    priors = sizes / sizes.sum()
    joint = densities * priors
    p = joint[0] / joint.sum()
    require(0.1 < p < 0.9, joint.sum() > 0.2)
    return numeric_question(
        task=f"""Classes A, B and C have {as_list(sizes)} training points. At a query, their
        class-conditional densities are {as_list(densities)}. The priors are estimated from the
        training labels by maximum likelihood. What is the posterior probability of class A?""",
        answer=p,
        mistakes={
            """You left out the priors. Multiply each density by its class's share of the training
            points.""": densities[0] / densities.sum(),
            """That is only the numerator of Bayes' rule. Divide it by the sum of density × prior
            over all three classes.""": joint[0],
            "That is the prior of class A. The posterior also uses the densities.": priors[0],
            "You left class C out of the denominator of Bayes' rule.": joint[0] / joint[:2].sum(),
        },
        solution=f"""The maximum likelihood prior of a class is its share of the {sizes.sum()}
        training points. So the priors are {as_list(priors, ".3f")}.

        Multiply each density by its prior, to get {as_list(joint, ".4f")}. Bayes' rule divides
        class A's product by the sum of all three products. The posterior is
        {joint[0]:.4f}/{joint.sum():.4f} = **{p:.3f}**.""",
        atol=0.01,
    )


@kind(3, "The σ² at which the prediction changes")
def flip(rng: Generator) -> Question:
    a, b, n1 = rng.integers(1, 7), rng.integers(3, 12), rng.integers(2, 10)
    require(b > a)
    margin = b**2 - a**2
    sigma2 = margin / (2 * np.log(n1))
    return numeric_question(
        task=f"""The only point of class 0 is at distance {a} from a query. The {n1} points of class
        1 are all at distance {b} from the query. The prior of each class is its share of the
        training points. Soft nearest neighbours predicts class 0 when σ² is small, and class 1 when
        σ² is large. At what value of σ² does the prediction change?""",
        answer=sigma2,
        mistakes={
            GAVE_SIGMA: sigma2**0.5,
            MISSING_TWO: 2 * sigma2,
            "You used the distances. The kernel's exponent has the squared distance.": (
                (b - a) / (2 * np.log(n1))
            ),
            f"""Square each distance before you subtract. You need {b}² − {a}², not
            ({b} − {a})².""": (b - a) ** 2 / (2 * np.log(n1)),
            BASE_TEN: margin / (2 * np.log10(n1)),
        },
        solution=f"""The prediction is the class with the larger kernel sum. So it changes when the
        two kernel sums are equal: exp(−{a**2}/(2σ²)) = {n1} exp(−{b**2}/(2σ²)).

        Take the natural logarithm of both sides, and collect the terms with σ². This gives
        ({b**2} − {a**2})/(2σ²) = log {n1}. So σ² = {margin}/(2 × {np.log(n1):.4f}) =
        **{sigma2:.4g}**.""",
        rtol=0.02,
    )


@kind(3, "How small must σ² be?")
def bound(rng: Generator) -> Question:
    a2, margin = 10 * rng.integers(5, 40), 10 * rng.integers(3, 30)
    n0, n1 = 10 * rng.integers(2, 90, 2)
    ratio = pick(rng, 0.05, 0.02, 0.01, 0.001)
    sigma2 = margin / (2 * np.log(n1 / ratio))
    return numeric_question(
        task=f"""Class 0 has {n0} points, and the nearest is at squared distance {a2} from a query.
        Class 1 has {n1} points, and its nearest is at squared distance {a2 + margin}. Let S₀ and S₁
        be the kernel sums of the two classes. Use only these facts to find an upper bound on S₁/S₀.
        What is the largest σ² for which your bound is at most {ratio}?""",
        answer=sigma2,
        mistakes={
            MISSING_TWO: 2 * sigma2,
            f"""You counted only one point of class 1. All {n1} of them could be as near as the
            nearest one.""": margin / (2 * np.log(1 / ratio)),
            f"You counted the points of both classes. S₁ has only {n1} terms.": (
                margin / (2 * np.log((n0 + n1) / ratio))
            ),
            BASE_TEN: sigma2 * np.log(10),
            GAVE_SIGMA: sigma2**0.5,
        },
        solution=f"""S₀ is at least its largest term, which is exp(−{a2}/(2σ²)). S₁ has {n1} terms,
        and none is larger than exp(−{a2 + margin}/(2σ²)). Dividing one by the other gives
        S₁/S₀ ≤ {n1} exp(−{margin}/(2σ²)), because {a2 + margin} − {a2} = {margin}.

        Set this bound equal to {ratio}, and take natural logarithms:
        {margin}/(2σ²) = log({n1}/{ratio}) = {np.log(n1 / ratio):.3f}. So σ² = **{sigma2:.4g}**.""",
        rtol=0.01,
    )


@kind(3, "The decision boundary when σ² is very large")
def wide_limit(rng: Generator) -> Question:
    class0, class1 = np.sort(rng.choice(13, (2, 3), replace=False))
    sum0, sum1 = class0.sum(), class1.sum()
    squares0, squares1 = np.sum(class0**2), np.sum(class1**2)
    require(sum1 - sum0 >= 9, class0.max() < class1.min())
    x = (squares1 - squares0) / (2 * (sum1 - sum0))
    return numeric_question(
        task=f"""On a line, class 0 has points at {as_list(class0)}, and class 1 has points at
        {as_list(class1)}. The decision boundary of soft nearest neighbours is the position x at
        which the two classes have equal kernel sums. When σ² is very large, each kernel
        exp(−r²/(2σ²)) is close to 1 − r²/(2σ²). Use this approximation to find the decision
        boundary.""",
        answer=x,
        mistakes={
            "That is the decision boundary of 1-NN, which is the limit as σ² → 0.": (
                (class0[-1] + class1[0]) / 2
            ),
            """That is halfway between the means of the two classes. The boundary also depends on
            how spread out each class is.""": (class0.mean() + class1.mean()) / 2,
            "You lost a factor of 2. Remember that (x − a)² = x² − 2ax + a².": 2 * x,
        },
        solution=f"""With the approximation, a class's kernel sum is 3 − (its sum of r²)/(2σ²). So
        the two kernel sums are equal where the two sums of squared distances are equal.

        A point at a has r² = (x − a)² = x² − 2ax + a². Adding this over class 0 gives
        3x² − {2 * sum0}x + {squares0}. Adding it over class 1 gives 3x² − {2 * sum1}x + {squares1}.

        Set these two equal. The terms 3x² cancel, which leaves
        x = {squares1 - squares0}/{2 * (sum1 - sum0)} = **{x:.3f}**.""",
        atol=0.05,
    )


@kind(3, "Match σ² to a map of the posterior")
def which_map(rng: Generator) -> Question:
    # Four circles lie on one side of the origin, and four triangles on the other.
    angles = rng.uniform(0, 2 * np.pi) + np.repeat([0, np.pi], 4) + rng.uniform(-1.2, 1.2, 8)
    radii = rng.uniform(1, 2.6, 8)
    points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]).round(1)
    circles, triangles = points[:4], points[4:]
    require(np.sort(cdist(points, points))[:, 1].min() > 0.7)

    def posterior_of_triangles(queries: np.ndarray, sigma2: float) -> np.ndarray:
        r2 = cdist(queries, points, "sqeuclidean")
        return softmax(-r2 / (2 * sigma2), axis=1)[:, 4:].sum(axis=1)

    variances = pick(rng, 0.04, 0.05, 0.06) * np.array([1, 10, 50, 400])
    ranks = rng.permutation(4)  # panel i shows variances[ranks[i]]
    asked = rng.integers(4)
    sharpest_first = np.argsort(ranks) + 1
    probe = triangles.mean(axis=0, keepdims=True) / 2
    at_probe = np.concatenate([posterior_of_triangles(probe, sigma2) for sigma2 in variances])
    require(np.all(np.diff(at_probe) < -0.02))  # so that the alt text can tell the maps apart

    def draw(*panels: Axes) -> None:
        side = np.linspace(-3, 3, 90)
        pixels = np.dstack(np.meshgrid(side, side)).reshape(-1, 2)
        for ax, name, sigma2 in zip(panels, "1234", variances[ranks], strict=True):
            p = posterior_of_triangles(pixels, sigma2).reshape(90, 90)
            ax.imshow(p, "Greys", vmin=0, vmax=1.2, origin="lower", extent=(-3, 3, -3, 3))
            ax.plot(*circles.T, "o", color="black", markersize=5)
            ax.plot(*triangles.T, "^", color="white", markeredgecolor="black")
            ax.set(xticks=[], yticks=[], title=name)
            ax.spines[:].set_visible(True)

    too_sharp = "That map changes too sharply from white to dark. Its σ² is smaller."
    too_smooth = "That map changes too gradually from white to dark. Its σ² is larger."
    question = multiple_choice(
        task=f"""Each map shows the posterior probability of the triangles' class, under soft
        nearest neighbours. White means 0, and dark means 1. All four maps use the same training
        points. Their values of σ² are {as_list(variances)}, in some order. Which map has
        σ² = {variances[asked]:g}?""",
        answer=f"Map {sharpest_first[asked]}",
        options={
            f"Map {number}": too_sharp if rank < asked else too_smooth
            for number, rank in enumerate(ranks, 1)
        },
        solution=f"""As σ² → 0, the classifier becomes 1-NN, so the map jumps from white to dark at
        the decision boundary. As σ² grows, the change becomes more gradual. With a very large σ²,
        the posterior is close to the prior, 1/2, everywhere.

        From the sharpest to the most gradual, the maps are {as_list(sharpest_first)}. That is also
        their order from the smallest σ² to the largest. So σ² = {variances[asked]:g} belongs to
        **map {sharpest_first[asked]}**.""",
    )
    alt = f"""Four shaded maps of the same circles and triangles. The posterior at one point on the
        triangles' side differs between them. For each map in turn, it is
        {as_list(at_probe[ranks], ".2f")}."""
    return with_picture(question, alt, draw, grid=2)
