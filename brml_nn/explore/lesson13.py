"""Lesson 13: validation when the rows come in groups."""

import numpy as np
from matplotlib.colors import ListedColormap

from .._core.inputs import as_labelled
from .._core.neighbours import nearest
from ..classify.sigma2_search import LeaveOneOut
from ..plots.style import BLUE, GREY, PALE, figure, label, legend_below
from ..tables import VOWELS, read_table, standardise
from .controls import choice, int_slider, log_slider, log_stops
from .frame import Explorer
from .shared import cursor, misclassified_at


def leave_out_a_speaker() -> Explorer:
    """σ² on the vowels' two error curves: with a row left out, and with its speaker left out."""
    table = read_table(VOWELS)
    train, classes = as_labelled(standardise(table.filter(like="x")), table["vowel"])
    speaker = table["speaker"].to_numpy()
    # The first leaves out a row and no others. The second leaves out the row's whole speaker.
    leave_outs = [LeaveOneOut(train.values, classes, out) for out in (0, speaker)]
    control = log_slider("σ²", 0.01, 0.001, 10, named=[0.5])
    stops = log_stops(control)
    sweeps = {loo: loo.sweep(stops) for loo in leave_outs}

    picture = figure(
        "The error against σ² with a row left out and with its speaker left out, beside the error "
        "on each of the 15 speakers.",
        columns=2,
    )
    curves, by_speaker = picture.axes
    styles = [("a row left out", GREY, "--", -0.2), ("its speaker left out", BLUE, "-", 0.2)]
    bars = []
    for sweep, (name, colour, dashes, shift) in zip(sweeps.values(), styles, strict=True):
        errors = 100 * sweep.wrong.mean(axis=1)
        curves.semilogx(stops, errors, dashes, color=colour, label=name)
        bars.append(by_speaker.bar(np.unique(speaker) + shift, 0, 0.4, color=colour))
    curves.set_ylim(0, 65)
    by_speaker.set(ylim=(0, 100), xticks=range(0, 15, 2))
    label(curves, "σ²", "error rate, %", "All speakers")
    label(by_speaker, "speaker", "error rate, %", "Each speaker")
    line = cursor(curves)
    legend_below(picture)

    def draw(sigma2: float) -> str:
        wrong = [misclassified_at(sigma2, loo, sweep) for loo, sweep in sweeps.items()]
        rates = [np.bincount(speaker, errors) / np.bincount(speaker) for errors in wrong]
        for row, shares in zip(bars, rates, strict=True):
            for bar, share in zip(row, shares, strict=True):
                bar.set_height(100 * share)
        line.set_xdata([sigma2] * 2)
        return (
            f"σ² = {sigma2:.3g}. Misclassified: {wrong[0].mean():.1%} with a row left out, "
            f"{wrong[1].mean():.1%} with its speaker left out. "
            f"The error rate on a new speaker ranges from {rates[1].min():.0%} "
            f"to {rates[1].max():.0%}."
        )

    return Explorer(picture, {"sigma2": control}, [line, *bars[0], *bars[1]], draw)


FOLDS, SPEAKERS = 5, 15
ROLES = {"not used": PALE, "training": BLUE, "test": "#F5A65B"}


def folds_on_the_file() -> Explorer:
    """The four kinds of folds that `evaluate` makes, drawn on the vowels."""
    from ..tables.splits import make_splits  # loads scikit-learn, which is slow

    table = read_table(VOWELS)
    x = standardise(table.filter(like="x")).to_numpy()
    speaker, vowel = table["speaker"].to_numpy(), table["vowel"].to_numpy()
    rows = np.arange(len(x))
    keys = {"shuffled": rows, "blocks": rows, "groups": speaker, "forward": rows}
    splits = {way: make_splits(way, key, rows, vowel, FOLDS, 0).folds for way, key in keys.items()}

    picture = figure(
        "The 990 rows, a line for each speaker, marked as training or test.", height=3.1
    )
    (ax,) = picture.axes
    colours = ListedColormap(list(ROLES.values()))
    cells = ax.imshow(speaker.reshape(SPEAKERS, -1), colours, vmin=0, vmax=2, aspect="auto")
    cells.set_interpolation("nearest")
    dividers = ax.hlines(np.arange(SPEAKERS) + 0.5, *ax.get_xlim(), color="white", lw=1.5)
    for role, colour in ROLES.items():
        ax.plot([], [], "s", color=colour, ms=9, label=role)
    ax.set_yticks(range(0, SPEAKERS, 2))
    label(ax, "each speaker's rows, in the file's order", "speaker")
    legend_below(picture)

    def draw(way: str, fold: int) -> str:
        train, test = splits[way][fold - 1].train, splits[way][fold - 1].test
        roles = np.zeros(len(x))
        roles[train], roles[test] = 1, 2
        cells.set_data(roles.reshape(SPEAKERS, -1))
        neighbour = train[nearest(x[test], x[train], 1)[0][:, 0]]
        same_speaker = np.mean(speaker[neighbour] == speaker[test])
        accuracy = np.mean(vowel[neighbour] == vowel[test])
        return (
            f"“{way}”, fold {fold} of {FOLDS}: {len(test)} test rows. The nearest training row is "
            f"from the same speaker for {same_speaker:.0%} of them, and 1-NN gets {accuracy:.0%} "
            "right."
        )

    controls = {
        "way": choice("folds", "shuffled", list(splits)),
        "fold": int_slider("fold", 1, 1, FOLDS),
    }
    return Explorer(picture, controls, [cells, dividers], draw)
