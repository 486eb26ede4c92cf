"""Numbers as they are written in different countries, and the codes for a missing number."""

import re
from collections.abc import Collection, Iterable, Mapping
from math import isnan

MISSING = {"", "?", ".", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>"}
# These mean "no value" only among numbers: as a label, "-" is the opposite of "+".
NO_NUMBER = MISSING | {"-", "--", "–", "—", "..", "...", "??", "na", "N.A.", "n.a.", "NAN", "Null"}
NO_NUMBER |= {"#NA", "#NULL!", "#NV", "\\N", "missing", "Missing"}
THOUSANDS_SPACES = " \u00a0\u202f'’"  # between thousands, with either decimal mark


def _pattern(point: str, thousands: str) -> re.Pattern[str]:
    """Numbers with this decimal mark, and perhaps this mark between their thousands."""
    separators = (thousands, THOUSANDS_SPACES)
    grouped = "|".join(rf"[1-9]\d{{0,2}}(?:[{each}]\d{{3}})+" for each in separators)
    digits = rf"(?:(?:\d+|{grouped})(?:[{point}]\d*)?|[{point}]\d+)"
    return re.compile(rf"[-+−]?(?:{digits}(?:e[-+]?\d+)?|inf)", re.IGNORECASE)


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
TO_PYTHON = {
    ".": str.maketrans("−", "-", THOUSANDS_SPACES + ","),
    ",": str.maketrans("−,", "-.", THOUSANDS_SPACES + "."),
}
SECTION_NUMBER = re.compile(r"\d+(?:\.[1-3]?\d)?")  # 7, 07, 2.9, 2.10
CODE = re.compile(r"\d{1,15}(?:\.\d*[1-9]0*)?")  # 01 or 1.10, but not 1.0
CHOICES = re.compile(r"(?:[12]?[1-9]|[123]0)(?:, ?(?:[12]?[1-9]|[123]0))*")  # 1,3 or 2,5,10
# A currency or a unit, or an accountant's sign for a negative number: (5) or 5-.
UNIT = re.compile(r"^[$€£¥(] ?| ?(?:[-%€°)]|[°µ]?[^\W\d]{1,8}(?:/\w{1,3})?)$")


def is_number(cell: str | float) -> bool:
    """Whether the cell is already a number, or is the text of one under either decimal mark."""
    if not isinstance(cell, str) or cell.isdecimal():
        return True
    return bool(PATTERNS["."].fullmatch(cell) or PATTERNS[","].fullmatch(cell))


def decimal_marks(cells: Iterable[str | float]) -> set[str]:
    """The decimal marks under which every cell is a number or stands for a missing one."""
    texts = [cell for cell in cells if isinstance(cell, str) and cell not in NO_NUMBER]
    return {mark for mark, pattern in PATTERNS.items() if all(map(pattern.fullmatch, texts))}


def marks_shown(columns: Iterable[Collection[str]], sep: str | None) -> set[str]:
    """The decimal marks that some column needs, given each column's distinct cells.

    1,250 shows nothing, since it fits both marks. Nor does 1,3, which may be a list of two answers,
    unless the separator is the semicolon that goes with decimal commas.
    """
    shown = set()
    for cells in columns:
        if "".join(cells).isdecimal() or not mostly_numbers(cells):
            continue
        fitting = decimal_marks(filter(is_number, cells))
        if len(fitting) == 1 and (sep == ";" or not could_be_choices(cells)):
            shown |= fitting
    return shown


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether there are numbers here, and no fewer of them than words."""
    filled = [cell for cell in cells if cell not in NO_NUMBER]
    return 2 * sum(map(is_number, filled)) >= max(len(filled), 1)


def parse(cell: str | float, mark: str) -> int | float:
    """The number in a cell, given its decimal mark. A missing value is NaN."""
    if not isinstance(cell, str):
        return int(cell) if float(cell).is_integer() and abs(cell) < 2**53 else cell
    if cell in NO_NUMBER:
        return float("nan")
    plain = cell.translate(TO_PYTHON[mark])
    return int(plain) if plain.lstrip("+-").isdigit() else float(plain)


def as_text(cell: object) -> str:
    """A cell as a spreadsheet shows it: 7.0 is "7", and None and NaN are empty."""
    if isinstance(cell, float):
        return "" if isnan(cell) else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def respell(cell: str | float, mark: str) -> str:
    """A cell as text. If it is a number, it is spelled as Python would read it."""
    if isinstance(cell, str) and PATTERNS[mark].fullmatch(cell):
        return cell.translate(TO_PYTHON[mark])
    return as_text(cell)


def could_be_choices(cells: Iterable[str]) -> bool:
    """Whether these may be answers to a multiple choice, of which some list several options."""
    several = False
    for cell in cells:
        if cell[:1].isdigit() or is_number(cell):  # a word may be "other"
            options = cell.split(",")
            if not CHOICES.fullmatch(cell) or len(set(options)) < len(options):
                return False
            several = several or len(options) > 1
    return several


def clashing_codes(counts: Mapping[str, int]) -> tuple[str, str] | None:
    """Two codes that are one number, such as 1.1 and 1.10, from how often each cell occurs.

    Codes recur, and are few or else numbered like sections. 1 and 1.0 are never two codes.
    """
    very_few = len(counts) <= 3
    recur = 2 * len(counts) <= sum(counts.values())
    few_or_sections = len(counts) <= 10 or all(map(SECTION_NUMBER.fullmatch, counts))
    if not (very_few or (recur and few_or_sections)):
        return None
    first_spelling: dict[float, str] = {}
    for cell, count in counts.items():
        if (very_few or count > 1) and CODE.fullmatch(cell):
            other = first_spelling.setdefault(float(cell), cell)
            if other != cell:
                return other, cell
    return None
