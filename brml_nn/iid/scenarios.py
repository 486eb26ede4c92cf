"""Made-up files whose departure from IID is known, and how often the test finds it."""

from itertools import pairwise
from numbers import Real

import numpy as np

from .._core import limits
from .._core.arrays import Floats
from .._core.inputs import check_choice, check_int
from .._core.notices import progress
from .check import check_iid
from .randomness import as_seed

# Each scenario's default strength. Strength 0 is always IID.
SCENARIOS = {
    "iid": 0,
    "drift": 1,
    "mean step": 0.5,
    "variance step": 1,
    "autoregression": 0.5,
    "sorted classes": 1,
    "block": 2,
    "near-repeats": 0.03,
    "tied": 0,
}
STRENGTH_LIMITS = {"autoregression": (-1, 1), "near-repeats": (0, 1)}
BLOCK_FRACTION = 25  # the shifted block holds one row in this many
JITTER = 0.01  # how far a near-repeat is from its original, in standard deviations
MAX_FILES = 10_000


def scenario(
    name: str,
    strength: float | None = None,
    *,
    n: int = 500,
    columns: int = 2,
    seed: int | None = 0,
) -> Floats:
    """n standard normal rows, changed in every column as `name` says.

    name, strength: the fault and its size, as listed below. None takes the default.
    n, columns, seed: the file's shape, and the seed of its noise. None draws a fresh one.

    - "iid": ignored.
    - "drift": how far the mean moves from the first row to the last (default 1).
    - "mean step": the jump in the mean halfway (0.5).
    - "variance step": the rise in the standard deviation halfway (1).
    - "autoregression": the correlation between a row and the next, which may be negative (0.5).
    - "sorted classes": the step between the means of three classes, listed in turn (1).
    - "block": the shift of n // 25 consecutive rows, which start at row 3n // 5 (2).
    - "near-repeats": the share of rows that nearly repeat the row before (0.03).
    - "tied": a drift (0), after which each value is cut to 0 or 1.

    Returns an array of shape (n, columns).

    >>> x = scenario("mean step", 10, n=400)
    >>> [round(float(half.mean())) for half in np.split(x, 2)]
    [0, 10]
    """
    default = SCENARIOS[check_choice(name, "name", SCENARIOS)]
    n = check_int(n, "n", 2, limits.EDGES)
    columns = check_int(columns, "columns", 1, limits.EDGES)
    limits.require(n * columns, limits.CELLS, "numbers", "Use fewer rows or columns.")
    strength = default if strength is None else strength
    low, high = STRENGTH_LIMITS.get(name, (0, limits.LARGEST))
    if not (isinstance(strength, Real) and low <= float(strength) <= high):
        raise ValueError(f"strength must be from {low:g} to {high:g}, not {strength!r:.60}.")
    rng = np.random.default_rng(as_seed(seed))
    return _changed(rng.standard_normal((n, columns)), name, float(strength), rng)


def _changed(z: Floats, name: str, strength: float, rng: np.random.Generator) -> Floats:
    """The standard normal rows `z`, turned into the scenario's file. `z` is overwritten."""
    n = len(z)
    if name in ("drift", "tied"):
        z += np.linspace(0, strength, n)[:, None]
    elif name == "mean step":
        z[n // 2 :] += strength
    elif name == "variance step":
        z[n // 2 :] *= 1 + strength
    elif name == "autoregression":
        z[1:] *= np.sqrt(1 - strength**2)  # so that every row's variance stays 1
        for previous, row in pairwise(z):
            row += strength * previous
    elif name == "sorted classes":
        classes = np.sort(rng.integers(3, size=n))
        z += strength * classes[:, None]
    elif name == "block":
        start = 3 * n // 5
        z[start : start + max(1, n // BLOCK_FRACTION)] += strength
    elif name == "near-repeats":
        repeats = min(round(strength * n), n - 1)
        for i in np.sort(1 + rng.choice(n - 1, repeats, replace=False)):
            z[i] = z[i - 1] + JITTER * z[i]
    return (z > 0).astype(np.float64) if name == "tied" else z


def shuffled_and_drifting() -> tuple[Floats, Floats]:
    """Two files of the same points, each of shape (200, 2). The second's mean drifts by 3.

    >>> shuffled, drifting = shuffled_and_drifting()
    >>> sorted(shuffled.tolist()) == sorted(drifting.tolist())
    True
    """
    drifting = scenario("drift", 3, n=200)
    return np.random.default_rng(1).permutation(drifting), drifting


def power(
    name: str, *, k: int = 10, statistic: str = "ks", files: int = 100, permutations: int = 39
) -> float:
    """A test's power: how often it rejects files made by `scenario(name)`.

    k, statistic, permutations: passed to `check_iid`. Here the default is lesson 07's KS test.
    files: how many files to draw.

    Returns the share of them that are rejected at the 5% significance level.

    >>> power("near-repeats", statistic="omnibus", files=5)
    1.0
    """
    seeds = progress(range(check_int(files, "files", 1, MAX_FILES)), "Files")
    draws = (scenario(name, seed=seed) for seed in seeds)
    tests = (check_iid(x, k=k, statistic=statistic, permutations=permutations) for x in draws)
    return float(np.mean([test.rejected for test in tests]))
