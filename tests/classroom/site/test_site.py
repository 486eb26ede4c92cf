"""The web edition in Chromium, opened from a folder.

These build a few lessons with few frames. Set BRML_NN_SITE to a full build to test that instead.
"""

import json
import os
import re
from contextlib import contextmanager, redirect_stderr
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import StringIO
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlparse

import deck
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect

import brml_nn as nn
from brml_nn import exercises, explore
from brml_nn._core.bundled_files import NOTEBOOKS, manual_pages
from brml_nn.classroom.lectures.screens import LECTURES
from brml_nn.classroom.site import build_part
from brml_nn.explore import pad
from brml_nn.explore.controls import stops
from brml_nn.plots.style import pixels

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")]

FULL = os.environ.get("BRML_NN_SITE")
# Between them: the pad, a query to drag, a row to click, a menu, and a lesson's own data.
LESSONS = [
    p for p in sorted(NOTEBOOKS.glob("*.ipynb")) if FULL or p.name[:2] in ("00", "03", "08", "12")
]
SHOWN = LECTURES if FULL else {1: [*LECTURES[1][3:6], *LECTURES[2][5:6], *LECTURES[1][8:2:-5]]}
KEY_THAT_MOVES = (
    "c => c.type == 'checkbox' ? 'Space' : (c.selectedIndex ?? c.valueAsNumber) ? 'Home' : 'End'"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if FULL:
        return Path(FULL).resolve()
    folder = tmp_path_factory.mktemp("web") / "mon cours"
    with redirect_stderr(StringIO()) as said:
        build_part(folder, LESSONS, SHOWN, frames=12)
    assert "WARNING" not in said.getvalue()
    return folder


@contextmanager
def visiting(chromium, site, name, width=1366, **options):
    """Fails on a script's error, a missing file, or a request that leaves the site."""
    top, faults = site if isinstance(site, str) else site.as_uri(), []
    page = chromium.new_page(viewport={"width": width, "height": 768}, **options)
    page.set_default_timeout(90_000)
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
    page.on("request", lambda r: r.url.startswith((top, "data:")) or faults.append(r.url))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    try:
        page.goto(f"{top}/{name}")
        page.evaluate("window.MathJax?.startup?.promise")
        yield page
    finally:
        page.close()
    assert faults == []


def script(site, name):
    text = (site / "explorers" / name / "recording.js").read_text("utf-8")
    return json.loads(text.removeprefix("play(").removesuffix(");\n"))


def test_no_link_is_dead_and_no_page_is_heavy(site):
    pages = {
        file: BeautifulSoup(file.read_text("utf-8"), "html.parser")
        for file in site.rglob("*.html")
        if "_static" not in file.parts
    }
    assert len(pages) > len(LESSONS) + len(manual_pages())
    for file, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = urlparse(tag.get("href") or tag.get("src"))
            if link.scheme:
                assert tag.name == "a" or link.scheme == "data", (file, tag)
                continue
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            assert target.is_file() and target.is_relative_to(site), (file, tag)
            assert not link.fragment or pages[target].find(id=unquote(link.fragment)), (file, tag)
        assert sum((file.parent / i["src"]).stat().st_size for i in page("img")) < 2e6
        for code in page.select("article code") if "notebooks" in file.parts else []:
            assert not code.text.startswith('manual("') or code.find_parent("a"), file
    assert sum(file.stat().st_size for file in site.rglob("*")) < 100e6


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.name[:2])
def test_a_lesson_reads_well_and_each_control_works(chromium, site, lesson):
    source = lesson.read_text("utf-8")
    with visiting(chromium, site, f"notebooks/{lesson.stem}.html") as page:
        explorers = page.locator(".brml-explorer")
        assert explorers.count() == source.count('"alt": "Explorer: ')
        assert page.locator(".brml-pad .brml-surface").count() == source.count("draw_digit()")
        for explorer in page.locator(".brml-explorer:not(.brml-pad)").all():
            caption = explorer.locator(".brml-caption")
            for control in explorer.locator("label > :is(input, select)").all():
                words, image = caption.inner_text(), explorer.locator("img").get_attribute("src")
                control.press(control.evaluate(KEY_THAT_MOVES))
                expect(explorer.locator("img")).not_to_have_attribute("src", image)
                expect(caption).not_to_have_text(words)
                assert caption.inner_text() in explorer.locator("img").get_attribute("alt")
                explorer.dispatch_event("reset")
                expect(caption).to_have_text(words)

        for name in set(re.findall(r"exercises\.(\w+)\.check\(", source)):
            exercise = getattr(exercises, name)
            for words in [*exercise.hints, exercise.solution().message]:
                expect(
                    page.locator("details p", has_text=words.split("\n")[0]).first
                ).to_be_hidden()
                assert page.locator("details p", has_text=words.split("\n")[0]).count()
        page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        assert page.locator("mjx-container").count() > 0 or "$" not in source
        assert page.locator("[data-mml-node=merror], [data-mml-node=mtext][fill=red]").count() == 0
        assert not re.search(r"\$\$|\\\(|\\\[|\*\*\w", "".join(page.locator("p").all_inner_texts()))
        assert page.locator("article img:not([alt*=' '])").count() == 0
        fits_and_passes_axe(page)

        link = page.get_by_role("link", name="download this notebook").get_attribute("href")
        assert (site / "notebooks" / link).read_bytes() == lesson.read_bytes()
        page.emulate_media(media="print")
        for part in page.locator("article :is(img, div.math)").all():
            assert part.is_visible()
        assert not page.locator(".brml-controls, .bd-sidebar-primary").locator("visible=true").all()


def fits_and_passes_axe(page):
    for width in (1366, 390):
        deck.resize(page, width, 768)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
        grave = [v for v in found.response["violations"] if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"], v["nodes"][0]["any"]) for v in grave] == []


OTHER_PAGES = ["index.html", "docs/install.html", "explorers/query_weights/index.html"]
OTHER_PAGES += [f"docs/{name}.html" for name in manual_pages() if FULL and name.islower()]


@pytest.mark.parametrize("name", sorted(set(OTHER_PAGES) - {"docs/data.html"}))
def test_other_pages_fit_and_pass_axe(chromium, site, name):
    with visiting(chromium, site, name) as page:
        fits_and_passes_axe(page)


def test_every_page_of_the_manual_fits_a_phone(chromium, site):
    with visiting(chromium, site, "README.html", 390) as page:
        for file in (site / "docs").glob("*.html"):
            page.goto(file.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, file.name


@pytest.mark.parametrize("name", ["query_weights", "scores_and_scan", "row_score"])
def test_a_setting_shows_the_modules_own_picture_and_caption(chromium, site, name):
    live, rng = getattr(explore, name)(), np.random.default_rng(0)
    recorded = script(site, name)["controls"]
    for key, control in recorded.items():
        assert control["kind"] != "slider" or set(live.named[key]) <= set(control["values"])
    with visiting(chromium, site, f"explorers/{name}/index.html") as page:
        for _ in range(3):
            for key, control in recorded.items():
                place = int(rng.integers(len(control["values"])))
                if control["kind"] == "menu":
                    page.get_by_role("combobox").select_option(index=place)
                    live.set(**{key: stops(live.controls[key])[place]})
                else:
                    box = page.get_by_label(f"{control['label']}, typed")
                    box.fill(control["words"][place])
                    box.press("Enter")
                    live.set(**{key: control["values"][place]})
            expect(page.locator(".brml-caption")).to_have_text(live.caption)
            frame = page.locator("img").get_attribute("src").rpartition("/")[2]
            shown = np.asarray(Image.open(site / "explorers" / name / frame).convert("L"), float)
            assert np.abs(shown - pixels(live.figure).convert("L")).max() < 70
    live.close()


def test_a_query_follows_the_mouse_and_a_row_a_finger(chromium, site):
    with visiting(chromium, site, "explorers/query_weights/index.html") as page:
        expect(page.locator(".brml-surface")).to_have_attribute("style", re.compile("width"))
        box = page.locator(".brml-surface").bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"], box["y"], steps=20)
        page.mouse.up()
        corner = (script(site, "query_weights")["controls"][x]["values"][-1] for x in ("x1", "x2"))
        expect(page.locator(".brml-caption")).to_contain_text("({:.1f}, {:.1f})".format(*corner))

    live = explore.row_score()
    dots = live.gestures[0]["places"]
    live.close()
    with visiting(chromium, site, "explorers/row_score/index.html", 390, has_touch=True) as page:
        expect(page.locator(".brml-surface")).to_have_attribute("style", re.compile("width"))
        box = page.locator(".brml-surface").bounding_box()
        # As while a frame loads, which a quick tap's release can meet.
        page.locator("img").evaluate(
            "i => ['Width', 'Height'].map(s => Object.defineProperty(i, `natural${s}`, {value: 0}))"
        )
        for row in (377, 310):
            u, v = dots[row]
            page.touchscreen.tap(box["x"] + u * box["width"], box["y"] + v * box["height"])
            expect(page.locator(".brml-caption")).to_contain_text(f"Row {row} ")


def test_the_pad_computes_what_the_module_does(chromium, site, digits):
    x, labels, queries, _ = digits
    with visiting(chromium, site, "index.html") as page:
        sent = json.loads((site / "pad/data.js").read_text("utf-8")[len("pad(") : -len(");\n")])
        found = page.evaluate(
            """async text => {
                const [{images, labels}, queries] = JSON.parse(text);
                const training = await unpack(images, 784);
                return queries.map(query => classify(query, training, labels, 148600, 4))
                    .map(({posterior, winner}) => [posterior[5], posterior[9], winner]);
            }""",
            json.dumps([sent, queries.tolist()]),
        )
        posterior, winners = np.array(found)[:, :2], np.array(found)[:, 2]
        expected = np.exp(nn.class_log_posterior(x, queries, labels, 148_600))
        np.testing.assert_allclose(posterior, expected, rtol=1e-6, atol=1e-12)
        assert (winners == nn.near_neigh(x, queries, labels, 4)).all()

        for name, strokes in pad.DRAWINGS.items():
            for centre in (False, True):
                arguments = [sent["drawings"][name], centre, sent["shape"]]
                image = page.evaluate("given => digitImage(...given)", arguments)
                np.testing.assert_allclose(image, pad.digit_image(strokes, centre), atol=1e-6)

        caption = page.locator(".brml-caption")
        for name, digit in [("a nine", 9), ("a small five in a corner", 5)]:
            page.get_by_role("button", name="Clear").click()
            expect(caption).to_contain_text("The pad is empty")
            box = page.locator(".brml-surface").bounding_box()
            (stroke,) = pad.DRAWINGS[name]
            first, *rest = stroke * box["width"] + [box["x"], box["y"]]
            page.mouse.move(*first)
            page.mouse.down()
            for point in rest:
                page.mouse.move(*point)
            page.mouse.up()
            expect(caption).to_contain_text(f"it is a {digit}")


@pytest.mark.parametrize("number", SHOWN)
def test_a_lecture(chromium, site, number):
    with visiting(chromium, site, f"lecture-{number}.html") as page:
        deck.step_through(page, SHOWN[number])
        deck.jump_and_reload(page, SHOWN[number])
        fits_and_passes_axe(page)
        screen = next(screen for screen in SHOWN[number] if screen.start)
        page.keyboard.press(str(SHOWN[number].index(screen) + 1))
        expect(deck.shown(page, ".brml-caption")).to_have_text(screen.open().caption)


def test_search_works_from_a_folder(chromium, site):
    with visiting(chromium, site, "index.html") as page:
        page.get_by_role("button", name="Search").locator("visible=true").first.click()
        page.keyboard.type("troubleshooting")
        page.keyboard.press("Enter")
        page.wait_for_url("**/search.html?*")
        page.locator("#search-results a[href$='install.html#troubleshooting']").first.click()
        expect(page.get_by_role("heading", name="Troubleshooting")).to_be_in_viewport()


def test_an_explorer_in_someones_own_page_served_under_a_path(chromium, site, tmp_path):
    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            inside = path.startswith("/a/b/")
            return str(site / path.removeprefix("/a/b/") if inside else tmp_path / path[1:])

        def log_message(self, *_):
            pass

    snippet = re.search(r"<iframe.*?</iframe>", manual_pages()["web"].read_text("utf-8"), re.S)[0]
    own = '<link rel="icon" href="data:,">' + snippet.replace('src="course/', 'src="a/b/')
    (tmp_path / "own.html").write_text(own, encoding="utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        with visiting(chromium, f"http://127.0.0.1:{server.server_port}", "own.html") as page:
            frame = page.frame_locator("iframe")
            words = frame.locator(".brml-caption").inner_text()
            frame.get_by_role("slider").first.press("End")
            expect(frame.locator(".brml-caption")).not_to_have_text(words)
            assert frame.locator("html").evaluate("page => page.scrollHeight <= innerHeight")
        server.shutdown()
