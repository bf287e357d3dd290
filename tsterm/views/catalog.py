"""Which views there are, and which commands print them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tsterm.analysis.analysis import Analysis
    from tsterm.views.shapes import Panel


@dataclass(frozen=True)
class Report:
    """A command of the command line, and a method of the Python API."""

    summary: str
    views: tuple[str, ...]
    """The first gives the CSV. Each adds its data to the JSON."""
    options: tuple[str, ...] = ("Data", "Model")
    """The groups of options that its help lists."""


_IDENTIFY = ("Data", "Model", "Identify")
_AHEAD = ("Data", "Model", "Forecast", "Risk")

REPORTS = {
    "describe": Report("Show what was read.", ("series.describe", "series.raw"), ("Data",)),
    "acf": Report(
        "Show the autocorrelations, and the order that they suggest.",
        ("correlation.acf_as_told", "correlation.pacf_as_told", "correlation.reading_as_told"),
        _IDENTIFY,
    ),
    "ar": Report(
        "Choose a pure AR model, as R's ar() does.",
        ("ar.coefficients_as_told", "ar.criterion_as_told"),
        _IDENTIFY,
    ),
    "decompose": Report(
        "Split the series into trend, seasons and remainder.",
        ("season.decomposition", "season.periodogram", "season.subseries"),
    ),
    "orders": Report("Score every order p, q.", ("orders.table",)),
    "fit": Report("Fit the model.", ("fit.coefficients", "choice.reasons")),
    "check": Report(
        "Test the series for stationarity, and the model's residuals.",
        (
            *("checks.tests", "stationarity.rolling", "stationarity.mean", "residuals.over_time"),
            *("residuals.acf", "residuals.squares_acf", "residuals.histogram"),
            *("residuals.quantiles", "residuals.tails", "roots.circle", "advice.for_command_line"),
        ),
        _IDENTIFY,
    ),
    "forecast": Report(
        "Forecast, with intervals.",
        ("forecast.plot", "forecast.numbers", "advice.on_forecast"),
        _AHEAD,
    ),
    "backtest": Report(
        "Score forecasts from past origins against simple baselines.",
        (
            *("backtest.scores", "backtest.plot", "backtest.horizons"),
            *("coverage.bands", "trading.signal"),
        ),
        (*_AHEAD, "Backtest"),
    ),
    "volatility": Report(
        "Model the volatility, and measure the risk.",
        (
            "volatility.coefficients",
            "volatility.plot",
            "volatility.checks",
            "risk.value_at_risk",
            "risk.threshold",
        ),
        _AHEAD,
    ),
}

SIMULATION = ("process.draw", "process.roots", "truth.estimates")
EXPERIMENT = ("truth.experiment", "process.roots")
"""What `simulate` prints, without and with --experiment."""


def drafts(view: str, analysis: "Analysis") -> Iterator["Panel"]:
    """Yield the panel of the view named `module.function`.

    A view returns a Panel. A slow one may yield ever fuller ones instead.
    """
    module, function = view.split(".")
    result = getattr(import_module(f"tsterm.views.{module}"), function)(analysis)
    yield from result if isinstance(result, Iterator) else [result]


def panel(view: str, analysis: "Analysis") -> "Panel":
    """Return the finished panel of a view."""
    return deque(drafts(view, analysis), maxlen=1)[0]
