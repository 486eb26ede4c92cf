"""A slider as the reader sees it: a handle, and a box that reads numbers as the lessons print them.

ipywidgets' own readout takes 148,600 for 148, and its handles have evenly spaced stops only.
"""

from collections.abc import Callable
from math import isfinite

import ipywidgets as widgets

from ..._core.reports import readable
from ...exercises.checking.question import readings
from ..controls import LAYOUT, nearest_stop, stops

SLIDERS = (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider)


def printed(value: float) -> str:
    """A slider's value as its box shows it: in full if it is short, or else to four figures."""
    if isinstance(value, int):
        return f"{value:,}"
    is_short = float(f"{value:.7g}") == value
    return f"{value:,.7g}" if is_short and 1e-4 <= abs(value) < 1e7 else readable(value)


def number(text: str, low: float, high: float) -> float:
    """What was typed in the box of a slider that runs from `low` to `high`.

    1,500 may mean 1500 or 1.5. It is 1500, unless only 1.5 is within the slider's range.

    >>> number("1,500", 0, 3), number("1,500", 0, 3000), number("0,3", 0, 3)
    (1.5, 1500.0, 0.3)
    """
    values = [value for value in readings(text) if isfinite(value)]
    if not values:
        raise ValueError(f"“{text}” is not a number like 0.25, 148,600 or 1e5.")
    in_range = [value for value in values if low <= value <= high]
    return (in_range or values)[-1]


def slider_with_box(control: widgets.ValueWidget, complain: Callable[[str], None]) -> widgets.HBox:
    """The widget to show for a slider. `complain` is called with a message about a bad entry."""
    is_integer = isinstance(control, widgets.IntSlider)
    handle = control if is_integer else _handle(control)
    handle.readout = False
    # Where every stop is named, the explorer has worked out those values and no others.
    only_stops = is_integer or set(stops(control)) <= set(getattr(control, "named", ()))
    handle.layout.width, handle.layout.flex, handle.layout.margin = "auto", "1", "2px 0"
    box = widgets.Text(
        printed(control.value),
        placeholder=control.description,
        continuous_update=False,
        layout={"width": "6.2em", "flex": "none"},
    ).add_class("brml-number")

    def show(_: object = None) -> None:
        box.value = printed(control.value)

    def read(_: object) -> None:
        if box.value == printed(control.value):
            return
        values = stops(control)
        try:
            typed = number(box.value, values[0], values[-1])
            value = {printed(stop): stop for stop in values}.get(box.value, typed)
            within = min(max(value, values[0]), values[-1])
            control.value = nearest_stop(control, within) if only_stops else within
            if printed(float(within)) != printed(float(value)):
                ends = f"{printed(values[0])} to {printed(values[-1])}"
                complain(f"{control.description} runs from {ends}.")
        except ValueError as error:
            complain(str(error))
        show()

    control.observe(show, "value")
    box.observe(read, "value")
    return widgets.HBox([handle, box], layout=LAYOUT)


def _handle(control: widgets.ValueWidget) -> widgets.IntSlider:
    """A slider that counts the control's stops. For a value between two, it rests on the nearer."""
    values = stops(control)

    def place() -> int:
        return values.index(nearest_stop(control, control.value))

    def move(_: object) -> None:
        if handle.value != place():
            control.value = values[handle.value]

    look = {"description": control.description, "style": {"description_width": "initial"}}
    handle = widgets.IntSlider(place(), 0, len(values) - 1, **look)
    handle.observe(move, "value")
    control.observe(lambda _: setattr(handle, "value", place()), "value")
    return handle
