"""Wrong versions of a model answer, which are made by changing its code.

A learner's function has made a mistake if it gives the same results as that mistake's version.
"""

import re
from collections.abc import Iterator, Mapping

from .running import Function

Changes = Mapping[str, str]  # from a piece of the model's code to what a learner writes instead

WRONG_AXIS = "a sum, mean or maximum runs along the wrong axis"
# Mistakes in any NumPy code: what the model says, what a learner may write, and what goes wrong.
COMMON_MISTAKES = [
    (r"axis=[12]", "axis=0", WRONG_AXIS),
    (r"axis=[02]", "axis=1", WRONG_AXIS),
    (
        r"axis=\d",
        "axis=None",
        "a sum, mean or maximum has no axis, and so takes in the whole array",
    ),
    (r"\.sum\(", ".mean(", "a mean is taken where a sum belongs"),
    (r"\.mean\(", ".sum(", "a sum is taken where a mean belongs"),
    (r"argmin", "argmax", "argmax is used where argmin belongs"),
    (r"argmax", "argmin", "argmin is used where argmax belongs"),
    (r" \*\* 2\b", "", "a square is missing"),
    (r"np\.abs(?=\()", "", "an absolute value is missing"),
    (r"np\.sort(?=\()", "np.array", "the values have not been sorted"),
    (r"-r2", "r2", "the exponent has lost its minus sign"),
    (r"\(2 \* sigma2\)", "sigma2", "the exponent has lost its 2: it is −r²/(2σ²)"),
    (r"\(2 \* sigma2\)", "2 * sigma2", "brackets are missing: r2 / 2 * sigma2 multiplies by σ²"),
    (r"\bd / 2\b", "d", "the normaliser has the power D, where D/2 belongs"),
]


def with_changes(model: Function, source: str, changes: Changes) -> Function:
    """`model` with all these changes. `source` is the code of `model` and its helpers."""
    for right, wrong in changes.items():
        if right not in source:
            raise ValueError(f"A mistake changes {right!r}, which is not in the model answer.")
        source = source.replace(right, wrong)
    return _define(model, source)


def with_common_mistakes(model: Function, source: str) -> Iterator[tuple[str, Function]]:
    """For each common mistake, and each place where it can be made: a message and a function."""
    for right, wrong, cause in COMMON_MISTAKES:
        for place in re.finditer(right, source):
            changed = source[: place.start()] + wrong + source[place.end() :]
            yield f"That is the result if {cause}.", _define(model, changed)


def _define(model: Function, source: str) -> Function:
    namespace = dict(getattr(model, "__globals__", {}))
    exec(source, namespace)
    return namespace.get(model.__name__, model)
