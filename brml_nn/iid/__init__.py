"""The nearest-neighbour test for non-IID data: do rows that are alike sit close in the file?

The test and the row scores are those of Cummings, Snorrason and Mueller (2023), as in cleanlab's
Datalab. The change-point scan follows Chen and Zhang (2015).
"""

from .background import background_cdf
from .change_point import ChangePoint, find_change_point
from .check import IIDResult, check_iid
from .graph import neighbour_graph
from .scenarios import power, scenario, shuffled_and_drifting
from .statistics import ks_statistic

__all__ = [
    "ChangePoint",
    "IIDResult",
    "background_cdf",
    "check_iid",
    "find_change_point",
    "ks_statistic",
    "neighbour_graph",
    "power",
    "scenario",
    "shuffled_and_drifting",
]
