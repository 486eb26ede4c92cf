"""The few kinds of control that explorers use."""

from collections.abc import Sequence
from math import floor, log10
from typing import Any

import ipywidgets as widgets
import numpy as np

from .._core.arrays import Floats


def _look(label: str, width: str = "380px") -> dict[str, Any]:
    style = {"description_width": "initial"}
    return {"description": label, "style": style, "layout": widgets.Layout(width=width)}


def int_slider(label: str, value: int, low: int, high: int, step: int = 1) -> widgets.IntSlider:
    return widgets.IntSlider(value, low, high, step, **_look(label))


def slider(label: str, value: float, low: float, high: float, step: float) -> widgets.FloatSlider:
    return widgets.FloatSlider(value, min=low, max=high, step=step, **_look(label))


def log_slider(
    label: str, value: float, low: float, high: float, step: float = 0.1
) -> widgets.FloatLogSlider:
    """Steps of `step` decades, placed so that the reader can always get back to `value`."""
    start = log10(value)
    below, above = (floor(abs(log10(end) - start) / step + 1e-6) for end in (low, high))
    ends = {"min": start - below * step, "max": start + above * step}
    return widgets.FloatLogSlider(value, step=step, readout_format=".3g", **ends, **_look(label))


def log_stops(control: widgets.FloatLogSlider) -> Floats:
    """Every value that the slider can be dragged to."""
    steps = round((control.max - control.min) / control.step)
    return np.logspace(control.min, control.max, steps + 1)


def choice(label: str, value: Any, options: Sequence[Any]) -> widgets.Dropdown:
    return widgets.Dropdown(value=value, options=options, **_look(label))


def switch(label: str, value: bool = False) -> widgets.Checkbox:
    return widgets.Checkbox(value, indent=False, **_look(label))
