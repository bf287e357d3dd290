"""What the options that were left to the data have come to, for the dashboard's form."""

from tsterm.analysis import modelling
from tsterm.analysis.analysis import Analysis
from tsterm.analysis.drivers import in_force
from tsterm.engine.stats.correlation import default_lags
from tsterm.spec.spec import OPTIONS


def automatic_values(analysis: Analysis) -> dict[str, object]:
    """Return a value by option name, as the option would hold it had it been given."""
    series, settled, period = (
        analysis.series,
        modelling.settled(analysis),
        modelling.period(analysis),
    )
    model = modelling.arima(analysis)
    order, transform = model.fit.order, model.transform
    values: dict[str, object] = {
        name: option.of(settled) for name, option in OPTIONS.items() if option.part == "model"
    }
    values |= {
        "log": transform.lam == 0,
        "box_cox": transform.lam or None,
        "period": period,
        "diff": order.d,
        "seasonal_diff": order.D if period > 1 else None,
        "constant": bool(model.regression.constant),
        "outliers": analysis.spec.model.finds_outliers,
        "horizon": modelling.horizon(analysis),
        "lags": default_lags(len(series), period),
    }
    if analysis.spec.model.finds_holidays:
        effects = in_force.effects(analysis)
        found = "auto" if effects.calendar else "none"
        values["holidays"] = effects.country.code if effects.country else found
    if series.times is not None:
        values |= {"start": series.label(0), "end": series.label(len(series) - 1)}
    return {name: value for name, value in values.items() if value != OPTIONS[name].default}
