"""Questions on lesson 08: where a file is not IID, and how strongly."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.linalg import toeplitz

from ...plots.style import label
from ..bank.formatting import as_list
from ..bank.kind import kind, pick, require
from ..bank.writing import multiple_choice, numeric_question, with_picture
from ..checking.question import Question

# Each pattern that a file may have, and how it looks in a plot.
PATTERNS = {
    "There is no pattern: the rows look IID": "a horizontal band of constant width",
    "The mean drifts steadily": "a band that rises or falls from the first row to the last",
    "The mean jumps once": "two horizontal bands, one after the other, at different heights",
    "The spread changes": "a horizontal band that is narrow in one part and wide in the other",
    "Two sources take turns": "a zigzag, in which high and low rows alternate",
    "The readings wander: each is close to the one before": (
        "a line that goes up and down in small steps, with no overall direction"
    ),
}


@kind(8, "The edges that cross a cut")
def crossings(rng: Generator) -> Question:
    n = 20 * rng.integers(3, 16)
    k = pick(rng, 3, 5, 10)
    cut = 10 * rng.integers(n // 50 + 1, n // 12)
    n_pairs, crossing_pairs = n * (n - 1) // 2, cut * (n - cut)
    mean = n * k * crossing_pairs / n_pairs
    sd = round(np.sqrt(mean))
    observed = round(mean - rng.uniform(1.5, 5) * sd)
    z = (mean - observed) / sd
    return numeric_question(
        task=f"""A file has {n} rows, and each row has edges to its k = {k} nearest neighbours. We
        cut the file after its first {cut} rows. An edge crosses the cut if it joins a row before
        the cut to a row after it. This cut is crossed by {observed} edges.

        If the rows were put in a random order, the number of crossing edges would have standard
        deviation {sd}. Work out what its mean would be. Then find the z-score: how many standard
        deviations below that mean is the observed number?""",
        answer=z,
        mistakes={
            "The sign is wrong. Subtract the observed number from the mean.": -z,
            """That is the mean number of crossing edges. Now subtract the observed number, and
            divide by the standard deviation.""": mean,
            "That is the difference in edges. Now divide it by the standard deviation.": (
                mean - observed
            ),
            "Your mean is half of the right value. The number of pairs of rows is N(N − 1)/2.": (
                (mean / 2 - observed) / sd
            ),
            """You assumed that half of the edges cross the cut. That is true only for a cut near
            the middle of the file.""": (n * k / 2 - observed) / sd,
        },
        solution=f"""In a random order, an edge is equally likely to join any pair of row numbers.
        There are {n} × {n - 1}/2 = {n_pairs:,} pairs. Of these, {cut} × {n - cut} =
        {crossing_pairs:,} have one row on each side of the cut.

        There are {n} × {k} = {n * k:,} edges. So the mean number that cross the cut is
        {n * k:,} × {crossing_pairs:,}/{n_pairs:,} = {mean:.1f}.

        The z-score is the mean minus the observed number, divided by the standard deviation:
        ({mean:.1f} − {observed})/{sd} = **{z:.2f}**.""",
        atol=0.2,
    )


def _autocorrelation(x: np.ndarray) -> np.ndarray:
    """The correlation of each reading with the one before it, along the last axis."""
    x = x - x.mean(axis=-1, keepdims=True)
    return np.sum(x[..., 1:] * x[..., :-1], axis=-1) / np.sum(x**2, axis=-1)


def _patternless_noise(rng: Generator, spread: np.ndarray) -> np.ndarray:
    """80 IID readings that show no pattern by chance, even when multiplied by `spread`."""
    candidates = rng.normal(size=(60, 80))
    fifths = candidates.reshape(60, 5, 16)
    usable = np.ptp(fifths.mean(axis=2), axis=1) < 0.7
    usable &= np.ptp(fifths.std(axis=2), axis=1) < 0.45
    usable &= np.abs(_autocorrelation(candidates)) < 0.15
    usable &= np.abs(_autocorrelation(candidates * spread)) < 0.15
    usable &= np.abs(candidates).max(axis=1) < 2.8
    require(usable.any())
    return candidates[usable.argmax()]


def _autocorrelated_noise(rng: Generator) -> np.ndarray:
    """80 autocorrelated readings that do not look like a drift, a jump or a change of spread."""
    decay = np.triu(toeplitz(0.9 ** np.arange(81)))
    candidates = rng.normal(size=(200, 81)) @ decay
    thirds = candidates.reshape(200, 3, 27)
    spreads = thirds.std(axis=2)
    usable = np.ptp(thirds.mean(axis=2), axis=1) < candidates.std(axis=1)
    usable &= spreads.max(axis=1) < 1.4 * spreads.min(axis=1)
    usable &= _autocorrelation(thirds).min(axis=1) > 0.7
    require(usable.any())
    return candidates[usable.argmax(), :80]


@kind(8, "Recognise the pattern in a file")
def fault(rng: Generator) -> Question:
    row = np.arange(80)
    sign = pick(rng, -1, 1)
    after_change = row >= rng.integers(25, 56)
    spread = 6.0 ** (sign * after_change)
    noise = _patternless_noise(rng, spread)
    files = [  # in the order of PATTERNS
        noise,
        noise + sign * row / 8,
        noise + sign * 7 * after_change,
        noise * spread,
        noise + 4 * (-1) ** row,
        _autocorrelated_noise(rng),
    ]
    answer, x = pick(rng, *zip(PATTERNS, files, strict=True))
    standardised = (x - x.mean()) / x.std()
    x = np.round(rng.integers(30, 70) + 8 * standardised)

    def draw(ax: Axes) -> None:
        ax.plot(row, x, "o-", color="0.6", linewidth=0.8, markersize=3, mfc="black", mec="black")
        label(ax, "row", "reading")

    question = multiple_choice(
        task="""The picture shows the readings of a sensor, in the order in which they appear in the
        file. Which sentence describes the readings best?""",
        answer=answer,
        options={name: f"Then the picture would show {look}." for name, look in PATTERNS.items()},
        solution=f"""If the rows are IID, the picture should look much the same after we shuffle
        them. These readings lie between {x.min():g} and {x.max():g}, and the picture shows
        {PATTERNS[answer]}. **{answer}.**""",
    )
    alt = f"Eighty readings, plotted against their rows: {as_list(x)}."
    return with_picture(question, alt, draw)


@kind(8, "Multiple testing")
def many_tests(rng: Generator) -> Question:
    n_files = rng.integers(6, 61)
    alpha = pick(rng, 0.01, 0.02, 0.05, 0.1)
    needed = round(n_files / alpha)
    return numeric_question(
        task=f"""You will run a permutation test on each of {n_files} files. You want to limit the
        probability of any Type I error (a false alarm) to {alpha:.0%}. So you divide this
        significance level equally among the files. You reject the null hypothesis for a file if its
        p-value is at most that file's share.

        Each test uses R random permutations. What is the smallest R with which a rejection is
        possible?""",
        answer=needed - 1,
        mistakes={
            """The file's own order counts as one more permutation. So the smallest p-value is
            1/(1 + R), not 1/R.""": needed,
            """That would be enough for a single file. First divide the significance level by the
            number of files.""": round(1 / alpha) - 1,
        },
        solution=f"""Dividing the significance level in this way is the Bonferroni correction. Each
        file is tested at the significance level {alpha}/{n_files} = 1/{needed}.

        The p-value is smallest when no permutation gives a statistic as large as the file's own.
        It is then 1/(1 + R). For this to be at most 1/{needed}, we need 1 + R ≥ {needed}. So the
        smallest R is **{needed - 1}**.""",
    )
