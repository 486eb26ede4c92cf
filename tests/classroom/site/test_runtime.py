"""Fetching what the browser needs, with a stand-in for npm, and choosing what it runs."""

import subprocess
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import pytest
import teachers_folder
from playwright.sync_api import expect
from web import hosted, visiting

from brml_nn.classroom.site import build_from, runtime
from brml_nn.classroom.site.browser.dependencies import needed, statements

PACKAGE = runtime.Download("some@1", "some-1.tgz", sha256(b"published").hexdigest())


@pytest.fixture
def npm_gives(tmp_path, monkeypatch):
    """A list of what each call of npm will fetch. None is a failure."""
    replies = []

    def run(command, cwd, **_):
        if (content := replies.pop(0)) is None:
            return subprocess.CompletedProcess(command, 1, "", "no route")
        Path(cwd, PACKAGE.file_name).write_bytes(content)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(runtime, "CACHE", tmp_path)
    monkeypatch.setattr(runtime.shutil, "which", lambda name: name)
    monkeypatch.setattr(runtime.subprocess, "run", run)
    return replies


def test_a_download_is_fetched_once_and_again_if_it_is_damaged(npm_gives):
    npm_gives += [b"published", b"published"]
    runtime.cached(PACKAGE)
    runtime.cached(PACKAGE).write_bytes(b"damaged")
    assert len(npm_gives) == 1
    assert runtime.cached(PACKAGE).read_bytes() == b"published"


def test_a_download_with_another_hash_is_refused(npm_gives, tmp_path):
    npm_gives += [b"something else", None]
    with pytest.raises(ValueError, match="hash is not the published one"):
        runtime.cached(PACKAGE)
    with pytest.raises(runtime.MissingToolError, match=r"(?s)could not fetch some@1.*no route"):
        runtime.cached(PACKAGE)
    assert not list(tmp_path.iterdir())


@pytest.mark.exhaustive
def test_without_npm_the_site_is_built_and_says_what_it_lacks(chromium, tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "CACHE", tmp_path / "empty")
    monkeypatch.setenv("PATH", "")
    (tmp_path / "lessons").mkdir()
    teachers_folder.write_notebook(tmp_path / "lessons/a.ipynb", *teachers_folder.OURS)
    assert "npm is not on the PATH" in build_from(tmp_path / "site", tmp_path / "lessons")
    with (
        hosted(tmp_path / "site") as address,
        visiting(chromium, f"{address}/a/b", "notebooks/a.html") as page,
    ):
        expect(page.locator(".brml-editor").first).to_contain_text("built without Python")
        expect(page.locator(".tag_task").first).to_be_visible()


@pytest.mark.slow
def test_python_is_small_and_what_it_imports_at_the_start_is_compiled(own_site):
    assert sum(file.stat().st_size for file in own_site.glob("python/**/*")) <= 20e6
    for archive, module in {"numpy.zip": "numpy/__init__", "python_stdlib.zip": "inspect"}.items():
        with ZipFile(own_site / "python" / archive) as opened:
            assert f"{module}.pyc" in opened.namelist()


def test_only_the_needed_statements_of_earlier_cells_are_run():
    source = """
import missing, math
def area(r): return math.pi * square(r) * sum(scale[key] for key in keys)
def square(r): return r * r
r = 1 / 0
scale, keys = {}, []
scale["a"] = 2
keys.append("a")
while True: print(area(1))
"""
    variables = {}
    for statement in needed(statements(source, "cell"), {"area"}):
        exec(statement.code, variables)
    assert variables["area"](3) == pytest.approx(56.5487)
