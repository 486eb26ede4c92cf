"""Arrays in, figures out, in one style. Each figure shows itself at the end of a cell."""

from .confusion import confusion_grid, evaluation
from .covariance import principal_digits, variance_spectrum, whitening_steps
from .densities import bayes_on_a_line, density_and_cdf, gaussians, histograms, limit_bound
from .error_curves import k_curve, log_loss_curve, sigma2_steps
from .file_orders import gap_cdfs, pairings, two_files
from .iid_results import change_point, iid
from .reliability_diagram import reliability
from .training_points import digits, mixture_centres, voronoi

__all__ = [
    "bayes_on_a_line",
    "change_point",
    "confusion_grid",
    "density_and_cdf",
    "digits",
    "evaluation",
    "gap_cdfs",
    "gaussians",
    "histograms",
    "iid",
    "k_curve",
    "limit_bound",
    "log_loss_curve",
    "mixture_centres",
    "pairings",
    "principal_digits",
    "reliability",
    "sigma2_steps",
    "two_files",
    "variance_spectrum",
    "voronoi",
    "whitening_steps",
]
