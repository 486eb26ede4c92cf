"""The folder that receives the site. Only what an earlier build put there is ever replaced."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

MANIFEST = ".brml-nn-site.json"
LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # left by merely looking at a folder


def _contents(folder: Path) -> dict[str, str]:
    return {
        file.relative_to(folder).as_posix(): sha256(file.read_bytes()).hexdigest()[:16]
        for file in folder.rglob("*")
        if file.is_file() and file.name not in {MANIFEST, *LITTER}
    }


def earlier_build(folder: Path) -> list[Path]:
    """The files to replace. Anything else in the folder is an error."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a new or empty folder.")
    if (folder / MANIFEST).exists():
        built, now = json.loads((folder / MANIFEST).read_text("utf-8")), _contents(folder)
        others = [name for name, digest in now.items() if built.get(name) != digest]
    else:
        now, others = {}, [file.name for file in folder.glob("*") if file.name not in LITTER]
    if others:
        raise ValueError(
            f"{folder} holds {min(others)}, which this command did not write, or which has been "
            "changed since. Name a new or empty folder."
        )
    return [folder / name for name in now]


def deliver(site: Path, folder: Path) -> None:
    (site / MANIFEST).write_text(json.dumps(_contents(site), sort_keys=True), encoding="utf-8")
    for file in earlier_build(folder):
        file.unlink()
    shutil.copytree(site, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
