"""Module paths of release 03a0f6a that have moved. Programs and pickles still import them."""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# (old package, new package): its modules, written `old:new` where the name changed too.
MOVES = {
    ("", "_core"): "arrays bundled_files distances inputs limits neighbours notices "
    "results:reports",
    ("", "classify"): "class_distances dead_heats knn leave_one_out parzen sigma2_search "
    "sigma2_selection soft",
    ("", "exercises"): "flawed",
    ("inputs", "_core.inputs"): "labels points settings",
    ("beyond", "_core"): "table:reports",
    ("exercises.part1", "exercises"): "lesson00 lesson01 lesson02 lesson03 lesson04 "
    "lesson05_choice lesson05_classifier lesson05_density",
    ("exercises.part2", "exercises"): "lesson06 lesson07 lesson08 lesson09",
    ("exercises.part3", "exercises"): "lesson10 lesson11 lesson12",
    ("explore.part1", "explore"): "choose_k choose_sigma2 class_balance knn_voters misread_digits "
    "mistake_switches naive_against_stable nearest_digit parzen_1d parzen_2d posterior_map "
    "query_weights shared",
    ("explore.part2", "explore"): "drifting_file:drift_and_ks gap_histograms:neighbour_gaps "
    "grid_of_pairs:pair_grid ks_by_k:iid_test left_out_rows:left_out_block "
    "mnist_windows:digit_window one_row:row_background random_orders:null_histogram "
    "scenario_views:scores_and_scan shaded_area:row_score",
    ("explore.part3", "explore"): "centres_per_class far_from_the_data feature_scale "
    "pca_components",
    ("plots.part1", "plots"): "densities examples:training_points limits:posterior_bound "
    "selection:error_curves",
    ("plots.part2", "plots"): "files:file_orders pairs_of_places panels:gap_panels "
    "verdicts:iid_verdicts",
    ("plots.part3", "plots"): "centres confusion covariance",
}


def _path(*parts: str) -> str:
    return ".".join(filter(None, ["brml_nn", *parts]))


PARTS = {_path(old): _path(new) for old, new in MOVES if ".part" in old}
NEW_NAME = PARTS | {
    _path(old, name.split(":")[0]): _path(new, name.split(":")[-1])
    for (old, new), names in MOVES.items()
    for name in names.split()
}


class _Part(ModuleType):
    """A `part` package, whose names are now those of the package above it."""

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(NEW_NAME[self.__name__]), name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not (isinstance(value, ModuleType) and hasattr(self, name)):  # keep explorers in view
            super().__setattr__(name, value)


class _Finder(Loader):
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in NEW_NAME else None

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return _Part(spec.name) if spec.name in PARTS else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ not in PARTS:
            sys.modules[module.__name__] = import_module(NEW_NAME[module.__name__])


def old_attribute(name: str) -> ModuleType:
    """The package's `__getattr__`: `nn.knn` needed no import of its own."""
    if _path(name) not in NEW_NAME:
        raise AttributeError(f"module 'brml_nn' has no attribute {name!r}")
    return import_module(_path(name))


sys.meta_path.insert(0, _Finder())
