"""Soft nearest neighbours: one Parzen density per class, joined by Bayes' rule."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core.arrays import Floats, Labels
from .._core.inputs import as_labelled, as_priors, as_queries, check_positive
from .class_distances import class_distances, normalise_logs


def soft_near_neigh(
    xtrain: ArrayLike,
    xtest: ArrayLike,
    trainlabels: ArrayLike,
    sigma2: float,
    *,
    priors: ArrayLike | Mapping[Any, float] | None = None,
) -> Labels:
    """The most probable label for each row of `xtest`, with a Gaussian on every training row.

    Classes that are equally probable are decided by the nearest member.
    `textbook.soft_near_neigh` says it in a few lines.

    xtrain : (N, D), a point in each row
    xtest : (M, D)
    trainlabels : (N,), of any type
    sigma2 : the Gaussians' variance; `select_sigma2` chooses one
    priors : as in `class_log_posterior`

    Returns (M,) labels.

    >>> nn.soft_near_neigh([0, 1, 3], [2.1, 4], ["cat", "cat", "dog"], sigma2=2).tolist()
    ['cat', 'dog']
    """
    train, classes = as_labelled(xtrain, trainlabels)
    queries, sigma2 = as_queries(xtest, "xtest", train), check_positive(sigma2)
    given_priors = as_priors(priors, classes.labels)
    winners = np.empty(len(queries), dtype=np.int64)
    for rows, block in class_distances(queries, train.values, classes):
        winners[rows], _ = block.classify(sigma2, given_priors)
    return classes.labels[winners]


def class_log_posterior(
    xtrain: ArrayLike,
    xtest: ArrayLike,
    trainlabels: ArrayLike,
    sigma2: float,
    *,
    priors: ArrayLike | Mapping[Any, float] | None = None,
) -> Floats:
    """log p(c | x) under soft nearest neighbours. `textbook.class_log_posterior` is the idea.

    xtrain : (N, D), a point in each row
    xtest : (M, D)
    trainlabels : (N,), with C different labels
    sigma2 : the Gaussians' variance
    priors : (C,) probabilities in the order of the columns, or a dict by label. The default is each
        class's share of the training rows.

    Returns (M, C), with a column for each label, sorted.

    >>> np.exp(nn.class_log_posterior([0, 1, 3], [2], ["cat", "cat", "dog"], 2)).round(2)
    array([[0.6, 0.4]])
    """
    train, classes = as_labelled(xtrain, trainlabels)
    queries, sigma2 = as_queries(xtest, "xtest", train), check_positive(sigma2)
    given_priors = as_priors(priors, classes.labels)
    log_p = np.empty((len(queries), len(classes.labels)))
    for rows, block in class_distances(queries, train.values, classes):
        log_p[rows] = normalise_logs(block.log_joint(sigma2, given_priors))
    return log_p
