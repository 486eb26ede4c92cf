"""Print the table of docs/web.md. Name a built site's folder to measure it without building."""

import os
import re
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from brml_nn import exercises
from brml_nn.classroom.site import build

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import browser
from web import hosted, open_editors

LISTEN = """() => {
    let pressed;
    addEventListener("keydown", () => pressed = performance.now(), {capture: true});
    const report = () => console.log(performance.now() - pressed);
    const canvas = document.querySelector("canvas[role=img]");
    new MutationObserver(() => requestAnimationFrame(report)).observe(canvas, {attributes: true});
}"""
TIME_A_CHECK = """(editor, code) => new Promise(done => {
    const box = editor.querySelector("textarea"), feedback = editor.querySelector(".feedback");
    const start = performance.now();
    const report = () => done([(performance.now() - start) / 1000, feedback.textContent]);
    new MutationObserver(() => feedback.querySelector("b") && report())
        .observe(feedback, {childList: true});
    if (code) {
        box.value = code;
        box.dispatchEvent(new Event("input"));
    }
    editor.querySelector("[name=check]").click();
})"""
AT_THE_END = "c => (c.selectedIndex ?? c.valueAsNumber) == (c.length ? c.length - 1 : c.max)"


def delay(page, file):
    """The median, in milliseconds, as the last control goes up to its end and back."""
    page.goto(file.as_uri())
    page.wait_for_selector("canvas[role=img]")
    page.evaluate(LISTEN)
    control = page.locator("label > :is(input, select)").last
    control.focus()
    times, key = [], "Space"
    for _ in range(12):
        if control.get_attribute("type") != "checkbox":
            down, up = ("ArrowLeft", "ArrowRight")
            if control.evaluate("c => c.tagName") == "SELECT":
                down, up = ("ArrowUp", "ArrowDown")
            moved = control.evaluate("c => c.selectedIndex ?? c.valueAsNumber")
            key = down if moved and (key == down or control.evaluate(AT_THE_END)) else up
        page.wait_for_timeout(60)
        with page.expect_console_message() as report:
            page.keyboard.press(key)
        times.append(float(report.value.text))
    return median(times)


def picture_bytes(page):
    sources = re.findall(r'<img[^>]* src="([^"]+)"', page.read_text("utf-8"))
    return sum((page.parent / source).stat().st_size for source in sources)


def seconds_to_check(editor, code=None):
    seconds, feedback = editor.evaluate(TIME_A_CHECK, code)
    assert feedback.startswith("Correct."), feedback
    return seconds


def measure_python(page, site):
    size = sum(file.stat().st_size for file in site.glob("python/**/*"))
    print(f"| Of that, Python and the editor | {size / 1e6:.1f} MB |")
    (lesson,) = site.glob("notebooks/05-*.html")
    with hosted(site) as address:
        page.goto(f"{address}/a/b/notebooks/{lesson.name}")
        open_editors(page)

        def editor(name):
            return page.locator(".brml-editor", has_text=f"def {name}(").first

        first = seconds_to_check(editor("log_density"), exercises.log_density.solution().code)
        print(f"| A first check, which loads Python | {first:.1f} s |")
        later = seconds_to_check(editor("SoftNearNeigh"), exercises.soft_near_neigh.solution().code)
        print(f"| A later check, of `SoftNearNeigh` | {later:.1f} s |")
        digits = seconds_to_check(page.locator(".brml-editor", has_text="read_the_digits.check"))
        print(f"| The check on the real digits | {digits:.0f} s |")


def measure(site):
    sizes = [file.stat().st_size for file in site.rglob("*") if file.is_file()]
    print(f"| Size | {sum(sizes) / 1e6:.0f} MB in {len(sizes):,} files |")
    with browser.chromium() as chromium:
        measure_python(chromium.new_page(), site)
    most = max(map(picture_bytes, [*site.glob("*.html"), *site.glob("[dn]*/*.html")]))
    print(f"| Most still pictures on one page | {most / 1e6:.2f} MB |")
    loads = [sum(f.stat().st_size for f in d.glob("*.js")) / 1e6 for d in site.glob("explorers/*")]
    print(
        "| An explorer's recording: the middle one, and the largest "
        f"| {median(loads):.2f} MB, {max(loads):.1f} MB |"
    )
    with browser.chromium() as chromium:
        page = chromium.new_page(viewport={"width": 1366, "height": 768})
        delays = [delay(page, file) for file in site.glob("*/**/index.html")]
    print(
        "| Key press to picture from a folder: the middle explorer, and the slowest "
        f"| {median(delays):.0f} ms, {max(delays):.0f} ms |"
    )


def main():
    if len(sys.argv) > 1:
        return measure(Path(sys.argv[1]).resolve())
    with TemporaryDirectory() as scratch:
        build(Path(scratch))
        cpu_seconds = sum(os.times()[:4])  # of this process and its kernels
        print(f"| Full build | {cpu_seconds:.0f} s of CPU |")
        measure(Path(scratch))


if __name__ == "__main__":
    main()
