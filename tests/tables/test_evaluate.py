import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, StratifiedKFold

import brml_nn as nn
from brml_nn import plots, scoring, tables
from brml_nn._core.bundled_files import NOTEBOOKS

LESSON = NOTEBOOKS / "12-your-own-data.ipynb"


def people(seed=0, n=12, each=6):
    """Each person has one label and a place of their own, so new people can only be guessed."""
    rng, who = np.random.default_rng(seed), np.repeat(np.arange(n), each)
    x = rng.normal(size=(n, 2))[who] + 0.01 * rng.normal(size=(n * each, 2))
    return pd.DataFrame({"a": x[:, 0], "b": 1e3 * x[:, 1], "speaker": who, "y": who % 2})


def clouds(n=60, shift=2.0, rare=0.5):
    rng = np.random.default_rng(1)
    y = rng.random(n) < rare
    table = pd.DataFrame({"a": rng.normal(shift * y), "b": rng.normal(size=n)})
    return table.assign(y=np.where(y, "<yes>", "$no^$")).set_axis(1000 - 3 * np.arange(n))


def by_hand(table, splits, units, balanced=False):
    """Each fold from scratch, with pandas and the public functions."""
    guesses = []
    for train, test in splits:
        numbers, y = table[["a", "b"]], table.y.iloc[train]
        z = (numbers - numbers.iloc[train].mean()) / numbers.iloc[train].std(ddof=0)
        z = z.fillna(z.iloc[train].median())
        if "kind" in table:
            z = z.assign(**{f"is {k}": table.kind == k for k in set(table.kind.iloc[train])})
        priors, criterion = ([0.5, 0.5], "balanced") if balanced else (None, "errors")
        settings = {"groups": units(train), "priors": priors, "criterion": criterion}
        sigma2 = nn.select_sigma2(z.iloc[train], y, **settings).best
        guess = nn.soft_near_neigh(z.iloc[train], z.iloc[test], y, sigma2, priors=priors)
        guesses.append(pd.Series(guess, table.index[test]))
    return pd.concat(guesses)


def assert_same_guesses(report, expected):
    assert report.predictions.to_dict() == expected.to_dict()


@pytest.mark.parametrize("balanced", [False, True])
def test_shuffled_folds_refit_everything(balanced):
    table = clouds(shift=1, rare=0.3).assign(kind=np.random.default_rng(2).choice(list("uvw"), 60))
    table.iloc[[3, 17], 0], table.iloc[5, 3] = np.nan, "once"
    report = nn.evaluate(table, "y", balanced=balanced, folds=3, seed=4)
    splits = StratifiedKFold(3, shuffle=True, random_state=4).split(table, table.y)
    assert_same_guesses(report, by_hand(table, splits, lambda train: None, balanced))
    assert list(report.predictions.index) == list(table.index)
    expected = scoring.accuracy(report.predictions, table.y)
    assert report.validation == "shuffled"
    assert report.accuracy == report.shuffled_accuracy == pytest.approx(expected.accuracy)
    assert report.interval == expected.interval
    assert report.baseline == np.mean(table.y == "$no^$")
    assert report.balanced_accuracy == balanced_accuracy_score(table.y, report.predictions)
    assert report.recall["<yes>"] == np.mean(report.predictions[table.y == "<yes>"] == "<yes>")
    assert repr(report).startswith("Balanced accuracy" if balanced else "Accuracy")
    assert "a shuffled file can hide subjects" in repr(report)
    assert "<yes>" not in report._repr_html_()
    assert plots.evaluation(report)._repr_mimebundle_()[0]["image/png"]


def test_groups_by_name_or_by_value():
    table = people().rename(columns={"speaker": "g"}).sample(frac=1, random_state=0)
    splits = GroupKFold(3).split(table, groups=table.g)
    expected = by_hand(table, splits, lambda train: table.g.iloc[train])
    for groups in ("g", list(table.g)):
        report = nn.evaluate(table, "y", groups=groups, folds=3)
        assert_same_guesses(report, expected)
    assert report.interval == scoring.accuracy(report.predictions, table.y, groups=table.g).interval
    assert report.shuffled_accuracy == 1
    assert "better than the baseline" in repr(report).splitlines()[0]


def test_told_nothing_it_does_not_lead_with_the_inflated_figure():
    report = nn.evaluate(people(), "y", folds=3)
    assert (report.validation, report.shuffled_accuracy, report.iid.rejected) == ("blocks", 1, True)
    assert report.accuracy < 0.75
    assert repr(report).startswith(f"Accuracy {report.accuracy:.1%}")
    assert "groups='speaker'" in repr(report)
    assert "groups='speaker'" in repr(nn.evaluate(people().sample(frac=1, random_state=0), "y"))


def test_sorting_by_class_alone_is_harmless():
    assert nn.evaluate(clouds().sort_values("y", kind="stable"), "y").validation == "shuffled"


DAYS = pd.Timestamp("2024-01-25") + pd.to_timedelta(np.arange(60) * 7 % 20, "D")


@pytest.mark.parametrize("form", [None, "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%d %b %Y"])
@pytest.mark.slow
def test_only_the_past_is_used_and_no_day_is_split(form):
    table, day = clouds().assign(when=DAYS.strftime(form) if form else DAYS), np.arange(60) * 7 % 20
    report = nn.evaluate(table, "y", time="when", folds=3)
    splits = [(np.flatnonzero(day < a), np.flatnonzero(day // 5 == a // 5)) for a in (5, 10, 15)]
    fifths = lambda train: day[train] * 5 // (day[train].max() + 1)  # noqa: E731
    assert_same_guesses(report, by_hand(table, splits, fifths))
    in_time = table.y.to_numpy()[day.argsort(kind="stable")]
    assert f"before  {np.mean(in_time[15:] == in_time[14:-1]):.1%}" in repr(report)


def test_a_rare_class_that_is_never_found_is_named():
    report = nn.evaluate(clouds(n=150, shift=0, rare=0.08), "y", folds=3)
    assert report.recall["<yes>"] == 0
    assert repr(report).splitlines()[0].endswith("no better than the baseline")
    assert "never found" in repr(report)
    assert "balanced=True" in repr(report)


def test_a_class_that_no_training_fold_holds_is_reported():
    table = clouds().assign(when=range(60))
    table.iloc[:20, 2], table.iloc[-2:, 2] = "$no^$", "late"
    report = nn.evaluate(table, "y", time="when", folds=3)
    assert report.recall["late"] == 0
    assert "never trained on" in repr(report)


def test_a_messy_table_gives_the_figure_of_its_clean_part():
    clean, rng = clouds(), np.random.default_rng(0)
    messy = clean.assign(
        b=clean.b.map(repr),
        PatientID=rng.integers(10**6, size=60),
        visit=20240101 + rng.integers(28, size=60),
        name=[f"n{i}" for i in range(60)],
        same=1,
        **{"Unnamed: 0": rng.permutation(500)[:60]},
    )
    messy = pd.concat([messy, messy[:4].assign(y=["NA", "?", "NULL", None], b="?")])
    report = nn.evaluate(messy, "y", folds=3)
    assert_same_guesses(report, nn.evaluate(clean, "y", folds=3).predictions)
    assert list(report.dropped_columns) == list(messy.columns[3:])
    assert all(f"1 with {word!r}" in repr(report) for word in ["NA", "?", "NULL", ""])
    assert all(name in repr(report) for name in messy.columns[3:])


def test_predictors_that_only_look_like_ids_or_times_are_kept():
    rng, table = np.random.default_rng(0), clouds().sort_values("a")
    lookalikes = {
        "customer": rng.choice(["new", "regular", "vip"], 60),
        "household": rng.integers(1, 7, 60),
        "has_id": rng.random(60) < 0.5,
        "days since start date": rng.integers(400, size=60),
    }
    unusable = {
        "pay": [f"${n:,}" for n in rng.integers(10**5, size=60)],
        "dose": np.arange(60) // 12,
    }
    report = nn.evaluate(table.assign(**lookalikes, **unusable), "y", folds=2, drop=None)
    assert list(report.dropped_columns) == list(unusable)
    assert "unit or sign" in report.dropped_columns["pay"]
    assert "keep=" in repr(report)
    assert "equal rows" not in repr(report)


def test_a_perfect_score_is_not_doubted_and_its_wide_interval_is_explained():
    report = nn.evaluate(clouds(shift=50), "y", groups=np.arange(60) % 3, folds=3, drop={"b"})
    assert report.accuracy == 1
    assert "not clearly" not in repr(report)
    assert "each counts as one row" in repr(report)


def test_a_nearly_empty_column_costs_no_rows_and_equal_rows_are_mentioned_once():
    table = clouds(30).iloc[np.random.default_rng(0).permutation(60) // 2]
    table = table.assign(c=table.a * table.b, rare=[1.5, 4.0] + [np.nan] * 58)
    report = nn.evaluate(table, "y", folds=3)
    assert len(report.predictions) == 60
    assert "rare (58 of 60)" in repr(report)
    assert repr(report).count("equal rows") == 1


@pytest.mark.parametrize(
    ("columns", "settings", "words"),
    [
        ({}, {"groups": "a", "time": "b"}, "two questions"),
        ({}, {"groups": "who"}, "no column 'who'"),
        ({}, {"groups": "y"}, "is the label"),
        ({}, {"groups": [1, 2]}, "60 rows but groups has 2"),
        ({"g": [0, 1, 2] * 20}, {"groups": "g"}, "at least 5 groups, not 3.*smaller folds"),
        ({"g": [0, None, 2] * 20}, {"groups": "g"}, r"'g' has a missing.*row 1 \(index 997\)"),
        ({}, {"folds": 50}, "50 rows in the largest class"),
        ({"t": [1, 2] * 30}, {"time": "t"}, "6 different times, not 2"),
        ({"t": ["2024-01-01", "soon"] * 30}, {"time": "t"}, "'soon', at row 1.*cannot be read"),
        ({"t": ["01/02/2024", "03/02/2024"] * 30}, {"time": "t"}, "day first or month first"),
        ({"t": [1, None] * 30}, {"time": "t"}, "no time at row 1"),
        ({"y": np.arange(60) % 15 / 4}, {}, "15 different numbers.*measurement"),
        ({"y": [f"n{i}" for i in range(60)]}, {}, "name or an ID"),
        ({"y": "one"}, {}, "1 classes"),
        ({}, {"drop": ["a", "b"]}, "No column is left"),
        ({"c": [np.inf] + [1.0, 2.0] * 29 + [3]}, {}, "inf in column 'c'"),
        ({"c": [*map(str, range(59)), "tall"]}, {"keep": "c"}, "row 59.*'tall'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(columns, settings, words):
    with pytest.raises(ValueError, match=words):
        nn.evaluate(clouds().assign(**columns), "y", **settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "label", "settings", "honest", "shuffled"),
    [
        (tables.PENGUINS, "species", {}, 0.98, 0.97),
        (tables.VOWELS, "vowel", {}, 0.579, 0.985),
        (tables.VOWELS, "vowel", {"groups": "speaker"}, 0.591, 0.985),
        (tables.ROOM, "Occupancy", {"time": "date", "drop": "Light"}, 0.837, 0.981),
    ],
)
def test_the_bundled_tables(file, label, settings, honest, shuffled):
    report = nn.evaluate(nn.read_table(file), label, **settings)
    assert [report.accuracy, report.shuffled_accuracy] == pytest.approx(
        [honest, shuffled], abs=0.02
    )


@pytest.mark.slow
def test_lesson_12_is_honest_on_another_table_when_only_its_settings_change(tmp_path):
    table = people(n=20).assign(**{"$x_": ["u", None, "v"] * 40})
    table.to_csv(tmp_path / "my data.csv", sep=";", decimal=",", index=False)
    cells = [c.source for c in nbformat.read(LESSON, 4).cells if c.cell_type == "code"]
    scope, shown = {}, []
    exec(cells[0], scope)
    scope |= dict(path=tmp_path / "my data.csv", label="y", groups=None, time=None)
    scope |= dict(balanced=False, drop=[])
    for cell in (cell for cell in cells if re.search(r"\breport\b", cell)):
        *steps, last = cell.splitlines()
        exec("\n".join(steps), scope)
        shown.append(eval(last, scope))
    report, _, by_sigma2, by_k = shown
    assert report.accuracy < 0.75 < report.shuffled_accuracy
    for explorer in (by_sigma2, by_k):
        assert int(re.search(r"group-out errors: (\d+) of 120", explorer.caption)[1]) > 24
