"""The exact correction for missing values.

A gap is filled with any number, and its error is an unknown with a flat prior (de Jong, 1991).
The complete-data filter runs on unchanged. What the unknowns add to the covariance of its state,
C, is carried beside it until it has died away: as U U' with a column a gap while they are few,
and as the upper triangle of C after that. One gap therefore costs O(r) a step, not O(r²).

With ⁺ for a shift by one place, h = C[:, 0] and F, k the filter's variance and gain:

    g  = (h⁺ + F k) / (F + h[0]) at an observation, and (φ(B) echo)⁺ at a gap
    C' = C⁺ - g h⁺' - h⁺ g' + h[0] g g' + F (g - k)(g - k)'
"""

from tsterm.engine.models.arima.kernel.lanes import (
    Cells,
    Lanes,
    Rows,
    compiled,
    first,
    skip,
    spread,
    sqrt,
    total,
)
from tsterm.engine.models.arima.kernel.layout import Filter, Sizes

FORGOTTEN = 1e-13
"""The trace of C, summed over lanes, below which a gap no longer matters."""


@compiled
def _gap_gain(f: Filter, span: int, echo: Cells, length: int, g: Rows) -> None:
    for i in range(span):
        g[i] = 0.0 - f.ar[i]
    for lag in range(1, length):
        if echo[lag] != 0.0:
            g[lag - 1] += echo[lag]
            for i in range(span - lag):
                g[lag + i] -= f.ar[i] * echo[lag]


@compiled
def _merge(f: Filter, span: int, rank: int) -> None:
    """Set C = U U'."""
    for i in range(span + 1):
        for j in range(i, span + 1):
            entry = spread(0.0)
            for at in range(0, rank * (span + 1), span + 1):
                entry += f.factor[at + i] * f.factor[at + j]
            f.covariance[i * (span + 1) + j] = entry


@compiled
def _step_covariance(f: Filter, span: int, h: Rows, g: Rows, variance: Lanes) -> bool:
    """Advance C, and say whether anything is left of it."""
    cross, news = skip(g, span + 1), skip(g, 2 * (span + 1))
    for i in range(span):
        cross[i] = h[i + 1] - h[0] * g[i] * 0.5
        news[i] = g[i] - f.gain[i]
    trace = spread(0.0)
    for i in range(span):
        row, below = skip(f.covariance, i * (span + 1)), skip(f.covariance, (i + 1) * (span + 1))
        a, b, c = g[i], cross[i], news[i] * variance
        for j in range(i, span):
            row[j] = below[j + 1] - a * cross[j] - b * g[j] + c * news[j]
        trace += row[i]
    return bool(total(trace) > FORGOTTEN)


@compiled
def _step_factor(f: Filter, span: int, rank: int, g: Rows) -> int:
    """Set U' = U⁺ - g U[0, :], dropping columns that have died away; return how many are left."""
    kept = 0
    for column in range(rank):
        old, new = skip(f.factor, column * (span + 1)), skip(f.factor, kept * (span + 1))
        head, size = old[0], spread(0.0)
        for i in range(span):
            new[i] = old[i + 1] - g[i] * head
        for i in range(span):
            size += new[i] * new[i]
            if first(size) > FORGOTTEN:
                break
        kept += total(size) > FORGOTTEN
    return kept


@compiled
def _first_column(f: Filter, sizes: Sizes, rank: int, h: Rows) -> None:
    for i in range(sizes.span + 1):
        h[i] = f.covariance[i] if rank > sizes.max_rank else spread(0.0)
    for column in range(0 if rank > sizes.max_rank else rank):
        u = skip(f.factor, column * (sizes.span + 1))
        for i in range(sizes.span):
            h[i] += u[i] * u[0]


@compiled
def correct(
    f: Filter, sizes: Sizes, rank: int, variance: Lanes, echo: Cells, length: int
) -> tuple[int, Lanes]:
    """Advance C by one step, and leave the gain g in `f.spare`.

    `length` is that of the echo at a gap, and 0 at an observation. A rank above `max_rank` means
    that C is held whole. Returns the new rank and the innovation's variance.
    """
    span = sizes.span
    g, h = f.spare, skip(f.spare, 3 * (span + 1))
    if length and rank == sizes.max_rank:
        _merge(f, span, rank)
        rank += 1
    _first_column(f, sizes, rank, h)
    full = variance + h[0]
    if length:
        _gap_gain(f, span, echo, length, g)
    else:
        precision = 1.0 / full
        for i in range(span):
            g[i] = (h[i + 1] + variance * f.gain[i]) * precision
    if rank > sizes.max_rank:
        return (rank if _step_covariance(f, span, h, g, variance) else 0), full
    if not length:
        # Potter's square-root form of the same update.
        root = sqrt(variance / full)
        weight = 1.0 / (full + full * root)
        for i in range(span):
            h[i] = h[i + 1] * weight + f.gain[i] * root
    rank = _step_factor(f, span, rank, g if length else h)
    if length:
        new, deviation = skip(f.factor, rank * (span + 1)), sqrt(variance)
        for i in range(span):
            new[i] = (g[i] - f.gain[i]) * deviation
        new[span] = spread(0.0)
        rank += 1
    return rank, full
