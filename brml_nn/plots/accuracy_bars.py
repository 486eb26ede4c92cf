"""The result of `evaluate`, drawn."""

from ..tables.evaluation import Evaluation
from .confusion import draw_confusion
from .style import BLUE, GREY, INK, PALE, Picture, figure, label

HONEST = {
    "shuffled": "held-out rows",
    "blocks": "blocks",
    "groups": "new groups",
    "forward": "later rows",
}


def evaluation(report: Evaluation) -> Picture:
    """The figure to quote among its rivals, beside the confusion matrix."""
    if not isinstance(report, Evaluation):
        raise TypeError(f"Pass what evaluate returns, not a {type(report).__name__}.")
    headline = report._headline()
    bars = {
        HONEST[report.validation]: (headline.value, BLUE),
        "baseline": (headline.baseline, GREY),
    }
    if report._account.as_before is not None and not report._account.balanced:
        bars["as the row before"] = report._account.as_before, GREY
    if report.validation != "shuffled":
        bars["shuffled folds\nwould claim"] = headline.shuffled, PALE

    picture = figure("", columns=2, height=3.4, width_ratios=[1, 1.3])
    left, right = picture.axes
    for place, (share, colour) in enumerate(bars.values()):
        left.barh(place, 100 * share, 0.55, color=colour)
        left.text(0, place - 0.3, f" {share:.1%}", va="bottom", color=INK)
    left.plot([100 * end for end in headline.interval], [0, 0], "|-", color=INK, ms=10)
    left.set_yticks(range(len(bars)), list(bars))
    left.set(xlim=(0, 101), ylim=(len(bars) - 0.5, -0.7))
    label(left, "per cent", title=f"{headline.name}, with 95% interval")
    shares = "; ".join(f"{' '.join(name.split())} {share:.1%}" for name, (share, _) in bars.items())
    picture.description = f"{headline.name}: {shares}. {draw_confusion(right, report.confusion)}"
    return picture
