"""CSV, TSV and Excel files, as people save them."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from .._core import limits
from .._core.bundled_files import DATA
from .._core.inputs import one_of
from . import layout, workbook

if TYPE_CHECKING:
    import pandas as pd

PENGUINS = DATA / "penguins.csv"
SAVE_AS = 'Save it from your spreadsheet as "CSV UTF-8" or .xlsx'

Marks = str | float | Iterable[str | float]


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str = "utf-8-sig",
    missing: Marks | Mapping[str, Marks] | None = None,
    sheet: int | str = 0,
) -> "pd.DataFrame":
    """Every row and column of a CSV, TSV or .xlsx file, in order, as numbers where a column parses.

    The separator, the decimal mark and the header are found from the file, and title lines and
    blank lines are passed over. Where that would take a guess, the error says what to pass.
    Among numbers, `NA`, `?` and the like are gaps. `missing` names other marks of a gap, such as
    -999, for all columns or, as a dict, by column. `sheet` is a name, or a place counted from 0.
    """
    from .cell_values import table  # here, so that `import brml_nn` needs only NumPy and SciPy

    file = Path(path).expanduser()
    if decimal is not None:
        one_of(decimal, "decimal", [".", ","])
    if sep is not None and not (isinstance(sep, str) and len(sep) == 1):
        raise ValueError(f"sep must be one character, not {sep!r}.")
    limits.require(file.stat().st_size, limits.FILE_BYTES, "bytes of text", "Use pandas.read_csv.")
    try:
        if file.suffix.lower() in {".xlsx", ".xlsm"}:
            text, sep = workbook.as_text(file, sheet, decimal or "."), ","
            return table(text, layout.find(text, sep, header), decimal, missing)
        if file.suffix.lower() in {".ods", ".numbers", ".xlsb"} or sheet != 0:
            raise ValueError("sheets are read from .xlsx files only. Save it as one.")
        with file.open(encoding=encoding) as opened:
            return table(opened, layout.find(opened, sep, header), decimal, missing)
    except UnicodeError:
        raise ValueError(
            f"Cannot read {file.name}: it is not text in {encoding.removesuffix('-sig')}. "
            f'{SAVE_AS}, or pass its encoding, such as encoding="cp1252" or encoding="utf-16".'
        ) from None
    except MemoryError:
        raise MemoryError(f"{file.name} does not fit in memory. Save fewer of its rows.") from None
    except (ValueError, LookupError) as error:
        raise ValueError(f"Cannot read {file.name}: {error}") from None
