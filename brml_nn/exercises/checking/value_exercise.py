"""An exercise whose answer is a number or an array."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from .exercise import Exercise, diagnosis
from .feedback import Feedback, Wrong
from .inspection import source_of
from .question import Mistake, Question, as_percentage, escape_markdown


@dataclass(kw_only=True, repr=False, eq=False)
class ValueExercise(Exercise):
    """An exercise whose answer is a number or an array.

    `model` is the right value, or a function of no arguments that computes it, whose code is then
    shown in the solution. `mistakes` maps a message to the wrong value that earns it, given in
    either way. Any other wrong answer gets the message `otherwise`.

    >>> area = ValueExercise(task="Find 3².", model=9, mistakes={"That is 3 × 2.": 6})
    >>> area.check(6), area.check(9)
    (Not yet. That is 3 × 2., Correct.)
    """

    model: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    otherwise: str = "That is not the value."

    @cached_property
    def question(self) -> Question | None:
        """The exercise as plain data, for the web edition. None unless the answer is one number."""
        right = _value(self.model)
        wrong_values = [_value(mistake) for mistake in self.mistakes.values()]
        if not all(map(_is_number, [right, *wrong_values])):
            return None

        def tolerance(value: float) -> float:
            return self.atol + self.rtol * abs(value)

        right = float(right)
        mistakes = [Mistake(x, tolerance(x), self._diagnose(x)) for x in map(float, wrong_values)]
        return Question(
            task=escape_markdown(self.task),
            answer=right,
            tolerance=tolerance(right),
            mistakes=(*mistakes, *as_percentage(right, tolerance(right))),
            solution=escape_markdown(self._explained(right)),
            otherwise=self.otherwise,
        )

    def solution(self) -> Feedback:
        return replace(super().solution(), message=self._explained(_value(self.model)))

    def _explained(self, answer: object) -> str:
        return f"The answer is {_rounded(answer)}.\n{self.explanation}".strip()

    def _judge(self, answer: object) -> str | None:
        if callable(answer):
            raise Wrong("This exercise asks for a value, not a function. Pass what it returns.")
        if self.question:
            if isinstance(answer, np.ndarray) and answer.size == 1:
                answer = answer.item()
            feedback = self.question.judge(str(answer))
            if not feedback.passed:
                raise Wrong(feedback.message)
            return None
        right = _value(self.model)
        if not self._agree(answer, right):
            message = self._diagnose(answer) or self._percentage_feedback(answer, right)
            raise Wrong(message or self.otherwise)
        return None

    def _diagnose(self, answer: object) -> str:
        mistakes = self.mistakes.items()
        return diagnosis([text for text, wrong in mistakes if self._agree(answer, _value(wrong))])

    def _source(self) -> str:
        if not (definition := source_of([self.model])):
            return ""
        on_one_line = " ".join(_rounded(self.model()).split())
        return f"{definition}\n\n\n{self.model.__name__}()  # {on_one_line}"


def _value(given: Any) -> Any:
    return given() if callable(given) else given


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _rounded(answer: object) -> str:
    if isinstance(answer, float):
        return f"{answer:.0f}" if abs(answer) >= 1000 else f"{answer:.4g}"
    return str(answer)
