"""Leave-one-out between the values of a scan, without computing every distance again.

A row's log loss is a smooth function of log σ², so a polynomial through its nearest values in the
scan nearly always gives it. A row's prediction stays the same if its margin at those values is
larger than all that the margin changes by. Only the rows that are in doubt need their distances.
"""

import numpy as np

from .._core.arrays import Bools, Floats
from .sigma2_search import LeaveOneOut, Sweep

NODES = 10  # values of the scan that each polynomial passes through
AGREEMENT = 1e-4  # relative, between that polynomial and one through two values fewer


def losses_between(loo: LeaveOneOut, scan: Sweep, grid: Floats) -> Floats:
    """Grid × rows: each row's log loss at each σ² of `grid`."""
    with np.errstate(over="ignore", invalid="ignore"):
        losses = np.array([_interpolate(scan, sigma2, NODES) for sigma2 in grid])
        rougher = np.array([_interpolate(scan, sigma2, NODES - 2) for sigma2 in grid])
        agree = np.abs(losses - rougher) < AGREEMENT * loo.mean_loss(losses)[:, None]
    in_doubt = np.flatnonzero(~agree.all(axis=0))
    losses[:, in_doubt] = loo.sweep(grid, some=in_doubt).losses
    return losses


def wrong_between(loo: LeaveOneOut, scan: Sweep, sigma2: float) -> Bools:
    """Is each row misclassified at this σ²?"""
    nearest = np.argsort(np.abs(np.log(scan.grid) - np.log(sigma2)))[:3]
    margins, wrong = scan.margins[nearest], scan.wrong[nearest[0]].copy()
    with np.errstate(invalid="ignore"):
        is_steady = np.abs(margins).min(axis=0) > np.ptp(margins, axis=0)
    is_steady &= scan.grid[0] <= sigma2 <= scan.grid[-1]
    in_doubt = np.flatnonzero(~is_steady)
    wrong[in_doubt] = loo.sweep(np.array([sigma2]), some=in_doubt).wrong[0]
    return wrong


def _interpolate(scan: Sweep, sigma2: float, n_nodes: int) -> Floats:
    offsets = np.log(scan.grid) - np.log(sigma2)
    nodes = np.argsort(np.abs(offsets))[:n_nodes]
    # At an offset of 0, a polynomial's value is its constant term.
    weights = np.linalg.inv(np.vander(offsets[nodes], increasing=True))[0]
    return weights @ scan.losses[nodes]
