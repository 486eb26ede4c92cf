"""Rules of thumb for what a column is: a measurement, a category, or neither."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core.inputs import row_name
from .numbers import GAPS, is_number

if TYPE_CHECKING:
    import pandas as pd

FEWEST_ROWS = 10  # in fewer, a measurement could well count upwards by chance
FEWEST_RUNS, MOST_CATEGORIES = 5, 50
WHO = "speaker|subject|patient|participant|person|individual|user|student|writer|session|batch"
NUMBERED = (
    f"{WHO}|customer|client|employee|passenger|household|animal|device|sample|record|case|row"
)
ID = re.compile(
    rf"(?:.* )?(?:uu)?id|id .*|{WHO}|(?:{NUMBERED}) ?(?:id|no|nr|num|number|code|name)|"
    r"unnamed \d+|index|idx"
)
WHEN = re.compile(r"(?:\w+ )?(?:date|datetime|timestamp)")
DATE = (
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[ T].*)?|\d{1,2}:\d\d(?::\d\d)?|\d{4}-\d\d|"
    r"(?:\d\d?[ -][A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?,?)[ -]\d{4}(?: .*)?"
)
WITH_A_UNIT = r"-?[$€£¥] ?[\d.,]+|-?[\d.,]+ ?(?:[%€°]|°?[A-Za-z]{1,4})"
EIGHT_DIGITS = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"

A_TIME = "it holds dates or times"
AN_ID = "it is named like an ID"
ONE_WAY = "it runs one way down the file, like a time or an ID"
IN_RUNS = "each of its values fills one run of rows, like a subject's or a batch's"
CROWDED = "it has too many values for a category"


def require_columns(table: Any, *names: Sequence[Any]) -> list[list[Any]]:
    """Each of `names` as a list, since one name may stand for a list of one."""
    if not hasattr(table, "columns"):
        raise ValueError(
            f"table must be a DataFrame, not {type(table).__name__}. Use read_table on a file."
        )
    names = tuple(
        () if each is None else [*each] if isinstance(each, set) else each for each in names
    )
    lists = [np.atleast_1d(np.asarray(each, dtype=object)).tolist() for each in names]
    if any(isinstance(name, list) for each in lists for name in each):
        raise ValueError("Pass a column's name, not its values: the label must be in the table.")
    if unknown := [name for each in lists for name in each if name not in list(table.columns)]:
        raise ValueError(
            f"There is no column {unknown[0]!r:.60}. There are: {listed(table.columns)}."
        )
    if not table.columns.is_unique:
        raise ValueError(
            f"Column names repeat: {listed(table.columns[table.columns.duplicated()])}."
        )
    return lists


def is_numeric(column: "pd.Series") -> bool:
    return column.infer_objects().dtype.kind in "biuf"


def stray_text(column: "pd.Series") -> str:
    """For a column that is mostly numbers, the first cell that is not."""
    cells = column.astype(object).where(column.notna(), "").map(str).str.strip()
    words = ~(cells.isin(GAPS) | cells.isin([c for c in cells.unique() if is_number(c)]))
    if not 0 < words.sum() < column.count() / 2:
        return ""
    row = int(words.argmax())
    where = row_name(row, column.index)
    return f"it has text among its numbers, first at {where}: {column.iloc[row]!r:.40}"


def counts_rows(name: Any, values: "pd.Series") -> str:
    """The plain signs that numbers only tell the rows apart."""
    if re.search(r"(?:^|[\s_.-])id$", str(name), re.IGNORECASE):
        return AN_ID
    if len(values) >= FEWEST_ROWS and values.is_unique and is_numeric(values):
        if (np.diff(np.sort(values.to_numpy())) == 1).all():
            return "it numbers the rows"
        if values.is_monotonic_increasing or values.is_monotonic_decreasing:
            return ONE_WAY
    return ""


def says_who_or_when(name: Any, values: "pd.Series") -> str:
    """The less certain signs that a column says whose row it is, or when, and measures nothing."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(name)).strip().lower()
    numeric = is_numeric(values)
    whole = numeric and bool((values.astype(float) % 1 == 0).all())
    text = (values.astype(float).map("{:.0f}".format) if whole else values.astype(str)).str.strip()
    if values.dtype.kind == "M" or text.str.fullmatch(EIGHT_DIGITS if numeric else DATE).all():
        return A_TIME
    if WHEN.fullmatch(spaced) and values.nunique() > FEWEST_ROWS:
        return A_TIME
    if numeric and not whole:
        return ""
    if ID.fullmatch(spaced) and values.nunique() >= (3 if numeric else FEWEST_RUNS):
        return AN_ID
    runs = 1 + int((text.to_numpy()[1:] != text.to_numpy()[:-1]).sum())
    if FEWEST_RUNS <= runs == values.nunique() <= len(values) / 2:
        return IN_RUNS
    return ""


def repeats(values: "pd.Series") -> bool:
    """Do enough rows share a value for it to name groups?"""
    return bool(values.nunique() >= FEWEST_RUNS and values.duplicated(keep=False).mean() >= 0.25)


def listed(items: Any, most: int = 12) -> str:
    return ", ".join(map(str, list(items)[:most])) + ", …" * (len(items) > most)
