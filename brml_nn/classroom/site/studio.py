"""Finding the explorers in the lessons and lectures, and recording them on every core."""

import ast
import os
import re
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock
from typing import Any

import nbformat
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ..lectures.screens import LECTURES
from .recording import Recording, record

MOST_WORKERS = 4  # each takes up to 1 GB

# Code cells to run in turn, each with the name for the explorer that it ends on, or with "".
Job = list[tuple[str, str]]


def explorer_cells(lesson: Path) -> Iterator[tuple[int, str]]:
    """The place of each cell that shows an explorer, and the name of its recording.

    An explorer that is called with no arguments has its own name, and is recorded once for all.
    """
    taken: set[str] = set()
    for i, cell in enumerate(nbformat.read(lesson, 4).cells):
        if any(map(is_explorer, cell.get("outputs", []))):
            call = ast.unparse(ast.parse(cell.source).body[-1])
            if plain := re.fullmatch(r"explore\.(\w+)\(\)", call):
                yield i, plain[1]
                continue
            called = re.search(r"explore\.(\w+)", cell.source)
            name = f"{called[1] if called else 'explorer'}-{lesson.name[:2]}"
            taken.add(name := f"{name}-{i}" if name in taken else name)
            yield i, name


def is_explorer(output: dict[str, Any]) -> bool:
    return output.get("data", {}).get("text/plain", "").startswith("Explorer: ")


def record_all(
    lessons: Sequence[Path], names: Iterable[str], folder: Path, frames: int
) -> dict[str, Recording]:
    """The lessons' explorers, and those with these `names`."""
    jobs: list[Job] = []
    plain = set(names)
    for lesson in lessons:
        found = dict(explorer_cells(lesson))
        own = {i: name for i, name in found.items() if "-" in name}
        plain |= set(found.values()) - set(own.values())
        if own:  # these need the lesson's data
            cells = list(enumerate(nbformat.read(lesson, 4).cells))[: max(own) + 1]
            jobs.append([(c.source, own.get(i, "")) for i, c in cells if c.cell_type == "code"])
    jobs += [[(f"from brml_nn import explore\nexplore.{name}()", name)] for name in sorted(plain)]

    recordings: dict[str, Recording] = {}
    total = sum(bool(name) for job in jobs for _, name in job)
    workers = min(os.cpu_count() or 1, MOST_WORKERS)
    with (
        get_context("spawn").Pool(workers, _start_worker) as pool,
        tqdm(total=total, desc="Recording", unit=" explorers") as progress,
    ):
        for done in pool.imap_unordered(partial(_run, folder=folder, frames=frames), jobs):
            recordings |= {recording.name: recording for recording in done}
            progress.update(len(done))
    return recordings


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which stops us
    tqdm.set_lock(RLock())  # its own is a semaphore, which a stopped worker would leak


def _run(job: Job, folder: Path, frames: int) -> list[Recording]:
    done = []
    variables: dict[str, Any] = {}
    screens = [screen for lecture in LECTURES.values() for screen in lecture]
    with (
        TemporaryDirectory() as scratch,
        chdir(scratch),
        redirect_stdout(StringIO()),
        redirect_stderr(StringIO()),
        threadpool_limits(1),
    ):
        for source, name in job:
            statements = list(map(ast.unparse, ast.parse(source).body))
            exec("\n".join(statements[:-1] if name else statements), variables)
            if name:
                explorer = eval(statements[-1], variables)
                starts = [screen.start for screen in screens if screen.explorer.__name__ == name]
                done.append(record(explorer, folder / name, frames, starts))
                explorer.close()
    return done
