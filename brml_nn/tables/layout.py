"""Finding the table in a text file: its separator, its header and its rows."""

import csv
import re
from collections import Counter
from io import StringIO
from typing import NamedTuple

from .._core.notices import warn
from .numbers import MISSING, is_number

# Commas come last: they also occur in numbers and names when they separate nothing.
SEPARATORS = "\t;|,"


class Line(NamedTuple):
    number: int
    cells: list[str]


def find_separator(text: str) -> str:
    """The one that cuts most lines into equally many cells."""
    sample = text[:100_000]

    def agreeing(sep: str) -> int:
        widths = Counter(map(len, csv.reader(StringIO(sample), delimiter=sep)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(SEPARATORS, key=agreeing)
    return best if agreeing(best) > 1 else ","


def split(text: str, sep: str) -> list[Line]:
    """The lines that are not blank, with their cells trimmed."""
    reader = csv.reader(StringIO(text), delimiter=sep, skipinitialspace=True, strict=True)
    lines, start = [], 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                lines.append(Line(start, cells))
            a_rows_worth = max(len(cells) - 1, 1)
            if reader.line_num > start and any(cell.count(sep) >= a_rows_worth for cell in cells):
                warn(
                    f"Quotation marks join lines {start} to {reader.line_num} into one row. If "
                    "those are separate rows, delete the marks."
                )
            start = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {start} has a quotation mark out of place ({error}).") from None
    if not lines:
        raise ValueError("it is empty.")
    return lines


def _width(cells: list[str]) -> int:
    return max(i for i, cell in enumerate(cells) if cell) + 1


def find_header(lines: list[Line]) -> int:
    """How many lines of titles stand above the header, which is the first to span the table."""
    filled = Counter(sum(map(bool, line.cells)) for line in lines)
    usual = max(filled, key=lambda count: (filled[count], count))
    spans = min(_width(line.cells) for line in lines if sum(map(bool, line.cells)) == usual)

    def is_title(cells: list[str]) -> bool:
        words = [cell for cell in cells if cell]
        alone = len(words) == 1 and (usual > 2 or (usual == 2 and bool(cells[0])))
        return not is_number(words[0]) and (
            alone or len(cells) < spans or 2 * _width(cells) < usual
        )

    i = next((i for i, line in enumerate(lines) if not is_title(line.cells)), 0)
    names, above_numbers = lines[i].cells, _above_numbers(lines[i], lines[i + 1 :])
    if i and looks_like_data(lines[i], lines[i + 1 :]):
        return i - 1  # a header with few names, and no title after all
    for number, cells in lines[:i]:
        if sum(map(bool, cells)) > 1 or (len(cells) == len(names) and not above_numbers):
            warn(f"Line {number} was passed over as a title. The header is line {lines[i].number}.")
    return i


def _above_numbers(header: Line, rows: list[Line]) -> list[str]:
    """The header's cells in the columns that are mostly numbers."""
    below = zip(header.cells, *(row.cells for row in rows[:100]), strict=False)
    return [
        name
        for name, *cells in below
        if 2 * sum(map(is_number, cells)) >= max(sum(cell not in MISSING for cell in cells), 1)
    ]


def looks_like_data(header: Line, rows: list[Line]) -> bool:
    names = _above_numbers(header, rows)
    return 2 * sum(map(is_number, names)) >= max(sum(name not in MISSING for name in names), 1)


def columns(header: Line, rows: list[Line]) -> dict[str, list[str]]:
    """Each column's cells under a name of its own. Only those with no name and no cell are left."""
    width = _width(header.cells)
    for number, cells in rows:
        if len(cells) < width or _width(cells) > len(header.cells):
            raise ValueError(
                f"line {number} has {len(cells)} cells but line {header.number} has {width}: "
                f"{cells!r:.80}. Delete it if it is a note, name every column in the header, "
                "or pass sep."
            )
        if cells == header.cells and not any(map(is_number, cells)):
            raise ValueError(
                f"line {number} repeats the header. Delete it, or split the file there."
            )
    table: dict[str, list[str]] = {}
    for j, name in enumerate(header.cells):
        cells = [row.cells[j] if j < len(row.cells) else "" for row in rows]
        if name or any(cells):
            unique = re.sub(r"\s*\n\s*", " ", name) or f"column {j + 1}"
            while unique in table or (unique != name and unique in header.cells):
                unique += f" ({j + 1})"
            table[unique] = cells
    return table
