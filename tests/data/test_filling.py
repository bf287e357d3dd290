import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsterm.data.calendar.assembly import assemble, shared_grid
from tsterm.errors import DataError
from tsterm.spec.data import DataSpec

MONTHS = pd.date_range("2020-01-01", periods=48, freq="MS")
DAYS = pd.date_range("2024-01-01", periods=210)


def laid(values, times, name="value", **options):
    return assemble(np.asarray(values, float), pd.DatetimeIndex(times), name, DataSpec(**options))


def sparse(times, rate, seed=0):
    """Counts whose first and last are not zero, so that the rows span them all."""
    counts = np.random.default_rng(seed).poisson(rate, len(times))
    counts[[0, -1]] = 1
    return counts


@pytest.mark.parametrize("times", [MONTHS, DAYS, DAYS[::7], MONTHS + pd.offsets.MonthEnd()])
@pytest.mark.parametrize("rate", [0.3, 0.7, 1.5])
def test_counts_with_their_zeros_left_out_get_them_back(times, rate):
    counts = sparse(times, rate)
    series = laid(counts[counts > 0], times[counts > 0])
    assert series.values.tolist() == counts.tolist()
    assert series.times.equals(times)
    assert any("as zero" in note for note in series.notes)


def test_a_sensors_outages_stay_gaps_even_in_a_sum():
    hours = pd.date_range("2024-01-01", periods=24 * 20, freq="h")
    kept = np.ones(len(hours), bool)
    kept[[30, 77, 300]] = kept[120:168] = False
    readings = np.random.default_rng(0).normal(60, 3, len(hours)).round()
    assert np.isnan(laid(readings[kept], hours[kept]).values).sum() == 51
    daily = laid(readings[kept], hours[kept], resample="daily", aggregate="sum")
    assert np.flatnonzero(np.isnan(daily.values)).tolist() == [5, 6]


def test_a_file_that_writes_its_zeros_has_gaps_where_rows_are_absent():
    counts, kept = sparse(MONTHS, 1), np.arange(48) % 9 != 4
    assert np.isnan(laid(counts[kept], MONTHS[kept], "sold").values).sum() == 5


def test_spiky_counts_far_from_zero_keep_their_gaps():
    random = np.random.default_rng(0)
    views, kept = (40 + random.lognormal(4, 1.5, 210)).round(), random.random(210) > 0.1
    kept[[0, -1]] = True
    assert np.isnan(laid(views[kept], DAYS[kept]).values).sum() == np.count_nonzero(~kept)


def test_steady_sales_that_lack_one_month_did_not_fall_to_zero():
    sales, kept = np.random.default_rng(0).normal(1000, 30, 48), np.arange(48) != 20
    assert np.isnan(laid(sales[kept], MONTHS[kept], "sales").values[20])


def test_it_asks_when_it_cannot_tell_and_does_as_told():
    kept = sparse(MONTHS, 0.8) > 0
    rough = np.random.default_rng(0).exponential(5, kept.sum())
    with pytest.raises(DataError, match="--fill zero or --fill gap"):
        laid(rough, MONTHS[kept])
    column = pd.Series(rough, MONTHS[kept]).reindex(MONTHS)
    for fill, expected in {"zero": column.fillna(0), "gap": column, "last": column.ffill()}.items():
        np.testing.assert_array_equal(laid(rough, MONTHS[kept], fill=fill).values, expected)


def test_a_day_on_which_the_shop_never_opens_is_closed_and_not_zero():
    counts = sparse(DAYS[:-1], 2) * (DAYS[:-1].day_of_week != 6)
    series = laid(counts[counts > 0], DAYS[:-1][counts > 0], "sold")
    assert series.values.tolist() == counts[DAYS[:-1].day_of_week != 6].tolist()
    assert series.future(1)[0].day_name() == "Monday"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(20, 200), st.sampled_from(["D", "MS", "h"]))
def test_a_sum_of_events_is_the_one_that_pandas_gives(seed, count, rule):
    random = np.random.default_rng(seed)
    span = {"D": 60 * 86400, "MS": 1500 * 86400, "h": 90 * 3600}[rule]
    times = pd.Timestamp("2024") + pd.to_timedelta(np.sort(random.integers(0, span, count)), "s")
    orders = pd.Series(random.uniform(5, 200, count), times)
    series = laid(orders, times, resample=rule, aggregate="sum")
    expected = orders.resample(rule).sum()
    np.testing.assert_allclose(series.values, expected[series.times])
    assert len(series) >= len(expected[expected.index >= series.times[0]]) - 1


def test_a_month_that_the_orders_cover_in_part_is_left_out():
    times = pd.date_range("2024-01-01", "2024-06-09", freq="5h").repeat([1, 2, 3] * 256 + [1])
    series = laid(np.ones(len(times)), times, resample="monthly", aggregate="sum")
    assert series.times[-1] == pd.Timestamp("2024-05-01")


def test_a_shops_daily_totals_sum_to_zero_on_a_day_off_and_a_short_week_is_left_out():
    days = DAYS[(DAYS.day_of_week != 6) & (DAYS != "2024-05-01")][:-1]
    totals = np.random.default_rng(0).normal(900, 30, len(days))
    daily = laid(totals, days, "Total", resample="daily", aggregate="sum")
    assert np.count_nonzero(daily.values == 0) == 30 and not np.isnan(daily.values).any()
    assert len(laid(totals, days, "Total", resample="weekly", aggregate="sum")) == 29


def panel(table, name="sold", **options):
    """Lay out the columns of a table, each without its zeros, on their shared grid."""
    step, number = np.nonzero(table)
    values, source = table[step, number].astype(float), DataSpec(**options)
    grid = shared_grid(values, MONTHS[step], number, name, source)
    return [
        assemble(values[number == n], MONTHS[step][number == n], name, source, grid=grid)
        for n in range(table.shape[1])
    ]


def test_the_series_of_a_panel_share_a_step_and_run_to_its_end():
    table = np.zeros((48, 3))
    table[:, 0], table[[2, 14, 26], 1], table[45:, 2] = 30, 4, 7
    _, rare, new = panel(table)
    assert (rare.calendar.frequency, rare.values.tolist()) == ("monthly", table[2:, 1].tolist())
    assert new.values.tolist() == [7, 7, 7]


def test_a_month_that_a_large_panel_lacks_altogether_is_a_gap():
    table = np.random.default_rng(0).poisson(2, (48, 30))
    table[0], table[20] = 1, 0
    assert np.flatnonzero(np.isnan(panel(table)[0].values)).tolist() == [20]
