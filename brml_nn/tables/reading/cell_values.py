"""What the cells of each column stand for: numbers, truth values or words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd

from ..._core.notices import warn
from .doubtful_lines import SUMMARY
from .numbers import (
    MISSING,
    NO_NUMBER,
    PATTERNS,
    UNIT,
    as_text,
    clashing_codes,
    could_be_choices,
    decimal_marks,
    is_number,
    marks_shown,
    parse,
    respell,
)

SAMPLE_CELLS = 200


@dataclass
class TextColumn:
    """A column that holds text. Its index is the line numbers, and an empty cell is NaN.

    Some of its cells may be numbers already.
    """

    cells: pd.Series

    @cached_property
    def factorized(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row an index into the distinct cells, or −1 if it is empty, and those cells."""
        return pd.factorize(np.asarray(self.cells))

    @cached_property
    def counts(self) -> dict[Any, int]:
        """How often each cell occurs, apart from those that stand for a missing number."""
        index, distinct = self.factorized
        counts = zip(distinct, np.bincount(index[index >= 0]).tolist(), strict=True)
        return {cell: n for cell, n in counts if cell not in NO_NUMBER}

    @cached_property
    def texts(self) -> list[str]:
        """The cells in `counts` that are text."""
        return [cell for cell in self.counts if isinstance(cell, str)]

    def half_pass(self, test: Callable[[Any], bool]) -> bool:
        """Whether at least half of the filled cells pass, in a sample of the rows."""
        sample = self.cells.array[:: len(self.cells) // SAMPLE_CELLS + 1].dropna().tolist()
        filled = [cell for cell in sample if cell not in NO_NUMBER] or list(self.counts)
        return 2 * sum(map(test, filled)) >= len(filled)

    def line_of(self, cell: str) -> int:
        return int((self.cells == cell).idxmax())

    def map(self, convert: Callable[[Any], Any]) -> pd.Series:
        """The cells converted, with NaN for each that stands for a missing number."""
        index, distinct = self.factorized
        converted = pd.Series([np.nan if cell in NO_NUMBER else convert(cell) for cell in distinct])
        return pd.Series(converted.array.take(index, allow_fill=True), self.cells.index)


def text_columns(table: pd.DataFrame) -> list:
    return [name for name, dtype in table.dtypes.items() if dtype.kind == "O"]


def type_columns(
    table: pd.DataFrame,
    missing_codes: dict[str, set[str]],
    decimal: str | None,
    sep: str | None,
    shown: set[str],
) -> None:
    """Convert the columns of text, and apply the user's codes for a missing value.

    `shown` holds the decimal marks of the numbers that are already parsed.
    """
    _apply_missing_codes(table, missing_codes)
    columns = {name: TextColumn(table[name]) for name in text_columns(table)}
    numeric = {name: column for name, column in columns.items() if column.half_pass(is_number)}
    mark = decimal or _decimal_mark(list(numeric.values()), sep, shown)
    for name, column in columns.items():
        if name in numeric:
            table[name] = _as_numbers(column, mark)
        else:
            _warn_of_doubtful_words(column)
            table[name] = _as_words(column.cells)
    # Again for the new numbers, so that -999 covers a cell that was written as -999,0.
    _apply_missing_codes(table, {name: missing_codes[name] for name in numeric})


def _apply_missing_codes(table: pd.DataFrame, missing_codes: dict[str, set[str]]) -> None:
    for name, codes in missing_codes.items():
        if codes:
            numbers = [parse(code, ".") for code in codes if "." in decimal_marks([code])]
            table[name] = table[name].mask(table[name].isin([*codes, *numbers]))


def _decimal_mark(columns: list[TextColumn], sep: str | None, shown: set[str]) -> str:
    """The file's decimal mark. Ask for it, if it is in doubt and some cell depends on it."""
    shown = shown | marks_shown([column.texts for column in columns], sep)
    usual = {";": ",", ",": "."}.get(sep or "")  # the decimal mark that goes with the separator
    if len(shown) == 1:
        (mark,) = shown
        doubtful = {usual} - {mark}  # the usual decimal mark is never assumed to mark thousands
    else:
        mark = "."
        doubtful = {","} if usual == "." and not shown else {".", ","}
    for column in columns:
        for cell in filter(doubtful.intersection, column.texts):
            fitting = decimal_marks([cell])
            if fitting - {mark}:
                with_point, with_comma = (parse(cell, m) if m in fitting else "text" for m in ".,")
                raise ValueError(
                    f"{cell} on line {column.line_of(cell)}, in column {column.cells.name!r}, "
                    f'could be {with_point} or {with_comma}. Pass decimal="." for the first, or '
                    'decimal="," for the second.'
                )
    return mark


def _as_numbers(column: TextColumn, mark: str) -> pd.Series:
    """The column as numbers. If it has to stay text, its numbers are spelled as Python's are."""
    if not column.counts:  # with no number beside it, "-" is a word
        is_empty = set(column.cells.dropna()) <= MISSING
        return pd.Series(np.nan, column.cells.index) if is_empty else column.cells
    words = list(filterfalse(PATTERNS[mark].fullmatch, column.texts))
    if words and could_be_choices(column.texts):
        return _as_words(column.cells)
    if words:
        _warn_of_word_among_numbers(column, words[0])
        return column.map(lambda cell: respell(cell, mark))
    clash = clashing_codes({as_text(cell): n for cell, n in column.counts.items()})
    if clash:
        warn(
            f"Column {column.cells.name!r} was read as text, to keep {clash[0]!r} and {clash[1]!r} "
            "apart. If they are the same number, convert the column with .astype(float)."
        )
        return column.map(as_text)
    return column.map(lambda cell: parse(cell, mark))


def _as_words(cells: pd.Series) -> pd.Series:
    """Text, or truth values. Among words, "NA" and "None" are words."""
    if pd.api.types.infer_dtype(cells) != "string":
        cells = cells.map(as_text, na_action="ignore")
    truth_values = {"true": True, "false": False}
    if all(pd.isna(word) or word.lower() in truth_values for word in cells):
        return cells.str.lower().map(truth_values)
    return cells


def _warn_of_doubtful_words(column: TextColumn) -> None:
    """Of cells that can be read as words, but were probably not meant so."""
    if column.half_pass(_is_number_with_unit):
        is_category = len(column.counts) <= min(10, len(column.cells) / 2)  # as 1st, 2nd and 3rd
        if not is_category:
            _warn_of_word_among_numbers(column, next(filterfalse(is_number, column.texts)))
    if len(column.cells) <= 10_000:  # a longer file was not laid out by hand
        for cell in filter(SUMMARY.fullmatch, column.texts):
            if column.counts[cell] == 1:  # otherwise it is a category
                line = column.line_of(cell)
                warn(f"Line {line} says {cell!r}. If it is not data, add it to skip_lines=.")


def _is_number_with_unit(cell: str | float) -> bool:
    return is_number(UNIT.sub("", str(cell)))


def _warn_of_word_among_numbers(column: TextColumn, word: str) -> None:
    hint = "" if _is_number_with_unit(word) else " If that means no value, name it in missing=."
    warn(
        f"Column {column.cells.name!r} looks numeric but was read as text, because of "
        f"{word!r:.40} on line {column.line_of(word)}.{hint}"
    )
