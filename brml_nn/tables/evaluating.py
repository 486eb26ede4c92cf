"""From a table to an accuracy that can be defended, and a model that can be used."""

from __future__ import annotations

import warnings
from collections.abc import Hashable
from typing import TYPE_CHECKING

from .._core.inputs import check_int
from .report import Evaluation, Groups, Names

if TYPE_CHECKING:
    import pandas as pd
    from sklearn.base import BaseEstimator

MAX_FOLDS = 1000


def evaluate(
    table: pd.DataFrame,
    label: Hashable,
    *,
    groups: Groups = None,
    time: Hashable = None,
    balanced: bool = False,
    drop: Names = (),
    keep: Names = (),
    folds: int = 5,
    seed: int = 0,
    model: BaseEstimator | None = None,
) -> Evaluation:
    """How well can the column `label` be predicted, for rows that are new?

    It cross-validates. Rows that depend on each other stay in one fold: duplicates, the rows of one
    group, and rows that are close in time. If the result depends on something that the table cannot
    tell, it raises a ValueError that asks, and gives the argument to pass for each answer.

    table : a DataFrame of N rows, as `read_table` gives it
    groups : a column's name or (N,) values, to test on new groups. False says that the rows are
        independent, so they are shuffled.
    time : a column's name, to test on later rows
    balanced : use equal priors, and aim for the mean of the classes' recalls
    drop, keep : columns to leave out, and columns to use as features, as they are written
    model : any scikit-learn classifier, in place of soft nearest neighbours

    Returns an `Evaluation`, which prints as a report and can predict new rows.

    >>> import brml_nn as nn
    >>> penguins = nn.read_table(nn.tables.PENGUINS)
    >>> report = nn.evaluate(penguins[::4], "species", folds=2)
    >>> report.accuracy > 0.9, report.predict(penguins[-1:]).tolist()
    (True, ['Chinstrap'])
    """
    # Imported here, so that `import brml_nn` needs only NumPy and SciPy.
    from .labelled_table import LabelledTable
    from .results import run_evaluation

    if groups is not None and groups is not False and time is not None:
        raise ValueError(
            "groups and time ask two questions: how well new groups are classified, and how well "
            "later days are. Pass one at a time, and report both answers."
        )
    folds, seed = check_int(folds, "folds", 2, MAX_FOLDS), check_int(seed, "seed", 0, 2**32 - 1)
    labelled = LabelledTable(table, label, groups if time is None else None, time, drop, keep)
    with warnings.catch_warnings():
        # scikit-learn takes many small classes for a quantity. `labels` has a check of its own.
        warnings.filterwarnings("ignore", "The number of unique classes")
        return run_evaluation(labelled, model, bool(balanced), folds, seed)
