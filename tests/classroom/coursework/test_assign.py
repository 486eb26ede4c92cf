import ast
import os
import re
import runpy
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from classroom.coursework.submissions import ONE, TWO, read, tag
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, Configurable

from brml_nn.classroom.coursework import assign, master
from brml_nn.classroom.coursework import course as making
from brml_nn.cli import main

# Parts that the lessons solve, wholly or in part.
IN_LESSONS = {
    ONE: {
        "distances",
        "lse-plain",
        "parzen-shared",
        "posterior-counted",
        "labels",
        "loo-row",
        "limit",
        "results-discussed",
    },
    TWO: {"background", "row-background", "foreground", "ks", "p-value", "permutation", "evidence"},
}


@pytest.mark.parametrize("name", [ONE, TWO])
def test_marks_add_up_as_the_notebook_says(course, name):
    cells = read(course, "release", name).cells
    marks = {cell.id: tag(cell).get("points", 0) for cell in cells}
    assert sum(marks.values()) == 100
    assert sum(marks[part] for part in IN_LESSONS[name]) <= 50
    text = "\n".join(cell.source for cell in cells)
    tasks = re.split(r"^## Task ", text, flags=re.MULTILINE)[1:]
    stated = [int(re.search(r"\((\d+) marks\)", task)[1]) for task in tasks]
    actual = []
    for cell in cells:
        actual += [0] * cell.source.count("## Task ")
        if actual:
            actual[-1] += marks[cell.id]
    assert stated == actual
    for cell in read(course, "source", name).cells:
        if cell.cell_type == "markdown" and marks[cell.id]:
            rubric = re.findall(r"^\| \d?[^|]+ \| (\d+) \|$", cell.source, flags=re.MULTILINE)
            assert sum(map(int, rubric)) == marks[cell.id]


@pytest.mark.parametrize("name", [ONE, TWO])
def test_a_released_copy_holds_no_answers(course, name):
    folder = course / "release" / name
    files = {file.name for file in folder.iterdir()}
    assert files == {f"{name}.ipynb", "checks.py", "data.npz"}
    raw = (folder / f"{name}.ipynb").read_text(encoding="utf-8")
    for secret in ["SOLUTION", "HIDDEN", "like_model", "use_models", "Rubric", "20301", "«"]:
        assert secret not in raw
    assert "To hand in" in raw
    released = "\n".join(cell.source for cell in read(course, "release", name).cells)
    for line in master.model_source(name).splitlines():
        assert not line.startswith(" ") or line.strip() not in released
    assert not re.search(r"'[A-H]': '", released)


def test_the_unknown_sets_look_alike_from_outside(course):
    file = course / "release" / TWO / "data.npz"
    with zipfile.ZipFile(file) as archive, np.load(file) as data:
        assert list(data) == ["positions", *"ABCDEFGH", "images", "sizes"]
        assert len({archive.getinfo(f"{name}.npy").file_size for name in "ABCDEFGH"}) == 1
        for name in "ABCDEFGH":
            np.testing.assert_allclose([data[name].mean(), data[name].std()], [0, 1], atol=1e-12)


def test_a_course_needs_neither_brml_nn_nor_its_first_location(course):
    code = [file.read_text(encoding="utf-8") for file in course.rglob("*.py")]
    for name in (ONE, TWO):
        code += [c.source for c in read(course, "source", name).cells if c.cell_type == "code"]
    nodes = [node for source in code for node in ast.walk(ast.parse(source))]
    imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
    assert imports
    assert not [line for line in imports if "brml_nn" in line or "from ." in line]
    for file in course.rglob("*.*"):
        assert b".brml-nn-" not in file.read_bytes()


def test_the_command_draws_a_seed_that_makes_the_same_course_again(tmp_path, capsys):
    main(["assign", str(tmp_path / "first")])
    said = capsys.readouterr().out
    assert "nbgrader autograde" in said
    main(["assign", str(tmp_path / "again"), *re.search(r"--digits .*", said)[0].split()])
    for name in (ONE, TWO):
        first, again = (read(tmp_path / folder, "source", name) for folder in ("first", "again"))
        assert first == again


@pytest.mark.parametrize(
    ("folder", "digits", "seed", "words"),
    [
        ("taken", None, None, "already exists"),
        ("taken/marks.txt/new", None, None, "is a file"),
        ("new [1]", None, None, "cannot work in"),
        ("new", [3, 3], None, "must differ"),
        ("new", [3, 10], None, "from 0 to 9, not 10"),
        ("new", None, -1, "The seed must be"),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, folder, digits, seed, words):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "marks.txt").write_text("kept", encoding="utf-8")
    with pytest.raises(ValueError, match=words):
        assign(tmp_path / folder, digits, seed)
    assert sorted(file.name for file in tmp_path.rglob("*")) == ["marks.txt", "taken"]


def test_the_environment_need_not_be_activated(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assign(tmp_path / "course")
    assert read(tmp_path / "course", "release", TWO).cells
    assert os.environ["PATH"] == str(tmp_path)


def test_a_failure_halfway_leaves_nothing(tmp_path, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setitem(making.ASSIGNMENTS, TWO, full)
    with pytest.raises(OSError, match="No space"):
        assign(tmp_path / "parent" / "course")
    assert not list(tmp_path.iterdir())


def test_copy_gives_learners_no_masters(tmp_path):
    main(["copy", str(tmp_path)])
    for file in tmp_path.rglob("*"):
        assert "BEGIN SOLUTION" not in file.read_text(encoding="utf-8")
    assert not {file.stem for file in tmp_path.rglob("*")} & {ONE, TWO}


@pytest.mark.parametrize(
    ("style", "path", "student"),
    [
        ("plain", "student-001_work.ipynb", "student-001"),
        ("plain", "all_work/student-001_zipped/inner_folder/my_work.ipynb", "student-001"),
        ("plain", "all_work/work.ipynb", None),
        ("plain", "all_work/student-001_zipped/.ipynb_checkpoints/a_b.ipynb", None),
        ("canvas", "submissions/student001_LATE_123_456_my_work-1.ipynb", "123"),
        ("moodle", "z/Élève, 001_123_assignsubmission_file/a_b.ipynb", "Élève-001_123"),
        ("blackboard", "z/Task 1_s001_attempt_2030-01-31-15-00-00_my_work.ipynb", "s001"),
    ],
)
def test_the_collector_finds_the_student(course, tmp_path, style, path, student):
    settings = runpy.run_path(str(course / "nbgrader_config.py"), {"get_config": Config})
    app = Configurable()
    app.coursedir = CourseDirectory(root=str(course), assignment_id=ONE)
    app.downloaded_directory, app.extracted_directory = str(tmp_path), "extracted"
    file = Path(tmp_path, ONE, "extracted", path)
    file.parent.mkdir(parents=True)
    file.write_bytes((course / "release" / ONE / f"{ONE}.ipynb").read_bytes())
    plugin = SimpleNamespace(**runpy.run_path(str(course / "collector.py"))).AnyFileName
    found = plugin(parent=app, named_regexp=settings["PATTERNS"][style]).collect(str(file))
    assert found == (student and {"student_id": student, "file_id": f"{ONE}.ipynb"})
