"""For `nbgrader generate_feedback`: a page for each student, and a zip of the pages."""

import re
import zipfile
from typing import Any

from nbconvert import HTMLExporter
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode, v4
from nbgrader.api import Gradebook
from nbgrader.preprocessors import GetGrades
from nbgrader.utils import determine_grade, is_grade, is_locked, is_task

from .register import Register
from .release import released
from .repair import BLANK, MISSING, grade_id
from .scores import is_autograded, is_unmarked

NUMBER = r"(?<![\w.])-?\.?\d+(?:[.,/]\d+)*(?:e[-+]?\d+)?"
NO_ANSWER = "No answer was found in this cell."


class ZippingExporter(HTMLExporter):
    """Also puts the pages that one run makes into a zip, for Moodle or Canvas to take back."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.registers: dict[str, Register] = {}

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        page, resources = super().from_filename(filename, resources, **options)
        names = resources["nbgrader"]
        assignment, student = names["assignment"], names["student"]
        if assignment not in self.registers:  # This is the run's first page.
            job: Any = self.parent
            self.registers[assignment] = Register(job.coursedir, assignment)
            self.registers[assignment].feedback_zip.unlink(missing_ok=True)
        register = self.registers[assignment]

        sender = register.sender(student)
        if register.files_holding_mark(student) or not is_autograded(register, student):
            self.log.warning("NOT IN THE ZIP: the page of %s may not be on final work.", student)
        elif not sender.feedback_path:
            self.log.info("Send this page by hand: no Moodle or Canvas zip named %s.", student)
        else:
            with zipfile.ZipFile(register.feedback_zip, "a", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr(f"{sender.feedback_path}feedback-{names['notebook']}.html", page)
            self.log.info("Added the page of %s to %s", student, register.feedback_zip.name)
        return page, resources


class FeedbackPreprocessor(GetGrades):
    """Titles each part, and removes the hidden tests and the notes that are for the marker."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb, resources = super().preprocess(nb, resources)
        names = resources["nbgrader"]
        release = released(self.parent.parent.coursedir, names["assignment"])[names["notebook"]]
        public_sources = {grade_id(cell): cell.source for cell in release.cells}
        titles = part_titles(release)
        with Gradebook(self.db_url) as book:
            work = book.find_submission_notebook(
                self.notebook_id, self.assignment_id, self.student_id
            )
            waiting = {grade.name for grade in work.grades if is_unmarked(grade)}
            names["unmarked"] = sum(g.max_score for g in work.grades if g.name in waiting)
        for cell in nb.cells:
            if grade_id(cell) in waiting:
                cell.metadata.nbgrader.score = None
            if is_grade(cell) or is_task(cell):
                cell.metadata.nbgrader.title = titles.get(grade_id(cell), grade_id(cell))
            for note in (BLANK, MISSING):
                cell.source = cell.source.replace(note, NO_ANSWER)
            if is_locked(cell):
                if is_grade(cell):
                    cell.outputs = [v4.new_output("stream", text=describe_result(cell))]
                cell.source = public_sources.get(grade_id(cell), "")
        return nb, resources


def part_titles(release: NotebookNode) -> dict[str | None, str]:
    """Such as "Task 2. Log-sum-exp, part 2b", from the heading above and the part's own label."""
    found, heading, above = {}, "", ""
    for cell in release.cells:
        if cell.cell_type == "markdown" and not grade_id(cell):
            headings = re.findall(r"(?m)^#+ (.*?)(?: \(\d+ marks?\))?$", cell.source)
            heading = headings[-1] if headings else heading
        label = re.search(r'checks\.part\("(\w+)"', cell.source)
        label = label or re.search(r"(?m)^\*\*(\d+[a-z]) ", above)
        if label and not heading.startswith(f"Task {label[1]}."):
            found[grade_id(cell)] = f"{heading}, part {label[1]}"
        else:
            found[grade_id(cell)] = heading
        above = cell.source
    return found


def describe_result(cell: NotebookNode) -> str:
    """All that is shown of a test cell's output. Its traceback would quote the hidden lines."""
    errors = [output for output in cell.outputs if output.output_type == "error"]
    if not errors:
        return _result_without_error(cell)
    error = errors[0]
    if error.ename in ("KeyboardInterrupt", "CellTimeoutError"):
        return "This cell ran out of time, and was stopped."
    if _failed_visible_test(cell, error):
        return f"A test shown here fails.\n{error.ename}: {strip_ansi(error.evalue)}".strip(": ")
    case = re.match(r"(.*?): (?:expected (shape)?|got None)", error.evalue)
    if error.ename != "AssertionError" or not case:
        return f"A hidden test fails, with {error.ename}."
    fault = "shape" if case[2] else "result"
    return f"A hidden test finds the wrong {fault}. The case: {re.sub(NUMBER, '…', case[1])}"


def _result_without_error(cell: NotebookNode) -> str:
    """A cell that raises nothing may still give only part of its marks, as its last value."""
    mark, most = determine_grade(cell)
    if grade_id(cell) == "diagnoses":  # Which ones are right would tell classmates the answers.
        right = f"{2 + mark / 3:g}" if mark else "At most 2"
        remarks = "".join(output.get("text", "") for output in cell.outputs)
        rule = "The first two right answers earn nothing, and each further one earns 3 marks."
        return f"{remarks}{right} of your 8 diagnoses are right. {rule}"
    if mark < most:
        return f"The tests give {mark:g} of the {most:g} marks."
    return "All the tests pass." if most else "This cell ran without error."


def _failed_visible_test(cell: NotebookNode, error: NotebookNode) -> bool:
    """Whether the traceback shows that the cell had not reached its hidden lines."""
    before, marker, _ = cell.source.lstrip("\n").partition("BEGIN HIDDEN TESTS")
    trace = strip_ansi("\n".join(error.traceback))
    lines = [int(n) for n in re.findall(rf"In ?\[{cell.execution_count}\], line (\d+)", trace)]
    return not marker or (bool(lines) and max(lines) <= before.count("\n"))
