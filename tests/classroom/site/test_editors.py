"""Writing and checking code in Chromium, on a site that is served from this computer."""

import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from web import check_code, fits_and_passes_axe, hosted, open_editors, visiting

from brml_nn import exercises
from brml_nn._core.bundled_files import NOTEBOOKS

PAGE = "notebooks/05-digits.html"
DENSITY, POSTERIOR, CLASSIFIER = (
    exercise.solution().code
    for exercise in (exercises.log_density, exercises.log_posterior, exercises.soft_near_neigh)
)
# Its solution repeats the density. Without that, it must use the reader's own.
POSTERIOR_ALONE = POSTERIOR[POSTERIOR.index("def log_posterior") :]


@pytest.fixture(scope="module")
def address(own_site):
    with hosted(own_site) as address:
        yield f"{address}/a/b"


@pytest.fixture(scope="module")
def page(chromium, address):
    """Shared, because Python takes seconds to start."""
    with visiting(chromium, address, PAGE) as page:
        yield page


@pytest.fixture
def editors(page):
    editors = open_editors(page)
    for editor in editors[:3]:
        editor.get_by_role("textbox").fill("")
    return editors


def notebooks_feedback(exercise, code, name):
    variables = {}
    exec(f"import numpy as np\n{code}", variables)
    feedback = exercise.check(variables[name])
    return f"{feedback.heading} {feedback.message}".partition("\nFor a hint")[0]


@pytest.mark.parametrize(
    "code",
    [
        DENSITY,
        DENSITY.replace("2 * sigma2", "sigma2"),
        "def log_density(xtest, centres, sigma2):\n    ...",
    ],
    ids=["right", "wrong", "stub"],
)
def test_the_feedback_is_the_notebooks(editors, code):
    expected = notebooks_feedback(exercises.log_density, code, "log_density")
    assert check_code(editors[0], code) == expected


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("    return (1 +", "SyntaxError"),
        ("  return 1", "IndentationError"),
        ("    return 1 / 0", "ZeroDivisionError"),
        ("    import pandas", "pandas is not available in the browser"),
        ("    from scipy.special import expit", "scipy.special.expit is not available"),
        ("    return nn.knn(a, b, c)", "brml_nn.knn is not available"),
        ("    return x_train", "The cell that makes x_train cannot run in a browser"),
        ("    return np.ones((50_000, 50_000))", "ran out of memory"),
        ("    return [np.empty(10**8) for _ in range(99)]", "ran out of memory"),
        ("exit()", "SystemExit"),
    ],
)
def test_an_error_points_to_the_readers_line(editors, line, words):
    code = f"def log_density(a, b, c):\n    print('seen', a, b, c)\n{line}"
    feedback = check_code(editors[0], code)
    assert words in feedback and "line 3" in feedback
    expect(editors[0].locator(".wrong-line")).to_have_text(line)
    expect(editors[0].get_by_role("textbox")).to_have_value(code)


def test_an_endless_loop_shows_what_it_printed_and_can_be_stopped(editors):
    code = "print('<b>σ²</b>')\nwhile True:\n    print('again')"
    editors[0].get_by_role("textbox").fill(code)
    editors[0].get_by_role("button", name="Check").click()
    printed = editors[0].locator(".printed")
    expect(printed).to_contain_text("The rest is not shown")
    assert printed.text_content().startswith("<b>σ²</b>\nagain\n")
    editors[0].get_by_role("button", name="Stop").click()
    expect(editors[0].get_by_role("status")).to_contain_text("Stopped.")
    expect(editors[0].get_by_role("textbox")).to_have_value(code)

    # A later exercise runs only what it needs of this cell.
    editors[0].get_by_role("textbox").fill(f"{DENSITY}\n{code}")
    assert check_code(editors[1], POSTERIOR_ALONE).startswith("Correct.")


def test_an_error_in_an_earlier_answer_matters_only_if_that_answer_is_used(editors):
    editors[0].get_by_role("textbox").fill("def log_density(a, b, c):\n    return (")
    assert "line 2 of your answer to an earlier" in check_code(editors[1], POSTERIOR_ALONE)
    assert check_code(editors[1], POSTERIOR).startswith("Correct.")


def test_it_works_by_keyboard_and_on_a_phone(page, editors):
    box = editors[0].get_by_role("textbox", name="Your code for log_density")
    box.press_sequentially("def log_density(a, b, c):\nif a is b:\npass\n")
    for key in ["Shift+Tab", "Shift+Tab", "Tab", "1", "Shift+Enter"]:
        box.press(key)
    expect(box).to_have_value("def log_density(a, b, c):\n    if a is b:\n        pass\n    1")
    expect(editors[0].get_by_role("status")).to_contain_text("Not yet.")
    expect(editors[0].locator(".token.keyword").first).to_have_text("def")
    box.press("Escape")
    expect(editors[0].get_by_role("button", name="Check")).to_be_focused()
    code = box.input_value()
    for key in ["Shift+Tab", "Shift+Tab"]:  # back through the editor, which must not hold the focus
        page.keyboard.press(key)
    expect(editors[0].locator(":focus")).to_have_count(0)
    for key in ["Tab", "Tab"]:
        page.keyboard.press(key)
    expect(editors[0].get_by_role("button", name="Check")).to_be_focused()
    expect(box).to_have_value(code)
    fits_and_passes_axe(page)


def test_code_is_kept_counted_downloaded_and_reset(chromium, address):
    with visiting(chromium, address, PAGE) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.reload()
        editors = open_editors(page)
        stub = editors[0].get_by_role("textbox").input_value()
        assert not page.workers and not [url for url in requests if "pyodide" in url]
        editors[0].get_by_role("textbox").fill(DENSITY)

        page.reload()
        assert check_code(open_editors(page)[1], POSTERIOR_ALONE).startswith("Correct.")
        expect(page.locator(".brml-progress")).to_have_text("✓ 1 of 4")
        with page.expect_download() as download:
            page.get_by_role("link", name="with your code").click()
        notebook = nbformat.read(download.value.path(), 4)
        nbformat.validate(notebook)
        variables = {}
        for cell in notebook.cells[1:5]:
            exec(cell.source.replace("%matplotlib inline", ""), variables)
        assert eval(notebook.cells[4].source.splitlines()[-1], variables).passed

        page.on("dialog", lambda dialog: dialog.accept())
        for editor in editors[:2]:
            editor.get_by_role("button", name="Reset").click()
        expect(page.locator(".brml-progress")).to_have_count(0)
        page.reload()
        expect(editors[0].get_by_role("textbox")).to_have_value(stub)


@pytest.mark.parametrize("lost", ["worker.js", "pyodide.asm.wasm", "numpy.zip"])
def test_a_failed_load_can_be_tried_again(chromium, own_site, lost):
    missing = [lost]
    with hosted(own_site, is_missing=lambda path: path.endswith(tuple(missing))) as address:
        page = chromium.new_page()
        page.goto(f"{address}/a/b/{PAGE}")
        editor = open_editors(page)[0]
        assert "Python could not be loaded" in check_code(editor, DENSITY)
        missing.clear()
        editor.get_by_role("button", name="Try again").click()
        expect(editor.get_by_role("status")).to_contain_text("Correct.", timeout=240_000)
        page.close()


def test_from_a_folder_the_page_keeps_the_stub_and_says_why(chromium, own_site):
    with visiting(chromium, own_site, PAGE) as page:
        expect(page.locator(".brml-editor").first).to_contain_text("opened from a folder")
        expect(page.locator(".tag_task").first).to_contain_text("def log_density")
        expect(page.locator(".tag_task").first).to_be_visible()


@pytest.mark.exhaustive
def test_the_readers_own_code_solves_exercise_14_2(editors):
    editors[2].get_by_role("textbox").fill(CLASSIFIER)
    editors[3].get_by_role("button", name="Check").click()
    expect(editors[3].get_by_role("progressbar", name="Leave-one-out")).to_be_visible()
    feedback = editors[3].get_by_role("status")
    expect(feedback).to_contain_text("18 leave-one-out errors", timeout=240_000)
    expect(feedback).to_contain_text("98.63%")


@pytest.mark.exhaustive
@pytest.mark.parametrize("notebook", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_exercise_refuses_its_stub_names_its_mistakes_and_accepts_its_model(
    chromium, whole_site, notebook
):
    name = f"notebooks/{notebook.stem}.html"
    soup = BeautifulSoup((whole_site / name).read_text("utf-8"), "html.parser")
    cells = [json.loads(script.string) for script in soup.select(".brml-editor script")]
    assert len(soup.select(".tag_task")) == len(cells)
    if not cells:
        return
    with hosted(whole_site) as address, visiting(chromium, f"{address}/a/b", name) as page:
        for editor, cell in zip(open_editors(page), cells, strict=True):
            expression, _, answer = cell["call"].removesuffix(")").partition(".check(")
            exercise = exercises.BY_NAME[expression.removeprefix("exercises.")]
            if not cell["stub"]:  # the digits, which use the answers above
                assert "98.63%" in check_code(editor)
                continue
            refusal = "Not attempted yet." if "..." in cell["stub"] else "Not yet."
            assert check_code(editor).startswith(refusal), expression

            # Some mistakes share their results with others, so the notebook cannot name them all.
            mistakes = list(exercise.wrong_functions.items())[:3]
            named = [words for words, wrong in mistakes if words in repr(exercise.check(wrong))]
            assert named, expression
            for words in named:
                feedback = check_code(editor, f"{answer} = {expression}.wrong_functions[{words!r}]")
                assert words.replace("`", "") in feedback, expression

            model = exercise.model.__name__.removeprefix("our_")
            code = f"{exercise.solution().code}\n{answer} = {model}"
            assert check_code(editor, code).startswith("Correct."), expression
