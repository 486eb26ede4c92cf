"""A column's cells as numbers or as words, however they were typed."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._core.arrays import Floats, Ints
from .reading.numbers import NO_NUMBER, decimal_marks, parse

FEW_VALUES = 10  # a column with no more different values than this may well be a category
BOOLEANS = {"True": 1, "TRUE": 1, "true": 1, "False": 0, "FALSE": 0, "false": 0}
SHORT_WORDS = {"m", "f", "y", "n", "no", "ok"}
NUMBER_WITH_UNIT = re.compile(
    r"(?P<sign>[-+−]?)(?P<before>[A-Z]{0,2}\$|[€£¥₹])? ?"
    r"(?P<digits>[-+−]?[.,]?\d[\d.,'’ ]*?) ?(?P<after>[%$€£¥₹°]|°?[^\W\d]{1,4})?"
)


class NumberFormat(NamedTuple):
    """How a column of text writes its numbers. For `58,7 %` the unit is "%" and the decimal ","."""

    unit: str
    decimal: str


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf" or column.infer_objects().dtype.kind in "biuf"


def as_numbers(column: pd.Series, number_format: NumberFormat | None = None) -> Floats:
    """The cells as floats, with NaN for any that is not a finite number. Durations are seconds."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    elif not is_numeric(column):
        codes, distinct = _factorize(column)
        cells = [_read_cell(cell, number_format) for cell in distinct]
        column = pd.to_numeric(pd.Series([*cells, None], dtype=object), errors="coerce").iloc[codes]
    x = column.to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(x), x, np.nan)


def _read_cell(cell: object, number_format: NumberFormat | None) -> object:
    if not isinstance(cell, str):
        return cell
    if number_format is None:
        return BOOLEANS.get(cell, tidy_text(cell))
    number, unit = split_unit(cell)
    fits = unit in ("", number_format.unit) and number_format.decimal in decimal_marks([number])
    return parse(number, number_format.decimal) if fits else None


def split_unit(cell: str) -> tuple[str, str]:
    """`-$1,200` gives ("-1,200", "$"). Text that is not a number gives ("", "")."""
    match = NUMBER_WITH_UNIT.fullmatch(tidy_text(cell))
    if match is None:
        return "", ""
    return match["sign"] + match["digits"], (match["before"] or "") + (match["after"] or "")


def find_number_format(column: pd.Series) -> NumberFormat | None:
    """The format of a column of numbers with one unit, or with commas. None for any other."""
    parts = [split_unit(cell) for cell in _factorize(column)[1] if isinstance(cell, str)]
    units = Counter(unit for number, unit in parts if number)
    if not units:
        return None
    unit, count = units.most_common(1)[0]
    numbers = [number for number, its_unit in parts if number and its_unit in ("", unit)]
    has_commas = any("," in number for number in numbers)
    could_be_codes = count <= FEW_VALUES and (unit == "" or unit.isalpha())  # 1a, 2a or 1,3
    if could_be_codes or len(numbers) < 0.95 * units.total() or not (unit or has_commas):
        return None

    marks = decimal_marks(numbers)
    if len(marks) == 2 and unit not in ("$", "£", "¥", "₹"):  # these go with a decimal point
        for number in numbers:
            if "," in number or ("." in number and unit == "€"):
                raise ValueError(
                    f"{number} in column {column.name!r} could be {parse(number, '.')} or "
                    f"{parse(number, ',')}. Convert the column to numbers, or pass "
                    f"drop=[{column.name!r}]."
                )
    return NumberFormat(unit, "." if "." in marks else ",") if marks else None


def unread_cells(column: pd.Series, numbers: Floats) -> pd.Series:
    """As text, the cells that are NaN in `numbers`, although they are not blank, "NA" or so."""
    cells = column[column.notna().to_numpy() & np.isnan(numbers)]
    text = cells.astype(object).map(tidy_text).astype(object)
    return text[~text.isin(NO_NUMBER)]


def as_words(column: pd.Series, as_written: bool = False) -> np.ndarray:
    """Text that is equal for cells that mean the same. A missing value is ""."""
    codes, distinct = _factorize(column)
    words = [_normalise(cell, as_written) for cell in distinct]
    return np.array([*words, ""], dtype=object)[codes]


def as_group_codes(column: pd.Series) -> Ints:
    """A number from 0 for each row's value. A row whose value is missing is a group by itself."""
    if not is_numeric(column):
        words = as_words(column)
        column = pd.Series(words).mask((words == "") | column.isin(NO_NUMBER).to_numpy())
    codes = pd.factorize(column, sort=True)[0]
    missing = codes < 0
    codes[missing] = codes.max() + 1 + np.arange(missing.sum())
    return codes.astype(np.int64)


def _factorize(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    try:
        return pd.factorize(column)
    except TypeError:
        cell = next(cell for cell in column if not pd.api.types.is_hashable(cell))
        raise ValueError(
            f"Column {column.name!r} holds a {type(cell).__name__} in a cell: {cell!r:.40}. Give "
            f"each cell one number or one word, or pass drop=[{column.name!r}]."
        ) from None


def tidy_text(cell: object) -> str:
    """A cell's text, without spare spaces or a full stop after a word."""
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        cell = int(cell)  # one missing value in a column turns every 1 into 1.0
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    return text.removesuffix(".") if text[-3:-1].isalpha() else text


def _normalise(cell: object, keep_case: bool) -> str:
    return tidy_text(cell) if keep_case else tidy_text(cell).casefold()


def merged_spellings(column: pd.Series, as_written: bool = False) -> dict[str, str]:
    """From each rarer spelling of a word to its commonest. Refuses to guess if case may matter."""
    spellings: dict[str, list[str]] = {}
    cells, counts = np.unique([c for c in column if isinstance(c, str)], return_counts=True)
    for cell in cells[np.argsort(-counts, kind="stable")].tolist():
        spellings.setdefault(_normalise(cell, as_written), []).append(cell)
    cased = [word for word, each in spellings.items() if len(set(map(tidy_text, each))) > 1]
    if not (set(cased) <= SHORT_WORDS or any(map(_is_a_word, cased))):
        raise ValueError(
            f"Column {column.name!r} has {' and '.join(map(repr, spellings[cased[0]]))}, which "
            f"differ only in case. If they are different, pass keep=[{column.name!r}]. If they are "
            "the same, convert the column with .str.lower()."
        )
    return {other: usual for usual, *others in spellings.values() for other in others}


def _is_a_word(text: str) -> bool:
    """Not a short code, nor a genotype such as aabbcc."""
    return len(set(filter(str.isalpha, text))) >= 3 and not re.fullmatch(r"(?:(.)\1)+", text)
