"""What can be done with a report: predictions, other models, mistakes and explorers."""

import pickle
import re
import warnings

import nbformat
import numpy as np
import pandas as pd
import pytest
from made_up_tables import clouds, noise, people
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import brml_nn as nn
from brml_nn import explore, plots, scoring
from brml_nn._core.bundled_files import NOTEBOOKS
from brml_nn.tables import comparison

TABLE = clouds(shift=1.5).assign(
    kind=np.random.default_rng(0).choice(list("uvw"), 60), id=np.arange(60) ** 2
)


@pytest.fixture(scope="module")
def report():
    return pickle.loads(pickle.dumps(nn.evaluate(TABLE, "y", folds=3)))


def test_the_model_and_the_splits_repeat_the_report_in_scikit_learn(report):
    p = cross_val_predict(report.model, TABLE, TABLE.y, cv=report.splits, method="predict_proba")
    assert_allclose(report.probabilities, p)
    assert report.probabilities.idxmax(axis=1).tolist() == report.predictions.tolist()
    refit = clone(report.model).fit(TABLE, TABLE.y)
    assert_allclose(report.predict_proba(TABLE), refit.predict_proba(TABLE))


def test_splits_are_positions_in_the_whole_table(quick_comparison_models):
    table = TABLE.assign(y=TABLE.y.mask(np.arange(60) % 7 == 0))
    tested = np.concatenate([test for _, test in nn.evaluate(table, "y", folds=2).splits])
    assert sorted(tested) == [row for row in range(60) if row % 7]


def test_new_rows_may_be_untidy(report):
    tidy = pd.DataFrame({"a": [4.0, -3, np.nan], "b": 0.0, "kind": ["u", "v", "new"]}, list("pqr"))
    untidy = tidy.assign(a=["4", -3, "?"], kind=[" U", "v", "other"], extra=1).iloc[:, ::-1]
    assert report.predict(untidy)[:2].to_dict() == {"p": "<yes>", "q": "$no^$"}
    pd.testing.assert_frame_equal(report.predict_proba(untidy), report.predict_proba(tidy))
    assert report.predict({"a": 4, "b": None, "kind": None}).tolist() == ["<yes>"]
    with pytest.raises(ValueError, match="one column 'b', and have none"):
        report.predict(tidy.drop(columns="b"))
    with pytest.raises(ValueError, match="DataFrame, not ndarray"):
        report.predict(tidy.to_numpy())
    with pytest.warns(UserWarning, match="'5 mm' in column 'a'"):
        report.predict(tidy.assign(a="5 mm"))


def test_a_column_in_other_units_is_refused_and_a_few_far_rows_are_warned_of(
    quick_comparison_models,
):
    birds = nn.read_table(nn.tables.PENGUINS).dropna()
    report = nn.evaluate(birds[::2], "species", folds=2)
    new = birds[1::2]
    kilograms = new.assign(**{"mass (g)": new["mass (g)"] / 1000})
    for predict in (report.predict, report.predict_proba):
        with pytest.raises(ValueError, match=r"'mass \(g\)' is far outside its training range"):
            predict(kilograms)
        with pytest.warns(UserWarning, match=r"'mass \(g\)'.* in 2 of 173 rows"):
            predict(pd.concat([new, kilograms[:2]]))
    with warnings.catch_warnings(action="error"):
        assert np.mean(report.predict(new) == new.species) > 0.95


def test_a_new_rows_run_of_nines_is_missing_though_none_was_trained_on(report):
    with pytest.warns(UserWarning, match="'-999' in column 'a' counts as a missing value"):
        coded = report.predict_proba(TABLE.assign(a=-999))
    assert_allclose(coded, report.predict_proba(TABLE.assign(a=np.nan)))


@pytest.mark.parametrize(
    ("trained", "read"), [([True, False], ["True", "False"]), (["01", "02", "X9"], [1, 2, "X9"])]
)
def test_new_rows_may_have_been_read_as_another_type(quick_comparison_models, trained, read):
    table = noise(30, 1).assign(c=np.resize(np.array(trained, dtype=object), 30))
    report = nn.evaluate(table.assign(y=np.arange(30) % len(trained)), "y", folds=2)
    assert report.predict(pd.DataFrame({"x0": 0, "c": read})).tolist() == list(range(len(read)))


def test_a_new_row_with_a_missing_value_is_not_drawn_to_the_few_that_share_it(
    quick_comparison_models,
):
    birds = nn.read_table(nn.tables.PENGUINS_WITH_SEX)
    report = nn.evaluate(birds, "species", folds=2)
    assert np.mean(report.predict(birds.assign(sex=None)) == birds.species) > 0.97
    halfway = birds.groupby("species").median(numeric_only=True)[:2].mean().to_dict()
    assert report.predict_proba(halfway | {"sex": None}).to_numpy().max() < 0.95


@pytest.mark.parametrize("labels", [[0.5, 1.5], [False, True], [10, 9], [1, "a"]])
def test_predictions_are_the_tables_own_labels(quick_comparison_models, labels):
    table = clouds(30, shift=20)
    table["y"] = [labels[far] for far in table.a > 10]
    report = nn.evaluate(table, "y", folds=2)
    assert report.predict(table).tolist() == table.y.tolist()
    assert report.predict_proba(table).idxmax(axis=1).tolist() == table.y.tolist()


@pytest.mark.slow
def test_it_predicts_wine_as_well_as_it_says():
    wine = load_wine(as_frame=True).frame
    report = nn.evaluate(wine[::2], "target")
    assert np.mean(report.predict(wine[1::2]) == wine.target[1::2]) > 0.92


def test_mistakes_come_surest_first_with_their_nearest_training_rows(report):
    mistakes = report.mistakes
    assert set(mistakes.index) == set(TABLE.index[report.predictions != TABLE.y])
    assert mistakes.probability.is_monotonic_decreasing
    assert_allclose(mistakes.probability, report.probabilities.max(axis=1)[mistakes.index])
    for train, test in report.splits:
        numbers = TABLE[["a", "b"]]
        x = (numbers / numbers.iloc[train].std(ddof=0)).join(pd.get_dummies(TABLE.kind, dtype=int))
        for row in mistakes.index.intersection(TABLE.index[test]):
            assert (
                mistakes.nearest_row[row]
                == ((x.iloc[train] - x.loc[row]) ** 2).sum(axis=1).idxmin()
            )


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("logistic regression", LogisticRegression()),
        ("random forest", RandomForestClassifier(random_state=0)),
    ],
)
def test_other_models_score_what_scikit_learn_gives_on_the_same_folds(report, name, peer):
    predicted = cross_val_predict(
        make_pipeline(report.model[0], peer), TABLE, TABLE.y, cv=report.splits
    )
    line = report.rivals.loc[name]
    assert line.accuracy == np.mean(predicted == TABLE.y)
    assert line.p_value == scoring.compare(predicted, report.predictions, TABLE.y).p_value
    assert f"{name} {line.accuracy:.1%}" in plots.evaluation(report).description
    assert "\n  clearly better" not in repr(report)


def test_a_forest_that_would_be_too_large_is_left_out_and_the_report_says_so(report, monkeypatch):
    monkeypatch.setattr(comparison, "MAX_FOREST_SIZE", 60 * 2 - 1)
    without = nn.evaluate(TABLE, "y", folds=3)
    assert without.rivals.loc["random forest"].isna().all()
    pd.testing.assert_frame_equal(without.rivals.dropna(), report.rivals.drop("random forest"))
    assert re.search("not compared +random forest", repr(without))
    assert "not compared" not in repr(report)
    assert "forest" not in plots.evaluation(without).description


@pytest.mark.slow
@pytest.mark.parametrize("groups", [None, np.arange(150) % 5])
def test_among_noise_the_learned_distance_is_clearly_better_and_finds_the_columns(groups):
    table = noise(150, 20).assign(y=lambda t: t.x0 * t.x1 > 0)
    report = nn.evaluate(table, "y", groups=groups)
    assert re.search(r"clearly better +learned distance", repr(report))
    assert report.weights.sum() == pytest.approx(1)
    assert report.weights[["x0", "x1"]].sum() > 0.7


def test_any_classifier_can_take_its_place(quick_comparison_models):
    table = clouds(rare=0.2)
    report = nn.evaluate(table, "y", model=SVC(), balanced=True, folds=3)
    peer = make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
    expected = cross_val_predict(peer, table[["a", "b"]], table.y, cv=report.splits)
    assert report.predictions.tolist() == expected.tolist()
    assert report.probabilities is None
    with pytest.raises(ValueError, match="SVC gives no probabilities"):
        report.predict_proba(table)
    assert list(report.rivals.index[:2]) == ["SVC", "soft nearest neighbours"]


def test_the_explorers_follow_balanced(quick_comparison_models):
    table = clouds(shift=1, rare=0.2)
    report, x, y = nn.evaluate(table, "y", balanced=True, folds=2), table[["a", "b"]], table.y
    x = StandardScaler().fit_transform(x)
    soft, hard = [], []
    for row in range(60):
        rest, labels = np.delete(x, row, 0), np.delete(y, row)
        soft += list(nn.soft_near_neigh(rest, x[[row]], labels, 2.0, priors=[0.5, 0.5]))
        voters = pd.Series(labels[np.square(rest - x[row]).sum(axis=1).argsort()[:9]])
        hard.append((voters.value_counts() / y.value_counts()).idxmax())
    shown = explore.choose_sigma2(report).set(sigma2=2.0), explore.choose_k(report).set(k=9)
    for explorer, predicted in zip(shown, (soft, hard), strict=True):
        error = 1 - balanced_accuracy_score(y, predicted)
        assert f"out errors: {error:.1%} of each class" in explorer.caption


@pytest.mark.slow
def test_lesson_12_is_honest_on_another_table_when_only_its_settings_change(tmp_path):
    table = people(n=20).assign(**{"$x_": ["u", None, "v"] * 40})
    table.to_csv(tmp_path / "my data.csv", sep=";", decimal=",", index=False)
    lesson = nbformat.read(NOTEBOOKS / "12-your-own-data.ipynb", 4)
    cells = [cell.source for cell in lesson.cells if cell.cell_type == "code"]
    scope, shown = {}, []
    exec(cells[0], scope)
    exec(next(cell for cell in cells if cell.startswith("path =")), scope)
    scope |= dict(path=tmp_path / "my data.csv", label="y")
    for cell in (cell for cell in cells if re.search(r"\breport\b", cell)):
        *steps, last = cell.splitlines()
        exec("\n".join(steps), scope)
        shown.append(eval(last, scope))
    assert scope["report"].accuracy < 0.75 < scope["report"].shuffled_accuracy
    captions = [each.caption for each in shown if hasattr(each, "caption")]
    assert len(captions) == 2
    assert all(int(re.search(r"group-out errors: (\d+) of 120", c)[1]) > 24 for c in captions)
