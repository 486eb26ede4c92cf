from typing import Any

import numpy as np

from ..classify.sigma2_selection import readable, select_sigma2
from ..classify.soft import soft_near_neigh as reference
from ..datasets import load_nndata
from .exercise import Case, FunctionExercise, difference
from .feedback import NotAttempted, Wrong
from .lesson05_classifier import soft_near_neigh

BATCH = 20  # test images at a time: all at once, an answer that broadcasts would need 2 GB


class _OnTheDigits(FunctionExercise):
    def _judge(self, answer: Any) -> str:
        try:
            super()._judge(answer)  # small cases first, since the digits hide most mistakes
        except NotAttempted as waiting:
            raise NotAttempted(str(waiting) or "Finish exercise 1c, then run this again.") from None
        x, labels, queries, truth = load_nndata()
        sigma2 = select_sigma2(x, labels).best
        right = 0
        for start in range(0, len(queries), BATCH):
            args = x, queries[start : start + BATCH], labels, sigma2
            case = Case(f"the {len(args[1])} test images from row {start}", args)
            got, expected = self._try(answer, case), reference(*args)
            if not self._agree(got, expected):
                raise Wrong(f"On {case.about}, {difference(got, expected)}")
            right += np.sum(got == truth[start : start + BATCH])
        return (
            f"With σ² = {readable(sigma2)}, your function reads {right} of the {len(truth)} test "
            f"images correctly: {right / len(truth):.2%}."
        )


read_the_digits = _OnTheDigits(
    task="Classify the test digits with your own SoftNearNeigh.",
    model=soft_near_neigh.model,
    helpers=soft_near_neigh.helpers,
    cases=soft_near_neigh.cases,
    mistakes=soft_near_neigh.mistakes,
    hints=[
        "Pass the function that you wrote for exercise 1c, once its own check says Correct.",
        "The digits have D = 784, so the normaliser itself overflows. Only its logarithm fits.",
    ],
    explanation="You have solved Exercise 14.2.",
)
