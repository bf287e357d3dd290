"""How the model did from past origins, beside the baselines and the pinned models."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tsterm.analysis import cross_validation
from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Floats
from tsterm.engine.evaluation.accuracy import Accuracy, Comparison, accuracy, average, compare, held
from tsterm.engine.evaluation.cross_validation import RollingForecasts
from tsterm.engine.evaluation.origins import Origins
from tsterm.errors import ModelError, TstermError
from tsterm.spec import arguments

Verdict = Literal["better", "same", "worse", "unknown"]
SIGNIFICANCE = 0.05
NEAR = 0.05
"""A band that held within this share of its level is said to have held."""
LATEST_SHARE, FEWEST_LATEST = 0.1, 3
"""The latest forecasts are the last tenth, and enough that one odd value does not decide."""
BAD_MISS = 3.0
"""Times the usual error. Normal errors seldom average even twice theirs over a few forecasts."""


@dataclass(frozen=True, eq=False)
class Rival:
    """A baseline or a pinned model."""

    name: str
    """A baseline's name, or a pin's options."""
    median: Floats
    accuracy: Accuracy
    test: Comparison | None
    """Of the model against this one."""
    rolling: RollingForecasts | None = None
    """None for a baseline."""

    @property
    def key(self) -> str:
        """Its name in JSON and CSV."""
        return f"pin {self.name or 'automatic'}" if self.rolling else self.name.replace(" ", "_")


@dataclass(frozen=True, eq=False)
class Backtest:
    origins: Origins
    actual: Floats
    """A row an origin and a column a step; NaN at gaps and where the model could not be fitted."""
    scale: Floats
    rolling: RollingForecasts
    accuracy: Accuracy
    baselines: tuple[Rival, ...]

    @property
    def best(self) -> Rival:
        """The baseline with the least absolute error; the simplest of any that tie."""
        return min(self.baselines, key=lambda rival: rival.accuracy.mae[0])

    @property
    def verdict(self) -> Verdict:
        """Take a side only if the test does, and the error over the whole horizon agrees."""
        test = self.best.test
        if test is None:
            return "unknown"
        lead = self.accuracy.mae[0] - self.best.accuracy.mae[0]
        if test.p_value >= SIGNIFICANCE or np.sign(lead) != np.sign(test.difference):
            return "same"
        return "better" if lead < 0 else "worse"

    @property
    def band(self) -> Floats:
        """The limits of the 95% band that the forecast is drawn with."""
        return (self.rolling.garch_bands or self.rolling.bands)[cross_validation.VERDICT_LEVEL]

    @property
    def coverage(self) -> float:
        """The share of outcomes inside that band."""
        return float(average(held(self.actual, *self.band)))

    @property
    def bands_fail(self) -> bool:
        return (
            self.verdict != "unknown"
            and self.coverage < cross_validation.VERDICT_LEVEL / 100 - NEAR
        )

    @property
    def latest(self) -> slice:
        """The rows of the latest forecasts."""
        return slice(-max(round(LATEST_SHARE * len(self.origins)), FEWEST_LATEST), None)

    @property
    def latest_miss(self) -> bool:
        """Whether the latest forecasts left their band more often than not, or erred far more than
        usual and more than the best baseline did."""
        if self.verdict == "unknown":
            return False
        inside = average(held(self.actual, *self.band)[self.latest])
        errors = np.abs(self.actual - self.rolling.median)
        ours, usual = average(errors[self.latest]), average(errors[: self.latest.start])
        theirs = average(np.abs(self.actual - self.best.median)[self.latest])
        return bool(inside < 0.5 or ours > max(BAD_MISS * usual, theirs))


def backtest(analysis: Analysis) -> Backtest:
    at = cross_validation.origins(analysis)
    inputs = (
        at,
        cross_validation.rolling_forecasts(analysis, at),
        cross_validation.benchmarks(analysis, at),
    )
    return analysis.step(_score, cross_validation.scored_values(analysis), *inputs)


def _score(
    values: Floats, at: Origins, rolling: RollingForecasts, simple: cross_validation.Baselines
) -> Backtest:
    if len(rolling.failures) == len(at):
        failure = rolling.failures[len(at) - 1]
        raise ModelError(
            f"The model fits at no origin of the backtest. {failure.cause}", failure.hint
        )
    actual = np.where(np.isnan(rolling.median), np.nan, values[at.targets])
    if np.isnan(actual).all():
        raise ModelError(
            "Every forecast of the backtest falls in a gap.",
            "Use more origins or a longer horizon.",
        )
    result = Backtest(
        at, actual, simple.scale, rolling, accuracy(actual, rolling.median, simple.scale), ()
    )
    rivals = (_rival(result, name, forecast) for name, forecast in simple.forecasts.items())
    return replace(result, baselines=tuple(rivals))


def _rival(
    result: Backtest, name: str, forecast: Floats, rolling: RollingForecasts | None = None
) -> Rival:
    test = compare(result.actual, result.rolling.median, forecast, result.origins.stride)
    return Rival(name, forecast, accuracy(result.actual, forecast, result.scale), test, rolling)


def pinned(analysis: Analysis) -> tuple[list[Rival], dict[str, TstermError]]:
    """Return the pinned models, and why any could not be scored on the same outcomes."""
    result = backtest(analysis)
    rivals, left_out = [], {}
    for pin in dict.fromkeys(analysis.spec.backtest.pins):
        rival = replace(analysis, spec=arguments.from_pin(pin, analysis.spec)).varied(
            garch_bands=False
        )
        rolling = cross_validation.rolling_forecasts(rival, result.origins)
        if failed := rolling.failures.keys() - result.rolling.failures.keys():
            left_out[pin] = rolling.failures[min(failed)]
        else:
            rivals.append(analysis.step(_rival, result, pin, rolling.median, rolling))
    return rivals, left_out
