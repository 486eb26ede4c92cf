"""The released notebooks: reading them, and making them again without losing them."""

import logging
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbconvert import NotebookExporter
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

LATE_QUESTION = """
Once a submission is marked, nbgrader can't add or remove a question. Undo that change to the
master, and put a new question in a notebook of its own, as source/NEW-NAME/NEW-NAME.ipynb."""


def released(course: CourseDirectory, assignment: str) -> dict[str, nbformat.NotebookNode]:
    """The assignment's notebooks as students got them, by name."""
    folder = Path(course.format_path(course.release_directory, ".", assignment))
    notebooks = {file.stem: nbformat.read(file, 4) for file in folder.glob("*.ipynb")}
    if not notebooks:
        raise NbGraderException(
            f"{folder} holds no notebook. If that is the assignment's name, make the release with: "
            f"nbgrader generate_assignment {assignment} --force"
        )
    return notebooks


class ErrorLines(logging.Handler):
    """Keeps the last line of each error, which in a traceback is the cause."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage().strip()
        if not text.startswith(("There was an error processing", "Please see")):
            self.lines += [line for line in text.splitlines() if not line.startswith(" ")][-1:]


def try_to_generate(course: CourseDirectory, config: Config) -> str:
    """Run `nbgrader generate_assignment` in silence. Returns the cause if it fails, or else ""."""
    log, errors = logging.Logger("generate_assignment"), ErrorLines()
    log.addHandler(errors)
    job = GenerateAssignment(course, config=config, log=log)
    job.exporter_class = NotebookExporter
    try:
        job.start()
    except NbGraderException as error:
        return "\n".join(errors.lines) or repr(error)
    return ""


class RehearsedExporter(NotebookExporter):
    """`generate_assignment --force` deletes the release before it learns if it can make another.

    Its exporter is made earlier than that, so this one tries the whole job on a copy of the course.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        job: Any = self.parent
        course = job.coursedir
        with TemporaryDirectory() as scratch:
            shutil.copytree(
                Path(course.root, course.source_directory), Path(scratch, course.source_directory)
            )
            gradebook = Path(scratch, "gradebook.db")
            if (real := Path(course.db_url.removeprefix("sqlite:///"))).is_file():
                shutil.copyfile(real, gradebook)
            copy = CourseDirectory(
                config=job.config,
                root=scratch,
                release_directory="release",
                db_url=f"sqlite:///{gradebook}",
                assignment_id=course.assignment_id,
            )
            why = try_to_generate(copy, job.config)
        if "submissions associated" in why:
            why += LATE_QUESTION
        if why:
            refusal = f"REFUSED. The release and the marks are as they were.\n{why}"
            job.log.error(refusal)
            raise NbGraderException(refusal)
