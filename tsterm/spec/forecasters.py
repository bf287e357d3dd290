"""The registry of forecasters: the word that `--model` takes, and where in `engine.models`."""

FORECASTERS = {
    "blend": "blend",
    "arima": "arima.forecaster",
    "naive": "baselines:NAIVE",
    "seasonal_naive": "baselines:SEASONAL_NAIVE",
    "drift": "baselines:DRIFT",
    "mean": "baselines:MEAN",
}
