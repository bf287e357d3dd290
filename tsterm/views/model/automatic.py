"""What the options that were left to the data have come to, for the dashboard's form."""

from collections.abc import Iterator
from contextlib import suppress

from tsterm.analysis import diagnosis, forecasting, modelling, totals
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.drivers import in_force
from tsterm.engine.models.bounds import FittedBounded
from tsterm.errors import TstermError
from tsterm.spec.spec import OPTIONS, PARTS

Values = Iterator[tuple[str, object]]


def automatic_values(analysis: Analysis) -> dict[str, object]:
    """Return a value by option name, as the option would hold it had it been given."""
    values: dict[str, object] = {}
    for part in (_of_data, _of_arima, _of_forecast):
        # A model that cannot be fitted leaves the rest to show, and the form is how to mend it.
        with suppress(TstermError):
            values.update(part(analysis))
    return {name: value for name, value in values.items() if value != OPTIONS[name].default}


def _of_data(analysis: Analysis) -> Values:
    series = analysis.series
    yield from series.picked.items()
    if series.times is not None:
        yield "start", series.label(0)
        yield "end", series.label(len(series) - 1)
    yield "period", modelling.period(analysis)
    yield "horizon", modelling.horizon(analysis)
    yield "lags", diagnosis.lags(analysis)
    yield "model", analysis.spec.model.chosen
    if totals.can_be_totalled(series):
        yield "total", totals.usual_period(series, modelling.horizon(analysis))


def _of_arima(analysis: Analysis) -> Values:
    settled, model = modelling.settled(analysis), modelling.arima(analysis)
    yield from ((o.name, o.of(settled)) for o in PARTS["model"] if o.of(settled) != o.default)
    yield "log", model.transform.lam == 0
    yield "box_cox", model.transform.lam or None
    yield "diff", model.fit.order.d
    yield "seasonal_diff", model.fit.order.D if modelling.period(analysis) > 1 else None
    yield "constant", bool(model.regression.constant)
    yield "outliers", analysis.spec.model.finds_outliers
    if test := diagnosis.whiteness(analysis):
        yield "test_lags", test.lags


def _of_forecast(analysis: Analysis) -> Values:
    model, effects = modelling.fitted(analysis), in_force.effects(analysis)
    yield "point", "mean" if forecasting.gives_mean(analysis) else "median"
    if isinstance(model, FittedBounded):
        yield "bounds", (model.bounds.low, model.bounds.high)
    found = "auto" if effects.calendar else "none"
    yield "holidays", effects.country.code if effects.country else found
