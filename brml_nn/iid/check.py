"""The test itself, and its verdict."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.inputs import one_of, row_name
from .._core.reports import Report
from . import statistics
from .background import all_pairs_cdf, restricted_cdf
from .counters import warn_of_counters
from .graph import as_k
from .omnibus import Omnibus, ks_for, omnibus
from .permutations import orderings, over_orderings, p_in_words, p_value, unreachable
from .request import SUPPLIED, Request, as_alpha, as_within
from .scores import gaps_of, row_scores

if TYPE_CHECKING:
    import pandas as pd

STATISTICS = {
    "ks": "KS",
    "cleanlab": "cleanlab's",
    "multiscale": "multiscale",
    "omnibus": "omnibus",
}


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
    omnibus: Omnibus | None = None
    _within: Ints | None = None
    _auto: bool = False  # the caller left the metric to us
    _index: Any = None

    @property
    def background(self) -> Floats:
        """The mean CDF of the gaps over the orders that the test allows."""
        return _background(self.neighbours, self._within)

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
        frame = pd.DataFrame(columns, index=rows)
        plain = self._index is None or self._index.equals(rows)
        return frame if plain else frame.assign(index_label=list(self._index))

    def _title(self) -> str:
        given = " within labels" * (self._within is not None)
        if not self.rejected:
            return f"No evidence against IID in the order of the rows{given}"
        if self.omnibus is None:
            return f"Not IID{given}: which rows are alike depends on where they are in the file"
        habit = "sit close together" if self.omnibus.too_close else "avoid each other"
        return f"Not IID{given}: alike rows {habit} in the file"

    def _facts(self) -> dict[str, str]:
        graph = "a supplied graph" if self.metric == SUPPLIED else f"{self.metric} distance"
        facts = {
            "p-value": p_in_words(self.p_value, len(self.null), self.alpha),
            f"{STATISTICS[self.statistic_name]} statistic": (
                f"{self.statistic:.4f}; random orders average {self.null.mean():.4f}"
            ),
            "neighbours": f"k = {self.k} for each of {len(self.scores):,} rows, by {graph}",
        }
        if self.omnibus:
            scaled = " on standardised columns" * (self._auto and self.metric != SUPPLIED)
            ks = ", ".join(map(str, self.omnibus.ks))
            facts["neighbours"] = f"k = {ks} for {len(self.scores):,} rows, by {graph}{scaled}"
        return facts | (self._if_rejected() if self.rejected else self._if_passed())

    def _if_rejected(self) -> dict[str, str]:
        facts = {"strongest": str(self.omnibus)} if self.omnibus else {}
        row = row_name(int(self.scores.argmin()), self._index)
        facts["lowest score"] = f"{row}, {self.scores.min():.3f}"
        facts["it means"] = "a random order of these rows would seldom give so large a statistic"
        if self._within is None and (not self.omnibus or self.omnibus.too_close):
            facts["a common cause"] = "rows sorted by class; if so, pass the labels as within="
        return facts | {"it does not say": "how much it matters; shuffling would only hide it"}

    def _if_passed(self) -> dict[str, str]:
        facts = unreachable(self.alpha, len(self.null)) or {
            "it means": "a random order of these rows could well give so large a statistic",
            "it does not say": "that the rows are IID: shuffled or weakly dependent rows pass too",
        }
        if self._auto and self.metric == "cosine":
            within = ", within=labels" * (self._within is not None)
            facts["cosine ignores size"] = f'check_iid(x, statistic="omnibus"{within}) does not'
        return facts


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
    within: Any = None,
) -> IIDResult:
    """Test whether rows that are alike sit where a random order would put them in the file.

    Give the rows `x` in their original order; `metric` is as in `neighbour_graph`. `statistic` is
    "ks", "multiscale", "cleanlab" (that library's) or "omnibus". For your own data, use the last:
    it tries every k and every scale in one exact test. With it, `k` sets only the row scores, and
    "auto" is Euclidean distance on standardised columns.

    `within` gives a label for each row. Rows then move only among the places of their own label,
    so a file is not rejected for being sorted by class.

    `neighbours` reuses a graph: an index array, nearest first, or a SciPy sparse matrix of
    distances. Its k nearest are used. It is rebuilt from `x` if it has fewer, or if `metric` is
    given. A supplied graph is valid only if its ties were broken at random, as `neighbour_graph`
    breaks them. Most searches break them by position, which makes IID data look ordered.
    """
    name, alpha = one_of(statistic, "statistic", STATISTICS), as_alpha(alpha)
    request = Request(x, neighbours, metric, permutations, seed, scale=name == "omnibus")
    k = as_k(k, request.n)
    codes = None if within is None else as_within(within, x, request.n)
    result = run_test(request, name, k, alpha, codes)
    if request.points:
        warn_of_counters(request.points, codes)
    return result


def run_test(request: Request, name: str, k: int, alpha: float, within: Ints | None) -> IIDResult:
    n, draws, detail = request.n, (request.permutations, request.seed, within), None
    if name == "omnibus":
        widest = request.graph(ks_for(n)[-1])
        values, detail = omnibus(widest, orderings(n, *draws))
        metric = request.metric
        graph = widest[:, :k].copy() if k <= widest.shape[1] else request.graph(k)
    else:
        graph, metric = request.graph(k), request.metric
        measure: Any = {
            "ks": statistics.ks,
            "cleanlab": statistics.cleanlab,
            "multiscale": partial(statistics.excess, at=statistics.scales(n)),
        }[name]
        against = partial(measure, background=_background(graph, within))
        values = over_orderings(against, graph, *draws)
        values = statistics.multiscale(values) if name == "multiscale" else values
    observed, null = float(values[0]), values[1:]
    found = (observed, p_value(observed, null), null, row_scores(graph, within), graph)
    return IIDResult(*found, metric, alpha, name, detail, within, request.auto, request.index)


def _background(neighbours: Ints, within: Ints | None) -> Floats:
    return all_pairs_cdf(len(neighbours)) if within is None else restricted_cdf(neighbours, within)
