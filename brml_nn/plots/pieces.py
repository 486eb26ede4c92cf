"""Many curves as one line, which draws far quicker than a line for each."""

import numpy as np
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike


def set_pieces(line: Line2D, x: ArrayLike, y: ArrayLike) -> None:
    """Draw each row of `x` against that row of `y`. Either may be one row, shared by all."""
    pieces = np.array(np.broadcast_arrays(x, y), dtype=np.float64)
    # matplotlib leaves a break in a line at each nan.
    separated = np.pad(pieces, [(0, 0), (0, 0), (0, 1)], constant_values=np.nan)
    line.set_data(separated.reshape(2, -1))
