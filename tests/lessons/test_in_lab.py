"""Every lesson in a real JupyterLab, as a learner meets it."""

import json
import re
from urllib.error import HTTPError
from urllib.request import urlopen

import browser as driver
import pytest
from playwright.sync_api import expect

from brml_nn._core.bundled_files import NOTEBOOKS
from brml_nn.saving import WIDGET_VIEW

LESSONS = sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))
PIXELS = """async image => {
    await image.decode();
    const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const bytes = canvas.getImageData(0, 0, image.naturalWidth, image.naturalHeight).data;
    return new Uint32Array(await crypto.subtle.digest("SHA-1", bytes)).join();
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab") / "mes leçons"


@pytest.fixture(scope="module")
def lab(chromium, folder):
    with driver.serving(folder.parent, "lab", str(folder)) as address:
        yield address


def explorers_in(name):
    return len(re.findall(r'"explore\.\w+\(', (NOTEBOOKS / name).read_text(encoding="utf-8")))


def nudge(control):
    if control.get_attribute("role") == "slider":
        at_end = control.get_attribute("aria-valuenow") == control.get_attribute("aria-valuemax")
        control.press("ArrowLeft" if at_end else "ArrowRight")
    elif control.get_attribute("type") == "checkbox":
        control.click()
    else:
        control.select_option(index=int(control.evaluate("menu => menu.selectedIndex == 0")))


def test_it_needs_its_token_and_opens_on_lesson_00(chromium, lab):
    with pytest.raises(HTTPError, match="403"):
        urlopen(f"{lab}/api/contents")
    with driver.offline_page(chromium) as page:
        page.goto(f"{lab}/?token={driver.TOKEN}")
        expect(page.get_by_role("heading", name="00 · Start here")).to_be_visible()


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_each_control_moves_its_own_picture(chromium, lab, name):
    with driver.offline_page(chromium) as page:
        driver.open_notebook(page, lab, name)
        driver.run_all(page)
        explorers, images = page.locator(".brml-explorer"), page.locator(".brml-explorer img")
        expect(images).to_have_count(explorers_in(name))

        def pictures():
            return [image.evaluate(PIXELS) for image in images.all()]

        for i, explorer in enumerate(explorers.all()):
            explorer.scroll_into_view_if_needed()
            for control in explorer.locator("[role=slider], input, select").all():
                before, caption = pictures(), explorer.locator(".brml-caption")
                words = caption.inner_text()
                nudge(control)
                expect(caption).not_to_have_text(words)
                assert "could not be drawn" not in caption.inner_text()
                assert [
                    j for j, (a, b) in enumerate(zip(before, pictures(), strict=True)) if a != b
                ] == [i]
                if control.get_attribute("type") == "checkbox":  # one switch can mask another
                    control.click()
                    expect(caption).to_have_text(words)

        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
        assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
        assert page.locator("mjx-container").count() > 0
        prose = page.locator(".jp-MarkdownCell .jp-RenderedMarkdown").evaluate_all(
            """cells => cells.map(cell => {
                const copy = cell.cloneNode(true);
                copy.querySelectorAll("mjx-container, code").forEach(part => part.remove());
                return copy.textContent;
            })"""
        )
        assert not [text for text in prose if re.search(r"\$|\\[a-z]|\*\*", text)]
        driver.stop_kernel(page)


def test_a_saved_lesson_shows_its_pictures_without_a_kernel(chromium, lab, folder):
    name = "02-parzen-estimator.ipynb"
    with driver.offline_page(chromium) as page:
        driver.open_notebook(page, lab, name)
        driver.run_all(page)
        expect(page.locator(".brml-explorer img")).to_have_count(2)
        shipped = (folder / name).read_bytes()
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        driver.stop_kernel(page)
    saved = (folder / name).read_bytes()
    assert saved != shipped
    assert WIDGET_VIEW.encode() not in saved
    assert "widgets" not in json.loads(saved)["metadata"]

    with driver.offline_page(chromium) as page:
        page.goto(f"{lab}/lab/workspaces/cold?token={driver.TOKEN}&reset")
        page.wait_for_function("window.jupyterapp?.commands.hasCommand('docmanager:open')")
        page.evaluate(
            """async path => {
                await jupyterapp.restored;
                const kernelPreference = {shouldStart: false, canStart: false};
                const options = {path, kernelPreference};
                const panel = await jupyterapp.commands.execute("docmanager:open", options);
                await panel.context.ready;
            }""",
            name,
        )
        expect(page.locator(".jp-RenderedImage img")).to_have_count(4)
        assert page.evaluate("!jupyterapp.shell.currentWidget.sessionContext.session?.kernel")
        assert "model not found" not in page.content()
