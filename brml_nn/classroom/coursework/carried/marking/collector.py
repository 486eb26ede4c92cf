"""For `nbgrader zip_collect`: unpack what can be unpacked, and say whose each notebook is."""

import logging
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

import nbformat
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExtractorPlugin, FileNameCollectorPlugin
from nbgrader.utils import is_grade, unzip

from .release import released

DEEPEST = 4  # zips within zips
# nbgrader's four lines for each file would bury our one.
CHATTER = ("Parsing", "Skipped submission", "Copying", "Directory not found. Creat")


def visible_files(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return [f for f in files if not any(n.startswith(".") for n in f.relative_to(folder).parts)]


def refuse(log: logging.Logger, path: PurePath, why: str) -> None:
    log.warning("NOT COLLECTED: %s: %s.", path.as_posix(), why)


class EveryArchive(ExtractorPlugin):
    """Each zip becomes a folder of the same name. One that is damaged stops no other."""

    def extract(self, archive_path: str, extracted_path: str) -> None:
        self.log.addFilter(lambda record: not str(record.msg).lstrip().startswith(CHATTER))
        shutil.copytree(
            archive_path, extracted_path, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
        self.unpack(Path(extracted_path), Path(extracted_path), DEEPEST)

    def unpack(self, folder: Path, top: Path, depth: int) -> None:
        for file in visible_files(folder):
            if depth and file.suffix.lower() in self.zip_ext:
                with TemporaryDirectory(dir=top) as scratch:
                    packed = file.rename(Path(scratch, file.name.lower()))
                    file.mkdir()
                    try:
                        unzip(str(packed), str(file), self.zip_ext)
                    except Exception:  # each kind of damage has its own
                        why = "it is damaged or has a password, so it wasn't fully unpacked"
                        refuse(self.log, file.relative_to(top), why)
                self.unpack(file, top, depth - 1)


def possible_students(paths: Iterable[PurePath], pattern: str) -> dict[PurePath, list[str]]:
    """The ids in the names along each path, but for the zips and folders that hold a class."""

    def student(name: str) -> str | None:
        match = re.match(pattern, unicodedata.normalize("NFC", name))
        # nbgrader uses the id in file patterns.
        return match and (re.sub(r"[^\w.@-]+", "-", match["student_id"]).strip(".") or "unnamed")

    named = {
        path: [(p, who) for p in [*reversed(path.parents), path] if (who := student(p.name))]
        for path in paths
    }
    within = defaultdict(set)
    for chain in named.values():
        for depth, (folder, _) in enumerate(chain):
            within[folder].add(tuple(who for _, who in chain[depth + 1 :]))

    def holds_a_class(folder: PurePath, who: str) -> bool:
        # Two may be one student's drafts. They count only in a download whose id has no digit.
        download = len(folder.parts) == 1 and not re.search(r"\d", who)
        return len(within[folder] - {()}) >= (2 if download else 3)

    return {
        path: list(dict.fromkeys(who for p, who in chain if not holds_a_class(p, who)))
        for path, chain in named.items()
    }


def graded_cells(notebook: nbformat.NotebookNode) -> set[str]:
    return {cell.metadata.nbgrader.grade_id for cell in notebook.cells if is_grade(cell)}


class AnyFileName(FileNameCollectorPlugin):
    """Knows a notebook by its cells, since students rename their files."""

    def collect(self, submitted_file: str) -> dict[str, str] | None:
        return self.plan.get(Path(submitted_file))

    @cached_property
    def plan(self) -> dict[Path, dict[str, str]]:
        """Made for all the files at once, since a folder's other files show whose it is."""
        app, course = self.parent, self.parent.coursedir
        top = Path(app._format_collect_path(app.extracted_directory))
        notebooks = self.recognised(top)
        plan = {}
        taken: dict[tuple[str, str], PurePath] = {}
        for path, students in possible_students(notebooks, self.named_regexp).items():
            if len(students) != 1:
                why = f"it may belong to {' or '.join(students)}" if students else "it names no one"
                refuse(
                    self.log, path, f"{why}. Rename it, or edit the pattern in nbgrader_config.py"
                )
                continue
            (student,), name = students, f"{notebooks[path]}.ipynb"
            folder = course.format_path(course.submitted_directory, student, course.assignment_id)
            kept = Path(folder, name)
            if kept.is_file() and kept.read_bytes() == (top / path).read_bytes():
                self.log.info("%s: %s (collected before)", student, path.as_posix())
            elif any(kept.parent.glob("*")):
                refuse(self.log, path, f"{student} has other work in submitted/, which is kept")
            # On Windows and macOS, ids that differ only in case would share a folder.
            elif (first := taken.setdefault((student.casefold(), name), path)) != path:
                refuse(
                    self.log, path, f"{student} also handed in {first.as_posix()}, which is kept"
                )
            else:
                self.log.info("%s: %s", student, path.as_posix())
                plan[top / path] = {"student_id": student, "file_id": name}
        return plan

    def recognised(self, top: Path) -> dict[PurePath, str]:
        """For each file that answers one of the assignment's notebooks, the name of that one."""
        course = self.parent.coursedir
        try:
            releases = released(course, course.assignment_id)
        except NbGraderException as error:
            self.parent.fail("%s", error)
        wanted = {name: graded_cells(notebook) for name, notebook in releases.items()}
        found: dict[PurePath, str] = {}
        for file in visible_files(top):
            path = file.relative_to(top)
            if file.suffix != ".ipynb":
                if file.name not in ("checks.py", "data.npz"):
                    refuse(self.log, path, "its name doesn't end in .ipynb")
                continue
            try:
                text = file.read_bytes().decode("utf-8-sig")
                cells = graded_cells(nbformat.reads(text, 4))
            except Exception:  # each kind of damage has its own
                refuse(self.log, path, "it is not a readable notebook")
                continue
            file.unlink()  # it may be read-only
            file.write_bytes(text.encode())  # nbgrader can't read past a byte-order mark
            share, name = max((len(cells & own) / (len(own) or 1), n) for n, own in wanted.items())
            if share < 0.5:
                refuse(self.log, path, f"it lacks most of the test cells of {name}")
            else:
                found[path] = name
        return found
