"""Putting the marking code into a course folder, new or old."""

import shutil
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

CARRIED = Path(__file__).with_name("carried")
CONFIG = "nbgrader_config.py"
MATHJAX = "sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
HOOK = """
# This course's collecting, marking, feedback and export. Settings below these lines override it.
import sys  # noqa: E402

sys.path.insert(0, str(Path(__file__).resolve().parent))
from marking import configure  # noqa: E402

configure(c)
"""


def upgrade(folder: Path) -> str:
    """Give a course this release's marking code. Its marks, work and questions aren't touched."""
    if not all((folder / name).is_file() for name in (CONFIG, "gradebook.db")) or not any(
        folder.glob("source/*/checks.py")
    ):
        raise ValueError(f"{folder} is not a course made by `brml-nn assign`.")
    ours = folder / "marking"
    if ours.exists() and not (ours / "repair.py").is_file():
        raise ValueError(f"{ours} is in the way. Rename it, and run this again.")
    add_marking_code(folder)
    return (
        f"Upgraded {folder}. Its gradebook, submissions, masters and releases are unchanged.\n"
        "Restart JupyterLab if it is running there. Make any feedback again, with --force:\n"
        "the first release's pages can show a hidden answer."
    )


def add_marking_code(course: Path) -> None:
    """The owner's settings stay as they are, with a few lines added at the end."""
    settings = (course / CONFIG).read_bytes()
    if b"from marking import" not in settings:
        settings += HOOK.replace("\n", "\r\n" if b"\r\n" in settings else "\n").encode()
    # Written alongside and then renamed, so that a full disk leaves the course as it was.
    with TemporaryDirectory(prefix=".brml-nn-", dir=course) as scratch:
        new = Path(scratch)
        for file in (CARRIED / "marking").rglob("*"):
            if file.suffix in (".py", ".j2"):  # Not copytree: an installed copy may be read-only.
                copy = new / file.relative_to(CARRIED)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        mathjax = distribution(MATHJAX[0]).locate_file(MATHJAX[1])
        shutil.copyfile(str(mathjax), new / "marking" / "mathjax.js")
        (new / CONFIG).write_bytes(settings)
        shutil.copymode(course / CONFIG, new / CONFIG)

        if (course / "marking").exists():
            (course / "marking").rename(new / "replaced")
        for name in ("marking", CONFIG):
            (new / name).replace(course / name)
