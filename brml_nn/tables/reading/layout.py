"""Where the table is in a file: its header, and the rows that must fit that header."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, zip_longest
from statistics import mode
from typing import NamedTuple

from ..._core.notices import warn
from .numbers import is_number, mostly_numbers

SAMPLE_LINES, SAMPLE_CELLS = 1000, 2000  # the first lines are examined, up to either limit
# Commas come last: they also occur in numbers and names when they separate nothing.
SEPARATORS = "\t;|,"


class Line(NamedTuple):
    """A row of the file, as text, with its number from 1."""

    number: int
    cells: list[str]

    @property
    def width(self) -> int:
        """The number of cells up to the last that is not empty."""
        return next((j for j in range(len(self.cells), 0, -1) if self.cells[j - 1]), 0)

    @property
    def n_filled(self) -> int:
        return len(self.cells) - self.cells.count("")


class Layout(NamedTuple):
    """The data are the lines after `header.number` that are neither blank nor `skipped`."""

    header: Line  # it has a cell for each column, named or not
    first_rows: list[Line]
    skipped: set[int]
    has_row_names: bool = False  # in the first column

    def sample_columns(self) -> list[set[str]]:
        """For each column, the distinct cells in the first rows."""
        columns = zip_longest(self.header.cells, *(r.cells for r in self.first_rows), fillvalue="")
        return [set(cells) for _, *cells in islice(columns, len(self.header.cells))]


def find_layout(lines: Iterable[Line], header: bool | None, skip: set[int] | None) -> Layout:
    """`header` and `skip` are the caller's `header` and `skip_lines`."""
    skipped = skip or set()
    top = _first_lines(lines, skipped)
    if header is False:
        names = [f"column {j + 1}" for j in range(mode(len(line.cells) for line in top))]
        return Layout(Line(top[0].number - 1, names), top, skipped)

    names_line, *rows = top[_count_titles(top, ask=skip is None) :]
    if not rows:
        raise ValueError(f"there is no row of data below line {names_line.number}.")
    has_row_names = _lacks_first_name(names_line, rows)
    if has_row_names:
        names_line = Line(names_line.number, ["", *names_line.cells])
    elif not names_line.cells[-1]:
        _warn_of_shifted_names(names_line, rows)
    if header is None and _looks_like_data(names_line, rows):
        raise ValueError(
            f"line {names_line.number} looks like the rows below it, and not like column names. "
            "Pass header=False if it is data, or header=True if those are the names."
        )
    return Layout(names_line, rows, skipped, has_row_names)


def _first_lines(lines: Iterable[Line], skip: Collection[int]) -> list[Line]:
    """The first lines that are neither blank nor to be skipped: at least 20, if there are 20."""
    top, n_cells = [], 0
    for line in lines:
        if any(line.cells) and line.number not in skip:
            top.append(line)
            n_cells += len(line.cells)
        if len(top) >= SAMPLE_LINES or (n_cells >= SAMPLE_CELLS and len(top) >= 20):
            break
    if not top:
        raise ValueError("it is empty.")
    return top


def _count_titles(top: list[Line], ask: bool) -> int:
    """How many lines stand above the header, which is the first line to span the table."""
    counts = Counter(line.n_filled for line in top)
    usual_filled = max(counts, key=lambda n_filled: (counts[n_filled], n_filled))
    usual_width = min(line.width for line in top if line.n_filled == usual_filled)

    def is_title(line: Line) -> bool:
        if is_number(next(filter(None, line.cells))):
            return False
        is_alone = line.n_filled == 1 and usual_filled > (1 if line.cells[0] else 2)
        return is_alone or len(line.cells) < usual_width or 2 * line.width < usual_filled

    n_titles = next((i for i, line in enumerate(top) if not is_title(line)), 0)
    if not n_titles:
        return 0
    last, below, *rows = top[n_titles - 1 :]
    below_is_data = _looks_like_data(below, rows)
    below_is_header = not below_is_data and _cells_above_numbers(below, rows)
    # The last title may really be a header that lacks some names.
    if last.number + 1 == below.number and not below_is_header:
        is_too_short = below_is_data and len(last.cells) < below.width
        if is_too_short or _lacks_first_name(last, [below, *rows]):
            n_titles -= 1
        elif len(last.cells) > 1:
            if ask:
                raise ValueError(
                    f"line {last.number} could be a title or the column names. Pass "
                    f"skip_lines={[line.number for line in top[:n_titles]]} if it is a title, or "
                    "skip_lines=[] if it holds the names."
                )
            n_titles -= 1
    for title in top[:n_titles]:
        if title.n_filled > 1:
            warn(f"Line {title.number} was skipped as a title, above line {top[n_titles].number}.")
    return n_titles


def _lacks_first_name(header: Line, rows: list[Line]) -> bool:
    """Whether each row starts with a name of its own, for which the header has no cell."""
    row_names = {row.cells[0] for row in rows}
    return (
        len(header.cells) > 1
        and all(header.cells)
        and all(len(row.cells) == len(header.cells) + 1 for row in rows)
        and any(row.cells[-1] for row in rows)
        and len(row_names) == len(rows)
        and (all(map(str.isdigit, row_names)) or not all(map(is_number, row_names)))
    )


def _warn_of_shifted_names(header: Line, rows: list[Line]) -> None:
    """A spreadsheet that saves a file from R pads its short header at the wrong end."""
    names = Line(header.number, header.cells[: header.width])
    if _lacks_first_name(names, [Line(row.number, row.cells[: header.width + 1]) for row in rows]):
        warn(
            f"The last column has no name on line {header.number}. If it is the first that has "
            "none, as in a file from R, every name is one place too far left: move them."
        )


def _cells_above_numbers(line: Line, rows: list[Line]) -> list[str]:
    """The cells of `line` in the columns that are mostly numbers, of the first 100 columns."""
    columns = islice(zip(line.cells, *(row.cells for row in rows[:100]), strict=False), 100)
    return [cell for cell, *below in columns if mostly_numbers(below)]


def _looks_like_data(line: Line, rows: list[Line]) -> bool:
    """Whether it has numbers above numbers or, in a table of words, words that recur below."""
    above_numbers = _cells_above_numbers(line, rows)
    if above_numbers:
        return mostly_numbers(above_numbers)
    other_rows = (row.cells for row in rows if row.cells != line.cells)
    columns = zip(line.cells, *other_rows, strict=False)
    recurs = [cell in below for cell, *below in columns if cell and len(set(below)) < len(below)]
    return 2 * sum(recurs) > len(recurs)


def data_lines(lines: Iterable[Line], layout: Layout) -> Iterator[Line]:
    """The lines that hold data. One that does not fit the header is refused."""
    header = layout.header
    n_columns, n_named = len(header.cells), header.width
    for line in lines:
        number, cells = line
        if number <= header.number or number in layout.skipped or not any(cells):
            continue
        if len(cells) < n_named or any(cells[n_columns:]):
            header_is_short = all(row.width > n_columns for row in layout.first_rows)
            odd_line = header.number if header_is_short else number
            raise ValueError(
                f"line {number} has {len(cells)} cells but the table has "
                f"{n_named - layout.has_row_names} column names: {cells!r:.80}. If line {odd_line} "
                f"is a title or a note, pass skip_lines={sorted({*layout.skipped, odd_line})}. "
                "Otherwise name every column in the header, or pass sep."
            )
        yield line


def unique_names(header: list[str]) -> list[str]:
    """The column names, each on one line. One that is absent or repeated gets its column number."""
    given = set(header)
    names: dict[str, None] = {}
    for j, name in enumerate(header):
        unique = re.sub(r"\s*\n\s*", " ", name) or f"column {j + 1}"
        while unique in names or (unique != name and unique in given):
            unique += f" ({j + 1})"
        names[unique] = None
    return list(names)
