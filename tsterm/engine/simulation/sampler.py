"""Draws from a process."""

import math

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.arima import polynomials
from tsterm.engine.models.arima.order import Order
from tsterm.engine.models.arima.roots import Factor, factorise
from tsterm.errors import ModelError
from tsterm.spec.process import Process

ON_CIRCLE = 1e-5
"""How near to 1 a modulus must be to count as 1. Repeated roots are only found so closely."""
LONGEST_RUN_IN = 1_000_000
LARGEST = 1e100
"""Beyond this, the squares that every statistic takes would overflow."""
WORTH_SCIPY = 20_000
"""From this length, scipy's filter makes up for the second that it takes to import."""


def order_of(process: Process) -> Order:
    d = 1 if process.kind in ("walk", "steps") else process.diff
    seasonal = len(process.sar), process.seasonal_diff, len(process.sma)
    period = int(process.period) if process.is_seasonal else 1
    return Order(len(process.ar), d, len(process.ma), *seasonal, period)


def name_of(process: Process) -> str:
    """Call it what a textbook would: AR(2), ARMA(1,1), a random walk with drift."""
    order = order_of(process)
    if process.kind == "steps":
        return "±1 random walk"
    if process.kind == "sine":
        return "sine with noise"
    if not (order.n_arma or order.lost):
        return "white noise"
    if order == Order(d=1):
        return "random walk with drift" if process.drift or process.intercept else "random walk"
    if order.lost or order.is_seasonal:
        return str(order)
    if order.p and order.q:
        return f"ARMA({order.p},{order.q})"
    return f"AR({order.p})" if order.p else f"MA({order.q})"


def arma_of(process: Process) -> Floats:
    return np.array([*process.ar, *process.ma, *process.sar, *process.sma])


def factors_of(process: Process) -> list[Factor]:
    """Return the AR, MA, seasonal AR and seasonal MA factors."""
    return factorise(order_of(process), arma_of(process))


def persistence(process: Process) -> float:
    """Return the share of a shock that its slowest AR root keeps each step; 1 if it never fades."""
    return max(
        1.0 if factor.largest > 1 - ON_CIRCLE else factor.largest ** (1 / factor.lag)
        for factor in factors_of(process)[::2]
    )


def is_stationary(process: Process) -> bool:
    """Say whether its mean and its variance stay the same through time."""
    has_moving_mean = bool(process.drift) or process.kind == "sine"
    return persistence(process) < 1 and not order_of(process).lost and not has_moving_mean


class Sampler:
    """Draws any number of series from one process."""

    def __init__(self, process: Process) -> None:
        self.process, order = process, order_of(process)
        self._ar, self._ma = polynomials.expand(order, arma_of(process))
        self._lags = [1] * order.d + [order.period] * order.D
        kept = persistence(process)
        self._settles = kept < 1
        # The run-in lasts until a millionth of the start is left, so the first value is typical.
        fading = math.ceil(math.log(1e-6) / math.log(kept)) if 0 < kept < 1 else 0
        self._run_in = min(fading, LONGEST_RUN_IN) + (len(self._ar) + len(self._ma)) * self._settles

    def draw(self, repeat: int = 0) -> Floats:
        """Return the series of the process's seed, or another for each `repeat` after 0."""
        process, time = self.process, np.arange(1.0, self.process.n + 1)
        random = np.random.default_rng([process.seed, repeat])
        with np.errstate(over="ignore", invalid="ignore"):
            if process.kind == "steps":
                values = np.where(random.random(process.n) < process.up, 1.0, -1.0)
            else:
                values = self._arma(random)
            for lag in self._lags:
                values = _accumulate(values, lag)
            values = values + process.mean + process.drift * time
        if process.kind == "sine":
            values += process.amplitude * np.sin(2 * np.pi * time / process.period)
        if not (small := np.abs(values) < LARGEST).all():
            raise ModelError(
                f"This process explodes: it passes {LARGEST:g} at value {small.argmin() + 1:,}.",
                hint="Draw fewer values, or make the AR coefficients smaller.",
            )
        return values

    def _arma(self, random: np.random.Generator) -> Floats:
        process = self.process
        # The shocks on show come first, so that they stay the same when a coefficient changes.
        shown = random.standard_normal(process.n)
        shocks = process.sigma * np.concatenate([random.standard_normal(self._run_in), shown])
        forcing = np.convolve(shocks, self._ma)[: len(shocks)]
        if not self._settles:
            return _recurse(forcing + process.intercept, self._ar)
        level = process.intercept / self._ar.sum()
        return np.asarray(_recurse(forcing, self._ar)[self._run_in :] + level)


def _recurse(forcing: Floats, ar: Floats) -> Floats:
    if len(ar) == 1:
        return forcing
    if len(forcing) < WORTH_SCIPY:
        return polynomials.divide(forcing, ar, len(forcing))
    from scipy.signal import lfilter

    return np.asarray(lfilter([1.0], ar, forcing))


def _accumulate(values: Floats, lag: int) -> Floats:
    """Undo one difference at this lag, from a start of zeros."""
    rows = np.pad(values, (0, -len(values) % lag)).reshape(-1, lag)
    return rows.cumsum(axis=0).ravel()[: len(values)]
