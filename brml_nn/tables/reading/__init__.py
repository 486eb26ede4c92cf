"""Reading CSV, TSV and Excel files, as people save them.

`text_file` and `workbook` get the cells out of a file. `layout` finds the header, `doubtful_lines`
asks about rows that may not be data, and `cell_values` types each column. `table` takes those steps
in turn.
"""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..._core import limits
from ..._core.bundled_files import DATA
from ..._core.inputs import check_choice

if TYPE_CHECKING:
    import pandas as pd

PENGUINS = DATA / "penguins.csv"
SAVE_AS = 'Save it from your spreadsheet as "CSV UTF-8" or .xlsx'

MissingCodes = str | float | Iterable[str | float]


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str = "utf-8-sig",
    missing: MissingCodes | Mapping[str, MissingCodes] | None = None,
    sheet: int | str = 0,
    skip_lines: Iterable[int] | None = None,
) -> "pd.DataFrame":
    """The table in a CSV, TSV or Excel file, in its order, as numbers where a column parses.

    Where the file could be read in two ways, the error says which argument settles it.

    path : the file.
    sep, decimal : the separator, and the decimal mark, "." or ",". Both are found if not given.
    header : whether the file has a row of names. If False, they are "column 1", "column 2", ….
    encoding : that of a text file, such as "cp1252" or "utf-16".
    missing : codes for a missing value, such as -999, for all columns or, as a dict, by column.
        Among numbers, `NA`, `?` and the like are missing already.
    sheet : a workbook's sheet, by name or by its place from 0.
    skip_lines : lines that are not data, such as units or notes, counted from 1 as in a
        spreadsheet. [] says that the doubtful lines are data.

    Returns a DataFrame, (rows, columns).

    >>> nn.read_table(nn.tables.PENGUINS).shape
    (344, 7)
    """
    # Here, so that `import brml_nn` needs only NumPy and SciPy.
    from .table import build_table
    from .text_file import TextFile
    from .workbook import Sheet, is_workbook

    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(_describe_absence(file))
    if decimal is not None:
        check_choice(decimal, "decimal", [".", ","])
    if sep is not None and not (isinstance(sep, str) and len(sep) == 1 and sep.isascii()):
        raise ValueError(f"sep must be one ASCII character, not {sep!r}.")
    skip = None if skip_lines is None else _check_line_numbers(skip_lines)
    limits.require(file.stat().st_size, limits.FILE_BYTES, "bytes of text", "Use pandas.read_csv.")
    try:
        if file.suffix.lower() in {".ods", ".numbers", ".xlsb"}:
            raise ValueError(f"{file.suffix} files are not read. {SAVE_AS}.")
        source: Sheet | TextFile
        if is_workbook(file):
            source = Sheet(file, sheet)
        elif sheet != 0:
            raise ValueError("it is a text file, and has no sheets.")
        else:
            source = TextFile(file, encoding, sep)
        return build_table(source, sep, header, decimal, missing, skip)
    except UnicodeError:
        raise ValueError(
            f"Cannot read {file.name}: it is not text in {encoding.removesuffix('-sig')}. "
            f'{SAVE_AS}, or pass its encoding, such as encoding="cp1252" or encoding="utf-16".'
        ) from None
    except MemoryError:
        raise MemoryError(f"{file.name} does not fit in memory. Save fewer of its rows.") from None
    except (ValueError, LookupError) as error:
        raise ValueError(f"Cannot read {file.name}: {error}") from None


def _describe_absence(file: Path) -> str:
    folder = file.absolute().parent
    if file.is_dir():
        return f"{file.absolute()} is a folder. Give the path of a file in it."
    if not folder.is_dir():
        return f"There is no folder {folder}, so {file.name!r} was not found."
    similar = get_close_matches(file.name, [each.name for each in folder.glob("*")], n=1)
    hint = f"Did you mean {similar[0]!r}?" if similar else "Put it there, or give its full path."
    return f"There is no file {file.name!r} in the folder {folder}. {hint}"


def _check_line_numbers(skip_lines: object) -> set[int]:
    numbers = list(skip_lines) if isinstance(skip_lines, Iterable) else [0]
    if not all(isinstance(number, Integral) and int(number) >= 1 for number in numbers):
        raise ValueError(f"skip_lines must list line numbers, such as [1, 2], not {skip_lines!r}.")
    return set(numbers)
