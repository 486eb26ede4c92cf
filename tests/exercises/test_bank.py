"""Every kind of question, on 200 draws, against `pencil`."""

import json
import re
from collections import Counter
from functools import cache
from io import BytesIO

import numpy as np
import pencil
import pytest
from PIL import Image

from brml_nn._core.bundled_files import NOTEBOOKS
from brml_nn.exercises import bank
from brml_nn.exercises.checking.question import PERCENTAGE, UNREADABLE, html, readings

DRAWS = 200
PICTURED = [kind for kind in bank.KINDS if kind.draw(0).figure]


def each(kinds):
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.name)


@cache
def draws(kind):
    return [kind.draw(seed) for seed in range(DRAWS)]


def work(kind, question, rounding=lambda x: x):
    return float(getattr(pencil, kind.make.__name__)(pencil.Page(question), rounding))


def three_figures(x):
    return float(f"{x:.3g}")


def three_places(x):
    return round(x, 3) if abs(x) >= 0.01 else three_figures(x)


def test_the_bank_covers_the_course():
    lessons = {int(path.name[:2]) for path in NOTEBOOKS.glob("[0-9]*.ipynb")} - {0}
    assert min(len(bank.kinds(lesson)) for lesson in lessons) >= 2
    assert len({kind.name for kind in bank.KINDS}) == len(bank.KINDS) >= 40
    assert len(PICTURED) >= 8


@pytest.mark.slow
@each(bank.KINDS)
def test_work_from_the_page_gives_the_answer_and_may_be_rounded(kind):
    for question in draws(kind):
        slack = question.tolerance / 3 if question.figure else 0  # a picture is read by eye
        assert work(kind, question) == pytest.approx(question.answer, 1e-6, slack + 1e-9), question
        for rounding in [three_figures, three_places]:
            assert question.judge(f"{work(kind, question, rounding):.10g}"), question


@pytest.mark.slow
@each(bank.KINDS)
def test_no_answer_can_be_taken_for_another(kind):
    for question in draws(kind):
        answer, tolerance = question.answer, question.tolerance
        assert question.mistakes
        for mistake in question.mistakes:
            assert abs(mistake.value - answer) > 2 * tolerance + mistake.tolerance
            assert question.judge(repr(mistake.value)).message == mistake.words
        assert question.judge(repr(answer - 0.99 * tolerance))
        assert not question.judge(repr(answer + 1.01 * tolerance + 1e-6))
        stated = re.findall(r"\*\*(.*?)\*\*", question.solution)[-1]
        if question.options:
            assert stated.lower().rstrip(".") == question.options[int(answer)].lower()
            assert len(question.mistakes) == len(question.options) - 1
        else:
            assert question.judge(stated), question
            assert abs(answer) > 3 * tolerance


@pytest.mark.slow
@each(bank.KINDS)
def test_a_neighbours_answer_is_seldom_right(kind):
    """Nor is the best guess much better than any other."""
    answers = np.array([question.answer for question in draws(kind)])
    tolerances = np.array([question.tolerance for question in draws(kind)])
    copied = np.abs(answers[:, None] - answers) <= tolerances
    assert copied.mean() < 0.27
    assert copied.mean(axis=1).max() < 0.35
    different = Counter((q.task, q.alt) for q in kind.variants(30, seed=0))
    assert len(different) == 30


@each(bank.KINDS)
def test_the_words_are_whole(kind):
    for question in [kind.draw(seed) for seed in range(5)]:
        words = [question.alt, *question.options, *(m.words for m in question.mistakes)]
        assert not re.search(r"[$*`\\]{2}|[$`\\\n]", " ".join(words)), "these are plain text"
        for text in [html(question.task), html(question.solution), *words]:
            prose = re.sub(r"<code.*?</code>|\\\(.*?\\\)", "", text, flags=re.DOTALL)
            assert not re.search(r"np\.|\bnan\b|\binf\b|\de[-+]\d|[{}$]|\*\*|−0\.0+\b", prose)
        for code in re.findall(r"`+[^`]+`+|\$[^$]+\$", question.task + question.solution):
            assert code.isascii()
        json.dumps(question.data(), allow_nan=False)


@each(bank.KINDS)
def test_a_seed_fixes_the_question(kind):
    assert kind.draw(7).data() == kind.draw(7).data()


@pytest.mark.slow
@each(PICTURED)
def test_a_picture_is_grey_and_uncut(kind):
    image = np.array(Image.open(BytesIO(kind.draw(0).png())).convert("RGB"), dtype=int)
    assert not np.ptp(image, axis=2).any()
    assert image.min() < 40
    assert min(edge.min() for edge in (image[0], image[-1], image[:, 0], image[:, -1])) > 240
    for question in kind.variants(5, seed=1):  # the margins are fixed, and the labels vary
        picture = question.figure()
        drawn = picture.get_tightbbox()
        assert min(drawn.min) > 0 and all(drawn.max < picture.get_size_inches())


@each(PICTURED)
def test_a_description_gives_the_data_and_not_the_answer(kind):
    for question in [kind.draw(seed) for seed in range(20)]:
        assert len(re.findall(pencil.NUMBER, question.alt)) >= 3
        assert not any(option.lower() in question.alt.lower() for option in question.options)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *[(text, 0.6) for text in ["0.6", "0,6", ",6", "3/5", " 3 / 5 ", "60%", "60 %", "6e-1"]],
        ("0,600", 0.6),
        ("1,5/2,5", 0.6),
        ("−0,6", -0.6),
        ("1,234,567", 1234567),
        ("-1,234.5", -1234.5),
    ],
)
def test_ways_to_type_a_number(typed, value):
    assert readings(typed) == [pytest.approx(value)]


@pytest.mark.parametrize("typed", ["", "six", "1/0", "1/2/3", "nan", "inf", "2*0.3", "exit()", "%"])
def test_anything_else_is_asked_for_again(typed):
    assert bank.kinds(3)[0].draw(0).judge(typed).message == UNREADABLE


def test_a_percentage_without_its_sign_is_named():
    question = bank.kinds(3)[0].draw(0)
    assert question.judge(f"{100 * question.answer:.1f}").message == PERCENTAGE


def test_a_ks_statistic_without_its_absolute_value_is_named():
    by_hand = bank.kinds(7)[0]
    curves_on_top = set()
    for question in [by_hand.draw(seed) for seed in range(40)]:
        page = pencil.Page(question)
        edges = [abs(i - j) for i, j in zip(page.all("Row"), page.all("Nearest"), strict=True)]
        n = len(edges)
        signed = np.array([pencil.cdf(edges, d) - pencil.cdf(pencil.gaps(n), d) for d in range(n)])
        curves_on_top.add("F" if signed.max() > -signed.min() else "B")
        for slip in [signed.max(), (-signed).max(), -np.abs(signed).max()]:
            feedback = question.judge(f"{slip:.3f}")
            assert feedback.passed or "absolute value" in feedback.message
    assert curves_on_top == {"F", "B"}
