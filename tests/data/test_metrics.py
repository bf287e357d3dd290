"""Counters, the aggregates of a metric, and durations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsterm.data.calendar.assembly import assemble
from tsterm.data.calendar.durations import as_steps
from tsterm.engine.stats.outliers import find_gross
from tsterm.errors import DataError, UsageError
from tsterm.spec.data import DataSpec
from tsterm.spec.duration import Duration


def build(times, values=None, name="x", **choices):
    values = np.sin(np.arange(len(times))) if values is None else np.array(values, float)
    return assemble(values, pd.DatetimeIndex(times), name, DataSpec("x.csv", **choices))


def every(step, count, start="2026-03-02", **more):
    return pd.date_range(start, periods=count, freq=step, **more)


@pytest.mark.parametrize("how", ["count", "min", "max", "p95"])
def test_aggregates_agree_with_pandas(how):
    values = pd.Series(np.random.default_rng(1).lognormal(size=600), every("1min", 600))
    values.iloc[[3, 70, 71]] = np.nan
    hours = values.resample("1h")
    expected = hours.quantile(0.95) if how == "p95" else getattr(hours, how)()
    series = build(values.index, values, resample="1h", aggregate=how)
    np.testing.assert_allclose(series.values, expected)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.sets(st.integers(1, 199), max_size=5), st.sampled_from([0, 0.4, 1]))
def test_a_steady_counter_has_a_steady_rate_whatever_its_resets(resets, kept):
    total = 1e6 + 600.0 * np.arange(200)
    for at in sorted(resets):
        total[at:] -= total[at] - 600 * kept
    if (np.diff(total) == 0).any():  # Two resets in a row look like a pause.
        return
    series = build(every("5min", 200), total, rate=True)
    np.testing.assert_allclose(series.values, np.full(199, 2.0))


def test_a_rate_spans_a_missed_reading_and_is_taken_before_resampling():
    times = every("1min", 181).delete([40, 41])
    total = 3 * (times - times[0]).total_seconds()
    np.testing.assert_allclose(build(times, total, rate=True, resample="1h").values, 3)


def test_a_gauge_has_no_rate():
    with pytest.raises(DataError, match="for a counter"):
        build(every("1min", 100), rate=True)


def test_a_counter_is_recognised_and_a_filling_disk_is_not():
    def says_counter(values, name="x"):
        return any("counter" in note for note in build(every("1h", 200), values, name).notes)

    rises = np.random.default_rng(0).poisson(50, 100).cumsum()
    assert says_counter(np.tile(rises, 2))
    assert says_counter(np.arange(200), "http_requests_total")
    assert not says_counter(np.arange(200))
    assert not says_counter(np.tile(rises, 2) + 4000)


@pytest.mark.parametrize(
    ("times", "typed", "steps"),
    [
        (every("1h", 100), "3d", 72),
        (every("5min", 100), "1.5h", 18),
        (every("D", 100), "8w", 56),
        (every("D", 31, "2026-01-01"), "1mo", 28),
        (every("B", 100), "2 weeks", 10),
        (every("W-MON", 100), "1y", 52),
        (every("MS", 50), "90d", 3),
        (every("ME", 50, "2022-01-01"), "6M", 6),
        (every("QS", 50), "2y", 8),
    ],
)
def test_a_duration_is_counted_on_the_calendar(times, typed, steps):
    assert as_steps(build(times), Duration.parse(typed), "--horizon") == steps


def test_minutes_are_not_taken_for_months():
    with pytest.raises(DataError, match="write 6mo"):
        as_steps(build(every("MS", 50)), Duration.parse("6m"), "--horizon")


@pytest.mark.parametrize("typed", ["", "7", "0d", "d", "1.5mo", "7 parsecs", "-1d", "9999y"])
def test_what_is_not_a_duration_is_refused(typed):
    with pytest.raises(ValueError, match=f"^{typed}$"):
        Duration.parse(typed)


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_a_range_counts_back_from_the_last_value(zone):
    times = every("1h", 500, tz=zone)
    assert list(build(times, start="-7d").times) == list(times[-168:])
    assert list(build(times, start="-2d", end="-1d").times) == list(times[-48:-24])
    with pytest.raises(UsageError, match="-7d"):
        build(times, start="-7x")


@pytest.mark.parametrize("steps", [100, 1000])
def test_a_reset_is_no_change_of_unit(steps):
    rises = np.random.default_rng(0).poisson(600, steps).cumsum()
    outliers = find_gross(np.tile(rises, 2).astype(float), 1)
    assert [outlier.kind for outlier in outliers] == ["shift"]
