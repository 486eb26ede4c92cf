"""Questions on lesson 07: the KS permutation test."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from ...iid.background import background_cdf
from ...plots.style import label
from ..bank.formatting import as_list, as_table
from ..bank.kind import kind, pick, require
from ..bank.messages import UNIFORM_GAPS
from ..bank.writing import numeric_question, with_picture
from ..checking.question import Question


def _neighbours_and_gap_cdf(x: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The k nearest neighbours of each number in `x`, and the empirical CDF of the edges' gaps."""
    n = len(x)
    distances = np.abs(x - x[:, None])
    neighbours = np.argsort(distances, kind="stable")[:, 1 : k + 1]
    gaps = np.abs(neighbours - np.arange(n)[:, None]).ravel()
    return neighbours, np.bincount(gaps, minlength=n).cumsum() / (n * k)


def _without_absolute_value(f: np.ndarray, b: np.ndarray) -> dict[str, float]:
    """The two wrong values of the KS statistic that come from keeping the sign of F − B."""
    smaller, larger = sorted([np.max(f - b), np.max(b - f)])
    return {
        """You left out the absolute value, and looked at the differences in one direction only. F
        can be above B or below it, so find the largest value of |F − B|.""": smaller,
        """You left out the absolute value. The statistic is the largest value of |F − B|, so it is
        never negative.""": -larger,
    }


@kind(7, "A KS statistic by hand")
def statistic(rng: Generator) -> Question:
    n = pick(rng, 6, 7)
    neighbours, f = _neighbours_and_gap_cdf(rng.random(n), k=1)
    nearest = neighbours.ravel()
    b = background_cdf(n)
    differences = np.abs(f - b)
    t = differences.max()
    farthest = differences.round(9).argmax()
    working = {"d": map(str, range(1, n - 1)), "F": f[1:-1], "B": b[1:-1]}
    return numeric_question(
        task=f"""A file has {n} rows. Each row has one edge, which goes to its nearest neighbour.

        {as_table({"Row": range(n), "Nearest": nearest})}

        Let F be the empirical CDF of the gaps of these {n} edges, and let B be the background CDF.
        What is the Kolmogorov–Smirnov (KS) statistic T, which compares F with B?""",
        answer=t,
        mistakes={
            **_without_absolute_value(f, b),
            "You added up the differences. The statistic is only the largest one.": (
                differences.sum()
            ),
            """You compared the probabilities of a gap of exactly d. Compare the CDFs, which give
            the probabilities of a gap of at most d.""": np.abs(np.diff(f - b)).max(),
            UNIFORM_GAPS: np.abs(f - np.arange(n) / (n - 1)).max(),
        },
        solution=f"""The gap of an edge from row i to row j is |i − j|. So the gaps are
        {as_list(np.abs(nearest - np.arange(n)))}.

        F(d) is the fraction of these gaps that are at most d. The background CDF is
        $B(d) = d(2N - d - 1)/(N(N - 1))$, with N = {n}. Both CDFs reach 1 at d = {n - 1}.

        {as_table(working, ".3f")}

        T is the largest absolute difference, |F − B|. The largest is at d = {farthest}, so T =
        **{t:.3f}**.""",
        atol=0.01,
    )


@kind(7, "Read the KS statistic from a picture")
def read_statistic(rng: Generator) -> Question:
    period = pick(rng, 3, 4, 5, 10, 10)  # with ten rows, a period of 10 is a steady drift
    x = np.arange(10) % period + rng.normal(0, rng.uniform(0, 2), 10)
    _, f = _neighbours_and_gap_cdf(x, k=2)
    b = background_cdf(10)
    differences = np.abs(f - b)
    t, farthest = differences.max(), differences.argmax()
    require(abs(t - rng.uniform(0.15, 0.65)) < 0.03)  # or most answers would be near 0.2

    def draw(ax: Axes) -> None:
        ax.plot(f, "o-", color="black", drawstyle="steps-post", markersize=5, label="F")
        ax.plot(b, "s--", color="0.4", drawstyle="steps-post", markerfacecolor="white", label="B")
        ax.set(xticks=range(10), yticks=np.arange(11) / 10, ylim=(-0.03, 1.03))
        ax.grid(axis="y", color="0.85")
        ax.legend(loc="lower right", framealpha=1)
        label(ax, "gap d", "CDF")

    question = numeric_question(
        task="""In the picture, F is the empirical CDF of the gaps between neighbours in a file, and
        B is the background CDF. What is the Kolmogorov–Smirnov (KS) statistic T?""",
        answer=t,
        mistakes={
            **_without_absolute_value(f, b),
            """That is the gap d at which the curves are farthest apart. The statistic is the
            vertical distance between them there.""": farthest,
            "You compared F and B at two different gaps. Compare the two markers at the same d.": (
                max(np.max(f[1:] - b[:-1]), np.max(b[1:] - f[:-1]))
            ),
        },
        solution=f"""T is the largest vertical distance between the two curves. It does not matter
        which curve is higher.

        The curves are farthest apart at d = {farthest}, where F = {f[farthest]:.2f} and
        B = {b[farthest]:.2f}. So T = |F − B| = **{t:.2f}**.""",
        atol=0.03,
    )
    alt = f"""Two CDFs, drawn as steps. At gaps 1 to 8, F is {as_list(f[1:9], ".2f")}, and B is
        {as_list(b[1:9], ".2f")}."""
    return with_picture(question, alt, draw)


@kind(7, "The p-value of a permutation test")
def p_value(rng: Generator) -> Question:
    permuted = rng.integers(8, 32, 19) / 100
    observed = rng.choice(permuted)
    larger, equal = np.sum(permuted > observed), np.sum(permuted == observed)
    require(equal == 2, larger <= 10)
    count = larger + equal
    return numeric_question(
        task=f"""A file's KS statistic is {observed:.2f}. A permutation test keeps the same
        neighbour graph, and computes the statistic again for 19 random permutations of the rows.
        These give exactly {as_list(permuted, ".2f")}. What is the p-value?""",
        answer=(1 + count) / 20,
        mistakes={
            """The file's own order counts as one more permutation. Add 1 to the numerator and 1 to
            the denominator.""": count / 19,
            "You added 1 to the numerator. Add 1 to the denominator too.": (1 + count) / 19,
            "You added 1 to the denominator. Add 1 to the numerator too.": count / 20,
            "Count the statistics that equal the file's own, as well as the larger ones.": (
                (1 + larger) / 20
            ),
            """You counted the small statistics. A large statistic is evidence against the null
            hypothesis, so count those that are at least as large as the file's own.""": (
                (20 - larger) / 20
            ),
        },
        solution=f"""Count the permutations whose statistic is at least {observed:.2f}. The number
        that are larger is {larger}, and {equal} are equal, which makes {count}.

        The file's own order counts as one more permutation, and its statistic is also at least
        {observed:.2f}. So add 1 to both counts: p = (1 + {count})/(1 + 19) =
        **{(1 + count) / 20:g}**.""",
        atol=0.002,
    )
