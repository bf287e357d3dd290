"""A series with its options, and a method for each command."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from tsterm.analysis.analysis import Analysis
from tsterm.analysis.panel.tracking import alone
from tsterm.api import regressors
from tsterm.api.data import CallerRows, beside, column_beside, is_named, opened
from tsterm.api.keywords import with_options
from tsterm.api.model import Model
from tsterm.api.panel import tracked
from tsterm.api.result import Result
from tsterm.errors import UsageError
from tsterm.export.answer import Answer, answer
from tsterm.sources.beside import other_source
from tsterm.spec.alert import alert_of
from tsterm.spec.arguments import from_keywords
from tsterm.views.catalog import EXPERIMENT, REPORTS, SIMULATION, VIEWS, without_json
from tsterm.views.risk.alert import alert_section

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@with_options
class Study:
    """A series and the options chosen for it. Results are worked out when asked for, and kept.

    Every method takes the keywords of `tsterm.analyze`, which then hold for that call alone.
    """

    def __init__(self, data: Any, **options: Any) -> None:
        # A copy, because another range is read from it later, when the caller may have changed it.
        self._data = data.copy() if hasattr(data, "copy") and not is_named(data) else data
        self._regressors, options = regressors.set_apart(options)
        spec = from_keywords(options)
        series, self._rows, source = opened(self._data, spec.data, self._regressors)
        self._analysis = Analysis(series, replace(spec, data=source))

    def __repr__(self) -> str:
        series = self._analysis.series
        return f"<Study of {series.name!r}: {len(series):,} steps, {series.calendar.frequency}>"

    @property
    def series(self) -> "pd.Series[float]":
        """The data as it was read, on its regular grid, with NaN at gaps."""
        series = self._analysis.series
        return pd.Series(series.values, series.times, name=series.name, copy=True)

    def run(self, command: str, **options: Any) -> Result:
        """Return the whole answer of a command, such as `forecast` with its model and plot."""
        if command not in REPORTS:
            raise UsageError(f"There is no command {command!r}.", f"Try {', '.join(REPORTS)}.")
        return Result(partial(answer, REPORTS[command].views, self._varied(options)))

    def describe(self, **options: Any) -> Result:
        """What was read: `n`, `missing`, `start`, `end`, `frequency`, `period`, ..."""
        return self.run("describe", **options)

    def acf(self, lags: int | None = None, **options: Any) -> pd.DataFrame:
        """A row a lag, with `acf` and `pacf`. It differences only when told to."""
        return self._table("acf", {**options, **_given(lags=lags)})

    def ar(self, **options: Any) -> Result:
        """A pure AR model, chosen as by R's `ar()`: `order`, `coefficients`, ..."""
        return self.run("ar", **options)

    def decompose(self, **options: Any) -> pd.DataFrame:
        """The trend, the seasons and the remainder, by time."""
        return self._table("decompose", options)

    def orders(self, **options: Any) -> pd.DataFrame:
        """A row for each p and q, up to `max_p` and `max_q`, with its likelihood and criteria."""
        return self._table("orders", options)

    def fit(self, **options: Any) -> Model:
        """The ARIMA model: `params`, `residuals`, `fitted`, `forecast`, `apply`, `aicc`, ..."""
        return Model(*self._reopened(options))

    def check(self, **options: Any) -> Result:
        """The `tests` of stationarity and of the residuals."""
        return self.run("check", **options)

    def residuals(self, **options: Any) -> pd.DataFrame:
        """`actual`, `fitted` and `residual` by time."""
        return self._table("residuals", options)

    def drivers(self, **options: Any) -> Result:
        """What the calendar, the events and the regressors do to the series."""
        return self.run("drivers", **options)

    def relate(self, other: Any = None, **options: Any) -> Result:
        """The `ccf`, `lead` and `cointegration` with a column, a source or a pandas Series."""
        if other is None or is_named(other):
            analysis = self._varied({**options, **_given(other=other and os.fspath(other))})
        else:
            analysis, rows = self._reopened(options)
            analysis = replace(analysis, second=beside(other, analysis.series, rows))
        return Result(partial(answer, REPORTS["relate"].views, analysis))

    def forecast(self, horizon: int | str | None = None, **options: Any) -> pd.DataFrame:
        """`forecast`, `lo80`, `hi80`, `lo95` and `hi95` by time, in the data's units."""
        return self._table("forecast", {**options, **_given(horizon=horizon)})

    def backtest(self, **options: Any) -> Result:
        """The `scores` of the model and its baselines, and the `verdict`."""
        return self.run("backtest", **options)

    def track(self, forecast: Any) -> Result:
        """Score an exported forecast, a file or a DataFrame, on this series: `wape`, `bias`, ..."""
        name = self._analysis.spec.data.series or self._analysis.series.name
        return tracked(forecast, {"": alone(replace(self._analysis.series, name=name))}, True)

    def volatility(self, **options: Any) -> Result:
        """A GARCH model of the residuals, and the value at risk."""
        return self.run("volatility", **options)

    def anomalies(self, **options: Any) -> pd.DataFrame:
        """The incidents by their worst `time`: `start`, `end`, `actual`, `expected`, `score`."""
        return self._table("anomalies", options)

    def peak(self, **options: Any) -> Result:
        """The horizon's `peak` as a distribution and, given a `threshold`, when it is crossed."""
        return self.run("peak", **options)

    def alert(
        self,
        above: float | None = None,
        below: float | None = None,
        within: int | str | None = None,
        anomaly: bool = False,
        stale: str | None = None,
        **options: Any,
    ) -> Result:
        """The `state`, with the `probability` and the likely `time` of crossing a limit."""
        checks = _given(above=above, below=below, within=within, anomaly=anomaly, stale=stale)
        section = alert_section(self._varied(options), alert_of(checks))
        return Result(partial(Answer, (section,), []))

    def truth(self) -> Result:
        """For a simulated series: its `roots`, and its true `coefficients` beside the estimates."""
        return Result(partial(answer, SIMULATION[1:], self._analysis))

    def experiment(self, draws: int | None = None) -> Result:
        """For a simulated series: the `estimates`, `orders` and `mean_intervals` of many draws."""
        return Result(partial(answer, EXPERIMENT, self._varied(_given(draws=draws))))

    def export(self, kind: str, **options: Any) -> str:
        """Return the text of a `report`, the reopening `command`, or an `r` or `python` script."""
        from tsterm.export.documents import DOCUMENTS

        if kind not in DOCUMENTS:
            raise UsageError(f"There is no export {kind!r}.", f"Try {', '.join(DOCUMENTS)}.")
        if kind == "command" and not is_named(self._data):
            raise UsageError("No command line reopens data in memory.", "Save it to a file first.")
        return DOCUMENTS[kind].write(self._varied(options))

    def plot(self, name: str = "forecast.plot", **options: Any) -> "Figure":
        """Draw a pane, or all that a command prints, as a matplotlib figure."""
        from tsterm.export.figure import draw

        if name not in REPORTS and name not in VIEWS:
            known = ", ".join([*REPORTS, *(key for key, view in VIEWS.items() if view.label)])
            raise UsageError(f"There is no command or pane {name!r}.", f"Try {known}.")
        analysis = self._varied(options)
        views = REPORTS[name].views if name in REPORTS else (name,)
        return draw(answer(views, analysis).sections, analysis.series.name)

    def _table(self, command: str, options: Mapping[str, Any]) -> pd.DataFrame:
        views = without_json(REPORTS[command].views)
        return Result(partial(answer, views, self._varied(options))).by_time()

    def _varied(self, options: Mapping[str, Any]) -> Analysis:
        analysis = self._reopened(options)[0]
        source, name = analysis.spec.data, analysis.spec.identify.other
        if name is None or is_named(self._data) or other_source(name, source):
            return analysis
        return replace(analysis, second=column_beside(self._data, source, name))

    def _reopened(self, options: Mapping[str, Any]) -> tuple[Analysis, CallerRows]:
        """Return the analysis under these options, reading the data again only if they need it."""
        if not options:
            return self._analysis, self._rows
        given, options = regressors.set_apart(options)
        spec = from_keywords(options, self._analysis.spec)
        if "regressors" not in options:
            given = self._regressors
        if spec.data == self._analysis.spec.data and given is self._regressors:
            return replace(self._analysis, spec=spec), self._rows
        series, rows, _ = opened(self._data, spec.data, given)
        return replace(self._analysis, series=series, spec=spec), rows


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
