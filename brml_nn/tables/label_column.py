"""Doubts about the column to predict."""

import unicodedata
from typing import TYPE_CHECKING

from .._core.notices import warn
from .numbers import MISSING
from .roles import is_numeric

if TYPE_CHECKING:
    import pandas as pd

NO_LABEL = {word.lower() for word in MISSING} - {"none"}  # a class may well be called None
FEW_FRACTIONS, FEW_CLASSES = 12, 20


def written_as_missing(labels: "pd.Series") -> "pd.Series":
    return labels.notna() & labels.astype(str).str.strip().str.lower().isin(NO_LABEL)


def warn_of_near_twins(labels: "pd.Series") -> None:
    spellings: dict[str, list[str]] = {}
    for label in labels.unique():
        plain = " ".join(unicodedata.normalize("NFKC", str(label)).casefold().split())
        spellings.setdefault(plain, []).append(ascii(label))
    if twins := [" and ".join(each) for each in spellings.values() if len(each) > 1]:
        warn(
            f"In column {labels.name!r}, {'; '.join(twins[:3])} differ only in case, spaces or "
            "encoding. They were kept as different classes: respell them if they are one."
        )


def refuse_a_measurement(labels: "pd.Series") -> None:
    sizes = labels.value_counts()
    sizes = sizes[sizes > 0]
    many = len(sizes) > FEW_CLASSES
    if is_numeric(labels):
        fractions = (labels.astype(float) % 1 != 0).any() and len(sizes) > FEW_FRACTIONS
        if fractions or (many and sizes.min() < 3):
            raise ValueError(
                f"Column {labels.name!r} has {len(sizes):,} different numbers, so it looks like a "
                "measurement and not a class. Cut it into a few ranges with pandas.cut or, if each "
                "number is a class, convert it with .astype(str)."
            )
    if many and len(sizes) > len(labels) / 2:
        raise ValueError(
            f"Column {labels.name!r} has {len(sizes):,} different values in {len(labels):,} rows, "
            "so it looks like a name or an ID and not a class."
        )
