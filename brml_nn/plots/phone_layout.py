"""Any figure of the course, laid out again for a phone.

Its text keeps its size in points while the figure narrows, so the panels must go one above
another, and long lines of words must wrap. Lengths here are in pixels, unless they say otherwise.
"""

from collections.abc import Sequence
from itertools import pairwise
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from .settings import under_defaults
from .style import LEGEND_LOOK, Picture

DPI = 200
# These lengths are in inches.
WIDTH = 4.4  # shown 328 CSS pixels wide, a font of 10 points is then 10.4 of those pixels
TALLEST = 8.5  # fills a phone's screen
UNDER_SLIDERS = 6.0  # the tallest picture that leaves room on the screen for its sliders
MARGIN = 0.08
SHORTEST_PANEL, TALLEST_PANEL = 1.35, 3.0
COLOUR_BAR = 0.12

CHART_HEIGHT = 0.65  # as a fraction of a map's height, when there is too little room for both
POINTS = 10  # the smallest font


@under_defaults
def narrow(picture: Picture, tallest: float = TALLEST) -> None:
    """Change `picture` in place, to be 4.4 inches wide and at most about `tallest` high."""
    picture.set_dpi(DPI)
    picture.draw_without_rendering()
    picture.set_layout_engine("none")
    rows = _rows(picture)
    relative_widths = {ax: _tight_box(ax).width for row in rows for ax in row}
    heights = [min(max(ax.bbox.height for ax in row), TALLEST_PANEL * DPI) for row in rows]

    for text in picture.findobj(Text):
        text.set_fontsize(max(text.get_fontsize(), POINTS))
    for first, *_ in rows:
        if first.axison and len(first.get_shared_y_axes().get_siblings(first)) > 1:
            first.tick_params(labelleft=True)
    picture.set_figwidth(WIDTH)
    legends = [_rewrapped_legend(legend, picture) for legend in list(picture.legends)]
    words = {text: text.get_text() for ax in relative_widths for text in _headings(ax)}
    for _ in range(4):  # a panel's size sets its ticks and wrapping, which in turn set its size
        _stack(picture, rows, relative_widths, heights, legends, tallest)
        for ax in relative_widths:
            _wrap_headings(ax, words)
            _separate_labels(ax)
    _stack(picture, rows, relative_widths, heights, legends, tallest)


def _is_colour_bar(ax: Axes) -> bool:
    return ax.get_label() == "<colorbar>"


def _headings(ax: Axes) -> list[Text]:
    return [ax.title, ax.xaxis.label, ax.yaxis.label]


def _tight_box(ax: Axes) -> Bbox:
    """The panel with all its words, but for the length of its title and its axes' labels."""
    box = ax.get_tightbbox(for_layout_only=True)
    assert box is not None
    return box


def _rows(picture: Picture) -> list[list[Axes]]:
    """The panels in their order, as many to a row as fit. A colour bar stays by its panel."""
    bars = list(filter(_is_colour_bar, picture.axes))
    panels = [ax for ax in picture.axes if ax not in bars and ax.get_visible()]
    rows: list[list[Axes]] = []
    room = 0.0
    for ax in panels:
        alike = [other for other in panels if abs(other.bbox.width - ax.bbox.width) < 2]
        need = max(_tight_box(other).width for other in alike)  # so that they stay alike
        if need > room:
            rows.append([])
            room = WIDTH * DPI
        rows[-1].append(ax)
        room -= need
    for bar in bars:
        owner = min(panels, key=lambda ax: abs(bar.bbox.x0 - ax.bbox.x1))
        row = next(row for row in rows if owner in row)
        row.insert(row.index(owner) + 1, bar)
        bar.set_box_aspect(None)
    return rows


def _rewrapped_legend(legend: Legend, picture: Picture) -> Legend:
    """The same entries, in as many columns as fit."""
    handles = [handle for handle in legend.legend_handles if handle]
    names = [text.get_text() for text in legend.get_texts()]
    for columns in range(len(names), 0, -1):
        legend.remove()
        legend = picture.legend(
            handles, names, loc="lower center", ncols=columns, borderaxespad=0, **LEGEND_LOOK
        )
        if legend.get_window_extent().width <= WIDTH * DPI:
            break
    return legend


def _stack(
    picture: Picture,
    rows: Sequence[Sequence[Axes]],
    relative_widths: dict[Axes, float],
    heights: Sequence[float],
    legends: Sequence[Legend],
    tallest: float,
) -> None:
    """Place the panels around the words that they now have, and give the figure its height."""
    margin = MARGIN * DPI
    # The room that each panel's words take: to its left, below, to its right and above.
    edges = {
        ax: np.abs(np.subtract(_tight_box(ax).extents, ax.bbox.extents)) for ax in relative_widths
    }
    below, above = ([max(edges[ax][side] for ax in row) for row in rows] for side in (1, 3))
    widths: dict[Axes, float] = {}
    for row in rows:
        bars = {ax: COLOUR_BAR * DPI for ax in row if _is_colour_bar(ax)}
        free = WIDTH * DPI - margin - sum(bars.values())
        free -= sum(margin + edges[ax][0] + edges[ax][2] for ax in row)
        total = sum(relative_widths[ax] for ax in row if ax not in bars)
        widths |= {ax: free * relative_widths[ax] / total for ax in row} | bars

    # A panel of fixed shape needs no more height than its width allows. Then the tallest give way,
    # and charts before maps, which would lose width too.
    height_factors = np.array(
        [CHART_HEIGHT if row[0].get_aspect() == "auto" else 1 for row in rows]
    )
    wanted = np.minimum(heights, [max(_height_at(ax, widths[ax]) for ax in row) for row in rows])
    bottom = margin / 2 + sum(legend.get_window_extent().height for legend in legends)
    around = bottom + sum(below) + sum(above) + margin * (2 * len(rows) - 1)
    cap = TALLEST_PANEL * DPI
    while cap > SHORTEST_PANEL * DPI and around + wanted.sum() > tallest * DPI:
        cap -= 2
        wanted = np.minimum(wanted, np.maximum(height_factors * cap, SHORTEST_PANEL * DPI))
    picture.set_figheight(np.ceil(around + wanted.sum()) / DPI)

    for i in reversed(range(len(rows))):
        left, bottom = margin, bottom + below[i]
        for ax in rows[i]:
            box = Bbox.from_bounds(left + edges[ax][0], bottom, widths[ax], wanted[i])
            ax.set_position(box.transformed(picture.transFigure.inverted()))
            ax.set_anchor("C")
            ax.apply_aspect()
            left = box.x1 + edges[ax][2] + margin
        bottom += wanted[i] + above[i] + 2 * margin


def _height_at(ax: Axes, width: float) -> float:
    aspect = ax.get_aspect()
    return np.inf if aspect == "auto" else width * float(aspect) * ax.get_data_ratio()


def _wrap_headings(ax: Axes, words: dict[Text, str]) -> None:
    """Wrap the title and the axes' labels to the panel."""
    slot = ax.get_position(original=True).transformed(ax.figure.transFigure)
    middle = (slot.x0 + slot.x1) / 2
    across = min(slot.width + 0.4 * DPI, 2 * min(middle, WIDTH * DPI - middle) - MARGIN * DPI)
    for text, room in zip(_headings(ax), [across, across, slot.height + 0.1 * DPI], strict=True):
        unwrapped = words[text]
        text.set_text(unwrapped)
        upright, letters = text is ax.yaxis.label, len(unwrapped)
        while letters > 8 and text.get_window_extent().size[int(upright)] > room:
            letters -= 1
            text.set_text(_wrapped(unwrapped, letters))


def _separate_labels(ax: Axes) -> None:
    """Where labels collide, break those within the panel, and thin or tilt those of its ticks."""
    if any(a.overlaps(b) for a, b in pairwise(text.get_window_extent() for text in ax.texts)):
        for text in ax.texts:
            text.set_text(_wrapped(text.get_text(), 1 + len(text.get_text()) // 2))

    for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
        low, high = sorted(axis.get_view_interval())
        ticks = dict(zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False))
        ticks = {at: text for at, text in ticks.items() if low <= at <= high and text.get_text()}
        boxes = [text.get_window_extent().padded(1) for text in ticks.values()]
        tilted = any(text.get_rotation() for text in ticks.values())
        if tilted or not any(a.overlaps(b) for a, b in pairwise(boxes)):
            continue
        names = [text.get_text() for text in ticks.values()]
        if not any(name.replace(" ", "").isalpha() for name in names):
            axis.set_ticks(list(ticks)[::2], names[::2])
        elif axis is ax.xaxis:
            axis.set_tick_params(labelrotation=45)


def _wrapped(words: str, letters: int) -> str:
    """Lines of at most so many letters. Maths, between dollars, is never broken."""
    parts = words.replace("\n", " ").split("$")
    parts[1::2] = [maths.replace(" ", "\0") for maths in parts[1::2]]
    lines = fill("$".join(parts), letters, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")
