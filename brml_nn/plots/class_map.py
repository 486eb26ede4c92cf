"""Labelled points in a plane, over a map of what a classifier says there."""

import contourpy
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from .._core.arrays import Bools, Floats, Ints
from .._core.inputs import Classes, Points
from .quick_image import quick_image
from .style import INK, class_style, label, literal

MESH_DISTANCES = 1_200_000  # mesh points × training rows: what one frame can afford
LEGEND_CLASSES = 10
TINT = 0.38


def class_name(class_label: object) -> str:
    """A class as legends and captions name it."""
    return f"class {shortened(class_label, 24)}"


def shortened(text: object, most: int) -> str:
    """At most this many characters, ending in an ellipsis if any were cut."""
    words = str(text)
    return words if len(words) <= most else words[: most - 1] + "…"


def suits_one_scale(width: float, height: float) -> bool:
    """Nearness is the subject, so both axes have one scale unless that leaves a thin strip."""
    return bool(0.4 < width / height < 2.5)


class ClassMap:
    """Draws labelled points on `ax`, and shades the plane behind them by predicted class.

    `mesh` is the grid of places to classify, and `artists` are the parts that can change. Only two
    features can be shaded. With any other number the points are projected, and `mesh` is None.
    """

    def __init__(
        self, ax: Axes, train: Points, classes: Classes, title: str = "", finest: int = 140
    ) -> None:
        self.ax, self._n_classes = ax, len(classes.labels)
        self._points, names = _on_a_plane(train, classes)
        size = float(np.clip(60 / len(self._points) ** 0.5, 2, 5.5))
        self._dots: list[Line2D] = []
        for code, name in enumerate(classes.labels):
            entry = literal(class_name(name)) if code < LEGEND_CLASSES else None
            members = self._points[classes.codes == code].T
            look = class_style(code)
            look.update(label=entry, gid="points")
            self._dots += ax.plot(*members, ls="", ms=size, mec=INK, mew=0.4, **look)
        self._ring_size = size + 5
        label(ax, names[0], names[1], title)
        ax.margins(0.08)
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())

        self.artists: list[Artist] = []
        self.mesh: Floats | None = None
        if train.values.shape[1] == 2:
            self._add_mesh(finest)

    def _add_mesh(self, finest: int) -> None:
        side = int(np.clip((MESH_DISTANCES / len(self._points)) ** 0.5, 32, finest))
        extent = (*self.ax.get_xlim(), *self.ax.get_ylim())
        middles = (np.arange(side) + 0.5) / side
        self._mesh_axes = [low + (high - low) * middles for low, high in (extent[:2], extent[2:])]
        self.mesh = np.stack(np.meshgrid(*self._mesh_axes), axis=-1).reshape(-1, 2)
        self._image = quick_image(
            self.ax,
            side,
            side,
            extent=extent,
            origin="lower",
            aspect="auto",
            interpolation="bilinear",
        )
        self._image.set_gid("shade")
        if suits_one_scale(extent[1] - extent[0], extent[3] - extent[2]):
            self.ax.set_aspect("equal")
        self.artists += [self._image, *self._dots]

    def place(self, points: Floats, codes: Ints) -> None:
        """Show other points on the same map."""
        self._points = points
        for code, dots in enumerate(self._dots):
            dots.set_data(*points[codes == code].T)

    def shade(self, winners: Ints, confidence: Floats | float = 1.0) -> None:
        """Tint each mesh point with its class, fading to white as `confidence` falls to 0."""
        colours = np.array([to_rgb(class_style(c)["color"]) for c in range(self._n_classes)])
        rgb = 1 - TINT * np.reshape(confidence, (-1, 1)) * (1 - colours[winners])
        side = len(self._mesh_axes[0])
        self._image.set_data((255 * rgb).astype(np.uint8).reshape(side, side, 3))

    def line(self, name: str | None = None, style: str = "-") -> Line2D:
        """Add an empty line to fill in later. `name` is for the legend."""
        (line,) = self.ax.plot([], [], style, color=INK, lw=1.2, label=name, zorder=1.5, gid="line")
        self.artists.append(line)
        return line

    def boundary(self, scores: Floats) -> Floats:
        """The decision boundary, as x and y with nan between its pieces.

        `scores` has a row for each mesh point and a column for each class. The highest wins.
        """
        pieces = [np.empty((0, 2))]
        second, best = np.sort(scores, axis=1)[:, -2:].T
        for c in range(self._n_classes - 1):
            best_of_others = np.where(scores[:, c] == best, second, best)
            lead = scores[:, c] - best_of_others
            height = np.nan_to_num(lead).reshape(len(self._mesh_axes[0]), -1)
            across, up = self._mesh_axes
            tracer = contourpy.contour_generator(across, up, height, line_type="Separate")
            for piece in tracer.lines(0):
                pieces += [np.asarray(piece), np.full((1, 2), np.nan)]
        return np.concatenate(pieces).T

    def add_rings(self, name: str) -> None:
        """Make ready for `ring`. `name` says in the legend what a ring means."""
        (self._rings,) = self.ax.plot(
            [], [], "o", ms=self._ring_size, mfc="none", mec=INK, mew=1.1, label=name, gid="rings"
        )
        self.artists.append(self._rings)

    def ring(self, rows: Bools) -> None:
        """Draw a ring round these points, and no others."""
        self._rings.set_data(*self._points[rows].T)


def _on_a_plane(train: Points, classes: Classes) -> tuple[Floats, list[str]]:
    """Two coordinates for each row, and the names of the two axes."""
    x, d = train.values, train.values.shape[1]
    names = [literal(name) for name in train.names] if train.names else ["$x_1$", "$x_2$"]
    if d == 1:
        return np.column_stack([x, classes.codes]), [names[0], "class number"]
    if d == 2:
        return x, names
    from sklearn.utils.extmath import randomized_svd  # slow to import, and seldom wanted

    centred = x - x.mean(axis=0)
    # Exact for up to 32 features. For more it is approximate, and far quicker than a full SVD.
    _, _, directions = randomized_svd(centred, 2, n_oversamples=30, random_state=0)
    # The sign of a direction is arbitrary. Fix it, so that every machine draws the same picture.
    largest_entries = directions[[0, 1], np.abs(directions).argmax(axis=1)]
    directions *= np.sign(largest_entries)[:, None]
    return centred @ directions.T, ["direction of most spread", "second direction"]
