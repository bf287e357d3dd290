"""The views of the Backtest page."""

from tsterm.views.view import Cost, View

VIEWS = (
    View(
        "scores.scores",
        "Scores",
        "Baselines; MAE, RMSE, sMAPE; MASE; Diebold-Mariano",
        "backtest",
        name="backtest.scores",
        cost=Cost.MANY_FITS,
    ),
    View(
        "scores.plot",
        "Past forecasts",
        "Origin",
        "backtest",
        name="backtest.plot",
        cost=Cost.MANY_FITS,
    ),
    View(
        "scores.horizons",
        "By horizon",
        "Baselines; MAE, RMSE, sMAPE",
        "backtest",
        name="backtest.horizons",
        cost=Cost.MANY_FITS,
    ),
    View("coverage.bands", "Bands", "Bands; Origin", "backtest", cost=Cost.MANY_FITS),
    View("track.score", "Track", "Track; Bands", behind="backtest.plot", cost=Cost.SLOW),
    View(
        "strategy.signal",
        "Signal",
        "Hit rate; Sharpe ratio",
        "backtest",
        name="trading.signal",
        cost=Cost.MANY_FITS,
        only="assets",
    ),
)
