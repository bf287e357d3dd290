"""Each workload as each Python library is asked to do it. Run by compare.py, in any environment.

Usage: workloads.py LIBRARY WORKLOAD FOLDER. It prints the best time and the log likelihoods.
"""

import json
import sys
import time
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

GRID = [(p, 0, q) for p in range(6) for q in range(6)]
ORIGINS = 250


class Library:
    """What most libraries share: a grid is a loop of fits, and so on."""

    def grid(self, y):
        logliks = dict.fromkeys(GRID)
        for order in GRID:
            with suppress(ValueError):  # A cell that a library cannot fit stays empty.
                logliks[order] = self.fit(y, order, (0, 0, 0), 1)[0]
        return list(logliks.values())

    def heavy_tails(self, y):
        return self.grid(y)

    def airline(self, y):
        return self.fit(y, (0, 1, 1), (0, 1, 1), 12)

    def long_season(self, y):
        return self.fit(y, (2, 0, 1), (1, 1, 1), 48)

    def backtest(self, y):
        for origin in range(len(y) - ORIGINS, len(y)):
            self.fit(y[:origin], (1, 1, 1), (0, 0, 0), 1)

    def batch(self, panel):
        for y in panel:
            self.automatic(y)


class Tsterm(Library):
    def __init__(self):
        import tsterm

        self.analyze = tsterm.analyze

    def fit(self, y, order, seasonal, period):
        fit = self.analyze(y, order=order, seasonal=seasonal, period=period).fit()
        return [fit.loglik]

    def grid(self, y):
        return self.analyze(y, order=(0, 0, 0), period=1).orders()["loglik"].tolist()

    def automatic(self, y):
        return [self.analyze(y, period=12, log=False).fit().loglik]

    def backtest(self, y):
        self.analyze(y, order=(1, 1, 1), period=1, origins=ORIGINS, horizon=1).backtest()


class Statsmodels(Library):
    automatic = batch = None

    def fit(self, y, order, seasonal, period):
        from statsmodels.tsa.arima.model import ARIMA

        # Differencing first gives the likelihood that the others report, and is faster.
        y = np.diff(y, order[1])
        y = y[period:] - y[:-period] if seasonal[1] else y
        season = (seasonal[0], 0, seasonal[2], period if period > 1 else 0)
        trend = "n" if order[1] or seasonal[1] else "c"
        return [ARIMA(y, None, (order[0], 0, order[2]), season, trend).fit().llf]


class Statsforecast(Library):
    def __init__(self):
        from statsforecast import StatsForecast, models

        self.models, self.runner = models, StatsForecast

    def fit(self, y, order, seasonal, period):
        model = self.models.ARIMA(order=order, seasonal_order=seasonal, season_length=period)
        return [model.fit(y).model_["loglik"]]

    def automatic(self, y):
        return [self.models.AutoARIMA(season_length=12).fit(y).model_["loglik"]]

    def backtest(self, y):
        frame = pd.DataFrame({"unique_id": 0, "ds": range(len(y)), "y": y})
        runner = self.runner([self.models.ARIMA(order=(1, 1, 1))], freq=1)
        runner.cross_validation(df=frame, h=1, n_windows=ORIGINS, refit=True)


class Skforecast(Library):
    def __init__(self):
        from skforecast.stats import Arima

        self.arima = Arima

    def fit(self, y, order, seasonal, period):
        return [self.arima(order=order, seasonal_order=seasonal, m=period).fit(y).loglik_]

    def automatic(self, y):
        return [self.arima(order=None, seasonal_order=None, m=12).fit(y).loglik_]


class Rustima(Library):
    def __init__(self):
        import rustima

        self.rustima = rustima

    def fit(self, y, order, seasonal, period):
        season = (*seasonal, period if period > 1 else 0)
        return [self.rustima.SARIMAXModel(y, order, season).fit().llf]

    def grid(self, y):
        fits = self.rustima.sarimax_grid_search(y, GRID, [(0, 0, 0, 0)] * len(GRID), trend="c")
        return [fit.get("loglike") for fit in fits]

    def automatic(self, y):
        return [self.rustima.auto_arima(y, s=12).result.llf]


def main(name, workload, folder):
    warnings.simplefilter("ignore")
    work = getattr(globals()[name.title()](), workload)
    if work is None:
        return
    data = np.loadtxt(Path(folder) / f"{workload}.txt")
    times = []
    # The first run also imports and compiles, so a second is made unless that would be slow.
    while sum(times) < (20 if len(times) == 1 else 2) and len(times) < 200:
        start = time.perf_counter()
        logliks = work(data)
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times), "logliks": logliks or []}))


if __name__ == "__main__":
    main(*sys.argv[1:])
