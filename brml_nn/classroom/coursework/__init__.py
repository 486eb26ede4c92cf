"""Two assignments, as an nbgrader course that needs nothing from this package once it is made."""

from .course import assign
from .upgrading import upgrade

__all__ = ["assign", "upgrade"]
