"""Exam papers with their key, and the same questions as a quiz for Moodle and for Canvas.

selection.py chooses the kinds of question, variants.py draws their numbers, and formats.py writes
the files. The short questions come from `exercises.bank`, and the written ones from written/.
"""

import secrets
from collections.abc import Collection, Sequence
from pathlib import Path

from .formats import FILE_NAMES, quiz_files
from .selection import choose, list_kinds, minutes_needed
from .variants import Quiz, draw_variants

__all__ = ["list_kinds", "write"]

MAX_VARIANTS = 1000


def write(
    folder: Path,
    lessons: Collection[int] = (),
    variants: int = 30,
    seed: int | None = None,
    *,
    questions: Sequence[str] = (),
    written: int | None = None,
    minutes: int | None = None,
) -> str:
    """Write a quiz's files in `folder`, and return a report for the teacher.

    The arguments are the options of `brml-nn quiz`, which docs/exams.md describes. The same `seed`
    gives the same files. By default it is random, and only the key and the report record it.
    """
    if not 1 <= variants <= MAX_VARIANTS:
        raise ValueError(f"--variants must be from 1 to {MAX_VARIANTS}, not {variants}.")
    if seed is None:
        seed = secrets.randbits(63)  # the questions are public, so a short seed could be guessed
    if seed < 0:
        raise ValueError(f"--seed must be 0 or more, not {seed}.")
    kinds = choose(lessons, questions, written, minutes, seed)
    if taken := [name for name in FILE_NAMES if (folder / name).exists()]:
        raise ValueError(f"{folder} already holds {', '.join(taken)}. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)

    quiz = Quiz(draw_variants(kinds, variants, seed), minutes or minutes_needed(kinds), seed)
    _write_all(folder, quiz_files(quiz))
    return (
        f"Wrote {', '.join(FILE_NAMES)} in {folder}.\n"
        f"Questions for each student: {len(kinds)}. Marks: {quiz.marks}. "
        f"Time allowed: {quiz.minutes} minutes.\n"
        f"To make these files again: {quiz.command_options}\n"
        "Students may see only the papers and their pictures. On Moodle or Canvas, preview the "
        "quiz before you set it."
    )


def _write_all(folder: Path, contents: dict[str, bytes]) -> None:
    """Write all the files or none, since papers without their key are of no use."""
    created = []
    try:
        for name, content in contents.items():
            path = folder / name
            path.parent.mkdir(exist_ok=True)
            with path.open("xb") as file:
                created.append(path)
                file.write(content)
    except BaseException:
        for path in created:
            path.unlink()
        raise
