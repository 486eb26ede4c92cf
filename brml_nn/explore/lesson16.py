"""Lesson 16: calibration and conformal prediction."""

from functools import cache

import numpy as np

from .._core.arrays import Floats
from .._core.inputs import as_labelled
from ..beyond import tempered
from ..beyond.calibration import threshold
from ..classify.class_distances import class_distances, normalise_logs
from ..experiments import Answers, speaker_trials, ten_digits
from ..plots.reliability_diagram import ReliabilityDiagram
from ..plots.style import BLUE, GREY, INK, ORANGE, figure, label, legend_below
from .controls import choice, int_slider, log_slider, log_stops, stops
from .frame import Explorer
from .shared import cursor


def reliability() -> Explorer:
    """What σ² and a temperature do to the reliability diagram and the log loss of ten digits."""
    x_train, y_train, x_test, y_test = ten_digits()
    controls = {
        "sigma2": log_slider("σ²", 66_800, 10_000, 500_000, step=0.2, named=[10_000, 500_000]),
        "temperature": log_slider("temperature T", 1, 0.1, 20, named=[2, 13]),
    }
    blocks = list(class_distances(x_test, x_train, as_labelled(x_train, y_train)[1]))
    temperatures = log_stops(controls["temperature"])

    def log_loss(log_p: Floats) -> float:
        return -log_p[np.arange(len(y_test)), y_test].mean()

    @cache
    def posteriors_and_losses(sigma2: float) -> tuple[Floats, list[float]]:
        """The log posteriors at T = 1, and the log loss at each stop of the temperature."""
        log_p = normalise_logs(np.concatenate([block.log_joint(sigma2) for _, block in blocks]))
        return log_p, [log_loss(tempered(log_p, t)) for t in temperatures]

    picture = figure(
        "The share of test digits that are right against their confidence, beside the log "
        "loss at every temperature.",
        columns=2,
        height=3.6,
    )
    diagram, losses = ReliabilityDiagram(picture.axes[0]), picture.axes[1]
    (curve,) = losses.plot([], [], color=INK)
    losses.set(xscale="log", xlim=(0.09, 22), ylim=(0, 2.5))
    losses.set_xticks([0.1, 0.3, 1, 3, 10], ["0.1", "0.3", "1", "3", "10"])
    label(losses, "temperature T", "log loss")
    cursor_line = cursor(losses)
    legend_below(picture)

    def draw(sigma2: float, temperature: float) -> str:
        unscaled, heights = posteriors_and_losses(sigma2)
        log_p = tempered(unscaled, temperature)
        confidence = np.exp(log_p.max(axis=1))
        right = log_p.argmax(axis=1) == y_test
        diagram.show(confidence, right)
        curve.set_data(temperatures, heights)
        cursor_line.set_xdata([temperature] * 2)
        sure = confidence >= 0.99
        return (
            f"σ² = {sigma2:,.0f} and T = {temperature:.2g}. "
            f"The mean confidence is {confidence.mean():.0%}, the accuracy is {right.mean():.1%}, "
            f"and the log loss is {log_loss(log_p):.2f}. Predictions with a confidence of 99% or "
            f"more: {sure.sum():,}. Errors among them: {np.sum(sure & ~right):,}."
        )

    return Explorer(picture, controls, [*diagram.artists, curve, cursor_line], draw)


TESTED = {"old speakers": (BLUE, "o"), "new speakers": (ORANGE, "^")}


def _true_label_scores(predictions: Answers) -> Floats:
    """The nonconformity score of each row's true label."""
    return -predictions.log_posterior[np.arange(len(predictions.truth)), predictions.truth]


def promised_coverage() -> Explorer:
    """Prediction sets of vowels: their coverage and size, against the coverage promised."""
    trials = speaker_trials()
    controls = {
        "promise": int_slider("promise, %", 90, 50, 99),
        "held_out": choice("calibrated on", "spare rows", ["spare rows", "spare speakers"]),
    }
    promises = stops(controls["promise"])

    def reached(held_out: Answers, test: Answers) -> Floats:
        """The coverage in %, then the mean size, at each promise."""
        calibration_scores = _true_label_scores(held_out)
        thresholds = [threshold(calibration_scores, promise / 100) for promise in promises]
        # In a sorted array, searchsorted counts the scores that are at most each threshold.
        true_scores = np.sort(_true_label_scores(test))
        all_scores = np.sort(-test.log_posterior, axis=None)
        rows_covered = np.searchsorted(true_scores, thresholds, "right")
        labels_in_sets = np.searchsorted(all_scores, thresholds, "right")
        return np.array([100 * rows_covered, labels_in_sets]) / len(test.truth)

    means = {
        (held_out, test): np.mean([reached(t[held_out], t[test]) for t in trials], axis=0)
        for held_out in stops(controls["held_out"])
        for test in TESTED
    }

    picture = figure(
        "How often the sets hold the true vowel, and how many vowels they hold, against the "
        "coverage promised, for the training speakers and for new ones.",
        columns=2,
    )
    coverage, size = picture.axes
    coverage.plot([50, 100], [50, 100], "--", color=GREY, lw=1, label="the promise", zorder=3)
    curves = {
        test: [
            ax.plot([], [], color=colour, marker=marker, markevery=5, ms=5, label=test)[0]
            for ax in picture.axes
        ]
        for test, (colour, marker) in TESTED.items()
    }
    coverage.set(xlim=(49, 100), ylim=(0, 103))
    size.set(xlim=(49, 100), ylim=(0, 11))
    label(coverage, "coverage promised, %", "coverage reached, %")
    label(size, "coverage promised, %", "vowels in a set, of 11")
    cursor_lines = [cursor(ax) for ax in picture.axes]
    legend_below(picture)

    def draw(promise: int, held_out: str) -> str:
        words = f"Promising {promise}%, calibrated on {held_out}."
        for test, lines in curves.items():
            for line, heights in zip(lines, means[held_out, test], strict=True):
                line.set_data(promises, heights)
            covered, mean_size = means[held_out, test][:, promises.index(promise)]
            words += f" For {test}: coverage {covered:.0f}%, mean set size {mean_size:.1f}."
        for cursor_line in cursor_lines:
            cursor_line.set_xdata([promise] * 2)
        return words

    moving = [*curves["old speakers"], *curves["new speakers"], *cursor_lines]
    return Explorer(picture, controls, moving, draw)
