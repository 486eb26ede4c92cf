"""CSV and TSV files, as people save them."""

import csv
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._core import limits
from .._core.bundled_files import DATA
from .._core.inputs import one_of
from . import doubts, layout
from .numbers import decimal_marks, is_number, parse

if TYPE_CHECKING:
    import pandas as pd

PENGUINS = DATA / "penguins.csv"
SAVE_AS = 'Save it from your spreadsheet as "CSV UTF-8"'


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str = "utf-8-sig",
) -> "pd.DataFrame":
    """Every row and column of a CSV or TSV file, in order, as numbers wherever a column parses.

    The separator, the decimal mark and the header are found from the file, and title lines and
    blank lines are passed over. Where that would take a guess, the error says what to pass.
    """
    import pandas as pd  # here, so that `import brml_nn` needs only NumPy and SciPy

    file = Path(path).expanduser()
    if decimal is not None:
        one_of(decimal, "decimal", [".", ","])
    if sep is not None and not (isinstance(sep, str) and len(sep) == 1):
        raise ValueError(f"sep must be one character, not {sep!r}.")
    limits.require(file.stat().st_size, limits.FILE_BYTES, "bytes of text", "Use pandas.read_csv.")
    try:
        return pd.DataFrame(_columns(file.read_text(encoding=encoding), sep, decimal, header))
    except UnicodeError:
        raise ValueError(
            f"Cannot read {file.name}: it is not text in {encoding.removesuffix('-sig')}. "
            f'{SAVE_AS}, or pass its encoding, such as encoding="cp1252" or encoding="utf-16".'
        ) from None
    except (ValueError, LookupError, csv.Error) as error:
        raise ValueError(f"Cannot read {file.name}: {error}") from None


def _columns(
    text: str, sep: str | None, decimal: str | None, header: bool | None
) -> dict[str, Any]:
    if "\0" in text:
        raise ValueError(f'it holds zero bytes. {SAVE_AS}, or pass encoding="utf-16-le".')
    sep = sep or layout.find_separator(text)
    lines = layout.split(text, sep)
    if header is False:
        first, rows = lines[0], lines
        names = layout.Line(first.number, [f"column {j + 1}" for j in range(len(first.cells))])
    else:
        names, *rows = lines[layout.find_header(lines) :]
    if not rows:
        raise ValueError(f"there is no row of data below line {names.number}.")
    if header is None and layout.looks_like_data(names, rows):
        raise ValueError(
            f"line {names.number} holds numbers where column names are expected. Pass "
            "header=False if it is data, or header=True if those are the names."
        )
    table = layout.columns(names, rows)
    words = (row.cells[0].split() for row in rows)
    if len(table) == 1 and all(len(w) > 1 and any(map(is_number, w)) for w in words):
        raise ValueError('its cells seem to be separated by spaces. If so, pass sep=" ".')

    marks = {name: decimal_marks(cells) for name, cells in table.items()}
    if decimal:
        marks = {name: fitting & {decimal} for name, fitting in marks.items()}
    # A column such as 1,250 and 2,500 fits either mark, so it follows the columns that fit one.
    shown = {mark for fitting in marks.values() if len(fitting) == 1 for mark in fitting}
    doubts.warn_of_a_summary(rows)
    for name, cells in table.items():
        if not marks[name]:
            doubts.warn_of_text_among_numbers(name, cells, rows)
        elif len(marks[name]) == 2:
            marks[name] = {_only_reading(name, cells, rows, sep, shown)}
    return {name: _values(cells, marks[name]) for name, cells in table.items()}


def _only_reading(
    name: str, cells: list[str], rows: list[layout.Line], sep: str, shown: set[str]
) -> str:
    # Semicolons go with decimal commas, and commas with decimal points. A mark that could be the
    # decimal one is taken for thousands only if the separator does not speak against that.
    usual = {";": ",", ",": "."}.get(sep)
    mark = next(iter(shown)) if len(shown) == 1 else None
    for cell, row in zip(cells, rows, strict=True):
        if mark:
            doubtful = usual is not None and usual != mark and usual in cell
        else:
            doubtful = "," in cell or ("." in cell and usual == ",")
        if doubtful:
            raise ValueError(
                f"{cell} on line {row.number}, in column {name!r}, could be {parse(cell, '.')} or "
                f'{parse(cell, ",")}. Pass decimal="." or decimal=",".'
            )
    return mark or "."


def _values(cells: list[str], marks: set[str]) -> list[Any]:
    if marks:
        (mark,) = marks
        return [parse(cell, mark) for cell in cells]
    if {cell.lower() for cell in cells} <= {"true", "false", ""}:
        return [cell.lower() == "true" if cell else None for cell in cells]
    return [cell or None for cell in cells]  # among words, "NA" and "None" are words
