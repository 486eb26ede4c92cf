"""For `nbgrader autograde`, and for everything that asks whether work has been marked."""

import json
import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Grade, Gradebook, SubmittedAssignment
from nbgrader.preprocessors import OverwriteCells, SaveAutoGrades
from nbgrader.utils import is_grade, is_solution

from .register import Register, digest
from .repair import grade_id

SOURCE_DIGEST = "submitted_sha256"  # in an autograded notebook's metadata


def is_unmarked(grade: Grade) -> bool:
    return grade.manual_score is None and grade.auto_score is None


def is_unfinished(work: SubmittedAssignment) -> bool:
    return any(is_unmarked(grade) for notebook in work.notebooks for grade in notebook.grades)


def is_autograded(register: Register, student: str) -> bool:
    """Whether autograde has marked the very notebooks that are now in submitted/."""
    autograded = register.folder("autograded", student)
    for file in register.folder("submitted", student).glob("*.ipynb"):
        if (autograded / file.name).is_file():
            metadata = json.loads((autograded / file.name).read_bytes())["metadata"]
            # Releases before 0.3 stored no digest.
            if SOURCE_DIGEST in metadata and metadata[SOURCE_DIGEST] != digest(file):
                return False
    return autograded.exists()


def first_and_last_name(name: str) -> tuple[str, str]:
    """Split a name as the platform gave it. The Formgrader shows it as HTML, so drop all markup."""
    name = re.sub(r"[^\w\s,.'’-]", "", name)
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


class RestoreTests(OverwriteCells):
    def report_change(self, name: str, attr: str, old: Any, new: Any) -> None:
        """Every test cell changes, as it regains its hidden lines. That needs no warning."""


class SaveScores(SaveAutoGrades):
    """Saves the automatic marks, the student's name, and which file was marked."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb, resources = super().preprocess(nb, resources)
        register = Register(self.parent.parent.coursedir, self.assignment_id)
        submitted = register.folder("submitted", self.student_id) / f"{self.notebook_id}.ipynb"
        nb.metadata[SOURCE_DIGEST] = digest(submitted)
        changed = self.changed_answers(nb, register)

        names = self.notebook_id, self.assignment_id, self.student_id
        with Gradebook(self.db_url) as book:
            for grade in book.find_submission_notebook(*names).grades:
                if grade.name in changed and grade.manual_score is not None:
                    message = "MARK AGAIN: %s's answer to %s has changed since you gave it %g."
                    self.log.warning(message, self.student_id, grade.name, grade.manual_score)
                    grade.manual_score = None
                # On a second run, nbgrader would send the marker back to every written answer.
                grade.needs_manual_grade = is_unmarked(grade)
            student = book.find_student(self.student_id)
            sender = register.sender(self.student_id)
            if sender.name and not (student.first_name or student.last_name):
                student.first_name, student.last_name = first_and_last_name(sender.name)
            book.db.commit()
        return nb, resources

    def changed_answers(self, nb: NotebookNode, register: Register) -> set[str | None]:
        """The written answers that differ from those of the last run, which it keeps in a file."""
        file = register.downloaded / "answers" / self.student_id / f"{self.notebook_id}.json"
        now = {grade_id(c): c.source for c in nb.cells if is_grade(c) and is_solution(c)}
        before = json.loads(file.read_bytes()) if file.exists() else now
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(now), encoding="utf-8")
        return {name for name, text in now.items() if before.get(name) != text}
