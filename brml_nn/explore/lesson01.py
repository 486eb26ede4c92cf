"""Lesson 01: the vote of the k nearest neighbours, and the choice of k."""

import numpy as np
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .._core.distances import most_left_out
from ..classify.leave_one_out import method_name
from ..classify.voters import Voters
from ..datasets import load_nndata
from ..plots.class_map import ClassMap, class_name
from ..plots.digit_grid import DigitGrid
from ..plots.style import COLOURS, GREY, INK, figure, label, legend_below, literal
from ..tables.report import Evaluation
from ..textbook import k_nearest_vote
from .controls import int_slider
from .frame import Explorer
from .shared import (
    STRETCHED,
    Query,
    cursor,
    digit_colours,
    labelled_or_moons,
    require_a_colour_each,
    require_features,
    votes_of_rows,
)
from .tuning import tuned_rows

MOST_VOTERS = 15


def query_voters(x: ArrayLike | None = None, labels: ArrayLike | None = None) -> Explorer:
    """The k training points that vote on a query. Pass your own two features, or nothing.

    `x` is (N, 2) and `labels` (N,). Returns the explorer, whose controls are `k`, `x1` and `x2`.

    >>> query_voters([[0, 0], [1, 1], [0, 2]], ["a", "b", "a"]).set(k=1, x1=1, x2=1).caption
    'Query (1.00, 1.00), k = 1. Votes: 0 for class a, 1 for class b. The prediction is class b.'
    """
    train, classes = labelled_or_moons(x, labels)
    require_features(train, 2)
    require_a_colour_each(classes)
    points, codes = train.values, classes.codes
    names = [class_name(name) for name in classes.labels]
    colours = COLOURS[: len(names)]
    largest_k = min(MOST_VOTERS, len(points))

    picture = figure(
        "A query among the training points, joined to the k nearest, beside a bar chart of their "
        "votes.",
        columns=2,
        height=3.4,
        width_ratios=[2.4, 1],
    )
    left, right = picture.axes
    plane = ClassMap(left, train, classes)
    spokes = [left.plot([], [], color=colour, zorder=1.5, gid="spokes")[0] for colour in colours]
    circle = Circle((0, 0), 0, fill=False, color=GREY, ls="--", lw=1, label="as far as the k-th")
    left.add_patch(circle).set_gid("reach")
    plane.add_rings("voter")
    query = Query(left, (0.2, 0.1) if x is None else None)

    bars = right.bar(range(len(names)), 0, color=colours, gid="bar")
    names_fit = len("".join(names)) <= 21
    right.set_xticks(range(len(names)), [literal(name) if names_fit else "" for name in names])
    right.set(ylim=(0, largest_k), yticks=range(0, largest_k + 1, 3 if largest_k > 5 else 1))
    label(right, "" if names_fit else "class, by its colour", "votes")
    legend_below(picture, columns=6 if names_fit else 3)

    def draw(k: int, x1: float, x2: float) -> str:
        r2 = ((points - [x1, x2]) ** 2).sum(axis=1)
        row_votes = votes_of_rows(r2, k)
        is_voter = row_votes > 0
        votes = np.bincount(codes, row_votes)
        for code, (lines, bar) in enumerate(zip(spokes, bars, strict=True)):
            path = np.repeat(points[is_voter & (codes == code)], 2, axis=0)
            path[1::2] = x1, x2  # back to the query after each voter
            lines.set_data(*path.T)
            bar.set_height(votes[code])
        plane.ring(is_voter)
        circle.set(center=(x1, x2), radius=np.sqrt(r2[is_voter].max()))

        winner = names[int(k_nearest_vote(r2, codes, k))]
        tally = ", ".join(f"{n:.3g} for {name}" for n, name in zip(votes, names, strict=True))
        caption = f"{query.move(x1, x2)}, k = {k}. Votes: {tally}. The prediction is {winner}"
        is_tied_vote = np.isclose(votes, votes.max()).sum() > 1
        caption += ", which has the nearest voter." if is_tied_vote else "."
        if n_tied := np.sum(is_voter & (row_votes < 1)):
            caption += f" {n_tied} points tie for the last place, and share the votes left."
        return caption if left.get_aspect() == 1 else caption + STRETCHED

    k_slider = int_slider("k", min(5, largest_k), 1, largest_k, named=[1, 2, largest_k])
    moving = [*plane.artists, *spokes, circle, query.star, *bars]
    return Explorer(picture, {"k": k_slider, **query.controls}, moving, draw, [query.drag])


LARGEST_K = 40


def choose_k(x: ArrayLike | Evaluation | None = None, labels: ArrayLike | None = None) -> Explorer:
    """The map of kNN at each k, beside its training and leave-one-out errors.

    `x` is (N, D) and `labels` (N,). Or pass a report from `evaluate` as `x`, or nothing for the
    arcs of lesson 01. Returns the explorer, whose control is `k`.

    >>> choose_k().set(k=5).caption
    'k = 5. Training errors: 6. Leave-one-out errors: 6 of 60.'
    """
    rows = tuned_rows(x, labels)
    train, classes, out = rows.train, rows.classes, rows.out
    points, truth = train.values, classes.codes
    largest_k = min(LARGEST_K, len(points) - most_left_out(out))
    ks = list(range(1, largest_k + 1))
    vote_weights = 1 / classes.counts if rows.balanced else None
    other_rows = Voters(points, points, truth, largest_k, out)
    all_rows = Voters(points, points, truth, largest_k)
    wrong_left_out = np.array([other_rows.predict(k, vote_weights) != truth for k in ks])
    wrong_in_training = np.array([all_rows.predict(k, vote_weights) != truth for k in ks])

    picture = figure(
        "The labelled points under k nearest neighbours, beside the training and leave-one-out "
        "errors at every k.",
        columns=2,
        height=3.5,
        width_ratios=[1.3, 1],
    )
    left, right = picture.axes
    plane = ClassMap(left, train, classes)
    plane.add_rings("misclassified when left out")
    voters = None if plane.mesh is None else Voters(plane.mesh, points, truth, largest_k)
    right.plot(ks, rows.errors(wrong_left_out), color=INK, label=method_name(out).lower())
    right.plot(ks, rows.errors(wrong_in_training), "--", color=GREY, label="training")
    right.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    rows.label(right, "k")
    line = cursor(right)
    legend_below(picture, columns=5 if x is None else 3)

    def draw(k: int) -> str:
        if voters is not None:
            plane.shade(voters.predict(k, vote_weights))
        plane.ring(wrong_left_out[k - 1])
        line.set_xdata([k, k])
        return (
            f"k = {k}. Training errors: {rows.in_words(wrong_in_training[k - 1], total=False)}. "
            f"{method_name(out)} errors: {rows.in_words(wrong_left_out[k - 1])}."
        )

    return Explorer(
        picture,
        {"k": int_slider("k", 1, 1, largest_k, named=ks[:2])},
        [*plane.artists, line],
        draw,
    )


ROWS, COLUMNS, CASES = 3, 7, 20


def knn_voters() -> Explorer:
    """The training images that vote on a test image, for the hardest test images."""
    x, labels, queries, truth = load_nndata()
    voters = Voters(queries, x, labels, ROWS * COLUMNS)
    index = voters.index
    # An image's hardness counts its voters of the wrong class, and more the nearer they are.
    is_wrong_class = labels[index] != truth[:, None]
    hardness = is_wrong_class @ np.arange(ROWS * COLUMNS, 0, -1)
    hard = np.argsort(-hardness, kind="stable")[:CASES]
    # Open on the first image that one voter gets wrong and three get right.
    saved_by_three = is_wrong_class[hard, 0] & (voters.predict(3)[hard] == truth[hard])
    opening_case = int(saved_by_three.argmax()) + 1

    picture = figure(
        "A test image beside its k nearest training images: fives in blue, nines in orange. "
        "The next nearest, which have no vote, are faint.",
        columns=2,
        height=3.0,
        width_ratios=[1, 3],
    )
    left, right = picture.axes
    query = DigitGrid(left, 1, 1, captions=False)
    neighbours = DigitGrid(right, ROWS, COLUMNS, captions=False)
    label(left, title="The test image")
    label(right, title="Nearest first: fives in blue, nines in orange. Faint ones have no vote")

    def draw(k: int, case: int) -> str:
        image = hard[case - 1]
        votes = labels[index[image, :k]]
        query.show(queries[[image]])
        neighbours.show(x[index[image]], digit_colours(labels[index[image]]), strong=k)
        winner = voters.predict(k)[image]
        return (
            f"Test image {image}, k = {k}. Votes: {np.sum(votes == 5)} for five, "
            f"{np.sum(votes == 9)} for nine. The prediction, {winner}, is "
            f"{'right' if winner == truth[image] else 'wrong'}."
        )

    controls = {
        "k": int_slider("k", 3, 1, ROWS * COLUMNS, named=[1]),
        "case": int_slider("hard case", opening_case, 1, CASES, named=range(1, 7)),
    }
    return Explorer(picture, controls, query.artists + neighbours.artists, draw)
