"""For `nbgrader export`: nbgrader's columns, in UTF-8 on every system, and quoted as CSV."""

import csv
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook, Student
from nbgrader.plugins import ExportPlugin

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)


class Utf8Csv(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        def chosen(name: str, names: list[Any]) -> bool:
            return not names or name in map(str, names)

        assignments = [a for a in gradebook.assignments if chosen(a.name, self.assignment)]
        students = [s for s in gradebook.students if chosen(s.id, self.student)]
        rows = [row(assignment, student) for assignment in assignments for student in students]
        target = Path(self.to or "grades.csv")
        with target.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([COLUMNS, *rows])
        self.log.info("Exported grades to %s", target)
        for assignment in assignments:
            self.name_the_unmarked(assignment, students)

    def name_the_unmarked(self, assignment: Assignment, students: list[Student]) -> None:
        """In the file, work that has not been marked looks like work that earned nothing."""
        course, name = self.parent.coursedir, assignment.name
        folders = Path(course.root, course.submitted_directory).glob(f"*/{name}")
        handed_in = {folder.parent.name for folder in folders}
        if absent := sum(student.id not in handed_in for student in students):
            self.log.warning(
                "NO WORK: %s is 0 for %s of %s students, who have none in submitted/.",
                *(name, absent, len(students)),
            )
        for student in sorted(handed_in):
            if not Path(course.format_path(course.autograded_directory, student, name)).exists():
                self.log.warning("NOT MARKED: %s of %s has not been autograded.", name, student)
        if waiting := sum(work.needs_manual_grade for work in assignment.submissions):
            self.log.warning(
                "NOT MARKED: %s has written answers left in %s submissions.", name, waiting
            )


def row(assignment: Assignment, student: Student) -> list[Any]:
    work = next((w for w in student.submissions if w.assignment_id == assignment.id), None)
    raw, penalty = (work.score, work.late_submission_penalty) if work else (0.0, 0.0)
    who = map(as_text, [student.id, student.last_name, student.first_name, student.email])
    marks = [raw, penalty, max(0.0, raw - penalty), assignment.max_score]
    return [assignment.name, assignment.duedate, work and work.timestamp, *who, *marks]


def as_text(name: str | None) -> str | None:
    """A spreadsheet would take it for a formula."""
    return f"'{name}" if name and name[0] in "=+-@" else name
