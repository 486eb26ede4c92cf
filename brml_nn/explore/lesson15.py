"""Lesson 15: learning a distance, and distances between texts."""

from textwrap import shorten

import numpy as np
from scipy.special import softmax

from .. import textbook
from .._core.arrays import Floats, Ints
from .._core.inputs import as_labelled
from ..beyond.learned_distance import STEPS, descend, loss_and_gradient
from ..classify.soft import class_log_posterior
from ..definitions import load_definitions, representations
from ..experiments import noisy_penguins
from ..plots.class_map import ClassMap
from ..plots.pieces import set_pieces
from ..plots.style import BLUE, GREY, INK, ORANGE, PALE, RED, figure, label, legend_below, literal
from .controls import choice, int_slider, log_slider, log_stops
from .frame import Explorer
from .shared import cursor, votes_of_rows


def stripes() -> tuple[Floats, Ints]:
    """Two classes in four noisy stripes along the first feature. The second is useless."""
    rng = np.random.default_rng(6)
    x = rng.uniform(-2, 2, (60, 2))
    noisy_first = x[:, 0] + rng.normal(0, 0.08, 60)
    stripe = np.floor(np.clip(noisy_first, -2, 1.9)).astype(np.int64)
    return x, stripe % 2


def two_variances() -> Explorer:
    """One σ² for each of two features: the posterior, and the loss at every pair of values."""
    x, y = stripes()
    controls = {
        "first": log_slider("σ₁²", 0.1, 0.001, 100, step=0.25, named=[0.01]),
        "second": log_slider("σ₂²", 0.1, 0.001, 100, step=0.25),
    }
    same, itself = y[:, None] == y, np.eye(len(y), dtype=bool)

    def loss(first: float, second: float) -> float:
        weights = 1 / np.array([first, second])
        total, _ = loss_and_gradient(weights, x, same, itself)
        return total / len(y)

    picture = figure(
        "The posterior for two classes in upright stripes, with the outline of one kernel, beside "
        "the leave-one-out loss at every pair of variances.",
        columns=2,
        height=3.8,
    )
    ax, surface = picture.axes
    plane = ClassMap(ax, *as_labelled(x, y), "The posterior", finest=80)
    (kernel,) = ax.plot([], [], color=RED, lw=1.6, label="one kernel, out to 2σ", zorder=3)
    centre = x[np.square(x).sum(axis=1).argmin()]  # the training point nearest to the middle
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])

    grid = log_stops(controls["first"])
    heights = [[loss(first, second) for first in grid] for second in grid]
    shades = surface.contourf(
        grid, grid, heights, np.arange(0, 1.1, 0.1), cmap="Greys", extend="max"
    )
    picture.colorbar(shades, ax=surface, label="loss per row")
    surface.plot(grid, grid, "--", color=RED, lw=1.2, label="one σ² for both")
    (here,) = surface.plot([], [], "*", color=RED, ms=15, mec=INK, label="the sliders")
    surface.set(xscale="log", yscale="log", xlim=(6e-4, 170), ylim=(6e-4, 170))
    for axis in (surface.xaxis, surface.yaxis):
        axis.set_ticks([0.01, 1, 100], ["0.01", "1", "100"])
    surface.minorticks_off()
    label(surface, "σ₁²", "σ₂²", "Leave-one-out loss")
    legend_below(picture)

    def draw(first: float, second: float) -> str:
        assert plane.mesh is not None
        sigma = np.sqrt([first, second])
        p = np.exp(class_log_posterior(x / sigma, plane.mesh / sigma, y, 1)[:, 1])
        plane.shade((p > 0.5).astype(np.int64), np.abs(2 * p - 1))
        kernel.set_data(*(centre + 2 * sigma * circle).T)
        here.set_data([first], [second])
        errors = textbook.leave_one_out_errors(
            textbook.squared_distances(x / sigma, x / sigma), y, 1
        )
        return (
            f"σ₁² = {first:.3g} and σ₂² = {second:.3g}. Leave-one-out misclassifies {errors} "
            f"of {len(y)} points, with a loss of {loss(first, second):.2f} per row."
        )

    return Explorer(picture, controls, [*plane.artists, kernel, here], draw)


PENALTIES = (0, 3, 30)
MIN_WEIGHT, MAX_WEIGHT = 0.01, 3000  # the ends of the weights' axis


def weights_descending() -> Explorer:
    """The weights of the penguins' 54 features after each step of the descent, and their loss."""
    x, y, x_test, y_test = noisy_penguins()

    def losses_and_errors(w: Floats) -> list[float]:
        """The leave-one-out and test log losses, then the leave-one-out and test errors."""
        z, z_test = x * np.sqrt(w), x_test * np.sqrt(w)
        left_out_r2 = textbook.squared_distances(z, z)
        np.fill_diagonal(left_out_r2, np.inf)
        test_r2 = textbook.squared_distances(z_test, z)
        losses, errors = [], []
        for r2, truth in [(left_out_r2, y), (test_r2, y_test)]:
            log_p = textbook.class_log_posterior(r2, y, 1)
            losses.append(-log_p[np.arange(len(truth)), truth].mean())
            errors.append(np.sum(log_p.argmax(axis=1) != truth))
        return losses + errors

    paths, results = {}, {}
    for penalty in PENALTIES:
        path = descend(x, y, np.arange(len(y)), penalty)
        # If the descent stops early, the weights stay where they are for the remaining steps.
        steps_taken = np.minimum(np.arange(STEPS + 1), len(path) - 1)
        paths[penalty] = path[steps_taken]
        results[penalty] = np.array([losses_and_errors(w) for w in path])[steps_taken]
    highest_loss = max(result[:, :2].max() for result in results.values())

    picture = figure(
        "The weights of four real features and fifty noise features, beside the leave-one-out "
        "loss and the test loss at each step of the descent.",
        columns=2,
    )
    ax, progress = picture.axes
    features = np.arange(1, x.shape[1] + 1)
    kinds = [(slice(4), BLUE, "real feature"), (slice(4, None), GREY, "noise")]
    bars = [
        ax.plot([], [], color=colour, lw=2.6, solid_capstyle="butt", label=name)[0]
        for _, colour, name in kinds
    ]
    ax.set(yscale="log", xlim=(0, 55), ylim=(MIN_WEIGHT, MAX_WEIGHT))
    ax.set_yticks([0.01, 0.1, 1, 10, 100, 1000], ["0.01", "0.1", "1", "10", "100", "1000"])
    ax.minorticks_off()
    label(ax, "feature", "weight, 1/σ²")
    curves = [
        progress.plot([], [], dashes, color=colour, label=name)[0]
        for dashes, colour, name in [("--", GREY, "leave-one-out"), ("-", ORANGE, "test set")]
    ]
    progress.set(xlim=(0, STEPS), ylim=(-0.03, 1.05 * highest_loss))
    label(progress, "step", "log loss")
    cursor_line = cursor(progress)
    legend_below(picture)

    def draw(step: int, penalty: int) -> str:
        w = paths[penalty][step]
        for bar, (part, _, _) in zip(bars, kinds, strict=True):
            tops = w[part].clip(MIN_WEIGHT, MAX_WEIGHT)
            set_pieces(bar, features[part, None], [(MIN_WEIGHT, top) for top in tops])
        for curve, losses in zip(curves, results[penalty][:, :2].T, strict=True):
            curve.set_data(range(STEPS + 1), losses)
        cursor_line.set_xdata([step] * 2)
        loss, test_loss, errors, test_errors = results[penalty][step]
        noise_share = w[4:].sum() / w.sum()
        return (
            f"Step {step}, with λ = {penalty}. The noise has {noise_share:.0%} of the weight. "
            f"Leave-one-out: {errors:.0f} misclassified, log loss {loss:z.2f}. "
            f"Test set: {test_errors:.0f} misclassified, log loss {test_loss:.2f}."
        )

    controls = {
        "step": int_slider("step", 10, 0, STEPS),
        "penalty": choice("penalty λ", 3, PENALTIES),
    }
    return Explorer(picture, controls, [*bars, *curves, cursor_line], draw)


N_SHOWN = 5  # definitions
MAX_LETTERS = 46  # in a line


def nearest_definitions(*words: str) -> Explorer:
    """A definition's nearest ones under each representation, and their vote on its category.

    Pass any of `definitions.load_definitions().words` to put them in the menu, or nothing.

    >>> nearest_definitions("lake trout").values["word"]
    'lake trout'
    """
    known = load_definitions()
    words = words or ("lake trout", "compass", "cougar")
    if missing := [word for word in words if word not in known.words]:
        raise ValueError(
            f"{missing[0]!r} is not among the 800 words. "
            "definitions.load_definitions().words lists them."
        )
    rows = {word: known.words.tolist().index(word) for word in words}
    distances = {
        # Rounded, so that equal distances stay equal on any machine.
        (word, name): textbook.squared_distances(x[[row]], x)[0].round(9)
        for name, x in representations(known).items()
        for word, row in rows.items()
    }
    categories, codes = np.unique(known.categories, return_inverse=True)

    picture = figure(
        "The five definitions nearest to a chosen one, beside each category's share of the k "
        "votes and of the soft posterior.",
        columns=2,
        height=3.3,
        width_ratios=[1.25, 1],
    )
    listing, vote = picture.axes
    listing.set(xlim=(0, 1), ylim=(N_SHOWN - 0.5, -0.5))
    listing.set_axis_off()
    label(listing, title="Nearest first; a full grey bar is one vote")
    shading = listing.barh(range(N_SHOWN), 1, 0.94, color=PALE)
    lines = [listing.text(0.01, i, "", va="center", size=10, color=INK) for i in range(N_SHOWN)]
    places = np.arange(len(categories))
    hard = vote.barh(places - 0.2, 0, 0.4, color=ORANGE, label="share of the k votes")
    soft = vote.barh(places + 0.2, 0, 0.4, color=BLUE, label="soft posterior")
    vote.set_yticks(places, categories)
    vote.set(xlim=(0, 1), ylim=(len(places) - 0.5, -0.5))
    label(vote, "share", title="The vote")
    legend_below(picture)

    def draw(word: str, representation: str, k: int, sigma2: float) -> str:
        row = rows[word]
        r2 = distances[word, representation].copy()
        r2[row] = np.inf
        order = np.argsort(r2, kind="stable")
        votes = votes_of_rows(r2, k)
        for line, shade, n in zip(lines, shading, order, strict=False):
            heading = f"{known.categories[n]}, r² = {r2[n]:.3g}: {known.words[n]}"
            both = heading, str(known.texts[n])
            shortened = [shorten(text, MAX_LETTERS, placeholder="…") for text in both]
            line.set_text(literal("\n".join(shortened)))
            shade.set_width(votes[n])
        posterior = np.bincount(codes, softmax(-r2 / (2 * sigma2)))
        for bars, shares in [(hard, np.bincount(codes, votes) / k), (soft, posterior)]:
            for bar, share in zip(bars, shares, strict=True):
                bar.set_width(share)
        prediction = textbook.k_nearest_vote(r2, known.categories, k)
        about_ties = ""
        kth = order[k - 1]
        if votes[kth] < 1:
            about_ties = (
                f" ({np.sum(r2 == r2[kth])} rows tie at r² = {r2[kth]:.3g}, "
                f"and each gets {votes[kth]:.2g} of a vote)"
            )
        return (
            f"“{known.texts[row]}” ({known.categories[row]}). With {representation}, k = {k} "
            f"predicts {prediction}{about_ties}. At σ² = {sigma2:.3g} the soft classifier predicts "
            f"{categories[posterior.argmax()]}, with a posterior of {posterior.max():.0%}."
        )

    controls = {
        "word": choice("definition of", words[0], list(rows)),
        "representation": choice("as", "embeddings", ["word counts", "unit length", "embeddings"]),
        "k": int_slider("k", 3, 1, N_SHOWN),
        "sigma2": log_slider("σ²", 0.05, 0.01, 1, step=0.25, named=[0.01, 0.02, 0.1, 1]),
    }
    return Explorer(picture, controls, [*shading, *lines, *hard, *soft], draw)
