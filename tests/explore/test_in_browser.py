"""The frame in a real JupyterLab: pointers, typed numbers, alt text, and cells run again."""

import re

import browser as driver
import numpy as np
import pytest
from playwright.sync_api import expect

from brml_nn import explore
from brml_nn.explore.pad import DRAWINGS

CELLS = {
    "imports": "from brml_nn import explore",
    "pad": "explore.draw_digit()",
    "query": "query = explore.query_weights()\nquery",
    "points": "explore.one_outlier()",
    "rows": "explore.row_score()",
    # As if anywidget's front end were not installed.
    "plain": """from unittest.mock import patch
from brml_nn.explore.frame.touch import Touch
with patch("brml_nn.explore.frame.explorer.Touch", lambda: Touch(_model_module="missing")):
    plain = explore.query_voters()
plain""",
    "bar": """import time
from brml_nn._core import notices
notices.PATIENCE = 0.01
for _ in notices.progress(range(8), "Counting"):
    time.sleep(0.15)""",
    "census": """import gc, ipywidgets
from brml_nn.plots.style import Picture
gc.collect()
kinds = [type(thing) for thing in gc.get_objects()]
print(kinds.count(Picture), "figures", sum(issubclass(k, ipywidgets.Widget) for k in kinds))""",
}


@pytest.fixture(scope="module")
def page(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("frame")
    driver.write_notebook(folder / "frame.ipynb", *CELLS.values())
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TQDM_DISABLE", raising=False)
        with driver.serving(folder, "lab", ".") as address, driver.offline_page(chromium) as page:
            driver.open_notebook(page, address, "frame.ipynb")
            driver.run_all(page)
            expect(page.locator(".brml-surface")).to_have_count(5)
            yield page


def output(page, name):
    return page.locator(".jp-Cell-outputArea").nth(list(CELLS).index(name))


def run(page, name):
    page.evaluate(
        """async index => {
            jupyterapp.shell.currentWidget.content.activeCellIndex = index;
            await jupyterapp.commands.execute("notebook:run-cell");
        }""",
        list(CELLS).index(name),
    )


def type_in(cell, label, text):
    cell.get_by_placeholder(label, exact=True).fill(text)
    cell.get_by_placeholder(label, exact=True).press("Enter")


@pytest.mark.parametrize(
    ("pointer", "size", "corner"),
    [("mouse", 1, (0, 0)), ("pen", 0.4, (0.55, 0.05)), ("touch", 0.6, (0, 0.4))],
)
def test_a_digit_is_read_at_any_size_and_place(page, pointer, size, corner):
    cell = output(page, "pad")
    for digit, name in [(5, "a five"), (9, "a nine")]:
        cell.get_by_role("button", name="Clear").click()
        expect(cell.locator(".brml-caption")).to_contain_text("empty")
        (path,) = DRAWINGS[name]
        half = len(path) // 2
        for part in (path[: half + 1], path[half:]):
            driver.stroke(page, cell.locator("canvas"), size * part + corner, pointer)
        said = re.compile(f"Your own.* classified as a {digit}, with probability over 99.9%")
        expect(cell.locator(".brml-caption")).to_have_text(said)
        expect(cell.locator("img")).to_have_attribute("alt", said)


def test_the_keyboard_draws_too(page):
    cell = output(page, "pad")
    cell.get_by_role("combobox", name="drawing").select_option("a cat")
    cell.get_by_role("combobox", name="digits").select_option("all ten")
    expect(cell.locator(".brml-caption")).to_have_text(re.compile("A cat.*10,000"))
    for key in ["ArrowUp"] * 8 + ["Space"] + ["ArrowDown"] * 8 + ["Space"]:
        cell.locator("canvas").press(key)
    expect(cell.locator(".brml-caption")).to_have_text(re.compile("Your own.* classified as a 1,"))


def test_a_drag_ends_where_the_pointer_did_and_moves_the_sliders(page):
    cell, (drag,) = output(page, "query"), explore.query_weights().gestures
    path = np.linspace([-3, 2], [2.5, -1.2], 30)
    shares = (path - [drag["across"][0], drag["down"][0]]) / np.diff(
        [drag["across"], drag["down"]]
    ).T
    driver.stroke(page, cell.locator("canvas"), shares)
    expect(cell.locator(".brml-caption")).to_contain_text("Query (2.5, -1.2)")
    cell.get_by_role("slider").nth(1).press("ArrowRight")
    expect(cell.get_by_placeholder("query x₁")).to_have_value("2.6")


def test_moves_made_while_the_kernel_is_at_work_come_to_one_frame(page):
    cell = output(page, "query")
    cell.locator("canvas").evaluate(
        """canvas => {
            const image = canvas.parentElement.querySelector("img");
            const box = canvas.getBoundingClientRect();
            window.frames_seen = 0;
            new MutationObserver(() => frames_seen++).observe(image, {attributeFilter: ["src"]});
            const at = i => new PointerEvent("", {
                pointerId: 1, isPrimary: true, clientX: box.x + 30 + 5 * i, clientY: box.y + 50
            });
            canvas.onpointerdown(at(0));
            for (let i = 1; i < 200; i++) canvas.onpointermove(at(i));
            canvas.onpointerup(at(200));
        }"""
    )
    expect(cell.locator(".brml-caption")).to_contain_text("Query (4.0,")
    assert page.evaluate("frames_seen") <= 2


def test_a_point_is_added_moved_and_removed(page):
    cell = output(page, "points")
    left, right, caption = *cell.locator("canvas").all(), cell.locator(".brml-caption")
    driver.stroke(page, left, [(0.05, 0.9)])
    expect(caption).to_contain_text("32 points")
    driver.stroke(page, right, [(0.05, 0.9), (0.5, 0.5), (0.95, 0.1)], "touch")
    driver.stroke(page, left, [(0.95, 0.1)], "pen")
    expect(caption).to_contain_text("Your own: 31 points")


def test_a_row_is_clicked(page):
    cell, (pick,) = output(page, "rows"), explore.row_score().gestures
    driver.stroke(page, cell.locator("canvas"), [pick["places"][377]])
    expect(cell.locator(".brml-caption")).to_contain_text("Row 377 ")


def test_a_typed_number_stays_as_typed(page):
    cell = output(page, "pad")
    cell.get_by_role("combobox", name="drawing").select_option("a five")
    for text in ["171,200", "148,600"]:
        type_in(cell, "σ²", text)
        expect(cell.locator(".brml-caption")).to_contain_text(f"σ² = {text} ")
    type_in(cell, "σ²", "1,5,0")
    expect(cell.locator(".brml-caption")).to_contain_text("“1,5,0” is not a number")
    expect(cell.get_by_placeholder("σ²")).to_have_value("148,600")


def test_sliders_work_without_the_pointers_front_end(page):
    cell = output(page, "plain")
    cell.get_by_role("slider").first.press("ArrowRight")
    expect(cell.locator(".brml-caption")).to_contain_text("k = 6.")
    assert cell.locator("canvas").count() == 0
    assert "rror" not in cell.inner_text()


def test_a_progress_bar_shows_and_leaves_no_trace(page):
    cell = output(page, "bar")
    cell.evaluate(
        """cell => {
            window.bars = "";
            const note = () => bars += cell.textContent;
            new MutationObserver(note).observe(cell, {childList: true, subtree: true});
        }"""
    )
    run(page, "bar")
    page.wait_for_function("bars.includes('Counting')")
    expect(cell).to_have_text("")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_running_a_cell_again_frees_its_explorer_and_no_other(page):
    def census():
        run(page, "census")
        expect(output(page, "census")).to_contain_text("figures")
        return output(page, "census").inner_text()

    before = census()
    for name in ["pad", "query", "pad"]:
        run(page, name)
    assert census() == before
    type_in(output(page, "rows"), "row i", "12")
    expect(output(page, "rows").locator(".brml-caption")).to_contain_text("Row 12 ")


def test_after_a_restart_an_explorer_says_what_to_do(page):
    """Last, since the others need the kernel."""
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => null)")
    explorer = output(page, "query").locator(".brml-explorer.jupyter-widgets-disconnected")
    words, *icons = explorer.evaluate(
        """whole => [whole, ...whole.querySelectorAll(".jupyter-widgets-disconnected")]
            .map(part => getComputedStyle(part, "::before").content)"""
    )
    assert "run the cells again" in words
    assert set(icons) == {"none"}
