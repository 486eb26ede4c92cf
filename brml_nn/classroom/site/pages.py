"""The site's pages: sources for Sphinx, and the plain pages that hold only explorers.

The sources keep the project's layout, so the links between the manual and the lessons hold.
"""

import json
import shutil
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

import nbformat

from ..._core.bundled_files import DOCS, ROOT, manual_pages
from . import fragments
from .course import FILE_LINK, linked_files, without_dead_links
from .execution import Job
from .lesson_page import LessonPage
from .recording import Recording

Lectures = Mapping[str, Mapping[str, Any]]  # what `Capture.record_lecture` reported, by page
LECTURES_INTRODUCTION = (
    "For a projector and a clicker, with [these keys](docs/lectures.md), or to print:"
)


def write_sources(
    source: Path,
    site: Path,
    student_files: Path,
    notebooks: Sequence[Job],
    lectures: Lectures,
    recordings: Mapping[str, Recording],
) -> None:
    """Write Sphinx's sources into `source`, and the files that their pages load into `site`."""
    (source / "notebooks").mkdir(parents=True)
    has_own_files = any(path.suffix != ".ipynb" for path in student_files.iterdir())
    if has_own_files:
        shutil.make_archive(str(site / "lessons"), "zip", student_files)
        only_data = shutil.ignore_patterns("*.ipynb")
        shutil.copytree(student_files, site / "notebooks", ignore=only_data)

    answer_keys = {}
    for job in notebooks:
        unrun = nbformat.read(student_files / job.name, 4)
        page = LessonPage(job, site, source / "notebooks", recordings)
        page.write(unrun, has_own_files)
        answer_keys[Path(job.name).stem] = page.answer_keys
        for name in linked_files(unrun):
            if (student_files / name).is_file() and not name.endswith(".ipynb"):
                _copy(student_files / name, source / "notebooks" / name)
    settings = {"answerKeys": answer_keys, "hasOwnFiles": has_own_files}
    settings["hasPython"] = (site / "python").exists()
    script = f"const COURSE = {json.dumps(settings)};\n"
    (site / "_static/course.js").write_text(script, encoding="utf-8")

    _write_manual(source)
    pad = fragments.explorer(recordings[fragments.PAD], "", fragments.ALL_DIGITS)
    front_page = _front_page([job.name for job in notebooks], lectures, pad)
    (source / "index.md").write_text(front_page, encoding="utf-8")


def write_plain_pages(site: Path, lectures: Lectures, recordings: Mapping[str, Recording]) -> None:
    pad = fragments.alone(recordings[fragments.PAD], "../", fragments.ALL_DIGITS)
    # Without .nojekyll, GitHub Pages drops the folders whose names start with _.
    pages = {"pad/index.html": pad, ".nojekyll": ""}
    for name, recording in recordings.items():
        pages[f"explorers/{name}/index.html"] = fragments.alone(recording)
    for name, lecture in lectures.items():
        pages[f"lecture-{name}.html"] = fragments.lecture(lecture, recordings)
    for name, text in pages.items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(text, encoding="utf-8")


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, target)


def _write_manual(source: Path) -> None:
    files = [*manual_pages().values(), *DOCS.rglob("*"), ROOT / "LICENSE"]
    for file in filter(Path.is_file, files):
        _copy(file, source / file.relative_to(ROOT))
    for file in manual_pages().values():
        page = source / file.relative_to(ROOT)
        page.write_text(without_dead_links(page.read_text("utf-8"), page.parent), encoding="utf-8")


def _manual_in_order() -> list[Path]:
    """The README ends with a table of the other pages, so their last links there give the order."""
    pages = manual_pages()
    readme = pages.pop("README").read_text("utf-8")
    last_link = {ROOT / link["file"]: link.start() for link in FILE_LINK.finditer(readme)}
    return sorted(pages.values(), key=lambda page: last_link.get(page, len(readme)))


def _front_page(notebooks: Sequence[str], lectures: Lectures, pad: str) -> str:
    items = ""
    for name, lecture in lectures.items():
        titles = [escape(screen["words"]["title"]) for screen in lecture["screens"]]
        link = f'<a href="lecture-{quote(name)}.html">{escape(lecture["title"])}</a>'
        contents = f"from “{titles[0]}” to “{titles[-1]}”" if titles[1:] else f"“{titles[0]}”"
        items += f"<li>{link}: {contents}</li>"
    return Template(Path(__file__).with_name("front.md").read_text("utf-8")).substitute(
        pad=pad,
        first=f"notebooks/{quote(notebooks[0])}",
        lessons="\n".join(f"notebooks/{name}" for name in notebooks),
        lectures=f"{LECTURES_INTRODUCTION}\n\n<ul>{items}</ul>" if items else "",
        manual="\n".join(page.relative_to(ROOT).as_posix() for page in _manual_in_order()),
    )
