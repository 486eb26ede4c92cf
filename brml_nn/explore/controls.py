"""The few kinds of control that explorers use.

A slider's `named` values are those that a lesson mentions. Each is sure to be one of its stops.
"""

from collections.abc import Iterable, Sequence
from math import floor, log10
from typing import Any, TypeVar

import ipywidgets as widgets
import numpy as np

from .._core.arrays import Floats

Slider = TypeVar("Slider", bound=widgets.ValueWidget)
ROOM = {"width": "380px", "max_width": "94%", "margin": "2px 16px 2px 0"}  # two to a row


def _look(label: str) -> dict[str, Any]:
    return {"description": label, "style": {"description_width": "initial"}, "layout": ROOM}


def _naming(control: Slider, named: Iterable[float]) -> Slider:
    control.named = sorted({control.value, *named})
    return control


def int_slider(
    label: str, value: int, low: int, high: int, step: int = 1, *, named: Iterable[int] = ()
) -> widgets.IntSlider:
    return _naming(widgets.IntSlider(value, low, high, step, **_look(label)), named)


def slider(
    label: str, value: float, low: float, high: float, step: float, *, named: Iterable[float] = ()
) -> widgets.FloatSlider:
    return _naming(widgets.FloatSlider(value, min=low, max=high, step=step, **_look(label)), named)


def log_slider(
    label: str,
    value: float,
    low: float,
    high: float,
    step: float = 0.1,
    *,
    named: Iterable[float] = (),
) -> widgets.FloatLogSlider:
    """Steps of `step` decades, placed so that the reader can always get back to `value`."""
    start, named = log10(value), list(named)
    below, above = (floor(abs(log10(end) - start) / step + 1e-6) for end in (low, high))
    ends = [start - below * step, start + above * step, *map(log10, named)]
    control = widgets.FloatLogSlider(value, step=step, min=min(ends), max=max(ends), **_look(label))
    return _naming(control, named)


def choice(label: str, value: Any, options: Sequence[Any]) -> widgets.Dropdown:
    return widgets.Dropdown(value=value, options=options, **_look(label))


def switch(label: str, value: bool = False) -> widgets.Checkbox:
    return widgets.Checkbox(value, indent=False, **_look(label))


def stops(control: widgets.ValueWidget) -> list[Any]:
    """Every value that the control can be moved to, in order."""
    if isinstance(control.value, bool) and not hasattr(control, "options"):
        return [False, True]
    if hasattr(control, "options"):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    if isinstance(control, widgets.IntSlider):
        return list(range(control.min, control.max + 1, control.step))

    logarithmic = isinstance(control, widgets.FloatLogSlider)
    steps = max(round((control.max - control.min) / control.step), 1)
    places = np.linspace(control.min, control.max, steps + 1).tolist()
    named = getattr(control, "named", [])
    taken = np.log10(named) if logarithmic else np.array(named)
    free = [p for p in places if not (abs(taken - p) < control.step / 2).any()]
    return sorted([*named, *(10**p if logarithmic else round(p, 10) + 0.0 for p in free)])


def log_stops(control: widgets.FloatLogSlider) -> Floats:
    return np.array(stops(control))


def nearest_stop(control: widgets.ValueWidget, value: float) -> Any:
    scale = log10 if isinstance(control, widgets.FloatLogSlider) else float
    return min(stops(control), key=lambda stop: abs(scale(stop) - scale(value)))
