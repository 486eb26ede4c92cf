"""The part of the build that runs inside each notebook's kernel.

It records each explorer that a cell shows, draws each figure for a phone too, and describes each
exercise that a cell checks. It tells the build about them through the cell's outputs.
"""

import ast
import os
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from html import escape
from io import StringIO
from itertools import count
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import publish_display_data
from nbformat import NotebookNode

from ... import explore
from ...exercises.checking.exercise import Exercise
from ...explore.frame.explorer import Explorer
from ...plots import phone_layout
from ...plots.style import Picture, pixels
from ..lectures import LECTURES, Screen, check_screens, load_lecture
from .computed import COMPUTED
from .exercise_cells import describe_exercise, find_check
from .recording import record, webp

# The MIME types of the outputs that carry data to the build.
EXPLORER = "application/vnd.brml.explorer+json"
EXERCISE = "application/vnd.brml.exercise+json"
LECTURE = "application/vnd.brml.lecture+json"
FILES_READ = "application/vnd.brml.files+json"

OUR_SCREENS = [screen for screens in LECTURES.values() for screen in screens]


def captured(cell: NotebookNode, mime_type: str) -> Any:
    """The data of this type among the cell's outputs, or None."""
    for output in cell.get("outputs", []):
        if mime_type in output.get("data", {}):
            return output.data[mime_type]
    return None


class Capture:
    """Takes over this kernel's displays, and writes into `site`.

    `label` stands for the notebook in the names of files.
    """

    def __init__(self, site: str, label: str, max_frames: int) -> None:
        self.site, self.label, self.max_frames = Path(site), label, max_frames
        self.working_folder = Path.cwd()
        self.files_read: set[str] = set()
        self.cell_source = ""
        self.figure_numbers = count(1)
        self.recorded: dict[Explorer, str] = {}

        shell = get_ipython()
        shell.site_capture = self  # for the build's own cells; a notebook's variables stay its own
        shell.events.register("pre_run_cell", self.before_cell)
        shell.events.register("post_run_cell", self.after_cell)
        shell.display_formatter.mimebundle_formatter.for_type(Explorer, self.show_explorer)
        shell.display_formatter.mimebundle_formatter.for_type(Picture, self.show_figure)
        sys.addaudithook(self.audit)

    def before_cell(self, info: Any) -> None:
        self.cell_source = info.raw_cell

    def after_cell(self, result: Any) -> None:
        check = find_check(self.cell_source)
        if check and result.success:
            exercise = get_ipython().ev(check.exercise)
            if isinstance(exercise, Exercise):
                publish_display_data({EXERCISE: describe_exercise(exercise)})

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        """Note each file of the working folder that is opened for reading, or imported."""
        if event != "open" or isinstance(args[0], int):
            return
        file, _, flags = args
        path = Path(os.path.abspath(os.fsdecode(file)))  # noqa: PTH100
        if path.is_relative_to(self.working_folder) and not flags & (os.O_WRONLY | os.O_TRUNC):
            self.files_read.add(path.relative_to(self.working_folder).as_posix())

    def report_files_read(self) -> None:
        publish_display_data({FILES_READ: sorted(self.files_read)})

    def show_figure(self, figure: Picture) -> tuple[dict[str, Any], dict[str, Any]]:
        """As the notebook shows it, and with its panels stacked for a phone."""
        name = f"figures/{self.label}-{next(self.figure_numbers)}"
        _, metadata = figure._repr_mimebundle_()
        wide = pixels(figure)
        wide.save(self.site / f"{name}-wide.webp", lossless=True)
        phone_layout.narrow(figure)
        figure.canvas.draw()
        narrow = pixels(figure)
        (self.site / f"{name}.webp").write_bytes(webp(narrow))
        width = metadata["image/png"]["width"]
        html = (
            f'<picture><source media="screen and (max-width: 640px)" srcset="../{name}.webp" '
            f'width="{narrow.width}" height="{narrow.height}">'
            f'<img src="../{name}-wide.webp" width="{width}" '
            f'height="{wide.height * width // wide.width}" alt="{escape(repr(figure))}"></picture>'
        )
        return {"text/html": html}, {}

    def show_explorer(self, explorer: Explorer) -> tuple[dict[str, Any], dict[str, Any]]:
        start = explorer.values
        last_statement = ast.parse(get_ipython().transform_cell(self.cell_source)).body[-1]
        plain_call = re.fullmatch(r"explore\.(\w+)\(\)", ast.unparse(last_statement))
        if plain_call and "display" not in self.cell_source:
            return {EXPLORER: {"name": self.record_plain(plain_call[1], explorer), "start": {}}}, {}
        if explorer in self.recorded:
            return {EXPLORER: {"name": self.recorded[explorer], "start": start}}, {}
        called = re.search(r"explore\.(\w+)", self.cell_source)
        self.recorded[explorer] = self.record_own(called[1] if called else "explorer", explorer)
        return {EXPLORER: {"name": self.recorded[explorer], "start": {}}}, {}

    def record_plain(self, name: str, explorer: Explorer | None = None) -> str:
        """Record `explore.NAME()` under that name, unless another kernel has begun to."""
        if self._claim(name):
            starts = [s.start for s in OUR_SCREENS if s.explorer.__name__ == name]
            self._record(explorer or getattr(explore, name)(), name, starts)
        return name

    def record_own(self, function_name: str, explorer: Explorer) -> str:
        """Record an explorer that has data or settings of its own. Returns its new name."""
        stem = re.sub(r"\W", "", function_name) + f"-{self.label}"
        name, suffixes = stem, count(2)
        while not self._claim(name):
            name = f"{stem}-{next(suffixes)}"
        self._record(explorer, name, [explorer.values])
        return name

    def record_lecture(self, lecture: int | str) -> None:
        """Record one of our lectures, by its number, or the lecture file of this name."""
        if isinstance(lecture, int):
            title, screens = f"Lecture {lecture}", list(LECTURES[lecture])
        else:
            loaded = load_lecture(Path(lecture))
            title, screens = loaded.title, list(loaded.screens)
            check_screens(screens, lecture)
        recorded = [self.record_screen(screen) for screen in screens]
        publish_display_data({LECTURE: {"title": title, "screens": recorded}})

    def record_screen(self, screen: Screen) -> dict[str, Any]:
        name = getattr(screen.explorer, "__name__", "explorer")
        is_plain = screen.explorer is getattr(explore, name, None) and not screen.data
        # A shared recording may lack the stops at which a teacher's screen starts.
        has_stops = not screen.start or name in COMPUTED or screen in OUR_SCREENS
        if is_plain and has_stops:
            name, start = self.record_plain(name), screen.start
        else:
            explorer = screen.explorer(**screen.data).set(**screen.start)
            name, start = self.record_own(name, explorer), {}
        return {"name": name, "start": start, "words": screen.words(), "formula": screen.formula()}

    def _claim(self, name: str) -> bool:
        """Only one kernel can make the recording's folder."""
        try:
            (self.site / "explorers" / name).mkdir()
        except FileExistsError:
            return False
        return True

    def _record(self, explorer: Explorer, name: str, settings: list[dict[str, Any]]) -> None:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            record(explorer, self.site / "explorers" / name, self.max_frames, settings)
