"""An explorer as files: a picture for each setting, and a script with the controls and captions."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ...explore.controls import stops
from ...explore.dial import SLIDERS, printed
from ...explore.frame import Explorer
from ...plots.style import pixels
from .thinning import thin

BYTES = 3_000_000  # for one explorer's pictures; twice that if it has a query to drag


@dataclass(frozen=True)
class Recording:
    """What a page needs to show the opening frame before any script has run."""

    name: str
    description: str
    caption: str
    frame: int
    size: tuple[int, int]
    thinned: bool
    gestures: frozenset[str]


def describe(control: widgets.ValueWidget, values: Sequence[Any]) -> dict[str, Any]:
    """A control with these stops, as controls.js takes it."""
    if isinstance(control, SLIDERS):
        kind, words = "slider", list(map(printed, values))
    elif isinstance(control, widgets.Checkbox):
        kind, words = "switch", ["off", "on"]
    else:
        kind = "menu"
        words = [str(item[0] if isinstance(item, tuple) else item) for item in control.options]
    return {
        "kind": kind,
        "label": control.description,
        "values": list(values) if kind == "slider" else words,
        "words": words,
        "start": values.index(control.value),
    }


def record(
    explorer: Explorer, folder: Path, frames: int, also: Sequence[Mapping[str, Any]] = ()
) -> Recording:
    """About `frames` settings at most, but all that a lesson names and those in `also`."""
    every, named = {}, []
    for name, control in explorer.controls.items():
        wanted = [*explorer.named[name], *(start[name] for start in also if name in start)]
        every[name] = stops(control)
        if isinstance(control, SLIDERS):  # one stop for each number as it is printed
            by_words = {printed(float(value)): value for value in [*every[name], *wanted]}
            by_words[printed(float(control.value))] = control.value
            every[name] = sorted(by_words.values())
        named.append([i for i, value in enumerate(every[name]) if value in wanted])

    dragged = {g[axis] for g in explorer.gestures if g["kind"] == "drag" for axis in "xy"}
    most = min(frames, BYTES // len(_webp(explorer))) * (2 if dragged else 1)
    weights = [2 if name in dragged else 1 for name in every]
    places = thin([len(values) for values in every.values()], named, weights, most)
    kept = {name: [every[name][i] for i in at] for name, at in zip(every, places, strict=True)}
    settings = [dict(zip(kept, values, strict=True)) for values in product(*kept.values())]

    recording = Recording(
        folder.name,
        explorer.figure.description,
        explorer.caption,
        settings.index(explorer.values),
        pixels(explorer.figure).size,
        len(settings) < prod(map(len, every.values())),
        frozenset(gesture["kind"] for gesture in explorer.gestures),
    )
    script: dict[str, Any] = {
        "description": recording.description,
        "controls": {name: describe(explorer.controls[name], kept[name]) for name in kept},
        "gestures": [g for g in explorer.gestures if g["kind"] in ("drag", "pick")],
        "captions": [],
    }
    for pick in script["gestures"]:
        if pick["kind"] == "pick":
            dots = dict(zip(stops(explorer.controls[pick["control"]]), pick["places"], strict=True))
            pick["places"] = [dots[value] for value in kept[pick["control"]]]

    folder.mkdir(parents=True)
    for frame, setting in enumerate(settings):
        script["captions"].append(explorer.set(**setting).caption)
        (folder / f"{frame}.webp").write_bytes(_webp(explorer))
    (folder / "recording.js").write_text(f"play({json.dumps(script)});\n", encoding="utf-8")
    return recording


def _webp(explorer: Explorer) -> bytes:
    pixels(explorer.figure).save(file := BytesIO(), "WEBP", quality=75)
    return file.getvalue()
