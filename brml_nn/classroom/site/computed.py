"""The data of the explorers that have too many states to record.

The browser computes these. Each has a function of the same name in static/maps.js or
static/pad.js, and a test compares that function's pictures and captions with the explorer's.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import toy
from ...datasets import load_mnist
from ...explore import lesson00, lesson03, pad
from ...plots import class_map, digit_grid
from ...plots.style import COLOURS

StoreFile = Callable[[bytes], object]  # stores a file, and returns a reference to it


def _constants(module: object, *names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names}


def _moons(_: StoreFile) -> dict[str, Any]:
    points, labels = toy.two_moons()
    style = {"COLOURS": COLOURS, "HALO_AREA": lesson03.HALO_AREA}
    return {"points": points.tolist(), "labels": labels.tolist(), **style}


def _outliers(_: StoreFile) -> dict[str, Any]:
    cases = {
        name: {"points": points.tolist(), "labels": labels.tolist()}
        for name, (points, labels) in lesson03.prepared().items()
    }
    sizes = _constants(lesson03, "LARGEST_K", "REACH", "STILL", "MESH")
    return {"cases": cases, "COLOURS": COLOURS, "TINT": class_map.TINT, **sizes}


def _digits(store_file: StoreFile) -> dict[str, Any]:
    x, labels = load_mnist()
    images = x.astype(np.uint8)
    row_of = {image.tobytes(): n for n, image in enumerate(images)}
    pair = lesson00.training(lesson00.PAIR)[0].astype(np.uint8)
    return {
        "images": store_file(images.tobytes()),
        "labels": labels.tolist(),
        "pair": [row_of[image.tobytes()] for image in pair],
        "cases": {name: [s.tolist() for s in strokes] for name, strokes in pad.DRAWINGS.items()},
        "INKS": lesson00.INKS.tolist(),
        **_constants(lesson00, "PAIR", "ROWS", "COLUMNS"),
        **_constants(pad, "SIDE", "BOX", "PEN", "MIDDLE"),
        **_constants(digit_grid, "GAP", "CAPTION", "FAINT"),
    }


COMPUTED: dict[str, Callable[[StoreFile], dict[str, Any]]] = {
    "query_voters": _moons,
    "query_weights": _moons,
    "one_outlier": _outliers,
    "draw_digit": _digits,
}
