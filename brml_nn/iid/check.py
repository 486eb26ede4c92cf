"""The test itself, and its verdict."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.inputs import as_points, one_of, positive
from .._core.reports import Report
from . import statistics
from .background import all_pairs_cdf
from .permutations import over_orderings, p_in_words, p_value
from .request import SUPPLIED, as_request
from .scores import gaps_of, row_scores

if TYPE_CHECKING:
    import pandas as pd

STATISTICS = {"ks": "KS", "cleanlab": "cleanlab's", "multiscale": "multiscale"}


@dataclass(frozen=True, repr=False, eq=False)
class IIDResult(Report):
    """`statistic` is the file's own, and `null` holds that of each random ordering.

    `scores` has one entry per row, lower for more unusual gaps. Scores are not p-values.
    """

    statistic: float
    p_value: float
    null: Floats
    scores: Floats
    neighbours: Ints
    metric: str
    alpha: float
    statistic_name: str

    @property
    def k(self) -> int:
        return self.neighbours.shape[1]

    @property
    def rejected(self) -> bool:
        return self.p_value <= self.alpha

    @property
    def flagged_row(self) -> int | None:
        """The row with the lowest score, if the test rejects."""
        return int(self.scores.argmin()) if self.rejected else None

    @property
    def smoothed_p_value(self) -> float:
        """cleanlab's estimate: the upper tail of a Gaussian KDE of `null`. NaN if that is flat."""
        from scipy.stats import gaussian_kde  # slow to import, and seldom wanted

        if np.ptp(self.null) <= statistics.TOLERANCE:
            return np.nan
        tail = gaussian_kde(self.null).integrate_box_1d(self.statistic, np.inf)
        return float(np.clip(tail, 0, 1))

    def to_frame(self) -> "pd.DataFrame":
        """One line per row, by position in the file."""
        import pandas as pd  # here, so that `import brml_nn` needs only NumPy and SciPy

        rows = pd.RangeIndex(len(self.scores), name="row")
        columns = {
            "score": self.scores,
            "nearest_row": self.neighbours[:, 0],
            "median_gap": np.median(gaps_of(self.neighbours), axis=1),
            "flagged": rows == self.flagged_row,
        }
        return pd.DataFrame(columns, index=rows)

    def _title(self) -> str:
        if self.rejected:
            return "Not IID: which rows are alike depends on where they are in the file"
        return "No evidence against IID in the order of the rows"

    def _facts(self) -> dict[str, str]:
        graph = "a supplied graph" if self.metric == SUPPLIED else f"{self.metric} distance"
        side = "at or below" if self.rejected else "above"
        p = p_in_words(self.p_value, len(self.null))
        facts = {
            "p-value": f"{p}; {side} the level {self.alpha:g}",
            f"{STATISTICS[self.statistic_name]} statistic": (
                f"{self.statistic:.4f}; random orders average {self.null.mean():.4f}"
            ),
            "neighbours": f"k = {self.k} for each of {len(self.scores):,} rows, by {graph}",
        }
        if self.rejected:
            return facts | {
                "lowest score": f"row {self.flagged_row}, {self.scores.min():.3f}",
                "it means": "a random order of these rows would seldom give so large a statistic",
                "it does not say": "why, or how much it matters; shuffling would only hide it",
            }
        if self.alpha < 1 / (1 + len(self.null)):
            return facts | {"beware": "with so few permutations, no data could reach this level"}
        return facts | {
            "it means": "a random order of these rows could well give so large a statistic",
            "it does not say": "that the rows are IID: shuffled or weakly dependent rows pass too",
        }


def check_iid(
    x: Any = None,
    *,
    neighbours: Any = None,
    k: int = 10,
    metric: str = "auto",
    permutations: int = 999,
    statistic: str = "ks",
    alpha: float = 0.05,
    seed: int | None = 0,
) -> IIDResult:
    """Test whether rows that are alike sit closer in the file than a random order would put them.

    Give the rows `x` in their original order; `metric` is as in `neighbour_graph`. `statistic` is
    "ks", "multiscale" (better at dependence between nearby rows) or "cleanlab" (that library's).

    `neighbours` reuses a graph: an index array, nearest first, or a SciPy sparse matrix of
    distances. Its k nearest are used. It is rebuilt from `x` if it has fewer, or if `metric` is
    given. A supplied graph is valid only if its ties were broken at random, as `neighbour_graph`
    breaks them. Most searches break them by position, which makes IID data look ordered.
    """
    name = one_of(statistic, "statistic", STATISTICS)
    if (alpha := positive(alpha, "alpha")) >= 1:
        raise ValueError(f"alpha must be between 0 and 1, such as 0.05, not {alpha:g}.")
    points = None if x is None else as_points(x, "x")
    graph, metric, permutations, seed = as_request(
        points, neighbours, k, metric, permutations, seed
    )
    values = statistic_values(name, graph, permutations, seed)
    observed, null = float(values[0]), values[1:]
    p = p_value(observed, null)
    return IIDResult(observed, p, null, row_scores(graph), graph, metric, alpha, name)


def statistic_values(name: str, neighbours: Ints, permutations: int, seed: int | None) -> Floats:
    """The statistic of the file's own order, then of each random one."""
    n = len(neighbours)
    measure: Any = {
        "ks": statistics.ks,
        "cleanlab": statistics.cleanlab,
        "multiscale": partial(statistics.excess, at=statistics.scales(n)),
    }[name]
    against_background = partial(measure, background=all_pairs_cdf(n))
    values = over_orderings(against_background, neighbours, permutations, seed)
    return statistics.multiscale(values) if name == "multiscale" else values
