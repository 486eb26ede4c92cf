"""Programs, pickles and lessons of release 03a0f6a keep working. Never edit the two lists here."""

import ast
import dataclasses
import os
import pickle
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import nbformat
import numpy as np
import pytest
from release import released

import brml_nn as nn
from brml_nn import plots

HERE = Path(__file__).parent


def listed(name):
    return (HERE / name).read_text(encoding="utf-8").splitlines()


def test_every_module_path_imports():
    for name in listed("modules.txt"):
        assert import_module(name).__name__.startswith("brml_nn")
    assert import_module("brml_nn.explore.part1").choose_k is nn.explore.choose_k
    assert import_module("brml_nn.explore.part2.ks_by_k").iid_test is nn.explore.iid_test
    assert callable(nn.explore.choose_k)
    assert nn.knn.select_k is nn.select_k
    assert not hasattr(nn, "no_such_name")


def test_a_setting_changed_under_its_old_name_takes_effect(monkeypatch):
    monkeypatch.setattr("brml_nn.limits.PAIRS", 3)
    with pytest.raises(ValueError, match="the limit is 3"):
        nn.near_neigh([0, 1], [0, 1], ["a", "b"])


def arguments(signature):
    """The positional names in order, and every name with its default."""
    args = ast.parse(f"def f{signature}: ...").body[0].args
    defaults = [None] * (len(args.args) - len(args.defaults)) + args.defaults + args.kw_defaults
    pairs = zip(args.args + args.kwonlyargs, defaults, strict=True)
    return [a.arg for a in args.args], {a.arg: d and ast.unparse(d) for a, d in pairs}


def is_prose(default):
    """Wording may improve."""
    return default.endswith(".'")


def test_every_released_call_still_binds_with_the_same_defaults():
    for line in listed("signatures.txt"):
        name, bracket, rest = line.partition("(")
        owner, _, member = name.rpartition(".")
        if ":" in owner and member in getattr(resolve_name(owner), "__dataclass_fields__", ()):
            continue
        found = resolve_name(name)
        if bracket:
            (was, old), (now, new) = (
                arguments(bracket + rest),
                arguments(released.parameters(found)),
            )
            assert now[: len(was)] == was, name
            assert all(a in new and (d in (None, new[a]) or is_prose(d)) for a, d in old.items()), (
                name
            )
            assert all(new[a] is not None for a in new.keys() - old.keys()), name


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    command = ["git", "archive", "-0", "-o", folder / "all.zip", "03a0f6a"]
    if subprocess.run(command, cwd=HERE.parents[1]).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This copy has no git history")
    with zipfile.ZipFile(folder / "all.zip") as archive:
        archive.extractall(folder)
    return folder


def assert_same(old, new, where):
    if dataclasses.is_dataclass(old) or hasattr(old, "get_params"):
        assert type(old) is type(new)
        for name, value in vars(old).items():
            assert_same(value, getattr(new, name), f"{where}.{name}")
    elif isinstance(old, list):
        for a, b in zip(old, new, strict=True):
            assert_same(a, b, where)
    elif np.asarray(old).dtype.kind == "f":
        np.testing.assert_allclose(new, old, rtol=1e-6 if "loss" in where else 1e-9, err_msg=where)
    else:
        np.testing.assert_array_equal(new, old, err_msg=where)


@pytest.mark.slow
def test_its_pickles_open_and_its_seeded_results_are_ours(release):
    command = [sys.executable, released.__file__, "results", "stored.pickle"]
    subprocess.run(command, cwd=release, env=os.environ | {"PYTHONPATH": str(release)}, check=True)
    raw = (release / "stored.pickle").read_bytes()
    assert b"brml_nn.knn" in raw
    stored, ours = pickle.loads(raw), released.results()
    for name, result in stored.items():
        assert_same(result, ours[name], name)
        assert repr(result).splitlines()[0] == repr(ours[name]).splitlines()[0]
    queries = np.random.default_rng(1).normal(1, 1, (20, 5))
    for name in ("estimator", "mixture"):
        assert (stored[name].predict(queries) == ours[name].predict(queries)).all()
    assert stored["ks"].to_frame().equals(ours["ks"].to_frame())
    assert plots.iid(stored["ks"]).description == plots.iid(ours["ks"]).description
    assert str(stored["change"].row) in plots.change_point(stored["change"]).description


def test_every_name_in_its_lessons_exists(release):
    for lesson in (release / "notebooks").glob("*.ipynb"):
        cells = nbformat.read(lesson, 4).cells
        tree = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
        scope = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), scope)
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in scope:
                assert hasattr(scope[node.value.id], node.attr), (lesson.name, node.attr)
