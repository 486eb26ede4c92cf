"""The running package as a wheel, so that a reader who has only the link can install the course.

An installed copy has no pyproject.toml, so no build tool could make this.
"""

import csv
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution
from io import StringIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from ..._core.bundled_files import DATA, DOCS, NOTEBOOKS, PACKAGE, ROOT

INSTALLED = distribution("brml-nn")
STEM = f"brml_nn-{INSTALLED.version}"
NAME = f"{STEM}-py3-none-any.whl"
METADATA = ["METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE", "licenses/data/README.md"]


def write(folder: Path) -> None:
    contents = {name: file.read_bytes() for name, file in _files().items()}
    for name in METADATA:
        contents[f"{STEM}.dist-info/{name}"] = (INSTALLED.read_text(name) or "").encode()
    listing, record = StringIO(), f"{STEM}.dist-info/RECORD"
    rows = [(name, _digest(content), len(content)) for name, content in contents.items()]
    csv.writer(listing).writerows([*rows, (record, "", "")])
    with ZipFile(folder / NAME, "w", ZIP_DEFLATED) as wheel:
        for name, content in contents.items():
            wheel.writestr(name, content)
        wheel.writestr(record, listing.getvalue())


def _files() -> dict[str, Path]:
    code = [
        file
        for file in PACKAGE.rglob("*.*")
        if not any(
            part in ("bundled", "__pycache__") or part.startswith(".")
            for part in file.relative_to(PACKAGE).parts
        )
    ]
    # A lecturer's own table, left in data/, must not be published.
    credits = (DATA / "README.md").read_text("utf-8")
    data = [file for file in DATA.glob("*.*") if f"`{file.name}`" in credits]
    bundled = [ROOT / "LICENSE", ROOT / "README.md", DATA / "README.md", *data]
    bundled += [*DOCS.glob("*.md"), *DOCS.glob("*.png"), *NOTEBOOKS.glob("*.ipynb")]
    return {f"brml_nn/{file.relative_to(PACKAGE).as_posix()}": file for file in code} | {
        f"brml_nn/bundled/{file.relative_to(ROOT).as_posix()}": file for file in bundled
    }


def _digest(content: bytes) -> str:
    return "sha256=" + urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
