from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

import brml_nn as nn
from brml_nn.explore.lesson05 import SolutionWithMistakes


def test_the_short_cuts_equal_the_mistakes_as_written():
    digits = nn.digit_pair(5, 9, n_train=5)
    solution, query = SolutionWithMistakes(digits), digits.x_test[7]
    for pixels, uint8, sigma in product([False, True], repeat=3):
        kind, sigma2 = np.uint8 if uint8 else float, 1e10 if sigma else 1e5
        squares = ((digits.x_train[5:].astype(kind) - query.astype(kind)) ** 2).astype(float)
        exponents = -(squares if pixels else squares.sum(axis=1)) / (2 * sigma2)
        expected = logsumexp(exponents) - np.log(5) - 392 * np.log(2 * np.pi * sigma2)
        on = ["pixels"] * pixels + ["uint8"] * uint8 + ["sigma"] * sigma
        assert solution.log_densities(on)[7, 1] == pytest.approx(expected, rel=1e-12)
