"""The kernel's time to answer each control: computing, drawing and encoding a frame."""

from statistics import median
from time import perf_counter

import numpy as np
from report import heading, ms, row

from brml_nn import explore
from brml_nn.explore.controls import stops


def positions(control):
    """Twenty moves over the control's whole range, or every option of a menu."""
    every = stops(control)
    return [every[i] for i in np.unique(np.linspace(0, len(every) - 1, 20).round().astype(int))]


def main():
    medians = {}
    for name in explore.__all__:
        explorer = getattr(explore, name)()
        for key, control in explorer.controls.items():
            times = []
            for value in positions(control):
                start = perf_counter()
                explorer.set(**{key: value})
                times.append(perf_counter() - start)
            medians[f"`{name}`, {key}"] = median(times)
            explorer.reset()
        explorer.close()
    heading("Control", "Median kernel time per move")
    row(f"The middle one of all {len(medians)}", ms(median(medians.values())))
    for name in sorted(medians, key=medians.get, reverse=True)[:3]:
        row(name, ms(medians[name]))
