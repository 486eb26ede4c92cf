"""Soft nearest neighbours: one Parzen density per class, joined by Bayes' rule."""

from typing import Any

import numpy as np

from .._core.arrays import Floats, Labels
from .._core.inputs import as_labelled, as_priors, as_queries, positive
from .class_distances import class_distances, normalise


def soft_near_neigh(
    xtrain: Any, xtest: Any, trainlabels: Any, sigma2: float, *, priors: Any = None
) -> Labels:
    """The most probable label for each row of `xtest`. `sigma2` is the kernels' variance.

    Classes that are equally probable are decided as in `near_neigh`, by the nearest member.
    `priors` is as in `class_log_posterior`.
    """
    train, classes = as_labelled(xtrain, trainlabels)
    queries, sigma2 = as_queries(xtest, "xtest", train), positive(sigma2)
    p = None if priors is None else as_priors(priors, classes.labels)
    blocks = class_distances(queries, train.values, classes)
    winners = [block.winners(block.scores(sigma2, p), sigma2, p) for _, block in blocks]
    return classes.labels[np.concatenate(winners)]


def class_log_posterior(
    xtrain: Any, xtest: Any, trainlabels: Any, sigma2: float, *, priors: Any = None
) -> Floats:
    """log p(c | x), with a row for each row of `xtest` and a column for each label, sorted.

    `priors` defaults to each class's share of the training rows. Give it as probabilities in
    the order of the columns, or as a dict from label to probability.
    """
    train, classes = as_labelled(xtrain, trainlabels)
    queries, sigma2 = as_queries(xtest, "xtest", train), positive(sigma2)
    p = None if priors is None else as_priors(priors, classes.labels)
    log_p = np.empty((len(queries), len(classes.labels)))
    for rows, block in class_distances(queries, train.values, classes):
        log_p[rows] = normalise(block.scores(sigma2, p))
    return log_p
