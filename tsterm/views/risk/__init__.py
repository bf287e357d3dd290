"""The views of the Risk page."""

from tsterm.views.view import Cost, View

VIEWS = (
    View("volatility.coefficients", "GARCH", "GARCH; Standard error", "volatility", cost=Cost.SLOW),
    View("volatility.plot", "Volatility", "GARCH", "volatility", cost=Cost.SLOW),
    View(
        "volatility.checks",
        "Checks",
        "Ljung-Box; Jarque-Bera; ARCH-LM",
        "volatility",
        cost=Cost.SLOW,
    ),
    View(
        "variance_models.table",
        "Models",
        "GARCH; AIC, AICc, BIC",
        "volatility",
        name="volatility.models",
        behind="volatility.coefficients",
        cost=Cost.MANY_FITS,
    ),
    View(
        "value_at_risk.on_the_page",
        "Value at risk",
        "Value at risk",
        name="risk.value_at_risk",
        cost=Cost.SLOW,
    ),
    View("value_at_risk.section", command="volatility", stands_for="risk.value_at_risk"),
    View(
        "threshold.threshold",
        "Threshold",
        "Peak, threshold",
        name="risk.threshold",
        cost=Cost.SLOW,
    ),
    View("threshold.under_variance_model", command="volatility", stands_for="risk.threshold"),
    View("threshold.peak", "Peak", "Peak, threshold", cost=Cost.SLOW, only="thresholds"),
    View("threshold.peak_and_date", command="peak"),
    View("anomalies.table", "Anomalies", "Anomaly", "anomalies", behind="volatility.plot"),
    View("anomalies.plot", "Incidents", "Anomaly", "anomalies", behind="volatility.plot"),
)
