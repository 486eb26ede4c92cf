"""The explorers and the pad of the web edition, in Chromium, opened from a folder."""

import re
from base64 import b64decode
from contextlib import contextmanager
from io import BytesIO
from threading import Event

import numpy as np
import pytest
from browser import stroke
from matplotlib.text import Text
from PIL import Image, ImageFilter
from playwright.sync_api import expect
from web import LESSONS, hosted, visiting

from brml_nn import explore
from brml_nn._core.bundled_files import manual_pages
from brml_nn.classroom.site.computed import COMPUTED
from brml_nn.explore import pad
from brml_nn.explore.controls import stops
from brml_nn.explore.frame.slider_box import SLIDERS, printed
from brml_nn.plots import phone_layout
from brml_nn.plots.style import pixels

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")]

KEY_THAT_MOVES = (
    "c => c.type == 'checkbox' ? 'Space' : (c.selectedIndex ?? c.valueAsNumber) ? 'Home' : 'End'"
)
CANVAS = "canvas[role=img]"


@contextmanager
def beside(chromium, site, name, width=1366, **options):
    """The explorer's own page, and the module's explorer in the same layout."""
    live = getattr(explore, name)()
    live.resize(live.figure.get_figheight(), phone_layout.DPI)
    if width < 640:
        live.narrow()
    with visiting(chromium, site, f"explorers/{name}/index.html", width, **options) as page:
        page.locator(CANVAS).wait_for()
        yield page, live
    live.close()


def assert_alike(page, live):
    """Blurred, since the two place a thin line up to a pixel apart."""
    expect(page.locator(".brml-caption")).to_have_text(live.caption)
    png = b64decode(page.locator(CANVAS).evaluate("c => c.toDataURL()").partition(",")[2])
    shown, true = (
        np.asarray(picture.convert("RGB").filter(ImageFilter.GaussianBlur(5)), dtype=int)
        for picture in (Image.open(BytesIO(png)), pixels(live.figure))
    )
    own_font = any(isinstance(artist, Text) for artist in live.moving)
    assert np.abs(shown - true).max() < (75 if own_font else 45), live.values


def wander(page, live, steps):
    """To random settings, by typing and choosing."""
    rng = np.random.default_rng(0)
    for _ in range(steps):
        setting = {}
        for (key, control), row in zip(
            live.controls.items(), page.locator(".brml-controls > *").all(), strict=True
        ):
            every, field = stops(control), row.locator("label > :is(input, select)")
            place = int(rng.integers(len(every)))
            if isinstance(control, SLIDERS):
                words = [printed(stop) for stop in every]
                if key in ("sigma2", "k"):
                    assert int(field.get_attribute("max")) + 1 == len(set(words))
                (box := row.get_by_role("textbox")).fill(words[place])
                box.press("Enter")
                place = words.index(box.input_value())
            elif hasattr(control, "options"):
                field.select_option(index=place)
            else:
                field.set_checked(bool(place))
            setting[key] = every[place]
        assert_alike(page, live.set(**setting))


@pytest.mark.parametrize(
    ("name", "width"),
    [("query_weights", 1366), ("one_outlier", 360), ("draw_digit", 1366), ("posterior_map", 360)],
)
def test_a_setting_shows_the_modules_own_picture_and_caption(chromium, site, name, width):
    with beside(chromium, site, name, width) as (page, live):
        wander(page, live, 3)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", explore.__all__)
def test_every_explorer_is_the_modules_and_whole_on_a_phone(chromium, whole_site, name):
    if not (whole_site / "explorers" / name).exists():
        pytest.skip("The lessons call it only with their own data.")
    with beside(chromium, whole_site, name, 360) as (page, live):
        wander(page, live, 15 if name in COMPUTED else 2)
        parts = (CANVAS, ".brml-explorer", ".brml-caption")
        picture, whole, caption = (page.locator(part).bounding_box() for part in parts)
        assert picture["width"] / phone_layout.WIDTH * phone_layout.POINTS / 72 >= 10
        assert whole["height"] - caption["height"] <= 660
        for target in page.locator(".brml-controls :is(label, select, button, [type=text])").all():
            assert target.bounding_box()["height"] >= 44


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.name[:2])
def test_each_control_of_a_lesson_works(chromium, site, lesson):
    with visiting(chromium, site, f"notebooks/{lesson.stem}.html") as page:
        explorers = page.locator(".brml-explorer")
        assert explorers.count() == lesson.read_text("utf-8").count('"alt": "Explorer: ')
        for explorer in explorers.all():
            caption = explorer.locator(".brml-caption")
            for control in explorer.locator("label > :is(input, select)").all():
                words = caption.inner_text()
                control.press(control.evaluate(KEY_THAT_MOVES))
                expect(caption).not_to_have_text(words)
                assert caption.inner_text() in explorer.locator(CANVAS).get_attribute("aria-label")
                explorer.dispatch_event("reset")
                expect(caption).to_have_text(words)


def both_stroke(page, live, points, pointer="mouse", gesture=0):
    stroke(page, page.locator(".brml-surface").nth(gesture), points, pointer)
    for phase, part in [("down", points[:1]), ("move", points[1:]), ("up", points[-1:])]:
        live._on_message(None, [[gesture, phase, *point] for point in part])


def test_the_query_follows_the_pointer_between_the_sliders_stops(chromium, site):
    with beside(chromium, site, "query_weights") as (page, live):
        (drag,) = live.gestures
        at = [np.interp(0.37, drag["across"], [0, 1]), np.interp(-0.84, drag["down"][::-1], [1, 0])]
        stroke(page, page.locator(".brml-surface"), [(0.1, 0.1), at])
        words = live.set(x1=0.37, x2=-0.84).caption.replace("0.4, -0.8", "0.37, -0.84")
        expect(page.locator(".brml-caption")).to_have_text(words)
        expect(page.get_by_label("query x₁, typed")).to_have_value("0.37")


def test_a_halo_at_the_edge_of_the_map_is_whole(chromium, site):
    setting = {"x1": 0.3, "x2": -2.9}  # beside the lowest training point
    with beside(chromium, site, "query_weights") as (page, live):
        for label, value in zip(["x₁", "x₂"], setting.values(), strict=True):
            (box := page.get_by_label(f"query {label}, typed")).fill(str(value))
            box.press("Enter")
        assert_alike(page, live.set(**setting))


def test_a_finger_picks_a_row(chromium, site):
    with beside(chromium, site, "row_score", 390, has_touch=True) as (page, live):
        both_stroke(page, live, [live.gestures[0]["places"][377]], "touch")
        assert "Row 377 " in live.caption
        assert_alike(page, live)


def test_points_are_added_moved_and_removed_as_in_the_notebook(chromium, site):
    with beside(chromium, site, "one_outlier", 390, has_touch=True) as (page, live):
        here, there = (0.9, 0.1), (0.12, 0.85)
        for gesture, path, count in [(0, [here], 32), (1, [here, there], 32), (0, [there], 31)]:
            both_stroke(page, live, path, "touch", gesture)
            assert f"Your own: {count} points" in live.caption
            assert_alike(page, live)


def test_a_swipe_scrolls_and_a_tap_may_slip(chromium, site):
    with visiting(chromium, site, "explorers/one_outlier/index.html", 390, has_touch=True) as page:
        page.set_viewport_size({"width": 390, "height": 500})
        surface, caption = page.locator(".brml-surface").first, page.locator(".brml-caption")
        stroke(page, surface, [(0.9, 0.1 - step / 10) for step in range(8)], "touch")
        page.wait_for_function("scrollY > 0")
        slip = 5 / surface.bounding_box()["width"]
        for count in (32, 31):  # a tap adds a point, and a second one removes it
            stroke(page, surface, [(0.9, 0.1), (0.9 + slip, 0.1)], "touch")
            expect(caption).to_contain_text(f"Your own: {count} points")


def test_a_sliders_box_reads_numbers_as_an_answer_does(chromium, site):
    with visiting(chromium, site, "explorers/query_weights/index.html") as page:
        box = page.get_by_label("query x₁, typed")
        for typed, shown in {"0,3": "0.3", "–1/2": "-0.5", "1,200": "1.2", "x": "1.2"}.items():
            box.fill(typed)
            box.press("Enter")
            expect(box).to_have_value(shown)


def test_while_the_digits_load_no_caption_contradicts_the_menu(site):
    front = (site / "index.html").read_text("utf-8")
    assert re.search(r'class="brml-caption"[^>]*>([^<]*)<', front)[1] == ""


def test_two_points_in_one_place_share_a_vote(chromium, site):
    with beside(chromium, site, "one_outlier") as (page, live):
        for start in [(0.9, 0.9), (0.3, 0.05)]:  # one of each class, to the same place
            both_stroke(page, live, [start, (0.02, 0.98)])
        assert_alike(page, live)


def test_the_front_page_reads_all_ten_digits(chromium, site):
    drawn = {7: [(0.25, 0.2), (0.75, 0.2), (0.45, 0.85)], 1: [(0.52, 0.2), (0.48, 0.8)]}
    with visiting(chromium, site, "index.html") as page:
        for digit, path in (drawn | {3: pad.DRAWINGS["a three"][0].tolist()}).items():
            page.get_by_role("button", name="Clear").click()
            expect(page.locator(".brml-caption")).to_contain_text("The pad is empty")
            stroke(page, page.locator(".brml-surface"), path)
            expect(page.locator(".brml-caption")).to_contain_text(f"it is classified as a {digit},")


def test_after_back_the_controls_and_the_picture_agree(chromium, site):
    with visiting(chromium, site, "explorers/posterior_map/index.html") as page:
        page.get_by_role("slider").press("Home")
        expect(page.locator(".brml-caption")).to_contain_text("σ² = 0.0001.")
        page.get_by_role("link", name="To the course").click()
        page.wait_for_url(site.as_uri() + "/index.html")
        page.go_back()
        page.locator(CANVAS).wait_for()
        slider, typed = page.get_by_role("slider"), page.get_by_role("textbox").input_value()
        assert (slider.input_value() == "0") == (typed == "0.0001")
        expect(page.locator(".brml-caption")).to_contain_text(f"σ² = {typed}.")


def test_a_stall_is_shown_and_the_part_is_asked_for_again(chromium, site, tmp_path):
    over, said = Event(), Event()

    def stall(path):
        if path.endswith("/0.js"):
            over.wait()
        elif "/0.js?" in path:
            said.wait()

    with hosted(site, tmp_path, stall) as address:
        page = chromium.new_page()
        try:
            page.goto(f"{address}/a/b/explorers/posterior_map/index.html", wait_until="commit")
            page.get_by_role("slider").press("Home")
            expect(page.get_by_text("The network is slow; trying again.")).to_be_visible()
            said.set()
            expect(page.locator(".brml-caption")).to_contain_text("σ² = 0.0001.")
            expect(page.locator(".brml-loading")).to_have_count(0)
        finally:
            said.set()
            over.set()
            page.close()


def test_an_explorer_in_someones_own_page_served_under_a_path(chromium, site, tmp_path):
    snippet = re.search(r"<iframe.*?</iframe>", manual_pages()["web"].read_text("utf-8"), re.S)[0]
    own = '<link rel="icon" href="data:,">' + snippet.replace('src="course/', 'src="a/b/')
    (tmp_path / "own.html").write_text(own, encoding="utf-8")
    with hosted(site, tmp_path) as address, visiting(chromium, address, "own.html") as page:
        frame = page.frame_locator("iframe")
        words = frame.locator(".brml-caption").inner_text()
        frame.get_by_role("slider").first.press("End")
        expect(frame.locator(".brml-caption")).not_to_have_text(words)
        assert frame.locator("html").evaluate("page => page.scrollHeight <= innerHeight")
        page.goto(f"{address}/a/b/pad/index.html")
        expect(page.locator(".brml-caption")).to_contain_text("among 10,000 images")
