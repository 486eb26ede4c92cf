"""Before marking, undo what a student's editing has done to the released cells.

The notebook is built anew. All that the student wrote is kept, in the student's order, but every
cell's role comes from the released notebook: its type, its marks, and that it runs at all.
"""

import re
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked, is_solution

from .release import released

NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
# Notes for the marker, which stand in place of a written answer.
MISSING = "This cell was not handed in. The answer may be in another cell."
BLANK = "Nothing was written in this cell. The answer may be in another cell."
MIN_PROSE_WORDS = 30  # with this many words of comment, a code cell may hold a written answer
COMMENT_OR_DOCSTRING = r"#.*|\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3}"


@dataclass(eq=False)
class StudentCell:
    """One cell of the student's notebook.

    `origin` is the index of the released cell whose role it has. It is None for a cell that the
    student added.
    """

    cell_type: str
    source: str
    origin: int | None
    attachments: dict[str, Any] = field(default_factory=dict)


class Repair(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        names = resources["nbgrader"]
        release = released(self.parent.parent.coursedir, names["assignment"])[names["notebook"]]
        return repaired(nb, release), resources


def repaired(handed_in: NotebookNode, release: NotebookNode) -> NotebookNode:
    """The student's notebook, with every test and written answer of the release in it once."""
    work = StudentNotebook(handed_in.cells, release.cells)
    has_stray_writing = any(map(work.may_hold_stray_writing, work.cells))
    work.cells = [part for cell in work.cells for part in work.unmerge(cell)]
    for origin in work.answers:
        work.restore_answer(origin)
    for origin in work.locked:
        work.restore_locked(origin)
    if has_stray_writing:
        work.send_marker_to_blank_answers()

    notebook = v4.new_notebook(metadata=release.metadata)
    for number, cell in enumerate(work.cells):
        new = NEW_CELL[cell.cell_type](cell.source, id=f"cell-{number}")
        if cell.origin is not None:
            new.metadata = deepcopy(release.cells[cell.origin].metadata)
        if cell.attachments and cell.cell_type != "code":
            new.attachments = cell.attachments
        notebook.cells.append(new)
    return notebook


def grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


class StudentNotebook:
    """The student's `cells`, which the methods change, beside the `released` cells."""

    def __init__(self, handed_in: list[NotebookNode], released: list[NotebookNode]) -> None:
        self.released = released
        # These three hold indices of released cells. The locked cells are the set-up and the tests.
        self.answers = [n for n, cell in enumerate(released) if is_solution(cell)]
        self.written_answers = [n for n in self.answers if is_grade(released[n])]
        self.locked = [n for n, cell in enumerate(released) if is_locked(cell)]

        # A cell is recognised by its id or, if it has none, by its text.
        keys = [grade_id(cell) or cell.source for cell in released]
        self.cells = []
        for cell in handed_in:
            key = grade_id(cell) or cell.source
            origin = keys.index(key) if key in keys else None
            attachments = cell.get("attachments", {})
            self.cells.append(StudentCell(cell.cell_type, cell.source, origin, attachments))

    def may_hold_stray_writing(self, cell: StudentCell) -> bool:
        """Whether the student has put words in this cell, although no marker is sent to it."""
        text = cell.source.strip()
        if not text or cell.origin in self.written_answers:
            return False
        if cell.origin is None:
            return True
        original = self.released[cell.origin].source
        if text == original.strip():
            return False
        if cell.origin not in self.answers or cell.cell_type != "code":
            return True
        comments = re.findall(COMMENT_OR_DOCSTRING, cell.source)
        n_words = sum(len(comment.split()) for comment in comments if comment not in original)
        return n_words >= MIN_PROSE_WORDS

    def unmerge(self, cell: StudentCell) -> list[StudentCell]:
        """Separate an answer from the released cells that it was merged with, or typed into."""
        blanks = {other.source for other in self.released if is_grade(other)}
        found_elsewhere = {c.origin for c in self.cells if c is not cell and c.source not in blanks}
        not_answers = {
            n: other.source
            for n, other in enumerate(self.released)
            if n not in self.answers and other.source.strip()
        }
        for origin in self.answers:
            if origin in found_elsewhere:
                continue
            source, above, below = cell.source, [], []
            text_above, text_below = not_answers.get(origin - 1), not_answers.get(origin + 1)
            if text_above and source.startswith(text_above + "\n"):
                source = source.removeprefix(text_above)
                above = [self._fresh_copy(origin - 1)]
            if text_below and source.endswith("\n" + text_below):
                source = source.removesuffix(text_below)
                below = [self._fresh_copy(origin + 1)]
            if above or below:
                cell_type = self.released[origin].cell_type
                answer = StudentCell(cell_type, source.strip("\n"), origin, cell.attachments)
                return [*above, answer, *below]
        return [cell]

    def restore_answer(self, origin: int) -> None:
        """However it was copied, split or retyped, leave one cell with the role of this answer."""
        stub = self._fresh_copy(origin)
        copies = [cell for cell in self.cells if cell.origin == origin]
        if not copies:
            if origin in self.written_answers:
                _replace_with_note(stub, MISSING)
                self._insert_late(stub, origin, start=0)
            return

        attempts = [cell for cell in copies if cell.source.strip() not in ("", stub.source.strip())]
        if not attempts and origin in self.written_answers:
            attempts = self._new_cells_beside(copies[-1], stub.cell_type)
        if not attempts:
            self.cells.insert(self.cells.index(copies[0]), stub)
            attempts = [stub]
        self.cells = [cell for cell in self.cells if cell in attempts or cell not in copies]
        self._join_attempts(attempts, origin)

    def _join_attempts(self, attempts: list[StudentCell], origin: int) -> None:
        """Join the pieces of one answer, and give its role to the first."""
        cell_type = self.released[origin].cell_type
        # Beside a copy of the right type, one of another type is a draft that was switched off.
        active = [cell for cell in attempts if cell.cell_type == cell_type] or attempts
        for cell in attempts:
            cell.origin = None
        for cell in active:
            cell.cell_type = cell_type
        # The role goes to the first, or a draft kept at the end would draw the tests after it.
        active[0].origin = origin

        previous = active[0]
        for cell in active[1:]:
            # Drafts of code stay apart, as one may fail. An indented cell continues a function.
            if origin in self.written_answers or cell.source[0] in " \t":
                previous.source += ("\n" if cell_type == "code" else "\n\n") + cell.source
                previous.attachments |= cell.attachments
                self.cells.remove(cell)
            else:
                previous = cell

    def _new_cells_beside(self, answer: StudentCell, cell_type: str) -> list[StudentCell]:
        """The cells of this type that the student added just above and below a blank answer."""

        def is_beside(cell: StudentCell) -> bool:
            return cell.origin in (None, answer.origin)

        at = self.cells.index(answer)
        above = list(takewhile(is_beside, reversed(self.cells[:at])))
        below = list(takewhile(is_beside, self.cells[at + 1 :]))
        added = [cell for cell in [*reversed(above), *below] if cell.origin is None]
        written = [cell for cell in added if cell.cell_type == cell_type and cell.source.strip()]
        # An edited question is known by its first line, and stays where it is.
        questions = {cell.source.partition("\n")[0] for cell in self.released if not grade_id(cell)}
        return [cell for cell in written if cell.source.partition("\n")[0] not in questions]

    def restore_locked(self, origin: int) -> None:
        """Leave one unedited copy of a locked cell, in a place where it can run."""
        earlier_answers = [n for n in self.answers if n < origin]
        if earlier_answers:  # A test goes after its own answer, and after the set-up.
            set_up = [n for n in self.locked if n < self.answers[0]]
            start = 1 + max(self._positions([*set_up, earlier_answers[-1]]), default=-1)
            end = len(self.cells)
        else:  # The set-up goes before every answer.
            start = 0
            end = min(self._positions(self.answers), default=len(self.cells))

        copies = [cell for cell in self.cells if cell.origin == origin]
        original = self._fresh_copy(origin)
        if well_placed := [at for at in self._positions([origin]) if start <= at < end]:
            self.cells.insert(well_placed[-1] + 1, original)
        else:
            self._insert_late(original, origin, start)
        for copy in copies:
            copy.origin = None  # An edited copy may hold the student's code, such as an import.
            if copy.source == original.source:
                self.cells.remove(copy)

    def send_marker_to_blank_answers(self) -> None:
        for origin in self.written_answers:
            for cell in self.cells:
                if cell.origin == origin and cell.source == self.released[origin].source:
                    _replace_with_note(cell, BLANK)

    def _insert_late(self, cell: StudentCell, origin: int, start: int) -> None:
        """Insert it at `start` or later, as late as it can go, so that helper cells run first."""
        later = [n for n in range(origin + 1, len(self.released)) if grade_id(self.released[n])]
        at = min((at for at in self._positions(later) if at >= start), default=len(self.cells))
        while at > start and (self.cells[at - 1].origin or 0) > origin:
            at -= 1  # back over the next task's text
        self.cells.insert(at, cell)

    def _positions(self, origins: list[int]) -> list[int]:
        """Where the student's notebook now has the cells with these origins."""
        return [at for at, cell in enumerate(self.cells) if cell.origin in origins]

    def _fresh_copy(self, origin: int) -> StudentCell:
        return StudentCell(self.released[origin].cell_type, self.released[origin].source, origin)


def _replace_with_note(cell: StudentCell, note: str) -> None:
    """nbgrader gives 0 for an unchanged answer cell, but sends the marker to a changed one."""
    cell.source = f"# {note}" if cell.cell_type == "code" else note
