"""What kind of thing a column holds, as far as its name and values make that certain.

Whatever is in doubt stays a feature here, and is measured in `dependence`.
"""

import re
from collections.abc import Hashable
from enum import StrEnum

import numpy as np
import pandas as pd

from .._core.arrays import Floats
from .reading.numbers import NO_NUMBER, clashing_codes
from .values import (
    FEW_VALUES,
    NumberFormat,
    as_numbers,
    as_words,
    is_numeric,
    split_unit,
    unread_cells,
)


class Kind(StrEnum):
    """The first two are features. The text of any other is the reason for leaving a column out."""

    NUMERIC = "it is numeric"
    CATEGORICAL = "it is a category"
    DROPPED = "as asked"
    CONSTANT = "it never varies"
    ID = "it is named like an ID"
    COUNTER = "it numbers the rows"
    TIME = "it holds dates or times"
    TEXT = "it has too many values for a category"
    MIXED_UNITS = "its numbers are not all written with one unit and one decimal mark"


MAX_CATEGORIES = 50
_SUBJECT = "speaker|subject|patient|participant|person|individual|user|student|writer|session|batch"
_NUMBERED = "customer|client|employee|passenger|household|animal|device|sample|record|case|row"
ID_NAME = re.compile(
    rf"(?:.* )?(?:uu)?id|id .*|{_SUBJECT}|"
    rf"(?:{_SUBJECT}|{_NUMBERED}) ?(?:id|no|nr|num|number|code|name)|"
    r"unnamed \d+|index|idx|mrn|subj|name|author|donor|mouse|rat"
)
DATE_NAME = re.compile(r"(?:\w+ )?(?:date|datetime|timestamp)")
TIME_NAME = re.compile(
    r"t|days|weeks|hours|minutes|seconds|"
    r".*\b(?:time|timestamp|date|year|month|week|day|hour|minute|sec|clock|elapsed|epoch)\b.*"
)
CLOCK_NAME = re.compile(r"t|.*\b(?:time|clock|epoch)\b.*")
# The start of 2000, and a year, in Excel's days and in Unix's seconds and milliseconds.
CLOCKS = [(36_526, 365.25), (946_684_800, 31_557_600), (946_684_800e3, 31_557_600e3)]
DATE_WITH_YEAR = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ t].*)?|(?:19|20)\d\d-\d\d|"
    r"(?:\d\d?[ -][a-z]{3,9}|[a-z]{3,9} \d\d?,?)[ -]\d{4}(?: .*)?"
)
# These may also be categories, such as the formation 4-4-2 or the dilution 1:20.
SHORT_DATE_OR_TIME = r"\d\d?[-/.]\d\d?[-/.]\d\d(?:[ t].*)?|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"


def column_kind(
    name: Hashable, column: pd.Series, number_format: NumberFormat | None = None, kept: bool = False
) -> Kind:
    """The order of the rows has no say. A column that is `kept` is a feature, or else an error."""
    if column.dtype.kind == "M":
        kind = Kind.TIME
    elif column.dtype.name != "category" and _holds_numbers(column, number_format):
        return Kind.NUMERIC if kept else _kind_of_numbers(name, as_numbers(column, number_format))
    else:
        kind = _kind_of_text(name, column)
    if kept and (column.dtype.kind == "M" or kind == Kind.MIXED_UNITS):
        raise ValueError(f"Column {name!r} cannot be kept: {kind}. Convert it to numbers.")
    return Kind.CATEGORICAL if kept else kind


def is_named_like_a_time(name: Hashable) -> bool:
    return bool(TIME_NAME.fullmatch(_spaced(name)))


def is_hour_of_day(name: Hashable, values: Floats) -> bool:
    """The hour comes round again every day, so it is a feature, and neither a time nor a group."""
    return "hour" in _spaced(name).split() and bool(np.fmax.reduce(values) <= 24)


def looks_like_dates(values: Floats) -> bool:
    """Whether these could be Excel's or Unix's dates: ten years at most, from 2000 to 2040."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return any(
        start <= low and high <= start + 40 * year and high - low <= 10 * year
        for start, year in CLOCKS
    )


def _spaced(name: Hashable) -> str:
    """`PatientID` and `patient_id` both give "patient id"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(name)).strip().lower()


def _filled_words(column: pd.Series) -> pd.Series:
    words = pd.Series(as_words(column), dtype=object)
    return words[(words != "") & ~column.isin(NO_NUMBER).to_numpy()]


def _holds_numbers(column: pd.Series, number_format: NumberFormat | None) -> bool:
    """A word among many numbers is a missing value. Among few, as in 1, 2, 3+, it is a category."""
    if is_numeric(column) or column.dtype.kind == "m":
        return column.nunique() >= 2
    words = _filled_words(column)
    if words.nunique() < 2 or clashing_codes(words.value_counts().to_dict()):
        return False
    allowed_share = 0.5 if words.nunique() > FEW_VALUES else 0.05
    unread = unread_cells(column, as_numbers(column, number_format))
    return len(unread) < allowed_share * len(words)


def _kind_of_numbers(name: Hashable, x: Floats) -> Kind:
    x = x[~np.isnan(x)]
    values = np.unique(x)
    if len(values) < 2:
        return Kind.CONSTANT
    whole = not (values % 1).any()
    if len(values) > FEW_VALUES and DATE_NAME.fullmatch(_spaced(name)):
        return Kind.TIME
    if CLOCK_NAME.fullmatch(_spaced(name)) and looks_like_dates(values):
        return Kind.TIME
    if whole and len(values) >= 3 and ID_NAME.fullmatch(_spaced(name)):
        return Kind.ID
    if whole and len(values) >= 3 and _are_yyyymmdd(values):
        return Kind.TIME
    if len(values) == len(x) >= FEW_VALUES:
        steps = np.diff(values)
        evenly_spaced = np.abs(steps / steps[0] - 1).max() < 1e-5
        if evenly_spaced and is_named_like_a_time(name):
            return Kind.TIME
        counts_with_holes = len(x) >= 2 * FEW_VALUES and steps.mean() < 2  # rows were deleted
        if whole and (evenly_spaced or counts_with_holes):
            return Kind.COUNTER
    return Kind.NUMERIC


def _are_yyyymmdd(values: Floats) -> bool:
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    valid = (year >= 1900) & (year < 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return bool(valid.all())


def _kind_of_text(name: Hashable, column: pd.Series) -> Kind:
    if len(set(as_words(column))) < 2:
        return Kind.CONSTANT
    words = _filled_words(column)
    count = words.nunique()
    too_many = count > min(MAX_CATEGORIES, max(2, len(column) / 4))
    if _mostly_match(words, DATE_WITH_YEAR):
        return Kind.TIME
    if (too_many or is_named_like_a_time(name)) and _mostly_match(words, SHORT_DATE_OR_TIME):
        return Kind.TIME
    if count > FEW_VALUES and DATE_NAME.fullmatch(_spaced(name)):
        return Kind.TIME
    if count >= 3 and ID_NAME.fullmatch(_spaced(name)):
        return Kind.ID
    if not too_many:
        return Kind.CATEGORICAL
    have_units = np.mean([bool(split_unit(word)[1]) for word in words.unique()]) >= 0.9
    return Kind.MIXED_UNITS if have_units and count > len(words) / 2 else Kind.TEXT


def _mostly_match(words: pd.Series, pattern: str) -> bool:
    return len(words) > 0 and words.str.fullmatch(pattern).mean() >= 0.9
