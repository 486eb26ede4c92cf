"""A question as plain data, and the one rule by which a typed answer is read and judged."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING, Any

from .feedback import Feedback

if TYPE_CHECKING:
    from ...plots.style import Picture

NUMERAL = r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"
TYPED = re.compile(rf"({NUMERAL})(?: */ *({NUMERAL}))? *(%?)", re.ASCII)
THOUSANDS = re.compile(r"(?<=\d)(?<!^0),(?=\d{3}(?!\d))")
SPACED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:\s\d{3})+(?:[.,]\d+)?")
DASHES = re.compile("[−–—‐‑]")  # word processors and phones put these for a minus sign

UNREADABLE = "Type one number, such as 0.6, 3/5 or 60%."
UNKNOWN = "That is not the right value, and it does not match any common mistake."
PERCENTAGE = "That is 100 times too large. Did you give a percentage?"
PICTURE_WIDTH = 340  # CSS pixels. Labels are then 14 pixels high, and still 10 at a width of 250
FEWER_GREYS = [round(grey / 3) * 3 for grey in range(256)]  # these make a smaller PNG


@dataclass(frozen=True)
class Mistake:
    """A likely wrong answer, and what to say to it, in plain text."""

    value: float
    tolerance: float
    words: str


@dataclass(frozen=True)
class Question:
    """`task` and `solution` are Markdown, with inline TeX between dollar signs.

    An answer is right if it is at most `tolerance` from `answer`. If there are `options`, which
    are plain text, then `answer` and the mistakes' values are places among them, counted from 0.
    `figure` draws the picture that `alt` describes.

    >>> half = Question("Halve 1.", 0.5, 0.01, (Mistake(2, 0, "You doubled it."),), "1/2 = 0.5")
    >>> half.judge("50%"), half.judge("2")
    (Correct., Not yet. You doubled it.)
    """

    task: str
    answer: float
    tolerance: float
    mistakes: tuple[Mistake, ...]
    solution: str
    options: tuple[str, ...] = ()
    figure: "Callable[[], Picture] | None" = field(default=None, compare=False)
    alt: str = ""
    otherwise: str = UNKNOWN

    def judge(self, typed: str) -> Feedback:
        """The feedback on what a learner typed, or on the place of the option that they chose."""
        values = readings(typed)
        if not values:
            return Feedback("Not yet.", UNREADABLE)
        if any(abs(x - self.answer) <= self.tolerance for x in values):
            return Feedback("Correct.", "", passed=True)
        for mistake in self.mistakes:
            if any(abs(x - mistake.value) <= mistake.tolerance for x in values):
                return Feedback("Not yet.", mistake.words)
        return Feedback("Not yet.", self.otherwise)

    def png(self) -> bytes | None:
        """The picture, if there is one, in greys. Show it `PICTURE_WIDTH` wide, or narrower."""
        if self.figure is None:
            return None
        from ...plots.style import pixels  # here, so that checking an answer needs only NumPy

        picture, png = self.figure(), BytesIO()
        picture.canvas.draw()
        pixels(picture).convert("L").point(FEWER_GREYS).save(png, "PNG")
        return png.getvalue()

    def data(self) -> dict[str, Any]:
        """Every field but `figure`, fit for JSON, with the task and the solution as HTML."""
        fields = {name: value for name, value in asdict(self).items() if name != "figure"}
        return fields | {"task": html(self.task), "solution": html(self.solution)}


def readings(typed: str) -> list[float]:
    """The numbers that this text may mean. A comma may be a decimal point or group thousands.

    >>> [readings(typed) for typed in ["0,6", "3/5", "60 %", "4,545", "2 + 2"]]
    [[0.6], [0.6], [0.6], [4.545, 4545.0], []]
    >>> [readings(typed) for typed in ["30 635", "–1.5", "1 2"]]
    [[30635.0], [-1.5], []]
    """
    text = DASHES.sub("-", typed.strip().lower())
    if SPACED_THOUSANDS.fullmatch(text):
        text = "".join(text.split()).replace(",", ".")
    values = []
    for spelling in dict.fromkeys([text.replace(",", "."), THOUSANDS.sub("", text)]):
        if match := TYPED.fullmatch(spelling):
            numerator, denominator = float(match[1]), float(match[2] or 1)
            if denominator != 0:
                values.append(numerator / denominator / (100 if match[3] else 1))
    return values


def as_percentage(answer: float, tolerance: float) -> tuple[Mistake, ...]:
    """The mistake of 12.2 for 0.122, which any answer between 0 and 1 invites."""
    return (Mistake(100 * answer, 100 * tolerance, PERCENTAGE),) if 0 < answer < 1 else ()


def escape_markdown(text: str) -> str:
    """Plain text, with a backslash before each character that Markdown could read as markup."""
    return re.sub(r"[\\`*_$<>\[\]^~&@|]", r"\\\g<0>", text)


@cache  # a quiz writes each text into several files
def html(markdown: str) -> str:
    r"""A task or a solution as HTML, with its TeX between \( and \)."""
    import mistune  # here, so that checking an answer needs only NumPy

    return str(mistune.markdown(markdown, plugins=("math", "table")))
