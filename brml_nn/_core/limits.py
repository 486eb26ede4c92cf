"""The largest requests accepted. Beyond these a laptop runs out of memory or of patience."""

CELLS = 200_000_000  # rows × columns of one table: 1.6 GB as float64
PAIRS = 10_000_000_000  # distances in one pass: 100,000 rows against themselves
EDGES = 50_000_000  # rows × k
FILE_BYTES = 250_000_000  # MNIST's 60,000 rows make 110 MB of CSV
CLASSES = 1_000
GRID = 1_000
# Squares and their sums must stay well inside the range of a float.
LARGEST, SMALLEST = 1e100, 1e-100


def require(amount: int, limit: int, what: str, instead: str) -> None:
    """Refuse a request before any work is done on it."""
    if amount > limit:
        raise ValueError(f"This asks for {amount:,} {what}; the limit is {limit:,}. {instead}")


def require_pairs(queries: int, rows: int) -> None:
    require(queries * rows, PAIRS, "distances", "Work on a sample of the rows.")
