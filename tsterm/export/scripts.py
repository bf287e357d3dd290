"""Scripts that refit the model in R or statsmodels. Each carries its data, so it runs anywhere."""

import json
import textwrap
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.terms.fourier import waves
from tsterm.engine.stats.outliers import in_last_unit
from tsterm.engine.stats.size import can_be_squared
from tsterm.errors import ModelError
from tsterm.spec.notation import write
from tsterm.wording import printable

_R = """\
# {label}, as fitted by tsterm: log likelihood {loglik:.2f}.{caveat}
library(forecast)

name <- {name}
y <- {y}
h <- {horizon}
{terms}
fit <- Arima(
  ts(y, frequency = {period}), order = c({order}), seasonal = c({seasonal}),
  include.mean = FALSE, xreg = {past}, lambda = {lam},
  # Starting from tsterm's estimates leads to the same peak, where the likelihood has several.
  init = c({start}), method = "ML", transform.pars = FALSE,
  optim.control = list(ndeps = rep(1e-5, {count}))
)
ahead <- forecast(fit, h = h, level = c({levels}), xreg = {future})
{closed}print(fit)
print(ahead)
"""

_R_TERMS = """\
time <- seq_len(length(y) + h)
terms <- cbind(
{columns}
)
past <- seq_along(y)
"""

_R_CLOSED = """\
closed <- c({steps})
ahead$mean[closed] <- 0
ahead$lower[closed, ] <- 0
ahead$upper[closed, ] <- 0
"""

_PYTHON = """\
# {label}, as fitted by tsterm: log likelihood {loglik:.2f}.{caveat}
import numpy as np
import pandas as pd
from numpy import {imports}
from scipy import special, stats
from statsmodels.tsa.statespace.sarimax import SARIMAX

name = {name}
y = {y}
h = {horizon}
{terms}
model = SARIMAX(
    pd.Series({forward}, name=name),
    exog={past},
    order=({order}),
    seasonal_order=({seasonal}, {period}),
    concentrate_scale={concentrate},
)
# Starting from tsterm's estimates leads to the same peak, where the likelihood has several.
fit = model.fit([{start}], maxiter=500, disp=False)
print(fit.summary())

# Like R, tsterm corrects the variance for the coefficients that were estimated.
future = fit.get_forecast(h, exog={future})
mean, se = future.predicted_mean, future.se_mean * np.sqrt({n} / ({n} - {count}))
ahead = pd.DataFrame({{"forecast": mean}})
for level in [{levels}]:
    z = stats.norm.ppf(0.5 + level / 200)
    ahead[f"lo{{level}}"], ahead[f"hi{{level}}"] = mean - z * se, mean + z * se
{undo}{closed}print(ahead.to_string())
"""

_PYTHON_TERMS = """\
time = np.arange(1.0, len(y) + h + 1)
terms = pd.DataFrame({{
{columns}
}})
"""


def r_script(analysis: Analysis) -> str:
    """Return a script for `forecast::Arima`. It leaves `fit` and `ahead` behind."""

    def vector(values: Floats) -> str:
        return f'scan(quiet = TRUE, text = "\n{_listed(values, " ", "NA")}\n")'

    model = modelling.arima(analysis)
    terms = _terms(model, modelling.horizon(analysis), vector)
    # The forecast package takes a column of this name for one of its own making.
    terms = {"drift a step" if name == "drift" else name: term for name, term in terms.items()}
    columns = ",\n".join(f"  {_quoted(name)} = {formula}" for name, formula in terms.items())
    closed = [step + 1 for step in _closed(model, modelling.horizon(analysis))]
    return _R.format(
        closed=_R_CLOSED.format(steps=_listed(np.array(closed), ", ", "").strip())
        if closed
        else "",
        **_shared(analysis, model),
        y=vector(_values(model)),
        terms=_R_TERMS.format(columns=columns) if terms else "",
        period=model.fit.order.period,
        past="terms[past, , drop = FALSE]" if terms else "NULL",
        future="terms[-past, , drop = FALSE]" if terms else "NULL",
        lam="NULL" if model.transform.lam is None else write(model.transform.lam),
        # R rotates the regression terms before it fits, so their estimates would be a false start.
        start=", ".join([*_rounded(model.fit.arma), *["NA"] * len(terms)]),
    )


def python_script(analysis: Analysis) -> str:
    """Return a script for statsmodels' SARIMAX. It leaves `fit` and `ahead` behind."""

    def vector(values: Floats) -> str:
        return f"np.array([\n{_listed(values, ', ', 'nan')}\n], dtype=float)"

    model = modelling.arima(analysis)
    fit, lam = model.fit, model.transform.lam
    terms = _terms(model, modelling.horizon(analysis), vector)
    columns = "\n".join(f"    {_quoted(name)}: {formula}," for name, formula in terms.items())
    # With nothing else to estimate, SARIMAX needs the variance as its parameter.
    start = [*fit.slopes, *fit.arma] or [fit.sigma2]
    undo = "" if lam is None else f"ahead = special.inv_boxcox(ahead, {write(lam)})\n"
    closed = _listed(np.array(_closed(model, modelling.horizon(analysis))), ", ", "").strip()
    return _PYTHON.format(
        closed=f"ahead.iloc[[{closed}]] = 0.0  # Closed.\n" if closed else "",
        **_shared(analysis, model),
        imports="cos, nan, pi, sin" if model.regression.fourier else "nan",
        y=vector(_values(model)),
        terms=_PYTHON_TERMS.format(columns=columns) if terms else "",
        forward="y" if lam is None else f"special.boxcox(y, {write(lam)})",
        period=fit.order.period if fit.order.is_seasonal else 0,
        past="terms[: len(y)]" if terms else "None",
        future="terms[len(y) :]" if terms else "None",
        concentrate=bool(fit.names),
        start=", ".join(_rounded(start)),
        n=fit.n,
        undo=undo,
    )


def _shared(analysis: Analysis, model: FittedArima) -> dict[str, object]:
    spec, order = analysis.spec, model.fit.order
    if model.fit.problem.exact:
        raise ModelError(
            "This series follows its pattern exactly, which neither R nor statsmodels can fit.",
            hint="Export the report instead.",
        )
    if not can_be_squared(model.fit.sigma):
        raise ModelError(
            "These values are too large or too small for R and statsmodels to square.",
            hint="Give them in another unit, or use --log.",
        )
    return {
        "label": model.label,
        "loglik": model.fit.loglik,
        "caveat": "".join(f"\n# {line}" for line in _caveats(analysis, model)),
        "name": _quoted(analysis.series.name),
        "count": len(model.fit.names),
        "horizon": modelling.horizon(analysis),
        "order": ", ".join(map(str, order[:3])),
        "seasonal": ", ".join(map(str, order[3:6])),
        "levels": ", ".join(map(write, spec.forecast.levels)),
    }


def _values(model: FittedArima) -> Floats:
    """Return the data as it was fitted: in one unit, less exclusions, closures and unknowns."""
    regression = model.regression
    values = in_last_unit(regression.values, regression.outliers)
    for column in regression.exogenous.past.values() if regression.exogenous else ():
        values = np.where(np.isnan(column), np.nan, values)
    return values


def _closed(model: FittedArima, horizon: int) -> list[int]:
    """Return the steps ahead, from 0, at which the series is known to be zero."""
    exogenous = model.regression.exogenous
    return np.flatnonzero(exogenous.closed(horizon)[-horizon:]).tolist() if exogenous else []


def _caveats(analysis: Analysis, model: FittedArima) -> Iterator[str]:
    spec, exogenous = analysis.spec, model.regression.exogenous
    if spec.model.chosen != "arima" or spec.risk.garch_bands:
        yield "This is the ARIMA model alone, with no blend or GARCH bands."
    if spec.forecast.holdout:
        yield "It is fitted to the whole series, with nothing held out."
    if spec.model.bounds:
        yield "Its forecast does not keep to --bounds."
    if spec.forecast.point == "mean" and model.transform.lam is not None:
        yield "Its forecast is the median, not the mean."
    if exogenous is None:
        return
    known, country = exogenous.effects.known, exogenous.effects.country
    if exogenous.effects.calendar:
        holidays = f"the holidays of {country.code} and other days" if country else "its days"
        yield f"The calendar term is the effect that tsterm measured for {holidays}."
    if known.exclude or exogenous.closed(0).any():
        yield "Values that were excluded, or are zero for a known cause, are left out or bridged."
    if any(future.held.any() for future in known.futures(modelling.horizon(analysis)).values()):
        yield "Some future values of regressors are held. tsterm's own bands are wider for that."


def _terms(model: FittedArima, horizon: int, vector: Callable[[Floats], str]) -> dict[str, str]:
    """Write each regression term as a formula in `time` that both languages read, or as data."""
    regression, n = model.regression, len(model.series.values)
    formulas = {"mean": "1 + 0 * time", "drift": "time", "trend": "time"}
    for name, frequency, wave in waves(regression.fourier):
        formulas[name] = f"{wave.__name__}(2 * pi * {frequency!r} * time)"
    for outlier in regression.outliers:
        compare = "==" if outlier.kind == "outlier" else ">="
        formulas[outlier.name] = f"1.0 * (time {compare} {outlier.position + 1})"
    columns = list(regression.columns(0, n + horizon).items())
    own = len(columns) - len(regression.exogenous.past if regression.exogenous else ())
    return {
        name: formulas[name] if at < own else vector(np.nan_to_num(values))
        for at, (name, values) in enumerate(columns)
    }


def _listed(values: Floats, separator: str, missing: str) -> str:
    text = separator.join(map(write, values.tolist())).replace("nan", missing)
    return textwrap.fill(
        text, 96, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )


def _rounded(values: Iterable[float]) -> list[str]:
    return [f"{value:.9g}" for value in values]


def _quoted(name: str) -> str:
    """Write a string literal. JSON's escapes for one printable line are also R's and Python's."""
    return json.dumps(printable(name), ensure_ascii=False)
