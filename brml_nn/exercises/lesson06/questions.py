"""Questions on lesson 06: the background CDF."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from ...iid.background import background_cdf
from ...plots.style import label
from ..bank.formatting import as_list, as_sum
from ..bank.kind import kind, pick, require
from ..bank.messages import UNIFORM_GAPS
from ..bank.writing import numeric_question, with_picture
from ..checking.question import Question


@kind(6, "The background CDF by hand")
def background(rng: Generator) -> Question:
    n, d = rng.integers([11, 3], [26, 9])
    require(2 * d < n)
    n_pairs = n * (n - 1) // 2
    counts = n - np.arange(1, d + 1)
    b = counts.sum() / n_pairs
    exactly_d = counts[-1] / n_pairs
    return numeric_question(
        task=f"""Two different rows are chosen at random from a file of {n} rows. The gap between
        rows i and j is |i − j|. The background CDF, B(d), is the probability that the gap is d or
        less. What is B({d}), the probability of a gap of at most {d}?""",
        answer=b,
        mistakes={
            f"That is the probability of a gap of exactly {d}. Add the shorter gaps too.": (
                exactly_d
            ),
            f"You left out gap {d}. A CDF counts all values up to d, including d itself.": (
                b - exactly_d
            ),
            UNIFORM_GAPS: d / (n - 1),
            """You counted each pair once in the numerator, but twice in the denominator. There are
            N(N − 1)/2 pairs.""": b / 2,
            "You used the approximation for very long files. This file is too short for that.": (
                1 - (1 - d / n) ** 2
            ),
        },
        solution=f"""The file has {n} × {n - 1}/2 = {n_pairs} pairs of rows, and all are equally
        likely. The number of pairs with a gap of exactly d is {n} − d.

        So the number of pairs with a gap from 1 to {d} is {as_sum(counts)} = {counts.sum()}. Divide
        by the number of all pairs: B({d}) = {counts.sum()}/{n_pairs} = **{b:.3f}**.

        The formula $B(d) = d(2N - d - 1)/(N(N - 1))$ gives the same answer.""",
        atol=0.002,
    )


@kind(6, "The expected number of edges")
def expected_edges(rng: Generator) -> Question:
    n = 10 * int(rng.integers(3, 13))
    k = pick(rng, 3, 4, 5, 10)
    low, high = np.sort(rng.integers(3, n // 2, 2))
    require(4 <= high - low <= 15)
    b = background_cdf(n)
    probability = b[high] - b[low - 1]
    n_edges = n * k
    return numeric_question(
        task=f"""A file has {n} IID rows. In the neighbour graph, each row has an edge to each of
        its k = {k} nearest neighbours. What is the expected number of edges with a gap from {low}
        to {high}? Include the gaps {low} and {high} themselves.""",
        answer=n_edges * probability,
        mistakes={
            f"You left out gap {low}. Subtract B({low - 1}) from B({high}), not B({low}).": (
                n_edges * (b[high] - b[low])
            ),
            f"You counted every gap up to {high}. Subtract the gaps that are less than {low}.": (
                n_edges * b[high]
            ),
            "That is the probability for one edge. Multiply it by the number of edges.": (
                probability
            ),
            "You counted one edge for each row. Each row has k edges, so there are N × k.": (
                n * probability
            ),
            UNIFORM_GAPS: n_edges * (high - low + 1) / (n - 1),
        },
        solution=f"""The rows are IID, so an edge is equally likely to join any pair of row numbers.
        Its gap therefore has the background CDF, $B(d) = d(2N - d - 1)/(N(N - 1))$, with N = {n}.

        The probability that one edge has a gap from {low} to {high} is B({high}) − B({low - 1}) =
        {b[high]:.4f} − {b[low - 1]:.4f} ≈ {probability:.4f}.

        There are {n} × {k} = {n_edges} edges. Expected values can be added, even though the edges
        are not independent. So the expected number is {n_edges} × {probability:.4f} ≈
        **{n_edges * probability:.1f}**.""",
        rtol=0.02,
    )


@kind(6, "The background CDF of a very long file")
def long_file(rng: Generator) -> Question:
    n = 10_000 * rng.integers(2, 10)
    b = rng.integers(4, 19) / 20
    u = 1 - np.sqrt(1 - b)
    return numeric_question(
        task=f"""A file has {n:,} rows. This is so many that you may use the limit of the background
        CDF for long files. For what gap d do {b:.0%} of all pairs of rows have a gap of at most
        d?""",
        answer=u * n,
        mistakes={
            UNIFORM_GAPS: b * n,
            "That is u = d/N, the gap as a fraction of the file. Multiply it by N.": u,
            "That is (1 − u) × N, where u = d/N. Subtract it from N to get d.": (1 - u) * n,
            f"You set d/N = {b:g} and found B. Instead, set B = {b:g} and solve for d/N.": (
                n * (1 - (1 - b) ** 2)
            ),
        },
        solution=f"""Write the gap as a fraction of the file, u = d/N. When N is large, the
        background CDF $B(d) = d(2N - d - 1)/(N(N - 1))$ is close to 2u − u², which equals
        1 − (1 − u)².

        Set this equal to {b:g}. Then (1 − u)² = {1 - b:g}, so u = 1 − √{1 - b:g} = {u:.4f}. The gap
        is d = u × N ≈ **{u * n:,.0f}**.""",
        rtol=0.02,
    )


@kind(6, "The background CDF of one row")
def one_row(rng: Generator) -> Question:
    n = int(rng.integers(15, 41))
    row, d = rng.integers(1, n - 1), rng.integers(3, n - 2)
    rows_after = n - 1 - row
    require(min(row, rows_after) < d < max(row, rows_after))
    near_before, near_after = min(d, row), min(d, rows_after)
    b = (near_before + near_after) / (n - 1)
    require(b != 0.5)  # the commonest guess
    return numeric_question(
        task=f"""A file has {n} rows, numbered from 0 to {n - 1}. Keep row {row} fixed, and choose
        one of the other rows at random. What is the probability that its gap from row {row} is at
        most {d}?""",
        answer=b,
        mistakes={
            f"You counted {d} rows on each side. On one side, the file ends sooner than that.": (
                2 * d / (n - 1)
            ),
            "You counted the rows on one side only. Count those before and those after.": (
                d / (n - 1)
            ),
            f"You divided by {n}. Divide by {n - 1}, the number of other rows.": b * (n - 1) / n,
            "That is B(d), where both rows are chosen at random. Here one row is fixed.": (
                background_cdf(n)[d]
            ),
        },
        solution=f"""Count the rows with a gap of at most {d}, on each side of row {row}. The number
        of rows before it is {row}, so that side gives {near_before}. The number of rows after it is
        {rows_after}, so that side gives {near_after}.

        All {n - 1} other rows are equally likely. So the probability is
        ({near_before} + {near_after})/{n - 1} = **{b:.3f}**.""",
        atol=0.003,
    )


@kind(6, "Find a row from its background CDF")
def which_row(rng: Generator) -> Question:
    n = int(rng.integers(13, 22))
    shorter_side = int(rng.integers(2, (n - 3) // 2))
    longer_side = n - 1 - shorter_side
    half = pick(rng, "first", "second")
    row = shorter_side if half == "first" else longer_side
    b = background_cdf(n, row=row)

    def draw(ax: Axes) -> None:
        ax.plot(range(n), b, "o-", color="black", markersize=3.5)
        ax.set(xticks=range(0, n, 2), xlim=(0, n - 0.5), ylim=(0, 1.05))
        ax.set_xticks(range(n), minor=True)
        ax.grid(axis="x", which="both", color="0.85")
        label(ax, "gap d", "the row's CDF")

    question = numeric_question(
        task=f"""A file has {n} rows, numbered from 0 to {n - 1}. The picture shows the background
        CDF of one row: for each d, the fraction of the other rows whose gap from this row is at
        most d. The row is in the {half} half of the file. What is its row number?""",
        answer=row,
        mistakes={
            "That row has the same CDF, but it is in the other half of the file.": n - 1 - row,
            """Your answer is 1 too large. The rows are numbered from 0, so row i has exactly i rows
            before it.""": row + 1,
        },
        solution=f"""At first, each step in d adds two rows, one on each side. When one side has no
        more rows, each step adds only one, and the CDF rises half as fast.

        Here the slope halves at d = {shorter_side}, so the shorter side has {shorter_side} rows.
        The CDF reaches 1 at d = {longer_side}, so the longer side has {longer_side} rows.

        The row is in the {half} half, so it has {row} rows before it. Counting from 0, it is row
        **{row}**.""",
    )
    alt = f"A CDF. At each gap in turn, from 0, it is {as_list(b, '.2f')}."
    return with_picture(question, alt, draw)
