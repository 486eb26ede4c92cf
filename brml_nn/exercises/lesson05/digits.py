"""The last exercise of lesson 05: the learner's own classifier, on the real digits."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ..._core.arrays import Bools, Floats, Ints
from ..._core.notices import progress
from ..checking import FunctionExercise
from ..checking.feedback import NotAttempted, Wrong
from ..checking.function_exercise import difference
from ..checking.running import CallFailed, attempt
from .classifier import soft_near_neigh

BATCH = 8  # test images at a time: all at once, an answer that broadcasts would need 2 GB


def reference() -> dict[str, Any]:
    """The digits, and the library's results on them, in a form that `np.savez` can store."""
    import brml_nn as nn
    from brml_nn._core.reports import readable

    x_train, y_train, x_test, y_test = nn.load_nndata()
    choice = nn.select_sigma2(x_train, y_train)
    return {
        "x_train": x_train.astype(np.uint8),
        "y_train": y_train,
        "x_test": x_test.astype(np.uint8),
        "y_test": y_test,
        "sigma2": choice.best,
        "sigma2_text": readable(choice.best),
        "errors": choice.errors.min(),
        "predicted": nn.soft_near_neigh(x_train, x_test, y_train, choice.best),
    }


class _OnTheDigits(FunctionExercise):
    # A browser has neither the library nor tqdm, so the web edition replaces these two.
    load_reference: Callable[[], Mapping[str, Any]] = staticmethod(reference)
    progress: Callable[[range, str], Iterable[int]] = staticmethod(progress)

    def _judge(self, answer: Any) -> str:
        try:
            super()._judge(answer)  # small cases first, since the digits hide most mistakes
        except NotAttempted as reason:
            advice = str(reason) or "Finish SoftNearNeigh in exercise 1, then run this again."
            raise NotAttempted(advice) from None
        known = dict(self.load_reference())
        x_train, y_train = known["x_train"].astype(float), known["y_train"]
        x_test, y_test = known["x_test"].astype(float), known["y_test"]
        rows = np.arange(len(x_train))

        def classify(kept: Bools, images: Floats, about: str) -> Ints:
            args = x_train[kept], images, y_train[kept], float(known["sigma2"])
            try:
                return np.ravel(attempt(answer, args))
            except CallFailed as failure:
                raise Wrong(f"On {about}, {failure}") from None

        n_correct = 0
        for start in self.progress(range(0, len(x_test), BATCH), "Test images"):
            batch, about = slice(start, start + BATCH), f"the test images from row {start}"
            predicted = classify(rows >= 0, x_test[batch], about)
            if not self._agree(predicted, known["predicted"][batch]):
                raise Wrong(f"On {about}, {difference(predicted, known['predicted'][batch])}")
            n_correct += np.sum(predicted == y_test[batch])

        errors = 0
        for n in self.progress(range(len(rows)), "Leave-one-out"):
            predicted = classify(rows != n, x_train[[n]], "a table of one query")
            errors += not self._agree(predicted, y_train[[n]])
        if errors != known["errors"]:
            raise Wrong(
                f"Your function makes {errors} leave-one-out errors; expected {known['errors']}. "
                "Does it work when xtest has just one row?"
            )
        return (
            f"With σ² = {known['sigma2_text']}, your function makes {errors} leave-one-out errors "
            f"in {len(rows):,}. It classifies {n_correct} of the {len(y_test)} test images "
            f"correctly: {n_correct / len(y_test):.2%}."
        )


read_the_digits = _OnTheDigits(
    task="Find the leave-one-out errors and the test accuracy with your own SoftNearNeigh.",
    model=soft_near_neigh.model,
    helpers=soft_near_neigh.helpers,
    cases=soft_near_neigh.cases,
    mistakes=soft_near_neigh.mistakes,
    hints=[
        "Pass the function that you wrote for exercise 1d, once its own check says Correct.",
        "The digits have D = 784, so the normaliser does not fit in a float. Use its logarithm.",
    ],
    explanation="You have solved Exercise 14.2.",
)
