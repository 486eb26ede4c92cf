"""One way: command → classroom → explorers and exercises → plots → numerics → core."""

import ast
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
LEVELS = {"__main__": 4, "cli": 4, "classroom": 3, "explore": 2, "exercises": 2, "plots": 1}
LEVELS["_core"] = -1
LIBRARIES = {"matplotlib": 1, "PIL": 1, "ipywidgets": 2}


def level(module):
    package, part, *_ = [*module.split("."), ""]
    return LEVELS.get(part, 0) if package == "brml_nn" else LIBRARIES.get(package, -1)


def imports(path, package):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def test_no_module_imports_from_a_layer_above_it():
    upwards = []
    for path in (ROOT / "brml_nn").rglob("*.py"):
        *package, name = path.relative_to(ROOT).with_suffix("").parts
        own = ".".join([*package, name])
        upwards += [(own, m) for m in imports(path, ".".join(package)) if level(m) > level(own)]
    assert upwards == []
