"""Questions on lesson 01: nearest neighbours."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from ...plots.style import label
from ..bank.formatting import as_list, as_point, as_table
from ..bank.kind import kind, pick, require
from ..bank.writing import numeric_question, with_picture
from ..checking.question import Question


@kind(1, "Leave-one-out errors by hand")
def leave_one_out(rng: Generator) -> Question:
    x = np.sort(rng.choice(30, 7, replace=False))
    labels = rng.choice(["A", "B"], 7)
    distances = np.abs(x - x[:, None])
    two_smallest = np.sort(distances)[:, 1:3]
    require(np.all(np.diff(two_smallest) > 0), 2 <= np.sum(labels == "A") <= 5)
    nearest = np.argsort(distances)[:, 1]
    wrong = labels[nearest] != labels
    working = {"Point": x, "Nearest": x[nearest], "Same class?": np.where(wrong, "no", "yes")}
    return numeric_question(
        task=f"""Seven training points lie on a line. The table gives the position and the class of
        each point.

        {as_table({"Position": x, "Class": labels})}

        How many of the points does 1-NN misclassify in leave-one-out cross-validation?""",
        answer=wrong.sum(),
        mistakes={
            """That is the number of training errors, where each point is its own nearest neighbour.
            Leave each point out before you look for its nearest neighbour.""": 0,
            "That is the number of points that are classified correctly. Count the others.": (
                7 - wrong.sum()
            ),
        },
        solution=f"""Leave out each point in turn, and find the nearest of the other six points.
        1-NN predicts the class of that neighbour.

        {as_table(working)}

        A point is misclassified when its nearest neighbour has a different class. So the number of
        errors is **{wrong.sum()}**.""",
    )


@kind(1, "Count the votes of kNN")
def voters(rng: Generator) -> Question:
    grid_points = np.transpose(np.divmod(rng.choice(81, 13, replace=False), 9))
    query, points = grid_points[0], grid_points[1:]
    k = pick(rng, 7, 9)
    r2 = np.sum((points - query) ** 2, axis=1)
    nearest_first = np.argsort(r2, kind="stable")
    points, r2 = points[nearest_first], r2[nearest_first]
    require(np.sqrt(r2[k]) - np.sqrt(r2[k - 1]) > 0.4)  # so that the k nearest can be seen
    require(np.abs(query - 4).max() <= 2)
    votes = rng.integers(2, k - 1)
    voter_is_triangle = rng.permutation(k) < votes
    other_is_triangle = rng.permutation(12 - k) < (12 - k) // 2
    is_triangle = np.r_[voter_is_triangle, other_is_triangle]
    # These are sorted by position, so that the alt text does not reveal which are nearest.
    circles = np.unique(points[~is_triangle], axis=0)
    triangles = np.unique(points[is_triangle], axis=0)

    def draw(ax: Axes) -> None:
        ax.plot(*circles.T, "o", color="black")
        ax.plot(*triangles.T, "^", color="white", markeredgecolor="black", markersize=8)
        ax.plot(*query, "*", color="black", markersize=14)
        ax.set(xticks=range(9), yticks=range(9), xlim=(-0.5, 8.5), ylim=(-0.5, 8.5), aspect=1)
        label(ax, "x₁", "x₂")
        ax.grid(color="0.85")

    question = numeric_question(
        task=f"""The circles and the triangles are training points of two classes. The star is the
        query, the point that we want to classify. kNN uses Euclidean distance and k = {k}. How many
        of the {k} votes go to the triangles?""",
        answer=votes,
        mistakes={"That is the number of votes for the circles. Count the triangles.": k - votes},
        solution=f"""For each point, count the grid squares across from the star, and the grid
        squares up or down. Square the two counts and add them, to get the squared distance.

        The {k} smallest squared distances are {as_list(r2[:k])}. The next one is {r2[k]}, so that
        point is too far away to vote.

        Among the {k} nearest points, the triangles are at
        {as_list(map(as_point, points[:k][voter_is_triangle]))}. So the triangles get **{votes}**
        votes.""",
    )
    alt = f"""A grid with a star at {as_point(query)}, circles at {as_list(map(as_point, circles))},
        and triangles at {as_list(map(as_point, triangles))}."""
    return with_picture(question, alt, draw)


@kind(1, "Neighbours at the same distance")
def shared_votes(rng: Generator) -> Question:
    distances = rng.integers(1, 6, 8)
    is_a = rng.random(8) < 0.5
    k = rng.integers(3, 6)
    kth_distance = np.sort(distances)[k - 1]
    nearer, tied = distances < kth_distance, distances == kth_distance
    nearer_in_a, tied_in_a = is_a[nearer].sum(), is_a[tied].sum()
    require(nearer.any(), 0 < tied_in_a < tied.sum())
    votes_left = k - nearer.sum()
    votes = nearer_in_a + votes_left * tied_in_a / tied.sum()
    return numeric_question(
        task=f"""The table gives the distances from a query to eight training points.

        {as_table({"Distance": distances, "Class": np.where(is_a, "A", "B")})}

        kNN has k votes to give out, but several points may be tied at the k-th smallest distance.
        Use this rule. Each point that is nearer than that distance gets one vote. The tied points
        then share the remaining votes equally.

        With k = {k}, how many votes does class A get?""",
        answer=votes,
        mistakes={
            "That is the number of votes for class B. The question asks about class A.": k - votes,
            f"""You gave every tied point a whole vote. There are only {k} votes in total, so the
            tied points must share.""": nearer_in_a + tied_in_a,
            "You left out the tied points. They share the votes that remain.": nearer_in_a,
        },
        solution=f"""Sort the distances: {as_list(np.sort(distances))}. With k = {k}, the k-th
        smallest is {kth_distance}. The points that are nearer than this take {nearer.sum()} of the
        {k} votes, and class A gets {nearer_in_a} from them.

        That leaves {votes_left} to share among the {tied.sum()} points at distance {kth_distance},
        so each of them gets {votes_left}/{tied.sum()} of a vote. Class A has {tied_in_a} of these
        tied points. Its total is {nearer_in_a} + {tied_in_a} × {votes_left}/{tied.sum()} =
        **{votes:.3g}**.""",
        atol=0.02,
    )
