"""A sheet of an Excel workbook as CSV text, so that both are read by the same rules."""

import csv
from contextlib import closing
from datetime import datetime, time
from io import StringIO
from itertools import zip_longest
from pathlib import Path
from typing import Any
from warnings import catch_warnings
from zipfile import BadZipFile

from .._core.notices import warn


def as_text(file: Path, sheet: int | str, mark: str) -> StringIO:
    rows = _rows(file, sheet, formulas=False)
    if any(None in row for row in rows):
        for i, (row, typed) in enumerate(zip(rows, _rows(file, sheet, formulas=True), strict=True)):
            if any(value is None and cell for value, cell in zip(row, typed, strict=True)):
                warn(
                    f"Line {i + 1} has a formula with no saved result, which was read as a gap. "
                    "If it should have one, open the file in a spreadsheet and save it."
                )
                break
    columns = [_spelled(column, mark) for column in zip_longest(*rows)]
    text = StringIO(newline=None)
    csv.writer(text).writerows(zip(*columns, strict=True))
    return text


def _rows(file: Path, sheet: int | str, formulas: bool) -> list[tuple[Any, ...]]:
    from openpyxl import load_workbook

    try:
        with (
            catch_warnings(action="ignore"),  # of styles and extensions, which are not data
            closing(load_workbook(file, read_only=True, data_only=not formulas)) as book,
        ):
            names = [page.title for page in book.worksheets if page.sheet_state == "visible"]
            if sheet not in [*book.sheetnames, *range(len(names))]:
                raise ValueError(f"there is no sheet {sheet!r}. There are: {names}.")
            page = book[sheet if isinstance(sheet, str) else names[sheet]]
            page.reset_dimensions()  # some programs record them wrongly
            rows = list(page.values)
            others = [n for n in names if n != page.title and any(map(any, book[n].values))]
    except (BadZipFile, KeyError, SyntaxError):
        raise ValueError("it is not an Excel workbook, or is damaged or locked.") from None
    if sheet == 0 and others and not formulas:
        warn(f"Only sheet {page.title!r} was read. Choose it or one of {others} by name: sheet=.")
    return rows


def _spelled(column: tuple[Any, ...], mark: str) -> list[Any]:
    days = all(cell.time() == time() for cell in column if isinstance(cell, datetime))

    def spell(cell: Any) -> Any:
        if isinstance(cell, float):
            return repr(cell).replace(".", mark)
        return cell.date() if days and isinstance(cell, datetime) else cell

    return list(map(spell, column))
