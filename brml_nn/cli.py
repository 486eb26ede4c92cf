"""The `brml-nn` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from ._core.bundled_files import NOTEBOOKS

DEFAULT_FOLDER = "brml-nn-lessons"
FIRST_LESSON = "00-start-here.ipynb"


def copy_lessons(folder: Path) -> None:
    """Add the lessons that `folder` lacks. What is there may hold a learner's work, and stays."""
    folder.mkdir(parents=True, exist_ok=True)
    lessons, copied = sorted(NOTEBOOKS.glob("*.ipynb")), 0
    for lesson in lessons:
        try:
            with (folder / lesson.name).open("xb") as copy:
                copy.write(lesson.read_bytes())
            copied += 1
        except FileExistsError:
            pass
    kept = f" Left {len(lessons) - copied} that were already there." * (copied < len(lessons))
    print(f"Copied {copied} lessons to {folder}.{kept}", flush=True)


def lab(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    copy_lessons(folder)
    settings = {
        "--ServerApp.root_dir": folder.resolve(),
        "--LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
        "--FileContentsManager.pre_save_hook": "brml_nn.saving.pre_save_hook",
    }
    given = {option.partition("=")[0] for option in options}  # Jupyter refuses a setting made twice
    ours = [f"{name}={value}" for name, value in settings.items() if name not in given]
    LabApp.launch_instance(argv=[*ours, *options])


def require_teach(module: str) -> None:
    if find_spec(module) is None:
        raise ValueError(
            f"This command needs {module}, which comes with the teach extra. In the project's "
            'folder, run: python -m pip install ".[teach]"   (with uv: uv run --extra teach ...)'
        )


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="brml-nn", description="A course on nearest neighbours.")
    top.add_argument("--version", action="version", version=version("brml-nn"))
    commands = top.add_subparsers(dest="command", required=True)

    def command(name: str, text: str, usage: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=text, usage=usage)

    command("copy", "Put the lessons in a folder, overwriting nothing.").add_argument(
        "folder", metavar="DIR", type=Path
    )
    command(
        "lab",
        f"Open the lessons in JupyterLab, first copying any that DIR ({DEFAULT_FOLDER}) lacks.",
        usage="brml-nn lab [DIR] [JupyterLab options]",
    )
    assign = command("assign", "Create an nbgrader course with the two assignments.")
    assign.add_argument("folder", metavar="DIR", type=Path)
    assign.add_argument("--digits", nargs=2, type=int, metavar=("A", "B"), help="the two digits")
    assign.add_argument("--seed", type=int, metavar="S", help="changes the data and the answers")
    command(
        "present",
        "Open lecture 1 or 2 in the browser.",
        usage="brml-nn present {1,2} [Voilà options]",
    ).add_argument("lecture", type=int, choices=[1, 2])
    return top


def main(argv: Sequence[str] | None = None) -> None:
    top = parser()
    args, rest = top.parse_known_args(argv)
    if rest and args.command in ("copy", "assign"):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    try:
        if args.command == "copy":
            copy_lessons(args.folder.expanduser())
        elif args.command == "lab":
            # DIR can only come first: in `--port 9000`, the number is no folder.
            folder = rest.pop(0) if rest and not rest[0].startswith("-") else DEFAULT_FOLDER
            lab(Path(folder).expanduser(), rest)
        elif args.command == "assign":
            require_teach("nbgrader")
            from .classroom.coursework import assign

            print(assign(args.folder.expanduser(), args.digits, args.seed))
        else:
            require_teach("voila")
            from .classroom.lectures import present

            present(args.lecture, rest)
    except (OSError, ValueError) as error:
        sys.exit(f"brml-nn: {error}")
