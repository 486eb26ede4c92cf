"""What must hold for every explorer. The numbers that each shows are tested with its part."""

import gc
from io import BytesIO

import ipywidgets as widgets
import numpy as np
import pytest
from matplotlib import _pylab_helpers
from matplotlib.figure import Figure
from PIL import Image

from brml_nn import explore
from brml_nn.explore.controls import int_slider
from brml_nn.explore.frame import Explorer
from brml_nn.plots.style import figure, pixels
from brml_nn.saving import WIDGET_VIEW


def stops(control):
    """Both ends of a control and a value between; every option of a menu."""
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if isinstance(control, widgets.Dropdown):
        return list(control._options_values)
    steps = round((control.max - control.min) / control.step)
    places = [control.min, control.min + steps // 2 * control.step, control.max]
    return [10**p for p in places] if isinstance(control, widgets.FloatLogSlider) else places


@pytest.fixture(scope="module", params=explore.__all__)
def make(request):
    return getattr(explore, request.param)


@pytest.fixture(scope="module")
def shared(make):
    return make()


@pytest.fixture
def explorer(shared):
    return shared.reset()


def test_every_control_changes_the_picture_and_the_words(explorer):
    opening = explorer.picture, explorer.caption
    for name, control in explorer.controls.items():
        pictures, captions = set(), set()
        for value in stops(control):
            control.value = value
            pictures.add(explorer.picture)
            captions.add(explorer.caption)
            assert "nan" not in explorer.caption.split()
        assert len(pictures) == len(captions) == len(set(stops(control))), name
        explorer.reset()
        assert (explorer.picture, explorer.caption) == opening


def test_at_the_far_corners_the_frame_equals_a_full_redraw(explorer):
    """Fails when `draw` changes something that it did not list as moving."""
    for end in (0, -1):
        explorer.set(**{name: stops(c)[end] for name, c in explorer.controls.items()})
        painted = np.asarray(pixels(explorer.figure), dtype=int)
        explorer.figure.canvas.draw()
        redrawn = np.asarray(pixels(explorer.figure), dtype=int)
        # Moving artists lie on top of the axes' spines in one and beneath them in the other.
        assert (np.abs(painted - redrawn).max(axis=2) > 100).mean() < 0.006


def test_two_explorers_share_no_state(make, explorer):
    before = explorer.values, explorer.picture, explorer.caption
    other = make()
    other.set(
        **{n: stops(c)[-1 if c.value == stops(c)[0] else 0] for n, c in other.controls.items()}
    )
    assert other.picture != explorer.picture
    explorer.set()
    assert (explorer.values, explorer.picture, explorer.caption) == before


def test_ten_updates_leave_nothing_behind(explorer):
    def census():
        figures = sum(type(o) is not type and issubclass(type(o), Figure) for o in gc.get_objects())
        return figures, len(explorer.figure.findobj())

    control = next(iter(explorer.controls.values()))
    values = stops(control)
    gc.collect()
    before = census()
    for i in range(10):
        control.value = values[i % len(values)]
    explorer.reset()
    assert census() == before
    assert not _pylab_helpers.Gcf.get_all_fig_managers()


def test_output_has_a_widget_a_still_and_words(explorer):
    data, _ = explorer._repr_mimebundle_()
    assert data[WIDGET_VIEW]["model_id"] == explorer.widget.model_id
    assert Image.open(BytesIO(data["image/png"])).format == "PNG"
    assert explorer.caption in data["text/plain"]
    assert len(explorer.figure.description) > 20


def toy(draw):
    picture = figure("a toy")
    (line,) = picture.axes[0].plot([0, 1])
    return Explorer(picture, {"k": int_slider("k", 1, 0, 3)}, [line], draw)


def test_a_failure_is_raised_and_shown_then_cleared():
    explorer = toy(lambda k: f"{1 / k}")
    with pytest.raises(ZeroDivisionError):
        explorer.controls["k"].value = 0
    assert "ZeroDivisionError" in explorer.widget.children[-1].value
    assert "Error" not in explorer.set(k=2).widget.children[-1].value


def test_captions_stay_text():
    assert "<b>" not in toy(lambda k: "<b>label</b>").widget.children[-1].value


def test_an_unknown_control_is_named():
    with pytest.raises(ValueError, match=r"no control \['sigma'\]; there are \['k'\]"):
        toy(lambda k: "").set(sigma=1)


@pytest.mark.parametrize(
    ("suffix", "magic"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_a_frame_is_saved_and_the_explorer_goes_on(tmp_path, suffix, magic):
    explorer = toy(lambda k: "")
    before = explorer.picture
    explorer.save(tmp_path / f"frame.{suffix}")
    assert (tmp_path / f"frame.{suffix}").read_bytes().startswith(magic)
    assert explorer.set().picture == before
