"""Whose a file is, from its path alone."""

from pathlib import PurePath

import pytest

from brml_nn.classroom.coursework.course_template.marking.platforms import (
    OLD_SETTINGS,
    possible_senders,
)

WHEN = "attempt_2030-01-31-15-00-00"
CLASS = ["all_work.zip/ann_a", "all_work.zip/bo_b", "all_work.zip/cy_c"]


@pytest.mark.parametrize(
    ("style", "paths", "students"),
    [
        ("plain", ["student-001_work"], ["student-001"]),
        ("plain", ["student-001_hw.zip/work"], ["student-001"]),
        ("plain", ["all.zip/s1_hw.zip/s1_work"], ["s1"]),
        ("plain", ["all.zip/work"], []),
        ("plain", ["all.zip/E\u0301le\u0300ve 1_work"], ["Élève-1"]),
        ("plain", ["week_3.zip/week_3/s2_work"], ["week", "s2"]),
        ("plain", ["all.zip/week_3/s1_a", "all.zip/week_3/s2_a", "all.zip/week_3/s3_a"], ["s1"]),
        ("plain", ["s1_hw.zip/my_work"], ["s1", "my"]),
        ("plain", ["s1_hw.zip/my_work", "s1_hw.zip/old_work"], ["s1", "my"]),
        ("plain", ["all_work.zip/di_hw/my_a", "all_work.zip/di_hw/old_a", *CLASS], ["di", "my"]),
        ("plain", ["all_work.zip/late_ones/di_a", *CLASS], ["late", "di"]),
        ("plain", CLASS[:2], ["ann"]),
        ("plain", ["all_work.zip/s1_hw.zip/my_a", "all_work.zip/s2_hw.zip/my_a"], ["s1", "my"]),
        ("plain", [f"s1_hw.zip/v{n}/my_work" for n in range(3)], ["s1", "my"]),
        (r"(?P<student_id>s\d+)_", ["all_work.zip/week_3/s1_hw.zip/my_work"], ["s1"]),
    ],
)
def test_whose_the_first_file_may_be(style, paths, students):
    paths = [PurePath(f"{path}.ipynb") for path in paths]
    for setting in ["auto", "plain"] if style == "plain" else [style]:
        assert [sender.id for sender in possible_senders(paths, setting)[paths[0]]] == students


@pytest.mark.parametrize(
    ("platform", "students"),
    [
        ("canvas", {"student001_LATE_123_456_my_1_2_work-1": "123", "team_a_77_901_hw": "77"}),
        ("canvas", {"anon_aB3xZ_901_a": "anon_aB3xZ", "LATE_anon_12345_902_a": "anon_12345"}),
        ("canvas", {"łi_12_34_hw.zip/work": "12", "group1_13_35_a": "13"}),
        ("moodle", {"Élève, 001_123_assignsubmission_file/a_1_2_b": "Élève-001_123"}),
        ("moodle", {"A B_1_assignsubmission_file_/a": "A-B_1"}),
        ("moodle", {"A B_1_assignsubmission_file_hw1_final": "A-B_1"}),
        ("blackboard", {f"Task 1_s001_{WHEN}_my_work": "s001"}),
        ("blackboard", {f"H_1_jo_li_{WHEN}_a": "jo_li", f"H_1_al_li_{WHEN}_a": "al_li"}),
        ("brightspace", {"397063-2557369 - Ann Ash - Sep 24, 2030 926 PM/hw1_final": "397063"}),
        ("brightspace", {"39-25 - Jo-Ann Li - 24 septembre 2030 1426 - hw1_a - b": "39"}),
        ("plain", {"ann_2030_10_hw": "ann", "bo_2030_10_hw": "bo"}),
        ("plain", {"ann_1_2_hw": "ann", "bo_hw": "bo", "cy_hw": "cy"}),
    ],
)
def test_the_platform_is_recognised(platform, students):
    paths = [PurePath("ml_hw1.zip", f"{name}.ipynb") for name in students]
    if platform == "plain":
        paths = [PurePath(path.name) for path in paths]
    released = [pattern for pattern, name in OLD_SETTINGS.items() if name in ("auto", platform)]
    for setting in ["auto", platform, *released]:
        found = [(s.platform, s.id) for (s,) in possible_senders(paths, setting).values()]
        assert found == [(platform, student) for student in students.values()]


def test_a_receipt_says_where_the_username_starts(tmp_path):
    receipt = tmp_path / f"HW_1_s_001_{WHEN}.txt"
    receipt.write_text("Name: Ann (Annie) Ash (s_001)\nAssignment: HW_1\n", "utf-8")
    paths = [PurePath(f"HW_1_s_00{n}_{WHEN}_a.ipynb") for n in (1, 2)]
    found = [(s.id, s.title) for (s,) in possible_senders(paths, "auto", [receipt]).values()]
    assert found == [("s_001", "HW_1"), ("s_002", "HW_1")]


def test_brightspace_times_are_in_order():
    times = ["Sep 9, 2030 1205 AM", "Sep 9, 2030 926 AM", "Sep 9, 2030 1205 PM"]
    times += ["Sep 9, 2030 105 PM", "9 September, 2030 1426", "Oct 1, 2030 100 AM"]
    paths = [PurePath(f"1-2 - Ann Ash - {time}/a.ipynb") for time in times]
    serials = [sender.serial for (sender,) in possible_senders(paths, "auto").values()]
    assert serials == sorted(set(serials))
    assert serials[3] == 2030_09_09_13_05
