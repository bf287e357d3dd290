"""The pages, as data: which views each holds, and how they are laid out at each size."""

from dataclasses import dataclass
from typing import Literal

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.processes import from_location
from tsterm.tui.layout import Layout, column, row, slot, views_of, without

LEAST_SIZE = (80, 24)
MEDIUM_SIZE = (116, 32)
ROOMY_SIZE = (170, 48)


@dataclass(frozen=True)
class View:
    name: str
    """A word or two, for its tab, the palette and the time before its panel arrives."""
    terms: str = ""
    """The entries of the glossary that explain it, separated by semicolons."""
    cost: int = 1
    """Its place in the queue: 0 takes no time, 1 needs a fit, 2 is slower, 3 needs many fits."""
    only: Literal["prices", "simulations"] | None = None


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
    "choice.reasons": View("Choice", f"{_CRITERIA}; Differencing"),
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
    "season.subseries": View("Subseries", "Subseries"),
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
}

SKETCHED = ("series.plot", "correlation.acf", "correlation.pacf")
"""The views whose first draft needs no fit."""
ADOPTABLE = ("orders.table", "ar.coefficients", "ar.criterion", "correlation.reading")
"""The views that propose a model, which enter adopts."""


@dataclass(frozen=True)
class Page:
    name: str
    focus: str
    """The view that the arrows work on at first."""
    footer: tuple[tuple[str, str], ...]
    """Hints, most useful first: the commands whose keys are shown, and a word for them."""
    compact: Layout
    medium: Layout
    roomy: Layout

    def layout(self, width: int, height: int, analysis: Analysis | None) -> Layout:
        sizes = [width >= w and height >= h for w, h in (MEDIUM_SIZE, ROOMY_SIZE)]
        chosen = (self.compact, self.medium, self.roomy)[sum(sizes)]
        return without(chosen, [view for view in views_of(chosen) if not applies(view, analysis)])


def applies(view: str, analysis: Analysis | None) -> bool:
    only = VIEWS[view].only
    if only is None or analysis is None:
        return only is None
    if only == "prices":
        return analysis.series.is_price
    return from_location(analysis.spec.source.location) is not None


ORDER_KEYS = (("raise_p lower_p", "AR"), ("raise_d lower_d", "diff"), ("raise_q lower_q", "MA"))
_SERIES = ("series.plot", "stationarity.rolling", "stationarity.mean")
_ABOUT = ("series.notes", "series.describe")
_AR = ("ar.coefficients", "ar.criterion")
_TRUTH = ("truth.estimates", "process.roots", "truth.experiment")

_MODEL = Page(
    "Model",
    "orders.table",
    (*ORDER_KEYS, ("seasonal", "seasonal"), ("log", "log"), ("auto", "auto"), ("open", "open"),
     ("longer shorter", "horizon"), ("undo", "undo"), ("ticker", "ticker"), ("export", "export")),
    compact=column(
        1,
        row(1, slot(1, *_SERIES, *_ABOUT), slot(1, "forecast.plot", "forecast.numbers")),
        row(
            1,
            slot(1, "correlation.acf", "correlation.reading"),
            slot(1, "correlation.pacf", *_AR),
            slot(1.6, "orders.table", "fit.coefficients", "choice.reasons", *_TRUTH, least=36),
            least=11,
        ),
    ),
    medium=column(
        1,
        row(5, slot(1, *_SERIES, *_ABOUT), slot(1, "forecast.plot", "forecast.numbers")),
        row(
            5,
            column(
                1,
                slot(1, "correlation.acf", "correlation.reading"),
                slot(1, "correlation.pacf", *_AR),
            ),
            slot(1, "orders.table", "choice.reasons", least=46),
            column(1, slot(1, "fit.coefficients"), slot(1, *_TRUTH), least=36),
            least=16,
        ),
    ),
    roomy=column(
        1,
        row(5, slot(1, *_SERIES), slot(1, "forecast.plot")),
        row(
            3,
            slot(1, "correlation.acf"),
            slot(1, "correlation.pacf", *_AR),
            slot(1, "orders.table", least=48),
            slot(1, "fit.coefficients", least=48),
        ),
        row(
            2.4,
            slot(1, "correlation.reading"),
            slot(1, *_ABOUT),
            slot(1, "choice.reasons", least=48),
            slot(1, *_TRUTH, "forecast.numbers", least=48),
        ),
    ),
)  # fmt: skip

_SHAPE = ("residuals.histogram", "residuals.quantiles", "residuals.tails")
_DIAGNOSE = Page(
    "Diagnose",
    "residuals.over_time",
    (*ORDER_KEYS, ("fewer_lags more_lags", "lags"), ("advice", "advice"), ("log", "log"),
     ("auto", "auto"), ("undo", "undo")),
    compact=column(
        1,
        row(
            1,
            slot(1, "residuals.over_time", *_SHAPE),
            slot(1, "residuals.acf", "residuals.squares_acf"),
        ),
        slot(1.2, "checks.tests", "roots.circle"),
    ),
    medium=column(
        1,
        row(
            1,
            slot(4, "residuals.over_time"),
            slot(3, "residuals.acf"),
            slot(3, "residuals.squares_acf"),
        ),
        row(1.5, slot(4, "checks.tests"), slot(3, *_SHAPE), slot(3, "roots.circle")),
    ),
    roomy=column(
        1,
        row(1, slot(2, "residuals.over_time"), slot(1, "checks.tests", least=70)),
        row(
            2,
            column(1, slot(1, "residuals.acf"), slot(1, "residuals.squares_acf")),
            column(1, slot(1, "residuals.histogram"), slot(1, "residuals.quantiles")),
            column(1, slot(2, "roots.circle"), slot(1, "residuals.tails"), least=70),
        ),
    ),
)  # fmt: skip

_SEASONS = row(
    1,
    slot(1.2, "season.components"),
    column(1, slot(1, "season.periodogram"), slot(1, "season.subseries")),
)
_SEASON = Page(
    "Season",
    "season.components",
    (("period", "period"), ("log", "log"), ("seasonal_difference", "seasonal diff"),
     ("fourier", "Fourier"), ("auto", "auto"), ("undo", "undo")),
    _SEASONS, _SEASONS, _SEASONS,
)  # fmt: skip

_BACKTESTS = column(
    1,
    row(1, slot(1, "backtest.scores", least=66), slot(1.2, "backtest.plot")),
    row(1, slot(1, "backtest.horizons"), slot(1, "coverage.bands"), slot(1, "trading.signal")),
)
_BACKTEST = Page(
    "Backtest",
    "backtest.scores",
    (*ORDER_KEYS, ("pin", "keep as rival"), ("longer shorter", "horizon"), ("log", "log"),
     ("blend", "blend"), ("auto", "auto"), ("undo", "undo")),
    compact=column(
        1,
        slot(1, "backtest.scores"),
        row(
            1,
            slot(1, "backtest.plot", "trading.signal"),
            slot(1, "backtest.horizons", "coverage.bands"),
        ),
    ),
    medium=_BACKTESTS,
    roomy=_BACKTESTS,
)  # fmt: skip

_RISKS = column(
    1,
    row(1, slot(2, "volatility.plot"), slot(1, "volatility.coefficients", least=48)),
    row(1, slot(1, "risk.value_at_risk"), slot(1, "risk.threshold"), slot(1, "volatility.checks")),
)
_RISK = Page(
    "Risk",
    "volatility.plot",
    (("garch", "model"), ("errors", "errors"), ("garch_bands", "bands"), ("threshold", "threshold"),
     ("longer shorter", "horizon"), ("log", "log"), ("undo", "undo")),
    compact=column(
        1,
        slot(1, "volatility.plot", "risk.threshold"),
        row(
            1.1,
            slot(1, "volatility.coefficients", "volatility.checks"),
            slot(1, "risk.value_at_risk"),
        ),
    ),
    medium=_RISKS,
    roomy=_RISKS,
)  # fmt: skip

PAGES = {1: _MODEL, 2: _DIAGNOSE, 3: _SEASON, 4: _BACKTEST, 5: _RISK}
WATCHLIST = 6
"""The number of the page that lists many series. It is a widget of its own, and has no panes."""
WATCHLIST_KEYS = (("adopt", "open the row"), ("ticker", "ticker"), ("open", "open"))
NAMES = {number: page.name for number, page in PAGES.items()} | {WATCHLIST: "Watchlist"}
