"""The pages, as data: their views, their layouts and the keys in their footers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.processes import from_location
from tsterm.tui import layouts
from tsterm.tui.tiling import Layout, views_of, without


@dataclass(frozen=True)
class View:
    name: str
    """A word or two, for its tab, the palette and the time before its panel arrives."""
    terms: str = ""
    """The entries of the glossary that explain it, separated by semicolons."""
    cost: int = 1
    """Its place in the queue: 0 takes no time, 1 needs a fit, 2 is slower, 3 needs many fits."""
    only: Literal["prices", "searches", "seasons", "simulations"] | None = None


_CORRELATION = "ACF; PACF; Significance band; AR(p); MA(q)"
_STATIONARY = "Weakly stationary; Strictly stationary"
_CRITERIA = "AIC, AICc, BIC; Relative likelihood"

VIEWS = {
    "series.plot": View("Series", f"{_STATIONARY}; Differencing; Logs; Outlier, shift", 0),
    "series.describe": View("Data", cost=0),
    "series.notes": View("Notes", "Outlier, shift"),
    "stationarity.rolling": View("Stationarity", f"{_STATIONARY}; ADF, KPSS", 2),
    "stationarity.mean": View("Mean", "Newey-West", 2),
    "forecast.plot": View("Forecast", "Bands; Blend; Logs"),
    "forecast.numbers": View("Table", "Bands"),
    "correlation.acf": View("ACF", _CORRELATION),
    "correlation.pacf": View("PACF", _CORRELATION),
    "correlation.reading": View("Reading", _CORRELATION),
    "ar.coefficients": View("AR", "AR(p); Standard error", 2),
    "ar.criterion": View("AR order", "AR(p); AIC, AICc, BIC", 2),
    "orders.table": View("Orders", f"AR(p); MA(q); {_CRITERIA}; Roots", 3),
    "choice.reasons": View("Choice", f"{_CRITERIA}; Differencing", only="searches"),
    "fit.coefficients": View("Coefficients", "Standard error; B; Mean, drift; AIC, AICc, BIC", 0),
    "truth.estimates": View("Truth", "Standard error", only="simulations"),
    "process.roots": View("Process", f"Roots; {_STATIONARY}", only="simulations"),
    "truth.experiment": View("Experiment", "Newey-West; AIC, AICc, BIC", 3, "simulations"),
    "residuals.over_time": View("Residuals", "Residuals"),
    "residuals.acf": View("ACF", "Residuals; ACF; Significance band"),
    "residuals.squares_acf": View("Squares", "ACF; ARCH-LM"),
    "residuals.histogram": View("Histogram", "Residuals; Jarque-Bera"),
    "residuals.quantiles": View("Q-Q", "Q-Q plot"),
    "residuals.tails": View("Tails", "Q-Q plot; Jarque-Bera"),
    "checks.tests": View("Tests", "ADF, KPSS; Ljung-Box; Jarque-Bera; ARCH-LM", 2),
    "roots.circle": View("Roots", f"Roots; {_STATIONARY}"),
    "season.components": View("Components", "STL", 2),
    "season.periodogram": View("Periodogram", "Periodogram"),
    "season.subseries": View("Subseries", "Subseries", 2, "seasons"),
    "backtest.scores": View("Scores", "Baselines; MAE, RMSE, sMAPE; MASE; Diebold-Mariano", 3),
    "backtest.plot": View("Past forecasts", "Origin", 3),
    "backtest.horizons": View("By horizon", "Baselines; MAE, RMSE, sMAPE", 3),
    "coverage.bands": View("Bands", "Bands; Origin", 3),
    "trading.signal": View("Signal", "Hit rate", 3, "prices"),
    "volatility.plot": View("Volatility", "GARCH", 2),
    "volatility.coefficients": View("GARCH", "GARCH; Standard error", 2),
    "volatility.checks": View("Checks", "Ljung-Box; Jarque-Bera; ARCH-LM", 2),
    "risk.value_at_risk": View("Value at risk", "Value at risk", 2),
    "risk.threshold": View("Threshold", "Bands", 2),
    "watchlist.listing": View("Watchlist", "Watchlist; Baselines; Diebold-Mariano"),
    "watchlist.preview": View("Preview", "Watchlist; Bands"),
}

LISTED = LIST, PREVIEW = "watchlist.listing", "watchlist.preview"
"""The views that the watchlist supplies. All others are of the current analysis."""
SKETCHED = ("series.plot", "correlation.acf", "correlation.pacf")
"""The views whose first draft needs no fit."""
ADOPTABLE = ("orders.table", "ar.coefficients", "ar.criterion", "correlation.reading")
"""The views that propose a model, which enter adopts."""


@dataclass(frozen=True)
class Page:
    name: str
    layouts: Mapping[tuple[int, int], Layout]
    focus: str
    """The view that the arrows work on at first."""
    footer: tuple[tuple[str, str], ...]
    """Hints, most useful first: the commands whose keys are shown, and a word for them."""

    @property
    def views(self) -> list[str]:
        return views_of(self.layouts[layouts.LEAST_SIZE])

    def layout(self, width: int, height: int, analysis: Analysis | None) -> Layout:
        fitting = [size for size in self.layouts if size[0] <= width and size[1] <= height]
        chosen = self.layouts[fitting[-1] if fitting else layouts.LEAST_SIZE]
        return without(chosen, [view for view in self.views if not applies(view, analysis)])


def applies(view: str, analysis: Analysis | None) -> bool:
    only = VIEWS[view].only
    if only is None or analysis is None:
        return only is None
    if only == "prices":
        return analysis.series.is_price
    if only == "searches":
        return analysis.spec.automatic
    if only == "seasons":
        return modelling.period(analysis) > 1
    return from_location(analysis.spec.source.location) is not None


_ORDERS = (("raise_p lower_p", "AR"), ("raise_d lower_d", "diff"), ("raise_q lower_q", "MA"))
_LOG, _AUTO, _UNDO = ("log", "log"), ("auto", "auto"), ("undo", "undo")
_HORIZON = ("longer shorter", "horizon")

PAGES = {
    1: Page("Model", layouts.MODEL, "orders.table", (
        *_ORDERS, ("seasonal", "seasonal"), _LOG, _AUTO, ("open", "open"), _HORIZON, _UNDO,
        ("ticker", "ticker"), ("export", "export"),
    )),
    2: Page("Diagnose", layouts.DIAGNOSE, "checks.tests", (
        *_ORDERS, ("fewer_lags more_lags", "lags"), ("advice", "advice"), _LOG, _AUTO, _UNDO,
    )),
    3: Page("Season", layouts.SEASON, "season.components", (
        ("period", "period"), _LOG, ("seasonal_difference", "seasonal diff"),
        ("fourier", "Fourier"), _AUTO, _UNDO,
    )),
    4: Page("Backtest", layouts.BACKTEST, "backtest.scores", (
        *_ORDERS, ("pin", "keep as rival"), _HORIZON, _LOG, ("blend", "blend"), _AUTO, _UNDO,
    )),
    5: Page("Risk", layouts.RISK, "volatility.plot", (
        ("garch", "model"), ("errors", "errors"), ("garch_bands", "bands"),
        ("threshold", "threshold"), _HORIZON, _LOG, _UNDO,
    )),
    6: Page("Watchlist", layouts.WATCHLIST, LIST, (
        ("adopt", "open the row"), ("sort", "sort"), ("drop", "drop"), ("ticker", "ticker"),
        ("open", "open"), ("reload", "refresh"), ("export", "export"),
    )),
}  # fmt: skip

NAMES = {number: page.name for number, page in PAGES.items()}
