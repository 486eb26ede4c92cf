"""From a file to a report: read, prepare, evaluate."""

from .._core.bundled_files import DATA
from .evaluation import evaluate
from .preparing import prepare, standardise
from .reading import PENGUINS, read_table

PENGUINS_WITH_SEX = DATA / "penguins-with-sex.csv"
ROOM, VOWELS = DATA / "room.csv", DATA / "vowels.csv"

__all__ = [
    "PENGUINS",
    "PENGUINS_WITH_SEX",
    "ROOM",
    "VOWELS",
    "evaluate",
    "prepare",
    "read_table",
    "standardise",
]
