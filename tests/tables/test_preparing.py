import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler

from brml_nn import tables


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    kind = rng.integers(2, size=80)
    return pd.DataFrame(
        {
            "row": rng.permutation(80),
            "Patient ID": rng.integers(1000, size=80),
            "clock": 1.7e9 + rng.random(80).cumsum(),
            "same": 1,
            "<i>note</i>": ["lost", *map(str, range(79))],
            "width": rng.normal(2 * kind),
            "depth": np.where(np.arange(80) == 5, np.nan, rng.normal(size=80)),
            "kind": np.array(["$x_", "ü"])[kind],
        }
    )


def test_everything_that_is_left_out_is_reported(table):
    before, data = table.copy(), tables.prepare(table, "kind")
    assert list(data.x.columns) == ["width", "depth"]
    assert list(data.dropped_columns) == list(table.columns[:5])
    assert "first at row 0: 'lost'" in data.dropped_columns["<i>note</i>"]
    assert data.dropped_rows == [5]
    assert "<i>" not in data._repr_html_()
    assert table.equals(before)
    assert list(tables.prepare(table, "kind", drop="depth", keep=["clock"]).x) == ["clock", "width"]


def test_tables_that_cannot_be_prepared(table):
    with pytest.raises(ValueError, match=r"no column 'Kind'.*kind"):
        tables.prepare(table, "Kind")
    with pytest.raises(ValueError, match="No column of measurements"):
        tables.prepare(table, "kind", drop=["width", "depth"])
    with pytest.raises(ValueError, match="emptiest column is 'gone'"):
        tables.prepare(table.assign(gone=np.nan), "kind", keep="gone")


def test_a_split_takes_a_share_of_each_class_and_keeps_the_order(table):
    data = tables.prepare(table, "kind")
    x_train, y_train, x_test, y_test = data.split(0.5)
    assert sorted([*x_train.index, *x_test.index]) == list(data.x.index)
    assert x_train.index.is_monotonic_increasing
    assert y_train.equals(table["kind"][x_train.index])
    assert dict(y_test.value_counts()) == dict(data.labels.value_counts() // 2)


def test_standardise_agrees_with_scikit_learn(table):
    train, test = (part[["clock", "same", "width"]] for part in (table[:50], table[50:]))
    expected = StandardScaler().fit(train).transform(test)
    assert_allclose(tables.standardise(test.iloc[:, ::-1], like=train), expected, atol=1e-6)


def test_keeping_a_column_with_a_stray_word_names_the_cell(table):
    with pytest.raises(ValueError, match="first at row 0: 'lost'"):
        tables.prepare(table, "kind", keep="<i>note</i>")


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("PatientID", np.random.default_rng(0).integers(10**6, size=80), "named like an ID"),
        ("Unnamed: 0", np.random.default_rng(0).permutation(999)[:80], "named like an ID"),
        ("visit", 20240101 + np.arange(80) * 7 % 28, "dates"),
        ("speaker", np.arange(80) % 7, "groups="),
        ("oven", np.arange(80) // 10 * 5 % 8, "one run of rows.*groups="),
        ("kind", ["NA", "a", "b", "a"] * 20, "20 rows have a label such as 'NA'"),
        ("kind", ["adelie", "Adelie"] * 40, "'adelie' and 'Adelie'"),
        ("kind", ["\u00e9", "e\u0301"] * 40, "encoding"),
    ],
)
def test_what_is_kept_in_doubt_gets_a_warning(table, name, values, words):
    with pytest.warns(UserWarning, match=words):
        data = tables.prepare(table.assign(**{name: values}), "kind")
    assert name in data.x.columns or set(data.labels) == set(values)


@pytest.mark.parametrize("name", ["acid", "Lipid", "paid", "time", "rows sown", "patient age"])
def test_a_measurement_gets_none(table, name):
    values = np.random.default_rng(0).integers(30, size=80)
    assert name in tables.prepare(table.assign(**{name: values}), "kind").x


def test_the_column_that_costs_the_rows_is_named(table):
    sparse = table.assign(rare=table["width"].where(table.index < 7) ** 2)
    assert re.search(
        r"gaps by column +rare \(73\), depth \(1\)", repr(tables.prepare(sparse, "kind"))
    )
