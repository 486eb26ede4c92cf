"""What the cells of each column stand for: numbers, codes, truth values or words."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import zip_longest
from numbers import Real
from typing import Any, TextIO

import numpy as np
import pandas as pd

from .._core.notices import warn
from . import cells, doubts
from .cells import Words
from .layout import Layout, lines, unique_names
from .numbers import GAPS, MISSING, clashing_codes, decimal_marks, parse


def table(text: TextIO, layout: Layout, decimal: str | None, missing: Any) -> pd.DataFrame:
    names = unique_names(layout.header.cells)
    gaps = _gaps(missing, names)
    columns, marks = _read(text, layout, decimal, gaps)
    # A column such as 1,250 and 2,500 fits either mark, so it follows the columns that fit one.
    shown = _shown(marks)
    numbers = cache(lambda: [row.number for row in lines(text, layout.sep, layout.header.end)])

    def line(column: Words, cell: str) -> int:
        return numbers()[column.rows(cell).argmax()]

    values = {}
    for j, name in enumerate(names):
        column = columns.pop(j)
        if isinstance(column, Words):
            where = partial(line, column)
            if len(marks[j]) == 2:
                marks[j] = {_only_reading(name, column.cells, layout.sep, shown, where)}
            column = _values(name, column, marks[j], gaps[j], where)
        if column.dtype.kind in "iuf" and gaps[j]:
            hit = np.isin(column, [parse(g, ".") for g in gaps[j] if "." in decimal_marks([g])])
            column = np.where(hit, np.nan, column) if hit.any() else column
        if layout.header.cells[j] or not pd.isna(column).all():
            values[name] = column
    index = values.pop(names[0]) if layout.row_names else None
    return pd.DataFrame(values, index=index)


def _gaps(missing: Any, names: list[str]) -> list[set[str]]:
    """The user's own marks of a gap, for each column."""

    def spelled(marks: Any) -> set[str]:
        listed = list(marks) if np.iterable(marks) and not isinstance(marks, str) else [marks]
        if not all(isinstance(mark, str | Real | None) for mark in listed):
            raise ValueError(f"missing must name words or numbers, not {marks!r}.")
        return {str(mark).strip() for mark in listed if mark is not None}

    if not isinstance(missing, Mapping):
        return [spelled(missing)] * len(names)
    if unknown := [name for name in missing if name not in names]:
        raise ValueError(f"missing names {unknown[0]!r}, but the columns are {names!r:.200}.")
    return [spelled(missing.get(name)) for name in names]


def _shown(marks: dict[int, set[str]]) -> set[str]:
    return {mark for fitting in marks.values() if len(fitting) == 1 for mark in fitting}


def _read(
    text: TextIO, layout: Layout, decimal: str | None, gaps: list[set[str]]
) -> tuple[cells.Columns, dict[int, set[str]]]:
    """The columns, as Words wherever spelling may matter, and the decimal marks that fit each."""

    def fitting(j: int, distinct: Any) -> set[str]:
        distinct = set(distinct) - gaps[j] if gaps[j] else distinct
        return decimal_marks(distinct) & set(decimal or ".,")

    rows = [row.cells for row in layout.first_rows[: 2 + 10_000 // len(gaps)]]
    first = [set(c[1:]) for c in zip_longest(gaps, *rows, fillvalue="")][: len(gaps)]
    marks = {j: fitting(j, distinct) for j, distinct in enumerate(first)}
    mark = "," if _shown(marks) == {","} else "."
    # Codes repeat. Where hundreds of columns do, they are pixels or counts, with a label at an end.
    repeating = [j for j in marks if len(first[j]) <= max(len(rows) / 2, 3)]
    spelled = {*repeating[:10], *repeating[-10:], *(j for j in marks if mark not in marks[j])}
    while True:
        columns = cells.read(text, layout, mark, spelled)
        marks |= {j: fitting(j, c.cells) for j, c in columns.items() if isinstance(c, Words)}
        floats = [j for j, c in columns.items() if not isinstance(c, Words) and c.dtype.kind == "f"]
        # pandas takes 1.250 for a decimal, which needs a second look if the file has another mark.
        unsettled = {j for j in floats if len(marks[j]) == 2}
        if not unsettled or _shown(marks) | {"," if layout.sep == ";" else "."} == {mark}:
            return columns, marks
        spelled |= unsettled


def _only_reading(
    name: str, distinct: list[str], sep: str, shown: set[str], line: Callable[[str], int]
) -> str:
    # Semicolons go with decimal commas, and commas with decimal points. A mark that could be the
    # decimal one is taken for thousands only if the separator does not speak against that.
    usual = {";": ",", ",": "."}.get(sep)
    mark = next(iter(shown)) if len(shown) == 1 else None
    for cell in distinct:
        if mark:
            doubtful = usual is not None and usual != mark and usual in cell
        else:
            doubtful = "," in cell or ("." in cell and usual == ",")
        if doubtful and cell not in GAPS and len(decimal_marks([cell])) == 2:
            raise ValueError(
                f"{cell} on line {line(cell)}, in column {name!r}, could be {parse(cell, '.')} or "
                f'{parse(cell, ",")}. Pass decimal="." or decimal=",".'
            )
    return mark or "."


def _values(
    name: str, column: Words, marks: set[str], gaps: set[str], line: Callable[[str], int]
) -> np.ndarray:
    codes, distinct = column
    absent = gaps | GAPS
    if marks:
        counts = {
            c: n for c, n in zip(distinct, np.bincount(codes), strict=True) if c not in absent
        }
        if clash := clashing_codes(counts):
            warn(
                f"Column {name!r} was read as text, to keep {clash[0]!r} and {clash[1]!r} apart. "
                "If they are the same number, convert the column with .astype(float)."
            )
            gaps = absent
        elif counts or MISSING.issuperset(set(distinct) - gaps):
            (mark,) = marks
            numbers = [parse(cell, mark) if cell in counts else np.nan for cell in distinct]
            return pd.Series(numbers).to_numpy()[codes]
    else:
        sample = [distinct[code] for code in codes[:: len(codes) // 500 + 1]]
        doubts.warn_of_text_among_numbers(name, sample, distinct, gaps, line)
        for cell in sorted(doubts.SUMMARY.intersection(distinct)):
            if column.rows(cell).sum() == 1:  # else it is a label
                warn(f"Line {line(cell)} says {cell!r}. It was kept: delete it if it is not data.")
    words = np.array(distinct, dtype=object)
    for gap in {"", *gaps}:  # among words, "NA" and "None" are words
        words[words == gap] = None
    if all(word is None or word.lower() in {"true", "false"} for word in words):
        words = np.array([word and word.lower() == "true" for word in words])
    return words[codes]
