"""Lines as braille dots, two across and four down a cell."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats

Dots = NDArray[np.bool_]
"""Indexed by height from the bottom, then by distance from the left."""

BRAILLE = 0x2800
_BITS = np.array([[64, 128], [4, 32], [2, 16], [1, 8]])
_WEIGHTS = np.hanning(11)
# plotext has one figure for the whole process.
_FIGURE = threading.Lock()


def thin(x: Floats, y: Floats, edges: Floats) -> tuple[Floats, Floats]:
    """Keep the first, lowest, highest and last point between each pair of edges, for rising x.

    A line through these lights the same dots as one through them all.
    """
    starts = np.unique(np.append(0, np.searchsorted(x, edges)))
    starts = starts[starts < len(x)]
    ends = np.append(starts[1:], len(x)) - 1
    low, high = np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)
    first, last = (np.where(np.isnan(y[at]), (low + high) / 2, y[at]) for at in (starts, ends))
    middles = (x[starts] + x[ends]) / 2
    return np.repeat(middles, 4), np.column_stack([first, low, high, last]).ravel()


def envelope(x: Floats, y: Floats, edges: Floats) -> tuple[Floats, Floats]:
    """Return the lowest and the highest y between each pair of edges, for rising x, or NaN."""
    cuts = np.searchsorted(x, edges)
    filled = cuts[1:] > cuts[:-1]
    low, high = np.full((2, len(filled)), np.nan)
    if filled.any():
        starts, inside = cuts[:-1][filled], y[: cuts[-1]]
        low[filled], high[filled] = (
            np.fmin.reduceat(inside, starts),
            np.fmax.reduceat(inside, starts),
        )
    return low, high


def running_mean(x: Floats, y: Floats, edges: Floats) -> Floats:
    """Return the mean around each pair of edges, for rising x, and NaN where there is a gap.

    Neighbours are weighed in, or a season that does not divide into the edges would beat.
    """
    cuts, known = np.searchsorted(x, edges), ~np.isnan(y)
    totals, counts = (
        np.diff(np.append(0.0, np.cumsum(values))[cuts])
        for values in (np.where(known, y, 0), known)
    )

    def weighed(values: Floats) -> Floats:
        return np.convolve(values, _WEIGHTS)[len(_WEIGHTS) // 2 :][: len(values)]

    return np.where(counts > 0, weighed(totals) / np.maximum(weighed(counts), 1e-9), np.nan)


def scatter(x: Floats, y: Floats, shape: tuple[int, int]) -> Dots:
    """Light the dot under each point. Coordinates are in dots, and NaN lights none."""
    dots = np.zeros(shape, dtype=bool)
    inside = (x >= 0) & (x < shape[1]) & (y >= 0) & (y < shape[0])
    dots[y[inside].astype(int), x[inside].astype(int)] = True
    return dots


def stroke(x: Floats, y: Floats, shape: tuple[int, int]) -> Dots:
    """Join the points, breaking at each NaN.

    A move to the same or the next column of dots is a vertical run, filled in bulk. That is all
    of a dense series, which would take plotext many times as long; it draws the slopes.
    """
    x, y = np.floor(np.clip(x, 0, shape[1] - 1)), np.floor(np.clip(y, 0, shape[0] - 1))
    dots = scatter(x, y, shape)
    moves = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
    moves = moves[~np.isnan(moves).any(axis=1)].astype(np.int64)
    steep = np.abs(moves[:, 2] - moves[:, 0]) <= 1
    x0, y0, x1, y1 = moves[steep].T
    halfway = y0 + np.trunc((y1 - y0) / 2).astype(int)
    runs = np.zeros((shape[0] + 1, shape[1]), dtype=int)
    for column, start, stop in ((x0, y0, halfway), (x1, halfway + np.sign(y1 - y0), y1)):
        np.add.at(runs, (np.minimum(start, stop), column), 1)
        np.add.at(runs, (np.maximum(start, stop) + 1, column), -1)
    dots |= runs.cumsum(axis=0)[:-1] > 0
    if not steep.all():
        points = moves[~steep].reshape(-1, 2)
        left, bottom = corner = points.min(axis=0)
        slopes = _slopes((points - corner).tobytes())[: shape[0] - bottom, : shape[1] - left]
        dots[bottom : bottom + len(slopes), left : left + slopes.shape[1]] |= slopes
    return dots


def to_cells(dots: Dots) -> NDArray[np.int64]:
    """Return the braille bits of each cell, bottom row first."""
    rows, columns = dots.shape[0] // 4, dots.shape[1] // 2
    cells: NDArray[np.int64] = np.einsum("aibj,ij->ab", dots.reshape(rows, 4, columns, 2), _BITS)
    return cells


def load_plotext() -> Any:
    """Import plotext, which is slow enough to be worth doing ahead on another thread."""
    import plotext

    return plotext


@lru_cache(maxsize=128)
def _slopes(ends: bytes) -> Dots:
    """Draw segments given by their two ends, in a figure just large enough.

    plotext aborts the process on NaN or on a point far outside. Whole dots can be neither.
    """
    plotext, points = load_plotext(), np.frombuffer(ends, dtype=np.int64).reshape(-1, 2)
    columns, rows = (points.max(axis=0) // (2, 4) + 1).tolist()
    is_start = np.arange(len(points)) % 2 == 0
    wanted = ~is_start | np.append(True, np.diff(points, axis=0).any(axis=1))
    with _FIGURE:
        plotext.terminal.limit(False, False)
        figure = plotext.figure
        figure.clear.data()
        figure.plot_size(columns, rows).axes(False)
        for axis, extent in (("x", 2 * columns), ("y", 4 * rows)):
            figure.ruler(axis).lim(0, extent).alignment(lim="edge").ticks([])
        signal = figure.signal(*(points[wanted].T + 0.5).tolist(), marker="braille").lines()
        for start in np.flatnonzero(is_start[wanted]).tolist():
            signal.line(start, False)
        lines = figure.draw(signal).build().string(colorless=True).splitlines()
    codes = np.frombuffer("".join(lines[::-1]).encode("utf-32-le"), dtype=np.uint32)
    bits = np.where(codes >= BRAILLE, codes, 0).reshape(rows, 1, columns, 1)
    return np.asarray(bits & _BITS[:, None, :] > 0).reshape(4 * rows, 2 * columns)
