"""The exact Gaussian likelihood of a regression with ARMA errors, and its derivatives."""

import math

from tsterm.data.series import Floats
from tsterm.engine.models.arima.kernel.lanes import (
    LANES,
    Cells,
    Lanes,
    Rows,
    cells,
    compiled,
    first,
    log,
    skip,
    spread,
    sqrt,
    total,
    with_first,
)
from tsterm.engine.models.arima.kernel.layout import (
    BLOCK,
    LOG_DET,
    RANK,
    SETTLED,
    VARIANCE,
    Data,
    Filter,
    Sizes,
    locate,
)
from tsterm.engine.models.arima.kernel.missing import correct
from tsterm.engine.models.arima.kernel.start import start

NUDGE = 1e-7
"""The change to a parameter from which its derivative is taken."""


@compiled
def _has_settled(f: Filter, width: int, head: Lanes, precision: Lanes) -> bool:
    size = head * head
    for i in range(1, width):
        size += f.change[i] * f.change[i]
    return bool(total(size * precision) < 1e-14)


@compiled
def _error(f: Filter, sizes: Sizes, data: Data, t: int) -> Lanes:
    """Return an observation less its regression."""
    slopes = skip(f.parameters, sizes.p + sizes.q + sizes.P + sizes.Q)
    u, row = spread(cells(data.values.ctypes.data)[t]), t * sizes.terms
    for j in range(sizes.terms):
        u -= slopes[j] * cells(data.columns.ctypes.data)[row + j]
    return u


@compiled
def _shift(f: Filter, gain: Rows, reach: int, u: Lanes, v: Lanes) -> Lanes:
    """Set z' = z⁺ - φ u - k v. Each step waits for z'[0], so that is returned, not stored."""
    lead = f.state[1] - f.ar[0] * u - gain[0] * v
    for i in range(1, reach):
        f.state[i] = f.state[i + 1] - f.ar[i] * u - gain[i] * v
    return lead


@compiled
def _advance(f: Filter, sizes: Sizes, data: Data, begin: int, end: int, trace: Floats) -> int:
    """Filter observations into standardised innovations until the filter can coast; say where.

    Chandrasekhar recursions (Morf, Sidhu and Kailath, 1974; Mélard, 1984) carry the rank-one
    change -W W'/F of the state's covariance, so a step costs O(r). With ⁺ a shift by one place:

        v  = u + z[0]            z' = z⁺ - φ u - k v
        F' = F - W[0]² / F       W' = W⁺ - k W[0]       k' = k - W' W[0] / (F F')

    Once W has died away only the first line is left. A non-empty `trace` gets each v and F.
    """
    gain, change, width = f.gain, f.change, sizes.width
    variance, log_det = f.scalars[VARIANCE], f.scalars[LOG_DET]
    rank, settled = int(first(f.scalars[RANK])), first(f.scalars[SETTLED]) > 0.0
    precision, product = 1.0 / variance, spread(1.0)
    lead, head, t = f.state[0], change[0], begin
    while t < end and (rank or not settled or data.gaps[t] >= 0):
        u = _error(f, sizes, data, t)
        v, full, g, reach = u + lead, variance, gain, width
        innovation, gap = v * sqrt(precision), data.gaps[t]
        if rank or gap >= 0:
            length = data.echoes.shape[1] if gap >= 0 else 0
            echo = skip(cells(data.echoes.ctypes.data), gap * length)
            rank, full = correct(f, sizes, rank, variance, echo, length)
            g, reach = f.spare, sizes.span
            innovation = v / sqrt(full) if gap < 0 else spread(0.0)
        f.innovations[t & (BLOCK - 1)] = innovation
        product = product * full if gap < 0 else product
        if trace.size:
            trace[2 * t], trace[2 * t + 1] = first(v), first(full)
        lead = _shift(f, g, reach, u, v)
        if not settled:
            step = head * precision
            variance -= step * head
            precision = 1.0 / variance
            step *= precision
            following = change[1] - gain[0] * head
            gain[0] -= following * step
            for i in range(1, width):
                moved = change[i + 1] - gain[i] * head
                change[i] = moved
                gain[i] -= moved * step
            head = following
        t += 1
        if t & 15 == 0:
            settled = settled or _has_settled(f, width, head, precision)
            if first(product) > 1e30:
                log_det, product = log_det + log(product), spread(1.0)
    f.state[0], change[0], f.scalars[VARIANCE] = lead, head, variance
    f.scalars[LOG_DET] = log_det + log(product) if t > begin else log_det
    f.scalars[RANK], f.scalars[SETTLED] = spread(float(rank)), spread(1.0 if settled else 0.0)
    return t


@compiled
def _coast(f: Filter, sizes: Sizes, data: Data, begin: int, end: int, trace: Floats) -> int:
    """Run a settled filter up to the next gap, and say where that is.

    It is `_advance` with nothing else to carry, so that all of it fits in the registers.
    """
    variance, lead, t = f.scalars[VARIANCE], f.state[0], begin
    scale = sqrt(1.0 / variance)
    while t < end and data.gaps[t] < 0:
        u = _error(f, sizes, data, t)
        v = u + lead
        f.innovations[t & (BLOCK - 1)] = v * scale
        if trace.size:
            trace[2 * t], trace[2 * t + 1] = first(v), first(variance)
        lead = _shift(f, f.gain, sizes.width, u, v)
        t += 1
    f.state[0] = lead
    if t > begin:
        f.scalars[LOG_DET] += log(variance) * float(t - begin)
    return t


@compiled
def _accumulate(innovations: Rows, sizes: Sizes, slots: int, count: int, gram: Rows) -> None:
    """Add a block to the products of the innovations (slot 0) and their changes (the others).

    Only the lower triangle is filled, since the last group of lanes is often nearly empty.
    """
    for t in range(count):
        base = first(innovations[t])
        innovations[t] = with_first(innovations[t] - base, base)
        for group in range(1, sizes.groups):
            innovations[group * sizes.stride + t] -= base
    for slot in range(0, slots, 4):
        left = skip(cells(skip(innovations, (slot >> 3) * sizes.stride)), slot & 7)
        for group in range((slot >> 3) + 1):
            right = skip(innovations, group * sizes.stride)
            a = b = c = d = spread(0.0)
            for t in range(count):
                a += right[t] * left[LANES * t]
                b += right[t] * left[LANES * t + 1]
                c += right[t] * left[LANES * t + 2]
                d += right[t] * left[LANES * t + 3]
            out = skip(gram, slot * sizes.groups + group)
            out[0] += a
            out[sizes.groups] += b
            out[2 * sizes.groups] += c
            out[3 * sizes.groups] += d


@compiled
def _differentiate(memory: Rows, sizes: Sizes, k: int, n: int, gram: Cells, out: Cells) -> None:
    """Write the loss, the sum of squares, the gradient and the Gauss-Newton curvature.

    The innovations times exp(Σ log F / 2n) are a least-squares problem (Ansley, 1979).
    """
    # The floor is the rounding of the data. It keeps the loss of a perfect fit finite.
    squares, log_det = gram[0] + 1e-20 * n, first(memory[LOG_DET])
    gradient, curvature, row = skip(out, 2), skip(out, 2 + k), sizes.groups * LANES
    # An exact recursion keeps every F at 1 or more; less means that rounding has taken over.
    sound = squares < math.inf and first(memory[VARIANCE]) > 0.9999
    out[0] = 0.5 * (n * math.log(squares / n) + log_det) if sound else math.inf
    out[1] = squares
    for i in range(k):
        nudged = cells(skip(memory, ((i + 1) >> 3) * sizes.stride + LOG_DET))[(i + 1) & 7]
        gradient[i] = (n * gram[(i + 1) * row] / squares + 0.5 * (nudged - log_det)) / NUDGE
        if not abs(gradient[i]) < math.inf:
            out[0] = math.inf
        for j in range(i + 1):
            product = gram[(i + 1) * row + j + 1]
            product -= gram[(i + 1) * row] * gram[(j + 1) * row] / squares
            entry = n * product / (squares * NUDGE * NUDGE) + gradient[i] * gradient[j] / n
            curvature[i * k + j] = curvature[j * k + i] = entry


@compiled
def score(
    data: Data,
    sizes: Sizes,
    memory: Rows,
    point: Cells,
    angles: bool,
    n: int,
    trace: Floats,
    out: Cells,
) -> None:
    """Write to `out` the loss at a point, and its derivatives as `_differentiate` lists them.

    The loss is (n log(Σ v²/F / n) + Σ log F) / 2: minus the log likelihood with the variance
    concentrated out, less a constant. It is infinite where the model is not stationary.
    """
    k = sizes.p + sizes.q + sizes.P + sizes.Q + sizes.terms
    gram = skip(memory, sizes.groups * sizes.stride)
    for i in range(sizes.groups * sizes.groups * LANES):
        gram[i] = spread(0.0)
    for begin in range(0, data.values.size, BLOCK):
        end = begin + BLOCK if begin + BLOCK < data.values.size else data.values.size
        for back in range(sizes.groups):
            group = sizes.groups - 1 - back
            f = locate(memory, sizes, group)
            for i in range(0 if begin else k):
                f.parameters[i] = spread(point[i])
                if (i + 1) >> 3 == group:
                    cells(skip(f.parameters, i))[(i + 1) & 7] += NUDGE
            if not (begin or start(f, sizes, angles)):
                out[0] = math.inf
                return
            t = begin
            while t < end:
                t = _coast(f, sizes, data, _advance(f, sizes, data, t, end, trace), end, trace)
            if group == 0:
                _accumulate(f.innovations, sizes, k + 1, end - begin, gram)
    _differentiate(memory, sizes, k, n, cells(gram), out)
