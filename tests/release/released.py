"""What a user of release 03a0f6a could call, and store. Runs under that release and under ours.

python released.py signatures          prints signatures.txt
python released.py results FILE        pickles seeded results
"""

import dataclasses
import inspect
import pickle
import sys
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np

import brml_nn as nn
from brml_nn import beyond, exercises, explore, iid, scoring, tables
from brml_nn.sklearn import SoftNearestNeighbours

EXPORTING = ["", ".beyond", ".exercises", ".explore", ".iid", ".plots", ".sklearn", ".tables"]
WHOLE = [".beyond.em", ".iid.statistics", ".notebook", ".saving", ".scoring", ".textbook", ".toy"]
SOME = {
    ".cli": ["main"],
    ".classroom.coursework": ["assign"],
    ".classroom.lectures": ["present"],
    ".classroom.lectures.screens": ["Screen"],
    ".exercises.exercise": ["Case", "FunctionExercise", "ValueExercise"],
    ".explore.controls": ["choice", "int_slider", "log_slider", "slider", "switch"],
    ".explore.frame": ["Explorer"],
    ".plots.style": ["BLUE", "figure", "label"],
}


def results():
    """One of each kind of result. Tied rows outnumber one batch of the neighbour search."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=90)
    x = rng.normal(size=(90, 5)) + y[:, None]
    a, b, split = x[:60], x[60:], (x[:60], y[:60], x[60:], y[60:])
    predicted, log_p = nn.near_neigh(a, b, y[:60], 3), nn.class_log_posterior(a, b, y[:60], 2)
    tied = rng.integers(25, size=(9000, 3))
    with warnings.catch_warnings(action="ignore"):
        return {
            "split": nn.digit_pair(3, 8, 2),
            "k": nn.select_k(x, y, exclude=2),
            "sigma2": nn.select_sigma2(x, y),
            "sigma2 by loss": nn.select_sigma2(x, y, criterion="log_loss", exclude=1),
            "accuracy": scoring.accuracy(predicted, y[60:]),
            "reliability": scoring.reliability(log_p, y[60:]),
            "McNemar": scoring.compare(predicted, log_p.argmax(axis=1), y[60:]),
            **{s: nn.check_iid(x, statistic=s, seed=3) for s in ("ks", "multiscale", "cleanlab")},
            "tied": nn.check_iid(tied, permutations=9),
            "change": nn.find_change_point(iid.scenario("mean step", 2, n=100)),
            "prepared": tables.prepare(nn.read_table(tables.PENGUINS), "species"),
            "pca": beyond.fit_pca(x, 2),
            "mixture": beyond.fit_mixture(x, y, 2, 1.0).with_broad(),
            "confusion": beyond.confusion_matrix(y[60:], predicted),
            "comparison": beyond.compare(split, "pca", [2]),
            "estimator": SoftNearestNeighbours().fit(x, y),
            "feedback": exercises.wrap_around.check(144),
        }


def parameters(function):
    """Its signature without annotations, or nothing if it is no function or class."""
    if not (inspect.isroutine(function) or inspect.isclass(function)):
        return ""
    listed = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in listed]
    return str(inspect.Signature(plain)).replace("<factory>", "...")


def signatures():
    for path in [*EXPORTING, *WHOLE, *SOME]:
        module = import_module(f"brml_nn{path}")
        own = [n for n, v in vars(module).items() if inspect.getmodule(v) is module and n[0] != "_"]
        for name in module.__all__ if path in EXPORTING else SOME.get(path, own):
            yield f"{module.__name__}:{name}{parameters(getattr(module, name))}"
    for kind in dict.fromkeys(map(type, [*results().values(), explore.pair_grid()])):
        fields = (
            {f.name for f in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
        )
        for name in sorted(fields | set(vars(kind))):
            if name[0] != "_" and not name.startswith("set_"):
                member = parameters(getattr(kind, name, None))
                yield f"{kind.__module__}:{kind.__name__}.{name}{member}"


if __name__ == "__main__":
    if sys.argv[1] == "signatures":
        print(*signatures(), sep="\n")
    else:
        Path(sys.argv[2]).write_bytes(pickle.dumps(results()))
