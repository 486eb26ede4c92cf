"""Every way in which three pairs of neighbours can sit in a file of six rows."""

from collections.abc import Iterator

import numpy as np

from .style import GREY, INK, RED, Picture, figure

Pairing = list[tuple[int, int]]


def each_pairing(places: list[int]) -> Iterator[Pairing]:
    if not places:
        yield []
    for partner in places[1:]:
        for rest in each_pairing([place for place in places[1:] if place != partner]):
            yield [(places[0], partner), *rest]


def pairings() -> Picture:
    """The 15 pairings of six positions, by their total gap, smallest first."""

    def total(pairing: Pairing) -> int:
        return sum(j - i for i, j in pairing)

    every = sorted(each_pairing(list(range(6))), key=total)
    totals = ", ".join(str(total(pairing)) for pairing in every)
    words = f"The {len(every)} ways to join six positions in pairs. Their gaps total {totals}."
    picture = figure(words, columns=5, nrows=3, height=3.0)
    angle = np.linspace(0, np.pi, 40)
    for ax, pairing in zip(picture.axes, every, strict=True):
        colour = RED if pairing is every[0] else GREY
        for i, j in pairing:
            radius = (j - i) / 2
            ax.plot(i + radius * (1 + np.cos(angle)), radius * np.sin(angle), color=colour)
        ax.plot(range(6), [0] * 6, "o", color=INK, ms=4)
        gaps = " + ".join(str(j - i) for i, j in pairing)
        ax.text(2.5, -0.6, f"{gaps} = {total(pairing)}", ha="center", va="top")
        ax.set(xlim=(-0.7, 5.7), ylim=(-1.7, 2.7))
        ax.set_axis_off()
    return picture
