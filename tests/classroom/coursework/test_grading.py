"""The real path: assign, a zip, zip_collect, autograde, export and feedback."""

import shutil
import zipfile
from types import SimpleNamespace

import nbformat
import pytest
from classroom.coursework import mistakes
from classroom.coursework.submissions import (
    ONE,
    TWO,
    edited,
    exported,
    filled_in,
    lost_in_gradebook,
    model,
    nbgrader,
    parts,
    with_body,
    written_differently,
)

SEVERAL = {
    ONE: [
        "uint8 arithmetic",
        "NaN from -inf",
        "normaliser without D",
        "given priors ignored",
        "ratio of logs",
        "block wraps round",
    ],
    TWO: ["rows paired with themselves", "no absolute value", "no plus one", "no shuffle"],
}
LOOP = "while True:\n    print('still here')"


def students(course, name):
    """Each made-up student's answers, and the parts that they should lose."""
    right, everything = model(course, name), set(parts(course, name))
    known, borrowed = {
        ONE: (mistakes.IN_ONE, mistakes.BORROWED_IN_ONE),
        TWO: (mistakes.IN_TWO, mistakes.BORROWED_IN_TWO),
    }[name]
    wrong, copied, constant = right, right, right
    for mistake in SEVERAL[name]:
        wrong = edited(wrong, *known[mistake][:3])
    for function, (body, _) in borrowed.items():
        copied = with_body(copied, function, body)
    for function in right.keys() & mistakes.CONSTANTS.keys():
        constant = with_body(constant, function, f"return {mistakes.CONSTANTS[function]}")
    constant |= {"verdicts": "diagnosis = dict.fromkeys('ABCDEFGH', 'iid')"}
    return {
        "model": (right, set()),
        "different": (written_differently(course, name), set()),
        "blank": ({}, everything),
        "constants": (constant, everything),
        "mistakes": (wrong, set().union(*(known[mistake][3] for mistake in SEVERAL[name]))),
        "borrowed": (copied, set().union(*(lost for _, lost in borrowed.values()))),
    }


@pytest.fixture(scope="module")
def marked(course, tmp_path_factory):
    moved = shutil.copytree(course, tmp_path_factory.mktemp("marked") / "cours d'été (B)")
    expected, logs = {}, {}
    for name, other in [(ONE, TWO), (TWO, ONE)]:
        expected[name] = students(moved, name)
        with zipfile.ZipFile(
            moved / "downloaded" / name / "archive" / "all_work.zip", "w"
        ) as archive:
            for student, (answers, _) in expected[name].items():
                archive.writestr(
                    f"{student}_My work v1.2 (1).ipynb", filled_in(moved, name, answers)
                )
            archive.writestr("blank_second try.ipynb", filled_in(moved, name, model(moved, name)))
            archive.writestr(f"confused_{name}.ipynb", filled_in(moved, other, {}))
            archive.writestr(f"damaged_{name}.ipynb", '{"cells": [')
            archive.writestr("__MACOSX/._model_work.ipynb", "")
        logs[name] = nbgrader(moved, "zip_collect", name)
        nbgrader(moved, "autograde", name)
    return SimpleNamespace(course=moved, expected=expected, logs=logs, scores=exported(moved))


@pytest.mark.parametrize("name", [ONE, TWO])
@pytest.mark.parametrize(
    "who", ["model", "different", "blank", "constants", "mistakes", "borrowed"]
)
def test_marks_reach_the_gradebook(marked, name, who):
    lost = marked.expected[name][who][1]
    assert lost_in_gradebook(marked.course, name, who) == lost
    forfeit = sum(parts(marked.course, name)[part] for part in lost)
    assert marked.scores[name, who] == 80 - forfeit


@pytest.mark.parametrize("name", [ONE, TWO])
def test_files_that_cannot_be_marked_are_named(marked, name):
    refused = [line for line in marked.logs[name].splitlines() if "NOT COLLECTED" in line]
    assert len(refused) == 3
    for line, words in zip(
        refused, ["also handed in", "test cells", "not a readable"], strict=True
    ):
        assert words in line
    assert {who for _, who in marked.scores} == set(marked.expected[name])


@pytest.mark.parametrize("name", [ONE, TWO])
@pytest.mark.parametrize("who", ["model", "different"])
def test_every_cell_runs_for_a_correct_answer(marked, name, who):
    notebook = nbformat.read(marked.course / "autograded" / who / name / f"{name}.ipynb", 4)
    kinds = {output.output_type for cell in notebook.cells for output in cell.get("outputs", [])}
    assert "display_data" in kinds
    assert "error" not in kinds


def test_feedback_names_the_failed_case_and_omits_the_model_answers(marked):
    nbgrader(marked.course, "generate_feedback", ONE, "--student", "constants")
    page = (marked.course / "feedback" / "constants" / ONE / f"{ONE}.html").read_text("utf-8")
    assert "expected shape" in page
    assert "log_bumps" not in page
    assert "Rubric" not in page


def test_an_endless_loop_costs_its_own_part_and_the_batch_goes_on(course, marked):
    moved = shutil.copytree(course, marked.course.with_name("loops"))
    right = model(moved, ONE)
    # Task 7 calls this function. The last cell, which would too, is left out to save a time-out.
    looping = with_body(right, "soft_near_neigh", LOOP)
    for student, answers in {"a-loop": looping, "b-next": right}.items():
        notebook = nbformat.reads(filled_in(moved, ONE, answers), 4)
        notebook.cells = [cell for cell in notebook.cells if cell.id != "results"]
        (moved / "submitted" / student / ONE).mkdir(parents=True)
        nbformat.write(notebook, moved / "submitted" / student / ONE / f"{ONE}.ipynb")
    assert "Timeout" in nbgrader(moved, "autograde", ONE, "--Execute.timeout=10")
    assert lost_in_gradebook(moved, ONE, "a-loop") == {"labels"}
    assert lost_in_gradebook(moved, ONE, "b-next") == set()
