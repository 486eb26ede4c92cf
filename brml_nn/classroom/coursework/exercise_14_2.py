"""Assignment 1's digits and numeric answers."""

import numpy as np

from ..._core.reports import a_digit
from .master import models
from .material import Material, sample_images

NAME = "exercise-14-2"
GRID = np.array([1e4, 5e4, 1e5, 1.5e5, 2e5, 3e5, 5e5, 1e6, 1e7])
# Unequal classes, because a mistake in the priors cancels between equal ones.
TRAINING, TEST = (240, 160), (180, 120)


def material(digits: tuple[int, int], rng: np.random.Generator) -> Material:
    first, second = sample_images(digits, (TRAINING[0] + TEST[0], TRAINING[1] + TEST[1]), rng)

    def mixed(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        order = rng.permutation(len(a) + len(b))
        labels = np.repeat(digits, [len(a), len(b)]).astype(np.int64)
        return np.concatenate([a, b])[order], labels[order]

    x_train, y_train = mixed(first[: TRAINING[0]], second[: TRAINING[1]])
    x_test, y_test = mixed(first[TRAINING[0] :], second[TRAINING[1] :])

    model = models(NAME)
    best, errors, accuracy = model.tune_and_test(x_train, y_train, x_test, y_test, GRID)
    standard_error = np.sqrt(accuracy * (1 - accuracy) / len(y_test))
    a, b = map(a_digit, digits)
    return Material(
        {"x_train": x_train, "y_train": y_train, "x_test": x_test, "y_test": y_test, "grid": GRID},
        {
            "a_named": a,
            "b_named": b,
            "best": int(best),
            "errors": int(errors),
            "accuracy": f"{round(accuracy * len(y_test))} / {len(y_test)}",
            "percent": f"{accuracy:.2%}",
            "standard_error": f"{100 * standard_error:.2f} percentage points",
            "curve": ", ".join(str(model.loo_errors(x_train, y_train, s)) for s in GRID),
        },
    )
