"""A course made and partly marked with release 03a0f6a's own code."""

import csv
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pytest
from classroom.coursework.commands import exported, hand_in, nbgrader, python_m
from classroom.coursework.submissions import ONE, TWO, filled_in, gradebook, model, read

from brml_nn.cli import main


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    command = ["git", "archive", "-0", "-o", folder / "all.zip", "03a0f6a", "brml_nn", "data"]
    if subprocess.run(command, cwd=Path(__file__).parents[3]).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This copy has no git history")
    with zipfile.ZipFile(folder / "all.zip") as archive:
        archive.extractall(folder)
    python_m(folder, "brml_nn", "assign", "old", "--digits", "3", "8", "--seed", "20301")
    assert (folder / "old" / "collector.py").exists()  # so it was the release's code that ran
    return folder / "old"


@pytest.mark.slow
def test_the_same_seed_makes_the_same_data_answers_and_tests(old, course):
    for name in (ONE, TWO):
        files = (folder / "release" / name / "data.npz" for folder in (old, course))
        with np.load(next(files)) as was, np.load(next(files)) as now:
            assert list(was) == list(now)
            assert all(np.array_equal(was[key], now[key]) for key in was)
        assert read(old, "source", name).cells[1:] == read(course, "source", name).cells[1:]


def contents(folder):
    files = (file for file in folder.rglob("*") if "__pycache__" not in file.parts)
    return {file.relative_to(folder): file.read_bytes() for file in files if file.is_file()}


@pytest.mark.slow
def test_an_upgrade_brings_the_fixes_and_keeps_every_mark_and_setting(old, tmp_path):
    course = shutil.copytree(old, tmp_path / "course")
    config = course / "nbgrader_config.py"
    settings = config.read_text("utf-8").replace('= "plain"', '= "canvas"').rstrip()
    config.write_text(settings, "utf-8", newline="\r\n")  # as Notepad might save it
    hand_in(course, ONE, "1", filled_in(course, ONE, {"limit": "My proof."}))
    copied = nbformat.reads(filled_in(course, ONE, model(course, ONE)), 4)
    copied.cells.insert(4, nbformat.from_dict(copied.cells[4] | {"id": "copy"}))
    hand_in(course, ONE, "2", nbformat.writes(copied))
    assert "old version" in nbgrader(course, "autograde", ONE, fails=True)
    with gradebook(course) as book:
        book.find_grade("limit", ONE, ONE, "1").manual_score = 5
        book.find_grade("distances", ONE, ONE, "1").manual_score = 2
        book.find_comment("limit", ONE, ONE, "1").manual_comment = "Nearly."
        book.update_or_create_student("1", last_name="Kowalski, Jr", first_name="=Jan")
        book.db.commit()
    assert nbgrader(course, "export")
    stock = (course / "grades.csv").read_text("utf-8").splitlines()

    before = contents(course)
    main(["upgrade", str(course)])
    after = contents(course)
    assert [file.name for file in before if before[file] != after[file]] == [config.name]
    assert config.read_bytes().startswith(before[Path(config.name)])
    main(["upgrade", str(course)])
    assert contents(course) == after

    assert exported(course) == {(ONE, "1"): 7, (ONE, "2"): 0, (TWO, "1"): 0, (TWO, "2"): 0}
    ours = (course / "grades.csv").read_text("utf-8").splitlines()
    assert [row for row in ours if ",1," not in row] == [row for row in stock if ",1," not in row]
    names = {(row["first_name"], row["last_name"]) for row in csv.DictReader(ours)}
    assert names == {("", ""), ("'=Jan", "Kowalski, Jr")}

    # From the notebook that the release's code marked.
    nbgrader(course, "generate_feedback", ONE, "--force")
    page = (course / "feedback" / "1" / ONE / f"{ONE}.html").read_text("utf-8")
    assert "Nearly." in page
    assert "our digits" not in page.replace("use our digits", "")

    late = course / "downloaded" / ONE / "archive" / "name_3_77_work.ipynb"
    late.write_text(filled_in(course, ONE, {}), "utf-8")
    shutil.rmtree(course / "release" / ONE)  # as a failed generate_assignment left it
    assert "make the release with" in nbgrader(course, "zip_collect", ONE, fails=True)
    nbgrader(course, "generate_assignment", ONE, "--force")
    assert f"3: {late.name}" in nbgrader(course, "zip_collect", ONE)
    nbgrader(course, "autograde", ONE, "--force", "--CourseDirectory.student_id_exclude=3")
    scores = exported(course)
    assert (scores[ONE, "1"], scores[ONE, "2"]) == (7, 80)
    nbgrader(course, "db", "student", "remove", "2", "--force")
    assert exported(course) == {(ONE, "1"): 7, (TWO, "1"): 0}


def test_only_a_course_is_upgraded_and_a_folder_of_the_owners_is_kept(tmp_path):
    with pytest.raises(SystemExit, match="is not a course"):
        main(["upgrade", str(tmp_path)])
    for name in ("nbgrader_config.py", "gradebook.db", "source/a/checks.py", "marking/notes.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(SystemExit, match="in the way"):
        main(["upgrade", str(tmp_path)])
    assert contents(tmp_path) == before
