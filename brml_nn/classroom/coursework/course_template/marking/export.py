"""For `nbgrader export`: nbgrader's columns, in UTF-8 on every system, and quoted as CSV."""

import csv
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook, Student
from nbgrader.plugins import ExportPlugin

from .platforms import OLD_SETTINGS, is_anonymous, moodle_name
from .register import Register
from .scores import is_autograded, is_unfinished

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)


class CsvExporter(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        def chosen(name: str, names: list[Any]) -> bool:
            return not names or name in map(str, names)

        assignments = [a for a in gradebook.assignments if chosen(a.name, self.assignment)]
        students = [s for s in gradebook.students if chosen(s.id, self.student)]
        rows = []
        for assignment in assignments:
            register = Register(self.parent.coursedir, assignment.name)
            listed = self.students_to_list(students, register)
            rows += [row(assignment, student) for student in listed]
            self.warn_of_false_zeros(assignment, listed, register)
        target = Path(self.to or "grades.csv")
        with target.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([COLUMNS, *rows])
        self.log.info("Exported grades to %s", target)

    def students_to_list(self, students: list[Student], register: Register) -> list[Student]:
        """Leave out a student whose work may be there under another id, or they would get a 0."""
        present = register.handed_in()
        platforms = {sender.platform for sender in register.senders.values()}
        platforms.add(OLD_SETTINGS.get(self.config.FileNameCollectorPlugin.named_regexp, ""))

        def may_be_same(first: str, second: str) -> bool:
            namesakes = "moodle" in platforms and moodle_name(first) == moodle_name(second)
            return namesakes or is_anonymous(first) or is_anonymous(second)

        def has_other_id(student: Student) -> bool:
            return student.id not in present and any(may_be_same(student.id, p) for p in present)

        return [student for student in students if not has_other_id(student)]

    def warn_of_false_zeros(
        self, assignment: Assignment, students: list[Student], register: Register
    ) -> None:
        """In the file, work that has not been marked looks like work that earned nothing."""
        name, handed_in = assignment.name, register.handed_in()
        if absent := sum(student.id not in handed_in for student in students):
            self.log.warning(
                "NO WORK: %s is 0 for %s of %s students, who have none in submitted/.",
                *(name, absent, len(students)),
            )
        for student in sorted(handed_in):
            if not is_autograded(register, student):
                self.log.warning("NOT MARKED: %s of %s has not been autograded.", name, student)
            for entry in register.files_holding_mark(student):
                self.log.warning("MAY NOT BE FINAL: %s: %s.", entry.path, entry.why)
        if waiting := sorted(w.student_id for w in assignment.submissions if is_unfinished(w)):
            self.log.warning(
                "NOT MARKED: %s has written answers left in %s submissions: %s.",
                *(name, len(waiting), ", ".join(waiting)),
            )


def row(assignment: Assignment, student: Student) -> list[Any]:
    work = next((w for w in student.submissions if w.assignment_id == assignment.id), None)
    raw, penalty = (work.score, work.late_submission_penalty) if work else (0.0, 0.0)
    who = map(as_text, [student.id, student.last_name, student.first_name, student.email])
    marks = [raw, penalty, max(0.0, raw - penalty), assignment.max_score]
    return [assignment.name, assignment.duedate, work and work.timestamp, *who, *marks]


def as_text(name: str | None) -> str | None:
    """Put a quote before a name that a spreadsheet would take for a formula."""
    return f"'{name}" if name and name[0] in "=+-@" else name
