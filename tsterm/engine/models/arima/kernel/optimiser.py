"""Levenberg-Marquardt on the likelihood, and the kernel's one door from Python."""

import math

from tsterm.data.series import Floats
from tsterm.engine.models.arima.kernel.lanes import (
    LANES,
    Cells,
    cells,
    compiled,
    entry_point,
    rows,
    skip,
)
from tsterm.engine.models.arima.kernel.layout import Data, Sizes
from tsterm.engine.models.arima.kernel.likelihood import score

LONGEST_STEP = 0.7
"""In radians. Longer steps jump from one basin of the likelihood to another."""


@compiled
def _solve(matrix: Cells, k: int, gradient: Cells, step: Cells) -> bool:
    """Solve matrix · step = -gradient by Cholesky, in place; false unless positive definite."""
    for i in range(k):
        for j in range(i + 1):
            entry = matrix[i * k + j]
            for m in range(j):
                entry -= matrix[i * k + m] * matrix[j * k + m]
            if i == j and not entry > 0.0:
                return False
            matrix[i * k + j] = 1.0 / math.sqrt(entry) if i == j else entry * matrix[j * k + j]
        entry = -gradient[i]
        for m in range(i):
            entry -= matrix[i * k + m] * step[m]
        step[i] = entry * matrix[i * k + i]
    for back in range(k):
        i = k - 1 - back
        step[i] *= matrix[i * k + i]
        for m in range(i):
            step[m] -= matrix[i * k + m] * step[i]
    return True


@compiled
def _propose(
    here: Cells, secant: Cells, trust: float, damping: float, k: int, arma: int, n: int, step: Cells
) -> float:
    """Find a bounded step on the quadratic model, and return the damping that this took."""
    gradient, curvature, matrix = skip(here, 2), skip(here, 2 + k), skip(step, k)
    while damping < 1e12:
        for i in range(k * k):
            matrix[i] = curvature[i] + trust * secant[i]
        for i in range(k):
            # Every angle carries information of about n; a slope's depends on the model.
            matrix[i * k + i] += damping * (n if i < arma else curvature[i * k + i] + 1e-12)
        short = _solve(matrix, k, gradient, step)
        for i in range(arma):
            short = short and abs(step[i]) < LONGEST_STEP
        if short:
            break
        damping = 3.0 * damping + 1e-6
    return damping


@compiled
def _learn(here: Cells, there: Cells, step: Cells, k: int, secant: Cells) -> None:
    """Update the curvature that Gauss-Newton leaves out (Dennis, Gay and Welsch, 1981)."""
    turn, miss = skip(step, k), skip(step, 2 * k)
    along = missed = 0.0
    for i in range(k):
        turn[i] = miss[i] = there[2 + i] - here[2 + i]
        for j in range(k):
            average = 0.5 * (here[2 + k + i * k + j] + there[2 + k + i * k + j])
            miss[i] -= (average + secant[i * k + j]) * step[j]
        along += turn[i] * step[i]
        missed += miss[i] * step[i]
    for i in range(k if along > 0.0 else 0):
        for j in range(k):
            cross = miss[i] * turn[j] + turn[i] * miss[j] - missed * turn[i] * turn[j] / along
            secant[i * k + j] += cross / along


@compiled
def _promises(here: Cells, secant: Cells, step: Cells, k: int) -> tuple[float, float]:
    """Return the fall in loss that Gauss-Newton predicts, and what the secant term adds."""
    plain = extra = 0.0
    for i in range(k):
        plain -= here[2 + i] * step[i]
        for j in range(k):
            plain -= 0.5 * step[i] * here[2 + k + i * k + j] * step[j]
            extra -= 0.5 * step[i] * secant[i * k + j] * step[j]
    return plain, extra


@entry_point
def minimise(
    data: Data,
    sizes: Sizes,
    scratch: Floats,
    n: int,
    point: Floats,
    steps: int,
    angles: bool,
    trace: Floats,
    out: Floats,
) -> int:
    """Move `point` downhill, write its score to `out`, and return the steps left unused.

    The ARMA parameters are angles, or else coefficients with those of MA terms negated.
    With no steps the point is only scored.
    """
    k, arma = point.size, point.size - sizes.terms
    memory = rows((scratch.ctypes.data + 63) >> 6 << 6)
    there = cells(skip(memory, sizes.groups * (sizes.stride + sizes.groups * LANES)))
    here, size = cells(out.ctypes.data), (k + 2) * (k + 2)
    secant, trial, step = skip(there, size), skip(there, 2 * size), skip(there, 2 * size + k)
    for i in range(size):
        secant[i] = step[i] = 0.0
    here[0], damping, trust, plain, extra = math.inf, 1e-3, 0.0, 0.0, 0.0
    for used in range(steps + 1):
        for i in range(k):
            trial[i] = point[i] + step[i]
        score(data, sizes, memory, trial, angles, n, trace, there)
        fall = here[0] - there[0]
        if used:
            ratio = fall / (plain + trust * extra)
            damping *= 0.2 if ratio > 0.7 else 1.0 if ratio > 0.2 else 4.0
            trust = 1.0 if abs(plain + extra - fall) < abs(plain - fall) else 0.0
        if used and fall > 0.0:
            _learn(here, there, step, k, secant)
        elif used:
            damping = 2.0 * damping + 1e-5
        for i in range(2 + k + k * k if fall > 0.0 else 0):
            here[i] = there[i]
            if i < k:
                point[i] = trial[i]
        if steps == 0 or not here[0] < math.inf:
            break
        damping = _propose(here, secant, trust, damping, k, arma, n, step)
        plain, extra = _promises(here, secant, step, k)
        # A ridge is followed less far than a clear peak is climbed, the more so if steps are dear.
        if not plain + trust * extra > 1e-7 * (1 + used) * (1 + used) * (1 + used * n / 20_000):
            return steps - used
    return 0
