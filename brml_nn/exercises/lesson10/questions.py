"""Questions on lesson 10: metrics and dimensions."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from ...plots.style import label
from ..bank.formatting import as_list, as_point, as_sum, as_table
from ..bank.kind import kind, pick, require
from ..bank.messages import GAVE_DISTANCE
from ..bank.writing import numeric_question, with_picture
from ..checking.question import Question


@kind(10, "A distance between standardised features")
def standardised(rng: Generator) -> Question:
    sd = np.array([pick(rng, 4, 5, 8), pick(rng, 2, 4, 5), pick(rng, 200, 400, 500)])
    a, b = np.add([30, 10, 20], rng.integers(0, 13, (2, 3))) * [1, 1, 100]
    require(np.all(a != b))
    terms = ((a - b) / sd) ** 2
    return numeric_question(
        task=f"""The table gives three features of two parcels. Its last row gives the standard
        deviation (SD) of each feature in the training set.

        {as_table({"": ["Length", "Width", "Mass"], "Parcel A": a, "Parcel B": b, "SD": sd})}

        Standardise the features. What is then the squared Euclidean distance between the two
        parcels?""",
        answer=terms.sum(),
        mistakes={
            GAVE_DISTANCE: terms.sum() ** 0.5,
            "You did not standardise the features, so the mass decides almost everything.": (
                np.sum((a - b) ** 2)
            ),
            """You divided each squared difference by the SD. Divide the difference by the SD first,
            and then square it.""": terms @ sd,
            "Square each standardised difference before you add them.": np.sqrt(terms).sum(),
        },
        solution=f"""To standardise a feature, we subtract its mean and divide by its SD. The mean
        cancels when we subtract one parcel from the other, so we do not need it.

        The differences between the parcels are {as_list(a - b)}. Divide each by its SD, to get
        {as_list((a - b) / sd)}. Square these and add them: {as_sum(terms, ".4g")} ≈
        **{terms.sum():.4g}**.""",
        rtol=0.02,
    )


@kind(10, "A Mahalanobis distance")
def mahalanobis(rng: Generator) -> Question:
    var1, var2 = rng.integers(2, 10, 2)
    cov = pick(rng, -4, -3, -2, 2, 3, 4)
    a, b = rng.integers(0, 7, (2, 2))
    u, v = a - b
    determinant = var1 * var2 - cov**2
    require(determinant > 1, u != 0, v != 0)
    terms = [var2 * u**2, -2 * cov * u * v, var1 * v**2]
    r2 = sum(terms) / determinant
    return numeric_question(
        task=f"""Two features have variances {var1} and {var2}, and covariance {cov}. What is the
        squared Mahalanobis distance between the points {as_point(a)} and {as_point(b)}?""",
        answer=r2,
        mistakes={
            GAVE_DISTANCE: r2**0.5,
            "That is the squared Euclidean distance. It does not use the covariance matrix.": (
                u**2 + v**2
            ),
            "You multiplied by the covariance matrix. Multiply by its inverse instead.": (
                var1 * u**2 + 2 * cov * u * v + var2 * v**2
            ),
            "You standardised each feature, but did not use the covariance between them.": (
                u**2 / var1 + v**2 / var2
            ),
            "When you invert the covariance matrix, remember to divide by its determinant.": (
                sum(terms)
            ),
            "When you invert a 2 × 2 matrix, the two entries off the diagonal change sign.": (
                (terms[0] - terms[1] + terms[2]) / determinant
            ),
        },
        solution=f"""The squared Mahalanobis distance is δᵀS⁻¹δ. Here δ = {as_point(a - b)} is the
        difference between the points, and S is the covariance matrix.

        The determinant of S is {var1} × {var2} − {cov**2} = {determinant}. So the inverse is
        $S^{{-1}} = \\frac{{1}}{{{determinant}}}
        \\begin{{pmatrix}} {var2} & {-cov} \\\\ {-cov} & {var1} \\end{{pmatrix}}$.

        Multiplying out gives δᵀS⁻¹δ = ({as_sum(terms)})/{determinant} = **{r2:.4g}**.""",
        rtol=0.02,
    )


@kind(10, "How much does PCA keep?")
def spectrum(rng: Generator) -> Question:
    variances = np.sort(rng.choice(np.arange(1, 15), 6, replace=False))[::-1]
    n_components = pick(rng, 2, 3, 4)

    def share_kept(values: np.ndarray) -> float:
        return values[:n_components].sum() / values.sum()

    share = share_kept(variances)

    def draw(ax: Axes) -> None:
        ax.bar_label(ax.bar(range(1, 7), variances, color="0.55"))
        ax.set(xticks=range(1, 7), yticks=range(0, 16, 5), ylim=(0, 16))
        label(ax, "principal axis", "variance")

    question = numeric_question(
        task=f"""A data set has six features. The bars show its variance along each principal axis.
        PCA keeps {n_components} components and drops the others, so the rows move closer together.
        What fraction of the mean squared distance between two rows remains?""",
        answer=share,
        mistakes={
            "That is the fraction that PCA drops. The question asks what remains.": 1 - share,
            "You used the standard deviations. A squared distance depends on the variances.": (
                share_kept(np.sqrt(variances))
            ),
            "The bars already show variances, so do not square them.": share_kept(variances**2),
            """That is the fraction of the axes that are kept. An axis with a large variance adds
            more to the distance than one with a small variance.""": n_components / 6,
        },
        solution=f"""Along one axis, the mean squared difference between two rows is twice the
        variance. So the mean squared distance is twice the sum of the variances. The factor 2 is
        there both before and after PCA, so it cancels.

        PCA keeps the {n_components} axes with the largest variances. The fraction that remains is
        ({as_sum(variances[:n_components])})/{variances.sum()} = **{share:.3f}**.""",
        atol=0.01,
    )
    return with_picture(question, f"Six bars, of heights {as_list(variances)}.", draw)
