"""Correct answers written unlike the models: loops, SciPy, true refits, lists, and warnings."""

import itertools
from collections import Counter

import numpy as np


def squared_distances(a, b):
    from scipy.spatial.distance import cdist

    return cdist(a, b) ** 2


def log_sum_exp(a, axis=-1, weights=None, keepdims=False):
    logs = a if weights is None else np.log(weights) + a  # warns at a zero weight
    return np.logaddexp.reduce(logs, axis=axis, keepdims=keepdims)


def parzen_log_density(x, centres, sigma2):
    from scipy.stats import norm

    deviations = np.sqrt(np.broadcast_to(sigma2, len(centres)))[:, None]
    bumps = np.array([norm.logpdf(query, centres, deviations).sum(1) for query in x])
    return log_sum_exp(bumps, weights=np.full(bumps.shape, 1 / len(centres)))


def log_posterior(xtrain, xtest, trainlabels, sigma2, priors=None):
    columns = []
    for index, label in enumerate(sorted(set(trainlabels))):
        prior = np.mean(trainlabels == label) if priors is None else priors[index]
        centres = xtrain[trainlabels == label]
        columns.append(parzen_log_density(xtest, centres, sigma2) + np.log(prior))
    joint = np.array(columns).T
    return joint - log_sum_exp(joint, keepdims=True)  # an argument that the stand-in lacks


def soft_near_neigh(xtrain, xtest, trainlabels, sigma2):
    names = sorted(set(trainlabels))
    return [names[row.argmax()] for row in log_posterior(xtrain, xtest, trainlabels, sigma2)]


def loo_errors(x, labels, sigma2, exclude=0):
    r2, errors = squared_distances(x, x), 0
    for n in range(len(x)):
        kept = abs(np.arange(len(x)) - n) > exclude
        kernels = np.exp((r2[n, kept].min() - r2[n, kept]) / (2 * sigma2))
        votes = {label: kernels[labels[kept] == label].sum() for label in np.unique(labels[kept])}
        errors += max(votes, key=votes.get) != labels[n]
    return errors


def tune_and_test(xtrain, trainlabels, xtest, testlabels, grid):
    grid.sort()  # changes the caller's array
    errors, negated = min((loo_errors(xtrain, trainlabels, s), -s) for s in grid)
    guesses = soft_near_neigh(xtrain, xtest, trainlabels, -negated)
    return [-negated, errors, sum(guesses == testlabels) / len(testlabels)]


def background_cdf(n):
    gaps = Counter(j - i for i, j in itertools.combinations(range(n), 2))
    return np.cumsum([gaps[d] for d in range(n)]) / gaps.total()


def row_background_cdf(n, i):
    return [sum(0 < abs(i - j) <= d for j in range(n)) / (n - 1) for d in range(n)]


def block_background_cdf(sizes):
    n = sum(sizes)
    mass = np.zeros(n)
    for size in sizes:
        for i, j in itertools.permutations(range(size), 2):
            mass[abs(i - j)] += 1 / n / (size - 1)
    return mass.cumsum()


def foreground_cdf(neighbours, position):
    gaps = np.sort([abs(position - position[column]) for column in neighbours.T], axis=None)
    return np.searchsorted(gaps, np.arange(len(position)), side="right") / len(gaps)


def ks_statistic(foreground, background):
    return np.linalg.norm(foreground - background, np.inf)


def one_sided(foreground, background):
    close = [f - b for f, b in zip(foreground, background, strict=True)]
    far = [(1 - f) - (1 - b) for f, b in zip(foreground, background, strict=True)]
    return max(close), max(far), min(d for d, c in enumerate(close) if max(close) - c <= 1e-12)


def p_value(observed, null):
    return np.mean([observed - t <= 1e-12 for t in [observed, *null]])


def permutation_test(neighbours, background, positions):
    orders = [np.arange(len(background)), *positions]
    first, *rest = (ks_statistic(foreground_cdf(neighbours, p), background) for p in orders)
    return first, p_value(first, np.array(rest))


def shuffle_within(sizes, rng):
    return np.lexsort([rng.random(sum(sizes)), np.repeat(range(len(sizes)), sizes)]).tolist()
