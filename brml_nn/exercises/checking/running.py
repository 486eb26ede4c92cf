"""Running a learner's function safely, and noticing when it calls the library's own answer."""

import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np

from . import broadcasting
from .feedback import NotAttempted, Wrong
from .inspection import is_stub

Function = Callable[..., Any]


class CallFailed(Exception):
    """The learner's function raised an error. The message describes it, and quotes their line."""


def run(function: Function, args: Sequence[object]) -> Any:
    """Call the function on its own copy of the arguments.

    NumPy's warnings are silenced, because the check explains an overflow better than they do.
    """
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        return function(*deepcopy(args))


def attempt(function: Function, args: Sequence[object]) -> Any:
    """Like `run`, but any exception becomes `CallFailed`."""
    try:
        return run(function, args)
    except NotImplementedError:
        raise NotAttempted from None
    except Exception as error:
        raise CallFailed(_describe(error, function)) from None


def _describe(error: Exception, function: Function) -> str:
    # Each cell is a file of its own, but all the learner's functions share one set of globals.
    notebook = getattr(function, "__globals__", None)
    frames = traceback.walk_tb(error.__traceback__)
    own_frames = [(frame, number) for frame, number in frames if frame.f_globals is notebook]
    where = ""
    variables: dict[str, object] = {}
    for frame, _ in own_frames:
        variables |= dict(frame.f_locals)
    if own_frames and (line := traceback.StackSummary.extract(own_frames)[-1].line):
        where = f" at the line `{line}`"
    message = str(error).strip().removesuffix(".")
    raised = f"your function raises {type(error).__name__}{where}: {message}."
    return f"{raised}\n{broadcasting.explain(error, variables)}".strip()


@contextmanager
def watching_calls(watch: Callable[[FrameType, str, object], None]) -> Iterator[None]:
    """Within this block, Python tells `watch` of every call and return, as in `sys.setprofile`."""
    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(previous if callable(previous) else None)  # cProfile's cannot be put back


def attempt_watched(function: Function, args: Sequence[object], allowed: Sequence[str]) -> Any:
    """Like `attempt`, but watching every call that the function makes.

    Raises `Wrong` if it calls a function of the library that is not in `allowed`, and
    `NotAttempted` if it calls one of the learner's own that is still a stub. Watching makes a
    loop ten times slower, so use it on small data only.
    """
    notebook = getattr(function, "__globals__", None)
    library_calls: list[str] = []
    stub_calls: list[str] = []

    def watch(frame: FrameType, event: str, result: object) -> None:
        code = frame.f_code
        if event == "call" and _in_library(frame) and not _called_by_library(frame):
            library_calls.append(code.co_name)
        if event == "return" and result is None and frame.f_globals is notebook:
            is_helper = code is not function.__code__ and code.co_name != "<lambda>"
            if is_helper and is_stub(code):
                stub_calls.append(code.co_name)

    try:
        with watching_calls(watch):
            return attempt(function, args)
    finally:  # these two explain a failure better than the error that they may have caused
        if forbidden := [name for name in library_calls if name not in allowed]:
            raise Wrong(
                f"This calls the library's own {forbidden[0]}. The exercise is to write it "
                "yourself, with NumPy and SciPy."
            )
        if stub_calls:
            raise NotAttempted(
                f"This calls your {stub_calls[0]}, which is still empty. Write that one first and "
                "run its cell. Then run this one again."
            )


def _in_library(frame: FrameType) -> bool:
    module = frame.f_globals.get("__name__", "")
    return module.startswith("brml_nn.") and not module.startswith("brml_nn.exercises")


def _called_by_library(frame: FrameType) -> bool:
    return any(_in_library(caller) for caller, _ in traceback.walk_stack(frame.f_back))
