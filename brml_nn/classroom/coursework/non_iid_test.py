"""Assignment 2's data sets and their answers."""

import numpy as np
from scipy.spatial.distance import cdist

from ..._core.arrays import Ints
from . import unknown_sets
from .master import models
from .material import Material, sample_images

NAME = "non-iid-test"
SETS, K, ORDERS, SIZES = "ABCDEFGH", 10, 199, (120, 80)
# Data are drawn again until the p-value is clearly on the side that the rubric describes.
CLEARLY_LARGE, LEAST = 0.2, 1 / (ORDERS + 1)
MOST_ADJACENT_BY_CHANCE = 4


def graph(x: np.ndarray) -> Ints:
    """The neighbours that the notebook finds."""
    r2 = cdist(x, x, "sqeuclidean")
    np.fill_diagonal(r2, np.inf)
    return np.argsort(r2, axis=1, kind="stable")[:, :K]


def material(digits: tuple[int, int], rng: np.random.Generator) -> Material:
    unknown, by_class = _unknown(rng), _sorted_by_class(digits, rng)
    return Material(unknown.arrays | by_class.arrays, unknown.values | by_class.values)


def _unknown(rng: np.random.Generator) -> Material:
    model, n, kinds = models(NAME), unknown_sets.ROWS, unknown_sets.KINDS
    chosen = rng.permutation([*kinds, *rng.choice(kinds, len(SETS) - len(kinds), replace=False)])
    diagnosis = dict(zip(SETS, chosen.tolist(), strict=True))
    positions = np.array([rng.permutation(n) for _ in range(ORDERS)], dtype=np.int64)
    arrays: dict[str, np.ndarray] = {"positions": positions}
    table = []
    for name, kind in diagnosis.items():
        clear = False
        while not clear:
            x, detail = unknown_sets.draw(kind, rng)
            neighbours = graph(x)
            statistic, p = model.permutation_test(neighbours, model.background_cdf(n), positions)
            adjacent = np.sum(np.abs(neighbours[:, 0] - np.arange(n)) == 1)
            clear = {
                "iid": p >= CLEARLY_LARGE and adjacent <= MOST_ADJACENT_BY_CHANCE,
                "repeats": p >= CLEARLY_LARGE,
            }.get(kind, p == LEAST)
        arrays[name] = x
        facts = "; ".join(filter(None, [detail, f"nearest neighbours at gap 1: {adjacent}"]))
        table.append(f"| {name} | {kind} | {statistic:.3f} | {p:.3f} | {facts} |")
    return Material(arrays, {"diagnosis": diagnosis, "table": "\n".join(table)})


def _sorted_by_class(digits: tuple[int, int], rng: np.random.Generator) -> Material:
    model, n, sizes = models(NAME), sum(SIZES), np.array(SIZES, dtype=np.int64)
    stream = np.random.default_rng(0)  # as in the notebook
    anywhere = [stream.permutation(n) for _ in range(ORDERS)]
    in_blocks = [model.shuffle_within(sizes, stream) for _ in range(ORDERS)]
    clear = False
    while not clear:
        first, second = sample_images(digits, SIZES, rng)
        images = np.concatenate([first, second])
        own_block = np.concatenate([graph(first), len(first) + graph(second)])
        whole = model.permutation_test(graph(images), model.background_cdf(n), anywhere)
        within = model.permutation_test(own_block, model.block_background_cdf(sizes), in_blocks)
        clear = whole[1] == LEAST and within[1] >= CLEARLY_LARGE
    quote = "{:.3f} and p = {:.3f}".format
    return Material(
        {"images": images, "sizes": sizes},
        {"a": digits[0], "b": digits[1], "whole": quote(*whole), "within": quote(*within)},
    )
