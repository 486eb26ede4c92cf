"""What a long or doubtful computation tells its user."""

import inspect
import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")
PATIENCE = 2  # seconds


def warn(message: str) -> None:
    """Warn at the caller's own line, however deep in the package the doubt arose."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("brml_nn."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)


def progress(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the steps, with a progress bar if they take a while."""
    from tqdm import tqdm  # here, so that `import brml_nn` needs only NumPy and SciPy

    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    place = {"file": _CellLine(), "position": 0} if hasattr(shell, "kernel") else {}
    yield from tqdm(steps, desc=description, total=total, delay=PATIENCE, leave=False, **place)


class _CellLine:
    """A line of a cell's output that can vanish. Text on stderr would leave a pink stripe."""

    encoding = "utf-8"
    _handle: Any = None

    def write(self, text: str) -> None:
        shown = {"text/plain": text.strip()} if text.strip() else {}
        if self._handle:
            self._handle.update(shown or {"text/html": ""}, raw=True)
        elif shown:
            self._handle = sys.modules["IPython"].display.display(shown, raw=True, display_id=True)
