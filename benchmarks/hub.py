"""Students all at once on a real JupyterHub, and a plan for a class of 200. See docs/hub.md."""

import argparse
import os
import sys
from contextlib import ExitStack
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

sys.path.insert(0, str(Path(__file__).parent / "speed"))
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import browser
import hub_server as hub
from report import heading, ms, row

LESSON = "05-exercise-14-2.ipynb"
MOVES, PAUSE = 30, 1.0  # for each student; the mean seconds from a picture to the next key
CLASS, OPEN_LESSONS = 200, 3
NODE_CORES, NODE_GB = 8, 32
CPU_LOAD, MEMORY_LOAD = 0.5, 0.8  # the shares of a node that the plan fills

# It runs in the page, so that every student moves at once and the driver stays idle.
MOVE = """(explorer, pauses) => {
    const slider = explorer.querySelector("[role=slider]");
    window.delays = (async () => {
        const delays = [];
        for (const [i, pause] of pauses.entries()) {
            await new Promise(done => setTimeout(done, 1000 * pause));
            const drawn = new Promise((done, fail) => {
                explorer.addEventListener("load", done, {capture: true, once: true});
                setTimeout(fail, 60000, new Error("no picture came"));
            });
            const key = i % 4 < 2 ? "ArrowRight" : "ArrowLeft", pressed = performance.now();
            for (const type of ["keydown", "keyup"])
                slider.dispatchEvent(new KeyboardEvent(type, {key, bubbles: true}));
            await drawn;
            delays.push((performance.now() - pressed) / 1000);
        }
        return delays;
    })();
}"""
RUN_ALL = """() => {
    window.ran = (async () => {
        await jupyterapp.shell.currentWidget.sessionContext.ready;
        return jupyterapp.commands.execute("notebook:run-all-cells");
    })();
}"""


def cpu(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def gigabytes(processes):
    return sum(process.memory_info().rss for process in processes) / 1e9


def move_sliders(pages):
    rng = np.random.default_rng(0)
    for page in pages:
        explorer = page.locator(".brml-explorer:visible:has([role=slider])").first
        explorer.scroll_into_view_if_needed()
        explorer.evaluate(MOVE, rng.uniform(0, 2 * PAUSE, MOVES).tolist())
    return np.concatenate([page.evaluate("delays") for page in pages])


def measure(count):
    """Print the measurements. Return the GB of a server and a kernel, and a move's CPU seconds."""
    with ExitStack() as stack:
        students = stack.enter_context(hub.accounts(count))
        folder = Path(stack.enter_context(TemporaryDirectory()))
        address, process = stack.enter_context(hub.serving(folder, students))
        central = [process, *process.children(recursive=True)]
        chromium = stack.enter_context(browser.chromium())
        pages = [stack.enter_context(browser.offline_page(chromium)) for _ in students]

        start = perf_counter()
        for page, student in zip(pages, students, strict=True):
            page.set_default_timeout(600_000)
            hub.log_in(page, address, student.name, student.password)
        for page in pages:
            hub.wait_for_lesson(page)
        logged_in = perf_counter()
        for page in pages:
            hub.open_lesson(page, LESSON)
            page.evaluate(RUN_ALL)
        if not all(page.evaluate("ran") for page in pages):
            sys.exit(f"A cell of {LESSON} failed.")
        ran = perf_counter()

        alone = move_sliders(pages[:1])
        own = [hub.processes(student) for student in students]
        everything = [*central, *(process for processes in own for process in processes)]
        before = cpu(everything)
        together = move_sliders(pages)
        move = (cpu(everything) - before) / len(together)
        # A student's first process is the server, and the largest is this lesson's kernel.
        server = max(gigabytes([min(ps, key=lambda p: p.create_time())]) for ps in own)
        kernel = max(gigabytes([process]) for processes in own for process in processes)

        heading(f"{count} students on {os.cpu_count()} cores", "Measured")
        row("From the first login until all see a lesson", f"{logged_in - start:.0f} s")
        row("Until all have opened and run lesson 05", f"{ran - logged_in:.0f} s more")
        for who, delays in [("one student", alone), ("all at once", together)]:
            both = " and ".join(map(ms, np.quantile(delays, [0.5, 0.95])))
            row(f"Key press to picture, {who}: median and 95th percentile", both)
        row("Processor time for a move, without the browser's", ms(move))
        row("Memory of a student's server", f"{server:.2f} GB")
        row("Memory of lesson 05's kernel", f"{kernel:.2f} GB")
        row("Memory of the hub, its proxy and the culler", f"{gigabytes(central):.2f} GB")
    return server, kernel, move


def plan(server, kernel, move):
    memory = ceil(10 * (server + OPEN_LESSONS * kernel)) / 10
    cores = ceil(100 * move / PAUSE / CPU_LOAD) / 100
    per_node = min(int(MEMORY_LOAD * NODE_GB / memory), int(NODE_CORES / cores))
    heading(f"{CLASS} students on Kubernetes", "Planned")
    row("`singleuser.memory.guarantee` and `.limit`", f"{memory:.1f}G and {2 * memory:.1f}G")
    row("`singleuser.cpu.guarantee` and `.limit`", f"{cores:.2f} and 1")
    row("The whole class", f"{CLASS * memory:.0f} GB and {ceil(CLASS * cores)} cores")
    nodes = f"{ceil(CLASS / per_node)}, with up to {per_node} students each, and one for the hub"
    row(f"Nodes of {NODE_CORES} cores and {NODE_GB} GB", nodes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=10, choices=range(1, 51), metavar="N")
    count = parser.parse_args().students
    if reason := hub.what_is_missing():
        sys.exit(f"Cannot run: {reason}.")
    plan(*measure(count))


if __name__ == "__main__":
    main()
