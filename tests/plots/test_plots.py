import numpy as np
import pytest

from brml_nn import plots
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
