"""Which views there are, and which commands print them."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING

from tsterm.views.view import View

if TYPE_CHECKING:
    from tsterm.analysis.analysis import Analysis
    from tsterm.views.shapes import Section


PAGE_FOLDERS = ("model", "diagnose", "season", "backtest", "risk", "watchlist", "drivers")


def _declared() -> Iterator[View]:
    for page in PAGE_FOLDERS:
        for view in import_module(f"tsterm.views.{page}").VIEWS:
            yield replace(view, name=view.name or view.function, page=page)


VIEWS = {view.name: view for view in _declared()}


@dataclass(frozen=True)
class Report:
    """A command of the command line, and a method of the Python API."""

    summary: str
    main: str
    """The view that comes first, and gives the CSV."""
    options: tuple[str, ...] = ("data", "model")
    """The parts of the Spec whose options its help lists."""

    @property
    def views(self) -> tuple[str, ...]:
        """Every view that names the command. Each adds its data to the JSON."""
        command = VIEWS[self.main].command
        named = (view.name for view in VIEWS.values() if view.command == command)
        return tuple(dict.fromkeys((self.main, *named)))


_IDENTIFY = ("data", "model", "identify", "display")
_AHEAD = ("data", "model", "forecast", "risk", "display")

REPORTS = {
    "describe": Report("Show what was read.", "series.describe", ("data",)),
    "acf": Report(
        "Show the autocorrelations, and the order that they suggest.",
        "correlation.acf_as_told",
        _IDENTIFY,
    ),
    "ar": Report("Choose a pure AR model, as R's ar() does.", "ar.coefficients_as_told", _IDENTIFY),
    "decompose": Report(
        "Split the series into trend, seasons and remainder.", "season.decomposition"
    ),
    "orders": Report("Score every order p, q.", "orders.table"),
    "fit": Report("Fit the model.", "fit.coefficients"),
    "check": Report(
        "Test the series for stationarity, and the model's residuals.", "checks.tests", _IDENTIFY
    ),
    "residuals": Report("List each value, its fitted value and its residual.", "residuals.numbers"),
    "relate": Report(
        "Find which of two series leads, and test them for cointegration.",
        "relation.lead_as_asked",
        _IDENTIFY,
    ),
    "forecast": Report("Forecast, with intervals.", "forecast.plot", _AHEAD),
    "backtest": Report(
        "Score forecasts from past origins against simple baselines.",
        "backtest.scores",
        (*_AHEAD, "backtest"),
    ),
    "drivers": Report(
        "List the holidays, events and regressors with their effects, and ask what if.",
        "effects.table",
        (*_AHEAD, "backtest"),
    ),
    "anomalies": Report("Rank the incidents: spikes, outages, flat lines.", "anomalies.table"),
    "peak": Report(
        "Show how high it may go, and when it crosses a --threshold.",
        "threshold.peak_and_date",
        _AHEAD,
    ),
    "volatility": Report(
        "Model the volatility, and measure the risk.", "volatility.coefficients", _AHEAD
    ),
}

SIMULATION = ("process.draw", "process.roots", "truth.estimates")
EXPERIMENT = ("truth.experiment", "process.roots")
"""What `simulate` prints, without and with --experiment."""


def panes(views: Iterable[str]) -> dict[str, str]:
    """Return those of a command's views that `--pane` can name, by that name."""
    return {VIEWS[view].stands_for or view: view for view in without_json(views)}


def without_json(views: Iterable[str]) -> list[str]:
    return [view for view in views if not VIEWS[view].json_only]


def drafts(view: str, analysis: "Analysis") -> Iterator["Section"]:
    """Yield the section of a view. A slow one yields ever fuller ones."""
    module, function = VIEWS[view].function.split(".")
    result = getattr(import_module(f"tsterm.views.{VIEWS[view].page}.{module}"), function)(analysis)
    yield from result if isinstance(result, Iterator) else [result]


def section(view: str, analysis: "Analysis") -> "Section":
    """Return the finished section of a view."""
    return deque(drafts(view, analysis), maxlen=1)[0]
