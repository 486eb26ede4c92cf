"""The test itself, and its result."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .. import _old_pickles
from .._core.arrays import Floats, Ints
from .._core.inputs import check_choice, row_name
from .._core.reports import Report
from . import statistics
from .background import background_cdf, within_labels_cdf
from .columns import describe_outliers, warn_of_counters
from .graph import STANDARDISED, check_k
from .inputs import SUPPLIED, CheckedInputs, check_alpha, encode_within
from .omnibus import Omnibus, omnibus_statistics
from .pairs import Pairs
from .permutations import describe_p_value, orderings, p_value
from .scores import gaps_of, row_scores
from .supplied_graph import Graph

if TYPE_CHECKING:
    import pandas as pd

STATISTIC_NAMES = {
    "ks": "KS",
    "cleanlab": "cleanlab's",
    "multiscale": "multiscale",
    "omnibus": "omnibus",
}


@dataclass(frozen=True, repr=False, eq=False)
class IIDResult(Report):
    """What `check_iid` found. Print it for the result in words, or draw it with `plots.iid`.

    statistic, null: the file's test statistic, and each random order's, of shape (permutations,).
    p_value: the share of all those orders whose statistic is at least the file's.
    scores: of shape (N,), lower for a row with more unusual gaps. They are not p-values.
    neighbours, metric: the graph, of shape (N, k), and the distance that made it.
    omnibus: that test's table of z-scores, and the k and gap at which it is largest.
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
    _metric_is_auto: bool = False  # the caller left the metric to us
    _index: "pd.Index | None" = None
    _outliers: str = ""  # describes the outliers that were clipped
    _autocorrelated: bool = False

    def __setstate__(self, state: dict) -> None:
        vars(self).update(_old_pickles.iid_state(state))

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
        if self._index is None or self._index.equals(rows):
            return frame
        return frame.assign(index_label=list(self._index))

    def _title(self) -> str:
        scope = "" if self._within is None else " within labels"
        if not self.rejected:
            return f"No evidence against IID in the order of the rows{scope}"
        if self.omnibus is None:
            return f"Not IID{scope}: which rows are similar depends on where they are in the file"
        pattern = "sit close together" if self.omnibus.too_close else "avoid each other"
        return f"Not IID{scope}: similar rows {pattern} in the file"

    def _describe_graph(self) -> str:
        distance = "a supplied graph" if self.metric == SUPPLIED else f"{self.metric} distance"
        # Some stored results call the omnibus test's own metric "euclidean".
        stored_as_euclidean = self.omnibus and self._metric_is_auto and self.metric == "euclidean"
        if self.metric == STANDARDISED or stored_as_euclidean:
            distance = "euclidean distance on standardised features"
        if self.omnibus:
            ks = ", ".join(map(str, self.omnibus.ks))
            return f"k = {ks} for {len(self.scores):,} rows, by {distance}"
        return f"k = {self.k} for each of {len(self.scores):,} rows, by {distance}"

    def _facts(self) -> dict[str, str]:
        facts = {
            **describe_p_value(self.p_value, len(self.null), self.alpha),
            "test statistic": (
                f"{self.statistic:.4f} ({STATISTIC_NAMES[self.statistic_name]}); "
                f"random orders average {self.null.mean():.4f}"
            ),
            "neighbours": self._describe_graph(),
        }
        if self._outliers:
            facts["outliers clipped"] = self._outliers
        return facts | (
            self._facts_if_rejected() if self.rejected else self._facts_if_not_rejected()
        )

    def _facts_if_rejected(self) -> dict[str, str]:
        facts = {"strongest evidence": str(self.omnibus)} if self.omnibus else {}
        row = row_name(int(self.scores.argmin()), self._index)
        facts["lowest row score"] = f"{row}, {self.scores.min():.3f}"
        facts["it means"] = (
            "a random order of these rows would rarely give so large a test statistic"
        )
        if self._autocorrelated:
            facts["autocorrelation"] = "each row tends to resemble the rows just before it"
        elif self._within is None and (not self.omnibus or self.omnibus.too_close):
            facts["a common cause"] = "rows sorted by class; if so, pass the labels as within="
        return facts | {"it does not say": "how much this matters; shuffling only hides it"}

    def _facts_if_not_rejected(self) -> dict[str, str]:
        facts = {}
        if self.alpha >= 1 / (1 + len(self.null)):  # otherwise no file could have been rejected
            facts["it means"] = (
                "a random order of these rows could easily give so large a test statistic"
            )
        facts["it does not say"] = (
            "that the rows are IID: shuffled or weakly dependent rows pass too"
        )
        if self._metric_is_auto and self.metric == "cosine":
            facts["cosine ignores size"] = 'to see a change of size, pass metric="standardised"'
        return facts


def check_iid(
    x: ArrayLike | None = None,
    *,
    neighbours: Graph | None = None,
    k: int = 10,
    metric: str = "auto",
    permutations: int = 999,
    statistic: str = "omnibus",
    alpha: float = 0.05,
    seed: int | None = 0,
    within: ArrayLike | None = None,
) -> IIDResult:
    """Test whether rows that are alike sit where a random order would put them in the file.

    x: the rows, of shape (N, D), in the order in which they were collected.
    neighbours: a graph to reuse: row numbers of shape (N, k or more), nearest first, or a SciPy
        sparse (N, N) matrix of distances. It is rebuilt from `x` if it has fewer than k, or if
        `metric` is given. Its ties must have been broken at random, as by `neighbour_graph`: most
        searches break them by position, which makes IID data look ordered.
    k: neighbours a row. The omnibus test tries several, so there k sets only the row scores.
    metric: as in `neighbour_graph`, but for the omnibus test "auto" is "standardised".
    permutations: how many random orders to try. The least p-value is 1 / (1 + permutations).
    statistic: "omnibus" tries every k and every scale of gap in one exact test. The others are
        "ks" (lesson 07; `textbook.py` has it in a few lines), "multiscale" and "cleanlab".
    alpha: the significance level.
    seed: for the orders and the ties. None draws a fresh one.
    within: labels, of shape (N,). Rows then move only among the places of their own label, so a
        file is not rejected for being sorted by class.

    Returns an `IIDResult`, with `.rejected`, `.p_value` and each row's `.scores`. It prints
    in words. To ask where the file changes, see `find_change_point`.

    >>> x = np.random.default_rng(0).normal(size=(200, 2))
    >>> check_iid(x).rejected
    False
    >>> x[100:] += 1
    >>> check_iid(x).p_value
    0.001
    """
    statistic = check_choice(statistic, "statistic", STATISTIC_NAMES)
    alpha = check_alpha(alpha)
    inputs = CheckedInputs(
        x, neighbours, metric, permutations, seed, standardise=statistic == "omnibus"
    )
    k = check_k(k, inputs.n)
    labels = None if within is None else encode_within(within, x, inputs.n)
    positions = orderings(inputs.n, inputs.permutations, inputs.seed, labels)

    z_scores, autocorrelated = None, False
    if statistic == "omnibus":
        graph, omnibus_graph = inputs.graph_and_omnibus_graph(k)
        values, z_scores = omnibus_statistics(omnibus_graph, positions)
        if labels is None:
            _, autocorrelated = inputs.autocorrelation(omnibus_graph)
    else:
        graph = inputs.graph(k)
        values = _cdf_statistics(statistic, graph, _background(graph, labels), positions)
    if inputs.points:
        warn_of_counters(inputs.points, labels)

    observed, null = float(values[0]), values[1:]
    return IIDResult(
        statistic=observed,
        p_value=p_value(observed, null),
        null=null,
        scores=row_scores(graph, labels),
        neighbours=graph,
        metric=inputs.metric,
        alpha=alpha,
        statistic_name=statistic,
        omnibus=z_scores,
        _within=labels,
        _metric_is_auto=inputs.metric_is_auto,
        _index=inputs.index,
        _outliers=describe_outliers(inputs.points, inputs.metric),
        _autocorrelated=autocorrelated,
    )


def _cdf_statistics(
    name: str, graph: Ints, background: Floats, positions: Iterator[Ints]
) -> Floats:
    """Each order's value of a statistic that compares the foreground with the background."""
    counts = map(Pairs(graph).gap_counts, positions)
    if name == "multiscale":
        gaps = statistics.gap_grid(len(graph))
        excesses = [statistics.cdf(each)[gaps] - background[gaps] for each in counts]
        return statistics.multiscale(np.array(excesses))
    distance = statistics.ks if name == "ks" else statistics.cleanlab
    return np.array([distance(each, background) for each in counts])


def _background(neighbours: Ints, within: Ints | None) -> Floats:
    if within is None:
        return background_cdf(len(neighbours))
    return within_labels_cdf(neighbours, within)
