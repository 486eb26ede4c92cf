"""The record of one assignment's collection: whose work is whose, and what was set aside."""

import hashlib
import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from .archives import visible_files
from .platforms import Sender, as_id, is_anonymous, moodle_name


class Collected(NamedTuple):
    """A notebook that zip_collect copied to submitted/."""

    digest: str
    attempted: bool
    order: tuple[int, ...]  # larger for a later attempt


class SetAside(NamedTuple):
    """A file that zip_collect did not copy to submitted/."""

    path: str  # within extracted/
    why: str
    student: str  # "" if the file names no one
    digest: str
    holds_mark: bool  # whether it may be the student's final work
    submitted: list[str]  # the digests of their notebooks in submitted/ when it was set aside


def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


class Register:
    """What zip_collect has done for one assignment. It lasts in two files, in downloaded/NAME/."""

    def __init__(self, course: CourseDirectory, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.downloaded = Path(course.root, "downloaded", assignment)
        self.archive = self.downloaded / "archive"
        self.extracted = self.downloaded / "extracted"
        self.feedback_zip = Path(course.root, f"feedback-{assignment}.zip")
        names, files = self._load("collected.json"), self._load("files.json")
        self.senders = {student: Sender(**fields) for student, fields in names.items()}
        # The digest of each file in archive/ at the last run. None if that run kept no record.
        self.collected_downloads: dict[str, str] | None = files.get("downloads")
        self.collected = {
            student: {name: Collected(*fields) for name, fields in notebooks.items()}
            for student, notebooks in files.get("collected", {}).items()
        }
        self.set_aside = [SetAside(**fields) for fields in files.get("set_aside", [])]

    def save(self) -> None:
        names = {student: sender._asdict() for student, sender in self.senders.items()}
        set_aside = [entry._asdict() for entry in self.set_aside]
        files = {
            "downloads": self.collected_downloads,
            "collected": self.collected,
            "set_aside": set_aside,
        }
        for name, content in [("collected.json", names), ("files.json", files)]:
            partial = self.downloaded / f"{name}.partial"
            partial.write_text(json.dumps(content, indent=1), encoding="utf-8")
            partial.replace(self.downloaded / name)

    def _load(self, name: str) -> dict[str, Any]:
        file = self.downloaded / name
        return json.loads(file.read_bytes()) if file.exists() else {}

    def folder(self, step: str, student: str) -> Path:
        """The student's folder in "submitted", "autograded" or "feedback"."""
        directory = getattr(self.course, f"{step}_directory")
        return Path(self.course.format_path(directory, student, self.assignment))

    def sender(self, student: str) -> Sender:
        """Work that the teacher put in submitted/ has no sender, so its id stands for one."""
        return self.senders.get(student, Sender("", student))

    def handed_in(self) -> set[str]:
        """Who has work in submitted/ for this assignment."""
        return {f.parent.name for f in self._submitted_folders() if f.name == self.assignment}

    def _submitted_folders(self) -> list[Path]:
        """Every folder submitted/STUDENT/ASSIGNMENT/ of the course."""
        return list(Path(self.course.root, self.course.submitted_directory).glob("*/*/"))

    def archive_digests(self) -> dict[str, str]:
        files = visible_files(self.archive)
        return {file.relative_to(self.archive).as_posix(): digest(file) for file in files}

    def submitted_digests(self, student: str) -> list[str]:
        return sorted(digest(file) for file in self.folder("submitted", student).glob("*.ipynb"))

    def files_holding_mark(self, student: str) -> list[SetAside]:
        """The files that hold this student's mark back.

        The teacher settles the doubt by changing what the student has in submitted/.
        """
        doubts = [
            entry for entry in self.set_aside if entry.student == student and entry.holds_mark
        ]
        now = self.submitted_digests(student)
        return [entry for entry in doubts if entry.submitted == now and entry.digest not in now]

    def keep_replaced(self, student: str, file: Path) -> None:
        """Move a notebook out of submitted/, to downloaded/NAME/replaced/."""
        (self.downloaded / "replaced").mkdir(exist_ok=True)
        file.replace(self.downloaded / "replaced" / f"{student}-{digest(file)[:8]}.ipynb")

    def student_id(self, sender: Sender, everyone: Collection[Sender]) -> str:
        """The id to file this sender's work under. `everyone` is all who are in the zips."""
        known = [*everyone, *self.senders.values()]
        if is_anonymous(sender.id):  # A later download may have given the name.
            named = {s.id: s for s in known if same_work(s, sender) and not is_anonymous(s.id)}
            if len(named) != 1:
                return sender.id
            (sender,) = named.values()
        for student, before in self.senders.items():
            if before.id == sender.id:
                return student
        if sender.platform == "moodle":
            return self._id_in_other_assignments(sender, known) or sender.id
        return sender.id

    def _id_in_other_assignments(self, sender: Sender, known: list[Sender]) -> str | None:
        """Moodle's numbers last for one assignment. Only a name that no one shares can link two."""

        def with_same_name(students: set[str]) -> set[str]:
            return {other for other in students if moodle_name(other) == moodle_name(sender.id)}

        elsewhere = {f.parent.name for f in self._submitted_folders() if f.name != self.assignment}
        candidates = with_same_name(elsewhere)
        here = {other.id for other in known} | (self.handed_in() - candidates)
        if len(candidates) == 1 and with_same_name(here) == {sender.id}:
            return candidates.pop()
        return None

    def former_id(self, files: dict[Path, Sender], taken: Collection[str]) -> str | None:
        """The id that these files, all one student's, were filed under by an earlier run."""
        for old in sorted(self.handed_in() - set(taken)):
            before = self.senders.get(old)
            for file, sender in files.items():
                now_named = before and is_anonymous(old) and same_work(before, sender)
                if old == sender.id or now_named:
                    return old
                # Such as "smith", cut from john_smith_. The bytes show whose work it was.
                part_of_name = re.search(rf"[-_]{re.escape(old)}_", as_id(file.as_posix()))
                wrongly_split = part_of_name and sender.platform != "plain"
                if wrongly_split and digest(file) in self.submitted_digests(old):
                    return old
        return None

    def change_id(self, old: str, new: str) -> None:
        """Move this assignment's work to another id, with its marks and comments."""
        with Gradebook(self.course.db_url, self.course.course_id) as book:
            if old in [student.id for student in book.students]:
                was, now = book.find_student(old), book.update_or_create_student(new)
                now.first_name = now.first_name or was.first_name
                now.last_name = now.last_name or was.last_name
                now.email = now.email or was.email
                for work in list(was.submissions):
                    if work.name == self.assignment:
                        work.student = now
                if not was.submissions:
                    book.db.delete(was)
                book.db.commit()
        for step in ("submitted", "autograded", "feedback"):
            if (source := self.folder(step, old)).exists():
                self.folder(step, new).parent.mkdir(exist_ok=True)
                source.rename(self.folder(step, new))
                if not any(source.parent.iterdir()):
                    source.parent.rmdir()
        self.senders.pop(old, None)
        self.collected[new] = self.collected.pop(old, {})

    def marked_by_hand(self, student: str) -> bool:
        """Whether the teacher has given this student's work any mark or comment."""
        with Gradebook(self.course.db_url, self.course.course_id) as book:
            works = book.assignment_submissions(self.assignment)
            notebooks = [
                nb for work in works if work.student_id == student for nb in work.notebooks
            ]
            grades = [grade for notebook in notebooks for grade in notebook.grades]
            comments = [comment for notebook in notebooks for comment in notebook.comments]
            has_mark = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
            return has_mark or any(comment.manual_comment for comment in comments)


def same_work(first: Sender, second: Sender) -> bool:
    """Whether two names, of which one may be anonymous, are for the same upload."""
    return (first.platform, first.serial) == (second.platform, second.serial)
