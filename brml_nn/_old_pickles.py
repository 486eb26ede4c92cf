"""Opening results and estimators that earlier releases pickled.

A pickle names each object's class by its module, and holds the object's attributes. So two things
can go out of date: the class may have moved, and its attributes may have changed. Both are
dealt with here and nowhere else. Classes are named as text, so this module loads none of them.
"""

import sys
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

import numpy as np

# For each module that is gone, where its classes are now.
MOVED: dict[str, dict[str, str]] = {
    "brml_nn.beyond.confusion": {"Confusion": "brml_nn.scoring:Confusion"},
    "brml_nn.exercises.feedback": {"Feedback": "brml_nn.exercises.checking.feedback:Feedback"},
    "brml_nn.inputs": {},
    "brml_nn.inputs.points": {"Points": "brml_nn._core.inputs.points:Points"},
    "brml_nn.knn": {"KSelection": "brml_nn.classify.knn:KSelection"},
    "brml_nn.sigma2_selection": {
        "Sigma2Selection": "brml_nn.classify.sigma2_selection:Sigma2Selection"
    },
    "brml_nn.tables.coding": {"Coder": "brml_nn.tables.encoding:TableEncoder"},
    "brml_nn.tables.evaluation": {
        "Account": "brml_nn.tables.report:Details",
        "Evaluation": "brml_nn.tables.report:Evaluation",
    },
    "brml_nn.tables.findings": {"Account": "brml_nn.tables.report:Details"},
}


class _MovedModules:
    """An import hook. It builds a module of `MOVED` when `pickle` asks for one."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Returning None asks Python for an ordinary, empty module."""

    def exec_module(self, module: ModuleType) -> None:
        for old_name, new_place in MOVED[module.__name__].items():
            setattr(module, old_name, resolve_name(new_place))


def install() -> None:
    """Let `pickle` find the classes that have moved. `import brml_nn` calls this."""
    sys.meta_path.append(_MovedModules())


def estimator_state(state: dict[str, Any]) -> dict[str, Any]:
    """The attributes of a pickled `SoftNearestNeighbours`, with any that it lacks filled in.

    Release 0.1.0 had no priors, feature weights or temperature.
    """
    defaults: dict[str, Any] = {"priors": None, "weights": None}
    is_fitted = "_x" in state
    if is_fitted:
        n_features = state["_x"].shape[1]
        defaults |= {"_priors": None, "temperature_": 1.0, "weights_": np.ones(n_features)}
    return defaults | state


def _renamed(state: dict[str, Any], **new_names: str) -> dict[str, Any]:
    return {new_names.get(name, name): value for name, value in state.items()}


def iid_state(state: dict[str, Any]) -> dict[str, Any]:
    """The attributes of an `IIDResult` or a `ChangePoint`."""
    return _renamed(state, _wild="_outliers", _auto="_metric_is_auto", _memory="_autocorrelated")


def evaluation_state(state: dict[str, Any]) -> dict[str, Any]:
    return _renamed(state, _account="_details")


def prepared_state(state: dict[str, Any]) -> dict[str, Any]:
    return _renamed(state, _gaps="_missing", _ties="_dependence")


def details_state(state: dict[str, Any]) -> dict[str, Any]:
    """The attributes of a report's `Details`, which was called `Account` before 0.3.0."""
    if "n_rows" in state:
        return state
    sort_key = state.get("sorted_by")
    state = state | {
        "sorted_by": () if sort_key is None else (sort_key,),
        "duplicates": state.get("copies", ()),  # at first this held a count, which named no rows
    }
    return _renamed(
        state,
        rows="n_rows",
        folds="n_folds",
        units="n_units",
        by="split_column",
        shuffled_balanced="shuffled_balanced_accuracy",
        as_before="previous_label_accuracy",
        unseen="untrained_classes",
        measurements="numeric",
        categories="categorical",
        gaps="missing",
        guessed="automatic",
        respelt="spellings",
        strays="unread_cells",
        wild="outliers",
        alone="best_single_feature",
    )


def encoder_state(state: dict[str, Any]) -> dict[str, Any]:
    """The attributes of a `TableEncoder`, which was called `Coder` before 0.3.0.

    A `Coder` took a run of nines as missing if it was one of its `marks`, or an outlier. It kept no
    training range, so it refuses no rows.
    """
    if "numeric" in state:
        return state
    state = _renamed(
        state,
        measurements="numeric",
        categories="categorical",
        values_="categories_",
        rare_gaps_="seldom_missing_",
    )
    state["number_formats"], marks = None, state.pop("marks") or {}
    if "scaling_" in state:  # it was fitted
        sizes = [float("9" * n + end) for n in range(2, 10) for end in ("", ".9", ".99", ".999")]
        nines = np.array([-9.0, *sizes, *np.negative(sizes)])[:, None]
        is_code = state["scaling_"].is_outlier(nines)
        for j, name in enumerate(state["numeric"]):
            is_code[:, j] |= np.isin(nines[:, 0], marks.get(name, []))
            is_code[:, j] &= name not in state["as_written"]
        state["missing_codes_"] = np.where(is_code, nines, np.nan)
        state["range_"], state["margin_"] = (-np.inf, np.inf), np.inf
    return state
