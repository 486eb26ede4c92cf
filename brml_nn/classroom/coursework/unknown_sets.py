"""Data sets to diagnose. Each departure is made so large that the kinds can't be confused."""

import numpy as np

from ..._core.arrays import Floats

KINDS = ("iid", "drift", "step", "cycle", "repeats")
ROWS, COLUMNS, COPIES = 300, 6, 24


def draw(kind: str, rng: np.random.Generator) -> tuple[Floats, str]:
    """A data set of this kind, and what a marker should know about it."""
    x, row, detail = rng.normal(size=(ROWS, COLUMNS)), np.arange(ROWS), ""
    if kind == "drift":
        x[:, 0] += rng.uniform(14, 20) * row / ROWS
    elif kind == "step":
        first = int(rng.integers(80, 221))
        x[first:, 0] += rng.uniform(7, 9)
        detail = f"row {first} is the first after the step"
    elif kind == "cycle":
        period = int(rng.integers(60, 101))
        angle = 2 * np.pi * (row / period + rng.random())
        x[:, :2] += rng.uniform(4, 5) * np.column_stack([np.cos(angle), np.sin(angle)])
        detail = f"period {period} rows"
    elif kind == "repeats":
        copies = 3 * rng.choice(ROWS // 3, COPIES, replace=False) + 1  # never a copy of a copy
        x[copies] = x[copies - 1] + 0.05 * rng.normal(size=(COPIES, COLUMNS))
        detail = f"{COPIES} rows are near copies"
    # Rotating, centring and scaling change no neighbours, and leave no telltale column.
    x = x @ np.linalg.qr(rng.normal(size=(COLUMNS, COLUMNS))).Q
    x -= x.mean(axis=0)
    return x / x.std(), detail
