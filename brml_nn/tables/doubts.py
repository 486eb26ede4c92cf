"""What can be read from a file as it stands, but is probably not what its author meant."""

import re
from collections.abc import Callable

from .._core.notices import warn
from .numbers import GAPS, is_number

UNIT = re.compile(r"^[$€£¥] ?| ?(?:[%€°]|[°µ]?[^\W\d]{1,8}(?:/\w{1,3})?)$")
SUMMARY = {
    case(word) + colon
    for word in ("total", "totals", "grand total", "sum", "mean", "average")
    for case in (str.lower, str.upper, str.title, str.capitalize)
    for colon in ("", ":")
}


def warn_of_text_among_numbers(
    name: str, sample: list[str], cells: list[str], gaps: set[str], line: Callable[[str], int]
) -> None:
    """For a column that stayed text, given a sample of its rows and its distinct cells."""
    gaps = gaps | GAPS
    filled = [cell for cell in sample if cell not in gaps]
    numeric = {cell: is_number(UNIT.sub("", cell)) for cell in set(filled)}
    if 2 * sum(numeric[cell] for cell in filled) >= max(len(filled), 1):
        words = (f"{c!r:.40} on line {line(c)}" for c in cells if not (c in gaps or is_number(c)))
        cause = next(words, None)
        warn(
            f"Column {name!r} looks numeric but was read as text, because of "
            + (
                f"{cause}. If that marks a gap, name it in missing=."
                if cause
                else "its decimal marks."
            )
        )
