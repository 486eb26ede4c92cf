"""Making a course folder."""

import os
import re
import secrets
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader.api import Base
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine
from traitlets.config import Config

from ..._core.inputs import check_int
from . import exercise_14_2, master, non_iid_test
from .course_template.marking.release import try_to_generate
from .upgrading import CONFIG, TEMPLATE, add_marking_code

COURSE_ID = "nearest-neighbours"
ASSIGNMENTS = {module.NAME: module.material for module in (exercise_14_2, non_iid_test)}
DEFAULT_DIGITS = (4, 9)
SEEDS = 10**15


def assign(folder: Path, digits: Sequence[int] | None = None, seed: int | None = None) -> str:
    """Create the course in `folder`, which must be new, and say what to do next.

    `digits` are the two to tell apart. With no `seed`, one is drawn at random: anyone who knows
    the seed can make the answers. From a terminal: `brml-nn assign my-course --digits 3 8`.
    """
    a, b = (check_int(digit, "Each digit", 0, 9) for digit in digits or DEFAULT_DIGITS)
    if a == b:
        raise ValueError(f"The two digits must differ, but both are {a}.")
    seed = secrets.randbelow(SEEDS) if seed is None else check_int(seed, "The seed", 0, SEEDS)
    target = folder.resolve()
    if target.exists():
        raise ValueError(f"{folder} already exists, and is left as it is. Name a new folder.")
    # nbgrader puts the path, unescaped, into file patterns, format strings and a database URL.
    if awkward := re.search(r"[\[{}*?]|%[0-9A-Fa-f]{2}", str(target)):
        raise ValueError(f"nbgrader cannot work in {target}, because of the {awkward[0]!r} in it.")
    nearest = next(parent for parent in target.parents if parent.exists())
    if not nearest.is_dir():
        raise ValueError(f"{nearest} is a file, so the course cannot go inside it.")

    # Built alongside and then renamed, so that a failure leaves nothing behind.
    with TemporaryDirectory(prefix=".brml-nn-", dir=nearest) as scratch:
        course = Path(scratch, "course")
        _build(course, target, (a, b), seed)
        target.parent.mkdir(parents=True, exist_ok=True)
        course.rename(target)
    return f"Created {folder}\n\n" + (target / "README.txt").read_text(encoding="utf-8").rstrip()


def _command(program: str, folder: Path) -> str:
    """How to start one of this environment's programs from `folder`, with nothing activated."""
    path = Path(sysconfig.get_path("scripts"), program)
    if folder.is_relative_to(Path(sys.prefix).parent):
        path = Path(os.path.relpath(path, folder))
    if os.name != "nt":
        return shlex.quote(str(path))
    return f'& "{path}"' if " " in str(path) else str(path)  # as PowerShell wants it


def _build(course: Path, target: Path, digits: tuple[int, int], seed: int) -> None:
    course.mkdir()
    settings = {"a": digits[0], "b": digits[1], "seed": seed, "course_id": COURSE_ID}
    for program in ("nbgrader", "jupyter-lab", "brml-nn"):
        settings[program.replace("-", "_")] = _command(program, target)
    for file in (CONFIG, "README.txt"):
        text = master.fill((TEMPLATE / file).read_text(encoding="utf-8"), settings)
        (course / file).write_text(text, encoding="utf-8")
    add_marking_code(course)
    _new_gradebook(course)

    for number, (name, material) in enumerate(ASSIGNMENTS.items()):
        arrays, values = material(digits, np.random.default_rng([number, *digits, seed]))
        source = course / "source" / name
        source.mkdir(parents=True)
        np.savez_compressed(source / "data.npz", **arrays)
        shutil.copyfile(TEMPLATE / "checks.py", source / "checks.py")
        nbformat.write(master.notebook(name, values), source / f"{name}.ipynb")
        _release(course, name)
        (course / "downloaded" / name / "archive").mkdir(parents=True)


def _new_gradebook(course: Path) -> None:
    """nbgrader would start `alembic` for this, which only an activated environment can find."""
    engine = create_engine(f"sqlite:///{course / 'gradebook.db'}")
    with engine.begin() as connection:
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()


def _release(course: Path, name: str) -> None:
    """`nbgrader generate_assignment`, with none of the user's settings."""
    directory = CourseDirectory(root=str(course), course_id=COURSE_ID, assignment_id=name)
    if why := try_to_generate(directory, Config()):
        raise OSError(f"Could not make {name}: {why}")
