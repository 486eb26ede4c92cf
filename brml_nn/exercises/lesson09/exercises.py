import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise


def change_point_of_the_nines() -> int:
    import brml_nn as nn

    x, y = nn.load_mnist()
    rows = np.flatnonzero(y == 9)
    # The row that the scan finds does not depend on the number of permutations.
    return rows[nn.find_change_point(x[rows], metric="euclidean", block=1, permutations=9).row]


def _place_among_the_nines() -> int:
    import brml_nn as nn  # here, because importing the exercises must need only NumPy

    return int(np.sum(nn.load_mnist()[1][: change_point_of_the_nines()] == 9))


nines_seam = ValueExercise(
    task="Find the row of MNIST at which a scan of the nines alone finds the change point.",
    model=change_point_of_the_nines,
    mistakes={
        "That is its place among the nines. Turn it into a row of the whole file.": (
            _place_among_the_nines
        ),
    },
    otherwise='That is not the row. Did you scan every nine, with metric="euclidean" and block=1?',
    hints=[
        "The scan numbers only the nines. Keep a list of where each nine was in the whole file.",
        "rows = np.flatnonzero(y == 9) lists the nines' rows, in order.",
        "Scan x[rows]. The result's .row is a place in that shorter file, so index rows with it.",
    ],
    explanation="The nines are a tenth of the data, yet they give nearly the same change point.",
)


def our_block_errors(distances: np.ndarray, y: np.ndarray, m: int) -> int:
    rows = np.arange(len(y))
    allowed = np.abs(rows - rows[:, None]) > m
    nearest = np.where(allowed, distances, np.inf).argmin(axis=1)
    return np.sum(y[nearest] != y)


def _cases() -> list[Case]:
    rng = np.random.default_rng(1)
    # Each of 20 writers gives 4 rows of one class, close to one another.
    x = np.repeat(rng.normal(size=(20, 2)), 4, axis=0) + 0.1 * rng.normal(size=(80, 2))
    y = np.repeat(rng.integers(3, size=20), 4)
    distances = np.linalg.norm(x - x[:, None], axis=2)
    return [Case(f"80 rows with m = {m}", (distances, y, m)) for m in (2, 0, 5)]


block_errors = FunctionExercise(
    task="Count 1-NN's errors when each row is left out along with m rows on each side.",
    model=our_block_errors,
    cases=_cases,
    mistakes={
        "The rows exactly m away must be left out too.": {"> m": ">= m"},
        "Only the row itself is left out. Leave out the m rows on each side as well.": {
            "> m": "> 0"
        },
        "Only the rows after it are left out. A gap is an absolute value.": {
            "> m": "> np.where(rows > rows[:, None], m, 0)"
        },
        "Only the rows before it are left out. A gap is an absolute value.": {
            "> m": "> np.where(rows < rows[:, None], m, 0)"
        },
        "That is the error rate. Return the count.": {"np.sum": "np.mean"},
    },
    hints=[
        "A row can never be the nearest if its distance is infinite. Which rows should get that?",
        "With rows = np.arange(len(y)), every gap is in np.abs(rows - rows[:, None]).",
        "Set the distances whose gap is at most m to np.inf, then take argmin along each row.",
    ],
    explanation="With m = 0 only the row itself is left out, which is ordinary leave-one-out.",
)
