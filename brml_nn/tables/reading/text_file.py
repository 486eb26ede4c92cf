"""The cells of a CSV or TSV file."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd

from ..._core.notices import warn
from .cell_values import text_columns
from .layout import SEPARATORS, Layout, Line, data_lines
from .numbers import NO_NUMBER, is_number, marks_shown

QUOTED_CELL = re.compile(r'(?<![^\s;|,])"[^"]*(?:""[^"]*)*"')
SPACES = " \t\u00a0\u202f\u3000"
PIECE = 2**16  # characters; copying a long text in pieces is quicker than copying it whole
NO_DECIMAL_MARK = "\x01"  # given this, pandas parses whole numbers and leaves the rest as text
# Before 3.1 the default keeps 17 digits, counting leading zeros, so that small numbers become 0.
EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith(("2.", "3.0.")) else {}


class TextFile:
    """A table as text. A line is a row: line breaks inside a quoted cell are not counted."""

    def __init__(self, file: Path, encoding: str, sep: str | None) -> None:
        with file.open(encoding=encoding) as opened:
            self.text = opened.read().removeprefix("\ufeff")
            self.has_usual_line_ends = opened.newlines in ("\n", "\r\n")
        if "\0" in self.text:  # as when UTF-16 is decoded as UTF-8
            raise UnicodeError
        self.file, self.encoding = file, encoding
        self.sep = sep or _find_separator(self.text)

    def lines(self) -> Iterator[Line]:
        texts = (match.group() for match in re.finditer(r".*\n|.+", self.text))
        reader = csv.reader(texts, delimiter=self.sep, skipinitialspace=True, strict=True)
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                yield Line(number, [cell.strip() for cell in cells])
        except csv.Error as error:
            raise ValueError(
                f"line {number + 1} has a quotation mark out of place ({error})."
            ) from None

    def read(self, layout: Layout, decimal: str | None) -> tuple[pd.DataFrame, set[str]]:
        """The rows of data by line number, and the decimal marks that the first of them show.

        Columns of plain numbers are parsed here, which is fast. All others are left as text.
        """
        n_columns, first = len(layout.header.cells), layout.header.number + 1
        # pandas would fill up a short row in silence, so it gets only lines that were checked.
        line_numbers: Sequence[int] = range(first, first + len(self.text))  # more than enough
        skiprows: int | Callable[[int], bool] = first - 1
        longest = n_columns
        if not self._is_tidy(layout):
            lengths = {line.number: len(line.cells) for line in data_lines(self.lines(), layout)}
            line_numbers = list(lengths)
            skiprows, longest = lambda i: i + 1 not in lengths, max(n_columns, *lengths.values())
            self._warn_of_joined_rows(n_columns)

        samples = layout.sample_columns()
        shown = marks_shown(samples, self.sep)
        as_text = _columns_to_keep_as_text(samples, len(layout.first_rows))
        # Each code that pandas must look for costs time. It leaves any other code as text.
        codes = {"", *NO_NUMBER.intersection(set().union(*samples))}
        by_column = {j: {""} if j in as_text else codes for j in range(longest)}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(
                # pandas reads a file on several cores, but miscounts its lines if they end in \r.
                self.file if self.has_usual_line_ends else StringIO(self.text),
                encoding=self.encoding,
                compression=None,
                sep=self.sep,
                decimal=decimal or _mark_for_pandas(shown, self.sep),
                skiprows=skiprows,
                names=range(longest),  # a row may end in empty cells that have no column
                index_col=False,
                dtype=dict.fromkeys(as_text, str),
                na_values=codes if codes == {""} else by_column,
                keep_default_na=False,
                skipinitialspace=self.sep == " " or '"' in self.text,  # slow, so only if needed
                **EXACT,
            )
        table.index = pd.Index(line_numbers[: len(table)])
        for j in range(n_columns, longest):
            del table[j]
        if any(space in self.text for space in SPACES if space != self.sep):
            _strip_spaces(table)
        return table, shown

    def _is_tidy(self, layout: Layout) -> bool:
        """Whether each line from the header on plainly holds one full row.

        This is only a short cut: it spares a long, tidy file the time that `data_lines` takes.
        """
        n_titles = max(layout.header.number - 1, 0)
        if self.sep == " " or max(layout.skipped, default=0) > n_titles:
            return False
        text = self.text.split("\n", n_titles)[-1]
        if re.search(rf'\n[\s"{re.escape(self.sep)}]+$', text, re.MULTILINE):  # a blank row
            return False
        # With all but the separators and line ends deleted, every line must be the same.
        other_bytes = bytes(set(range(256)) - set(f'{self.sep}"\n'.encode()))
        pieces = (text[start : start + PIECE] for start in range(0, len(text), PIECE))
        outline = "".join(piece.encode().translate(None, other_bytes).decode() for piece in pieces)
        if '"' in outline:  # separators inside quotation marks do not count
            outline = re.sub(r'"[^"\n]*"', "", outline.replace('""', ""))
        if not text.endswith("\n"):
            outline += "\n"
        full_row = self.sep * (len(layout.header.cells) - 1) + "\n"
        return outline == full_row * outline.count("\n")

    def _warn_of_joined_rows(self, n_columns: int) -> None:
        """Two stray quotation marks, such as ditto marks, make one cell of all between them."""
        for cell in QUOTED_CELL.finditer(self.text):
            if "\n" in cell.group() and cell.group().count(self.sep) >= max(n_columns - 1, 1):
                line = self.text.count("\n", 0, cell.start()) + 1
                warn(
                    f"Quotation marks on line {line} join several lines into one row. If those "
                    "are separate rows, delete the marks."
                )
                return


def _strip_spaces(table: pd.DataFrame) -> None:
    """Remove the spaces around each cell. A cell of nothing but spaces becomes NaN."""
    for j in text_columns(table):
        cells = np.asarray(table[j]).tolist()
        stripped = [(cell.strip() or np.nan) if type(cell) is str else cell for cell in cells]
        if stripped != cells:
            table[j] = stripped


def _find_separator(text: str) -> str:
    """The separator that cuts the most of the first lines into equally many cells."""
    start = text[: max(20_000, 10 * text.find("\n"))]
    lines = [line for line in QUOTED_CELL.sub("x", start).split("\n")[:1000] if line.strip()]

    def lines_agreeing(sep: str) -> int:
        counts = Counter(line.count(sep) for line in lines if sep in line)
        return max(counts.values(), default=0)

    best = max(SEPARATORS, key=lines_agreeing)
    if 2 * lines_agreeing(best) <= len(lines) and _has_spaces_between_numbers(lines[1:]):
        raise ValueError('its cells seem to be separated by spaces. If so, pass sep=" ".')
    return best if lines_agreeing(best) > 1 else ","


def _has_spaces_between_numbers(lines: list[str]) -> bool:
    rows = [line.split() for line in lines]
    words_per_row = [len(words) for words in rows if any(map(is_number, words))]
    return 2 * len(words_per_row) >= max(len(rows), 1) and min(words_per_row) > 1


def _mark_for_pandas(shown: set[str], sep: str) -> str:
    if len(shown) == 1:
        return min(shown)
    return "." if sep == "," and not shown else NO_DECIMAL_MARK


def _columns_to_keep_as_text(samples: list[set[str]], n_rows: int) -> set[int]:
    """The columns whose first cells show that their spelling may matter."""
    cells = set().union(*samples) - NO_NUMBER
    words = {cell for cell in cells if not is_number(cell)}
    not_numeric = [j for j, sample in enumerate(samples) if sample & words or sample <= NO_NUMBER]
    # Codes such as 01 and 1 repeat. If hundreds of columns do, they are pixels or counts, and
    # any label is near an end.
    repeating = [j for j, sample in enumerate(samples) if len(sample) <= max(n_rows / 2, 3)]
    return {*not_numeric, *repeating[:10], *repeating[-10:]}
