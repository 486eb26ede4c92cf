"""Install the project beside Colab's versions, as docs/colab.md says to, and use it there.

Usage: python .ci/colab.py
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent
from zipfile import ZipFile

import nbformat
from playwright.sync_api import expect

from brml_nn.explore.pad import DRAWINGS

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))
import browser  # noqa: E402

PYTHON, PINS = "3.13", ROOT / ".ci" / "colab-pins.txt"
UV = os.environ.get("UV", "uv")  # `uv run` says where it is
UPLOAD = "brml nn-main (1).zip"
DIALOGUE = """\
import pathlib, sys, types
files = types.SimpleNamespace(upload=lambda: {{{0!r}: pathlib.Path({0!r}).read_bytes()}})
sys.modules["google.colab"] = types.SimpleNamespace(files=files)
"""


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, text=True, stdout=subprocess.PIPE
    ).stdout


def environment() -> Path:
    """Returns its folder of programs."""
    python = PYTHON
    if shutil.which("micromamba"):
        run("micromamba", "create", "-qy", "-p", "./base", "-c", "conda-forge", f"python={PYTHON}")
        python = "base/bin/python"
    run(UV, "venv", "--quiet", "--seed", "--python", python, "env")
    run(UV, "pip", "install", "--quiet", "--compile-bytecode", "--python", "env", "-r", PINS)
    return Path("env/bin").absolute()


def install(programs: Path) -> None:
    with ZipFile(UPLOAD, "w") as archive:
        listed = run("git", "-C", ROOT, "ls-files", "-z", "-co", "--exclude-standard")
        for name in listed.split("\0"):
            if (ROOT / name).is_file():
                archive.write(ROOT / name, f"brml_nn-main/{name}")
    page = (ROOT / "docs" / "colab.md").read_text(encoding="utf-8")
    cell = dedent(re.findall(r"```python\n(.*?) *```", page, re.DOTALL)[0])
    then = "del sys.modules['google.colab']\nimport brml_nn.explore"  # with no restart
    run(UV, "build", "--quiet", "--wheel", "--out-dir", ".", ROOT)
    (wheel,) = Path().glob("*.whl")
    renamed = wheel.rename(f"{wheel.stem} (1).whl")  # as Colab names a second upload

    def installed() -> set[str]:
        return set(
            run(programs / "python", "-m", "pip", "freeze").lower().replace("_", "-").split()
        )

    before = installed()
    assert set(re.findall(r"\S+==\S+", PINS.read_text("utf-8").replace("_", "-"))) <= before
    for upload in (UPLOAD, renamed.name):
        run(programs / "python", "-m", "pip", "uninstall", "--quiet", "--yes", "brml-nn")
        Path("first.ipy").write_text(DIALOGUE.format(upload) + cell + then, encoding="utf-8")
        print(run(programs / "ipython", "first.ipy"))
        after = installed()
        assert "brml-nn" in after
        assert before <= after, f"pip replaced {before - after}"


def run_lessons(programs: Path) -> None:
    run(programs / "brml-nn", "copy", "lessons")
    run(programs / "python", "-m", "ipykernel", "install", "--prefix", ".", "--name", "colab")
    options = ["--nbval", "--nbval-kernel-name=colab", "-n2", "--dist=loadfile", "-q"]
    settings = {"JUPYTER_PATH": str(Path("share/jupyter").absolute()), "TQDM_DISABLE": "1"}
    command = [sys.executable, "-m", "pytest", *options, "lessons"]
    subprocess.run(command, check=True, env=os.environ | settings)


def use_in_classic_notebook(programs: Path) -> None:
    cells = ["from brml_nn import explore", "explore.misread_digits()", "explore.draw_digit()"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, "try.ipynb")
    command = [str(programs / "jupyter-notebook")]
    options = [".", "--allow-root"]
    with (
        browser.serving(Path.cwd(), *options, command=command) as address,
        browser.chromium() as chromium,
        browser.offline_page(chromium) as page,
    ):
        page.goto(f"{address}/notebooks/try.ipynb?token={browser.TOKEN}")
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply.status")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        digits, pad = (page.locator(".brml-explorer").nth(i) for i in range(2))

        caption = digits.locator(".brml-caption")
        expect(caption).to_contain_text("148,600: 18 leave-one-out errors")
        picture = digits.locator("img").get_attribute("src")
        digits.locator(".ui-slider-handle").press("Home")
        expect(caption).to_contain_text("1,000: 22 leave-one-out errors")
        expect(digits.locator("img")).not_to_have_attribute("src", picture)
        digits.get_by_role("textbox").fill("300,000")
        digits.get_by_role("textbox").press("Enter")
        expect(caption).to_contain_text("300,000: 31 leave-one-out errors")

        caption, surface = pad.locator(".brml-caption"), pad.locator(".brml-surface")
        expect(caption).to_contain_text("it is classified as a 5")
        surface.hover()
        box = surface.bounding_box()
        first, *rest = DRAWINGS["a nine"][0] * box["width"] + [box["x"], box["y"]]
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point)
        page.mouse.up()
        expect(caption).to_contain_text(re.compile("Your own.* it is classified as a 9"))


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        programs = environment()
        for step in (install, run_lessons, use_in_classic_notebook):
            step(programs)
            print(f"{step.__name__}: works", flush=True)


if __name__ == "__main__":
    main()
