"""The views of the Model page."""

from tsterm.views.view import Cost, View

_CORRELATION = "ACF; PACF; Significance band; AR(p); MA(q)"
_STATIONARY = "Weakly stationary; Strictly stationary"
_CRITERIA = "AIC, AICc, BIC; Relative likelihood"

VIEWS = (
    View(
        "series.plot",
        "Series",
        f"{_STATIONARY}; Differencing; Logs; Outlier, shift",
        cost=Cost.NONE,
        sketched=True,
    ),
    View("series.describe", "Data", command="describe", cost=Cost.NONE),
    View("series.raw", command="describe"),
    View("series.notes", "Notes", "Outlier, shift"),
    View(
        "stationarity.rolling", "Stationarity", f"{_STATIONARY}; ADF, KPSS", "check", cost=Cost.SLOW
    ),
    View("stationarity.mean", "Mean", "Newey-West", "check", cost=Cost.SLOW),
    View("forecast.plot", "Forecast", "Bands; Blend; Logs", "forecast"),
    View("forecast.arima", command="forecast", json_only=True),
    View("forecast.numbers", "Table", "Bands", "forecast"),
    View("totals.table", "Totals", "Bands", only="amounts"),
    View("totals.if_asked", command="forecast", name="forecast.totals"),
    View("members.table", "Members", "Blend", "forecast", only="blends"),
    View("members.plot", "By member", "Blend", only="blends"),
    View("correlation.acf", "ACF", _CORRELATION, sketched=True),
    View("correlation.pacf", "PACF", _CORRELATION, sketched=True),
    View("correlation.reading", "Reading", _CORRELATION),
    View("correlation.acf_as_told", command="acf"),
    View("correlation.pacf_as_told", command="acf"),
    View("correlation.reading_as_told", command="acf"),
    View("ar.coefficients", "AR", "AR(p); Standard error", cost=Cost.SLOW),
    View("ar.criterion", "AR order", "AR(p); AIC, AICc, BIC", cost=Cost.SLOW),
    View("ar.coefficients_as_told", command="ar"),
    View("ar.criterion_as_told", command="ar"),
    View(
        "orders.table", "Orders", f"AR(p); MA(q); {_CRITERIA}; Roots", "orders", cost=Cost.MANY_FITS
    ),
    View(
        "fit.coefficients",
        "Coefficients",
        "Standard error; B; Mean, drift; AIC, AICc, BIC",
        "fit",
        cost=Cost.NONE,
    ),
    View("choice.reasons", "Choice", f"{_CRITERIA}; Differencing", "fit", only="searches"),
    View("process.draw"),
    View("truth.estimates", "Truth", "Standard error", only="simulations"),
    View("process.roots", "Process", f"Roots; {_STATIONARY}", only="simulations"),
    View(
        "truth.experiment",
        "Experiment",
        "Newey-West; AIC, AICc, BIC",
        cost=Cost.MANY_FITS,
        only="simulations",
    ),
)
