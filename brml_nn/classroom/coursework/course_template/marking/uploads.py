"""The files that students handed in: what each one is, and which attempt it belongs to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbgrader.utils import is_grade

from .archives import download_time
from .platforms import RECEIPT, Sender
from .register import digest

# The platform's own files, and those that came with the notebook. They need no mention.
EXPECTED = rf"{RECEIPT}|index\.html|.*(checks(-\d+)?\.py|data(-\d+)?\.npz)"
DAMAGED_ZIP = "it is damaged or has a password, so it wasn't unpacked"


@dataclass
class Upload:
    """One file. It has either the name of the notebook that it answers, or a problem."""

    file: Path
    path: str  # within extracted/, so it starts with the name of the download. The teacher sees it
    digest: str
    notebook: str = ""
    problem: str = ""
    attempted: bool = False  # whether the student has written anything in the notebook
    order: tuple[int, ...] = ()  # larger for a later attempt, and () if that is unknown

    @property
    def download(self) -> str:
        """The zip or folder in archive/ that it came in, or "" for a loose file."""
        return self.path.partition("/")[0] if "/" in self.path else ""

    @property
    def may_be_notebook(self) -> bool:
        return self.problem == DAMAGED_ZIP or ".ipynb" in self.file.name.lower()


def is_expected(file: Path) -> bool:
    return re.fullmatch(EXPECTED, file.name) is not None


def read_upload(file: Path, path: str, releases: Mapping[str, nbformat.NotebookNode]) -> Upload:
    """Recognise a notebook by its test cells, since students rename their files."""
    if file.suffix != ".ipynb":
        is_zip = file.suffix.lower() in (".zip", ".gz")
        problem = DAMAGED_ZIP if is_zip else "its name doesn't end in .ipynb"
        return Upload(file, path, digest(file), problem=problem)
    try:
        text = file.read_bytes().decode("utf-8-sig")
        notebook = nbformat.reads(text, 4)
        graded = _graded_cells(notebook)
        written = _sources(notebook)
    except Exception:  # each kind of damage raises its own
        return Upload(file, path, digest(file), problem="it is not a readable notebook")
    file.unlink()  # it may be read-only
    file.write_bytes(text.encode())  # nbgrader can't read past a byte-order mark

    def share_present(name: str) -> float:
        wanted = _graded_cells(releases[name])
        return len(graded & wanted) / max(len(wanted), 1)

    name = max(releases, key=share_present)
    if share_present(name) < 0.5:
        problem = f"it lacks most of the test cells of {name}"
        return Upload(file, path, digest(file), problem=problem)
    attempted = bool(written - _sources(releases[name]))
    return Upload(file, path, digest(file), f"{name}.ipynb", attempted=attempted)


def attempt_order(upload: Upload, senders: Mapping[str, Sender], archive: Path) -> tuple[int, ...]:
    """A key that is equal for the files of one attempt, and larger for a later attempt.

    `senders` has all of this student's files, by path. The key is () if nothing shows the order.
    """
    sender = senders[upload.path]
    if sender.platform == "moodle":  # every attempt has the same name, in a download of its own
        return download_time(archive / upload.download)
    if sender.platform == "canvas":  # each file has its own number, and a download has one attempt
        start = f"{upload.download}/" if upload.download else ""
        return (max(other.serial for path, other in senders.items() if path.startswith(start)),)
    return (sender.serial,) if sender.serial else ()


def _graded_cells(notebook: nbformat.NotebookNode) -> set[str]:
    return {cell.metadata.nbgrader.grade_id for cell in notebook.cells if is_grade(cell)}


def _sources(notebook: nbformat.NotebookNode) -> set[str]:
    return {cell.source.strip() for cell in notebook.cells} - {""}
