"""Making a course folder."""

import logging
import os
import re
import secrets
import shutil
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import PyFileConfigLoader

from ..._core.inputs import whole
from . import exercise_14_2, master, non_iid_test

CARRIED = Path(__file__).with_name("carried")
ASSIGNMENTS = {module.NAME: module.material for module in (exercise_14_2, non_iid_test)}
DEFAULT_DIGITS = (4, 9)
SEEDS = 10**15


def assign(folder: Path, digits: Sequence[int] | None = None, seed: int | None = None) -> str:
    """Create the course in `folder`, which must be new, and say what to do next.

    With no seed, one is drawn at random: anyone who knows the seed can make the answers.
    """
    a, b = (whole(digit, "Each digit", 0, 9) for digit in digits or DEFAULT_DIGITS)
    if a == b:
        raise ValueError(f"The two digits must differ, but both are {a}.")
    seed = secrets.randbelow(SEEDS) if seed is None else whole(seed, "The seed", 0, SEEDS)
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
        _build(course, (a, b), seed)
        target.parent.mkdir(parents=True, exist_ok=True)
        course.rename(target)
    return f"Created {folder}\n\n" + (target / "README.txt").read_text(encoding="utf-8").rstrip()


def _build(course: Path, digits: tuple[int, int], seed: int) -> None:
    course.mkdir()
    for file in ("nbgrader_config.py", "collector.py"):
        shutil.copyfile(CARRIED / file, course / file)
    readme = (CARRIED / "README.txt").read_text(encoding="utf-8")
    settings = {"a": digits[0], "b": digits[1], "seed": seed}
    (course / "README.txt").write_text(master.fill(readme, settings), encoding="utf-8")

    for number, (name, material) in enumerate(ASSIGNMENTS.items()):
        arrays, values = material(digits, np.random.default_rng([number, *digits, seed]))
        source = course / "source" / name
        source.mkdir(parents=True)
        np.savez_compressed(source / "data.npz", **arrays)
        shutil.copyfile(CARRIED / "checks.py", source / "checks.py")
        nbformat.write(master.notebook(name, values), source / f"{name}.ipynb")
        _release(course, name)
        (course / "downloaded" / name / "archive").mkdir(parents=True)


def _release(course: Path, name: str) -> None:
    """`nbgrader generate_assignment`, with this course's settings and none of the user's."""
    config = PyFileConfigLoader("nbgrader_config.py", path=str(course)).load_config()
    directory = CourseDirectory(config=config, assignment_id=name)
    log = logging.getLogger(__name__)
    # nbgrader runs `alembic` by name, which only an activated environment has on its PATH.
    path = os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + path
    try:
        GenerateAssignment(coursedir=directory, config=config, log=log).start()
    finally:
        os.environ["PATH"] = path
