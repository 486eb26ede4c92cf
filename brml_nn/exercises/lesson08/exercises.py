import numpy as np

from ..checking import Case, FunctionExercise, ValueExercise


def area() -> float:
    # Row 0 of 11 has background d/10, whose area from a to b is (b² − a²)/20.
    cuts, heights = np.array([0, 1, 2, 10]), np.array([0, 1 / 2, 1])
    return np.abs(heights * np.diff(cuts) - np.diff(cuts**2) / 20).sum()


area_by_hand = ValueExercise(
    task="Find the area A for row 0 of 11, whose two neighbours are rows 1 and 2.",
    model=area,
    rtol=2e-3,
    mistakes={
        "The first piece's difference is negative. Take each piece's absolute value.": 3.5,
        "That is the row score. The question asks for the area.": 1 - np.tanh(area() / 11),
        "The last piece, from the largest gap to N − 1, is missing.": 0.4,
        "The first piece, from 0 to the smallest gap, is missing.": 3.55,
    },
    hints=[
        "The row's gaps cut the axis into pieces. On each, compare the areas under the two curves.",
        "The cuts are 0, 1, 2 and 10. On the three pieces the empirical CDF is 0, 1/2 and 1.",
        "Row 0 has rows on one side only, so its background is the straight line d/10.",
        "The background's areas are 0.05, 0.15 and 4.8.",
    ],
    explanation="|0 − 0.05| + |0.5 − 0.15| + |8 − 4.8| = 3.6. The row score is 1 − tanh(3.6/11).",
)


def our_crossing_edges(neighbours: np.ndarray, t: int) -> int:
    before = np.arange(len(neighbours)) < t
    return np.sum(before[neighbours] != before[:, None])


def _cases() -> list[Case]:
    graph = np.array([[1, 4], [0, 3], [5, 6], [1, 4], [5, 0], [4, 6], [7, 1], [6, 5]])
    return [Case(f"8 rows with k = 2, cut at t = {t}", (graph, t)) for t in (4, 2, 7, 1)]


crossing_edges = FunctionExercise(
    task="Count the edges that cross the cut just before row t.",
    model=our_crossing_edges,
    cases=_cases,
    mistakes={
        "That counts only the edges that point forwards. Those that point back cross too.": {
            "!=": "<"
        },
        "That counts only the edges that point back. Those that point forwards cross too.": {
            "!=": ">"
        },
        "Row t is the first row after the cut, not the last before it.": {"< t": "<= t"},
        "Those are the edges that stay on one side.": {"!=": "=="},
    },
    hints=[
        "Each row is either before the cut or after it. An edge crosses if its two rows differ.",
        "before = np.arange(len(neighbours)) < t says which side each row is on.",
        "before[neighbours] is the side of each neighbour. Compare it with before[:, None].",
    ],
    explanation="An edge crosses the cut when exactly one of its two rows is before the cut.",
)
