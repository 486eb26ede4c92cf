"""The `brml-nn` command."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ._core.bundled_files import NOTEBOOKS

DEFAULT_FOLDER = "brml-nn-lessons"
FIRST_LESSON = "00-start-here.ipynb"


def copy_lessons(folder: Path) -> None:
    """Add the lessons that `folder` lacks. What is there may hold a learner's work, and stays."""
    folder.mkdir(parents=True, exist_ok=True)
    lessons = sorted(NOTEBOOKS.glob("*.ipynb"))
    kept = [folder / lesson.name for lesson in lessons if os.path.lexists(folder / lesson.name)]
    for lesson in lessons:
        if folder / lesson.name not in kept:
            copy_whole(lesson, folder / lesson.name)
    left = f" Left {len(kept)} that were already there." * bool(kept)
    print(f"Copied {len(lessons) - len(kept)} lessons to {folder}.{left}", flush=True)
    for copy in kept:
        try:
            json.loads(copy.read_bytes())
        except (OSError, ValueError):
            print(f"{copy} is damaged. For a fresh copy, rename it and run this again.", flush=True)


def copy_whole(source: Path, target: Path) -> None:
    """The copy gets its name last, so that no later run takes half a lesson for a learner's."""
    partial = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        partial.write_bytes(source.read_bytes())
        partial.rename(target)
    except OSError as error:
        raise OSError(f"Could not write {target}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)


def lab_folder(words: list[str]) -> tuple[Path, list[str]]:
    """The folder, wherever it is named, and the words that are left for JupyterLab."""
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp
    from traitlets.config.loader import KVArgParseConfigLoader

    def parse(words: list[str]) -> tuple[Any, list[str]]:
        # Only Jupyter's own parser knows that `--port` takes a value and `--no-browser` doesn't.
        aliases, flags = serverapp.aliases | LabApp.aliases, serverapp.flags | LabApp.flags
        loader = KVArgParseConfigLoader(words, aliases=aliases, flags=flags)
        return loader.load_config(), [w for w in loader.extra_args if not w.endswith(".ipynb")]

    config, bare = parse(words)
    apps, keys = ("ServerApp", "LabApp"), ("root_dir", "notebook_dir")
    named = [
        *bare,
        *(config[app][key] for app in apps for key in keys if key in config.get(app, {})),
    ]
    if len(named) > 1:
        raise ValueError(f"Name one folder, not {' and '.join(map(str, named))}.")
    if bare:
        without = (words[:i] + words[i + 1 :] for i, word in enumerate(words) if word == bare[0])
        words = next(rest for rest in without if parse(rest) == (config, []))
    return Path(named[0] if named else DEFAULT_FOLDER).expanduser(), words


def lab(words: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    folder, options = lab_folder(words)
    copy_lessons(folder)
    if version("ipywidgets").startswith("7."):  # allowed only for Colab's sake
        print('JupyterLab needs a newer ipywidgets for the sliders: pip install "ipywidgets>=8"')
    settings = {
        "--ServerApp.root_dir": folder.resolve(),
        "--LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
        "--FileContentsManager.pre_save_hook": "brml_nn.saving.pre_save_hook",
    }
    # Jupyter refuses a setting made twice.
    given = {w.partition("=")[0].replace("notebook-dir", "ServerApp.root_dir") for w in options}
    ours = [f"{name}={value}" for name, value in settings.items() if name not in given]
    LabApp.launch_instance(argv=[*ours, *options])


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise ValueError(
            f"This command needs {module}, which comes with the {extra} extra. In the project's "
            f'folder, run: python -m pip install ".[{extra}]"   '
            f"(with uv, put --extra {extra} after `uv run`)"
        )


def coursework() -> Any:
    for module in ("nbgrader", "sphinx-mathjax-offline"):
        require_extra(module, "teach")
    from .classroom import coursework

    return coursework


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
        "upgrade", "Give an older course today's marking code, keeping its marks."
    ).add_argument("folder", metavar="DIR", type=Path)
    command(
        "present",
        "Open lecture 1 or 2 in the browser.",
        usage="brml-nn present {1,2} [Voilà options]",
    ).add_argument("lecture", type=int, choices=[1, 2])
    command(
        "site", "Build the web edition in a new or empty folder, or over an earlier build."
    ).add_argument("folder", metavar="DIR", type=Path)
    return top


def main(argv: Sequence[str] | None = None) -> None:
    top = parser()
    args, rest = top.parse_known_args(argv)
    if rest and args.command not in ("lab", "present"):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    try:
        if args.command == "copy":
            copy_lessons(args.folder.expanduser())
        elif args.command == "lab":
            lab(rest)
        elif args.command == "assign":
            print(coursework().assign(args.folder.expanduser(), args.digits, args.seed))
        elif args.command == "upgrade":
            print(coursework().upgrade(args.folder.expanduser()))
        elif args.command == "site":
            require_extra("myst_nb", "site")
            from .classroom.site import build

            print(build(args.folder.expanduser()))
        else:
            require_extra("voila", "teach")
            from .classroom.lectures import present

            present(args.lecture, rest)
    except (OSError, ValueError) as error:
        sys.exit(f"brml-nn: {error}")
    except KeyboardInterrupt:
        print("brml-nn: Stopped.", file=sys.stderr)
        sys.exit(130)  # as a shell reports Ctrl+C
