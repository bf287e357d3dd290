"""A series made ready for the kernel: differenced, cleared of its regression, and standardised."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima.gaps import bridge, trace_gaps
from tsterm.engine.models.arima.order import Order, difference
from tsterm.errors import ModelError

if TYPE_CHECKING:
    from tsterm.engine.models.arima.kernel.layout import Data

MOST_STEPS = 200
PILOT = 5000
MANY_TERMS = 6
MOST_SCRATCH = 256 * 1024**2
"""Bytes for one fit. Several run side by side."""
ROUNDING = 2e-15
"""Relative to the largest value, the size of errors that are only the rounding of floats."""
_NOTHING = np.empty(0)


@cache
def _kernel() -> Any:
    """Import the kernel at its first use, since numba is slow to load."""
    from tsterm.engine.models.arima.kernel import layout, optimiser

    return layout, optimiser.minimise


class Optimum(NamedTuple):
    """Where the optimiser stopped."""

    order: Order
    point: list[float]
    """The ARMA angles, then the standardised slopes."""
    loglik: float
    squares: float
    """The sum of squared standardised innovations."""
    converged: bool


@dataclass(frozen=True, eq=False)
class Problem:
    """What every model with the same differencing and regression terms shares."""

    values: Floats
    """With lines across the gaps. The likelihood does not depend on what stands there."""
    terms: Mapping[str, Floats]
    data: "Data"
    n: int
    """Values present, less d + mD."""
    scale: float
    slopes: Floats
    """By least squares. The kernel estimates the change from these, in `slope_units`."""
    slope_units: Floats
    exact: bool
    """Whether the differencing and the regression leave nothing to model."""

    def require(self, order: Order) -> None:
        """Refuse a model that is too large for the data, or that would take too much memory."""
        order.require(self.n + order.lost, len(self.terms))
        needed = _kernel()[0].scratch_bytes(order, self.data, len(self.data.values) - self.n)
        if needed > MOST_SCRATCH:
            raise ModelError(
                f"With the gaps in this series, {order} would take {needed / 1024**2:,.0f} MB for "
                f"each fit, and the limit is {MOST_SCRATCH // 1024**2} MB.",
                hint="Lower the order, or use Fourier terms for a long season.",
            )

    def optimise(self, order: Order, start: Sequence[float], steps: int = MOST_STEPS) -> Optimum:
        """Maximise the likelihood from a starting point. Parameters that it lacks start at 0."""
        point = np.zeros(order.n_arma + len(self.terms))
        point[: len(start)] = start
        if self.exact:
            loss, squares, unused = 0.0, 0.0, 1
            point[:] = 0.0
        else:
            unused, out = self._run(order, self.data, point, steps)
            loss, squares = out[:2].tolist()
        constant = math.log(2 * math.pi) / 2 + 0.5 + math.log(self.scale)
        return Optimum(order, point.tolist(), -loss - self.n * constant, squares, unused > 0)

    def pilot(self) -> "Problem | None":
        """Return a much cheaper problem with nearly the same peaks, if there is one.

        It keeps only the end of a long series, holds many slopes at their least-squares values,
        and takes a modest share of filled gaps for values.
        """
        values, columns, gaps, echoes = self.data
        long, wide = self.n > 2 * PILOT, columns.shape[1] > MANY_TERMS
        holed = len(values) > 1000 and 0 < len(values) - self.n < self.n / 4
        if not (long or wide or holed):
            return None
        start = np.flatnonzero(gaps < 0)[-PILOT] if long else 0
        gaps = np.full_like(gaps[start:], -1) if holed else gaps[start:]
        columns = np.empty((len(gaps), 0)) if wide else columns[start:]
        data = type(self.data)(values[start:], columns, gaps, echoes)
        n = int(np.count_nonzero(gaps < 0))
        return replace(self, data=data, n=n, terms={} if wide else self.terms)

    def derivatives(self, order: Order, point: Floats) -> tuple[Floats, Floats] | None:
        """Return the gradient and Gauss-Newton curvature of -loglik; None if not stationary.

        `point` holds the ARMA coefficients, those of MA terms negated, then standardised slopes.
        """
        k = len(point)
        out = self._run(order, self.data, point, angles=False)[1]
        return (out[2 : 2 + k], out[2 + k :].reshape(k, k)) if out[0] < math.inf else None

    def predict(
        self, order: Order, angles: Sequence[float], errors: Floats
    ) -> tuple[Floats, Floats]:
        """Return one-step prediction errors and their variances over σ², after the first d + mD.

        `errors` are those of the regression. Any that run on past the data are taken as unknown.
        """
        values = difference(errors, order.d, order.D, order.period) / self.scale
        gaps = np.zeros(len(values), dtype=np.int32)
        gaps[: len(self.data.gaps)] = self.data.gaps
        data = type(self.data)(values, np.empty((len(values), 0)), gaps, self.data.echoes)
        trace = np.full(2 * len(values), np.nan)
        self._run(order, data, np.array(angles, dtype=float), trace=trace)
        return trace[::2] * self.scale, trace[1::2]

    def _run(
        self,
        order: Order,
        data: "Data",
        point: Floats,
        steps: int = 0,
        angles: bool = True,
        trace: Floats = _NOTHING,
    ) -> tuple[int, Floats]:
        layout, minimise = _kernel()
        sizes, scratch = layout.plan(order, data, len(data.values) - self.n)
        out = np.empty(2 + len(point) * (len(point) + 1))
        return minimise(data, sizes, scratch, self.n, point, steps, angles, trace, out), out


def prepare(
    values: Floats, order: Order, terms: Mapping[str, Floats], known: Floats | None = None
) -> Problem:
    """Set up the fitting of any ARMA orders under the differencing of `order`.

    The slopes start from least squares, unless they are `known`.
    """
    missing = np.isnan(values)
    present = len(values) - int(np.count_nonzero(missing))
    order.require(present, len(terms))
    gaps, echoes = trace_gaps(missing, order)
    if present < len(values):
        values = bridge(values)
        terms = {name: bridge(term) for name, term in terms.items()}
    size = float(np.abs(values).max()) or 1.0
    rest = difference(values, order.d, order.D, order.period) / size
    columns, units, slopes = np.empty((len(rest), 0)), _NOTHING, _NOTHING
    if terms:
        columns, units = _standard_columns(terms, order, len(rest))
        if known is None:
            slopes = _least_squares(columns, rest, list(terms))
        else:
            slopes = known * np.nan_to_num(units, posinf=0) / size
        rest = rest - columns @ slopes
    spread = math.sqrt(rest @ rest / len(rest))
    exact = spread < ROUNDING
    spread = max(spread, ROUNDING)
    data = _kernel()[0].Data(_quantise(rest / spread), columns, gaps, echoes)
    units = size / units
    n = present - order.lost
    slopes = slopes * units if known is None else known
    return Problem(values, terms, data, n, spread * size, slopes, spread * units, exact)


def _quantise(values: Floats) -> Floats:
    """Round to ten decimals in place, so that the same data in another unit gives the same bits."""
    shift = 1.5 * 2.0**20
    values += shift
    values -= shift
    return values


def _standard_columns(
    terms: Mapping[str, Floats], order: Order, length: int
) -> tuple[Floats, Floats]:
    """Return the differenced terms at unit mean square, and what each was divided by."""
    columns = np.empty((length, len(terms)))
    units = np.ones(len(terms))
    for j, term in enumerate(terms.values()):
        column = difference(term, order.d, order.D, order.period)
        size = math.sqrt(column @ column / len(column))
        units[j] = size if size > 1e-10 * np.abs(term).max() else math.inf
        columns[:, j] = column / units[j]
    return columns, units


def _least_squares(columns: Floats, target: Floats, names: list[str]) -> Floats:
    """Return the slopes, refusing a column that adds nothing to those before it."""
    gram = columns.T @ columns / len(columns)
    floor = 1e-14
    pivots = np.linalg.cholesky(gram + floor * np.eye(len(names))).diagonal() ** 2
    if pivots.min() < 1e3 * floor:
        raise ModelError(
            f"The term {names[pivots.argmin()]} cannot be estimated: the differencing removes it, "
            "or the other terms already account for it.",
            hint="Leave it out, or difference less.",
        )
    inverse = np.linalg.inv(gram) / len(columns)
    slopes = inverse @ (target @ columns)
    # A second pass removes the rounding of the first, which would hide an exact fit.
    return np.asarray(slopes + inverse @ ((target - columns @ slopes) @ columns))
