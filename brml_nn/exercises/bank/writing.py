"""Tools for writing a question: its two forms, its picture, and ways to print its numbers."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from math import isclose
from typing import Any

from numpy.random import Generator

from ...plots.settings import under_defaults
from ...plots.style import Picture, figure
from ..checking.question import PICTURE_WIDTH, Mistake, Question, as_percentage
from .kind import require

FLOAT_NOISE = 1e-9  # so that an answer at the very edge of its tolerance is within it
CODE_OR_TEX = r"`+[^`]*`+|\$[^$]*\$"
HYPHEN_AS_MINUS = r"(?<![\w)])-(?=\d)"
# A quiz draws hundreds of pictures, and matplotlib takes longer to fit margins than to draw.
MARGINS = {"left": 0.19, "right": 0.94, "bottom": 0.18, "top": 0.96}
GRID_MARGINS = {"left": 0.03, "right": 0.97, "bottom": 0.02, "top": 0.92, "hspace": 0.22}

# What to say about mistakes that several kinds of question share.
GAVE_SIGMA = "That is the bandwidth σ. The question asks for its square, σ²."
SQUARED_VARIANCE = "You squared σ². The number given is already σ², so use it as it is."
MISSING_TWO = "You left out the 2 in the kernel's exponent. The exponent is −r²/(2σ²)."
BASE_TEN = "You used the logarithm to base 10. Use the natural logarithm, ln on a calculator."
GAVE_DISTANCE = "That is the distance. The question asks for the squared distance."
UNIFORM_GAPS = (
    "You treated all gaps as equally likely. They are not: more pairs of rows have a short gap "
    "than a long one."
)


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

    @under_defaults
    def make_figure() -> Picture:
        picture = figure(alt, columns=grid, nrows=grid)
        picture.set(figwidth=PICTURE_WIDTH / 100, figheight=2.8 if grid == 1 else 3.6, dpi=200)
        picture.set_layout_engine(None)
        picture.subplots_adjust(**(MARGINS if grid == 1 else GRID_MARGINS))
        draw(*picture.axes)
        return picture

    return replace(question, figure=make_figure, alt=tidy(alt))


def pick(rng: Generator, *values: Any) -> Any:
    """One of the values, at random. Unlike `rng.choice`, this keeps the value's type."""
    return values[rng.integers(len(values))]


def as_list(values: Iterable[object], spec: str = "g") -> str:
    """The values as "1, 2 and 3". Numbers are printed with the format `spec`."""
    *rest, last = _formatted(values, spec)
    return f"{', '.join(rest)} and {last}" if rest else last


def as_sum(values: Iterable[object], spec: str = "g") -> str:
    """The values as "1 + 2 − 3". Numbers are printed with the format `spec`."""
    return " + ".join(_formatted(values, spec)).replace("+ -", "− ")


def as_point(values: Iterable[object]) -> str:
    """The values as "(1, 2)"."""
    return f"({', '.join(_formatted(values, 'g'))})"


def as_table(rows: Mapping[str, Iterable[object]], spec: str = "g") -> str:
    """A Markdown table, from each row's heading and values. Nine short columns fit on a phone."""
    header, *body = ([heading, *_formatted(values, spec)] for heading, values in rows.items())
    alignment = [":--"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, alignment, *body])


def _formatted(values: Iterable[object], spec: str) -> list[str]:
    return [value if isinstance(value, str) else format(value, spec) for value in values]


def tidy(text: str) -> str:
    """Remove the source's indents and line breaks, and print minus signs in place of hyphens."""
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        # Code and TeX match first, and are put back unchanged.
        paragraph = re.sub(
            f"({CODE_OR_TEX})|{HYPHEN_AS_MINUS}", lambda match: match[1] or "−", paragraph.strip()
        )
        is_table_or_code = paragraph.startswith(("|", "```"))
        paragraphs.append(paragraph if is_table_or_code else " ".join(paragraph.split()))
    return "\n\n".join(paragraphs)
