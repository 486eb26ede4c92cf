import numpy as np

from ..datasets import load_nndata
from ..exercises.flawed import MISTAKES, FlawedSolution
from ..plots.style import BLUE, GREEN, INK, ORANGE, figure, label, legend_below
from .controls import switch
from .frame import Explorer


def mistake_switches() -> Explorer:
    """What each common mistake does to the log density, and what it does to the accuracy."""
    digits = load_nndata()
    solution = FlawedSolution(digits)
    right_scores = solution.scores(solution.log_densities([]), [])
    right_accuracy = 100 * np.mean(solution.labels(right_scores, []) == digits.y_test)

    picture = figure(
        "The scores of the first test image under each class, and the test accuracy, with the "
        "correct values marked.",
        columns=2,
        height=2.4,
        width_ratios=[1.5, 1],
    )
    left, right = picture.axes
    bars = left.barh(["five", "nine"], 0, 0.6, color=[BLUE, ORANGE], ec=[BLUE, ORANGE], lw=2)
    (bar,) = right.barh([""], 0, 0.6, color=GREEN)
    marks = [
        left.vlines(
            right_scores[0], [-0.42, 0.58], [0.42, 1.42], color=INK, ls=":", label="correct value"
        ),
        right.axvline(right_accuracy, color=INK, ls=":"),
    ]
    left.set(xlim=(-11000, 300), ylim=(1.5, -0.5))
    right.set(xlim=(0, 103), ylim=(-1, 1), yticks=[])
    label(left, "log p(x | c) + log p(c)", title="Scores of the first test image")
    label(right, "per cent", title="Test accuracy")
    legend_below(picture)

    def draw(**switches: bool) -> str:
        mistakes = [name for name, on in switches.items() if on]
        log_p = solution.log_densities(mistakes)
        scores = solution.scores(log_p, mistakes)
        accuracy = np.mean(solution.labels(scores, mistakes) == digits.y_test)
        for class_bar, score in zip(bars, scores[0], strict=True):
            class_bar.set_width(score)
        bar.set_width(100 * accuracy)
        numbers = ", ".join(MISTAKES[name][0] for name in mistakes) or "none"
        return (
            f"Switches on: {numbers}. Log density of the first test image: {log_p[0, 0]:,.2f} "
            f"under the fives, {log_p[0, 1]:,.2f} under the nines. Test accuracy: {accuracy:.2%}."
        )

    controls = {name: switch(words, name == "prior") for name, words in MISTAKES.items()}
    return Explorer(picture, controls, [*bars, bar, *marks], draw)
