"""Made-up answers, as {id of the answer cell: its source}, and two ways to mark them."""

import ast
import inspect
import sys
import warnings
from contextlib import suppress
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location

import nbformat
import pytest
from classroom.coursework import other_answers
from nbgrader.api import Gradebook

ONE, TWO = "exercise-14-2", "non-iid-test"


def read(course, step, name):
    return nbformat.read(course / step / name / f"{name}.ipynb", as_version=4)


@cache
def master_cells(course, name):
    return read(course, "source", name).cells


def tag(cell):
    return cell.metadata.get("nbgrader", {})


def model(course, name):
    cells = master_cells(course, name)
    return {c.id: c.source for c in cells if tag(c).get("solution") and c.cell_type == "code"}


def parts(course, name):
    """The marks for each part that is marked automatically."""
    cells = master_cells(course, name)
    return {c.id: tag(c)["points"] for c in cells if tag(c).get("points") and tag(c)["locked"]}


def truth(course):
    return ast.literal_eval(model(course, TWO)["verdicts"].splitlines()[1].partition("= ")[2])


def written_differently(course, name):
    imports = "import itertools\nfrom collections import Counter\n"
    return {
        cell: imports + inspect.getsource(getattr(other_answers, cell))
        if cell != "verdicts"
        else f"diagnosis = dict({sorted(truth(course).items(), reverse=True)})"
        for cell in model(course, name)
    }


def with_body(answers, function, body):
    """Keep a function's first line, and give it this body."""
    lines = [answers[function].splitlines()[0], *body.splitlines()]
    return answers | {function: "\n    ".join(lines)}


def edited(answers, function, old, new):
    assert old in answers[function]
    return answers | {function: answers[function].replace(old, new)}


def filled_in(course, name, answers):
    """The released notebook, as a student with these answers would hand it in."""
    notebook = read(course, "release", name)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return nbformat.writes(notebook)


def gradebook(course):
    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def lost_in_gradebook(course, name, student):
    with gradebook(course) as book:
        grades = book.find_submission_notebook(name, name, student).grades
        marks = {grade.name: grade.score for grade in grades}
    return {part for part, most in parts(course, name).items() if marks[part] < most}


def marks_without_kernel(course, name, answers):
    """Run the answers and the full tests in this process: quick enough for many mistakes."""
    spec = spec_from_file_location("checks", course / "source" / name / "checks.py")
    checks = module_from_spec(spec)
    spec.loader.exec_module(checks)
    scope, most = {}, parts(course, name)
    marks = dict.fromkeys(most, 0)
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setitem(sys.modules, "checks", checks)
        for cell in master_cells(course, name):
            if cell.id in answers or cell.id.startswith("setup"):
                exec(answers.get(cell.id, cell.source), scope)
            elif cell.id in most:
                with suppress(Exception):
                    code = ast.parse(cell.source)
                    exec(compile(code, cell.id, "exec"), scope)
                    last = code.body[-1]
                    partial = isinstance(last, ast.Expr)
                    marks[cell.id] = eval(ast.unparse(last), scope) if partial else most[cell.id]
    return marks
