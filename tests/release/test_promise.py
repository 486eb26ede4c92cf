"""What every release stored still opens, and what the last release documented still works.

Each release is taken from git's history and run, so its pickles suit the libraries installed here.
"""

import ast
import dataclasses
import doctest
import inspect
import os
import pickle
import re
import shutil
import subprocess
import sys
import warnings
import zipfile
from pathlib import Path
from pkgutil import resolve_name

import nbformat
import numpy as np
import pandas as pd
import pytest
from release import released
from sklearn.base import clone

from brml_nn import explore, plots
from brml_nn.classroom import lessons

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
RELEASES = ["03a0f6a", "8d03a9f", "8c4ec7d"]
last_release = pytest.mark.parametrize("release", RELEASES[-1:], indirect=True, scope="module")
# CHANGELOG.md gives the replacement for each.
REMOVED = {"brml_nn.beyond:compare", "brml_nn.beyond:confusion_matrix"}
# The docs used these words for other things, and never showed these functions.
NEVER_DOCUMENTED = {"brml_nn.beyond.em:start", "brml_nn.iid.statistics:scales"}


@pytest.fixture(scope="module", params=RELEASES)
def release(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    command = ["git", "archive", "-0", "-o", folder / "all.zip", request.param]
    if subprocess.run(command, cwd=ROOT).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This copy has no git history")
    with zipfile.ZipFile(folder / "all.zip") as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def stored(release):
    command = [sys.executable, released.__file__, "stored.pickle"]
    subprocess.run(command, cwd=release, env=os.environ | {"PYTHONPATH": str(release)}, check=True)
    return pickle.loads((release / "stored.pickle").read_bytes())


def opened(stored, start=""):
    pickles = stored["pickles"].items()
    return {name: pickle.loads(raw) for name, raw in pickles if name.startswith(start)}


def assert_same(old, new, where, words):
    if dataclasses.is_dataclass(old):
        for name in words.intersection(vars(old)):
            assert_same(getattr(old, name), getattr(new, name), f"{where}.{name}", words)
    elif isinstance(old, pd.Series | pd.DataFrame):
        assert old.equals(new), where
    elif isinstance(old, list | tuple):
        for a, b in zip(old, new, strict=True):
            assert_same(a, b, where, words)
    elif np.asarray(old).dtype.kind == "f":
        np.testing.assert_allclose(new, old, rtol=1e-6 if "loss" in where else 1e-9, err_msg=where)
    else:
        np.testing.assert_array_equal(new, old, err_msg=where)


def assert_holds_what_it_held(result, name, stored):
    now = released.held(result, stored["words"])
    for attribute, value in pickle.loads(stored["held"][name]).items():
        assert_same(value, now[attribute], f"{name}: {attribute}", stored["words"])


@last_release
def test_documented_calls_take_the_same_arguments(stored):
    assert "brml_nn:soft_near_neigh" in stored["calls"]
    for path, old in stored["calls"].items():
        if path in NEVER_DOCUMENTED:
            continue
        if path in REMOVED:
            assert path.partition(":")[2] in (ROOT / "CHANGELOG.md").read_text("utf-8")
            continue
        new = released.parameters(resolve_name(path))
        defaults, required = {name: default for name, _, default in new}, repr(inspect._empty)
        for place, (name, kind, default) in enumerate(old):
            assert name in defaults, (path, name)
            if kind == inspect.Parameter.POSITIONAL_OR_KEYWORD:
                assert new[place][:2] == (name, kind), (path, name)
            free = default == required or default.endswith(".'")  # a sentence may be reworded
            if not free:
                assert defaults[name] == default, (path, name)
            del defaults[name]
        assert required not in defaults.values(), path


def test_pickles_hold_what_they_held_and_print_the_same_figures(stored):
    for name, result in opened(stored).items():
        assert_holds_what_it_held(result, name, stored)
        then, now = stored["printed"][name].splitlines()[0], repr(result)
        assert all(figure in now for figure in re.findall(r"\d[\d.,]*\d", then)), name
        if hasattr(result, "_repr_html_"):
            assert "<" in result._repr_html_()


def test_pickles_open_before_the_package_is_imported(stored, tmp_path):
    for name in ("pca", "k"):  # the first release kept their classes in modules that have moved
        (tmp_path / name).write_bytes(stored["pickles"][name])
        code = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')))"
        subprocess.run([sys.executable, "-c", code, tmp_path / name], cwd=ROOT, check=True)


def test_pickles_can_be_drawn_and_used(stored):
    results = opened(stored)
    assert len(results["ks"].to_frame()) == 90
    assert plots.iid(results["ks"]).description
    assert str(results["change"].row) in plots.change_point(results["change"]).description
    x_train, _, x_test, _ = results["prepared"].split()
    assert len(x_train) + len(x_test) == len(results["prepared"].x)
    refitted = results["estimator"].fit(released.QUERIES, np.arange(20) % 2)
    assert refitted.predict_proba(released.QUERIES).shape == (20, 2)
    for report in opened(stored, "report").values():
        assert plots.evaluation(report).description
    for report in opened(stored, "report, groups").values():
        assert explore.choose_k(report).caption and explore.choose_sigma2(report).caption


def test_a_stored_reports_model_can_be_refitted_and_stored_again(stored):
    for report in opened(stored, "report, untidy").values():
        if report.model is not None:
            rows = released.untidy_table(1)
            assert clone(report.model).fit(rows, rows.y).score(rows, rows.y) > 0.6
            assert repr(pickle.loads(pickle.dumps(report))) == repr(report)


def test_seeded_results_are_the_same_today(stored):
    for name, result in released.seeded_results().items():
        assert_holds_what_it_held(result, name, stored)


def test_its_lessons_are_valid_notebooks_that_a_copy_leaves_alone(release, tmp_path):
    folder = shutil.copytree(release / "notebooks", tmp_path / "mine")
    before = {path: path.read_bytes() for path in folder.glob("*.ipynb")}
    assert lessons.prepare(folder) == min(before)
    assert set(folder.glob("*.ipynb")) == set(before)
    lessons.copy(folder)
    for path, content in before.items():
        assert path.read_bytes() == content
        nbformat.validate(nbformat.read(path, 4))


def programs(release):
    """The code of each lesson, and the examples on each page of the manual."""
    for lesson in sorted((release / "notebooks").glob("*.ipynb")):
        cells = nbformat.read(lesson, 4).cells
        yield lesson.name, "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for page in [release / "README.md", *sorted((release / "docs").glob("*.md"))]:
        examples = doctest.DocTestParser().get_examples(page.read_text(encoding="utf-8"))
        yield page.name, "".join(example.source for example in examples)


@last_release
def test_every_name_in_its_lessons_and_examples_exists(release):
    for name, code in programs(release):
        tree, scope = ast.parse(code), {}
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), scope)
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in scope:
                assert hasattr(scope[node.value.id], node.attr), (name, node.attr)


@pytest.mark.exhaustive
@last_release
def test_its_lessons_and_examples_run_to_the_end(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, code in programs(release):
        with warnings.catch_warnings(action="ignore"):
            exec(compile(code, name, "exec"), {"__name__": "__main__"})
