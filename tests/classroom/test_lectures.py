"""Both lectures in Voilà, on two sizes of projector."""

import browser as driver
import pytest
from playwright.sync_api import expect

from brml_nn.classroom.lectures.screens import LECTURES

OVERFLOWING = """() => [...document.querySelectorAll(
    ".brml-deck, .brml-deck :is(.widget-hbox, .brml-caption, .brml-explorer, .equation)"
)].filter(part =>
    part.scrollHeight > part.clientHeight + 2 || part.scrollWidth > part.clientWidth + 2
    || part.getBoundingClientRect().bottom > innerHeight + 1
).map(part => part.className)"""


@pytest.mark.parametrize("number", LECTURES)
def test_stepping_through_a_lecture(chromium, tmp_path, number):
    with (
        driver.serving(tmp_path, "present", str(number)) as address,
        driver.offline_page(chromium) as page,
    ):

        def button(name):
            return page.get_by_role("button", name=name)

        page.goto(address)
        page.wait_for_selector(".brml-deck")
        expect(button("Previous")).to_be_disabled()
        for screen in LECTURES[number]:
            expect(page.locator(".title")).to_contain_text(screen.title)
            question, caption = page.locator(".question"), page.locator(".brml-caption")
            expect(question).to_have_text(screen.question)
            expect(page.locator(".equation mjx-container")).to_be_visible()
            assert page.locator("mjx-merror").count() == 0

            button("Answer").click()
            expect(question).to_contain_text(screen.answer)
            for width, height in [(1280, 720), (1920, 1080)]:
                page.set_viewport_size({"width": width, "height": height})
                page.wait_for_function(f"innerWidth == {width}")
                page.evaluate("new Promise(done => setTimeout(done, 200))")  # let it lay out
                page.screenshot(path=tmp_path / f"{LECTURES[number].index(screen)}-{width}.png")
                assert page.evaluate(OVERFLOWING) == [], (screen.title, width)
                assert page.locator(".brml-explorer img").bounding_box()["height"] > height / 2
                assert (
                    caption.evaluate("c => parseFloat(getComputedStyle(c).fontSize)") > height / 36
                )

            opening = caption.inner_text()
            page.get_by_role("slider").first.press("ArrowRight")
            expect(caption).not_to_have_text(opening)
            button("Reset").click()
            expect(caption).to_have_text(opening)
            expect(question).to_have_text(screen.question)
            if screen is not LECTURES[number][-1]:
                button("Next").click()

        expect(button("Next")).to_be_disabled()
        assert "import" not in page.locator("body").inner_text()
        button("Previous").click()
        expect(page.locator(".title")).to_contain_text(LECTURES[number][-2].title)
        button("Save").click()
        for name, magic in {"PNG": b"\x89PNG", "SVG": b"<?xml", "PDF": b"%PDF"}.items():
            with page.expect_download() as download:
                page.get_by_role("link", name=name).click()
            assert download.value.path().read_bytes().startswith(magic)
