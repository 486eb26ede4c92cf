"""Reading who handed a file in, from the name that the course platform gave it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import takewhile
from pathlib import Path, PurePath
from typing import NamedTuple

from dateutil import parser as dates

# Tried in this order, from the start of every zip, folder and file name in a path.
PATTERNS = {
    "moodle": r"(?P<student_id>(?P<name>.+?)_(?P<serial>\d+))_assignsubmission_file",
    "blackboard": r"(?P<student_id>.+?_.+?)_attempt_(?P<serial>\d{4}(-\d\d){5})",
    "brightspace": r"(?P<student_id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]+ \d{3,4}( ?[AP]M)?)",
    "canvas": r"(?:LATE_|(?P<name>.*?)_(?:LATE_|late_)?)??"
    r"(?P<student_id>anon_[^\W_]{5}|(?<=_)\d+)_(?P<serial>\d+)_",
    "plain": r"(?P<student_id>[^_]+)_",
}
# What FILE_NAMES stands for in the settings of a course made before 0.2.
OLD_SETTINGS = {
    r"(?P<student_id>[^_]+)_": "auto",
    r"[^_]+_(LATE_|late_)?(?P<student_id>\d+)_\d+_": "canvas",
    r"(?P<student_id>.+_\d+)_assignsubmission_file": "moodle",
    r".*_(?P<student_id>[^_]+)_attempt_[\d-]+_": "blackboard",
}
RECEIPT = r".+_attempt_\d{4}(-\d\d){5}\.txt"


class Sender(NamedTuple):
    """Who handed a file in, as its name says."""

    platform: str
    id: str
    name: str = ""
    serial: int = 0  # the platform's number or time for this piece of work; later is larger
    title: str = ""  # of the assignment, on the platform
    feedback_path: str = ""  # how a feedback file's path must begin, for the platform to take it


def as_id(text: str) -> str:
    """The text with only characters that are safe in nbgrader's file patterns."""
    return re.sub(r"[^\w.@-]+", "-", unicodedata.normalize("NFC", text)).strip(".") or "unnamed"


def is_anonymous(student: str) -> bool:
    return bool(re.fullmatch(r"anon_[^\W_]{5}|Participant[_-]+\d+", student))


def moodle_name(student: str) -> str:
    """The part of a Moodle student's id that is the same in every assignment."""
    return re.sub(r"_\d+$", "", student)


def possible_senders(
    paths: Iterable[PurePath], setting: str, receipts: Iterable[Path] = ()
) -> dict[PurePath, list[Sender]]:
    """Whose each file may be. `setting` is "auto", a platform, or the teacher's own pattern."""
    setting = OLD_SETTINGS.get(setting, setting)
    patterns = PATTERNS if setting == "auto" else {setting: PATTERNS.get(setting, setting)}
    found: dict[PurePath, list[Sender]] = {path: [] for path in paths}
    for platform, pattern in patterns.items():
        unread = [path for path in found if not found[path]]
        read = {
            path: [_sender(platform, match, path) for match in matches]
            for path, matches in _matches(unread, pattern).items()
        }
        if platform == "blackboard":
            read = _split_blackboard_ids(read, receipts)
        if platform == "canvas" and setting == "auto" and not _are_canvas_names(read.values()):
            continue
        found |= read
    return found


def _matches(paths: list[PurePath], pattern: str) -> dict[PurePath, list[re.Match[str]]]:
    """For each path, a match for each different id in its zip, folder and file names.

    A zip or folder that holds the work of a whole class names no student, so it is skipped.
    """
    # A path's chain has each of its zips, folders and files whose name fits, outermost first.
    chains: dict[PurePath, list[tuple[PurePath, re.Match[str]]]] = {path: [] for path in paths}
    for path in paths:
        for step in [*reversed(path.parents), path]:
            if match := re.match(pattern, unicodedata.normalize("NFC", step.name)):
                chains[path].append((step, match))
    ids_inside = defaultdict(set)  # for each zip or folder, the chains of ids below it
    for chain in chains.values():
        for depth, (folder, _) in enumerate(chain):
            ids_inside[folder].add(tuple(match["student_id"] for _, match in chain[depth + 1 :]))

    def holds_a_class(folder: PurePath, who: str) -> bool:
        # Two ids may be one student's drafts, such as my_work and old_work. So two are enough
        # only in a download whose own name has no digit, as a student's number would.
        is_download = len(folder.parts) == 1 and not re.search(r"\d", who)
        different_ids = len(ids_inside[folder] - {()})
        return different_ids >= (2 if is_download else 3)

    def outermost(chain: list[tuple[PurePath, re.Match[str]]]) -> list[re.Match[str]]:
        by_id: dict[str, re.Match[str]] = {}
        for step, match in chain:
            if not holds_a_class(step, match["student_id"]):
                by_id.setdefault(match["student_id"], match)
        return list(by_id.values())

    return {path: outermost(chain) for path, chain in chains.items()}


def _sender(platform: str, match: re.Match[str], path: PurePath) -> Sender:
    if platform == "blackboard":  # its id is still joined to the title
        return Sender(platform, match["student_id"], "", int(match["serial"].replace("-", "")))
    student = as_id(match["student_id"])
    if platform == "brightspace":
        title = path.parts[0].rpartition(" Download ")[0]
        return Sender(platform, student, match["name"], _sortable_time(match["time"]), title)
    if platform in ("moodle", "canvas"):
        name, serial = match["name"] or "", int(match["serial"])
        return Sender(platform, student, name, serial, "", _feedback_path(platform, match))
    return Sender("plain", student)


def _feedback_path(platform: str, match: re.Match[str]) -> str:
    """Both platforms take feedback back under the names that their own download had."""
    if platform == "canvas":
        return match[0]
    is_folder = match.string in (match[0], f"{match[0]}_")
    return f"{match.string}/" if is_folder else f"{match[0]}_"


def _sortable_time(time: str) -> int:
    """Such as 203009242126 for "Sep 24, 2030 926 PM", or 0 for a date in another language."""
    with_colon = re.sub(r"(?=\d\d( ?[AP]M)?$)", ":", time)
    try:
        return int(dates.parse(with_colon).strftime("%Y%m%d%H%M"))
    except ValueError:
        return 0


def _are_canvas_names(read: Collection[list[Sender]]) -> bool:
    """Whether most names fit Canvas's pattern, with one student's name to each id.

    A date, as in ann_2030_10_hw, fits the pattern too, but then students share the "id".
    """
    fits = [candidates[-1] for candidates in read if candidates]
    ids = {sender.id for sender in fits}
    ids_with_names = {(sender.id, sender.name) for sender in fits}
    return len(ids) == len(ids_with_names) and 2 * len(fits) >= len(read)


def _split_blackboard_ids(
    read: dict[PurePath, list[Sender]], receipts: Iterable[Path]
) -> dict[PurePath, list[Sender]]:
    """Split Blackboard's Title_username, of which both parts may hold a `_`.

    A receipt gives the username. With no receipt, the title is the start that all names share.
    """
    titles, names = set(), {}
    for receipt in receipts:
        joined = unicodedata.normalize("NFC", receipt.name).rpartition("_attempt_")[0]
        text = receipt.read_text("utf-8", errors="replace")
        who = re.match(r"(?:.*?: )?(?P<name>.*)\((?P<user>.+)\)", text)  # Name: Ann Ash (aash)
        if who and joined.endswith(f"_{who['user']}"):
            titles.add(joined.removesuffix(f"_{who['user']}"))
            names[joined] = who["name"].strip()
    words = [sender.id.split("_")[:-1] for candidates in read.values() for sender in candidates]
    agreed = takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))
    shared = "_".join(column[0] for column in agreed)

    def split(sender: Sender) -> Sender:
        fitting = [title for title in titles if sender.id.startswith(f"{title}_")]
        title = max(fitting, key=len, default=shared or sender.id.partition("_")[0])
        username = as_id(sender.id.removeprefix(f"{title}_"))
        return sender._replace(id=username, name=names.get(sender.id, ""), title=title)

    return {path: [split(sender) for sender in candidates] for path, candidates in read.items()}
