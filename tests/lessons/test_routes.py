"""The routes and the plans, held to the times that the lessons themselves state."""

import re

import pytest

from brml_nn._core.bundled_files import DOCS, NOTEBOOKS, ROOT
from brml_nn.classroom.lessons import LESSONS, numbers

TEACHING = (DOCS / "teaching.md").read_text("utf-8")
ROUTES = {
    "Barber's exercise": [0, 1, 2, 3, 4, 5],
    "Nearest neighbours in practice": [0, 1, 2, 3, 4, 5, 10, 12, 13, 14, 15, 16],
    "Are my data IID?": [0, 1, 6, 7, 8, 9],
}


def prose(number):
    source = NOTEBOOKS / "text" / f"{LESSONS[number].stem}.py"
    return source.read_text("utf-8").replace("\n# ", " ")


def minutes(lessons):
    return sum(int(re.search(r"about (\d+) minutes", prose(n), re.I)[1]) for n in lessons)


def rows(page, first):
    """The cells of each row of a table whose first cell matches."""
    found = re.findall(rf"^(?:# )?\| ((?:{first}) \|.*)\|$", page, re.MULTILINE)
    return [[cell.strip(" `") for cell in row.split("|")] for row in found]


@pytest.mark.parametrize(
    "page",
    [NOTEBOOKS / "text/00-start-here.py", DOCS / "teaching.md", ROOT / "README.md"],
    ids=lambda page: page.name,
)
@pytest.mark.parametrize("route", ROUTES)
def test_a_routes_time_is_the_sum_of_its_lessons(page, route):
    ((_, lessons, time, *_),) = rows(page.read_text("utf-8"), re.escape(route))
    assert numbers(lessons) == ROUTES[route]
    assert time == "{} h {} min".format(*divmod(minutes(ROUTES[route]), 60))


@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
def test_a_route_needs_only_its_own_earlier_lessons(route):
    needs = {int(number): cell for number, _, cell in rows(TEACHING, r"\d\d")}
    assert list(needs) == list(LESSONS)
    for place, lesson in enumerate(route):
        assert {int(n) for n in re.findall(r"\d\d", needs[lesson])} <= set(route[:place])
        # Nor may it lean on an equation from a lesson that the reader has not met.
        cited = re.findall(r"(?<![\w)])\((\d+)\.\d+\)", prose(lesson).partition("## Optional")[0])
        assert {int(n) for n in cited} - {0} <= set(route[: place + 1]), lesson


PLANS = {
    "A": ROUTES["Barber's exercise"],
    "B": [*ROUTES["Barber's exercise"], 6, 7],
    "C": ROUTES["Nearest neighbours in practice"],
    "D": ROUTES["Are my data IID?"],
}


@pytest.mark.parametrize("plan", PLANS)
def test_each_week_of_a_plan_has_a_lecture_and_a_lab_with_time_to_practise(plan):
    weeks = [row for row in rows(TEACHING, rf"[A-D, ]*{plan}[A-D, ]*") if len(row) == 6]
    ((_, length, _),) = [row for row in rows(TEACHING, plan) if len(row) == 3]
    assert [int(week) for _, week, *_ in weeks] == list(range(1, int(length) + 1))
    taken = []
    for _, _, before, lecture, lab, stated in weeks:
        assert lecture
        assert int(stated) == minutes(numbers(lab)) <= 120 - 30
        taken += numbers(f"{before},{lab}".strip(","))
    assert taken == PLANS[plan]


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_main_line_cites_an_optional_equation(lesson):
    optional = {
        tag
        for number in LESSONS
        for tag in re.findall(r"\\tag\{(.*?)\}", prose(number).partition("## Optional")[2])
    }
    main_line = prose(lesson).partition("## Optional")[0]
    assert optional.isdisjoint(re.findall(r"\((\d+\.\d+)\)", main_line))


@pytest.mark.parametrize("lesson", LESSONS)
def test_equations_are_numbered_in_order(lesson):
    tags = re.findall(r"\\tag\{(.*?)\}", prose(lesson))
    assert tags == [f"{int(lesson)}.{i + 1}" for i in range(len(tags))]
