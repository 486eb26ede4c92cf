"""Running notebooks and lectures in Jupyter kernels, on several cores, to collect what they show.

Each kernel first makes a `Capture`, which makes explorers, figures and exercises show
themselves in the forms that the site needs.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from tqdm import tqdm

from ..lessons import LESSONS
from .capture import FILES_READ, captured

MAX_KERNELS = 4  # each takes up to 1 GB
# Each kernel has one core, and a progress bar must not end up on a page.
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TQDM_DISABLE": "1"}
START = "__import__('importlib').import_module('brml_nn.classroom.site.capture').Capture"
CAPTURE = "get_ipython().site_capture"


@dataclass
class Job:
    """A notebook to run. Running it fills in its outputs, and `files_read`."""

    name: str  # its file's, if it has one
    notebook: NotebookNode
    files_read: list[str] = field(default_factory=list)  # relative to the teacher's folder
    kernel: AsyncKernelManager | None = None

    @property
    def label(self) -> str:
        """What stands for it in the names of its figures and recordings."""
        if self.name in [lesson.name for lesson in LESSONS.values()]:
            return self.name[:2]
        return re.sub(r"[^\w-]", "_", self.name.removesuffix(".ipynb"))


def capture_job(name: str, call: str) -> Job:
    """A job whose one cell makes this call of a method of `Capture`."""
    return Job(name, new_notebook(cells=[new_code_cell(f"{CAPTURE}.{call}")]))


def run_all(jobs: Sequence[Job], site: Path, max_frames: int, own_folder: Path | None) -> None:
    """Run the jobs, which write recordings and figures into `site`. Stop at the first failure.

    Each job runs in a temporary folder, which holds a copy of `own_folder` if there is one.
    """
    stopping = Event()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_KERNELS)) as pool:
        futures = [pool.submit(_run, job, site, max_frames, own_folder, stopping) for job in jobs]
        try:
            finished = as_completed(futures)
            for future in tqdm(finished, "Running", len(jobs), unit=" notebooks and lectures"):
                future.result()
        except BaseException:  # Ctrl+C too
            stopping.set()
            pool.shutdown(wait=False, cancel_futures=True)
            for job in jobs:
                _kill_kernel(job)
            raise


def _kill_kernel(job: Job) -> None:
    provisioner = job.kernel.provisioner if job.kernel else None
    if process := getattr(provisioner, "process", None):
        process.kill()


def _run(job: Job, site: Path, max_frames: int, own_folder: Path | None, stopping: Event) -> None:
    # With no folders to search, the kernel is this Python, whatever others the user has installed.
    job.kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        job.notebook, job.kernel, allow_errors=True, coalesce_streams=True, record_timing=False
    )
    client.startup_timeout = 600  # seconds; a busy machine can take more than the usual minute
    cells = job.notebook.cells
    cells.insert(0, new_code_cell(f"{START}({str(site)!r}, {job.label!r}, {max_frames})"))
    cells.append(new_code_cell(f"{CAPTURE}.report_files_read()"))
    place = job.name  # of the cell that is running, for an error message

    def before_cell(cell: NotebookNode, cell_index: int) -> None:
        nonlocal place
        if stopping.is_set():
            raise CancelledError
        first_line = cell.source.strip().partition("\n")[0]
        if not first_line.startswith((START, CAPTURE)):
            place = f"{job.name}, cell {cell_index} from the top, which begins `{first_line}`,"

    def after_cell(cell: NotebookNode, **_: object) -> None:
        # The client itself would miss an error that arises while an output is being shown.
        errors = [output for output in cell.outputs if output.output_type == "error"]
        if errors and "raises-exception" not in cell.metadata.get("tags", []):
            raise ValueError(f"{place} fails with {errors[0].ename}: {errors[0].evalue}")

    client.on_cell_start, client.on_cell_executed = before_cell, after_cell
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if own_folder:
            shutil.copytree(own_folder, scratch, ignore=_not_course_files, dirs_exist_ok=True)
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cleanup_kc": True}
        try:
            client.execute(cwd=scratch, env=os.environ | ENVIRONMENT, **options)
        except DeadKernelError:
            raise ValueError(f"{place} stopped Python, perhaps for lack of memory.") from None
    job.notebook.cells = cells[1:-1]
    job.files_read = captured(cells[-1], FILES_READ)


def _not_course_files(folder: str, names: list[str]) -> list[str]:
    """Hidden files, compiled code, virtual environments and broken links are not copied."""
    return [
        name
        for name in names
        if name.startswith((".", "__pycache__"))
        or Path(folder, name, "pyvenv.cfg").exists()
        or not Path(folder, name).exists()
    ]
