"""Rows that may not be data, such as units, totals and notes. Only the user can say, so we ask."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._core.notices import warn
from .layout import Layout, Line
from .numbers import NO_NUMBER, as_text, decimal_marks, is_number, mostly_numbers, parse

SUMMARY = re.compile(r"(?i)((grand |sub-?)?totals?|sum|mean|average|avg|median)( ?\(.*\))?:?")
SPREAD = re.compile(r"(?i)(sd|se|std|stdev|variance|min|max|count|n):?")  # only below a summary
MAX_ROWS = 5  # at either end


def ask_about_doubtful_lines(table: pd.DataFrame, layout: Layout, skip: set[int] | None) -> None:
    """Raise one error for all such rows, unless the user has answered by giving `skip_lines`."""
    _refuse_repeated_header(table, layout)
    headings = _further_headings(layout.first_rows[:200])
    if headings and headings[0].n_filled > layout.header.n_filled:
        headings[0] = layout.header  # which only groups the columns that the next line names
    lines = [(line, "a further heading") for line in headings] + list(_footer(table))
    doubts = {
        line.number: f"looks like {what}: {', '.join(filter(None, line.cells)):.60}"
        for line, what in sorted(lines)
    }
    if doubts and skip is None:
        found = "".join(f"\n  Line {number} {doubt}" for number, doubt in doubts.items())
        raise ValueError(
            f"some lines may not be data.{found}\nPass skip_lines={list(doubts)} to leave them "
            "out, or skip_lines=[] to keep them."
        )
    if skip:  # which may be the answer to another question, so these may have gone unseen
        for number, doubt in doubts.items():
            warn(f"Line {number} is not in skip_lines, but it {doubt}")


def _refuse_repeated_header(table: pd.DataFrame, layout: Layout) -> None:
    names = {j: name for j, name in enumerate(layout.header.cells) if name}
    if any(is_number(name) or table[j].dtype.kind != "O" for j, name in names.items()):
        return
    repeats = np.logical_and.reduce([table[j] == name for j, name in names.items()])
    if lines := table.index[repeats].tolist():
        raise ValueError(
            f"line {lines[0]} repeats the header. To read on past it, pass "
            f"skip_lines={sorted({*layout.skipped, *lines})}. If there is no header, pass "
            "header=False."
        )


def _further_headings(rows: list[Line]) -> list[Line]:
    """Those of the first rows that seem to describe the columns, as units or questions do."""
    for count in range(min(MAX_ROWS, len(rows) - 2), 0, -1):
        top, below = rows[:count], rows[count:]
        if any(is_number(cell) for row in top for cell in row.cells):
            continue
        columns = list(zip(*(row.cells for row in below), strict=False))
        is_qualtrics = top[-1].cells[0].startswith('{"ImportId"')
        if is_qualtrics or all(_describes(row.cells, columns) for row in top):
            return top
    return []


def _describes(row: list[str], columns: list[tuple[str, ...]]) -> bool:
    """Whether none of these words occurs below, though their columns hold numbers or categories."""
    words = [
        (cell, below) for cell, below in zip(row, columns, strict=False) if cell not in NO_NUMBER
    ]
    if any(cell in below for cell, below in words):
        return False
    if len(words) == 1:
        return mostly_numbers(words[0][1])
    return sum(mostly_numbers(below) or _holds_categories(below) for _, below in words) >= 2


def _holds_categories(column: tuple[str, ...]) -> bool:
    """Whether a new value would be a surprise: its chance is about the share of those seen once."""
    seen_once = sum(count == 1 for count in Counter(column).values())
    return 10 * (seen_once + 1) <= len(column)


def _footer(table: pd.DataFrame) -> Iterator[tuple[Line, str]]:
    """From the last row upwards, those that look like totals, other summaries or notes."""
    for i in range(len(table) - 1, 1, -1)[:MAX_ROWS]:
        line = Line(int(table.index[i]), [as_text(cell) for cell in table.iloc[i].tolist()])
        filled = [j for j, cell in enumerate(line.cells) if cell not in NO_NUMBER]
        if not filled:
            return
        first_cell, above = line.cells[filled[0]], table[filled[0]].iloc[:i]
        is_note = len(filled) == 1 and len(line.cells) > 2 and not is_number(first_cell)
        numeric = [j for j in filled[:20] if is_number(line.cells[j])]
        if is_note or _is_summary_label(first_cell, above):
            if (above == first_cell).any():
                return  # the word is one of the column's values
            yield line, "a summary or a note"
        elif 2 * sum(_ends_in_sum(table[j].array[: i + 1]) for j in numeric) > len(numeric):
            yield line, "the columns' totals"
        else:
            return


def _is_summary_label(cell: str, above: pd.Series) -> bool:
    follows_summary = any(SUMMARY.fullmatch(str(other)) for other in above.tail(MAX_ROWS - 1))
    return bool(SUMMARY.fullmatch(cell) or (follows_summary and SPREAD.fullmatch(cell)))


def _ends_in_sum(cells: Any) -> bool:
    """Whether the last cell is the sum of five or more above it, and is over twice any of them."""
    for mark in decimal_marks([cells[-1]]):
        total = parse(cells[-1], mark)
        if (2 * np.abs(_nonzero_numbers(cells[-10:-1], mark)) >= abs(total)).any():
            continue  # a quick way to rule out an ordinary row
        terms = _nonzero_numbers(cells[:-1], mark) if total else np.zeros(0)
        stands_out = len(terms) >= 5 and abs(total) > 2 * np.abs(terms).max()
        if stands_out and np.isclose(float(total), terms.sum(), rtol=1e-3, atol=0):
            return True
    return False


def _nonzero_numbers(cells: Iterable[str | float], mark: str) -> np.ndarray:
    numbers = np.array([parse(c, mark) for c in cells if mark in decimal_marks([c])], dtype=float)
    return numbers[np.isfinite(numbers) & (numbers != 0)]
