import csv
import re
from datetime import datetime
from io import StringIO
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart
from pandas.testing import assert_frame_equal

import brml_nn as nn
from brml_nn.tables import PENGUINS

CLEAN = "name,size,count\né b,1.5,1200\nNA,-0.25,\nc,3.125,7\n"
TABLE = pd.DataFrame(
    {"name": ["é b", "NA", "c"], "size": [1.5, -0.25, 3.125], "count": [1200, np.nan, 7]}
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (file := tmp_path / "mes données.csv").write_bytes(text.encode(saved_as))
        return nn.read_table(file, **options)

    return read


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas and thousands": GERMAN.replace("1200", "1.200"),
    "spaces in thousands": GERMAN.replace("1200", "1\u202f200"),
    "quoted thousands": CLEAN.replace("1200", '"1,200"'),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR, a title and blank rows": ("My survey\n" + CLEAN).replace("\n", "\r\r"),
    "several trailing separators": CLEAN.replace("1200", "1200,,,"),
    "a space before a quoted cell": CLEAN.replace("é b", ' "é b"'),
    "blank rows": "\n" + CLEAN.replace("\n", "\n  \n,,\n"),
    "title": "My survey\n\n" + CLEAN,
    "padded title": "My survey;;\n;;\n" + GERMAN,
    "title with commas": "Survey, 2026, draft\n" + GERMAN,
    "separator line": "sep=;\n" + GERMAN,
    "trailing separators on the last row": CLEAN.replace(",7", ",7,,,"),
    "trailing separators on the header": CLEAN.replace("count", "count,,"),
    "trailing separators on the header and the last row": CLEAN.replace("count", "count,").replace(
        ",7", ",7,,,"
    ),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace("count,", "count"),
    "spaces round cells": CLEAN.replace(",", " , "),
    "true minus and NA": CLEAN.replace("-0.25,", "−2.5E-1,N/A"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_file_as_people_save_it_gives_the_clean_table(read, text):
    assert_frame_equal(read(text), TABLE)


def test_the_sample_file_agrees_with_pandas():
    assert_frame_equal(nn.read_table(PENGUINS), pd.read_csv(PENGUINS))


def test_a_title_of_several_cells_is_reported(read):
    with pytest.warns(UserWarning, match="Line 1 was skipped"):
        assert_frame_equal(read("Exported by,the lab\n" + CLEAN), TABLE)


@pytest.mark.parametrize(
    ("text", "cause", "option", "expected"),
    [
        ("a;b\n1,250;1\n2,500;2\n", "1,250 on line 2.*1250 or 1.25", {"decimal": ","}, [1.25, 2.5]),
        ("a;b\n1.250;1\n2.500;2\n", "1.250 on line 2", {"decimal": "."}, [1.25, 2.5]),
        ("1.5,x\n2.5,y\n", "line 1 looks like the rows", {"header": False}, [1.5, 2.5]),
        ("0,1\n1,0\n1,1\n", "line 1 looks like the rows", {"header": False}, [0, 1, 1]),
        ("w;day\n1,250;24.12\n2,500;25.12\n", "1,250 on line 2", {"decimal": "."}, [1250, 2500]),
        ("2019,2020\n1,2\n3,4\n", "line 1 looks like the rows", {"header": True}, [1, 3]),
        (
            'a,b\n"1,3",u\n"2,10",v\n',
            "1,3 on line 2.*text or 1.3",
            {"decimal": "."},
            ["1,3", "2,10"],
        ),
        ('a,b\n"1,3",u\n"2,10",v\n', "1,3 on line 2.*text or 1.3", {"decimal": ","}, [1.3, 2.1]),
        ("a\tb\n1.250\t1\n950\t2\n", "1.25 or 1250", {"decimal": ","}, [1250, 950]),
        (
            "a;b\n1,5;2.5\n2,25;3.5\n",
            "1,5 on line 2",
            {"decimal": ",", "missing": [2.5, 3.5]},
            [1.5, 2.25],
        ),
        ("name,\nann,x\nbob,y\n", "title or the column names", {"skip_lines": []}, ["ann", "bob"]),
        ("Pets,\nname,x\nbob,y\n", r"skip_lines=\[1\] if", {"skip_lines": [1]}, ["bob"]),
        ("a,b\n1,2\nSource\n3,4\n", r"skip_lines=\[3\]", {"skip_lines": [3]}, [1, 3]),
        ("a,b\n1,2\na,b\n3,4\n", r"repeats.*skip_lines=\[3\]", {"skip_lines": [3]}, [1, 3]),
        ("t,y\n140,2.5,u\n141,3.5,v\n", "one name short", {"header": True}, [2.5, 3.5]),
        ("y,u\nn,v\ny,v\nn,u\n", "line 1 looks like the rows", {"header": False}, list("ynyn")),
        ("a b\n1 2.5\n3 4.5\n", "separated by spaces", {"sep": " "}, [1, 3]),
        ("a\n1,5\n2,5\n3,5\n", "line 2 has 2 cells.*pass sep", {"sep": ";"}, [1.5, 2.5, 3.5]),
    ],
)
def test_an_ambiguous_file_asks_and_an_option_answers(read, text, cause, option, expected):
    with pytest.raises(ValueError, match=cause):
        read(text)
    assert list(read(text, **option).iloc[:, 0]) == expected


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(read, encoding):
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read(CLEAN, encoding)
    assert_frame_equal(read(CLEAN, encoding, encoding=encoding), TABLE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\n", "empty"),
        ("a,b\n", "no row of data"),
        (CLEAN + "d,1,2,3\n", "line 5 has 4 cells"),
        (CLEAN + "Source: the lab\n", "line 5 has 1 cells"),
        ("a,b\n1.5,2,u\n2.5,4,v\n3.5,6,u\n", "line 2 has 3 cells but the table has 2"),
        ("a,b\n1,5,u\n1,4,v\n3,6,u\n", "line 2 has 3 cells but the table has 2"),
        ("?,3.5,1\n4.9,3,2\n4.7,?,3\n", "line 1 looks like the rows"),
        (CLEAN + CLEAN, "line 5 repeats the header"),
        (CLEAN.replace("NA", '"NA'), "line 3 has a quotation mark"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(read, text, cause):
    with pytest.raises(ValueError, match=f"mes données.csv: .*{cause}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (CLEAN.replace("1.5", "#DIV/0!"), "'#DIV/0!' on line 2"),
        ("a,b\n(1.5),u\n(2.5),v\n", r"'\(1.5\)' on line 2"),
        (CLEAN.replace("5,", "5 mm,"), "'1.5 mm' on line 2"),
        (CLEAN.replace("1.5", '"1,5"').replace(",7", ",7.5"), "'1,5' on line 2"),
        ("t,y,\n140,23.7,u\n141,23.5,v\n", "last column has no name.*from R"),
        ("t,y,\n140,23.7,u,\n141,23.5,v,\n", "last column has no name.*from R"),
        (CLEAN + "Total,4.375,1207\nd,1,2\n", "Line 5 says 'Total'"),
    ],
)
def test_what_is_probably_not_data_is_kept_with_a_warning(read, text, doubt):
    with pytest.warns(UserWarning, match=doubt):
        assert len(read(text)) == text.count("\n") - 1


def test_no_row_or_column_is_lost(read):
    table = read(',a,a,empty,\n0,,,,\n1,"x\ny",b,,9\n2,#3,TRUE,,\n')
    assert list(table.columns) == ["column 1", "a", "a (3)", "empty", "column 5"]
    assert table["empty"].dtype == float
    assert list(table["a"][1:]) == ["x\ny", "#3"]
    assert list(read("a\n1 200\n2\n")["a"]) == [1200, 2]
    assert read(",a\n0,5\n1,6\n").shape == (2, 2)
    assert read("name,,\nann,1,2\nbob,3,4\ncy,5,6\n", skip_lines=[]).shape == (3, 3)
    with pytest.warns(UserWarning, match="on line 3 join several lines"):
        read('x,y,note\n1,2,abc\n3,4,"\n5,6,"\n7,8,z\n')


def test_large_whole_numbers_and_truth_values_keep_their_type(read):
    table = read(f"t,ok\n{2**62 + 1},TRUE\n{2**62 + 2},false\n")
    assert table.to_dict("list") == {"t": [2**62 + 1, 2**62 + 2], "ok": [True, False]}


@pytest.mark.parametrize("gap", ["?", ".", "#N/A", "-", "n.a.", " NULL ", "\\N"])
def test_a_mark_among_numbers_is_missing_and_among_words_a_word(read, gap):
    table = read(f"a,b,y\n1,5,u\n2,{gap},{gap}\n4,7,u\n")
    expected = {"a": [1, 2, 4], "b": [5, np.nan, 7], "y": ["u", gap.strip(), "u"]}
    assert_frame_equal(table, pd.DataFrame(expected))


def test_missing_names_other_codes(read):
    text = "a;b;y\n-999,0;0;0\n2,5;lost;1\n0;-999;0\n1;3;1\n7;4;0\n"
    everywhere = {"a": [np.nan, 2.5, 0, 1, 7], "b": [0, np.nan, np.nan, 3, 4], "y": [0, 1, 0, 1, 0]}
    assert_frame_equal(read(text, missing=[-999, "lost"]), pd.DataFrame(everywhere))
    by_column = read(text, missing={"a": 0, "b": "lost"})
    assert by_column.isna().sum().to_dict() == {"a": 1, "b": 1, "y": 0}
    assert list(read("y\nu\nlost\nv\n", missing="lost")["y"].isna()) == [False, True, False]
    with pytest.warns(UserWarning, match="'lost' on line 3.*missing="):
        read(text)
    with pytest.raises(ValueError, match="missing names 'c'"):
        read(text, missing={"c": 0})
    with pytest.raises(ValueError, match="words or numbers"):
        read(text, missing=[[0]])


def column(read, cells):
    return read("row,y\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells)))["y"]


SECTIONS = [f"{chapter}.{section}" for chapter in (1, 2, 3) for section in range(1, 13)]


@pytest.mark.parametrize(
    "codes",
    [["1.1", "1.10"], ["01", "1", "2"] * 9, SECTIONS * 3, ["1"] * 1500 + ["01"] * 1500],
    ids=["two", "padded", "sections", "sorted"],
)
def test_codes_that_are_one_number_are_kept_apart(read, codes):
    with pytest.warns(UserWarning, match="'y' was read as text, to keep .* apart"):
        assert list(column(read, codes)) == codes


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "1.0", "1.00", "2"] * 9,
        ["1.1", "1.10", "2.35", "0.7", "3"],
        ["1.1", "1.2", "1.3", "1.4"] * 9 + ["1.10"],
        [f"{x / 10:.{digits}f}" for x in range(10, 40) for digits in (1, 2)] * 4,
        ["01", "02", "10"] * 9,
        [repr(x) for x in [1.2e-19, 0.1 + 0.2, 5.5]] + ["0.00000000000000000012", "8", "9"],
    ],
)
def test_a_measurement_is_numeric_and_exact_however_it_is_padded(read, cells):
    assert list(column(read, cells)) == list(map(float, cells))


@pytest.mark.slow
def test_lines_longer_than_the_part_that_is_looked_at(read):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 8000))).add_prefix("gene ")
    assert_frame_equal(read(wide.to_csv(sep=";", index=False)), wide, check_exact=True)


@pytest.mark.parametrize("header", ["", "a b y\n", '"a" "b" "y"\n'])
def test_spaces_as_separators_get_a_hint_despite_missing_values(read, header):
    text = header + "39.1 18.7 a\nNA NA a\n40.3  18.0 b\n"
    with pytest.raises(ValueError, match='pass sep=" "'):
        read(text)
    table = read(text, sep=" ", header=bool(header))
    np.testing.assert_array_equal(table.iloc[:, :2], [[39.1, 18.7], [np.nan] * 2, [40.3, 18]])


@pytest.mark.parametrize("encoding", ["utf-8", "UTF8", "utf-16-le"])
def test_a_byte_order_mark_is_never_part_of_a_name(read, encoding):
    assert_frame_equal(read("\ufeff" + CLEAN, encoding, encoding=encoding), TABLE)


def test_the_row_names_of_r_become_the_index(read):
    text = '"t","y"\n"140",23.7,"u"\n"141",NA,"v"\n"150",23.5,"u"\n'
    table = pd.DataFrame({"t": [23.7, np.nan, 23.5], "y": list("uvu")}, index=[140, 141, 150])
    assert_frame_equal(read(text), table)
    assert_frame_equal(read(text.replace(",", " "), sep=" "), table)
    assert_frame_equal(read(text.replace('"', ""), header=True), table)
    words = read('"a","b"\n"ann","x","u"\n"bob","y","v"\n')
    assert words.to_dict("index") == {"ann": {"a": "x", "b": "u"}, "bob": {"a": "y", "b": "v"}}


LONG = "a,b,y\n" + "".join(f'{i},{i}.5,"u, v"\n' for i in range(1200))


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("1,2", "line 1202 has 2 cells"),
        ("1,2,u,4", "line 1202 has 4 cells"),
        ('1,"2,u"', "line 1202 has 2 cells"),
        ("1,2\n1,2,u,4", "line 1202 has 2 cells"),
        ("a,b,y", "line 1202 repeats the header"),
        ('1,2,"u', "line 1202 has a quotation mark"),
        ("1\0002,2,u", "not text"),
    ],
)
def test_a_fault_far_down_is_refused_too(read, last, cause):
    with pytest.raises(ValueError, match=cause):
        read(LONG + last)


def test_what_first_appears_far_down_is_read_as_at_the_top(read):
    table = read(LONG + '\n,,\n"1,200",?,NA\n')
    assert list(table["a"]) == list(range(1201))
    assert np.isnan(table["b"][1200]) and table["y"][1200] == "NA"
    with pytest.warns(UserWarning, match="'b' looks numeric.*'oops' on line 1203"):
        read(LONG + "\n1,oops,u\n")
    counts = "n;w\n" + "".join(f"{i % 999};{i},5\n" for i in range(1200))
    assert read(counts + "1.250;2\n")["n"].iloc[-1] == 1250
    with pytest.raises(ValueError, match=r"1\.250 on line 1202"):
        read(counts.replace(",5", "") + "1.250;2\n")


def test_a_workbook_as_people_have_them(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "survey.XLSX"
    book.active.title = "Notes"
    book.active.append(["Collected in 2024"])
    data = book.create_sheet("Data")
    for row in [
        ["My survey"],
        [],
        [None, "day", "at", "size", "count", "ok", "name"],
        [None, datetime(2024, 2, 1), datetime(2024, 2, 1), 1.234, 7, True, "NA"],
        [None, datetime(2024, 2, 2), datetime(2024, 2, 1, 9, 30), "#N/A", "8", False, "a, b"],
    ]:
        data.append(row)
    data.merge_cells("A1:G1")
    book.save(file)
    expected = {
        "day": ["2024-02-01", "2024-02-02"],
        "at": ["2024-02-01 00:00:00", "2024-02-01 09:30:00"],
        "size": [1.234, np.nan],
        "count": [7, 8],
        "ok": [True, False],
        "name": ["NA", "a, b"],
    }
    for sheet in (1, "Data"):
        assert_frame_equal(nn.read_table(file, sheet=sheet), pd.DataFrame(expected))
    with pytest.warns(UserWarning, match="'Notes'.*'Data'"), pytest.raises(ValueError):
        nn.read_table(file)
    with pytest.raises(ValueError, match=r"no sheet 2.*'Notes', 'Data'"):
        nn.read_table(file, sheet=2)
    file.write_text(CLEAN, encoding="utf-8")
    with pytest.raises(ValueError, match="not an Excel workbook"):
        nn.read_table(file)


def test_one_formula_with_no_saved_result_is_not_lost_in_silence(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "doses.xlsx"
    book.active.title = "Typed"
    for sheet, dose in [(book.active, None), (book.create_sheet("Worked out"), "=B2+1")]:
        for row in [["name", "dose"], ["a", 2], ["b", dose], ["c", 4]]:
            sheet.append(row)
    book.move_sheet("Worked out", -1)
    book.save(file)
    expected = pd.DataFrame({"name": list("abc"), "dose": [2, np.nan, 4]})
    assert_frame_equal(nn.read_table(file, sheet="Typed"), expected)
    with pytest.warns(UserWarning, match="no saved result.*: 1, first in cell B3"):
        assert_frame_equal(nn.read_table(file, sheet="Worked out"), expected)


@pytest.mark.parametrize(
    ("cell", "dose"),
    [
        ('<c r="B3"><f>B2+1</f><v>3</v></c>', 3),
        ('<c r="B3" t="str"><f>""</f><v></v></c>', np.nan),
    ],
    ids=["a number", "empty text"],
)
def test_a_formula_is_read_as_its_saved_result(cell, dose, tmp_path):
    book, unsaved, file = openpyxl.Workbook(), tmp_path / "unsaved.xlsx", tmp_path / "saved.xlsx"
    for row in [["name", "dose"], ["a", 2], ["b", "=B2+1"], ["c", 4]]:
        book.active.append(row)
    book.save(unsaved)
    with ZipFile(unsaved) as before, ZipFile(file, "w") as after:
        for name in before.namelist():
            after.writestr(name, re.sub('<c r="B3".*?</c>', cell, before.read(name).decode()))
    expected = pd.DataFrame({"name": list("abc"), "dose": [2, dose, 4]})
    assert_frame_equal(nn.read_table(file), expected)


ROWS = [f"P{i},{20 + i},{i % 7}.5,{'uv'[i % 2]}\n" for i in range(30)]
NAMES, BODY = "id,age,dose,y\n", "".join(ROWS)
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{i}""}}"' for i in range(4)) + "\n"
DOUBTFUL = {
    "survey": ('id,How old are you?,"How much,\nin all?",Well?\n' + IMPORT_IDS, "", [2, 3]),
    "totals": ("", "Total,1035,100,\n", [32]),
    "totals with no word": ("", ",1035,100,\n", [32]),
    "totals in German": ("", "Summe,1035,100,\n", [32]),
    "units": (",years,mg,\n", "", [2]),
    "one unit": (",,mg,\n", "", [2]),
    "a total that does not add up": ("", "Total,900,90,\n", [32]),
    "a word among the numbers": ("", ",Mean:,3.33,\n", [32]),
    "summaries and a note": ("", "\nMean,34.5,3.3,\nSD,8.8,2,\nSource: the lab,,,\n", [33, 34, 35]),
    "both ends": (",years,mg,\n", "Mean,34.5,3.3,\n", [2, 33]),
}


@pytest.fixture(params=["commas", "semicolons", "workbook"])
def read_saved(request, read, tmp_path):
    """Reads a comma-separated text, after saving it in one of three ways."""

    def typed(cell):
        return float(cell) if cell.replace(".", "").isdigit() else cell or None

    def read_saved(text, **options):
        if request.param == "semicolons":
            text = text.replace(",", ";").replace(".", ",")
        if request.param != "workbook":
            return read(text, **options)
        book = openpyxl.Workbook()
        for row in csv.reader(text.splitlines(keepends=True)):
            book.active.append(list(map(typed, row)))
        book.save(tmp_path / "a.xlsx")
        return nn.read_table(tmp_path / "a.xlsx", **options)

    return read_saved


@pytest.mark.filterwarnings("ignore:Column", "ignore:Line .* says")
@pytest.mark.parametrize(("top", "foot", "lines"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_lines_in_doubt_are_asked_about_and_both_answers_work(read, read_saved, top, foot, lines):
    text = NAMES + top + BODY + foot
    with pytest.raises(ValueError, match=re.escape(f"skip_lines={lines} to leave them out")):
        read_saved(text)
    assert_frame_equal(read_saved(text, skip_lines=lines), read(NAMES + BODY))
    assert len(read_saved(text, skip_lines=[])) == len(ROWS) + len(lines)


def test_skipping_one_line_does_not_hide_a_doubt_about_another(read):
    with pytest.warns(UserWarning, match="Line 32 is not in skip_lines.*Draft"):
        assert len(read(NAMES + BODY + "Draft,,,\nSource\n", skip_lines=[33])) == 31


def test_of_two_headings_the_one_that_groups_the_columns_is_offered_for_skipping(read):
    text = "Who,,What,\n" + NAMES + BODY
    with pytest.raises(ValueError, match=r"skip_lines=\[1\]"):
        read(text)
    assert_frame_equal(read(text, skip_lines=[1]), read(NAMES + BODY))


@pytest.mark.parametrize("title", ["Sales\n", "Sales,,\n", "Sales,draft\n"])
def test_a_title_above_numbers_is_never_taken_for_the_names(read, title):
    text = title + "2019,2020,2021\n1.5,2,3\n4.5,5,6\n7.5,8,9\n"
    with pytest.raises(ValueError, match=r"skip_lines=\[1\]"):
        read(text)
    assert list(read(text, skip_lines=[1], header=True)["2019"]) == [1.5, 4.5, 7.5]


def test_the_questions_of_a_survey_in_words_are_noticed(read):
    answers = "yes,often\nno,never\nyes,never\n" * 5
    with pytest.raises(ValueError, match="Line 2 looks like a further heading: Do you"):
        read("Q1,Q2\nDo you smoke?,How often?\n" + answers)


def test_a_mistyped_path_gets_one_short_error(tmp_path):
    (tmp_path / "penguins.csv").write_text(CLEAN, encoding="utf-8")
    for path, cause in [
        (tmp_path / "pengiuns.csv", "Did you mean 'penguins.csv'"),
        (tmp_path / "x.xlsx", "no file 'x.xlsx' in the folder"),
        (tmp_path / "data" / "x.csv", "no folder"),
        (tmp_path, "is a folder"),
    ]:
        with pytest.raises(FileNotFoundError, match=cause) as raised:
            nn.read_table(path)
        assert raised.value.__context__ is None
        assert len(raised.traceback) == 2  # the caller, and read_table


@pytest.mark.parametrize("lines", [3, "3", [0], [1.5]])
def test_skip_lines_must_be_line_numbers(read, lines):
    with pytest.raises(ValueError, match="skip_lines must list"):
        read(CLEAN, skip_lines=lines)


def test_a_blank_row_costs_a_long_whole_number_no_digits(read):
    assert list(read(f"t,y\n{2**62 + 1},u\n,\n{2**62 + 2},v\n\n")["t"]) == [2**62 + 1, 2**62 + 2]


def test_skip_lines_may_name_lines_beyond_the_end(read):
    assert_frame_equal(read(CLEAN, skip_lines=range(4, 100)), TABLE[:2])


def test_a_blank_row_changes_no_column_s_type(read):
    text = "whole,decimal\n" + "".join(f"{i},{i}.0\n" for i in range(20))
    assert_frame_equal(read(text + ",\n\n"), pd.read_csv(StringIO(text)))


@pytest.mark.slow
@pytest.mark.parametrize(("row", "cells"), [("1,2,3", 3), ("1", 1)])
def test_a_row_of_the_wrong_length_is_refused_where_pandas_starts_a_new_chunk(read, row, cells):
    with pytest.raises(ValueError, match=f"line {2**18 + 2} has {cells} cells"):
        read("a,b\n" + "1,2\n" * 2**18 + row + "\n1,2\n")


@pytest.mark.filterwarnings("ignore:Column")
@pytest.mark.parametrize(
    "row",
    [
        "Q,not done,not done,u",
        "Q,NA,NA,w",
        "Total Recall,30,1.5,u",
        "Q,1035,2.5,u",
        "SD,30,1.5,u",
        "Q,9,,",
        ",,,u",
    ],
)
def test_an_odd_row_of_data_is_kept_at_either_end(read, row):
    assert len(read(f"{NAMES}{row}\n{BODY}")) == len(read(f"{NAMES}{BODY}{row}\n")) == 31


@pytest.mark.parametrize("stray", ["#DIV/0!", "not done", "<0,5"])
@pytest.mark.parametrize("cells", [["1,5", "−2,25", "1.200,5"], ["1.5", "-2.25", "1,200.5"]])
def test_the_numbers_beside_a_stray_cell_can_be_recovered(read, stray, cells):
    text = "x;y\n" + "".join(f"{cell};u\n" for cell in [*cells, stray, "NA", *cells])
    with pytest.warns(UserWarning, match=f"'{stray}' on line 5"):
        x = read(text)["x"]
    numbers = [1.5, -2.25, 1200.5]
    expected = [*numbers, np.nan, np.nan, *numbers]
    np.testing.assert_array_equal(pd.to_numeric(x, errors="coerce"), expected)
    assert x[3] == stray


def test_a_few_words_that_start_with_numbers_are_a_category(read):
    assert list(column(read, ["1st", "2nd", "3rd"] * 4)) == ["1st", "2nd", "3rd"] * 4


def test_lists_of_answers_stay_text_where_the_file_shows_what_they_are(read):
    assert list(read('q,x\n"1,3",0.5\n"2,10",1.5\n4,2\n')["q"]) == ["1,3", "2,10", "4"]
    assert list(read('q,x\n"1,3",0.5\nother,1.5\n4,2\n')["q"]) == ["1,3", "other", "4"]
    assert list(read("q;x\n1,3;0,5\n1,2,4;1,5\n4;2\n")["q"]) == ["1,3", "1,2,4", "4"]
    assert list(read('q,x\n"1,3","0,5"\n"2,1","1,5"\n4,2\n')["q"]) == [1.3, 2.1, 4]


@pytest.mark.parametrize("text", [CLEAN, GERMAN, CLEAN.replace("é b", '"é b"')])
def test_lines_that_are_quoted_whole_are_refused_with_the_cause(read, text):
    quoted = "".join('"' + line.replace('"', '""') + '"\n' for line in text.splitlines())
    with pytest.raises(ValueError, match=r"each line is one cell.*Text to Columns"):
        read(quoted)
    assert read(quoted, sep=",").iloc[:, 0].tolist() == text.splitlines()[1:]


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in [["y", "x"], ["u", 1], [None, 2], [None, 3], ["v", 4], [None, 5], [None, 6]]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.active.merge_cells("A5:A6")
    return book


MERGED = pd.DataFrame({"y": [*"uuuvv", np.nan], "x": range(1, 7)})
REWRITTEN = {
    "as it is": {},
    "an empty fill": {b"<fill><patternFill /></fill>": b"<fill/>"},
    "strict": {
        b"schemas.openxmlformats.org/spreadsheetml/2006": b"purl.oclc.org/ooxml/spreadsheetml",
        b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
    },
}


@pytest.mark.parametrize("changes", REWRITTEN.values(), ids=REWRITTEN)
def test_a_merged_cell_fills_its_rows_whichever_program_saved_it(book, tmp_path, changes):
    book.create_chartsheet("Chart", 0).add_chart(BarChart())
    book.save(tmp_path / "a.xlsx")
    with ZipFile(tmp_path / "a.xlsx") as before, ZipFile(tmp_path / "b.xlsx", "w") as after:
        for name in before.namelist():
            part = before.read(name)
            for old, new in changes.items():
                part = part.replace(old, new)
            after.writestr(name, part)
    assert_frame_equal(nn.read_table(tmp_path / "b.xlsx"), MERGED)


def test_an_error_in_a_workbook_is_missing_and_is_named(book, tmp_path):
    book.active["B3"] = "#DIV/0!"
    book.active["C1"], book.active["C3"] = "note", "check"
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(UserWarning, match="Failed.*1, first #DIV/0! on line 3, in column 2"):
        np.testing.assert_array_equal(nn.read_table(tmp_path / "a.xlsx")["x"][:3], [1, np.nan, 3])


def test_a_file_is_read_as_what_it_is_whatever_it_is_called(book, tmp_path):
    book.save(tmp_path / "book.csv")
    assert_frame_equal(nn.read_table(tmp_path / "book.csv"), MERGED)
    (tmp_path / "text.xls").write_text(CLEAN.replace(",", "\t"), encoding="utf-8")
    assert_frame_equal(nn.read_table(tmp_path / "text.xls"), TABLE)
    (tmp_path / "page.xls").write_text("<html>\n<table>\n</table>\n</html>", encoding="utf-8")
    with pytest.raises(ValueError, match="not an Excel workbook"):
        nn.read_table(tmp_path / "page.xls")
