import json
import re
import subprocess
import sys

import nbformat
import pytest

from brml_nn import cli
from brml_nn._core.bundled_files import NOTEBOOKS
from brml_nn.saving import STILL_NOTE, WIDGET_VIEW, pre_save_hook

LESSONS = sorted(path.name for path in NOTEBOOKS.glob("[0-9]*.ipynb"))
COMPANIONS = ["glossary.ipynb", "refresher.ipynb"]


def test_copy_gives_the_lessons_alone_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "mes cours" / "leçons"
    cli.main(["copy", str(folder)])
    assert sorted(path.name for path in folder.iterdir()) == LESSONS + COMPANIONS
    (folder / LESSONS[0]).write_bytes(b"my work")
    (folder / LESSONS[1]).unlink()
    cli.main(["copy", str(folder)])
    assert (folder / LESSONS[0]).read_bytes() == b"my work"
    assert (folder / LESSONS[1]).read_bytes() == (NOTEBOOKS / LESSONS[1]).read_bytes()
    said = capsys.readouterr().out
    assert f"Left {len(LESSONS) - 1} that were already there" in said
    assert said.count("is damaged") == said.count(f"{LESSONS[0]} is damaged") == 1


@pytest.mark.slow
def test_a_copy_that_fails_leaves_no_part_of_a_lesson(tmp_path):
    resource = pytest.importorskip("resource")
    limit = max((NOTEBOOKS / name).stat().st_size for name in LESSONS) - 1
    done = subprocess.run(
        [sys.executable, "-B", "-m", "brml_nn", "copy", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert re.fullmatch(r"brml-nn: Could not write .*\.ipynb: File too large\.\n", done.stderr)
    cli.main(["copy", str(tmp_path)])
    copies = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    assert copies == {name: (NOTEBOOKS / name).read_bytes() for name in LESSONS + COMPANIONS}


def contents(folder):
    """The lessons' numbers, once each is seen to be a notebook with no dead link."""
    for file in folder.iterdir():
        nbformat.validate(notebook := nbformat.read(file, 4))
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (folder / link).exists(), (file.name, link)
    assert all((folder / name).exists() for name in COMPANIONS)
    return sorted(int(file.name[:2]) for file in folder.glob("[0-9]*"))


def test_chosen_lessons_lead_from_one_to_the_next(tmp_path):
    cli.main(["copy", str(tmp_path), "--lessons", "14, 0,04-5"])
    assert contents(tmp_path) == [0, 4, 5, 14]
    texts = [file.read_text("utf-8") for file in sorted(tmp_path.iterdir())]
    for text, following in zip(texts, (4, 5, 14), strict=False):
        assert re.search(rf"Next[^\]]*\]\({LESSONS[following]}", text)
    assert "Next:" not in texts[2] + texts[3]

    def code(file):
        return [c for c in json.loads(file.read_bytes())["cells"] if c["cell_type"] == "code"]

    assert code(tmp_path / LESSONS[5]) == code(NOTEBOOKS / LESSONS[5])


def test_the_end_of_a_route_stays_true_when_more_lessons_are_added(tmp_path):
    cli.main(["copy", str(tmp_path), "--lessons", "0-5"])
    cli.main(["copy", str(tmp_path), "--lessons", "0-16"])
    text = (tmp_path / LESSONS[5]).read_text("utf-8")
    assert "The full course goes on with 06" in text
    assert "last of the lessons" not in text


def test_lab_keeps_to_the_choice_until_more_are_asked_for(tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", lambda **k: launches.append(k))
    cli.main(["lab", "--lessons", "2,3", str(tmp_path), "--port", "9000"])
    cli.main(["lab", str(tmp_path)])
    assert contents(tmp_path) == [2, 3]
    assert launches[0]["argv"][3:] == ["--port", "9000"]
    assert {launch["argv"][1].rpartition("/")[2] for launch in launches} == {LESSONS[2]}

    cli.main(["copy", str(tmp_path), "--lessons", "6"])
    (tmp_path / LESSONS[3]).unlink()
    cli.main(["copy", str(tmp_path)])
    assert contents(tmp_path) == [2, 3, 6]


@pytest.mark.parametrize("choice", [[], ["--lessons", "0-2"]])
def test_lab_restores_no_deleted_notebook_unless_asked(tmp_path, monkeypatch, capsys, choice):
    launches = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", lambda **k: launches.append(k))

    def opened_by_lab(*options):
        cli.main(["lab", str(tmp_path), *options])
        return launches[-1]["argv"][1].rpartition("/")[2]

    assert opened_by_lab(*choice) == LESSONS[0]
    for name in (LESSONS[0], "glossary.ipynb"):
        (tmp_path / name).unlink()
    (tmp_path / LESSONS[2]).write_bytes(b"cut short")
    before = sorted(tmp_path.iterdir())
    assert opened_by_lab() == LESSONS[1]
    assert sorted(tmp_path.iterdir()) == before
    assert f"add --lessons 0-16.\n{tmp_path / LESSONS[2]} is damaged" in capsys.readouterr().out

    mine = (tmp_path / LESSONS[1]).rename(tmp_path / "week #1.ipynb")
    for file in set(tmp_path.iterdir()) - {mine}:
        file.unlink()
    assert opened_by_lab() == "week%20%231.ipynb"
    assert list(tmp_path.iterdir()) == [mine]

    assert opened_by_lab("--lessons", "3") == LESSONS[3]
    assert [file.name for file in tmp_path.glob("[0-9]*")] == [LESSONS[3]]


def test_site_is_given_the_chosen_lessons(tmp_path, monkeypatch):
    built = []
    monkeypatch.setattr("brml_nn.classroom.site.build", lambda _, lessons: built.extend(lessons))
    cli.main(["site", str(tmp_path), "--lessons", "5,1-2"])
    assert [lesson.name for lesson in built] == [LESSONS[n] for n in (1, 2, 5)]


@pytest.mark.parametrize("command", ["copy", "lab", "site", "quiz"])
@pytest.mark.parametrize(
    ("text", "error"),
    [("", "such as 1-5"), ("1,x", "not '1,x'"), ("5-1", "Write 1-5"), ("1-99", "no lesson 99")],
)
def test_a_bad_list_of_lessons_is_explained(tmp_path, command, text, error):
    with pytest.raises(SystemExit, match=error):
        cli.main([command, str(tmp_path / "new"), "--lessons", text])
    assert not list(tmp_path.iterdir())


def test_a_file_in_the_folders_place_is_named_and_kept(tmp_path):
    (file := tmp_path / "notes").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="notes"):
        cli.main(["copy", str(file)])
    assert file.read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ([], "brml-nn-lessons", []),
        (["--port", "9000"], "brml-nn-lessons", ["--port", "9000"]),
        (["a b", "--no-browser"], "a b", ["--no-browser"]),
        (["--port", "8811", "mywork"], "mywork", ["--port", "8811"]),
        (["--no-browser", "mywork", "--port=1"], "mywork", ["--no-browser", "--port=1"]),
        (["--port", "8811", "8811"], "8811", ["--port", "8811"]),
    ],
)
def test_lab_copies_then_passes_options_on(tmp_path, monkeypatch, words, folder, options):
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", lambda **k: launches.append(k))
    cli.main(["lab", *words])
    assert (tmp_path / folder / LESSONS[0]).exists()
    root, _, _, *passed_on = launches[0]["argv"]
    assert root == f"--ServerApp.root_dir={(tmp_path / folder).resolve()}"
    assert passed_on == options


@pytest.mark.parametrize("words", [["--notebook-dir", "mine"], ["--ServerApp.root_dir=mine"]])
def test_lab_copies_to_the_folder_that_jupyter_is_told_to_serve(tmp_path, monkeypatch, words):
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", lambda **k: launches.append(k))
    with pytest.raises(SystemExit, match="one folder, not other and mine"):
        cli.main(["lab", "other", *words])
    cli.main(["lab", *words])
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]
    assert launches[0]["argv"][2:] == words


@pytest.mark.parametrize(
    "words", [["assign", "course"], ["upgrade", "course"], ["present", "1"], ["quiz", "a"]]
)
def test_teaching_commands_say_what_to_install(monkeypatch, words):
    monkeypatch.setattr(cli.common, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match=r"\.\[teach\]"):
        cli.main(words)


def test_saving_keeps_the_learners_own_widgets():
    def saved(*texts):
        outputs = [{"data": {WIDGET_VIEW: {}, "text/plain": text}} for text in texts]
        notebook = {"cells": [{}, {"outputs": outputs}], "metadata": {"widgets": {}}}
        pre_save_hook({"type": "notebook", "content": notebook})
        return [WIDGET_VIEW in o["data"] for o in outputs], "widgets" in notebook["metadata"]

    assert saved(["Explorer: k\n", STILL_NOTE]) == ([False], False)
    assert saved(f"Explorer: k\n{STILL_NOTE}", "IntSlider()") == ([False, True], True)


def test_importing_the_package_loads_numpy_and_scipy_only():
    heavy = "{'matplotlib', 'ipywidgets', 'pandas', 'sklearn', 'tqdm', 'PIL', 'IPython'}"
    code = f"import sys, brml_nn; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
