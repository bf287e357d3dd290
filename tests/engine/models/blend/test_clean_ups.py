"""A disk that grows and has been cleaned up only a few times, or once a month."""

import numpy as np
import pandas as pd
import pytest

from tsterm.engine.models import base
from tsterm.engine.models.chosen import fit_chosen
from tsterm.engine.stats.clean_ups import find_clean_ups
from tsterm.sources.memory import from_data
from tsterm.spec.data import DataSpec


def series_of(values, step):
    times = pd.date_range("2026-09-01", periods=len(values), freq=step)
    return from_data(pd.Series(values, times), DataSpec(""))


def forecast(truth, known, step, seed=0):
    values = truth[:known] + np.random.default_rng(seed).normal(0, 0.05, known)
    return fit_chosen(base.Training(series_of(values, step))).forecast(len(truth) - known)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("days", "every"), [(16, 7), (35, 14), (60, 14)])
def test_a_few_clean_ups_go_on_at_their_interval(days, every, sign):
    t = np.arange(2 * days * 24) / 24
    truth = 100 + sign * (0.35 * t + 8 * (t % every) / every)
    assert np.abs(forecast(truth, days * 24, "h").median - truth[days * 24 :]).max() < 1


@pytest.mark.parametrize(("step", "known"), [("h", 2000), ("D", 130), ("D", 400), ("D", 900)])
def test_monthly_clean_ups_keep_to_the_day_of_the_month(step, known):
    times = pd.date_range("2026-09-01", periods=known + min(known, 1500) // 2, freq=step)
    days = ((times - times[0]) / pd.Timedelta(days=1)).to_numpy()
    truth = 30 + 0.3 * days - 8 * ((times.year - 2026) * 12 + times.month - 9).to_numpy()
    assert np.abs(forecast(truth, known, step).median - truth[known:]).max() < 1


def test_the_bands_allow_for_irregular_clean_ups():
    held = []
    for seed in range(12):
        hours = np.arange(1700)
        cuts = np.cumsum(np.random.default_rng(seed).integers(120, 216, 20))
        truth = 30 + 0.06 * hours - 8 * np.searchsorted(cuts, hours)
        lower, upper = forecast(truth, 1200, "h", seed).band(95)
        held.append(np.mean((lower <= truth[1200:]) & (truth[1200:] <= upper)))
        assert (upper - lower).max() < 35
    assert np.mean(held) > 0.9


@pytest.mark.parametrize(
    "shape",
    [
        lambda t: -8.0 * (t // 200),  # Steps down, with no growth between.
        lambda t: -8 * 0.8 ** (t % 200),  # Dips that heal at once.
        lambda t: 8.0 * (t % 200 == 100),  # Spikes.
        lambda t: 0.04 * t - 8 * np.minimum(t // 150, 2),  # Clean-ups that have ceased.
    ],
)
def test_other_sudden_changes_are_not_clean_ups(shape):
    values = 50 + shape(np.arange(700)) + np.random.default_rng(0).normal(0, 0.05, 700)
    assert find_clean_ups(series_of(values, "h")) is None
