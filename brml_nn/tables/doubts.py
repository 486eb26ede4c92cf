"""What can be read from a file as it stands, but is probably not what its author meant."""

import re

from .._core.notices import warn
from .layout import Line
from .numbers import MISSING, is_number

UNIT = re.compile(r"^[$€£¥] ?| ?(?:[%€°]|[°µ]?[^\W\d]{1,8}(?:/\w{1,3})?)$")
SUMMARY = re.compile(r"(?:grand )?totals?:?|sum|mean|average", re.IGNORECASE)


def warn_of_text_among_numbers(name: str, cells: list[str], rows: list[Line]) -> None:
    """For a column that stayed text."""
    filled = [(cell, row) for cell, row in zip(cells, rows, strict=True) if cell not in MISSING]
    if 2 * sum(is_number(UNIT.sub("", cell)) for cell, _ in filled) >= max(len(filled), 1):
        words = (f"{c!r:.40} on line {row.number}" for c, row in filled if not is_number(c))
        cause = next(words, "its decimal marks")
        warn(f"Column {name!r} looks numeric but was read as text, because of {cause}.")


def warn_of_a_summary(rows: list[Line]) -> None:
    for number, cells in rows:
        for j, cell in enumerate(cells):
            if len(cell) < 13 and SUMMARY.fullmatch(cell):
                if sum(row.cells[j : j + 1] == [cell] for row in rows) == 1:  # else it is a label
                    warn(f"Line {number} says {cell!r}. It was kept: delete it if it is not data.")
                return
