"""What the kernel is given, and where in its scratch memory each part of a filter lives."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsterm.data.series import Floats
from tsterm.engine.models.arima.kernel.lanes import LANES, Rows, compiled, skip
from tsterm.engine.models.arima.order import LONGEST_LAG, Order

BLOCK = 256
"""Observations filtered at a time, so that their innovations stay in the processor's cache.
It must be a power of two."""

VARIANCE, LOG_DET, RANK, SETTLED = range(4)
"""Rows of `Filter.scalars`."""
_SCALARS = 4
_SPARE_VECTORS = 6


class Sizes(NamedTuple):
    p: int
    q: int
    P: int
    Q: int
    period: int
    terms: int
    """Regression columns."""
    width: int
    """The longer of the AR and MA polynomials."""
    span: int
    """The same with the differencing, which only gaps bring in."""
    max_rank: int
    """How many gaps are remembered one by one before they are merged into a covariance."""
    groups: int
    """Sets of lanes needed for the model and one change to each parameter."""
    stride: int
    """Rows of scratch memory for each group."""


class Data(NamedTuple):
    values: Floats
    """Differenced and standardised, with any number in a gap's place."""
    columns: Floats
    """The regression terms, treated alike, a row an observation."""
    gaps: NDArray[np.int32]
    """For each observation the row of `echoes` that starts there, or -1."""
    echoes: Floats
    """How an unknown value shows in the differenced series, from a leading 1."""


class Filter(NamedTuple):
    """The state of eight filters. Each vector has a zero after its last element."""

    scalars: Rows
    ar: Rows
    gain: Rows
    change: Rows
    state: Rows
    parameters: Rows
    innovations: Rows
    spare: Rows
    factor: Rows
    covariance: Rows


def plan(order: Order, data: Data, n_gaps: int) -> tuple[Sizes, Floats]:
    """Return the sizes of a model, and scratch memory for `minimise`."""
    sizes, floats = _measure(order, data.columns.shape[1], min(n_gaps, LONGEST_LAG))
    return sizes, np.empty(floats)


def scratch_bytes(order: Order, data: Data, n_gaps: int) -> int:
    return 8 * _measure(order, data.columns.shape[1], min(n_gaps, LONGEST_LAG))[1]


@lru_cache(maxsize=1024)
def _measure(order: Order, terms: int, n_gaps: int) -> tuple[Sizes, int]:
    p, _, q, P, _, Q, period = order
    count = p + q + P + Q + terms
    width = max(p + period * P, q + period * Q, 1)
    span = max(width, p + period * P + order.lost) if n_gaps else width
    max_rank = min(n_gaps, span // 3 + 1)
    vectors = 4 + _SPARE_VECTORS + max_rank + (span + 1 if n_gaps > max_rank else 0)
    stride = _SCALARS + count + BLOCK + vectors * (span + 1)
    groups = count // LANES + 1
    sizes = Sizes(p, q, P, Q, period, terms, width, span, max_rank, groups, stride)
    gram = groups * groups * LANES
    return sizes, (groups * stride + gram + 1) * LANES + 4 * (count + 2) ** 2


@compiled
def locate(memory: Rows, sizes: Sizes, group: int) -> Filter:
    vector = sizes.span + 1
    scalars = skip(memory, group * sizes.stride)
    ar = skip(scalars, _SCALARS)
    parameters = skip(ar, 4 * vector)
    innovations = skip(parameters, sizes.p + sizes.q + sizes.P + sizes.Q + sizes.terms)
    spare = skip(innovations, BLOCK)
    factor = skip(spare, _SPARE_VECTORS * vector)
    return Filter(
        scalars,
        ar,
        skip(ar, vector),
        skip(ar, 2 * vector),
        skip(ar, 3 * vector),
        parameters,
        innovations,
        spare,
        factor,
        skip(factor, sizes.max_rank * vector),
    )
