"""Exercise 2 of lesson 05: choosing σ² by leave-one-out."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import numpy as np

from ..checking import Case, FunctionExercise
from ..checking.feedback import Wrong
from ..checking.inspection import globals_feedback, is_stub, names_loaded, source_of
from ..checking.running import CallFailed, attempt, attempt_watched, watching_calls
from ..checking.scipy_subset import logsumexp
from .classifier import SoftNearNeigh, soft_near_neigh

ON_TEST_SET = (
    "Your function looks at the test set. A σ² chosen there makes the test accuracy too good to "
    "be true. Use only the three arguments."
)
BY_HAND = "You return the same σ² for every data set. It must be chosen from the data, not by hand."
FLAT_ROW = (
    "You pass SoftNearNeigh a flat row, such as xtrain[n], which has shape (D,). It expects a "
    "table of queries. Write xtrain[[n]], with two pairs of brackets, to get shape (1, D)."
)


def count_errors(xtrain: np.ndarray, trainlabels: np.ndarray, sigma2: float) -> int:
    errors = 0
    for n in range(len(xtrain)):
        others = np.arange(len(xtrain)) != n
        predicted = SoftNearNeigh(xtrain[others], xtrain[[n]], trainlabels[others], sigma2)
        if predicted[0] != trainlabels[n]:
            errors += 1
    return errors


def our_choose_sigma2(xtrain: np.ndarray, trainlabels: np.ndarray, grid: np.ndarray) -> float:
    errors = [count_errors(xtrain, trainlabels, sigma2) for sigma2 in grid]
    return grid[np.argmin(errors)]


def _errors(
    x: np.ndarray, labels: np.ndarray, grid: np.ndarray, leave_out: bool = True
) -> np.ndarray:
    """`count_errors` for every σ² in the grid, quickly, for fives and nines."""
    r2 = ((x[:, None] - x) ** 2).sum(axis=2)
    if leave_out:
        np.fill_diagonal(r2, np.inf)
    exponents = -r2 / (2 * grid[:, None, None])
    fives, nines = (logsumexp(exponents[..., labels == c], axis=2) for c in (5, 9))
    return np.sum((fives > nines) != (labels == 5), axis=1)


def _cases() -> list[Case]:
    """Each has one best σ². The last grid runs downwards, so its first value is not its least."""
    cases = []
    for seed, scale, start, way in [(0, 1, 0.03, 1), (4, 10, 0.008, 1), (1, 100, 0.008, -1)]:
        rng = np.random.default_rng(seed)
        labels = np.repeat([5, 9], [18, 12])
        x = scale * (rng.normal(size=(30, 3)) + (labels == 9)[:, None])
        grid = scale**2 * start * 4.0 ** np.arange(6)[::way]
        cases.append(
            Case(f"30 rows and a grid from {grid[0]:g} to {grid[-1]:g}", (x, labels, grid))
        )
    return cases


class _ChooseSigma2(FunctionExercise):
    """Also looks at how the answer works, for three mistakes that its results would not explain."""

    def _judge(self, answer: object) -> str | None:
        if inspect.isfunction(answer):
            names = names_loaded(answer.__code__, ("LOAD_GLOBAL", "LOAD_ATTR"))
            if "x_test" in names or "y_test" in names:
                raise Wrong(ON_TEST_SET)
        if callable(answer) and not globals_feedback(answer):
            cases = self.all_cases()
            if _passes_a_flat_row(answer, cases[0]):
                raise Wrong(FLAT_ROW)
            with suppress(CallFailed):  # reported below, with its case
                first, *rest = (attempt_watched(answer, case.args, self.allowed) for case in cases)
                if np.isscalar(first) and all(self._agree(value, first) for value in rest):
                    raise Wrong(BY_HAND)
        return super()._judge(answer)

    def _source(self) -> str:
        """The solution starts with the classifier, so that it runs without the earlier answers."""
        return source_of([*soft_near_neigh.helpers, SoftNearNeigh, *self.helpers, self.model])


def _passes_a_flat_row(answer: Callable[..., object], case: Case) -> bool:
    """Does the answer give its classifier a flat row, and get back anything but one label?

    Broadcasting often takes such a row for D queries, so there may be no error to explain.
    """
    notebook = getattr(answer, "__globals__", None)
    calls_with_a_flat_row: list[FrameType] = []
    results: list[object] = []

    def watch(frame: FrameType, event: str, result: object) -> None:
        if frame.f_globals is not notebook or frame.f_code.co_name != "SoftNearNeigh":
            return
        if is_stub(frame.f_code):  # the usual check will say that it is not written yet
            return
        if event == "call":
            arguments = frame.f_code.co_varnames[: frame.f_code.co_argcount]
            shapes = [getattr(frame.f_locals[name], "shape", ()) for name in arguments]
            if len(shapes) > 1 and len(shapes[1]) == 1:
                calls_with_a_flat_row.append(frame)
        elif event == "return" and frame in calls_with_a_flat_row:
            results.append(result)  # None, if it raised an error

    with watching_calls(watch), suppress(CallFailed):
        attempt(answer, case.args)
    return any(result is None or np.size(np.asarray(result)) != 1 for result in results)


_MISTAKES: dict[str, Callable[..., object]] = {
    "That σ² has the lowest training error, in which each row votes for itself. Leave each row out "
    "of its own prediction.": (
        lambda x, labels, grid: grid[_errors(x, labels, grid, leave_out=False).argmin()]
    ),
    "You always return the grid's first value. One cause is a count of errors that is not set "
    "back to 0 for each σ².": (
        lambda x, labels, grid: grid[_errors(x, labels, grid).cumsum().argmin()]
    ),
    "That is a position in the grid. Return the σ² at that position.": (
        lambda x, labels, grid: _errors(x, labels, grid).argmin()
    ),
    "That σ² has the most errors. Use argmin.": (
        lambda x, labels, grid: grid[_errors(x, labels, grid).argmax()]
    ),
    BY_HAND: lambda x, labels, grid: 1e5,
}

choose_sigma2 = _ChooseSigma2(
    task="Return the σ² in the grid with the fewest leave-one-out errors.",
    model=our_choose_sigma2,
    helpers=[count_errors],
    cases=_cases,
    allowed=["soft_near_neigh"],
    mistakes=_MISTAKES,
    hints=[
        "You need two loops: one over the values of σ², and inside it one over the rows, as in "
        "lesson 01's leave-one-out. Keep a separate count of errors for each σ².",
        "others = np.arange(len(xtrain)) != n is True for every row but n. Classify xtrain[[n]], "
        "with xtrain[others] and trainlabels[others] as the training set.",
        "Collect the counts in a list, errors. At the end, return grid[np.argmin(errors)].",
    ],
    explanation=(
        "This is leave-one-out by its definition: N separate classifiers for each σ². The lesson's "
        "single table of distances gives the same counts much faster."
    ),
)
