"""The scale on which a sheet's marks are given, and the way that it writes numbers."""

import re
from dataclasses import dataclass

from .sheets import MarksColumn, Sheet


@dataclass
class Scale:
    maximum: float
    decimal_comma: bool

    def text(self, mark: float) -> str:
        text = f"{round(mark, 2):.15g}"
        return text.replace(".", ",") if self.decimal_comma else text


def find_scale(sheet: Sheet, column: MarksColumn, out_of: float | None) -> Scale:
    """The maximum comes from the sheet, or else from the teacher. It is never assumed."""
    stated = sheet.maximum(column)
    maximum = parse_number(stated)
    if out_of is not None and not 0 < out_of < float("inf"):
        raise ValueError(f"--out-of must be a number above 0, not {out_of:g}.")
    if maximum and out_of and maximum != out_of:
        raise ValueError(f"The sheet gives the maximum as {stated}, but --out-of is {out_of:g}.")
    maximum = maximum or out_of
    if not maximum:
        found = f'gives the maximum as "{stated}"' if stated else "gives no maximum"
        raise ValueError(
            f'For "{column.title}", the sheet {found}. On the platform, set the assignment to be '
            "marked in points, and export the sheet again. If it is already in points, say how "
            "many, as in --out-of 20."
        )
    return Scale(maximum, decimal_comma=re.search(r",\d\d?$", stated) is not None)


def parse_number(text: str) -> float | None:
    """Read 7.5, 7,50 or 1,000.00. Returns None for text, and for the ambiguous 1,000."""
    text = text.strip()
    if re.fullmatch(r"\d+(\.\d*)?|\d{1,3}(,\d{3})+\.\d+", text):
        return float(text.replace(",", ""))
    if re.fullmatch(r"\d+,(\d\d?|\d{4,})|\d{1,3}(\.\d{3})+,\d+", text):
        return float(text.replace(".", "").replace(",", "."))
    return None
