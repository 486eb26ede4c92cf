import numpy as np
import pytest

import brml_nn as nn
from brml_nn import plots
from brml_nn.iid import scenario


@pytest.mark.parametrize("statistic", ["ks", "cleanlab", "multiscale", "omnibus"])
@pytest.mark.parametrize("n", [2, 11, 1500])
@pytest.mark.slow
def test_the_figure_of_a_result_holds_every_random_order(statistic, n):
    x = scenario("drift", 3, n=n)
    result = nn.check_iid(x, k=min(10, n - 1), statistic=statistic, permutations=49)
    picture = plots.iid(result)
    assert picture._repr_mimebundle_()[0]["image/png"]
    counts, edges, _ = picture.axes[1].patches[0].get_data()
    assert counts.sum() == 49
    beyond = counts[edges[:-1] > result.statistic - 1e-9].sum()
    assert (1 + beyond) / 50 == result.p_value


def test_other_figures():
    assert "total 3, 5, 5, 5, 5, 7, 7, 7, 7, 9, 9, 9, 9, 9, 9." in plots.pairings().description
    change = nn.find_change_point(scenario("mean step", 9), permutations=9)
    assert "row 250" in plots.change_point(change).description
    with pytest.raises(TypeError, match="check_iid"):
        plots.iid(change)


@pytest.mark.parametrize("orders", [19, 39, 199, 999])
def test_the_band_called_95_per_cent_is_where_p_reaches_5_per_cent(orders):
    change = nn.find_change_point(scenario("iid", n=60), permutations=orders)
    height = plots.change_point(change).axes[0].lines[1].get_ydata()[0]
    just_over, just_under = (1 + np.sum(change.null >= height + step) for step in (1e-9, -1e-9))
    assert just_over <= 0.05 * (1 + orders) < just_under
