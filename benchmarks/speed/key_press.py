"""From an arrow key to the new picture, in JupyterLab and Chromium."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from report import heading, ms, row

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
import browser

EXPLORERS = ["choose_k", "knn_voters", "parzen_1d", "posterior_map", "misread_digits", "iid_test"]

# The rival shares the explorer's precomputed numbers. For each value it makes a fresh figure with
# the same contents, laid out, drawn and shown by pyplot, as a function under `interact` does.
RIVAL = """
import pickle
import matplotlib.pyplot as plt
from ipywidgets import interact
from matplotlib.image import AxesImage

twin = explore.{name}()
key, control = next(iter(twin.controls.items()))
control.unobserve_all("value")

@interact(value=control)
def show(value):
    twin._draw(**twin.values)
    figure = pickle.loads(pickle.dumps(twin.figure))
    figure.__class__ = plt.Figure
    for image in figure.findobj(AxesImage):
        image.__class__ = AxesImage
    figure.set_layout_engine("constrained")
    plt.figure(figure)
    plt.show()
"""
LISTEN = """cell => {
    let pressed;
    const first = {capture: true, once: true};
    cell.addEventListener("keydown", () => pressed = performance.now(), first);
    const report = () => console.log("delay", performance.now() - pressed);
    cell.addEventListener("load", () => requestAnimationFrame(report), first);
}"""


def delays(page, cell):
    cell.locator("img").scroll_into_view_if_needed()
    cell.get_by_role("slider").first.focus()
    times = []
    for key in ["ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft"] * 2:
        cell.evaluate(LISTEN)
        page.wait_for_timeout(250)
        # Ask the page nothing while the clock runs: each request takes the cores from Jupyter.
        with page.expect_console_message(lambda said: said.text.startswith("delay ")) as report:
            page.keyboard.down(key)
        page.keyboard.up(key)
        times.append(float(report.value.text.split()[1]) / 1000)
    return times


def medians(page):
    """The cells take turns, so that noise falls on all of them."""
    outputs = page.locator(".jp-Cell-outputArea").all()
    rounds = [[delays(page, output) for output in outputs] for _ in range(5)]
    return np.median(rounds, axis=(0, 2))


def main():
    heading("Explorer", "Key press to picture", "Under `interact`", "Speed-up")
    with TemporaryDirectory() as scratch, browser.chromium() as chromium:
        folder = Path(scratch)
        for i, name in enumerate(EXPLORERS):
            cells = [f"from brml_nn import explore\nexplore.{name}()", RIVAL.format(name=name)]
            notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, folder / f"b{i}.ipynb")
        with browser.serving(folder, "lab", ".") as address:
            for i, name in enumerate(EXPLORERS):
                with browser.offline_page(chromium) as page:
                    browser.open_notebook(page, address, f"b{i}.ipynb")
                    browser.run_all(page)
                    ours, theirs = medians(page)
                    row(f"`{name}`", ms(ours), ms(theirs), f"{theirs / ours:.1f}×")
                    browser.stop_kernel(page)
