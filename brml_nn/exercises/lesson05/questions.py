"""Questions on lesson 05: Exercise 14.2."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from ...plots.style import label
from ..bank.formatting import as_list, as_sum, as_table
from ..bank.kind import kind, pick, require
from ..bank.messages import MISSING_TWO
from ..bank.writing import multiple_choice, numeric_question, with_picture
from ..checking.question import Question


class CodeLine(NamedTuple):
    """One line of the program in "Find the bug". `wrong` maps each faulty version to its fault."""

    purpose: str
    right: list[str]
    wrong: dict[str, str]


CODE_LINES = [
    CodeLine(
        "the squared distances",
        ["r2 = ((rows - x)**2).sum(axis=1)", "r2 = np.sum((x - rows)**2, axis=1)"],
        {
            "r2 = ((rows - x)**2).sum(axis=0)": "It gives one sum per feature, not one per row.",
            "r2 = np.sum(x - rows, axis=1)**2": "It adds the differences before it squares them.",
            "r2 = abs(rows - x).sum(axis=1)": "It does not square the differences.",
        },
    ),
    CodeLine(
        "the kernels' exponents",
        ["a = -r2 / (2 * s2)", "a = -0.5 * r2 / s2", "a = r2 / (-2 * s2)"],
        {
            "a = -r2 / 2 * s2": "It has no brackets, so it multiplies by σ² instead of dividing.",
            "a = -r2 / (2 * s2**2)": "It squares σ², which is already the variance.",
            "a = -r2**2 / (2 * s2)": "It squares distances that are already squared.",
        },
    ),
    CodeLine(
        "the log of the mean kernel",
        ["k = logsumexp(a) - log(n)", "k = logsumexp(a - log(n))"],
        {
            "k = logsumexp(a) / n": "It divides a logarithm by n, instead of subtracting log n.",
            "k = logsumexp(a / n)": "It divides the exponents by n, instead of the kernels.",
            "k = logsumexp(a) - log(N)": "The mean is over this class's n rows, not over all N.",
        },
    ),
    CodeLine(
        "the log density",
        ["p = k - D / 2 * log(2*pi*s2)", "p = k - D * log(sqrt(2*pi*s2))"],
        {
            "p = k - log(2*pi*s2) / 2": "It uses the normaliser for one dimension, not for D.",
            "p = k - (2*pi*s2)**(D / 2)": "It subtracts the normaliser, instead of its logarithm.",
            "p = k - D * log(2*pi*s2)": "The normaliser has the power D/2, not D.",
        },
    ),
    CodeLine(
        "the log joint probability, log(density × prior)",
        ["joint = p + log(n / N)", "joint = p + log(n) - log(N)", "joint = p - log(N / n)"],
        {
            "joint = p * (n / N)": "It multiplies the log density by the prior.",
            "joint = p + n / N": "It adds the prior, instead of the logarithm of the prior.",
            "joint = p * log(n / N)": "It multiplies the two logarithms, instead of adding them.",
        },
    ),
]


@kind(5, "Leave-one-out from a matrix of distances")
def left_out_row(rng: Generator) -> Question:
    row = rng.integers(6)
    sigma2 = pick(rng, 5, 10, 20)
    r2 = rng.choice(np.arange(1, 25), 6, replace=False) * sigma2 // 5
    r2[row] = 0
    digits = np.array([5, 5, 5, 9, 9, 9])
    same_digit = digits == digits[row]
    kernels = np.exp(-r2 / (2 * sigma2))
    own = kernels[same_digit & (np.arange(6) != row)]
    other = kernels[~same_digit]
    p = own.sum() / (own.sum() + other.sum())
    return numeric_question(
        task=f"""A training set has six images: three fives and three nines. The table gives the
        squared distance r² from image {row} to each image.

        {as_table({"Image": range(6), "Digit": digits, "r²": r2})}

        Leave image {row} out of the training set, and classify it by soft nearest neighbours with
        σ² = {sigma2}. The prior of each class is its share of the five images that remain. What is
        the posterior probability of the true class of image {row}?""",
        answer=p,
        mistakes={
            f"You let image {row} vote for itself. Leave out its own kernel, the one at r² = 0.": (
                kernels[same_digit].sum() / kernels.sum()
            ),
            "That is the posterior of the other class. The question asks about the true class.": (
                1 - p
            ),
            """You compared the mean kernels, which assumes equal priors. The priors are 2/5 and
            3/5, so compare the kernel sums.""": own.mean() / (own.mean() + other.mean()),
            MISSING_TWO: np.sum(own**2) / (np.sum(own**2) + np.sum(other**2)),
        },
        solution=f"""Image {row} is left out, so ignore its own column. Each of the other five
        images has the kernel exp(−r²/(2σ²)), where 2σ² = {2 * sigma2}.

        The kernel sum of the true class is {as_sum(own, ".3f")} ≈ {own.sum():.3f}. The kernel sum
        of the other class is {as_sum(other, ".3f")} ≈ {other.sum():.3f}.

        The class sizes in the priors cancel the class sizes in the densities. So the posterior is
        the true class's kernel sum divided by the total:
        {own.sum():.3f}/{own.sum() + other.sum():.3f} = **{p:.3f}**.""",
        atol=0.01,
    )


@kind(5, "Find the bug")
def bug(rng: Generator) -> Question:
    code = [pick(rng, *line.right) for line in CODE_LINES]
    faulty = rng.integers(len(code))
    corrected = code[faulty]
    code[faulty], fault = pick(rng, *CODE_LINES[faulty].wrong.items())
    listing = "\n".join(f"{line}  # {number}" for number, line in enumerate(code, 1))
    return multiple_choice(
        task=f"""This code should compute the log joint probability of one class at a query `x`.
        There are `N` training rows, and `n` of them belong to this class. Those are in `rows`, an
        `n` × `D` array of floats. `s2` is σ². The functions come from NumPy and SciPy.

        ```python\n{listing}\n```

        In order, the five lines should compute {as_list(line.purpose for line in CODE_LINES)}.
        Exactly one line is wrong. Which one?""",
        answer=f"Line {faulty + 1}",
        options={
            f"Line {number}": f"""That line is correct. If the lines above it are correct, it
            computes {line.purpose}."""
            for number, line in enumerate(CODE_LINES, 1)
        },
        solution=f"**Line {faulty + 1}** is wrong. {fault} The correct line is `{corrected}`.",
    )


@kind(5, "Which number of errors should be reported?")
def report(rng: Generator) -> Question:
    steps = np.arange(6)
    best, best_on_test = rng.integers(1, 5, 2)

    def error_curve(lowest: int, lowest_at: int, slope: int) -> np.ndarray:
        noise = rng.integers(0, 2, 6) * (steps != lowest_at)
        return lowest + slope * np.abs(steps - lowest_at) + noise

    left_out = error_curve(int(rng.integers(7, 11)), best, slope=2)
    test = error_curve(int(rng.integers(2, 6)), best_on_test, slope=1)
    require(left_out.max() <= 17, np.all(test != left_out), np.sum(test == test[best]) == 1)
    sigma2s = pick(rng, 1, 10, 100) * np.array([1, 2, 5, 10, 20, 50])

    def draw(ax: Axes) -> None:
        ax.plot(steps, left_out, "o-", color="black", label="leave-one-out")
        ax.plot(steps, test, "s--", color="0.4", markerfacecolor="white", label="test")
        ax.set(xticks=steps, xticklabels=sigma2s, yticks=range(0, 19, 2), ylim=(0, 18))
        ax.set_yticks(range(19), minor=True)
        ax.grid(axis="y", color="0.7")
        ax.grid(axis="y", which="minor", color="0.9")
        ax.figure.subplots_adjust(top=0.86)  # room for the legend
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
        label(ax, "σ²", "errors")

    question = numeric_question(
        task="""A student tried six values of the hyperparameter σ². For each value, the picture
        shows the number of leave-one-out errors on the training set, and the number of errors on
        the test set. The student must now choose the best σ², in such a way that the test set still
        gives a fair estimate of the error on new data. How many test errors should the student
        report?""",
        answer=test[best],
        mistakes={
            """You chose σ² by looking at the test set. The test errors are then too optimistic, so
            choose σ² from the training set alone.""": test.min(),
            """That is the number of leave-one-out errors. Use it to choose σ², and then report the
            test errors at that σ².""": left_out.min(),
        },
        solution=f"""The test set must not be used to choose σ². So choose the σ² with the fewest
        leave-one-out errors, which is σ² = {sigma2s[best]}. At that value, the number of test
        errors is **{test[best]}**.

        There are fewer test errors at σ² = {sigma2s[best_on_test]}, but that may be luck. If we
        chose that value, no unused data would be left to check it.""",
    )
    alt = f"""Two curves of errors. At σ² = {as_list(sigma2s)}, leave-one-out has
        {as_list(left_out)}, and the test set has {as_list(test)}."""
    return with_picture(question, alt, draw)
