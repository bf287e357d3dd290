"""A fitted ARIMA model that a program can keep: its numbers, its forecasts and its pictures."""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.api import regressors as given_regressors
from tsterm.api.data import CallerRows, opened
from tsterm.api.keywords import taking
from tsterm.api.result import Result
from tsterm.data.series import Series
from tsterm.errors import DataError, UsageError
from tsterm.export.answer import Answer, answer
from tsterm.sources.beside import usual_step
from tsterm.spec.arguments import from_keywords
from tsterm.spec.spec import OPTIONS, PARTS
from tsterm.views.catalog import REPORTS
from tsterm.views.model.fit import model_data

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_AHEAD = [option for part in ("forecast", "risk", "display") for option in PARTS[part]]
DIAGNOSTICS = ("residuals.over_time", "residuals.acf", "residuals.histogram", "residuals.quantiles")


class Model(Result):
    """What `fit` returns. Its keys are those of the command's JSON, and it can be pickled."""

    def __init__(self, analysis: Analysis, rows: CallerRows) -> None:
        self._rows = rows
        self._given, self._model = analysis, modelling.arima(analysis)
        super().__init__(partial(_answer_of_fit, analysis), model_data(self._model))

    @property
    def params(self) -> "pd.Series[float]":
        """The coefficients by name. MA terms carry a plus sign, as in R and statsmodels."""
        return pd.Series(self._model.fit.estimates, self._model.fit.names, name="estimate")

    @property
    def residuals(self) -> "pd.Series[float]":
        """The one-step errors on the modelled scale; NaN at gaps and at the first d + mD values."""
        return self._rows.on_index(self._model.residuals, "residual")

    @property
    def fitted(self) -> "pd.Series[float]":
        """The one-step forecasts, in the data's units."""
        return self._rows.on_index(self._model.fitted_values, "fitted")

    @taking(_AHEAD)
    def forecast(self, horizon: Any = None, regressors: Any = None, **options: Any) -> pd.DataFrame:
        """`forecast` and its bands by time. `regressors` gives their values for the steps ahead."""
        analysis = self._ahead(horizon, regressors, options)
        return Result(partial(answer, REPORTS["forecast"].views, analysis)).by_time()

    def apply(self, data: Any, regressors: Any = None) -> "Model":
        """Return the same coefficients and variance on new data, with nothing estimated."""
        model, spec = self._model, modelling.settled(self._analysis)
        # The range that the model was fitted to is no limit on the new data.
        spec = spec.varied(start=None, end=None, period=model.fit.order.period)
        given, names = given_regressors.set_apart({"regressors": regressors})
        spec = spec if regressors is None else from_keywords(names, spec)
        series, rows, source = opened(data, spec.data, given)
        if set(model.series.regressors) != set(series.regressors):
            raise DataError(
                f"The model's regressors are {', '.join(model.series.regressors) or 'none'}, "
                f"and the new data has {', '.join(series.regressors) or 'none'}.",
                "Pass the same ones as regressors=.",
            )
        series = replace(series, offset=model.series.offset + _steps_between(model.series, series))
        analysis = Analysis(series, replace(spec, data=source), fixed=model.applied(series))
        return Model(analysis, rows)

    @taking(_AHEAD)
    def plot(self, horizon: Any = None, regressors: Any = None, **options: Any) -> "Figure":
        """Draw the forecast as a matplotlib figure."""
        return self._draw(("forecast.plot",), self._ahead(horizon, regressors, options))

    def plot_diagnostics(self) -> "Figure":
        """Draw the residuals, their ACF, their histogram and their Q-Q plot."""
        return self._draw(DIAGNOSTICS, self._analysis)

    def __getstate__(self) -> dict[str, Any]:
        # The search's record holds every model that it tried, and the locks between its threads.
        model, spec = replace(self._model, choice=None), modelling.settled(self._analysis)
        return {**super().__getstate__(), "_rows": self._rows, "_kept": (model, spec)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        model, spec = state.pop("_kept")
        vars(self).update(state, _given=Analysis(model.series, spec, fixed=model), _model=model)

    @cached_property
    def _analysis(self) -> Analysis:
        return _alone(self._given)

    def _ahead(self, horizon: Any, regressors: Any, options: dict[str, Any]) -> Analysis:
        if horizon is not None:
            options["horizon"] = horizon
        spec = from_keywords(options, self._analysis.spec)
        if strays := [name for name in options if OPTIONS[name] not in _AHEAD or name == "holdout"]:
            raise UsageError(
                f"A fitted model cannot change its {strays[0]}.",
                "Give that to analyze() or to its methods.",
            )
        analysis = replace(self._analysis, spec=spec.varied(holdout=False))
        if regressors is None:
            return analysis
        series = given_regressors.continued(analysis.series, regressors)
        return replace(analysis, series=series, fixed=self._model.applied(series))

    def _draw(self, views: tuple[str, ...], analysis: Analysis) -> "Figure":
        from tsterm.export.figure import draw

        title = f"{analysis.series.name} · {self._model.label}"
        return draw(answer(views, analysis).sections, title)


def _alone(analysis: Analysis) -> Analysis:
    """Return the analysis with its ARIMA model fixed, and forecasting alone."""
    return replace(analysis.varied(model="arima"), fixed=modelling.arima(analysis))


def _answer_of_fit(analysis: Analysis) -> Answer:
    return answer(REPORTS["fit"].views, _alone(analysis))


def _steps_between(first: Series, second: Series) -> int:
    """Return how much later the second series begins, which trends and cycles must allow for.

    Data with no dates is taken to begin where the first did.
    """
    if first.times is None or second.times is None:
        return 0
    if first.calendar.frequency != second.calendar.frequency:
        raise DataError(
            f"The model is {first.calendar.frequency}, "
            f"and the new data is {second.calendar.frequency}.",
            "Resample it to the model's step, or fit anew.",
        )
    start, other = (times[0].tz_localize(None) for times in (first.times, second.times))
    if other < start:
        return -_steps_between(second, first)
    known = first.times.tz_localize(None)
    if other <= known[-1]:
        return int(known.searchsorted(other))
    # Closed days make the steps fewer than the typical step suggests, and never more.
    most = int((other - known[-1]) / usual_step(known) * 1.2) + 2
    ahead = first.future(most)
    return len(first) + (0 if ahead is None else int(ahead.tz_localize(None).searchsorted(other)))
