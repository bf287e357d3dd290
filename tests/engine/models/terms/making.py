"""Seeded series with and without calendar effects."""

import holidays
import numpy as np
import pandas as pd
from scipy.signal import lfilter

from tsterm.engine.models.base import Training
from tsterm.engine.models.terms.effects import find_effects
from tsterm.sources.memory import from_data
from tsterm.spec.arguments import from_keywords

NOISES = ("normal", "heavy", "linked", "wandering", "spiky", "counts")
WEEK = np.array([1.0, 1.05, 1.05, 1.0, 1.1, 0.7, 0.5])


def noisy(kind, n, step="D", seed=0, end=None, size=0.1):
    """Return a trend, a weekly or yearly season and noise, with nothing tied to the calendar."""
    rng = np.random.default_rng([seed, n, NOISES.index(kind)])
    end = end or pd.Timestamp("2016-01-01") + pd.Timedelta(days=int(rng.integers(3000)))
    times, shocks = pd.date_range(end=end, periods=n, freq=step), rng.normal(size=n)
    noise = {
        "heavy": rng.standard_t(3, n) * 0.7,
        "linked": lfilter([0.6], [1, -0.8], shocks),
        "wandering": 0.2 * shocks.cumsum(),
        "spiky": shocks + 10 * (rng.random(n) < 0.02),
    }.get(kind, shocks)
    usual = np.exp(0.1 * np.sin(2 * np.pi * times.day_of_year / 365.25) + 0.2 * np.arange(n) / n)
    if step in ("D", "h"):
        usual = usual * WEEK[times.day_of_week] * (1 + 0.5 * np.sin(np.pi * times.hour / 24))
    values = rng.poisson(4 * usual) if kind == "counts" else 1000 * usual * np.exp(size * noise)
    return pd.Series(np.asarray(values, float), times)


def with_holidays(series, code, factor):
    country, _, part = code.partition("-")
    listed = holidays.country_holidays(country, part or None, set(series.index.year))
    return series.where(
        ~series.index.normalize().isin(pd.to_datetime(list(listed))), series * factor
    )


def training(data, **options):
    spec = from_keywords(options)
    return Training(from_data(data, spec.data), spec.model)


def effects_of(data, **options):
    return find_effects(training(data, **options))
