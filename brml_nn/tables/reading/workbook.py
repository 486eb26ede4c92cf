"""The cells of one sheet of an Excel workbook."""

import posixpath
from collections.abc import Iterator
from datetime import date, datetime, time
from math import nan
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile, is_zipfile

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..._core.notices import warn
from .layout import Layout, Line, data_lines
from .numbers import as_text, parse

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the first bytes of .xlsx and .xls


def is_workbook(file: Path) -> bool:
    """Not by its name alone, since many programs call their text files .xls."""
    with file.open("rb") as opened:
        start, suffix = opened.read(4), file.suffix.lower()
    web_page = suffix == ".xls" and b"<" in start  # to be refused as a workbook, not read as text
    return start in SIGNATURES or suffix in {".xlsx", ".xlsm"} or web_page


class Sheet:
    """A sheet's rows, in which each cell keeps its type. An empty cell is None."""

    sep, text = None, ""  # only a text file has these

    def __init__(self, file: Path, which: int | str) -> None:
        sheet = _open_sheet(file, which)
        self.rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        _remove_errors(self.rows)
        _warn_of_unsaved_formulas(file, sheet.name)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            for row in self.rows[top + 1 : bottom + 1]:
                if left < len(row) and any(cell is not None for cell in row):
                    row[left] = self.rows[top][left]

    def lines(self) -> Iterator[Line]:
        for number, row in enumerate(self.rows, 1):
            yield Line(number, [as_text(cell).strip() for cell in row])

    def read(self, layout: Layout, decimal: str | None) -> tuple[pd.DataFrame, set[str]]:
        """The rows of data by line number. A sheet's numbers show no decimal marks."""
        numbers = [line.number for line in data_lines(self.lines(), layout)]
        columns = zip(*(self.rows[number - 1] for number in numbers), strict=True)
        table = pd.DataFrame(dict(enumerate(map(_numbers_and_text, columns))), numbers)
        return table, set()


def _open_sheet(file: Path, which: int | str) -> CalamineSheet:
    try:
        with file.open("rb") as opened:
            book = CalamineWorkbook.from_filelike(opened)
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        if which not in [*(each.name for each in sheets), *range(len(visible))]:
            raise ValueError(f"there is no sheet {which!r} with cells. There are: {visible}.")
        name = which if isinstance(which, str) else visible[which]
        if which == 0:
            later = (book.get_sheet_by_name(each, load_merged_cells=False) for each in visible[1:])
            others = [sheet.name for sheet in later if sheet.height]
            if others:
                warn(f"Only sheet {name!r} was read. Choose it or one of {others} by name: sheet=.")
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except CalamineError:
        raise ValueError(
            "it is not an Excel workbook, or is damaged or locked. If a spreadsheet opens it, save "
            "it again as .xlsx."
        ) from None


def _remove_errors(rows: list[list[Any]]) -> None:
    """Empty each cell that holds an error, such as #DIV/0!."""
    failed = []
    for number, row in enumerate(rows, 1):
        for j, cell in enumerate(row):
            if isinstance(cell, CellError):
                row[j] = None
                if cell.value != "#N/A":  # which is how a spreadsheet writes a missing value
                    failed.append(f"{cell.value} on line {number}, in column {j + 1}")
    if failed:
        warn(f"Failed formulas were read as missing values: {len(failed):,}, first {failed[0]}.")


def _warn_of_unsaved_formulas(file: Path, sheet: str) -> None:
    """A program may write formulas without their results.

    calamine can't tell such a cell from an empty one, so we look in the .xlsx file's own XML.
    """
    if not is_zipfile(file):
        return
    with ZipFile(file) as parts:
        if "xl/workbook.xml" not in parts.namelist():
            return
        sheets = fromstring(parts.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        entry = next(each for each in sheets if each.get("name") == sheet)
        link_id = next(value for key, value in entry.items() if key.endswith("}id"))
        links = fromstring(parts.read("xl/_rels/workbook.xml.rels"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
        xml = parts.read(posixpath.join("/xl", target).lstrip("/"))
    if b"f>" not in xml:  # no formula ends here, so a long sheet need not be parsed
        return
    formulas = fromstring(xml).iterfind(".//{*}c[{*}f]")
    # The type "str" marks a saved result that is text, which may be empty.
    unsaved = [cell for cell in formulas if not cell.findtext("{*}v") and cell.get("t") != "str"]
    if unsaved:
        warn(
            f"Formulas with no saved result were read as missing values: {len(unsaved):,}, first "
            f"in cell {unsaved[0].get('r')}. Open the workbook in a spreadsheet, and save it again."
        )


def _numbers_and_text(cells: tuple[Any, ...]) -> list[Any]:
    """Whole numbers become integers. Dates, times and truth values become text."""
    if datetime in set(map(type, cells)):  # calamine gives a time of midnight as a bare date
        cells = tuple(datetime.combine(c, time()) if type(c) is date else c for c in cells)
    return [parse(c, ".") if type(c) in (int, float) else as_text(c).strip() or nan for c in cells]
