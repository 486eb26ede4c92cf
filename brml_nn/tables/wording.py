"""The words of `evaluate`'s report. A line with nothing to say is left out."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

from .._core.reports import listed

if TYPE_CHECKING:
    from .report import Evaluation

LOW_RECALL = 0.25
NEARLY_ALL = 0.9  # of the gain over the baseline
SIGNIFICANCE_LEVEL = 0.05
TESTED_ON = {
    "shuffled": "held-out rows",
    "blocks": "held-out blocks",
    "groups": "new groups",
    "forward": "later rows",
}


def title(report: Evaluation) -> str:
    headline = report._headline()
    low, high = headline.interval
    heading = (
        f"{headline.name} {headline.value:.1%} on {TESTED_ON[report.validation]} "
        f"(95% confidence interval {low:.1%} to {high:.1%})"
    )
    if headline.value <= headline.baseline + 1e-12:
        return f"{heading}: no better than the baseline"
    if low <= headline.baseline and headline.value < 1:
        return f"{heading}: not clearly better than the baseline"
    return heading


def facts(report: Evaluation) -> dict[str, str]:
    lines: dict[str, str] = {}
    for section in (_validation, _comparisons, _classes, _rows, _columns):
        lines |= section(report)
    return {name: fact for name, fact in lines.items() if fact}


def _validation(report: Evaluation) -> dict[str, str]:
    details, headline = report._details, report._headline()
    method, dependence = _method_and_dependence(report)
    if details.duplicates:
        dependence.append("some rows are duplicates")

    lines, claim = {}, f"would claim {headline.shuffled:.1%}"
    low, high = headline.interval
    if details.automatic and dependence and not low <= headline.shuffled <= high:
        lines["shuffled folds"] = (
            f"{claim}, but {' and '.join(dependence)}; if that is harmless, pass groups=False"
        )
    lines["cross-validation"] = f"{details.n_folds} {method}"
    if report.validation != "shuffled" or details.duplicates:
        lines.setdefault("shuffled folds", claim)
    lines["file sorted by"] = listed(details.sorted_by)
    if report.validation == "shuffled" and not details.independent:
        lines["beware"] = "a shuffled file can hide groups; if you know them, pass groups="
    times = [name for name, why in report.dropped_columns.items() if "dates or times" in why]
    if report.validation == "blocks" and times:
        time = details.split_column if details.split_column in times else times[0]
        lines["to forecast"] = f"pass time={time!r}"
    return lines


def _method_and_dependence(report: Evaluation) -> tuple[str, list[str]]:
    """How the folds were made, and the dependence between rows that called for it, if any."""
    details, column = report._details, report._details.split_column
    p_value = f"p = {report.iid.p_value:.3f}"
    order = "the file's order" if column is None else f"{column!r} order"
    if report.validation == "groups":
        name = "given" if column is None else repr(column)
        method = f"folds that split none of the {details.n_units:,} {name} groups"
        return method, [f"rows with the same {name} depend on each other"]
    if report.validation == "forward":
        return f"periods in {order}, each predicted from its past", []
    if report.validation == "blocks":
        reason = f"the rows fail the IID test ({p_value})"
        if not report.iid.rejected:
            reason = "the labels come in runs"
        return f"blocks in {order}, in which {reason}", [f"rows close in {order} are alike"]
    if details.independent:
        return "shuffled folds, as asked", []
    if report.iid.rejected and details.sorted_by:
        return "shuffled folds, as sorting explains the file's order", []
    if report.iid.rejected:
        return "shuffled folds, as there are too few different rows for blocks", []
    return f"shuffled folds, as the file's order passes the IID test ({p_value})", []


def _comparisons(report: Evaluation) -> dict[str, str]:
    details, headline = report._details, report._headline()
    always = "any one class" if details.balanced else "the commonest class"
    lines = {"baseline": f"{headline.baseline:.1%}, by always predicting {always}"}
    if (previous := details.previous_label_accuracy) is not None:
        remark = ", which this does not beat" if report.accuracy <= previous else ""
        lines["same as the row before"] = f"{previous:.1%} if its label is known{remark}"
    if details.balanced:
        lines["plain accuracy"] = f"{report.accuracy:.1%}, against {report.baseline:.1%}"
    if report.rivals is not None:
        # With five units, the least possible p-value is that of winning in all five.
        level = 2 / 2**5 if details.n_units == 5 else SIGNIFICANCE_LEVEL
        best_first = sorted(headline.other_models.items(), key=lambda item: -item[1])
        lines["clearly better"] = listed(
            f"{name} {accuracy:.1%}"
            for name, accuracy in best_first
            if accuracy > headline.value and report.rivals["p_value"][name] <= level
        )
        if not_run := listed(report.rivals.index[report.rivals["accuracy"].isna()]):
            lines["not compared"] = f"{not_run}, as so many rows and classes need too much memory"
    if details.best_single_feature:
        feature, accuracy = details.best_single_feature
        gain, whole_gain = accuracy - headline.baseline, headline.value - headline.baseline
        margin = (headline.interval[1] - headline.interval[0]) / 2
        if gain > margin and gain >= NEARLY_ALL * whole_gain:
            lines["one feature alone"] = (
                f"{feature!r} gives {accuracy:.1%}; drop it if it is an ID, or follows from the "
                "label"
            )
    return lines


def _classes(report: Evaluation) -> dict[str, str]:
    details, recall = report._details, report.recall.sort_values(kind="stable")
    each = listed([f"{name} ({share:.0%})" for name, share in recall.items()], 6)
    lines = {
        "recall": f"mean {report.balanced_accuracy:.1%}; lowest first: {each}",
        "never found": listed(recall.index[recall == 0]),
    }
    if untrained := details.untrained_classes:
        lines["never trained on"] = f"{listed(untrained)}, in some fold; those rows are errors"
    sizes = report.confusion.counts.sum(axis=1)
    if not details.balanced and recall.min() < LOW_RECALL and 2 * sizes.min() < sizes.max():
        lines["if rare classes matter"] = "pass balanced=True"
    return lines


def _rows(report: Evaluation) -> dict[str, str]:
    details, tested = report._details, len(report.predictions)
    lines = {"rows": f"{tested:,} tested"}
    if tested < details.n_rows:
        lines["rows"] += f", after the first {details.n_rows - tested:,}"
    if details.duplicates:
        row, original = details.duplicates[0]
        example = "" if row == original else f", as row {row} does row {original}"
        lines["duplicate rows"] = (
            f"{len(details.duplicates):,} equal or nearly equal an earlier row{example}; "
            "they are held out with it"
        )
    unlabelled = [f"{count:,} with {cell}" for cell, count in details.unlabelled.items()]
    return lines | {"dropped for no label": listed(unlabelled)}


def _columns(report: Evaluation) -> dict[str, str]:
    details = report._details
    most_missing_first = sorted(details.missing.items(), key=lambda item: -item[1])
    missing = [f"{name} ({count:,} of {details.n_rows:,})" for name, count in most_missing_first]
    outliers = [
        f"{name} ({len(values):,}, as far as {values[0]:g})"
        for name, values in (details.outliers or {}).items()
    ]
    by_reason: dict[str, list[Hashable]] = {}
    for name, why in report.dropped_columns.items():
        by_reason.setdefault(why, []).append(name)
    return {
        "numeric features": listed(details.numeric),
        "categorical features": listed(details.categorical),
        "taken as numbers, not dates": listed(details.like_dates),
        **changed_cells(details.spellings or {}, details.unread_cells or {}),
        "missing values filled": listed(missing, 6),
        "outliers clipped": listed(outliers, 4),
        "left out": "; ".join(f"{listed(names)} ({why})" for why, names in by_reason.items()),
    }


def changed_cells(
    spellings: Mapping[Hashable, Mapping[str, str]], unread: Mapping[Hashable, Mapping[str, int]]
) -> dict[str, str]:
    """The lines for cells that were not taken as written. Both arguments are by column."""
    merged = [
        f"{rare!r} with {usual!r} in {name}"
        for name, each in spellings.items()
        for rare, usual in each.items()
    ]
    missing = [
        f"{cell!r:.30} in {name} ({count:,})"
        for name, each in unread.items()
        for cell, count in each.items()
    ]
    lines = {"spellings merged": listed(merged, 4), "taken as missing": listed(missing, 6)}
    return {name: line for name, line in lines.items() if line}
