"""From the cells of a file to a DataFrame."""

from collections.abc import Mapping
from numbers import Real

import numpy as np
import pandas as pd

from .cell_values import type_columns
from .doubtful_lines import ask_about_doubtful_lines
from .layout import SEPARATORS, Layout, find_layout, unique_names
from .text_file import TextFile
from .workbook import Sheet


def build_table(
    source: TextFile | Sheet,
    sep: str | None,
    header: bool | None,
    decimal: str | None,
    missing: object,
    skip: set[int] | None,
) -> pd.DataFrame:
    """The arguments are those of `read_table`, with `skip` for its `skip_lines`."""
    layout = find_layout(source.lines(), header, skip)
    if sep is None:
        _refuse_rows_in_one_cell(layout)
    if layout.has_row_names and header is None:
        _require_quoted_row_names(source, layout)
    table, marks_shown = source.read(layout, decimal)
    ask_about_doubtful_lines(table, layout, skip)

    names = unique_names(layout.header.cells)
    table.columns = pd.Index(names)
    type_columns(table, _missing_codes(missing, names), decimal, source.sep, marks_shown)
    for name, given_name in zip(names, layout.header.cells, strict=True):
        if not given_name and table[name].isna().all():
            del table[name]
    row_names = table.pop(names[0]).to_numpy() if layout.has_row_names else range(len(table))
    table.index = pd.Index(row_names)
    return table


def _refuse_rows_in_one_cell(layout: Layout) -> None:
    """A spreadsheet that opens a CSV file with the wrong separator puts each row in one cell."""
    lines = [layout.header, *layout.first_rows]
    for sep in SEPARATORS:
        if all(line.width == 1 and sep in line.cells[0] for line in lines):
            raise ValueError(
                f"each line is one cell, with {sep!r} inside it. Split the cells with your "
                f"spreadsheet's Text to Columns, or pass sep={sep!r} to keep them whole."
            )


def _require_quoted_row_names(source: TextFile | Sheet, layout: Layout) -> None:
    """R quotes its row names. Without that sign, any of the columns might be the one unnamed."""
    first_name = layout.first_rows[0].cells[0]
    if f'\n"{first_name}"{source.sep}' not in source.text:
        raise ValueError(
            f"line {layout.header.number} is one name short. If the first cell of each row is that "
            "row's name, as in a file from R, pass header=True. Otherwise add the missing name."
        )


def _missing_codes(missing: object, names: list[str]) -> dict[str, set[str]]:
    """For each column, the user's own codes for a missing value, as text."""

    def as_texts(codes: object) -> set[str]:
        listed = list(codes) if np.iterable(codes) and not isinstance(codes, str) else [codes]
        if not all(isinstance(code, str | Real | None) for code in listed):
            raise ValueError(f"missing must name words or numbers, not {codes!r}.")
        return {str(code).strip() for code in listed if code is not None}

    if not isinstance(missing, Mapping):
        return dict.fromkeys(names, as_texts(missing))
    for name in missing:
        if name not in names:
            raise ValueError(f"missing names {name!r}, but the columns are {names!r:.200}.")
    return {name: as_texts(missing.get(name)) for name in names}
