"""What the course knows of each student's work: its mark, or why it has none yet."""

from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook

from .course import COURSE_ID
from .course_template.marking.archives import visible_files
from .course_template.marking.platforms import Sender
from .course_template.marking.register import Register, digest
from .course_template.marking.scores import is_autograded, is_unfinished
from .course_template.marking.uploads import DAMAGED_ZIP, is_expected


@dataclass
class Work:
    """One student's work for one assignment."""

    student: str
    sender: Sender
    fraction: float | None = None  # of the full marks, or None if the marking is not complete
    to_do: str = ""  # what would complete the marking


def read_gradebook(register: Register) -> tuple[list[Work], list[str]]:
    """The work of everyone who has any, and the names of the course's other assignments."""
    name = register.assignment
    with Gradebook(register.course.db_url, COURSE_ID) as book:
        assignments = {assignment.name: assignment for assignment in book.assignments}
        if name not in assignments:
            raise ValueError(f"This course has {' and '.join(assignments)}, not {name}.")
        assignment = assignments.pop(name)
        submissions = {submission.student_id: submission for submission in assignment.submissions}
        works = []
        for student in sorted(register.handed_in() | submissions.keys()):
            work = Work(student, register.sender(student))
            submission = submissions.get(student)
            if submission is None or not is_autograded(register, student):
                work.to_do = f"run `nbgrader autograde {name} --student {student} --force`"
            elif is_unfinished(submission):
                work.to_do = "mark the written answers"
            else:
                score = max(0.0, submission.score - submission.late_submission_penalty)
                work.fraction = score / assignment.max_score
            works.append(work)
    if not works and not register.set_aside:
        raise ValueError(f"No work has been collected for {name}.")
    return works, list(assignments)


def require_collected(register: Register) -> None:
    """Refuse to go on while a download may hold later work that nobody has looked at."""
    collect = f"run `nbgrader zip_collect {register.assignment}`, and then autograde"
    archive = register.archive
    if register.collected_downloads is None:
        if left := _uncollected_files(register):
            raise ValueError(
                f"{left[0]} was not collected, and may be someone's final work. Run "
                f"`brml-nn upgrade` on this course if it is older than 0.3. Then {collect}."
            )
        return
    for name, content in register.archive_digests().items():
        if register.collected_downloads.get(name) != content:
            raise ValueError(f"{archive / name} has not been collected. First {collect}.")
    for entry in register.set_aside:
        if entry.why == DAMAGED_ZIP and (archive / entry.path).is_file():
            raise ValueError(
                f"{archive / entry.path} is damaged or has a password, and may hold later work. "
                f"Download it again or delete it. Then {collect}."
            )


def _uncollected_files(register: Register) -> list[Path]:
    """For a collection with no record, as releases before 0.3 made: what is not in submitted/."""
    archive, extracted = register.archive, register.extracted
    submitted = {d for who in register.handed_in() for d in register.submitted_digests(who)}
    new = [f for f in visible_files(archive) if not (extracted / f.relative_to(archive)).exists()]
    handed_in = [file for file in visible_files(extracted) if not is_expected(file)]
    return new + [file for file in handed_in if digest(file) not in submitted]
