"""Finding the assignment's column, and each student's row, in a platform's sheet."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

from .course_template.marking.platforms import Sender, as_id, is_anonymous, moodle_name
from .sheets import MarksColumn, Sheet


def find_column(
    sheet: Sheet, chosen: str | None, assignment: str, titles: set[str], others: list[str]
) -> MarksColumn:
    """The column that the teacher has `chosen`, or the only one that can be for `assignment`.

    `titles` are what the platform's zip calls it. `others` are the course's other assignments.
    """

    def with_title(wanted: Collection[str]) -> list[MarksColumn]:
        return [column for column in sheet.columns if _words(column.title) in map(_words, wanted)]

    def mentioning(name: str) -> list[MarksColumn]:
        return [c for c in sheet.columns if f" {_words(name)} " in f" {_words(c.title)} "]

    if chosen:
        found = [column for column in sheet.columns if sheet.headings[column.place] == chosen]
        found = found or with_title([chosen])
    else:
        found = with_title(titles) or mentioning(assignment)
        if not found and not any(mentioning(other) for other in others):
            found = sheet.columns
    if len(found) != 1:
        listed = "".join(f'\n    --column "{sheet.headings[c.place]}"' for c in sheet.columns)
        raise ValueError(f"Say which column of {sheet.file} is for {assignment}:{listed}")
    return found[0]


class RowFinder:
    """A sheet's rows, filed under each thing by which a platform's zip may name a student."""

    def __init__(self, sheet: Sheet) -> None:
        self.platform = sheet.platform
        self.groups: set[str] = set()
        self.places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for place, row in sheet.students.items():
            self.groups.update(as_id(name) for name in sheet.cells(row, "group"))
            ids = [as_id(text).casefold() for text in sheet.ids(row)]
            keys = {
                ("name", *sorted(_words(sheet.name(row)).split())),
                ("number", *re.findall(r"\d+", ids[0])),
                ("main id", ids[0]),
                *(("any id", text) for text in ids),
            }
            for key in keys:
                self.places[key].append(place)

    def find(self, sender: Sender) -> list[int]:
        """The place of every row that may be this student's."""
        same_platform = sender.platform == self.platform
        if same_platform and self.platform == "brightspace":  # Its zip and sheet share only names.
            return self.places["name", *sorted(_words(sender.name).split())]
        if self.platform == "moodle" and (number := re.fullmatch(r".+_(\d+)", sender.id)):
            # A group's work bears the group's number, which may also be a participant's.
            is_group = moodle_name(sender.id) in self.groups
            return [] if is_group else self.places["number", number[1]]
        return self.places["main id" if same_platform else "any id", sender.id.casefold()]


def why_no_row_fits(sheet: Sheet, students: Collection[str]) -> str:
    advice = "Is it this class's?"
    if sheet.platform == "moodle":
        advice = "Is it this assignment's own worksheet? Each numbers the students differently."
    elif sheet.platform == "brightspace":
        advice = "Export it with First Name and Last Name, which are all that the zip gives."
    elif any(is_anonymous(student) for student in students):
        advice = "Turn anonymous marking off, add a new download of the zip, and run zip_collect."
    return (
        f"{sheet.file} has no row for any of those who handed in: {', '.join(students)}. {advice}"
    )


def _words(text: str) -> str:
    """The text in lower case, with one space between its words and no punctuation."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold()))
