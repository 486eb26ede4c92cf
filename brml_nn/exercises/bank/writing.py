"""The two forms of a short question, and the picture that either may have."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import isclose

from ...plots.settings import under_defaults
from ...plots.style import Picture, figure
from ..checking.question import PICTURE_WIDTH, Mistake, Question, as_percentage
from .formatting import tidy
from .kind import require

FLOAT_NOISE = 1e-9  # so that an answer at the very edge of its tolerance is within it
# A quiz draws hundreds of pictures, and matplotlib takes longer to fit margins than to draw.
MARGINS = {"left": 0.19, "right": 0.94, "bottom": 0.18, "top": 0.96}
GRID_MARGINS = {"left": 0.03, "right": 0.97, "bottom": 0.02, "top": 0.92, "hspace": 0.22}


def numeric_question(
    task: str,
    answer: float,
    mistakes: Mapping[str, float],
    solution: str,
    atol: float = 0,
    rtol: float = 0,
) -> Question:
    """A question whose answer is one number.

    `mistakes` maps the feedback on each likely mistake to the number that the mistake gives. The
    answer must be exact, unless it has an absolute tolerance `atol` or a relative tolerance `rtol`.
    """

    def tolerance(value: float) -> float:
        return float(atol + rtol * abs(value) + FLOAT_NOISE)

    if atol or rtol:
        allowed = f"{atol:g}" if atol else f"{rtol:.0%}"
        task = f"{task.rstrip()} Your answer must be within {allowed} of the exact value."
    wrong = tuple(Mistake(float(x), tolerance(x), tidy(words)) for words, x in mistakes.items())
    if not any(isclose(mistake.value, 100 * answer) for mistake in wrong):
        wrong += as_percentage(float(answer), tolerance(answer))
    question = Question(tidy(task), float(answer), tolerance(answer), wrong, tidy(solution))
    require(_is_unambiguous(question))
    return question


def _is_unambiguous(question: Question) -> bool:
    """Whether all the answers are apart, and no mistake could be rounded into the right answer."""
    ranges = [(question.answer, 2 * question.tolerance)]
    ranges += [(mistake.value, mistake.tolerance) for mistake in question.mistakes]
    return all(
        abs(first - second) > first_tolerance + second_tolerance
        for (first, first_tolerance), (second, second_tolerance) in combinations(ranges, 2)
    )


def multiple_choice(task: str, answer: str, options: Mapping[str, str], solution: str) -> Question:
    """A question whose `answer` is one of the `options`.

    `options` maps each option, in the order shown, to the feedback for choosing it wrongly.
    """
    wrong = tuple(
        Mistake(index, 0, tidy(feedback))
        for index, (option, feedback) in enumerate(options.items())
        if option != answer
    )
    right = list(options).index(answer)
    return Question(tidy(task), right, 0, wrong, tidy(solution), tuple(options))


def with_picture(
    question: Question, alt: str, draw: Callable[..., object], grid: int = 1
) -> Question:
    """The question with a picture, which `alt` describes for those who cannot see it.

    When the picture is needed, `draw` is called with `grid` × `grid` axes. It should draw in greys,
    since exam papers are printed without colour.
    """
    return replace(question, figure=partial(_make_figure, alt, draw, grid), alt=tidy(alt))


@under_defaults
def _make_figure(alt: str, draw: Callable[..., object], grid: int) -> Picture:
    picture = figure(alt, columns=grid, nrows=grid)
    picture.set(figwidth=PICTURE_WIDTH / 100, figheight=2.8 if grid == 1 else 3.6, dpi=200)
    picture.set_layout_engine(None)
    picture.subplots_adjust(**(MARGINS if grid == 1 else GRID_MARGINS))
    draw(*picture.axes)
    return picture
