"""Compiling, during the build, the modules that the browser's Python imports as it starts.

Otherwise every reader would compile them on every page, which nearly doubles the wait for a first
check. Only the same version of Python can write the bytecode, so the build runs this file in
Pyodide, under Node.js, with the site's python/ as the working folder.
"""

import py_compile
import re
import site
import sys
from importlib import import_module
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

UNUSED = re.compile(r"/(tests|f2py)/|\.(pyi|pxd|h|c|a)$")  # nearly half of NumPy's wheel


def repack(archive: str, import_path: str) -> None:
    """Replace each module that has been imported from `import_path` by its bytecode."""
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    old = ZipFile(BytesIO(Path(archive).read_bytes()))
    with ZipFile(archive, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            path = f"{import_path}/{name}"
            if name.endswith(".py") and path in imported:
                source = old.extract(name, "/sources")  # in Pyodide's memory, not on the disk
                py_compile.compile(source, f"{source}c", dfile=path, doraise=True)
                new.write(f"{source}c", f"{name}c")
            elif not UNUSED.search(name):
                new.writestr(name, old.read(name))


if __name__ == "__main__":
    site_packages = site.getsitepackages()[0]
    for packages in ("numpy.zip", "checks.zip"):
        ZipFile(packages).extractall(site_packages)
    import_module("brml_nn.classroom.site.browser.checker")
    import_module("numpy.random")
    standard_library = next(entry for entry in sys.path if entry.endswith(".zip"))
    repack("python_stdlib.zip", standard_library)
    repack("numpy.zip", site_packages)
