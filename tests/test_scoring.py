import numpy as np
import pandas as pd
import pytest

from brml_nn import scoring


def test_wilsons_interval_is_what_lesson_05_says():
    result = scoring.accuracy([0] * 8 + [1] * 576, [1] * 584)
    assert result.accuracy == 576 / 584
    for p in result.interval:
        assert abs(576 - 584 * p) / np.sqrt(584 * p * (1 - p)) == pytest.approx(1.96, abs=1e-3)


def test_mcnemar_counts_only_disagreements():
    result = scoring.compare(list("aaaaabab"), list("bbbbbaab"), list("aaaaaaaa"))
    assert (result.only_first, result.only_second) == (5, 1)
    assert result.p_value == pytest.approx(2 * 7 / 64)


def test_reliability_sorts_rows_into_bands():
    p = np.array([0.6, 0.3, 0.95, 0.999, 0.001])
    result = scoring.reliability(np.log([p, 1 - p]).T, list("aaabb"))
    assert list(result.rows.values()) == [2, 1, 2]
    assert list(result.errors.values()) == [1, 0, 1]


def test_scores_refuse_what_they_would_misread():
    truth = pd.Series(list("abab"))
    with pytest.raises(ValueError, match="different orders"):
        scoring.accuracy(truth.sort_values(), truth)
    with pytest.warns(UserWarning, match="No predicted label"):
        scoring.accuracy(["1"], [1])
    with pytest.raises(ValueError, match="logs of probabilities"):
        scoring.reliability(np.full((4, 2), 0.5), truth)
    sure_of_b = np.log([[0.001, 0.999]] * 3)
    assert scoring.reliability(sure_of_b, list("bbc"), list("ab")).errors["99% or more"] == 1
