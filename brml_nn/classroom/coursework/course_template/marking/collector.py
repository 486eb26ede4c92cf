"""For `nbgrader zip_collect`: put each student's final notebook in submitted/.

Every other file is an earlier attempt, or is set aside with the reason. If a file that is set aside
may be the student's final work, their mark is held back until the teacher has decided.
"""

import re
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from nbgrader.converters import NbGraderException
from nbgrader.plugins import FileNameCollectorPlugin
from nbgrader.utils import rmtree

from .archives import visible_files
from .platforms import RECEIPT, Sender, is_anonymous, possible_senders
from .register import Collected, Register, SetAside, digest
from .release import released
from .uploads import Upload, attempt_order, is_expected, read_upload


class NotebookCollector(FileNameCollectorPlugin):
    """nbgrader asks about one file at a time, but a choice needs all of a student's files.

    So the first call collects everything, and no call leaves nbgrader anything to copy.
    """

    done = False

    def collect(self, submitted_file: str) -> None:
        if not self.done:
            self.done = True
            self.collect_all()

    def collect_all(self) -> None:
        course = self.parent.coursedir
        self.register = register = Register(course, course.assignment_id)
        self.earlier_set_aside, register.set_aside = register.set_aside, []
        self.changed: set[str] = set()  # the students whose work this run copies to submitted/

        uploads = self.read_uploads()
        students, unclear = self.group_by_student(uploads)
        for student, senders in students.items():
            self.move_misfiled_work(student, senders, students)
            own = [uploads[path] for path in senders]
            for upload in own:
                upload.order = attempt_order(upload, senders, register.archive)
            self.collect_student(student, own, senders)
        for path, possible in unclear.items():
            self.set_aside_unclear(uploads[path], possible)

        register.collected_downloads = register.archive_digests()
        register.save()
        platforms = {s.platform.title() for senders in students.values() for s in senders.values()}
        style = " and ".join(sorted(platforms)) or "none"
        self.log.info("New notebooks: %s. Style of names: %s.", len(self.changed), style)

    def read_uploads(self) -> dict[str, Upload]:
        try:
            releases = released(self.register.course, self.register.assignment)
        except NbGraderException as error:
            self.parent.fail("%s", error)
        uploads = {}
        for file in visible_files(self.register.extracted):
            if not is_expected(file):
                path = file.relative_to(self.register.extracted).as_posix()
                uploads[path] = read_upload(file, path, releases)
        return uploads

    def group_by_student(
        self, uploads: dict[str, Upload]
    ) -> tuple[dict[str, dict[str, Sender]], dict[str, list[Sender]]]:
        """Each student's files by path, and the files whose names fit no one or several."""
        files = visible_files(self.register.extracted)
        receipts = [file for file in files if re.fullmatch(RECEIPT, file.name)]
        every_path = [Path(path) for path in uploads]
        notebook_paths = [Path(path) for path, upload in uploads.items() if upload.notebook]
        # The style of names is judged from all the paths given, so stray files are read apart.
        possible = possible_senders(every_path, self.named_regexp, receipts)
        possible |= possible_senders(notebook_paths, self.named_regexp, receipts)
        clear = {path.as_posix(): found[0] for path, found in possible.items() if len(found) == 1}
        unclear = {path.as_posix(): found for path, found in possible.items() if len(found) != 1}

        students: dict[str, dict[str, Sender]] = defaultdict(dict)
        spellings: dict[str, str] = {}
        for path, sender in clear.items():
            student = self.register.student_id(sender, clear.values())
            # On Windows and macOS, ids that differ only in case would share a folder.
            student = spellings.setdefault(student.casefold(), student)
            students[student][path] = sender
        return students, unclear

    def move_misfiled_work(
        self, student: str, senders: dict[str, Sender], students: dict[str, dict[str, Sender]]
    ) -> None:
        """An earlier run may have filed this student's work under another id."""
        if self.register.folder("submitted", student).exists():
            return
        files = {self.register.extracted / path: sender for path, sender in senders.items()}
        if old := self.register.former_id(files, students):
            self.register.change_id(old, student)
            self.log.warning("MOVED: the work of %s, with its marks, is now %s's.", old, student)

    def collect_student(self, student: str, own: list[Upload], senders: dict[str, Sender]) -> None:
        # Feedback needs a name from the latest download. A real name beats an anonymous one.
        newest = max(own, key=lambda u: (u.order, not is_anonymous(senders[u.path].id), u.notebook))
        self.register.senders[student] = senders[newest.path]

        own = own + self.collected_but_gone(student, own)
        if not all(upload.order for upload in own):
            own = [replace(upload, order=()) for upload in own]
        chosen = []
        for name in sorted({upload.notebook for upload in own} - {""}):
            notebooks = [upload for upload in own if upload.notebook == name]
            chosen.append(self.collect_notebook(student, notebooks))

        attempted_orders = [upload.order for upload in chosen if upload.attempted]
        for upload in own:
            if upload.problem:
                holds_mark = may_be_final(upload, max(attempted_orders, default=None))
                self.set_aside(upload, upload.problem, [student], holds_mark)

    def collected_but_gone(self, student: str, own: list[Upload]) -> list[Upload]:
        """Work in submitted/ whose zip has since been deleted, or replaced by one of its name."""
        gone = []
        for name, before in self.register.collected.get(student, {}).items():
            file = self.register.folder("submitted", student) / name
            unedited = file.is_file() and digest(file) == before.digest
            if unedited and before.digest not in [upload.digest for upload in own]:
                path = f"submitted/{student}/{self.register.assignment}/{name}"
                order = tuple(before.order)
                gone.append(Upload(file, path, before.digest, name, "", before.attempted, order))
        return gone

    def collect_notebook(self, student: str, notebooks: list[Upload]) -> Upload:
        """Choose the latest of the attempted notebooks, and return it, collected or not."""
        candidates = [upload for upload in notebooks if upload.attempted] or notebooks
        best = max(candidates, key=lambda upload: upload.order)
        latest = [upload for upload in candidates if upload.order == best.order]
        if best.attempted and len({upload.digest for upload in latest}) > 1:
            why = (
                f"{student} handed in several notebooks with answers, and none is clearly the last"
            )
            for upload in latest:
                self.set_aside(upload, why, [student], holds_mark=True)
        else:
            self.copy_to_submitted(student, best, notebooks)
        for upload in notebooks:
            if upload not in candidates and upload.order >= best.order:
                why = f"nothing is written in it, and {student} also handed in {best.path}"
                self.set_aside(upload, why, [student], holds_mark=False)
        return best

    def copy_to_submitted(self, student: str, best: Upload, notebooks: list[Upload]) -> None:
        """It replaces only an earlier attempt that the teacher has neither edited nor marked."""
        target = self.register.folder("submitted", student) / best.notebook
        present = digest(target) if target.is_file() else None
        collected = self.register.collected.setdefault(student, {})
        before = collected.get(best.notebook)
        said = f"{student}: {best.path}"
        if (attempts := len({upload.order for upload in notebooks})) > 1:
            said += f" (chosen from {attempts} attempts)"

        if present == best.digest or (present and before and before.digest == best.digest):
            self.log.info("%s (collected before)", said)
        elif present is None:
            self.store(student, best, target)
            self.log.info("%s", said)
        elif present not in [upload.digest for upload in notebooks]:
            why = f"{student} has other work in submitted/"
            return self.set_aside(best, why, [student], holds_mark=best.attempted)
        elif self.register.marked_by_hand(student):
            why = f"it would replace the attempt of {student} that you have marked"
            return self.set_aside(best, why, [student], holds_mark=best.attempted)
        else:
            # The earlier attempt's zip may be gone, so this may be its only copy.
            self.register.keep_replaced(student, target)
            self.store(student, best, target)
            self.log.warning("REPLACED: %s. Run autograde again.", said)
        collected[best.notebook] = Collected(best.digest, best.attempted, best.order)

    def store(self, student: str, upload: Upload, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(upload.file, target)
        self.changed.add(student)
        for step in ("autograded", "feedback"):
            if self.register.folder(step, student).exists():
                rmtree(str(self.register.folder(step, student)))
        self.register.feedback_zip.unlink(missing_ok=True)

    def set_aside_unclear(self, upload: Upload, possible: list[Sender]) -> None:
        ids = [sender.id for sender in possible]
        whose = f"it may belong to {' or '.join(ids)}" if ids else "it names no one"
        why = upload.problem or f"{whose}. Rename it, or set FILE_NAMES in nbgrader_config.py"
        self.set_aside(upload, why, ids or [""], holds_mark=bool(ids) and upload.may_be_notebook)

    def set_aside(self, upload: Upload, why: str, students: list[str], holds_mark: bool) -> None:
        """Log it, and record it for `brml-nn grades`, once for each student whose it may be."""
        self.log.warning("NOT COLLECTED: %s: %s.", upload.path, why)
        for student in students:
            submitted = self.register.submitted_digests(student)
            for earlier in self.earlier_set_aside:  # so that the teacher's decision lasts
                same = (earlier.student, earlier.digest) == (student, upload.digest)
                if same and earlier.holds_mark and student not in self.changed:
                    submitted = earlier.submitted
            entry = SetAside(upload.path, why, student, upload.digest, holds_mark, submitted)
            self.register.set_aside.append(entry)


def may_be_final(upload: Upload, chosen_order: tuple[int, ...] | None) -> bool:
    """Whether a file that can't be marked may be the student's final work.

    `chosen_order` is that of their attempted notebook, or None if they have none. A PDF or a
    picture beside that notebook is only an extra.
    """
    if chosen_order is None or upload.order > chosen_order:
        return True
    return upload.order == chosen_order and upload.may_be_notebook
