"""The checking machinery: on NumPy alone, on shapes that don't fit, and in a teacher's notebook."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import special
from scipy.spatial.distance import cdist

import brml_nn
from brml_nn import exercises
from brml_nn.exercises import Case, FunctionExercise, ValueExercise
from brml_nn.exercises.checking import scipy_subset

FUNCTIONS = [e for e in exercises.BY_NAME.values() if isinstance(e, FunctionExercise)]


def python(code, cwd=None):
    done = subprocess.run([sys.executable, *code], capture_output=True, encoding="utf-8", cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_importing_the_exercises_loads_numpy_alone():
    code = f"""
import sys, types
before = set(sys.modules)
sys.modules["brml_nn"] = types.ModuleType("brml_nn")  # as in the browser, with no __init__.py
sys.modules["brml_nn"].__path__ = [{str(Path(brml_nn.__file__).parent)!r}]
import brml_nn.exercises
loaded = {{name for name in set(sys.modules) - before if hasattr(sys.modules[name], "__file__")}}
print(*sorted({{name.partition(".")[0] for name in loaded}} - set(sys.stdlib_module_names)))
"""
    assert python(["-c", code]).split() == ["brml_nn", "numpy"]


@pytest.mark.parametrize("axis", [None, 0, 1, -1, (0, 2)])
def test_the_numpy_versions_agree_with_scipy(axis):
    a = np.random.default_rng(0).normal(-2000, 500, (3, 4, 5))
    a[0, 1, 2] = -np.inf
    for name in ("logsumexp", "softmax", "log_softmax"):
        ours, theirs = (getattr(module, name)(a, axis=axis) for module in (scipy_subset, special))
        assert np.shape(ours) == np.shape(theirs)
        np.testing.assert_allclose(ours, theirs, rtol=1e-10, atol=1e-12)
    options = {"axis": axis, "b": np.arange(5.0) + 1, "keepdims": True}
    np.testing.assert_allclose(
        scipy_subset.logsumexp(a, **options), special.logsumexp(a, **options)
    )
    assert scipy_subset.logsumexp([-np.inf, -np.inf]) == -np.inf


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
def test_cdist_agrees_with_scipy_on_bytes(metric):
    a, b = np.split(np.random.default_rng(0).integers(256, size=(7, 6), dtype=np.uint8), [3])
    np.testing.assert_allclose(scipy_subset.cdist(a, b, metric), cdist(a, b, metric))


@pytest.mark.parametrize("exercise", FUNCTIONS, ids=lambda exercise: exercise.name)
def test_every_exercise_explains_a_failure_to_broadcast(exercise):
    def answer(*args):
        queries, centres = np.ones((4, 3)), np.ones((7, 3))
        return queries - centres

    message = exercise.check(answer).message
    assert "(4, 3), like queries, and (7, 3), like centres, so 4 is lined up with 7" in message
    assert f"shape {(np.ones((4, 3))[:, None] - np.ones((7, 3))).shape}" in message


def test_a_sum_that_has_lost_its_axis_is_explained():
    def answer(scores):
        return np.ones((4, 3)) - np.ones(4)

    message = exercises.log_normalise.check(answer).message
    assert "so 3 is lined up with 4" in message
    assert "the shape (4, 1), with [:, None] or keepdims=True" in message


def test_another_error_is_quoted_with_its_line():
    def answer(neighbours):
        return np.bincount((neighbours - np.arange(len(neighbours))[:, None]).ravel())

    message = exercises.graph_ks.check(answer).message
    assert "at the line `return np.bincount(" in message
    assert "negative" in message
    assert "broadcasting" not in message


def test_a_mistake_may_be_given_as_changes_to_the_model():
    def spread(x):
        return np.abs(x - x.mean()).mean()

    def check(changes, answer):
        cases = [Case("three numbers", (np.array([1.0, 2, 9]),))]
        exercise = FunctionExercise(task="", model=spread, cases=cases, mistakes={"So.": changes})
        return exercise.check(answer).message

    changes = {".mean()": ".max()", "x - ": "2 * x - "}
    assert check(changes, lambda x: max(abs(2 * x - max(x)))).startswith("So.")
    assert not check(changes, lambda x: max(abs(x - max(x)))).startswith("So.")
    with pytest.raises(ValueError, match="'median', which is not in the model"):
        check({"median": "mean"}, sum)


TEACHERS = """
import numpy as np
from brml_nn.exercises import Case, FunctionExercise, ValueExercise

def spread(x):
    return np.abs(x - x.mean()).mean()

first = ValueExercise(task="Find 3 squared.", model=9, mistakes={"You doubled.": 6}, hints="3 by 3")
second = FunctionExercise(
    task="Return the mean absolute deviation.",
    model=spread,
    cases=[Case("three numbers", (np.array([1.0, 2, 6]),))],
    hints=["Subtract the mean first."],
)
"""


@pytest.mark.parametrize(
    ("start", "prefix"),
    [(TEACHERS, ""), ("import week1", "week1."), ("from week1 import first, second", "")],
)
def test_a_teachers_exercise_names_a_call_that_works(start, prefix, tmp_path):
    (tmp_path / "week1.py").write_text(TEACHERS)
    use = f"""
print({prefix}first.check(6), {prefix}first.hint(), {prefix}first.solution())
print({prefix}second.check(lambda x: (x - x.mean()).mean()), {prefix}second.solution())
"""
    (tmp_path / "notebook.py").write_text(start + use)
    printed = python(["-Xutf8", "notebook.py"], cwd=tmp_path)
    assert f"You doubled.\nFor a hint, run {prefix}first.hint() Hint 1 of 1. 3 by 3" in printed
    assert "The answer is 9." in printed
    assert "an absolute value is missing" in printed
    assert f"run {prefix}second.hint()" in printed
    assert "def spread(x):" in printed


def test_a_teachers_mistakes_in_writing_an_exercise_are_named():
    with pytest.raises(ValueError, match=r"write \(x,\)"):
        Case("one array", np.ones(3))
    with pytest.raises(ValueError, match="at least one Case"):
        FunctionExercise(task="", model=abs, cases=[]).check(abs)
    assert "hint" not in ValueExercise(task="", model=[1, 2]).check([2, 1]).message


@pytest.mark.parametrize("typed", ["-30635", "–30635", "−30 635", "-30\u202f635,0", "-30,635"])
def test_a_number_may_be_typed_as_people_write_it(typed):
    assert ValueExercise(task="", model=-30635).check(typed)
