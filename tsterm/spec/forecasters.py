"""The registry of forecasters: the word that `--model` takes, and where in `engine.models`."""

FORECASTERS = {
    "blend": "blend.forecaster",
    "arima": "arima.forecaster",
    "ets": "ets",
    "theta": "theta",
    "profiles": "profiles.forecaster",
    "intermittent": "intermittent",
    "naive": "baselines:NAIVE",
    "seasonal_naive": "baselines:SEASONAL_NAIVE",
    "drift": "baselines:DRIFT",
    "mean": "baselines:MEAN",
}
BASELINES = tuple(name for name, place in FORECASTERS.items() if place.startswith("baselines:"))
