"""NumPy: axes, masks, broadcasting and integer types."""

import numpy as np

from ..checking import Case, FunctionExercise


def _table(rows: int, columns: int) -> np.ndarray:
    return np.random.default_rng(rows).integers(2, 20, (rows, columns)).astype(float)


def _tables() -> list[Case]:
    """The square one comes last. On it, the wrong axis gives a result of the right shape."""
    shapes = [(2, 3), (5, 2), (3, 3)]
    return [Case(f"a table of shape {shape}", (_table(*shape),)) for shape in shapes]


def our_row_totals(table: np.ndarray) -> np.ndarray:
    return table.sum(axis=1)


row_totals = FunctionExercise(
    task="Return the sum of each row.",
    model=our_row_totals,
    cases=_tables,
    mistakes={
        "Those are the sums of the columns. The axis that you name is the one that disappears.": {
            "axis=1": "axis=0"
        },
        "That is the sum of the whole table. Give sum an axis.": {"axis=1": ""},
    },
    hints=[
        "You want one number for each row, so the axis of the columns must disappear.",
        "The rows are axis 0 and the columns are axis 1. Use table.sum(axis=1).",
    ],
    explanation="Summing over axis 1 turns the shape (rows, columns) into (rows,).",
)


def our_mean_of_class(x: np.ndarray, labels: np.ndarray, c: int) -> np.ndarray:
    return x[labels == c].mean(axis=0)


mean_of_class = FunctionExercise(
    task="Return the mean of the rows of x whose label is c.",
    model=our_mean_of_class,
    cases=lambda: [
        Case("5 rows, with c = 9", (_table(5, 2), np.array([5, 9, 9, 5, 9]), 9)),
        Case("6 rows, with c = 0", (_table(6, 3), np.array([0, 1, 2, 2, 0, 1]), 0)),
    ],
    mistakes={
        "That is the mean of all the rows. Select those with the label c first.": {
            "[labels == c]": ""
        },
        "That is the mean of the other rows. Use == to select the label c.": {"==": "!="},
        "That is one number. Give mean an axis, to get one number for each column.": {"axis=0": ""},
    },
    hints=[
        "There are two steps: select the rows with a mask, and then average them.",
        "x[labels == c] holds the selected rows. Take their mean over axis 0.",
    ],
    explanation="The mask selects the rows, and the mean over axis 0 leaves one number per column.",
)


def our_subtract_row_means(table: np.ndarray) -> np.ndarray:
    return table - table.mean(axis=1, keepdims=True)


subtract_row_means = FunctionExercise(
    task="Subtract from each row its own mean.",
    model=our_subtract_row_means,
    cases=_tables,
    mistakes={
        "You subtract the mean of each column. Each row needs its own mean.": {"axis=1": "axis=0"},
        "You subtract the mean of the whole table. Each row needs its own mean.": {
            "axis=1": "axis=None"
        },
    },
    hints=[
        "There is one mean for each row. To be subtracted from the rows, they must form a column.",
        "table.mean(axis=1, keepdims=True) has the shape (rows, 1). Subtract it from the table.",
    ],
    explanation="The column of means has the shape (rows, 1), so it is reused in every column.",
)


def our_pixel_change(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return after.astype(float) - before.astype(float)


pixel_change = FunctionExercise(
    task="Return after − before, for two arrays of type uint8.",
    model=our_pixel_change,
    cases=lambda: [
        Case(
            "before = [10, 200, 255] and after = [30, 50, 0]",
            (np.array([10, 200, 255], np.uint8), np.array([30, 50, 0], np.uint8)),
        )
    ],
    mistakes={
        "The negative results have wrapped around. Convert to float before you subtract.": {
            ".astype(float)": ""
        },
        "The signs are reversed. Subtract before from after.": {
            "after.astype(float) - before.astype(float)": "before.astype(float) - after"
        },
    },
    hints=[
        "Some of the differences are negative, and the type uint8 has no negative numbers.",
        "Convert each array with .astype(float), and subtract afterwards.",
    ],
    explanation="Converting the result would be too late, because it has already wrapped around.",
)
