"""The mean of the ARIMA, exponential smoothing and Theta forecasts, with honest intervals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from tsterm.data.series import Floats, Series
from tsterm.engine.models.arima import forecaster as arima
from tsterm.engine.models.arima.model import FittedArima
from tsterm.engine.models.base import Fitted, Member, Training
from tsterm.engine.models.forecast import Forecast, NormalForecast
from tsterm.engine.models.smoothing import smoothing_forecasts
from tsterm.engine.models.transform import Transform
from tsterm.engine.stats.outliers import in_last_unit

VALUES_PER_DEGREE = 5
"""Real series change their ways, so five of their values tell as much as one fresh sample."""
FEWEST_DEGREES = 3


def fit(data: Training) -> Fitted:
    return data.step(FittedBlend, data.series, arima.fit(data))


@dataclass(frozen=True, eq=False)
class BlendForecast(Forecast):
    normal: NormalForecast
    dof: float
    medians: Mapping[str, Floats]

    def at_scores(self, scores: Floats) -> Floats:
        from scipy.special import ndtr, stdtrit

        return self.normal.at_scores(-np.sign(scores) * stdtrit(self.dof, ndtr(-np.abs(scores))))

    @property
    def psi(self) -> Floats:
        return self.normal.psi

    @property
    def members(self) -> Mapping[str, Floats]:
        return self.medians


@dataclass(frozen=True, eq=False)
class FittedBlend(Fitted):
    series: Series
    arima: FittedArima

    @property
    def label(self) -> str:
        return "blend"

    @property
    def transform(self) -> Transform:
        return self.arima.transform

    @property
    def residuals(self) -> Floats:
        return self.arima.residuals

    @property
    def members(self) -> tuple[Member, ...]:
        return tuple(Member(name, 1 / 3) for name in ("ARIMA", "ETS", "Theta"))

    def refit(self, series: Series) -> "FittedBlend":
        return FittedBlend(series, self.arima.refit(series))

    def forecast(self, steps: int) -> Forecast:
        """Blend on ARIMA's modelled scale; give ARIMA's alone if there is too little to smooth."""
        alone, transform, n = self.arima.forecast(steps), self.transform, len(self.series)
        if self.arima.fit.problem.exact:
            return alone
        explained = self._explained(n + steps)
        proportional = transform.lam is None and not explained.any()
        rest = transform.apply(self._calm_values()) - explained[:n]
        others = smoothing_forecasts(rest, self.arima.fit.order.period, steps, proportional)
        if not others:
            return alone
        centers = {"ARIMA": alone.center} | {name: f + explained[n:] for name, f in others.items()}
        center = np.mean(list(centers.values()), axis=0)
        se = np.hypot(alone.se, np.std(list(centers.values()), axis=0, ddof=1))
        dof = max(np.count_nonzero(~np.isnan(rest)) / VALUES_PER_DEGREE, FEWEST_DEGREES)
        medians = {name: transform.invert(path) for name, path in centers.items()}
        return BlendForecast(replace(alone, center=center, se=se), dof, medians)

    def _explained(self, length: int) -> Floats:
        """Return the effect of the regressors and Fourier terms, from the first value on."""
        outside = replace(self.arima.regression, constant=None, trend=False, outliers=())
        columns, fit = outside.columns(0, length), self.arima.fit
        slopes = zip(fit.problem.terms, fit.slopes.tolist(), strict=True)
        return sum((b * columns[name] for name, b in slopes if name in columns), np.zeros(length))

    def _calm_values(self) -> Floats:
        """Return the values as they would be at today's level, without the outliers."""
        regression, fit = self.arima.regression, self.arima.fit
        values = in_last_unit(self.series.values, regression.outliers, regression.elapsed)
        slopes = dict(zip(fit.problem.terms, fit.slopes, strict=True))
        effect = np.zeros(len(values))
        for outlier in regression.outliers:
            if outlier.name in slopes:
                column = fit.problem.terms[outlier.name]
                effect += slopes[outlier.name] * (column - (outlier.kind == "shift"))
        if not effect.any():
            return values
        return self.transform.invert(self.transform.apply(values) - effect)
