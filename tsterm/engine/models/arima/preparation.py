"""The choices that define a model, and all that can be settled before anything is fitted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.arima.criteria import Criterion
from tsterm.engine.models.arima.differencing import choose_plain, choose_seasonal, is_fixed_season
from tsterm.engine.models.arima.order import Order, difference
from tsterm.engine.models.terms.exogenous import Exogenous
from tsterm.engine.models.terms.fourier import Harmonics, choose_harmonics, require_room
from tsterm.engine.models.terms.regression import Regression
from tsterm.engine.models.transform import Transform, make_transform
from tsterm.engine.stats.outliers import Outlier, find_gross, in_last_unit
from tsterm.errors import ModelError
from tsterm.wording import counted

LONG_SEASON = 24
"""From this period on, the automatic model follows a season with Fourier terms."""
LONGEST_SEARCHED = 52
"""Beyond this period it tries no seasonal ARMA terms on top of them."""
RECENT = 5000
"""Automatic choices look at no more than this many values, the latest."""


@dataclass(frozen=True)
class ArimaSpec:
    """None leaves a choice to the data. With no `order`, the orders are searched for."""

    lam: float | Literal["auto"] | None = None
    order: Order | None = None
    period: int = 1
    cycles: tuple[float, ...] = ()
    diff: int | None = None
    seasonal_diff: int | None = None
    constant: bool | None = None
    trend: bool = False
    fourier: Harmonics | None = None
    outliers: bool = False
    criterion: Criterion = "aicc"
    max_p: int = 5
    max_q: int = 5
    frugal: bool = False
    """Whether the search allows a season one MA term and no more."""


@dataclass(frozen=True, eq=False)
class PreparedData:
    transform: Transform
    target: Floats
    """The series on the modelled scale, before any differencing."""
    order: Order
    """In full if it was given; otherwise only the differencing."""
    regression: Regression
    """With the constant, unless that is ruled out."""
    season: int
    """The period that the search may give seasonal terms; 1 for none."""
    reasons: tuple[str, ...]
    notes: tuple[str, ...]

    def require(self, order: Order) -> None:
        """Refuse an order that is too large for these values and terms."""
        present = int(np.count_nonzero(~np.isnan(self.target)))
        order.require(present, len(self.regression.columns(0, 0)))


def prepare_data(
    series: Series, arima_spec: ArimaSpec, exogenous: Exogenous | None = None
) -> PreparedData:
    """Settle the transform, the regression terms and the differencing."""
    values, automatic = (exogenous.series if exogenous else series).values, arima_spec.order is None
    present = int(np.count_nonzero(~np.isnan(values)))
    if present < 3:
        raise ModelError(
            f"A model needs at least 3 values, and the series has {present}.",
            hint="Load a longer series.",
        )
    outliers: tuple[Outlier, ...] = ()
    if arima_spec.outliers:
        outliers = find_gross(exogenous.unexplained if exogenous else values, arima_spec.period)
    values = in_last_unit(values, outliers)
    transform = make_transform(
        _without_outliers(values, outliers), arima_spec.lam, arima_spec.period
    )
    exogenous = exogenous and replace(exogenous, transform=transform)
    target, notes = to_target(values, transform, exogenous.past if exogenous else {}), []
    if np.count_nonzero(~np.isnan(target)) < 3:
        raise ModelError(
            "The regressors have values at fewer than 3 of the series' steps.",
            hint="Leave out the one with the most gaps.",
        )
    if unknown := present - np.count_nonzero(~np.isnan(target)):
        notes.append(f"Left out {counted(int(unknown), 'value')} where a regressor is missing.")
    if transform.lam and transform.lam < 0:
        notes.append(f"A negative λ has no upper limit, so values stop at {transform.ceiling:g}.")
    if arima_spec.lam == "auto" and transform.lam is None:
        notes.append("No Box-Cox transform helps here, so none is used.")

    require_room(arima_spec.fourier or (), len(series))
    regression = Regression(
        series, fourier=arima_spec.fourier or (), outliers=outliers, exogenous=exogenous
    )
    order = arima_spec.order
    reasons: tuple[str, ...] = ()
    if order is None:
        regression, order, reasons = _choose_structure(target, regression, arima_spec)
    season = arima_spec.period if arima_spec.period <= LONGEST_SEARCHED or order.D else 1
    if automatic and 1 < arima_spec.period >= present / 2 and not (order.D or regression.fourier):
        season = 1
        notes.append(
            f"{present} values are too few for a season of {arima_spec.period}: it is left out."
        )
    if order.d + order.D > 1 and (arima_spec.constant or arima_spec.trend):
        notes.append("Differencing twice removes a mean and a linear trend, so neither is fitted.")
    regression = _with_constant(regression, arima_spec, order)
    if exogenous and (idle := _idle_columns(target, regression, exogenous, order)):
        regression = replace(regression, exogenous=replace(exogenous, unused=idle))
        notes += [
            f"ARIMA has no term for {name}: it never varies, or the rest of the model explains it."
            for name in idle
        ]
    return PreparedData(transform, target, order, regression, season, reasons, tuple(notes))


def to_target(values: Floats, transform: Transform, regressors: Mapping[str, Floats]) -> Floats:
    """Return the transformed values, with a gap wherever a regressor has one."""
    target = transform.apply(values)
    for column in regressors.values():
        target = np.where(np.isnan(column[: len(target)]), np.nan, target)
    return target


def less_regression(target: Floats, regression: Regression, start: int = 0) -> Floats:
    """Return the values from `start` on, less the least-squares effect of the regression terms."""
    target = target[start:]
    columns = regression.columns(start, start + len(target))
    if not columns:
        return target
    terms, known = list(columns.values()), np.flatnonzero(~np.isnan(target))
    # The normal equations are summed in blocks, so a long series is not copied whole.
    gram = np.zeros((len(terms) + 2, len(terms) + 2))
    sizes = np.array([np.nanmax(np.abs(x)) or 1.0 for x in (*terms, np.ones(1), target)])
    for at in np.array_split(known, len(known) // 50_000 + 1):
        rows = np.column_stack([*(x[at] for x in terms), np.ones(len(at)), target[at]]) / sizes
        # Outliers are measured against their neighbours, so that a trend does not distort them.
        rows = difference(rows, 1 if regression.outliers else 0)
        gram += rows.T @ rows
    slopes = np.linalg.lstsq(gram[:-1, :-1], gram[:-1, -1])[0] * sizes[-1] / sizes[:-1]
    return target - sum(slope * term for slope, term in zip(slopes, terms, strict=False))


def recent_start(target: Floats) -> int:
    """Return the position from which RECENT values are present."""
    return 0 if len(target) <= RECENT else int(np.flatnonzero(~np.isnan(target))[-RECENT:][0])


def _idle_columns(
    target: Floats, regression: Regression, exogenous: Exogenous, order: Order
) -> tuple[str, ...]:
    """Return the outside columns that add nothing to the terms before them, once differenced."""
    columns = list(regression.columns(0, len(target)).values())
    rows = np.where(np.isnan(target[:, None]), np.nan, np.column_stack([target, *columns]))
    rows = rows[:, 1:] / (np.nanmax(np.abs(rows[:, 1:]), axis=0) + 1e-300)
    changes = difference(rows, order.d, order.D, order.period)
    changes = changes[~np.isnan(changes).any(axis=1)]
    if len(changes) < max(len(columns), len(rows) / 4):
        return ()  # Too few steps follow one another to tell.
    kept, idle = list(range(len(columns) - len(exogenous.past))), []
    gram = changes.T @ changes
    for at, name in enumerate(exogenous.past, len(kept)):
        explained = gram[at, kept] @ np.linalg.lstsq(gram[np.ix_(kept, kept)], gram[kept, at])[0]
        if gram[at, at] - explained > 1e-11 * gram[at, at] + 1e-18:
            kept.append(at)
        else:
            idle.append(name)
    return tuple(idle)


def _without_outliers(values: Floats, outliers: tuple[Outlier, ...]) -> Floats:
    if outliers:
        values = values.copy()
        values[[outlier.position for outlier in outliers if outlier.kind == "outlier"]] = np.nan
    return values


def _choose_structure(
    target: Floats, regression: Regression, arima_spec: ArimaSpec
) -> tuple[Regression, Order, tuple[str, ...]]:
    """Choose D, the Fourier terms and d, in that order, where the user leaves them open."""
    period, d, D, reasons = arima_spec.period, arima_spec.diff, arima_spec.seasonal_diff, []
    start, size = recent_start(target), np.nanmax(np.abs(target)) or 1.0

    def errors() -> Floats:
        return less_regression(target, replace(regression, trend=arima_spec.trend), start) / size

    free = arima_spec.fourier is None
    by_waves = period >= LONG_SEASON and not D if free else period in dict(regression.fourier)
    if d is None and D is None and period > 1 and not by_waves:
        D, reason = choose_seasonal(errors(), period)
        if D and free and is_fixed_season(errors(), period):
            D, by_waves = 0, True
            reason = "D = 0: the season keeps its shape, so Fourier terms follow it."
        reasons.append(reason)
    if free:
        cycles = arima_spec.cycles
        if by_waves and all(round(cycle) != period for cycle in cycles):
            cycles = tuple(sorted([*cycles, period]))
        calm = _without_outliers(target, regression.outliers)
        regression = replace(
            regression, fourier=choose_harmonics(calm, cycles, 1 if by_waves else period)
        )
    if d is None:
        d, reason = choose_plain(difference(errors(), 0, D or 0, period), bool(regression.fourier))
        reasons.append(reason)
    return regression, Order(d=d, D=D or 0, period=period), tuple(reasons)


def _with_constant(regression: Regression, arima_spec: ArimaSpec, order: Order) -> Regression:
    """Follow R: with a given order a mean is on, and a drift off, unless asked otherwise."""
    differences = order.d + order.D
    by_default = arima_spec.order is None or differences == 0
    wanted = by_default if arima_spec.constant is None else arima_spec.constant
    if differences == 0:
        return replace(regression, constant="mean" if wanted else None, trend=arima_spec.trend)
    drifts = differences == 1 and (wanted or arima_spec.trend)
    return replace(regression, constant="drift" if drifts else None)
