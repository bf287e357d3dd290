"""The mean of the ARIMA, exponential smoothing and Theta forecasts, with honest intervals."""

from collections.abc import Sequence

import numpy as np

from tsterm.data.series import Floats
from tsterm.engine.models.forecast import Forecast
from tsterm.engine.models.smoothing import smoothing_forecasts
from tsterm.engine.stats.correlation import Z95

VALUES_PER_DEGREE = 5
"""Real series change their ways, so five of their values tell as much as one fresh sample."""
FEWEST_DEGREES = 3


def blend(
    values: Floats,
    period: int,
    arima: Forecast,
    steps: int,
    levels: Sequence[float],
    explained: Floats | None = None,
) -> Forecast:
    """Blend on ARIMA's modelled scale; return `arima` itself if there is too little to smooth.

    `explained` is the effect of regressors and Fourier terms on that scale, over the values and
    the steps ahead. The other members cannot see those terms, so they forecast what is left.

    Textbook intervals take the model and its parameters for the truth. Here the variance between
    the members is added to ARIMA's, and the quantiles are Student's, heavier on a short series.
    """
    from scipy.special import stdtrit

    transform, n = arima.transform, len(values)
    explained = np.zeros(n + steps) if explained is None else explained
    proportional = transform.lam is None and not explained.any()
    rest = transform.apply(values) - explained[:n]
    others = smoothing_forecasts(rest, period, steps, proportional)
    if not others:
        return arima
    members = {"ARIMA": arima.center} | {name: f + explained[n:] for name, f in others.items()}
    center = np.mean(list(members.values()), axis=0)
    scale = np.hypot(arima.se, np.std(list(members.values()), axis=0, ddof=1))
    dof = max(np.count_nonzero(~np.isnan(values)) / VALUES_PER_DEGREE, FEWEST_DEGREES)

    bands = {}
    for level in levels:
        reach = scale * stdtrit(dof, 0.5 + level / 200)
        bands[level] = transform.invert(center - reach), transform.invert(center + reach)
    # The standard error of a normal forecast with the same 95% band, for simulated paths.
    se = scale * stdtrit(dof, 0.975) / Z95
    shown = {name: transform.invert(path) for name, path in members.items()}
    return Forecast(center, se, transform, transform.invert(center), bands, shown)
