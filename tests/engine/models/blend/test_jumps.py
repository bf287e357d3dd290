"""A long series whose level has just jumped for the first time."""

import numpy as np
import pandas as pd
import pytest

from tsterm.engine.models import base
from tsterm.engine.models.chosen import fit_chosen
from tsterm.sources.memory import from_data
from tsterm.spec.data import DataSpec

HOURS = np.arange(748)
USUAL = 50 + 5 * np.sin(HOURS / 24 * 2 * np.pi)


def fit(truth, seed=0):
    values = truth[:700] + np.random.default_rng(seed).normal(size=700)
    hourly = pd.Series(values, pd.date_range("2021-03-01", periods=700, freq="h"))
    return fit_chosen(base.Training(from_data(hourly, DataSpec(""))))


@pytest.mark.parametrize("size", [25, -25])
@pytest.mark.parametrize("age", [6, 15, 40, 250])
def test_the_forecast_starts_from_the_new_level(age, size):
    truth = USUAL + size * (700 - age <= HOURS)
    assert np.abs(fit(truth, age).forecast(12).median - truth[700:712]).mean() < 1.5


def test_the_bands_cover_a_return_only_while_the_jump_is_young():
    young, old = (fit(USUAL + 25 * (700 - age <= HOURS)).forecast(48) for age in (6, 400))
    lower, upper = young.band(95)
    assert (lower[6:] < USUAL[706:]).all() and (upper > USUAL[700:] + 25).all()
    assert (old.band(95)[0] > USUAL[700:] + 20).all()


def test_an_outage_is_expected_to_end():
    median = fit(np.where(HOURS >= 696, 0.2, 1) * 10 * USUAL).forecast(48).median
    assert median[0] < 150
    np.testing.assert_allclose(median[24:], 10 * USUAL[724:], rtol=0.05)


@pytest.mark.parametrize(
    "extra",
    [
        60 * np.where(HOURS >= 694, 0.6 ** np.abs(HOURS - 694.0), 0),  # A spike that dies away.
        25.0 * ((HOURS >= 600) & (HOURS < 640)),  # A jump that is over.
        25.0 * (HOURS % 139 < 8),  # One of many.
    ],
)
def test_other_departures_are_left_to_the_profiles(extra):
    assert not fit(USUAL + extra).notes
