"""The quiz files, read back as each platform reads them, and held to the bank."""

import os
import re
import shutil
import subprocess
from base64 import b64decode
from collections import Counter
from html import unescape
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

import browser as driver
import pytest

from brml_nn import cli
from brml_nn.classroom import quiz
from brml_nn.classroom.quiz.formats import FILE_NAMES, quiz_files
from brml_nn.classroom.quiz.selection import ALL_KINDS, choose
from brml_nn.classroom.quiz.variants import Quiz, draw_variants
from brml_nn.classroom.quiz.written import WRITTEN_KINDS
from brml_nn.exercises.bank import KINDS, kinds
from brml_nn.exercises.bank.kind import Kind
from brml_nn.exercises.checking.question import Mistake, Question, html

SEED, COUNT = 918273645, 2


@pytest.fixture(
    scope="module", params=["3,5", pytest.param("all", marks=pytest.mark.slow)], ids=str
)
def short_quiz(request, tmp_path_factory):
    """The folder, and the variants of each kind as the bank itself draws them."""
    folder = tmp_path_factory.mktemp("quiz")
    options, asked = ["--variants", str(COUNT), "--seed", str(SEED)], KINDS
    if request.param != "all":
        options, asked = [*options, "--lessons", request.param], kinds(3) + kinds(5)
    cli.main(["quiz", str(folder), *options])
    return folder, [kind.variants(COUNT, SEED) for kind in asked]


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    """A folder with every written question, and a short one with a picture and one with TeX."""
    folder = tmp_path_factory.mktemp("exam")
    names = ",".join(["01-voters", "13-effective-size", *(kind.name for kind in WRITTEN_KINDS)])
    cli.main(["quiz", str(folder), "--questions", names, "--variants", "2", "--seed", str(SEED)])
    return folder


def run(program, *arguments, cwd=None):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("BRML_NN_REQUIRE_BROWSER") else pytest.skip)(f"No {program}")
    done = subprocess.run([program, *arguments], cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def unstyled(text):
    """HTML without the borders and the padding that a quiz gives to its tables."""
    return re.sub(r' style="border-collapse:collapse"|border:[^;]*;padding:[^;]*;', "", text)


def tries(question):
    """Answers on both sides of each edge of the tolerance, and every known mistake."""
    steps = [0, -0.99, 0.99, -1.01, 1.01] if question.tolerance > 1e-6 else [0, -1e5, 1e5]
    near = [question.answer + step * question.tolerance for step in steps]
    return [round(x, 8) for x in near + [mistake.value for mistake in question.mistakes]]


def assert_shows(text, question, read_picture):
    assert html(question.task) in unstyled(text)
    for cell in re.findall(r"<t[dh]\b[^>]*>", text):
        assert "border:1px" in cell and "padding:" in cell
    pictures = re.findall(r'<img src="([^"]*)" alt="([^"]*)"', text)
    shown = [(read_picture(source), unescape(alt)) for source, alt in pictures]
    assert shown == ([(question.png(), question.alt)] if question.figure else [])


def test_moodle_marks_as_the_bank_does(short_quiz):
    folder, groups = short_quiz
    categories = {}
    for item in ElementTree.parse(folder / "moodle.xml").getroot():
        if item.get("type") == "category":
            current = categories.setdefault(item.findtext("category/text"), [])
        else:
            current.append(item)
    for items, questions in zip(categories.values(), groups, strict=True):
        for item, question in zip(items, questions, strict=True):
            files = {
                f"@@PLUGINFILE@@/{f.get('name')}": b64decode(f.text) for f in item.iter("file")
            }
            assert_shows(item.findtext("questiontext/text"), question, files.get)
            assert unstyled(item.findtext("generalfeedback/text")) == html(question.solution)
            assert item.findtext("defaultgrade") == "2"
            answers = item.findall("answer")
            if question.options:
                assert item.get("type") == "multichoice"
                assert tuple(unescape(a.findtext("text")) for a in answers) == question.options
                marked = enumerate(answers)
            else:
                assert item.get("type") == "numerical"
                marked = [(x, next(a for a in answers if matches(a, x))) for x in tries(question)]
            for x, answer in marked:
                result = question.judge(str(x))
                assert answer.get("fraction") == ("100" if result else "0")
                words = unescape(answer.findtext("feedback/text"))
                assert result or words.partition(" If you typed a comma")[0] == result.message
            if not question.options:
                assert "with a decimal point, such as 0.25" in item.findtext("questiontext/text")
                assert_a_decimal_comma_is_explained(question, answers)


def assert_a_decimal_comma_is_explained(question, answers):
    for places in range(1, 7):
        typed = f"{question.answer:.{places}f}".replace(".", ",")
        if question.judge(typed):
            as_moodle_reads_it = float(typed.replace(",", ""))
            answer = next(a for a in answers if matches(a, as_moodle_reads_it))
            assert "Use a decimal point" in answer.findtext("feedback/text")


def matches(answer, x):
    value = answer.findtext("text")
    return value == "*" or abs(x - float(value)) <= float(answer.findtext("tolerance"))


def test_canvas_marks_as_the_bank_does(short_quiz):
    folder, groups = short_quiz
    with ZipFile(folder / "canvas.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = ElementTree.fromstring(members.pop("imsmanifest.xml"))
    assert {file.get("href") for file in manifest.iterfind(".//{*}file")} == set(members)
    main = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    root = ElementTree.fromstring(members[main])
    numbers = re.findall(r"<var(?:equal|gte|lte) [^>]*>([^<]*)", members[main].decode())
    options = {label.get("ident") for label in root.iterfind(".//{*}response_label")}
    assert all("." in number for number in set(numbers) - options)
    idents = [part.get("ident") for part in root.iterfind(".//{*}section/*[@ident]")]
    assert len(set(idents)) == len(idents) == len(groups) * (1 + COUNT)

    def picture(source):
        return members[unquote(source).removeprefix("$IMS-CC-FILEBASE$/")]

    for section, questions in zip(root.findall(".//{*}section/{*}section"), groups, strict=True):
        assert section.findtext(".//{*}selection_number") == "1"
        for item, question in zip(section.findall("{*}item"), questions, strict=True):
            assert_shows(item.findtext("{*}presentation/{*}material/{*}mattext"), question, picture)
            labels = item.findall(".//{*}render_choice/{*}response_label")
            assert tuple(unescape(x.findtext(".//{*}mattext")) for x in labels) == question.options
            typed = {i: float(label.get("ident")) for i, label in enumerate(labels)}
            for x, response in (typed or {x: x for x in tries(question)}).items():
                score, words = respond(item, response)
                result = question.judge(str(x))
                assert score == (100 if result else 0)
                assert html(question.solution) in unstyled(words)
                if result.message != question.otherwise:
                    assert result.message in unescape(words)
            if not question.options:
                # Canvas marks every listed number right, and keeps four places of what is typed.
                assert len(item.findall(".//{*}varequal")) == 1
                assert respond(item, round(question.answer, 4))[0] == 100


def respond(item, x):
    """QTI's response processing: the score, and the feedback that is shown."""

    def holds(condition):
        tag = condition.tag.partition("}")[2]
        if tag.startswith("var"):
            value = float(condition.text)
            return {"varequal": x == value, "vargte": x >= value, "varlte": x <= value}[tag]
        return (any if tag == "or" else all)(map(holds, condition))

    score, words = 0, ""
    for rule in item.iterfind(".//{*}respcondition"):
        if holds(rule.find("{*}conditionvar")):
            score = int(rule.findtext("{*}setvar", score))
            for shown in rule.iterfind("{*}displayfeedback"):
                name = shown.get("linkrefid")
                words += item.findtext(f"{{*}}itemfeedback[@ident='{name}']//{{*}}mattext")
            if rule.get("continue") == "No":
                break
    return score, words


def articles(file):
    page = file.read_text("utf-8").partition("<script>")[0]
    return re.findall(r"<article[^>]*>(.*?)</article>", page, re.DOTALL)


def test_the_key_answers_the_papers(short_quiz):
    folder, groups = short_quiz
    questions = [question for paper in zip(*groups, strict=True) for question in paper]
    papers, key = articles(folder / "papers.html"), articles(folder / "key.html")
    table = re.findall(r"<li><b>([^<]*)</b></li>", (folder / "key.html").read_text("utf-8"))
    for question, asked, solved, accept in zip(questions, papers, key, table, strict=True):
        assert_shows(asked, question, lambda source: b64decode(source.partition(",")[2]))
        assert html(question.solution) in unstyled(solved)
        assert html(question.solution) not in unstyled(asked)
        assert f"Accept: <b>{accept}</b>" in solved
        if question.options:
            assert unescape(accept) == question.options[question.answer]
        else:
            ends = [float(end) - question.answer for end in accept.split(" to ")]
            margin = question.tolerance
            assert [ends[0], ends[-1]] == pytest.approx([-margin, margin], rel=0.01, abs=1e-8)


def test_only_the_key_has_the_seed(short_quiz):
    folder, _ = short_quiz
    with ZipFile(folder / "canvas.zip") as archive:
        texts = {name: archive.read(name) for name in archive.namelist()}
    texts |= {file.name: file.read_bytes() for file in folder.rglob("*.*")}
    with_seed = {name for name, text in texts.items() if str(SEED).encode() in text}
    assert with_seed == {"key.html", "key.md"}


def test_a_quiz_is_fresh_unless_it_is_asked_for_again(tmp_path, capsys):
    def files(name, *options):
        cli.main(["quiz", str(tmp_path / name), *options])
        return {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}

    options = ["--lessons", "4", "--written", "1", "--minutes", "30", "--variants", "3"]
    first = files("a", *options)
    again = re.search(r"again: (.*)", capsys.readouterr().out)[1]
    assert again.encode() in first["key.html"] and again.encode() in first["key.md"]
    assert b"Time allowed: 30 minutes. Total: 14 marks." in first["papers.html"]
    assert files("b", *again.split()) == first
    other = files("c", *options)
    assert all(other[name] != first[name] for name in FILE_NAMES)


def test_plain_words_stay_words(tmp_path):
    words = 'if a<b & "c" <i>'
    question = Question("Which?", 0, 0, (Mistake(1, 0, words),), "So.", ("ok", words))
    kind = Kind(1, "01-odd", "In/out & <up>", lambda _: question)
    files = quiz_files(Quiz(draw_variants([kind], 1, 0), minutes=4, seed=0))
    root = ElementTree.fromstring(files["moodle.xml"])
    assert root.findtext(".//category/text").endswith("/01 In//out & <up>")
    for text in (root.findall(".//answer/text")[1].text, root.findall(".//feedback/text")[1].text):
        assert "<" not in text and unescape(text) == words
    assert b"a<b" not in files["papers.html"] + files["key.html"]
    for name in ("papers.md", "key.md"):
        (tmp_path / name).write_bytes(files[name])
        text = run("pandoc", "--from=markdown-smart", "--to=plain", "--wrap=none", tmp_path / name)
        assert words in text and kind.title in text


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--lessons 0", "Lesson 0 has no questions"),
        ("--lessons 1-99", "no lesson 99"),
        ("--variants 0", "from 1 to 1000, not 0"),
        ("--variants 30000", "from 1 to 1000, not 30000"),
        ("--seed -1", "0 or more, not -1"),
        ("--questions 03-posteriors", "'03-posteriors'. Did you mean 03-posterior"),
        ("--questions=", "No question is named ''"),
        ("--questions 03-flip --lessons 4", "03-flip, but --lessons leaves out"),
        ("--lessons 1-5 --written 7", "from 0 to 6, not 7"),
        ("--written -1", "from 0 to 9, not -1"),
        ("--lessons 10 --written 1", "from 0 to 0, not 1"),
        ("--questions 06-written-ring --written 0", "from 1 to 2, not 0"),
        ("--minutes 0", "too short: .* at least 4"),
        ("--minutes 30 --written 2", "too short: .* at least 40"),
        ("--minutes 20 --lessons 4", "too long: .* fill only 16"),
    ],
)
def test_bad_options_are_named_and_nothing_is_made(tmp_path, options, error):
    with pytest.raises(SystemExit, match=error):
        cli.main(["quiz", str(tmp_path / "quiz"), *options.split()])
    assert not list(tmp_path.iterdir())


def test_the_right_answer_may_be_zero():
    question = Question("Find 16² in uint8.", 0.0, 0, (Mistake(256.0, 0, "It wraps."),), "It is 0.")
    kind = Kind(4, "04-zero", "Zero", lambda rng: question)
    files = quiz_files(Quiz(draw_variants([kind], 1, 0), minutes=4, seed=0))
    answers = ElementTree.fromstring(files["moodle.xml"]).iter("answer")
    marked = [(answer.findtext("text"), answer.get("fraction")) for answer in answers]
    assert marked == [("0", "100"), ("256", "0"), ("*", "0")]


@pytest.mark.slow
def test_other_processes_draw_the_same_pictures(monkeypatch):
    monkeypatch.setattr("brml_nn.classroom.quiz.variants.cpu_count", lambda: 2)
    monkeypatch.setattr("brml_nn.classroom.quiz.variants.PICTURES_PER_PROCESS", 1)
    illustrated = [kind for kind in KINDS if kind.draw(0).figure]
    for kind, group in zip(illustrated, draw_variants(illustrated, 2, 5), strict=True):
        assert [variant.png for variant in group] == [q.png() for q in kind.variants(2, 5)]


def test_nothing_is_overwritten_even_if_it_appears_meanwhile(tmp_path, monkeypatch):
    def draw_slowly(*arguments):
        (tmp_path / "key.html").write_text("mine")
        return draw_variants(*arguments)

    monkeypatch.setattr(quiz, "draw_variants", draw_slowly)
    for error in (r"File exists.*key\.html", r"already holds key\.html"):
        with pytest.raises(SystemExit, match=error):
            cli.main(["quiz", str(tmp_path), "--lessons", "4", "--variants", "1"])
        assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"key.html": "mine"}


def test_the_pages_print_offline_with_their_formulas(chromium, short_quiz):
    folder, _ = short_quiz
    with driver.offline_page(chromium, width=657) as page:  # A4, less the margins
        for name in ("key.html", "papers.html"):
            page.set_content((folder / name).read_text("utf-8"))
            page.evaluate("MathJax.startup.promise")
            page.emulate_media(media="print")
            assert not re.search(r"\\[(\[a-z]|\$", page.inner_text("body"))
            assert page.locator("mjx-merror").count() == 0
            assert page.evaluate("document.body.scrollWidth <= innerWidth")


def test_printed_papers_number_their_own_pages_and_do_not_smudge(chromium, exam, tmp_path):
    with driver.offline_page(chromium) as page:
        for name in ("key.html", "papers.html"):
            page.set_content((exam / name).read_text("utf-8"))
            page.evaluate("MathJax.startup.promise")
            assert not re.search(r"\\[(\[a-z]|\$", page.inner_text("body"))
            assert page.locator("mjx-merror").count() == 0
        for size in ("A4", "Letter"):
            page.pdf(path=tmp_path / "papers.pdf", format=size)
            *sheets, _ = run("pdftotext", tmp_path / "papers.pdf", "-").split("\f")
            paper = number = 0
            for sheet in sheets:
                number += 1
                if "Time allowed: 188 minutes. Total: 94 marks." in sheet:
                    paper, number = paper + 1, 1
                assert f"Paper {paper}, page {number}\n" in sheet
            assert paper == 2 and number > 9
    # The first page has formulas. Its only outlines should be the answer boxes, of width 1.
    drawing = run("pdftocairo", "-svg", "-l", "1", tmp_path / "papers.pdf", "-")
    assert set(re.findall(r'stroke-width[:="]+([\d.]+)', drawing)) == {"1"}


def test_written_questions_are_essays_whose_schemes_students_do_not_see(exam):
    questions = [q for kind in WRITTEN_KINDS for q in kind.variants(2, SEED)]
    essays = ElementTree.parse(exam / "moodle.xml").findall("question[@type='essay']")
    with ZipFile(exam / "canvas.zip") as archive:
        _, main, settings, *_ = (archive.read(name) for name in archive.namelist())
    items = ElementTree.fromstring(main).findall(".//{*}item")[-len(questions) :]
    papers = (exam / "papers.html").read_text("utf-8") + (exam / "papers.md").read_text("utf-8")
    for question, essay, item in zip(questions, essays, items, strict=True):
        task, scheme = html(question.task), html(question.solution)
        assert task in unstyled(essay.findtext("questiontext/text"))
        assert scheme in essay.findtext("graderinfo/text")
        assert essay.findtext("defaultgrade") == "10" and essay.find("generalfeedback") is None
        assert task in unstyled(item.findtext("{*}presentation/{*}material/{*}mattext"))
        assert scheme in item.findtext("{*}itemfeedback//{*}mattext")
        assert [e.text for e in item.iterfind(".//{*}fieldentry")] == ["essay_question", "10"]
        for step in (step for part in question.parts for step in part.steps):
            assert step not in papers and html(step)[3:-5] not in papers
    settings = ElementTree.fromstring(settings)
    points = [int(e.text) for e in ElementTree.fromstring(main).iterfind(".//{*}points_per_item")]
    assert int(settings.findtext("{*}points_possible")) == sum(points) == 94
    assert settings.findtext("{*}hide_results") == "always"
    assert settings.findtext("{*}show_correct_answers") == "false"


@pytest.mark.parametrize("name", ["papers", "key"])
def test_pandoc_makes_word_files_with_real_equations(short_quiz, exam, tmp_path, name):
    for folder in (short_quiz[0], exam):
        word_file = tmp_path / f"{name}.docx"
        run("pandoc", "--fail-if-warnings", f"{name}.md", "-o", word_file, cwd=folder)
        with ZipFile(word_file) as archive:
            document = ElementTree.fromstring(archive.read("word/document.xml"))
        markdown = (folder / f"{name}.md").read_text("utf-8")
        assert len(document.findall(".//{*}oMath")) == markdown.count("$") / 2
        assert len(document.findall(".//{*}tbl")) == markdown.count("\n| :--")
        assert len(document.findall(".//{*}drawing")) == len(list(folder.glob("pictures/*"))) > 0
        text = "".join(document.itertext())
        assert not re.search(r"[$\\]|&nbsp;", text)
        assert "A grid with a star" not in text, "a picture's description is no caption"
    assert document.find(".//{*}oMath//{*}f") is not None  # a fraction


def test_the_list_names_every_kind_that_can_be_chosen(capsys):
    cli.main(["quiz", "--list"])
    _, *rows = (line.split()[:3] for line in capsys.readouterr().out.splitlines())
    assert [choose([], [name], None, None, 0) for name, _, _ in rows] == [[k] for k in ALL_KINDS]
    assert Counter((marks, minutes) for _, marks, minutes in rows) == {
        ("2", "4"): len(KINDS),
        ("10", "20"): len(WRITTEN_KINDS),
    }
    cli.main(["quiz", "--list", "--lessons", "4"])
    assert {line[:3] for line in capsys.readouterr().out.splitlines()} == {"Nam", "04-"}


@pytest.mark.parametrize("minutes", [4, 20, 43, 60])
def test_a_time_is_filled_evenly_from_the_lessons(minutes):
    choices = [choose([1, 2, 3, 4, 5], [], None, minutes, seed) for seed in range(20)]
    for chosen in choices:
        counts = [sum(kind.lesson == lesson for kind in chosen) for lesson in range(1, 6)]
        assert sum(counts) == len(set(chosen)) == minutes // 4
        assert max(counts) - min(counts) <= 1
    assert len(set(map(tuple, choices))) > 1


def test_named_and_written_questions_count_towards_the_time():
    for seed in range(20):
        chosen = choose([1, 2, 3, 4, 5], ["03-flip", "03-written-limit"], 2, 60, seed)
        assert {"03-flip", "03-written-limit"} <= {kind.name for kind in chosen}
        assert [kind in WRITTEN_KINDS for kind in chosen] == [False] * 5 + [True] * 2
        assert {kind.lesson for kind in chosen} == {1, 2, 3, 4, 5}
    assert {kind.lesson for kind in choose([], ["03-flip"], 1, 32, 0)} == {3}
    assert choose([4], [], 1, None, 0)[:-1] == kinds(4)


@pytest.mark.slow
def test_the_manuals_commands_work_and_its_figures_are_right(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "exams.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    for command in re.findall(r"^(?:\.uv.* )?brml-nn (quiz .*)", manual, re.MULTILINE):
        cli.main([*command.split(), "--variants", "1"])
    summaries = re.findall(r"Questions for each student.*", capsys.readouterr().out)
    assert summaries[0] in manual
    count = sum(len(kinds(lesson)) for lesson in range(1, 6))
    assert f"{count} questions and {4 * count} minutes" in manual
    assert re.findall(r"\| `(\d\d-written.*?)`", manual) == [kind.name for kind in WRITTEN_KINDS]
