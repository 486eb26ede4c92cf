import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler

from brml_nn import tables
from brml_nn._core.bundled_files import NOTEBOOKS

LESSON = NOTEBOOKS / "12-your-own-data.ipynb"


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
            "<i>note</i>": ["?", *map(str, range(79))],
            "width": rng.normal(2 * kind),
            "depth": np.where(np.arange(80) == 5, np.nan, rng.normal(size=80)),
            "kind": np.array(["$x_", "ü"])[kind],
        }
    )


def test_everything_that_is_left_out_is_reported(table):
    before, data = table.copy(), tables.prepare(table, "kind")
    assert list(data.x.columns) == ["width", "depth"]
    assert list(data.dropped_columns) == list(table.columns[:5])
    assert "first at row 0: '?'" in data.dropped_columns["<i>note</i>"]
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


def test_lesson_12_runs_on_another_file_by_changing_two_lines(table, tmp_path):
    table.to_csv(tmp_path / "my data.csv", sep=";", decimal=",", index=False)
    lesson = nbformat.read(LESSON, 4)
    for cell in lesson.cells:
        cell.source = cell.source.replace("tables.PENGUINS", '"my data.csv"').replace(
            '"species"', '"kind"'
        )
    NotebookClient(lesson, resources={"metadata": {"path": tmp_path}}).execute()
    assert "60 training rows and 19 test rows" in nbformat.writes(lesson)


def test_the_pipeline_in_lesson_12s_text_runs():
    text = "\n".join(cell.source for cell in nbformat.read(LESSON, 4).cells)
    names = {"data": tables.prepare(tables.read_table(tables.PENGUINS), "species")}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], names)
    assert names["accuracies"].mean() > 0.95
