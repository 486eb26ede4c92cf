"""An exercise whose answer is a function."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .exercise import Exercise, diagnosis
from .feedback import NotAttempted, Wrong
from .inspection import globals_feedback, is_stub, source_of, unused_arguments
from .mistakes import Changes, with_changes, with_common_mistakes
from .running import CallFailed, Function, attempt, attempt_watched, run


@dataclass(frozen=True)
class Case:
    """One call on which a learner's function is tried.

    `about` describes the arguments, and is printed after the word "On". `args` is the tuple of
    arguments. `trap` says what a failure here means, given that the earlier cases passed.

    >>> Case("a list of three numbers", ([1, 2, 6],)).args
    ([1, 2, 6],)
    """

    about: str
    args: tuple[object, ...]
    trap: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.args, tuple):
            raise ValueError(
                f"The args of the case {self.about!r} must be a tuple. "
                "For one argument x, write (x,) with the comma."
            )


@dataclass(kw_only=True, repr=False, eq=False)
class FunctionExercise(Exercise):
    """An exercise whose answer is a function. It must agree with `model` on every case.

    `cases` is a list of `Case`, easiest first, or a function that returns one. `mistakes` maps a
    message to a function that makes that mistake, or to the changes that put the mistake into the
    model's code, such as `{"axis=1": "axis=0"}`. `helpers` are the functions that `model` calls,
    which the solution prints above it. An answer may not call brml_nn, except for the functions
    named in `allowed`.

    >>> cases = [Case("three numbers", ([1, 2, 6],))]
    >>> mean = FunctionExercise(
    ...     task="Return the mean.", model=np.mean, cases=cases, mistakes={"Divide by n.": np.sum}
    ... )
    >>> mean.check(lambda x: sum(x))
    Not yet. Divide by n.
    On three numbers, you get 9; expected 3.0.
    """

    model: Function
    cases: Sequence[Case] | Callable[[], Sequence[Case]]
    mistakes: Mapping[str, Function | Changes] = field(default_factory=dict)
    helpers: Sequence[Function] = ()
    allowed: Sequence[str] = ()

    def all_cases(self) -> Sequence[Case]:
        cases = self.cases() if callable(self.cases) else self.cases
        if not cases:
            raise ValueError("A FunctionExercise needs at least one Case to try the answer on.")
        return cases

    @cached_property
    def wrong_functions(self) -> dict[str, Function]:
        """For each message in `mistakes`, a function that makes that mistake."""
        source = source_of([*self.helpers, self.model])
        return {
            message: mistake if callable(mistake) else with_changes(self.model, source, mistake)
            for message, mistake in self.mistakes.items()
        }

    def _judge(self, answer: object) -> str | None:
        if not callable(answer):
            raise Wrong("Pass the function itself, by its name, without calling it.")
        # Before running it: on the lesson's own data, the function might take minutes.
        if unused_arguments(answer) and (message := globals_feedback(answer)):
            raise Wrong(message)
        cases = self.all_cases()
        for i, case in enumerate(cases):
            got = self._result(answer, case)
            expected = run(self.model, case.args)
            if not self._agree(got, expected):
                why = (
                    self._percentage_feedback(got, expected)
                    or self._diagnose(answer, cases, first_failed=i)
                    or globals_feedback(answer)
                    or case.trap
                )
                raise Wrong(f"{why}\nOn {case.about}, {difference(got, expected)}".strip())
        return None

    def _result(self, answer: Function, case: Case) -> Any:
        try:
            got = attempt_watched(answer, case.args, self.allowed)
        except CallFailed as failure:
            why = globals_feedback(answer) or case.trap
            raise Wrong(f"{why}\nOn {case.about}, {failure}".strip()) from None
        if got is None or got is ...:
            if is_stub(getattr(answer, "__code__", None)):
                raise NotAttempted
            raise Wrong(f"On {case.about}, your function returns nothing. Add a return.")
        return got

    def _diagnose(self, answer: Function, cases: Sequence[Case], first_failed: int) -> str:
        """The message of the known mistake that gives the same results as the answer, or ""."""
        # A later trap may catch a second fault in the answer, which would hide the first.
        compared = [case for i, case in enumerate(cases) if i <= first_failed or not case.trap]
        try:
            results = [attempt_watched(answer, case.args, self.allowed) for case in compared]
        except CallFailed:
            return ""

        def behaves_alike(mistake: Function) -> bool:
            pairs = zip(compared, results, strict=True)
            try:
                return all(self._agree(attempt(mistake, case.args), got) for case, got in pairs)
            except CallFailed:  # a mistake may leave shapes that do not fit
                return False

        def matching(mistakes: Iterable[tuple[str, Function]]) -> str:
            messages = [message for message, mistake in mistakes if behaves_alike(mistake)]
            return diagnosis(list(dict.fromkeys(messages)))

        if message := matching(self.wrong_functions.items()):
            return message
        return matching(with_common_mistakes(self.model, source_of([*self.helpers, self.model])))

    def _source(self) -> str:
        return source_of([*self.helpers, self.model])


def difference(got: Any, expected: Any) -> str:
    """How a wrong result differs from the right one, as the end of a sentence."""
    want = np.asarray(expected)
    try:
        have = np.asarray(got)
    except ValueError:
        return f"your function returns parts of different lengths; expected shape {want.shape}."
    if have.shape != want.shape:
        return f"your result has shape {have.shape}; expected {want.shape}."
    with np.printoptions(precision=6, threshold=12, linewidth=200):
        if want.size <= 12 or not {have.dtype.kind, want.dtype.kind} <= set("biuf"):
            return f"you get {have}; expected {want}."
        worst = np.unravel_index(np.argmax(np.abs(have.astype(float) - want)), want.shape)
        return f"entry {list(map(int, worst))} is {have[worst]:.7g}; expected {want[worst]:.7g}."
