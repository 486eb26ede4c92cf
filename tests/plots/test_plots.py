import matplotlib
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from plots.foreign_style import foreign_style
from plots.phone_faults import phone_faults

import brml_nn as nn
from brml_nn import beyond, plots, scoring, toy
from brml_nn.plots.phone_layout import narrow
from brml_nn.plots.quick_image import quick_image
from brml_nn.plots.style import figure, pixels


@pytest.mark.parametrize("origin", ["upper", "lower"])
def test_a_quick_image_looks_like_matplotlibs_own(origin):
    rgb = np.random.default_rng(0).integers(256, size=(3, 5, 3), dtype=np.uint8)
    quick, usual = figure("quick"), figure("usual")
    quick_image(quick.axes[0], 3, 5, origin=origin, interpolation="nearest").set_data(rgb)
    usual.axes[0].imshow(rgb, origin=origin, interpolation="nearest")
    for picture in (quick, usual):
        picture.canvas.draw()
    assert (np.asarray(pixels(quick)) != np.asarray(pixels(usual))).mean() < 0.02


def test_captions_stay_text(digits):
    data, _ = plots.digits(digits.x_test[:1], ["$\\broken{$"])._repr_mimebundle_()
    assert data["image/png"].startswith(b"\x89PNG")


def arguments(digits):
    x, y = toy.two_moons()
    images, labels = digits.x_train[::30], digits.y_train[::30]
    choice = nn.select_sigma2(x, y, [0.1, 0.3, 1])
    return {
        "bayes_on_a_line": [[0, 3, 4], [0, 1, 1], 1, 1],
        "change_point": [nn.find_change_point(x, permutations=19)],
        "confusion_grid": [scoring.confusion(y[::-1], y)],
        "digits": [images[:8], ["5: 67.6%"] * 8],
        "evaluation": [nn.evaluate(pd.DataFrame(x).assign(y=y), "y", folds=2)],
        "gap_cdfs": [x, x[::-1]],
        "histograms": [x[:, 0]],
        "iid": [nn.check_iid(x, permutations=19)],
        "k_curve": [nn.select_k(x, y)],
        "limit_bound": [x, y, [0.2, 0.1]],
        "log_loss_curve": [choice],
        "mixture_centres": [beyond.fit_mixture(images, labels, 2, 1e5)],
        "principal_digits": [beyond.fit_pca(images, 5)],
        "sigma2_steps": [choice, choice],
        "two_files": [x, x, True],
        "variance_spectrum": [images],
        "voronoi": [x, y],
        **{name: [] for name in ("density_and_cdf", "gaussians", "pairings", "whitening_steps")},
    }


@pytest.mark.slow
def test_no_figure_heeds_or_changes_the_users_settings(digits):
    for name, args in arguments(digits).items():
        plain = getattr(plots, name)(*args)._repr_mimebundle_()
        with foreign_style():
            before = matplotlib.rcParams.copy()
            assert getattr(plots, name)(*args)._repr_mimebundle_() == plain, name
            assert matplotlib.rcParams.copy() == before


@pytest.mark.slow
def test_every_figure_can_be_read_on_a_phone(digits):
    faults = {}
    for name, args in arguments(digits).items():
        narrow(picture := getattr(plots, name)(*args))
        faults[name] = phone_faults(picture)
    assert {name: found for name, found in faults.items() if found} == {}


def test_a_figure_is_saved_on_white_whatever_the_users_settings(tmp_path):
    with foreign_style():
        figure("blank", height=1).savefig(tmp_path / "blank.png")
    assert Image.open(tmp_path / "blank.png").getpixel((0, 0)) == (255, 255, 255, 255)
