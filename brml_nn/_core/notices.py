"""What a long or doubtful computation tells its user."""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def warn(message: str) -> None:
    """Warn at the caller's own line, however deep in the package the doubt arose."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("brml_nn."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)


def progress(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the steps, with a progress bar once they have taken two seconds."""
    from tqdm import tqdm  # here, so that `import brml_nn` needs only NumPy and SciPy

    yield from tqdm(steps, desc=description, total=total, delay=2, leave=False)
