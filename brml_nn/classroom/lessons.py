"""Choosing some of the lessons, and copying them to a learner's folder."""

import json
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from .._core.bundled_files import NOTEBOOKS
from .._core.reports import listed

NUMBERED = re.compile(r"\d\d-.*\.ipynb")
NOTEBOOK_LINK = re.compile(r"\[(?P<words>[^][]*)]\((?P<file>[^():#]+\.ipynb)[^)]*\)")
# Each copy has the chosen lessons' numbers under this key of its metadata, where they survive a
# zip, an upload and a renaming.
CHOICE = "brml_nn_lessons"


def _course_files() -> list[Path]:
    """Everything in the notebooks' folder that a learner gets. `text/` holds only the sources."""
    files = []
    for path in sorted(NOTEBOOKS.rglob("*")):
        parts = path.relative_to(NOTEBOOKS).parts
        is_hidden = any(part.startswith((".", "__pycache__")) for part in parts)
        if path.is_file() and not is_hidden and parts[0] != "text":
            files.append(path)
    return files


def _by_number(files: list[Path]) -> dict[int, Path]:
    lessons: dict[int, Path] = {}
    for path in files:
        if path.parent == NOTEBOOKS and NUMBERED.fullmatch(path.name):
            lessons.setdefault(int(path.name[:2]), path)
    return lessons


LESSONS = _by_number(_course_files())
# These go with every choice of lessons: the glossary and the refresher, and in a teacher's own
# edition their notebooks and data too.
COMPANIONS = [path for path in _course_files() if path not in LESSONS.values()]


def numbers(text: str) -> list[int]:
    """The lessons that a list of numbers and ranges names, in order.

    >>> numbers("14,1-3")
    [1, 2, 3, 14]
    """
    chosen: set[int] = set()
    for part in text.split(","):
        ends = re.fullmatch(r"\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?", part)
        if not ends:
            raise ValueError(f"--lessons takes numbers and ranges, such as 1-5,14, not {text!r}.")
        first, last = int(ends[1]), int(ends[2] or ends[1])
        for number in (first, last):
            if number not in LESSONS:
                raise ValueError(f"There is no lesson {number}. {_available()}")
        if first > last:
            raise ValueError(f"The range {first}-{last} runs backwards. Write {last}-{first}.")
        chosen.update(number for number in LESSONS if first <= number <= last)
    return sorted(chosen)


def _available() -> str:
    if list(LESSONS) == list(range(len(LESSONS))) and LESSONS:
        return f"They run from 0 to {max(LESSONS)}."
    return f"This copy of the course has {list(LESSONS)}."


def among(lesson: Path, given: Collection[Path]) -> dict[str, Any]:
    """The lesson's notebook, as JSON data, for a reader who has only the `given` notebooks.

    A link to any other notebook becomes plain words. If the next lesson is one of those, the reader
    is told where to go instead.
    """
    names = {path.name for path in given}

    def is_given(link: re.Match[str]) -> bool:
        return Path(unquote(link["file"])).name in names

    def link_or_words(link: re.Match[str]) -> str:
        return link[0] if is_given(link) else link["words"]

    def adapt(paragraph: str) -> str:
        before, _, after = paragraph.partition("Next:")
        next_link = NOTEBOOK_LINK.search(after)
        if next_link and not is_given(next_link):
            paragraph = before + _where_to_go_next(lesson, given, next_link["words"])
        return NOTEBOOK_LINK.sub(link_or_words, paragraph)

    notebook = json.loads(lesson.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            paragraphs = "".join(cell["source"]).split("\n\n")
            cell["source"] = "\n\n".join(map(adapt, paragraphs))
    return notebook


def _where_to_go_next(lesson: Path, given: Collection[Path], next_in_course: str) -> str:
    """Words that stay true if more lessons are added later, since a copy is never rewritten."""
    full_course = f"The full course goes on with {next_in_course}."
    later = [path for path in given if NUMBERED.fullmatch(path.name) and path.name > lesson.name]
    if not later:
        return f"That completes the lessons that were first chosen for you. {full_course}"
    following = min(later, key=lambda path: path.name)
    link = f"[{_title(following)}]({quote(following.name)})"
    return f"Next, of the lessons that were first chosen for you: {link}. {full_course}"


def _title(notebook: Path) -> str:
    cells = json.loads(notebook.read_bytes())["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    heading = re.search(r"^# (.+)", prose, re.MULTILINE)
    return heading[1] if heading else notebook.stem


def prepare(folder: Path, chosen: Collection[int] = ()) -> Path:
    """Make `folder` ready for JupyterLab, and return the notebook to open first.

    A lesson that is missing from a folder of notebooks may have been deleted on purpose. So such a
    folder gets only the lessons that are `chosen` now.
    """
    notebooks = sorted(folder.glob("[!.]*.ipynb"))
    if chosen or not notebooks:
        return copy(folder, chosen)[0]
    n_lessons = sum(folder / lesson.name in notebooks for lesson in LESSONS.values())
    report = f"Opening {folder} as it is, with {n_lessons} of the {len(LESSONS)} lessons."
    if n_lessons < len(LESSONS):
        report += f" {_how_to_get_the_rest()}"
    print(report, flush=True)
    _warn_of_damage(notebooks)
    return notebooks[0]


def copy(folder: Path, chosen: Collection[int] = ()) -> list[Path]:
    """Copy the `chosen` lessons and their companions to `folder`, and return the notebooks' paths.

    By default, the lessons are those chosen for this folder before, or else all of them. A file
    that is already there may hold a learner's work, so it is left alone.
    """

    def target(source: Path) -> Path:
        return folder / source.relative_to(NOTEBOOKS)

    folder.mkdir(parents=True, exist_ok=True)
    choice = sorted({*chosen, *_earlier_choice(folder)})
    wanted = [LESSONS[number] for number in chosen or choice or LESSONS]
    present = [path for path in [*LESSONS.values(), *COMPANIONS] if os.path.lexists(target(path))]
    new = [path for path in wanted + COMPANIONS if path not in present]
    for source in new:
        content = source.read_bytes()
        if choice and source.suffix == ".ipynb":
            notebook = among(source, present + new)
            notebook["metadata"][CHOICE] = choice
            content = json.dumps(notebook, indent=1, ensure_ascii=False).encode()
        _write_atomically(target(source), content)

    print(_report(folder, wanted, present, new), flush=True)
    _warn_of_damage([target(path) for path in present if path.suffix == ".ipynb"])
    return [target(path) for path in wanted + COMPANIONS if path.suffix == ".ipynb"]


def _report(folder: Path, wanted: list[Path], present: list[Path], new: list[Path]) -> str:
    n_copied = len(set(new) & set(wanted))
    report = f"Copied {n_copied} of the {len(LESSONS)} lessons to {folder}."
    if companions := [path.name for path in new if path in COMPANIONS]:
        report += f" Added {listed(companions)}."
    if n_copied < len(wanted):
        report += f" Left {len(wanted) - n_copied} that were already there."
    if set(LESSONS.values()) - {*present, *new}:
        report += f" {_how_to_get_the_rest()}"
    return report


def _how_to_get_the_rest() -> str:
    return f"For the rest, add --lessons {min(LESSONS)}-{max(LESSONS)}."


def _warn_of_damage(notebooks: list[Path]) -> None:
    for notebook in notebooks:
        if _metadata(notebook) is None:
            advice = "For a fresh copy of a lesson, rename it and run `brml-nn copy` on its folder."
            print(f"{notebook} is damaged. {advice}", flush=True)


def _earlier_choice(folder: Path) -> set[int]:
    choice: set[int] = set()
    for notebook in folder.glob("*.ipynb"):
        metadata = _metadata(notebook) or {}
        choice.update(number for number in LESSONS if number in metadata.get(CHOICE, []))
    return choice


def _metadata(notebook: Path) -> dict[str, Any] | None:
    """None if the file is not a readable notebook."""
    try:
        return dict(json.loads(notebook.read_bytes())["metadata"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _write_atomically(target: Path, content: bytes) -> None:
    """The copy gets its name last, so that no later run takes half a lesson for a learner's."""
    partial = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        partial.rename(target)
    except OSError as error:
        raise OSError(f"Could not write {target}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)
