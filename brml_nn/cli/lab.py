"""`brml-nn copy` and `brml-nn lab`: a learner's own copies of the lessons."""

from argparse import Namespace
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from ..classroom import lessons
from .common import Commands, add_command, add_lessons_option, user_path

DEFAULT_FOLDER = "brml-nn-lessons"


def add_commands(commands: Commands) -> None:
    command = add_command(
        commands, "copy", copy, "Put the lessons in a folder, overwriting nothing."
    )
    command.add_argument("folder", metavar="DIR", type=user_path)
    add_lessons_option(command)

    summary = f"Open DIR ({DEFAULT_FOLDER}) in JupyterLab. The first time, copy the lessons to it."
    usage = "brml-nn lab [DIR] [--lessons LIST] [JupyterLab options]"
    add_lessons_option(add_command(commands, "lab", lab, summary, usage))


def copy(args: Namespace) -> None:
    lessons.copy(args.folder, args.lessons)


def lab_folder(words: list[str]) -> tuple[Path, list[str]]:
    """The folder, wherever it is named, and the words that are left for JupyterLab."""
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp
    from traitlets.config.loader import Config, KVArgParseConfigLoader

    def parse(words: list[str]) -> tuple[Config, list[str]]:
        # Only Jupyter's own parser knows that `--port` takes a value and `--no-browser` doesn't.
        aliases, flags = serverapp.aliases | LabApp.aliases, serverapp.flags | LabApp.flags
        loader = KVArgParseConfigLoader(words, aliases=aliases, flags=flags)
        return loader.load_config(), [w for w in loader.extra_args if not w.endswith(".ipynb")]

    config, positional = parse(words)
    named = list(positional)
    for app in ("ServerApp", "LabApp"):
        settings = config.get(app, {})
        named += [settings[key] for key in ("root_dir", "notebook_dir") if key in settings]
    if len(named) > 1:
        raise ValueError(f"Name one folder, not {' and '.join(map(str, named))}.")
    if positional:
        # The same word may also be an option's value, as in `--port 8811 8811`. Remove the one
        # that leaves the options as they were.
        places = [i for i, word in enumerate(words) if word == positional[0]]
        candidates = [words[:i] + words[i + 1 :] for i in places]
        words = next(rest for rest in candidates if parse(rest) == (config, []))
    return Path(named[0] if named else DEFAULT_FOLDER).expanduser(), words


def lab(args: Namespace) -> None:
    from jupyterlab.labapp import LabApp

    folder, options = lab_folder(args.other_options)
    first = lessons.prepare(folder, args.lessons)
    if version("ipywidgets").startswith("7."):  # allowed only for Colab's sake
        print('JupyterLab needs a newer ipywidgets for the sliders: pip install "ipywidgets>=8"')
    settings = {
        "--ServerApp.root_dir": folder.resolve(),
        "--LabApp.default_url": f"/lab/tree/{quote(first.name)}",
        "--FileContentsManager.pre_save_hook": "brml_nn.saving.pre_save_hook",
    }
    # Jupyter refuses a setting made twice.
    given = {w.partition("=")[0].replace("notebook-dir", "ServerApp.root_dir") for w in options}
    ours = [f"{name}={value}" for name, value in settings.items() if name not in given]
    LabApp.launch_instance(argv=[*ours, *options])
