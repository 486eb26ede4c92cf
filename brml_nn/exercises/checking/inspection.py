"""What can be learned about a function from its code, without running it."""

import dis
import inspect
from collections.abc import Callable, Sequence
from numbers import Real
from textwrap import dedent
from types import CodeType

import numpy as np

EMPTY_BODY_BYTES = len((lambda: ...).__code__.co_code) + 4  # 4 to spare, for a `pass` or a `...`


def source_of(functions: Sequence[Callable[..., object]]) -> str:
    """The code of those that were written with `def`. A lambda has no lines of its own."""
    defined = [f for f in functions if inspect.isfunction(f) and f.__name__ != "<lambda>"]
    return "\n\n".join(dedent(inspect.getsource(f)) for f in defined).strip()


def is_stub(code: CodeType | None) -> bool:
    """Is the function's body still empty, apart from a docstring and `...`?"""
    return code is not None and len(code.co_code) <= EMPTY_BODY_BYTES


def unused_arguments(function: Callable[..., object]) -> list[str]:
    """The names of the arguments that the function never reads."""
    if not inspect.isfunction(function):
        return []
    code = function.__code__
    used = names_loaded(code, ("LOAD_FAST", "LOAD_DEREF"))
    return [name for name in code.co_varnames[: code.co_argcount] if name not in used]


def globals_feedback(function: Callable[..., object]) -> str:
    """What to say if the function reads the notebook's data instead of an argument, or "".

    A single number may be a constant, so it is suspected only if an argument goes unused.
    """
    if not inspect.isfunction(function):
        return ""
    notebook = function.__globals__
    names = names_loaded(function.__code__, ("LOAD_GLOBAL",))
    for name in names:  # the list grows, as the learner's own helpers are followed
        helper = notebook.get(name)
        if inspect.isfunction(helper) and helper.__globals__ is notebook:
            helper_names = names_loaded(helper.__code__, ("LOAD_GLOBAL",))
            names += [other for other in helper_names if other not in names]

    unused = unused_arguments(function)
    data_types = (np.ndarray, list, tuple, Real) if unused else (np.ndarray, list, tuple)
    data_names = [name for name in names if isinstance(notebook.get(name), data_types)]
    if not data_names:
        return ""
    message = f"Your function reads {', '.join(data_names)} from the notebook"
    if unused:
        message += f", and never uses its argument {' or '.join(unused)}"
    return f"{message}. The check passes in other data, so use only the arguments."


def names_loaded(code: CodeType, operations: tuple[str, ...]) -> list[str]:
    """The names that these bytecode operations load, in this code and in any nested in it."""
    names: list[str] = []
    for step in dis.get_instructions(code):
        if inspect.iscode(step.argval):
            names += names_loaded(step.argval, operations)
        elif any(operation in step.opname for operation in operations):
            names += step.argval if isinstance(step.argval, tuple) else [step.argval]
    return list(dict.fromkeys(names))
