"""Where the panes of each page go. The last layout whose width and height fit is used.

A smaller layout puts more views behind one another. One that is not named here goes where its
declaration says.
"""

from tsterm.tui.screen.tiling import column, row, slot, snug

LEAST_SIZE = (80, 24)

_STATIONARY = ("stationarity.rolling", "stationarity.mean")
_ABOUT = ("series.notes", "series.describe")
_AR = ("ar.coefficients", "ar.criterion")
_TRUTH = ("truth.estimates", "process.roots", "truth.experiment")
_NUMBERS = ("forecast.numbers", "totals.table", "members.table", "members.plot")
_SERIES = slot(1, "series.plot", *_STATIONARY, *_ABOUT)
_FORECAST = slot(1.2, "forecast.plot", *_NUMBERS)
_ACF = slot(1, "correlation.acf", "correlation.reading")
_PACF = slot(1, "correlation.pacf", *_AR)
_ORDER_LINES = 12
"""The order table with its detail, its key and its frame. More would stay blank."""

MODEL = {
    LEAST_SIZE: column(
        1,
        row(1, _SERIES, _FORECAST),
        row(
            0.8,
            _ACF,
            _PACF,
            slot(2, "orders.table", "fit.coefficients", "choice.reasons", *_TRUTH, least=41),
            least=10,
        ),
    ),
    (116, 24): column(
        1,
        row(1, _SERIES, _FORECAST),
        row(
            0.7,
            _ACF,
            _PACF,
            slot(1.3, "orders.table", "choice.reasons", least=41),
            slot(1, "fit.coefficients", *_TRUTH, least=31),
            least=10,
        ),
    ),
    (116, 34): column(
        1,
        row(4, _SERIES, slot(1.2, "forecast.plot")),
        row(
            5,
            column(1, slot(1, "correlation.acf"), _PACF),
            column(
                1,
                slot(0, "orders.table", least=_ORDER_LINES),
                slot(1, "correlation.reading"),
                least=48,
            ),
            column(1, snug(2, "fit.coefficients", "choice.reasons"), slot(1, *_TRUTH, *_NUMBERS)),
            least=18,
        ),
    ),
    (130, 42): column(
        1,
        row(5, _SERIES, slot(1.2, "forecast.plot")),
        row(
            6,
            column(1, slot(1, "correlation.acf"), _PACF),
            column(
                1.2,
                slot(0, "orders.table", least=_ORDER_LINES),
                slot(1, "choice.reasons", "correlation.reading"),
                least=48,
            ),
            column(
                1.1,
                slot(1, "fit.coefficients"),
                slot(1, *_TRUTH, *_NUMBERS),
            ),
        ),
    ),
    (170, 50): column(
        1,
        row(2, slot(1, "series.plot"), slot(1.2, "forecast.plot")),
        row(
            3,
            column(
                1,
                row(1.1, slot(1, "correlation.acf"), slot(1, "correlation.pacf")),
                row(
                    1,
                    column(1, slot(1, "correlation.reading"), slot(1, *_ABOUT)),
                    slot(1, *_STATIONARY),
                ),
            ),
            column(
                1,
                row(1, slot(1, "orders.table", least=56), slot(1, "fit.coefficients"), least=13),
                row(2, slot(1, "choice.reasons", *_AR, least=56), slot(1, *_TRUTH, *_NUMBERS)),
                least=106,
            ),
        ),
    ),
}

FULL_FORECAST = {
    LEAST_SIZE: column(
        1,
        slot(1.2, "forecast.plot", "members.plot"),
        row(1, slot(1, "forecast.numbers"), slot(1, "totals.table", "members.table")),
    ),
    (116, 29): column(
        1,
        slot(1.4, "forecast.plot", "members.plot"),
        row(1, slot(1, "forecast.numbers"), slot(1.1, "totals.table"), slot(0.8, "members.table")),
    ),
}

_SHAPE = ("residuals.histogram", "residuals.quantiles", "residuals.tails")

DIAGNOSE = {
    LEAST_SIZE: column(
        1,
        row(
            1,
            slot(1, "residuals.over_time"),
            slot(1, "residuals.acf", "residuals.squares_acf"),
        ),
        row(1.5, slot(3, "checks.tests"), slot(2, *_SHAPE, "roots.circle")),
    ),
    (116, 29): column(
        1,
        row(
            1,
            slot(4, "residuals.over_time"),
            slot(3, "residuals.acf"),
            slot(3, "residuals.squares_acf"),
        ),
        row(1.5, slot(4, "checks.tests"), slot(3, *_SHAPE), slot(3, "roots.circle")),
    ),
    (140, 40): row(
        1,
        column(
            2,
            slot(1, "residuals.over_time"),
            row(1, slot(1, "residuals.acf"), slot(1, "residuals.squares_acf")),
            row(1, slot(1, "residuals.histogram"), slot(1, "residuals.quantiles")),
        ),
        column(
            1,
            slot(0, "checks.tests", least=13),
            slot(1, "roots.circle"),
            slot(0, "residuals.tails", least=7),
            least=60,
        ),
    ),
}

SEASON = {
    LEAST_SIZE: row(
        1,
        slot(1.1, "season.components"),
        column(1, slot(1, "season.periodogram"), slot(1, "season.subseries")),
    )
}

_PAST = ("backtest.plot", "track.score")

BACKTEST = {
    LEAST_SIZE: column(
        1,
        snug(1, "backtest.scores"),
        row(1, slot(1, *_PAST, "trading.signal"), slot(1, "backtest.horizons", "coverage.bands")),
    ),
    (116, 29): column(
        1,
        row(1, slot(1, "backtest.scores", least=70), slot(1.4, "backtest.horizons")),
        row(1, slot(1.4, *_PAST), slot(1, "trading.signal", "coverage.bands", least=50)),
    ),
    (130, 40): column(
        1,
        row(1, slot(1.1, "backtest.scores", least=70), slot(1, "coverage.bands")),
        row(1.1, slot(1.8, *_PAST), slot(1, "backtest.horizons"), slot(1.3, "trading.signal")),
    ),
}

_GARCH = ("volatility.coefficients", "volatility.models")
_LIMITS = ("risk.threshold", "threshold.peak")
_ANOMALIES = ("anomalies.plot", "anomalies.table")

RISK = {
    LEAST_SIZE: column(
        1,
        slot(1, "volatility.plot", *_LIMITS, *_ANOMALIES),
        row(1.1, slot(1, *_GARCH, "volatility.checks"), slot(1.15, "risk.value_at_risk")),
    ),
    (116, 29): row(
        1,
        column(2, slot(1, "volatility.plot", *_ANOMALIES), snug(1.4, "risk.value_at_risk")),
        column(1, snug(1, *_GARCH, "volatility.checks"), slot(1, *_LIMITS), least=50),
    ),
    (130, 42): row(
        1,
        column(2, slot(1, "volatility.plot", *_ANOMALIES), snug(1, "risk.value_at_risk")),
        column(1, snug(1, *_GARCH), snug(1, "volatility.checks"), slot(1, *_LIMITS), least=56),
    ),
}

_VARIANCE = ("volatility.plot", *_GARCH, "volatility.checks", "risk.value_at_risk")

RISK_OF_A_METRIC = {
    LEAST_SIZE: column(1, snug(1, *reversed(_ANOMALIES)), slot(1, *_LIMITS, *_VARIANCE)),
    (116, 29): row(
        1,
        column(1.4, snug(1, "anomalies.table"), slot(1, "anomalies.plot")),
        slot(1, *_LIMITS, *_VARIANCE),
    ),
    (116, 40): column(
        1, snug(1, "anomalies.table"), slot(1, "anomalies.plot"), slot(1, *_LIMITS, *_VARIANCE)
    ),
}

WATCHLIST = {LEAST_SIZE: column(1, snug(1, "watchlist.listing"), slot(1, "watchlist.preview"))}

_RELATION = ("relation.lead", "relation.spread")

DRIVERS = {
    LEAST_SIZE: column(
        1, snug(1, "effects.table"), slot(1.1, "parts.plot", "what_if.plot", *_RELATION)
    ),
    (140, 29): row(
        1,
        column(1, snug(1.4, "effects.table"), slot(1, "what_if.plot", *_RELATION), least=76),
        slot(1, "parts.plot"),
    ),
}
DRIVERS_OF_A_PAIR = {
    LEAST_SIZE: column(
        1,
        slot(1, "relation.lead", "effects.table"),
        slot(1, "relation.spread", "parts.plot", "what_if.plot"),
    ),
    (140, 29): row(
        1,
        column(1, slot(1, "relation.lead"), slot(1, "relation.spread")),
        column(1, snug(1, "effects.table"), slot(1, "parts.plot", "what_if.plot"), least=76),
    ),
}
