"""Putting the marking code into a course folder, new or old."""

import shutil
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ..mathjax import mathjax_script

TEMPLATE = Path(__file__).with_name("course_template")
CONFIG = "nbgrader_config.py"
HOOK = """
# This course's collecting, marking, feedback and export. Settings below these lines override it.
import sys  # noqa: E402

sys.path.insert(0, str(Path(__file__).resolve().parent))
from marking import configure  # noqa: E402

configure(c)
"""
AFTERWARDS = """Restart JupyterLab if it is running there. Then, for each collected assignment:

    nbgrader zip_collect ASSIGNMENT                 (finds work that was missed, or is not final)
    nbgrader autograde ASSIGNMENT --force           (finds false zeros, and adds students' names)
    nbgrader generate_feedback ASSIGNMENT           (if you had made feedback)

These keep the marks and comments that you gave."""


def require_course(folder: Path) -> None:
    files = [folder / CONFIG, folder / "gradebook.db"]
    if not (all(file.is_file() for file in files) and any(folder.glob("source/*/checks.py"))):
        raise ValueError(f"{folder} is not a course made by `brml-nn assign`.")


def upgrade(folder: Path) -> str:
    """Give the course in `folder` this release's marking code, and say what to do next.

    Its marks, work and questions aren't touched. From a terminal: `brml-nn upgrade my-course`.
    """
    require_course(folder)
    lines = [f"Upgraded {folder}. Its gradebook, submissions, masters and releases are unchanged."]
    if replaced := add_marking_code(folder):
        lines.append(f"The files that were replaced are in {replaced}.")
    return "\n".join([*lines, AFTERWARDS])


def add_marking_code(course: Path) -> Path | None:
    """Write marking/ into the course. Returns the folder that keeps any files that it replaced."""
    changed = {}
    for name, content in _marking_files(course).items():
        if not (course / name).is_file() or (course / name).read_bytes() != content:
            changed[name] = content
    folders = (course / "marking" / f"replaced-{number}" for number in count(1))
    replaced = next(folder for folder in folders if not folder.exists())

    # Written alongside and then renamed, so that a full disk leaves the course as it was.
    with TemporaryDirectory(prefix=".brml-nn-", dir=course) as scratch:
        for name, content in changed.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        for name in changed:
            if name == Path(CONFIG):
                shutil.copymode(course / name, Path(scratch, name))
            elif (course / name).exists():
                _move(course / name, replaced / name.relative_to("marking"))
            _move(Path(scratch, name), course / name)
    return replaced if replaced.exists() else None


def _marking_files(course: Path) -> dict[Path, bytes]:
    """What each file should hold, by its path in the course. The settings come last."""
    files = {Path("marking", "mathjax.js"): mathjax_script().encode()}
    for file in (TEMPLATE / "marking").rglob("*"):
        if file.suffix in (".py", ".j2", ".js"):
            files[file.relative_to(TEMPLATE)] = file.read_bytes()
    settings = (course / CONFIG).read_bytes()
    if b"from marking import" not in settings:
        newline = "\r\n" if b"\r\n" in settings else "\n"
        settings += HOOK.replace("\n", newline).encode()
    return files | {Path(CONFIG): settings}


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
