"""From the course's gradebook to the platform's sheet.

A mark is written only if it is for the student's final work, is complete, and is on the sheet's
scale. Otherwise the cell is left alone, and the report gives the reason and the next step.
"""

from collections import Counter, defaultdict
from itertools import count
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from . import report
from .course import COURSE_ID
from .course_template.marking.register import Register
from .matching import RowFinder, find_column, why_no_row_fits
from .scales import Scale, find_scale, parse_number
from .sheets import MarksColumn, Row, Sheet
from .upgrading import require_course
from .work import Work, read_gradebook, require_collected

# Moodle allows no mark over the maximum, and Brightspace only if the item is set to "Can Exceed".
ALLOWS_EXTRA_CREDIT = ("canvas", "blackboard")
# Cells that hold no grade. Blackboard writes these words where work has been handed in.
NO_GRADE = ("", "Needs Grading", "Needs Marking")


def grades(
    course: Path,
    assignment: str,
    sheet: Path,
    column: str | None = None,
    out_of: float | None = None,
) -> str:
    """Write a copy of the platform's `sheet` beside it, with the marks for `assignment` filled in.

    `column` is the assignment's title on the platform, and `out_of` is its maximum there. Each is
    needed only if the sheet leaves a doubt. Returns a report, which names everyone who got no
    mark. From a terminal: `brml-nn grades my-course exercise-14-2 sheet.csv`.
    """
    require_course(course)
    directory = CourseDirectory(root=str(course.resolve()), course_id=COURSE_ID)
    register = Register(directory, assignment)
    works, other_assignments = read_gradebook(register)
    require_collected(register)

    table = Sheet(sheet)
    titles = {sender.title for sender in register.senders.values() if sender.title}
    target = find_column(table, column, assignment, titles, other_assignments)
    rows = RowFinder(table)
    works += _only_set_aside(register, rows, {work.student for work in works})
    places = {work.student: rows.find(work.sender) for work in works}
    if not any(places.values()):
        raise ValueError(why_no_row_fits(table, places))
    scale = find_scale(table, target, out_of)

    marks, lists = _decide(works, places, register, table, target, scale)
    copy = _write_beside(sheet, assignment, table.filled(target, marks))
    filled = f"Filled in {len(marks)} of {len(table.students)} rows"
    summary = f'{filled} under "{target.title}", out of {scale.text(scale.maximum)}.'
    return report.render(summary, lists, assignment, table.platform, copy)


def _decide(
    works: list[Work],
    places: dict[str, list[int]],
    register: Register,
    sheet: Sheet,
    column: MarksColumn,
    scale: Scale,
) -> tuple[dict[int, str], dict[str, list[str]]]:
    """The marks to write, by the place of their row, and the entries of the report's lists.

    `places` has, for each student, the place of every row of the sheet that may be theirs.
    """
    marks: dict[int, str] = {}
    lists: dict[str, list[str]] = defaultdict(list)
    # For each row, the number of students whose work may belong in it.
    claims = Counter(place for own_places in places.values() for place in own_places)
    held_files = set()
    for work in works:
        own_places = places[work.student]
        rows = [sheet.students[place] for place in own_places]
        matched = len(own_places) == 1 and claims[own_places[0]] == 1
        who = _describe(sheet, rows[0]) if matched else f"{work.student} {work.sender.name}".strip()
        earned = None if work.fraction is None else round(work.fraction * scale.maximum, 2)

        if doubts := register.files_holding_mark(work.student):
            so_far = "" if earned is None else f" The work in submitted/ has {scale.text(earned)}."
            lists[report.HELD].append(f"{who}, whose ID here is {work.student}.{so_far}")
            lists[report.HELD] += [f"    {entry.path}: {entry.why}." for entry in doubts]
            held_files |= {entry.path for entry in doubts}
        elif earned is None:
            lists[report.NOT_MARKED].append(f"{who}: {work.to_do}")
        elif not matched:
            fitting = " and ".join(_describe(sheet, row) for row in rows) or "no row"
            shared = ", as does other work" if len(rows) == 1 else ""
            lists[report.NOT_MATCHED].append(f"{who}, {scale.text(earned)}: fits {fitting}{shared}")
        elif reason := _reason_to_keep(sheet, rows[0], column):
            lists[report.KEPT].append(f"{who}: {reason}. The work has {scale.text(earned)}.")
        else:
            mark = earned if sheet.platform in ALLOWS_EXTRA_CREDIT else min(earned, scale.maximum)
            marks[own_places[0]] = scale.text(mark)
            if earned > scale.maximum:
                lists[report.OVER].append(
                    f"{who}: earned {scale.text(earned)}, given {scale.text(mark)}"
                )
            before = rows[0][column.place]
            if parse_number(before) not in (None, mark):
                lists[report.CHANGED].append(f"{who}: {before} becomes {scale.text(mark)}")

    unclaimed = [row for place, row in sheet.students.items() if place not in claims]
    lists[report.NO_WORK] = [_describe(sheet, row) for row in unclaimed]
    others = {e.path: e.why for e in register.set_aside if e.path not in held_files}
    lists[report.SET_ASIDE] = [f"{path}: {why}." for path, why in others.items()]
    return marks, lists


def _only_set_aside(register: Register, rows: RowFinder, collected: set[str]) -> list[Work]:
    """The students in the sheet who handed something in, none of which could be collected."""
    works = []
    for student in sorted({entry.student for entry in register.set_aside} - collected):
        sender = register.sender(student)
        if register.files_holding_mark(student) and rows.find(sender):
            works.append(Work(student, sender))
    return works


def _reason_to_keep(sheet: Sheet, row: Row, column: MarksColumn) -> str:
    """Why this row's cell must stay as it is, or "" if it may be filled."""
    cell = row[column.place].strip()
    if cell not in NO_GRADE and parse_number(cell) is None:
        return f'the cell holds "{cell}"'
    if sheet.cells(row, "grade can be changed") == ["No"]:
        return "Moodle has locked the grade"
    return ""


def _describe(sheet: Sheet, row: Row) -> str:
    return f"{sheet.name(row)} ({sheet.ids(row)[0]})".strip()


def _write_beside(sheet: Path, assignment: str, content: bytes) -> Path:
    """Never overwrite a different copy, since marks may have been typed into it."""
    for number in count(1):
        ending = f"-{number}" if number > 1 else ""
        copy = sheet.with_stem(f"{sheet.stem}-{assignment}-filled{ending}")
        if not copy.exists() or copy.read_bytes() == content:
            break
    copy.write_bytes(content)
    return copy
