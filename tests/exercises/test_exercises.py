"""What must hold for every exercise."""

import ast
import re

import numpy as np
import pytest

from brml_nn import exercises
from brml_nn.exercises import FunctionExercise

SLOW = {"choose_sigma2", "log_density", "log_posterior", "nines_seam", "read_the_digits"}
FUNCTIONS = [n for n in exercises.BY_NAME if isinstance(getattr(exercises, n), FunctionExercise)]


@pytest.fixture(
    params=[pytest.param(n, marks=pytest.mark.slow) if n in SLOW else n for n in exercises.BY_NAME]
)
def exercise(request):
    return getattr(exercises, request.param)


def answer_from(exercise, function):
    """A value exercise's model and mistakes may be plain values, or functions that return them."""
    is_answer = isinstance(exercise, FunctionExercise) or not callable(function)
    return function if is_answer else function()


def test_the_printed_solution_passes_when_pasted_into_a_lesson(exercise):
    namespace = {"np": np}
    code = exercise.solution().code
    ast.parse(code)
    exec(code, namespace)
    if code:
        pasted = namespace[exercise.model.__name__.removeprefix("our_")]
    else:
        pasted = re.match(r"The answer is (.*)\.\n", exercise.solution().message)[1]
    if exercise.name == "read_the_digits":  # the same code, and test_checks.py runs the digits
        exercise = exercises.soft_near_neigh
    feedback = exercise.check(answer_from(exercise, pasted))
    assert feedback.passed, feedback


def test_a_stub_is_not_attempted(exercise):
    def stub(*args):
        """A docstring is no attempt."""
        ...

    for answer in [..., None, answer_from(exercise, stub)]:
        feedback = exercise.check(answer)
        assert not feedback
        assert feedback.heading == "Not attempted yet."


def test_each_known_mistake_fails_and_is_named(exercise):
    mistakes = list(getattr(exercise, "wrong_functions", exercise.mistakes).items())
    assert mistakes
    # Mistakes that combine make long lists. Seven shares no factor with their periods.
    for words, mistake in mistakes[:: -7 if len(mistakes) > 50 else 1]:
        feedback = exercise.check(answer_from(exercise, mistake))
        assert not feedback
        assert feedback.message.startswith(words), "the cases cannot tell it from another mistake"


@pytest.mark.parametrize("nonsense", ["text", [[1], [2, 3]], {}, np.nan, -12345.0, object()])
def test_nonsense_gets_feedback_not_a_traceback(exercise, nonsense):
    for answer in [nonsense, lambda *args: nonsense, lambda: 1 / 0]:
        feedback = exercise.check(answer)
        assert feedback.heading == "Not yet."
        (call,) = re.findall(r"\S*\.hint\(\)", feedback.message)
        assert eval(call).message in exercise.hints


def test_hints_come_one_at_a_time(exercise):
    given = [exercise.hint().message for _ in exercise.hints]
    assert len(given) >= 2
    assert sorted(given) == sorted(exercise.hints)


def test_a_hundred_times_a_share_is_called_a_percentage(exercise):
    is_function = isinstance(exercise, FunctionExercise)
    model = exercise.model if callable(exercise.model) else lambda: exercise.model
    value = np.asarray(model(*exercise.all_cases()[0].args if is_function else ()))
    is_share = value.dtype.kind in "fi" and value.any() and np.all((value >= 0) & (value <= 1))
    feedback = exercise.check(answer_from(exercise, lambda *a: np.multiply(100, model(*a))))
    assert ("percentage" in feedback.message) == is_share


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_global_in_place_of_any_argument_is_named(name):
    exercise = getattr(exercises, name)
    args = exercise.all_cases()[0].args
    own = [f"a{i}" for i in range(len(args))]
    for i, value in enumerate(args):
        used = ", ".join([*own[:i], "lessons", *own[i + 1 :]])
        names = {"model": exercise.model, "lessons": value}
        message = exercise.check(eval(f"lambda {', '.join(own)}: model({used})", names)).message
        assert f"reads lessons from the notebook, and never uses its argument a{i}" in message
