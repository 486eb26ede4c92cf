"""Questions on lesson 02: the Parzen estimator."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from ...plots.style import label
from ..bank.formatting import as_list, as_point, as_sum
from ..bank.kind import kind, pick, require
from ..bank.messages import GAVE_SIGMA, MISSING_TWO, SQUARED_VARIANCE
from ..bank.writing import numeric_question, with_picture
from ..checking.question import Question


@kind(2, "A kernel density estimate by hand")
def density(rng: Generator) -> Question:
    positions = rng.choice(9, 4, replace=False)
    x, centres = positions[0], np.sort(positions[1:])
    sigma2 = pick(rng, 2, 3, 4, 5)
    r2 = (centres - x) ** 2
    require(r2.max() <= 25)

    def parzen(variance: float) -> float:
        return np.exp(-r2 / (2 * variance)).mean() / np.sqrt(2 * np.pi * variance)

    p = parzen(sigma2)
    kernels = np.exp(-r2 / (2 * sigma2))
    normaliser = np.sqrt(2 * np.pi * sigma2)
    return numeric_question(
        task=f"""A kernel density estimate (a Parzen estimator) is built from the three points
        {as_list(centres)} on a line. Its kernels are Gaussian, with variance σ² = {sigma2}. What is
        the estimated density at x = {x}?""",
        answer=p,
        mistakes={
            SQUARED_VARIANCE: parzen(sigma2**2),
            """You added the three Gaussians, but did not divide by 3. The estimate is their mean,
            so that its total area is 1.""": 3 * p,
            "You left out the Gaussian's normaliser. Divide by √(2πσ²).": p * normaliser,
            "You divided by 2πσ². On a line, the normaliser is the square root of 2πσ².": (
                p / normaliser
            ),
            MISSING_TWO: parzen(sigma2 / 2) / 2**0.5,
        },
        solution=f"""The squared distances r² from x to the three points are {as_list(r2)}. Each
        point adds exp(−r²/(2σ²)), where 2σ² = {2 * sigma2}. The sum is {as_sum(kernels, ".3f")} ≈
        {kernels.sum():.3f}.

        Divide this sum by the number of points, N = 3, and by the normaliser,
        √(2πσ²) = {normaliser:.3f}. The density is {kernels.sum():.3f}/(3 × {normaliser:.3f}) ≈
        **{p:.4f}**.""",
        rtol=0.02,
    )


@kind(2, "Read the bandwidth from a picture")
def width(rng: Generator) -> Question:
    spacing = pick(rng, 0.1, 0.2, 5, 10)
    grid_steps = int(rng.integers(2, 6))
    sigma = spacing * grid_steps
    peak = spacing * rng.integers(15, 18)
    centres = np.append(peak, spacing * rng.integers(34, 44, 3))
    require(centres[1:].min() - peak >= 4.5 * sigma)

    def draw(ax: Axes) -> None:
        x = spacing * np.linspace(8, 50, 421)
        peak_height = 1 / (len(centres) * sigma * np.sqrt(2 * np.pi))
        kernels = np.exp(-((x[:, None] - centres) ** 2) / (2 * sigma**2))
        ax.plot(x, peak_height * kernels.sum(axis=1), color="black")
        ax.axhline(peak_height * np.exp(-0.5), color="0.3", linestyle="--")
        ax.set(xlim=(8 * spacing, 28 * spacing), ylim=(0, 1.5 * peak_height), yticks=[])
        ax.set_xticks(spacing * np.arange(8, 29, 4))
        ax.set_xticks(spacing * np.arange(8, 29), minor=True)
        ax.grid(axis="x", which="both", color="0.85")
        label(ax, "x", "density")

    question = numeric_question(
        task=f"""The picture shows part of a kernel density estimate with Gaussian kernels. The
        curve is the kernel of one point that lies far from all the others. The dashed line is at
        exp(−1/2) ≈ 0.61 times the height of the peak. The grid lines are {spacing:g} apart, and the
        bandwidth σ is a whole number of grid steps. What is σ²?""",
        answer=sigma**2,
        mistakes={
            GAVE_SIGMA: sigma,
            f"You measured σ in grid steps. Each step is {spacing:g} long.": grid_steps**2,
            """You measured from one side of the curve to the other, which is 2σ. Measure from the
            centre of the curve.""": 4 * sigma**2,
            "At the dashed line, r²/(2σ²) = 1/2. So r² equals σ² there, not 2σ².": sigma**2 / 2,
        },
        solution=f"""At a distance r from its centre, the kernel has exp(−r²/(2σ²)) times its full
        height. This equals exp(−1/2) when r = σ. So σ is the distance along the x-axis from the
        peak to where the curve crosses the dashed line.

        The peak is at {peak:g}, and the crossings are at {peak - sigma:g} and {peak + sigma:g}. So
        σ = {sigma:g}, and σ² = **{sigma**2:g}**.""",
    )
    alt = f"""A curve with its peak at {peak:g}. A dashed line cuts it at {peak - sigma:g} and at
        {peak + sigma:g}."""
    return with_picture(question, alt, draw)


@kind(2, "The best σ² for two points")
def best_variance(rng: Generator) -> Question:
    d = pick(rng, 3, 4, 5)
    a, b = rng.integers(10, size=(2, d))
    r2 = np.sum((a - b) ** 2)
    require(r2 > d)
    return numeric_question(
        task=f"""A data set has only two points, {as_point(a)} and {as_point(b)}. A kernel density
        estimate uses Gaussian kernels with the same variance σ² in every direction. Write down the
        leave-one-out log likelihood of the two points, and differentiate it with respect to σ².
        Which value of σ² makes it largest?""",
        answer=r2 / d,
        mistakes={
            GAVE_SIGMA: np.sqrt(r2 / d),
            f"""That would be right in one dimension. These points have D = {d} dimensions, and the
            normaliser is 2πσ² to the power D/2.""": r2,
            "You used the distance r. The kernel's exponent has the squared distance r².": (
                np.sqrt(r2) / d
            ),
            "Both terms of the derivative have a 2 in the denominator, so the 2 cancels.": (
                r2 / (2 * d)
            ),
            """That makes the training likelihood largest. For leave-one-out, remove each point's
            own kernel first.""": 0,
        },
        solution=f"""When one point is left out, the estimate is a single Gaussian, centred on the
        other point. The points have D = {d} dimensions, and their squared distance is
        r² = {as_sum((a - b) ** 2)} = {r2}.

        Write v for σ². The log density of each left-out point is −r²/(2v) − (D/2) log(2πv).

        Its derivative with respect to v is r²/(2v²) − D/(2v). This is positive for small v,
        negative for large v, and zero when v = r²/D. So the best σ² is {r2}/{d} =
        **{r2 / d:.4g}**.""",
        rtol=0.01,
    )
