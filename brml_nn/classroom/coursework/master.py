"""From a master's text to an nbgrader source notebook.

A master is the teacher's copy of an assignment, with the model answers and the hidden tests.
In its text, each cell starts with a line `%% kind id marks`, and «name» is filled in per course.
"""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import nbformat
import numpy as np

MASTERS = Path(__file__).with_name("masters")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

# For each kind of cell in a master: the cell's type, and which of nbgrader's flags it has
KINDS = {
    "text": ("markdown", ()),
    "setup": ("code", ("grade", "locked")),  # only a graded cell may have a hidden part
    "given": ("code", ("locked",)),
    "answer": ("code", ("solution",)),  # a function, which may stand in for the student's
    "diagnoses": ("code", ("solution",)),  # an answer that is data, and not a function
    "test": ("code", ("grade", "locked")),
    "written": ("markdown", ("grade", "solution")),
}


class Cell(NamedTuple):
    kind: str
    id: str
    marks: int
    source: str


def fill(text: str, values: Mapping[str, object]) -> str:
    return re.sub(r"«(\w+)»", lambda match: str(values[match[1]]), text)


def cells(name: str) -> Iterator[Cell]:
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        raise PermissionError("A submission may not use the model answers.")
    text = (MASTERS / f"{name}.txt").read_text(encoding="utf-8")
    for number, chunk in enumerate(re.split(r"^%% ", text, flags=re.MULTILINE)[1:]):
        heading, _, source = chunk.partition("\n")
        kind, *rest = heading.split()
        marks = int(rest[1]) if len(rest) > 1 else 0
        yield Cell(kind, rest[0] if rest else f"{kind}-{number}", marks, source.strip())


def model_source(name: str) -> str:
    """The model answers' functions, as plain code."""
    code = "\n\n".join(cell.source for cell in cells(name) if cell.kind == "answer")
    return re.sub(r'\n *(### (BEGIN|END) SOLUTION|""".*""")', "", code)


def models(name: str) -> SimpleNamespace:
    """The model answers' functions, ready to call."""
    scope: dict[str, object] = {"np": np, "__name__": __name__}  # checks.py bans by that name
    exec(model_source(name), scope)
    return SimpleNamespace(**scope)


def notebook(name: str, values: Mapping[str, object]) -> nbformat.NotebookNode:
    """The assignment's source notebook, with this course's `values` filled in."""
    rules = fill((MASTERS / "rules.txt").read_text(encoding="utf-8").strip(), {"name": name})
    book = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
    for cell in cells(name):
        source = fill(cell.source, {**values, "rules": rules})
        if cell.kind == "setup":
            source += (
                "\n### BEGIN HIDDEN TESTS\n"
                "# The hidden tests compare with this copy of the model answers. If you change a\n"
                "# task, change its function here too.\n"
                f"checks.use_models(globals(), r'''\n{model_source(name)}\n''')\n"
                "### END HIDDEN TESTS"
            )
        cell_type, flags = KINDS[cell.kind]
        new = nbformat.v4.new_code_cell if cell_type == "code" else nbformat.v4.new_markdown_cell
        book.cells.append(new(source, id=cell.id))
        if cell.kind in ("given", "diagnoses", "test"):
            # So that Run All goes on past a task that the student has skipped.
            book.cells[-1].metadata["tags"] = ["raises-exception"]
        if flags:
            book.cells[-1].metadata["nbgrader"] = {
                **{flag: flag in flags for flag in ("grade", "solution", "locked", "task")},
                **({"points": cell.marks} if "grade" in flags else {}),
                "grade_id": cell.id,
                "schema_version": 3,
            }
    return book
