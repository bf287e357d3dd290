"""Seeded series, and models of them."""

import numpy as np
import pandas as pd

from tsterm.engine.models.base import Training
from tsterm.engine.models.chosen import fit_chosen
from tsterm.sources.memory import from_data
from tsterm.spec.data import DataSpec
from tsterm.spec.model import ModelSpec

SEASON = np.array([1.15, 1.1, 1.08, 1.0, 0.95, 0.92, 1.08, 0.98, 0.82, 0.9, 0.95, 1.2])


def sales(seed, count, noise=0.03):
    """Return the true mean of monthly sales, and the sales."""
    mean = 1000 * np.resize(SEASON, count) * (1 + 0.003 * np.arange(count))
    return mean, mean * (1 + noise * np.random.default_rng(seed).standard_normal(count))


def dated(values, step="MS"):
    times = pd.date_range("2012-01-01", periods=len(values), freq=step)
    return from_data(pd.Series(np.asarray(values, float), times), DataSpec(""))


def model_of(values, step="MS", **choices):
    return fit_chosen(Training(dated(values, step), ModelSpec(holidays="none", **choices)))
