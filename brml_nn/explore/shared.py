"""What several explorers have in common."""

from math import ceil, floor, log10

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from .. import toy
from .._core import limits
from .._core.arrays import Bools, Floats, Ints
from .._core.inputs import Classes, Points, as_labelled
from .._core.neighbours import nearest
from .._core.reports import readable
from ..classify.class_distances import class_distances, normalise_logs
from ..classify.sigma2_search import LeaveOneOut, Sweep
from ..plots.class_map import ClassMap
from ..plots.style import BLUE, COLOURS, ORANGE, RED
from .controls import log_slider, slider
from .frame.gestures import Drag

MOST_ROWS = 10_000
STRETCHED = (
    " The axes have different scales, so the circle looks stretched: distances depend most on the "
    "feature with the wider range."
)


def labelled_or_moons(x: ArrayLike | None, labels: ArrayLike | None) -> tuple[Points, Classes]:
    """The caller's rows and labels, checked. With neither, the two arcs of the lessons."""
    if x is None and labels is None:
        x, labels = toy.two_moons()
    elif x is None or labels is None:
        raise ValueError("Give both x and labels, or neither.")
    train, classes = as_labelled(x, labels)
    limits.require(len(train.values), MOST_ROWS, "rows in an explorer", "Pass a random sample.")
    return train, classes


def require_features(points: Points, wanted: int) -> None:
    found = points.values.shape[1]
    if found != wanted:
        example = "x[:, 0] or table['mass']" if wanted == 1 else "x[:, :2] or table[['a', 'b']]"
        raise ValueError(
            f"This picture needs {wanted} column{'s' * (wanted > 1)}, one for each feature, not "
            f"{found}. Pass something like {example}."
        )


def require_a_colour_each(classes: Classes) -> None:
    advice = "Pass the rows of a few classes, and check that the labels are not a feature."
    limits.require(len(classes.labels), len(COLOURS), "classes in this picture", advice)


def total_variance(points: Floats) -> float:
    """The features' variances added up, or 1 if every row is the same."""
    return float(points.var(axis=0).sum()) or 1.0


def opening_sigma2(points: Floats) -> float:
    """A σ² that shows the shape of these points: Scott's rule, rounded down to a power of ten."""
    n, d = points.shape
    scott = total_variance(points) / d * n ** (-2 / (d + 4))
    return 10.0 ** floor(log10(scott))


def sigma2_slider(points: Floats) -> widgets.FloatLogSlider:
    """From a σ² at which the nearest point decides, to one at which all points weigh alike."""
    start = opening_sigma2(points)
    _, r2_to_neighbour = nearest(points, points, 1, exclude=0)
    typical_r2 = float(np.median(r2_to_neighbour)) or start  # it is 0 if most rows are duplicates
    lowest = min(start / 1000, typical_r2 / 100)
    return log_slider("σ²", start, lowest, 30 * total_variance(points))


def three_figures(value: float) -> str:
    """As in 0.316 or 12,600."""
    return readable(float(f"{value:.3g}"))


def misclassified_at(sigma2: float, loo: LeaveOneOut, at_stops: Sweep) -> Bools:
    """The rows misclassified when left out. Only a typed σ², between the stops, needs new work."""
    is_stop = np.isclose(at_stops.grid, sigma2, rtol=1e-9, atol=0)
    return at_stops.wrong[is_stop][0] if is_stop.any() else loo.sweep(np.array([sigma2])).wrong[0]


def without_diagonal(square: Floats) -> Floats:
    """Each row without its own entry, so (N, N) becomes (N, N − 1)."""
    n = len(square)
    return square[~np.eye(n, dtype=bool)].reshape(n, n - 1)


def votes_of_rows(r2: Floats, k: int) -> Floats:
    """Each row's vote in kNN, from 0 to 1. Rows at the k-th distance share the votes left."""
    kth = np.sort(r2)[k - 1]
    nearer, tied = r2 < kth, r2 == kth
    return nearer + tied * (k - nearer.sum()) / tied.sum()


def digit_colours(labels: Ints) -> list[str]:
    """Fives in blue and nines in orange."""
    return [BLUE if label == 5 else ORANGE for label in labels]


def cursor(ax: Axes) -> Line2D:
    """A vertical line that marks the slider's place on a curve."""
    return ax.axvline(ax.get_xlim()[0], color=RED, lw=1.4)


def _sliders_over(ax: Axes) -> list[widgets.FloatSlider]:
    """A query's two sliders on any map. They cover it in round steps, and open at its middle."""
    sliders = []
    for name, (low, high) in [("query x₁", ax.get_xlim()), ("query x₂", ax.get_ylim())]:
        finest = (high - low) / 100
        power = 10.0 ** floor(log10(finest))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= finest)
        first, last = ceil(low / step), floor(high / step)
        middle = (first + last) // 2
        sliders.append(slider(name, middle * step, first * step, last * step, step))
    return sliders


class Query:
    """A star on a map, moved by dragging or by two sliders, whose controls are x1 and x2."""

    def __init__(self, ax: Axes, start_on_moons: tuple[float, float] | None) -> None:
        if start_on_moons:
            x1, x2 = start_on_moons
            sliders = [  # lesson 01 sends the query to (−0.9, 0.7)
                slider("query x₁", x1, -4.0, 4.0, 0.1, named=[-0.9]),
                slider("query x₂", x2, -3.0, 2.5, 0.1, named=[0.7]),
            ]
        else:
            sliders = _sliders_over(ax)
        (self.star,) = ax.plot([], [], "*", color=RED, ms=14, mec="white", mew=0.6, label="query")
        self.star.set(gid="query", clip_on=False)  # so that it shows in full at the map's edge
        self.controls = dict(zip(["x1", "x2"], sliders, strict=True))
        self.drag = Drag(ax, "x1", "x2")
        self._decimals = [max(0, -floor(log10(control.step))) for control in sliders]

    def move(self, x1: float, x2: float) -> str:
        """Put the star there. Returns its place in words, to the precision of the sliders."""
        self.star.set_data([x1], [x2])
        across, up = self._decimals
        return f"Query ({x1:z.{across}f}, {x2:z.{up}f})"


class PosteriorShading:
    """Paints the soft classifier on a map, from distances that are computed once."""

    def __init__(self, plane: ClassMap, train: Points, classes: Classes) -> None:
        self._plane = plane
        self._line = plane.line("decision boundary")
        self.measure(train, classes)

    def measure(self, train: Points, classes: Classes) -> None:
        """Compute the distances from the map's mesh to these training rows."""
        mesh = self._plane.mesh
        assert mesh is not None
        self.blocks = [block for _, block in class_distances(mesh, train.values, classes)]

    def paint(self, sigma2: float, priors: Floats | None = None) -> Floats:
        """Shade the map and draw the decision boundary. Returns the posteriors on the mesh."""
        log_joint = np.concatenate([block.log_joint(sigma2, priors) for block in self.blocks])
        posterior = np.exp(normalise_logs(log_joint))
        ranked = np.sort(posterior, axis=1)
        lead_over_second = ranked[:, -1] - ranked[:, -2]
        self._plane.shade(log_joint.argmax(axis=1), lead_over_second)
        self._line.set_data(*self._plane.boundary(log_joint))
        return posterior
