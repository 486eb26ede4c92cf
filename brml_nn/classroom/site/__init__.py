"""The web edition: the course as static files, with working sliders and exercises.

`course` says what to publish. `execution` runs it in kernels, where `capture` records the
explorers (`recording`, `tracing`, `thinning`, `computed`). `pages` and `lesson_page` write the
sources for Sphinx, and `folder` delivers the result. `runtime` adds Python for the browser, which
runs browser/. The pages' own scripts and styles are in static/.
"""

import shutil
import sys
from collections.abc import Sequence
from copy import deepcopy
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from . import fragments, pages, runtime, search, wheel
from .capture import LECTURE, captured
from .course import Course, our_course, teachers_course, write_student_files
from .execution import Job, capture_job, run_all
from .folder import deliver, earlier_build
from .recording import read_recordings

__all__ = ["build", "build_course", "build_from"]

HERE = Path(__file__).parent
MAX_FRAMES = 5000  # settings to record, for one explorer


def build(folder: Path, lessons: Sequence[Path] = ()) -> str:
    """Build the site of these lessons of ours, or of all. Returns a report.

    The folder must be new or empty, or hold an earlier build.
    """
    return build_course(folder, our_course(lessons))


def build_from(folder: Path, own_folder: Path) -> str:
    """Like `build`, for the notebooks and lecture files in a teacher's own folder."""
    if folder.resolve().is_relative_to(own_folder.resolve()):
        raise ValueError(
            f"{folder} is inside {own_folder}, which this command never changes. "
            "Name a folder outside it for the site."
        )
    return build_course(folder, teachers_course(own_folder))


def build_course(folder: Path, course: Course, max_frames: int = MAX_FRAMES) -> str:
    earlier_build(folder)
    folder.mkdir(parents=True, exist_ok=True)  # fail now, if it is to fail, and not minutes later
    with TemporaryDirectory() as scratch:
        notes = _write_site(Path(scratch), course, max_frames)
        deliver(Path(scratch, "site"), folder)
    sizes = [file.stat().st_size for file in folder.rglob("*") if file.is_file()]
    summary = (
        f"Built the site: {len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB. To see it, run\n"
        f'  "{sys.executable}" -m http.server --bind 127.0.0.1 --directory "{folder}"\n'
        "and open http://127.0.0.1:8000"
    )
    return "\n".join([*notes, summary])


def _write_site(scratch: Path, course: Course, max_frames: int) -> list[str]:
    """Write it to site/ in the scratch folder. Returns what the user should be told."""
    site, source, student_files = scratch / "site", scratch / "source", scratch / "lessons"
    for part in ("explorers", "figures", "_static"):
        (site / part).mkdir(parents=True)
    notes = []
    try:
        runtime.write(site / "python")
    except runtime.MissingToolError as error:
        notes.append(
            "This site has no editors: its coding exercises show hints and solutions only. "
            f"To have them, mend this and build again: {error}"
        )

    notebooks = [Job(name, deepcopy(notebook)) for name, notebook in course.notebooks.items()]
    lectures = {
        page: capture_job(str(lecture), f"record_lecture({lecture!r})")
        for page, lecture in course.lectures.items()
    }
    pad = capture_job("the drawing pad", f"record_plain({fragments.PAD!r})")
    run_all([*notebooks, *lectures.values(), pad], site, max_frames, course.own_folder)
    recordings = read_recordings(site)
    screens = {page: captured(job.notebook.cells[0], LECTURE) for page, job in lectures.items()}

    print("Writing the pages", file=sys.stderr, flush=True)
    files_read = [name for job in notebooks for name in job.files_read]
    notes += write_student_files(course, files_read, student_files)
    pages.write_sources(source, site, student_files, notebooks, screens, recordings)
    _run_sphinx(source, scratch / "sphinx", site)
    search.write(site)
    pages.write_plain_pages(site, screens, recordings)
    for file in _static_files():
        shutil.copyfile(file, site / "_static" / file.name)
    wheel.write(site, student_files if course.own_folder else None)
    return notes


def _static_files() -> list[Path]:
    lectures, explore = HERE.parent / "lectures", HERE.parents[1] / "explore"
    mathjax = Path(str(files("sphinx-mathjax-offline"))) / "static/mathjax" / fragments.MATHJAX
    shared = [lectures / "deck.js", lectures / "deck.css", explore / "frame" / "pointer.js"]
    return [*(HERE / "static").iterdir(), *shared, mathjax]


def _run_sphinx(source: Path, work: Path, site: Path) -> None:
    from sphinx.cmd.build import build_main

    options = ["--quiet", "--conf-dir", str(HERE), "--doctree-dir", str(work / "trees")]
    if build_main([*options, str(source), str(work / "html")]):
        raise ValueError("Sphinx could not write the pages. Its reason is above.")
    unused = shutil.ignore_patterns("*.map", "*.po", "*.mo", "locales", "_sources", ".buildinfo")
    shutil.copytree(work / "html", site, dirs_exist_ok=True, ignore=unused)
