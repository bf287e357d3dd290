"""What the tests of stationarity and of residuals share."""

from dataclasses import dataclass

import numpy as np

from tsterm.data.series import Floats

FEWEST = 8
LATEST = 50_000
"""A test that needs a regression looks at no more than this many values."""


@dataclass(frozen=True)
class HypothesisTest:
    statistic: float
    p_value: float
    df: int
    """Degrees of freedom; for ADF and KPSS, the number of lags."""


def latest(values: Floats) -> Floats:
    """Return the last values present, with their gaps closed up."""
    return values[~np.isnan(values)][-LATEST:]


def nested_squares(design: Floats, target: Floats) -> Floats:
    """Return the residual sum of squares after the first 1, 2, ... columns, by QR.

    The list stops short where a column adds nothing or the fit is exact, so its length
    tells whether a regression is sound. The columns should be near unit size.
    """
    # numpy keeps the GIL while it factors a matrix, so a tall one is taken in blocks.
    blocks = np.array_split(np.column_stack([design, target]), len(target) // 2000 + 1)
    triangles = np.vstack([np.linalg.qr(block, mode="r") for block in blocks])
    triangle = np.asarray(np.linalg.qr(triangles, mode="r"))
    squares = np.cumsum(triangle[::-1, -1] ** 2)[::-1][1:]
    pivots = triangle.diagonal()[: len(squares)] ** 2
    sound = np.minimum(pivots, squares) > 1e-16 * len(target)
    return squares[np.logical_and.accumulate(sound)]
