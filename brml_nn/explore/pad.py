"""From strokes on a pad to an image like MNIST's.

A stroke is an array of points, across and down, on a pad of side 1.
"""

from collections.abc import Sequence

import numpy as np

from .._core.arrays import Floats

SIDE, BOX, PEN = 28, 20, 2.5  # in pixels: the image, the digit within it, the width of its line
MIDDLE = 14.5  # MNIST's centre of mass: the middle of pixel 14, counting from 0
CENTRES = np.stack(np.meshgrid(np.arange(SIDE), np.arange(SIDE)), axis=-1).reshape(-1, 2) + 0.5


def ink(strokes: Sequence[Floats]) -> Floats:
    """Each pixel's shade, by its distance from the nearest stroke. Strokes are in pixels here."""
    start = np.concatenate(strokes)
    step = np.concatenate([np.diff(stroke, axis=0, append=stroke[-1:]) for stroke in strokes])
    step_x, step_y = step.T
    # From the start of each segment (a column) to the centre of each pixel (a row).
    dx = CENTRES[:, [0]] - start[:, 0]
    dy = CENTRES[:, [1]] - start[:, 1]
    # How far along each segment, from 0 to 1, it comes closest to each pixel.
    along = np.clip((dx * step_x + dy * step_y) / (step_x**2 + step_y**2 + 1e-12), 0, 1)
    r2 = (dx - along * step_x) ** 2 + (dy - along * step_y) ** 2
    distance = np.sqrt(r2.min(axis=1))
    return 255 * np.clip(PEN / 2 + 0.5 - distance, 0, 1)


def digit_image(strokes: Sequence[Floats], centre: bool = True) -> Floats:
    """784 pixels. With `centre`, the drawing fills a 20-pixel box, centred by its mass."""
    if not strokes:
        return np.zeros(SIDE**2)
    if not centre:
        return ink([SIDE * stroke for stroke in strokes])
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (BOX - PEN) / max((high - low).max(), 0.01)  # a dot stays a dot
    boxed = [(stroke - (low + high) / 2) * scale + MIDDLE for stroke in strokes]
    mass = np.average(CENTRES, axis=0, weights=ink(boxed))
    return ink([stroke + MIDDLE - mass for stroke in boxed])


def _arc(x: float, y: float, across: float, down: float, start: float, end: float) -> Floats:
    """Part of an ellipse. Angles are in degrees, clockwise from three o'clock."""
    angle = np.radians(np.linspace(start, end, 25))
    return np.column_stack([x + across * np.cos(angle), y + down * np.sin(angle)])


_FIVE = [np.vstack([[[0.72, 0.2], [0.42, 0.22]], _arc(0.46, 0.63, 0.21, 0.18, -115, 150)])]
DRAWINGS = {
    "a five": _FIVE,
    "a nine": [np.vstack([_arc(0.5, 0.36, 0.17, 0.15, 340, -20), [[0.55, 0.82]]])],
    "a small five in a corner": [0.55 * stroke + [0.4, 0.02] for stroke in _FIVE],
    "a three": [
        np.vstack([_arc(0.48, 0.34, 0.18, 0.14, -150, 90), _arc(0.46, 0.64, 0.22, 0.16, -90, 150)])
    ],
    "a cat": [
        _arc(0.52, 0.37, 0.2, 0.15, 0, 360),
        np.array([[0.34, 0.3], [0.33, 0.16], [0.45, 0.23]]),
        np.array([[0.7, 0.3], [0.71, 0.16], [0.59, 0.23]]),
        np.array([[0.44, 0.36]]),
        np.array([[0.6, 0.36]]),
        _arc(0.58, 0.66, 0.07, 0.15, 0, 360),
        np.array([[0.58, 0.81], [0.54, 0.9], [0.47, 0.93]]),
    ],
}
