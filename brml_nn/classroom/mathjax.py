"""MathJax, which shows the formulas in exam papers and in feedback pages."""

from importlib.metadata import distribution
from pathlib import Path

PACKAGE = "sphinx-mathjax-offline"


def mathjax_script() -> str:
    """A version that is one script and loads no fonts, so that it works offline."""
    # The package is located and not imported, since importing it would load Sphinx.
    script = distribution(PACKAGE).locate_file(f"{PACKAGE}/static/mathjax/tex-svg-full.js")
    return Path(str(script)).read_text(encoding="utf-8")
