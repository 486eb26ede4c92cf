"""Pictures with sliders. Call one at the end of a cell; each works with no arguments."""

from .lesson00 import draw_digit, nearest_digit
from .lesson01 import choose_k, knn_voters, query_voters
from .lesson02 import parzen_1d, parzen_2d
from .lesson03 import class_balance, one_outlier, posterior_map, query_weights
from .lesson04 import naive_against_stable
from .lesson05 import misread_digits, mistake_switches
from .lesson06 import neighbour_gaps, pair_grid, row_background
from .lesson07 import drift_and_ks, iid_test, null_histogram
from .lesson08 import every_scale, row_score, scores_and_scan
from .lesson09 import digit_window, left_out_block
from .lesson10 import feature_scale, pca_components
from .lesson11 import centres_per_class, far_from_the_data
from .lesson12 import choose_sigma2
from .lesson13 import folds_on_the_file, leave_out_a_speaker
from .lesson14 import many_refits, spread_of_distances, towards_bayes
from .lesson15 import nearest_definitions, two_variances, weights_descending
from .lesson16 import promised_coverage, reliability

__all__ = [
    "centres_per_class",
    "choose_k",
    "choose_sigma2",
    "class_balance",
    "digit_window",
    "draw_digit",
    "drift_and_ks",
    "every_scale",
    "far_from_the_data",
    "feature_scale",
    "folds_on_the_file",
    "iid_test",
    "knn_voters",
    "leave_out_a_speaker",
    "left_out_block",
    "many_refits",
    "misread_digits",
    "mistake_switches",
    "naive_against_stable",
    "nearest_definitions",
    "nearest_digit",
    "neighbour_gaps",
    "null_histogram",
    "one_outlier",
    "pair_grid",
    "parzen_1d",
    "parzen_2d",
    "pca_components",
    "posterior_map",
    "promised_coverage",
    "query_voters",
    "query_weights",
    "reliability",
    "row_background",
    "row_score",
    "scores_and_scan",
    "spread_of_distances",
    "towards_bayes",
    "two_variances",
    "weights_descending",
]
