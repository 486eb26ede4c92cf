"""Lesson 02: the Parzen density, on a line and in a plane."""

import ipywidgets as widgets
import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Circle
from numpy.typing import ArrayLike
from scipy.special import ndtr

from .. import toy
from .._core import limits
from .._core.arrays import Floats
from .._core.distances import squared_distances
from .._core.inputs import as_points
from ..classify.parzen import kernels, parzen_log_density
from ..plots.class_map import suits_one_scale
from ..plots.pieces import set_pieces
from ..plots.style import BLUE, GREEN, GREY, INK, RED, SKY, figure, label, legend_below, literal
from .controls import log_slider, log_stops
from .frame import Explorer
from .shared import (
    STRETCHED,
    cursor,
    opening_sigma2,
    require_features,
    three_figures,
    total_variance,
    without_diagonal,
)

MOST_ROWS = 1_000  # each frame compares every two rows


def read_sample(x: ArrayLike, axis_names: list[str]) -> tuple[Floats, list[str]]:
    """The rows of `x`, which needs a column for each axis, and the columns' names if it has any."""
    sample = as_points(x, "x")
    require_features(sample, len(axis_names))
    limits.require(len(sample.values), MOST_ROWS, "rows in this picture", "Pass a random sample.")
    if not np.ptp(sample.values, axis=0).any():
        raise ValueError("x needs at least 2 different points, to set the scale of the picture.")
    series_name = getattr(x, "name", None) if sample.names is None else None
    names = sample.names if series_name is None else [series_name]
    return sample.values, [literal(name) for name in names] if names else axis_names


def bandwidth_slider(points: Floats) -> widgets.FloatLogSlider:
    """From a σ² that gives a spike on each point, to one that gives a single hump."""
    start = opening_sigma2(points)
    return log_slider("σ²", start, start / 1000, 3 * total_variance(points))


def mean_log_likelihood(r2: Floats, sigma2: float) -> float:
    """For one feature, from each point's squared distances to the centres that may score it."""
    least = r2.min(axis=1)  # log-sum-exp: the largest kernel is taken out of the sum
    mean_kernel = kernels(r2 - least[:, None], sigma2).mean(axis=1)
    log_p = np.log(mean_kernel) - least / (2 * sigma2) - np.log(2 * np.pi * sigma2) / 2
    return float(log_p.mean())


# Each kernel is drawn at these multiples of σ, so it is smooth however thin.
STEPS = np.linspace(-4, 4, 41)


def parzen_1d(x: ArrayLike | None = None) -> Explorer:
    """A Parzen density built kernel by kernel, beside its training and leave-one-out likelihoods.

    `x` is (N,): up to 1,000 values of one feature, or nothing for the sample of lesson 02.
    Returns the explorer, whose control is `sigma2`.

    >>> parzen_1d([0, 1, 3]).set(sigma2=1).caption.split(". ")[-1]
    'Mean log likelihood: -1.63 in training, -2.51 by leave-one-out.'
    """
    points, (name,) = read_sample(toy.two_humps() if x is None else x, ["$x$"])
    sample = points[:, 0]
    if x is None:
        control = log_slider("σ²", 0.1, 1e-4, 10, named=[0.001, 0.3, 5])
        ends = (-5.0, 5.0)
    else:
        control = bandwidth_slider(points)
        margin = 0.25 * np.ptp(sample)
        ends = (sample.min() - margin, sample.max() + margin)
    # With the points themselves on the grid, the curve misses no spike.
    grid = np.union1d(np.linspace(*ends, 1001), sample)
    r2_to_all = squared_distances(points, points)
    r2_to_others = without_diagonal(r2_to_all)

    def density(sigma2: float) -> Floats:
        return np.exp(parzen_log_density(grid, centres=sample, sigma2=sigma2))

    picture = figure(
        "A kernel on each point and their sum, beside the training and leave-one-out log "
        "likelihoods at every σ².",
        columns=2,
        width_ratios=[1.5, 1],
    )
    left, right = picture.axes
    (kernel_curves,) = left.plot([], [], color=SKY, lw=0.8, label="kernels ÷ N")
    (total,) = left.plot([], [], color=BLUE, lw=1.8, label="their sum")
    if x is None:
        left.plot(grid, toy.two_humps_density(grid), ":", color=GREEN, lw=2, label="true density")
    top = 2.3 * density(control.value).max()
    left.plot(sample, np.full_like(sample, -0.035 * top), "|", color=INK)
    left.set(xlim=ends, ylim=(-0.07 * top, top))
    label(left, name, "density")

    stops = log_stops(control)
    left_out = [mean_log_likelihood(r2_to_others, stop) for stop in stops]
    training = [mean_log_likelihood(r2_to_all, stop) for stop in stops]
    right.semilogx(stops, left_out, color=INK, label="leave-one-out")
    right.semilogx(stops, training, "--", color=GREY, label="training")
    right.set_ylim(max(left_out) - 2.1, max(left_out) + 2.7)
    label(right, "σ²", "mean log likelihood")
    line = cursor(right)
    legend_below(picture)

    def draw(sigma2: float) -> str:
        sigma = np.sqrt(sigma2)
        gaussian = np.exp(-(STEPS**2) / 2) / np.sqrt(2 * np.pi * sigma2)
        set_pieces(kernel_curves, sample[:, None] + sigma * STEPS, gaussian / len(sample))
        heights = density(sigma2)
        total.set_data(grid, heights)
        line.set_xdata([sigma2, sigma2])
        cut_off = "The density goes off the top of the picture. " if heights.max() > top else ""
        return (
            f"σ² = {three_figures(sigma2)}, so the bandwidth is σ = {three_figures(sigma)}. "
            f"{cut_off}"
            f"Mean log likelihood: {mean_log_likelihood(r2_to_all, sigma2):.2f} in training, "
            f"{mean_log_likelihood(r2_to_others, sigma2):.2f} by leave-one-out."
        )

    return Explorer(picture, {"sigma2": control}, [kernel_curves, total, line], draw)


CELLS_ACROSS, CELLS_UP = 200, 130


def mean_over_cells(edges: Floats, centres: Floats, sigma: float) -> Floats:
    """Entry (i, n) is the mean, between edges i and i + 1, of the Gaussian at centres[n].

    The value at a cell's middle would miss a kernel that is thinner than the cell.
    """
    area_up_to_edge = ndtr((edges[:, None] - centres) / sigma)
    return np.diff(area_up_to_edge, axis=0) / np.diff(edges)[:, None]


def parzen_2d(x: ArrayLike | None = None) -> Explorer:
    """The Parzen density of points in a plane.

    `x` is (N, 2): up to 1,000 rows of two features, or nothing for one arc of lesson 01.
    Returns the explorer, whose control is `sigma2`.

    >>> parzen_2d([[0, 0], [3, 4]]).set(sigma2=1).caption
    'σ² = 1. The radius of the circle is the bandwidth, σ = 1. The density peaks at about 0.08.'
    """
    moons, labels = toy.two_moons()
    points, names = read_sample(moons[labels == 0] if x is None else x, ["$x_1$", "$x_2$"])
    if x is None:
        control = log_slider("σ²", 0.1, 0.003, 10)
        low, high = np.array([-4.8, -2.0]), np.array([3.2, 3.2])
    else:
        control = bandwidth_slider(points)
        ranges = np.ptp(points, axis=0)
        margin = 0.25 * np.where(ranges > 0, ranges, ranges.max())
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    edges_across = np.linspace(low[0], high[0], CELLS_ACROSS + 1)
    edges_up = np.linspace(low[1], high[1], CELLS_UP + 1)
    one_scale = suits_one_scale(*(high - low))

    picture = figure("Points over a shaded map of their Parzen density.", height=3.5)
    (ax,) = picture.axes
    image = ax.imshow(
        [[0]],
        LinearSegmentedColormap.from_list("density", ["white", BLUE]),
        extent=(low[0], high[0], low[1], high[1]),
        aspect="equal" if one_scale else "auto",
        origin="lower",
        vmin=0,
        vmax=1,
        interpolation="nearest",
    )
    scale = ax.inset_axes((1.03, 0, 0.03, 1))
    picture.colorbar(image, scale, label="density, as a share of its peak")
    (dots,) = ax.plot(*points.T, "o", color=INK, ms=2.5 if len(points) < 100 else 1.2)
    circle = ax.add_artist(Circle(tuple(points[0]), 1, fill=False, color=RED, lw=1.5, zorder=3))
    label(ax, *names)

    def draw(sigma2: float) -> str:
        sigma = np.sqrt(sigma2)
        # A round kernel is a product of one Gaussian across and one up.
        across = mean_over_cells(edges_across, points[:, 0], sigma)
        up = mean_over_cells(edges_up, points[:, 1], sigma)
        density = up @ across.T / len(points)
        image.set_data(density / density.max())
        circle.set(radius=sigma)
        at_points = np.exp(parzen_log_density(points, centres=points, sigma2=sigma2))
        caption = (
            f"σ² = {three_figures(sigma2)}. "
            f"The radius of the circle is the bandwidth, σ = {three_figures(sigma)}. "
            f"The density peaks at about {max(density.max(), at_points.max()):.2g}."
        )
        return caption if one_scale else caption + STRETCHED

    return Explorer(picture, {"sigma2": control}, [image, dots, circle], draw)
