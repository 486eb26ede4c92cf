"""Keeping the user's matplotlib settings out of our figures, and ours out of theirs.

matplotlib reads its global settings whenever an artist is made or drawn. So each method of our
figures and their panels runs under the defaults, and then puts the user's settings back.
"""

from collections.abc import Callable
from functools import wraps
from inspect import getmembers_static, isfunction
from threading import RLock
from typing import Any, ParamSpec, TypeVar

from matplotlib import rcParams, rcParamsDefault

P = ParamSpec("P")
T = TypeVar("T")
DEFAULTS: dict[Any, Any] = {
    name: value for name, value in rcParamsDefault.items() if name not in ("backend", "interactive")
}

_lock = RLock()  # Jupyter may answer a slider on one thread while it runs a cell on another
_in_force = False


def under_defaults(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        global _in_force
        with _lock:
            if _in_force:
                return function(*args, **kwargs)
            # Only those that differ: `rc_context` would cost a slider a fifth of each frame.
            theirs = {name: rcParams[name] for name in DEFAULTS if rcParams[name] != DEFAULTS[name]}
            _in_force = True
            try:
                rcParams.update({name: DEFAULTS[name] for name in theirs})
                return function(*args, **kwargs)
            finally:
                rcParams.update(theirs)
                _in_force = False

    return call


def methods_under_defaults(cls: type[T]) -> type[T]:
    method: Any
    for name, method in getmembers_static(cls, isfunction):
        if name == "__init__" or not name.startswith("_"):
            setattr(cls, name, under_defaults(method))
    return cls
