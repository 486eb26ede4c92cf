"""What the site needs to check code: Python for the browser, NumPy, an editor and our checks.

The first three are other projects' packages. npm and pip fetch them once for each user, at pinned
versions, and their hashes are checked at every build.
"""

import json
import posixpath
import re
import shutil
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from platformdirs import user_cache_path

from ..._core.bundled_files import PACKAGE
from ...exercises.lesson05 import digits

CACHE = user_cache_path("brml-nn", appauthor=False)
CHECK_FILES = [
    *(f"_core/{name}.py" for name in ["__init__", "arrays", "notices", "reports"]),
    "exercises/__init__.py",
    "exercises/*/*.py",
    "classroom/site/browser/*.py",
]


@dataclass(frozen=True)
class Download:
    requirement: str  # as npm or pip takes it
    file_name: str
    sha256: str

    def matches(self, file: Path) -> bool:
        return file.exists() and sha256(file.read_bytes()).hexdigest() == self.sha256


PYODIDE = Download(
    "pyodide@314.0.8",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
NUMPY = Download(
    "numpy==2.6.0",
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
EDITOR = Download(
    "prism-code-editor@5.4.0",
    "prism-code-editor-5.4.0.tgz",
    "b735273a0e5aeed63492d0e2a18d75e7e72ccbb960e25b55d75fc4be3eddffa2",
)
NPM = ["npm", "pack", "--ignore-scripts", "--fetch-retries=0"]
# The wheel must be built for Pyodide's own version of Python.
FOR_PYODIDE = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
PIP = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", *FOR_PYODIDE]

# Some hosts give .mjs files a type that browsers refuse to run, so those become .js.
PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
    "python_stdlib.zip": "python_stdlib.zip",
}
# static/editors.js loads these. The files that they import are copied too.
EDITOR_FILES = [
    "index.js",
    "layout.css",
    "extensions/commands/index.js",
    "languages/python.js",
    "prism/languages/python.js",
]
JS_IMPORT = re.compile(r'^import .*"(\.[^"]+)";$', re.MULTILINE)
# Node.js runs this in the site's python/. Its arguments are Pyodide's folder and a Python file.
RUN_IN_PYODIDE = """
const [indexURL, file] = process.argv.slice(1);
require(indexURL).loadPyodide({ indexURL }).then((pyodide) => {
  pyodide.mountNodeFS("/folder", process.cwd());
  pyodide.FS.chdir("/folder");
  pyodide.runPython(fs.readFileSync(file, "utf8"));
});
"""
LICENCES = f"""\
This folder holds other projects' work, under their own licences.

{PYODIDE.requirement}: Mozilla Public License 2.0, https://mozilla.org/MPL/2.0/
    Its source is at https://github.com/pyodide/pyodide
    It contains CPython, copyright the Python Software Foundation, under the PSF License,
    https://docs.python.org/3/license.html
{NUMPY.requirement}: BSD 3-Clause and others, in numpy.zip, under its dist-info/licenses
{EDITOR.requirement}: MIT, in editor/LICENSE
"""


class MissingToolError(Exception):
    """Node.js, pip or the network is missing. The site can still be built, without its editors."""


def write(folder: Path) -> None:
    """Make and fill this folder of the site. After a `MissingToolError`, it does not exist."""
    with TemporaryDirectory() as scratch:
        pyodide = _unpack(PYODIDE, Path(scratch, "pyodide"))
        draft = Path(scratch, "python")
        _copy_editor(_unpack(EDITOR, Path(scratch, "editor")), draft / "editor")
        for name, new_name in PYODIDE_FILES.items():
            shutil.copyfile(pyodide / name, draft / new_name)
        shutil.copyfile(cached(NUMPY), draft / "numpy.zip")
        _write_checks(draft / "checks.zip")
        precompile = Path(__file__).parent / "browser" / "precompile.py"
        command = ["node", "--eval", RUN_IN_PYODIDE, str(pyodide), str(precompile)]
        _run(command, draft, "Node.js could not run Pyodide. Is it older than version 20?")
        shutil.move(draft, folder)
    (folder / "LICENSES.txt").write_text(LICENCES, encoding="utf-8")
    loaded = [*PYODIDE_FILES.values(), "numpy.zip", "checks.zip"]
    sizes = {name: (folder / name).stat().st_size for name in loaded if not name.endswith(".js")}
    (folder / "sizes.json").write_text(json.dumps(sizes), encoding="utf-8")  # for the progress bar
    np.savez_compressed(folder / "digits.npz", **digits.reference())


def cached(download: Download) -> Path:
    """Its file in the user's cache. It is fetched if it is missing or damaged."""
    file = CACHE / download.file_name
    if not download.matches(file):
        _fetch(download)
    return file


def _fetch(download: Download) -> None:
    tool, command = ("pip", PIP) if download.file_name.endswith(".whl") else ("npm", NPM)
    print(f"Fetching {download.requirement} with {tool}, for this and later builds", flush=True)
    CACHE.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=CACHE) as scratch:
        failure = f"{tool} could not fetch {download.requirement}. Is the network working?"
        _run([*command, download.requirement], Path(scratch), failure)
        file = Path(scratch, download.file_name)
        if not download.matches(file):
            raise ValueError(
                f"{tool} gave a copy of {download.requirement} whose hash is not the published "
                f"one, so it was not used. Check which registry {tool} is set to use."
            )
        file.replace(CACHE / download.file_name)


def _run(command: list[str], folder: Path, failure: str) -> None:
    """Run it in this folder. `failure` is what to say if it fails."""
    name, *arguments = command
    program = shutil.which(name)
    if not program:
        raise MissingToolError(f"{name} is not on the PATH. It comes with Node.js.")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, errors="replace")
    if done.returncode:
        raise MissingToolError(f"{failure} It said:\n{done.stderr.strip()[-1000:]}")


def _unpack(npm_package: Download, folder: Path) -> Path:
    with tarfile.open(cached(npm_package)) as archive:
        archive.extraction_filter = lambda member, _: member  # its hash has been checked
        archive.extractall(folder)
    return folder / "package"


def _copy_editor(package: Path, folder: Path) -> None:
    waiting = list(EDITOR_FILES)
    while waiting:
        name = waiting.pop()
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(package / "dist" / name, folder / name)
        for imported in JS_IMPORT.findall((folder / name).read_text("utf-8")):
            waiting.append(posixpath.normpath(posixpath.join(name, "..", imported)))
    shutil.copyfile(package / "LICENSE", folder / "LICENSE")


def _write_checks(target: Path) -> None:
    """The package's own checks. The packages around them are empty, so they import nothing."""
    files = [file for pattern in CHECK_FILES for file in sorted(PACKAGE.glob(pattern))]
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for package in ["brml_nn", "brml_nn/classroom", "brml_nn/classroom/site"]:
            archive.writestr(f"{package}/__init__.py", "")
        for file in files:
            if file.name != "questions.py" and file.parent.name != "bank":
                archive.write(file, file.relative_to(PACKAGE.parent))
