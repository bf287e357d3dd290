"""Fine steps and long horizons, as in a server's metric."""

import numpy as np
import pandas as pd
import pytest

from tsterm.analysis.analysis import Analysis
from tsterm.data.series import Calendar, Series
from tsterm.spec.spec import Spec
from tsterm.views import future_steps
from tsterm.views.backtest import by_step
from tsterm.views.catalog import section
from tsterm.views.shapes import Chart

TIMES = pd.date_range("2024", periods=288 * 6, freq="5min")
CALENDAR = Calendar("5-minute", "5-minute step", 288, (288,), seconds=300)
VALUES = 9 * np.sin(np.arange(len(TIMES)) * np.pi / 144)
LOAD = Series(VALUES + np.random.default_rng(0).normal(size=len(TIMES)), "cpu", TIMES, CALENDAR)


@pytest.mark.parametrize(("steps", "words"), [(576, "2 days"), (12, "1 hour"), (7, "35 minutes")])
def test_fine_steps_are_told_as_time(steps, words):
    assert future_steps.span(LOAD, steps) == words


def test_hours_are_told_in_days():
    times = pd.date_range("2024", periods=100, freq="h")
    hourly = Series(VALUES[:100], "", times, Calendar("hourly", "hour", seconds=3600))
    assert [future_steps.span(hourly, steps) for steps in (2160, 36)] == ["90 days", "36 hours"]


def test_steps_that_skip_the_nights_are_only_counted():
    times = TIMES[TIMES.indexer_between_time("9:30", "16:00")]
    assert future_steps.span(Series(VALUES[: len(times)], "", times, CALENDAR), 288) == "288 steps"


def test_only_a_long_horizon_is_pooled():
    assert by_step.pooled(np.arange(48.0)).tolist() == list(range(48))
    assert by_step.pooled(np.arange(49.0))[[0, 1, -1]].tolist() == [0.5, 2.5, 48]
    assert (by_step.pooling(48), by_step.pooling(49)) == ("", "by 2 steps")


def test_the_acf_opens_on_the_first_lags_once_fourier_terms_take_the_season():
    def opening(**choices):
        analysis = Analysis(LOAD, Spec.of(order=(0, 0, 0), **choices))
        return section("correlation.acf", analysis).first(Chart).opening

    assert opening(fourier=((288, 1),)) == (0.5, 36.5)
    assert opening(fourier=((288, 1),), lags=300) is None and opening() is None
