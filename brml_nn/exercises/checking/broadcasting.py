"""Explaining to a learner why two arrays could not be broadcast together."""

import re
from collections.abc import Mapping

import numpy as np

Shape = tuple[int, ...]
SHAPE = re.compile(r"\(([\d, ]*)\)")
BROADCASTING_RULE = (
    "NumPy combines two arrays entry by entry, by a rule called broadcasting. It lines up their "
    "shapes from the right, and each pair of sizes must be equal, or one of the two must be 1."
)


def explain(error: Exception, variables: Mapping[str, object]) -> str:
    """The explanation, or "" for any other error. `variables` are the learner's own."""
    message = str(error)
    shapes = [tuple(map(int, re.findall(r"\d+", sizes))) for sizes in SHAPE.findall(message)]
    if "broadcast" not in message or len(shapes) < 2:
        return ""
    first, second = shapes[:2]
    pairs = zip(reversed(first), reversed(second), strict=False)
    clashes = [(m, n) for m, n in pairs if m != n and 1 not in (m, n)]
    if not clashes:
        return (
            f"You store a result in an array that cannot hold it: the shapes are {first} and "
            f"{second}. Make the array the same shape as the result, or write a = a + b for a += b."
        )
    m, n = clashes[0]
    diagnosis = (
        f"Your shapes are {_described(first, variables)} and {_described(second, variables)} "
        f"so {m} is lined up with {n}."
    )
    return f"{BROADCASTING_RULE}\n{diagnosis} {_advice(first, second)}"


def _described(shape: Shape, variables: Mapping[str, object]) -> str:
    names = [
        name
        for name, value in variables.items()
        if isinstance(value, np.ndarray) and value.shape == shape and name.isidentifier()
    ]
    return f"{shape}, like {names[0]}," if names else f"{shape},"


def _advice(first: Shape, second: Shape) -> str:
    short, long = sorted([first, second], key=len)
    if len(short) == 1 and len(long) == 2 and short[0] == long[0]:
        return (
            f"If the {short[0]} numbers belong one to each row, give them the shape "
            f"({short[0]}, 1), with [:, None] or keepdims=True."
        )
    if len(first) == len(second) and first[1:] == second[1:]:
        every_pair = (first[0], *second)
        return (
            "To combine every row of the first array with every row of the second, loop over the "
            "rows of the first. Or add an axis to the first with [:, None], which gives a result "
            f"of shape {every_pair}."
        )
    return "Print the .shape of each array in that line, and check the axis of any sum before it."
