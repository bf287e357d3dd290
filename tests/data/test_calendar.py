import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsterm.data.calendar import assembly
from tsterm.data.calendar.assembly import assemble
from tsterm.errors import DataError, TstermError, UsageError
from tsterm.spec.data import DataSpec

NAN = np.nan


def build(times, values=None, is_price=False, regressors=None, **choices):
    times = pd.DatetimeIndex(times)
    values = np.arange(len(times), dtype=float) if values is None else np.array(values, float)
    source = DataSpec("x.csv", **choices)
    return assemble(values, times, "x", source, (), regressors or {}, is_price)


def says(series, words):
    return any(words in note for note in series.notes)


def dates(times):
    return [str(time.date()) for time in times]


def sessions(days, bars=13, zone=None):
    opens = pd.DatetimeIndex(days) + pd.Timedelta("9h30min")
    times = [start + pd.Timedelta(minutes=30 * bar) for start in opens for bar in range(bars)]
    return pd.DatetimeIndex(times).tz_localize(zone)


RULES = {
    "100ms": ("100-millisecond", 600),
    "s": ("1-second", 60),
    "min": ("1-minute", 60),
    "15min": ("15-minute", 96),
    "h": ("hourly", 24),
    "6h": ("6-hour", 4),
    "36h": ("36-hour", 1),
    "D": ("daily", 7),
    "W-SUN": ("weekly", 52),
    "2W-FRI": ("2-week", 26),
    "28D": ("4-week", 13),
    "30D": ("30-day", 1),
    "SMS": ("twice-monthly", 24),
    "SME": ("twice-monthly", 24),
    "MS": ("monthly", 12),
    "ME": ("monthly", 12),
    "BME": ("monthly", 12),
    "BMS": ("monthly", 12),
    "QS": ("quarterly", 4),
    "QE-NOV": ("quarterly", 4),
    "BQE": ("quarterly", 4),
    "6MS": ("6-month", 2),
    "YS": ("yearly", 1),
    "YE-FEB": ("yearly", 1),
    "BYE": ("yearly", 1),
    "5YS": ("5-year", 1),
}


@pytest.mark.parametrize("rule", RULES)
@given(
    start=st.dates(pd.Timestamp("1900").date(), pd.Timestamp("2030").date()),
    holes=st.sets(st.integers(1, 38), max_size=4),
    order=st.sampled_from(["oldest", "newest", "shuffled"]),
)
def test_a_pandas_calendar_is_recovered_and_continued(rule, start, holes, order):
    whole = pd.date_range(start, periods=46, freq=rule)
    rows = np.delete(np.arange(40), list(holes))
    shuffled = np.random.default_rng(0).permutation(rows)
    rows = {"oldest": rows, "newest": rows[::-1], "shuffled": shuffled}[order]
    series = build(whole[rows], rows)
    assert (series.calendar.frequency, series.calendar.period) == RULES[rule]
    assert list(series.times) == list(whole[:40])
    np.testing.assert_array_equal(series.values, [NAN if i in holes else i for i in range(40)])
    assert list(pickle.loads(pickle.dumps(series)).future(6)) == list(whole[40:])


@given(st.lists(st.integers(0, 400), min_size=1, max_size=40), st.sampled_from([*"smhDW"]))
def test_any_times_give_an_ordered_series_or_a_refusal(offsets, unit):
    try:
        series = build(pd.Timestamp("2001-02-03") + pd.to_timedelta(offsets, unit))
    except TstermError as error:
        assert "repeated" in error.cause
        return
    assert series.times.is_monotonic_increasing and series.times.is_unique
    assert np.isfinite(series.values[[0, -1]]).all()
    assert np.isfinite(series.values).sum() == len(offsets) or series.notes
    assert len(series) == 1 or series.future(1)[0] > series.times[-1]


def test_a_future_beyond_the_calendar_is_refused():
    with pytest.raises(DataError, match="past the year 9999"):
        build(pd.date_range("2000", periods=5, freq="YS")).future(9000)


def test_the_thirtieth_comes_back_after_february():
    series = build(["2022-11-30", "2022-12-30", "2023-01-30", "2023-02-28"])
    assert dates(series.future(2)) == ["2023-03-30", "2023-04-30"]


def test_a_quarterly_column_of_a_monthly_table_is_quarterly():
    series = build(pd.date_range("2020", periods=24, freq="MS"), [1, NAN, NAN] * 8)
    assert (series.calendar.frequency, len(series)) == ("quarterly", 8)


def test_missing_ends_are_trimmed_and_infinity_is_a_reported_gap():
    series = build(pd.date_range("2020", periods=6, freq="MS"), [NAN, 1, 2, np.inf, 4, NAN])
    np.testing.assert_array_equal(series.values, [1, 2, NAN, 4])
    assert says(series, "1 infinite value") and says(series, "lacks 1 value, at 2020-04-01")


def test_rows_with_no_date_are_counted():
    assert says(build(["2020-01-01", None, "2020-01-02"]), "1 row with no date")


@pytest.mark.parametrize("values", [[], [NAN, NAN]])
def test_no_values_are_refused(values):
    with pytest.raises(DataError, match="no values"):
        build(pd.date_range("2020", periods=len(values)), values)


def test_a_mistyped_year_is_named():
    times = [*pd.date_range("2020", periods=50), pd.Timestamp("2202-02-20")]
    with pytest.raises(DataError, match="2020-02-19 to 2202-02-20"):
        build(times)
    assert len(build(times, end="2021")) == 50


def test_a_mistyped_year_among_trading_days_is_named():
    with pytest.raises(DataError, match="to 2202-02-19"):
        build([*pd.bdate_range("2020", periods=50), pd.Timestamp("2202-02-19")])


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(assembly, "MAX_POINTS", 10)
    with pytest.raises(DataError, match="limit of 10"):
        assemble(np.ones(11), None, "x", DataSpec())


class TestRepeats:
    days = pd.date_range("2020", periods=30)

    def test_a_copied_row_is_dropped(self):
        series = build(self.days[[0, 1, 1, 2]], [5, 6, 6, 7])
        assert list(series.values) == [5, 6, 7] and says(series, "1 repeated row")

    def test_one_clash_is_combined_and_named(self):
        series = build(self.days[[0, 1, 1, 2]], [5, 6, 8, 7])
        assert list(series.values) == [5, 7, 7] and says(series, "2020-01-02; their mean")

    def test_many_clashes_are_the_users_to_decide(self):
        with pytest.raises(DataError, match="--aggregate"):
            build(self.days.repeat(2))

    def test_equal_sales_are_all_summed_on_request(self):
        assert list(build(self.days[[0, 0, 1]], [5, 5, 1], aggregate="sum").values) == [10, 1]


class TestTrading:
    def test_rows_stay_as_given_with_a_stray_sunday(self):
        times = pd.bdate_range("2021-01-04", "2021-06-25").delete([10, 50])
        times = times.union([pd.Timestamp("2021-03-07")])
        series = build(times, is_price=True)
        assert list(series.times) == list(times) and not series.notes
        assert series.calendar.frequency == "trading days"
        assert dates(series.future(1)) == ["2021-06-28"]

    def test_a_sunday_to_thursday_week(self):
        times = pd.bdate_range("2021-01-03", "2021-03-04", freq="C", weekmask="1111001")
        series = build(times)
        assert dates(series.future(2)) == ["2021-03-07", "2021-03-08"]
        assert series.calendar.period == 5

    def test_a_shop_that_shuts_on_sundays(self):
        times = pd.bdate_range("2021-01-04", "2021-03-06", freq="C", weekmask="1111110")
        assert build(times).calendar.period == 6

    def test_deliveries_on_mondays_and_thursdays(self):
        times = pd.bdate_range("2021-01-04", periods=22, freq="C", weekmask="Mon Thu")
        series = build(times[:20])
        assert list(series.times.append(series.future(2))) == list(times)

    def test_empty_holiday_rows_are_closed_days(self):
        times = pd.bdate_range("2019-12-02", "2020-01-31")
        holidays = times.isin(pd.to_datetime(["2019-12-25", "2020-01-01", "2020-01-20"]))
        series = build(times, np.where(holidays, NAN, 1))
        assert len(series) == len(times) - 3 and says(series, "3 empty rows as closed days")

    def test_an_empty_row_on_an_open_day_is_a_gap(self):
        series = build(pd.bdate_range("2020-03-02", periods=20), [1] * 7 + [NAN] + [1] * 12)
        assert len(series) == 20 and np.isnan(series.values[7])

    def test_a_long_break_is_named(self):
        series = build(pd.bdate_range("2020-01-06", periods=100).delete(range(20, 50)))
        assert says(series, "from 2020-01-31 to 2020-03-16")

    def test_a_range_within_one_week_still_skips_the_weekend(self):
        series = build(pd.bdate_range("2021-01-04", "2021-03-05"), start="2021-03-01")
        assert len(series) == 5 and dates(series.future(1)) == ["2021-03-08"]

    @pytest.mark.parametrize("zone", [None, "America/New_York"])
    def test_nights_are_not_gaps_and_the_future_opens_next_morning(self, zone):
        times = sessions(pd.bdate_range("2024-03-04", "2024-03-18"), zone=zone)
        series = build(times[:-13], is_price=True)
        assert list(series.times) == list(times[:-13])
        assert list(series.future(13)) == list(times[-13:])

    def test_a_missed_bar_in_office_hours_is_a_gap(self):
        times = sessions(pd.bdate_range("2024-04-01", periods=15))
        series = build(times.delete([20, 21]))
        assert list(series.times) == list(times) and series.calendar.period == 13
        assert list(np.flatnonzero(np.isnan(series.values))) == [20, 21]

    @given(st.integers(0, 10**6), st.integers(2, 20))
    def test_a_sensor_that_often_drops_out_is_not_closed(self, seed, days):
        times = pd.date_range("2024", periods=288 * days, freq="5min")
        kept = times[np.random.default_rng(seed).random(len(times)) < 0.55]
        series = build(kept)
        assert series.times.equals(pd.date_range(kept[0], kept[-1], freq="5min"))

    def test_round_the_clock_bars_skip_weekends(self):
        times = pd.date_range("2024-04-01", "2024-04-26 23:00", freq="h")
        series = build(times[times.day_of_week < 5], is_price=True)
        assert len(series) == 480 and series.future(1)[0] == pd.Timestamp("2024-04-29")


class TestClocks:
    def test_a_zone_keeps_every_hour_of_a_clock_change(self):
        times = pd.date_range("2023-10-28", periods=72, freq="h", tz="Europe/Berlin")
        series = build(times[:70])
        assert list(series.times) == list(times[:70]) and not series.notes
        assert list(series.future(2)) == list(times[70:])

    @pytest.mark.parametrize("zone", ["America/Chicago", "Europe/Lisbon", "Europe/Paris"])
    @pytest.mark.parametrize("order", [1, -1])
    def test_local_times_with_no_zone_keep_every_row_and_gain_no_gap(self, zone, order):
        wall = pd.date_range("2023", "2024", freq="30min", tz=zone).tz_localize(None)
        values = np.arange(len(wall))
        series = build(wall[::order], values[::order])
        assert series.times.equals(wall) and says(series, "clocks went back")
        np.testing.assert_array_equal(series.values, values)

    def test_local_midnights_are_plain_dates(self):
        times = pd.date_range("2023-03-20", periods=20, tz="Europe/Berlin")
        for written in (times, times.tz_convert("UTC")):
            assert list(build(written).times) == list(times.tz_localize(None))

    def test_six_hourly_by_the_clock_stays_on_its_hours(self):
        wall = pd.date_range("2023-03-20", periods=60, freq="6h")
        assert list(build(wall.tz_localize("Europe/Berlin")).times) == list(wall)

    @pytest.mark.parametrize(("rule", "seconds"), [("10s", 1), ("5min", 40), ("h", 400)])
    def test_jitter_is_snapped(self, rule, seconds):
        grid = pd.date_range("2024", periods=200, freq=rule)
        noise = np.random.default_rng(1).uniform(-seconds, seconds, 200)
        series = build((grid + pd.to_timedelta(noise, "s")).delete(50))
        assert list(series.times) == list(grid) and says(series, "Snapped 199 times")

    def test_a_daily_entry_at_any_hour_keeps_its_date(self):
        days = pd.date_range("2024", periods=60)
        hours = pd.to_timedelta(np.random.default_rng(2).integers(6, 23, 60), "h")
        assert list(build(days + hours).times) == list(days)

    def test_months_that_spill_over_the_first_are_snapped(self):
        grid = pd.date_range("2020", periods=36, freq="MS")
        noise = pd.to_timedelta(np.resize([0, -1, 1, 2, 0, -2], 36), "D")
        assert list(build(grid + noise).times) == list(grid)

    def test_irregular_times_are_resampled_like_pandas(self):
        waits = np.random.default_rng(3).exponential(600, 500).cumsum()
        times = pd.Timestamp("2024") + pd.to_timedelta(waits, "s")
        series = build(times)
        expected = pd.Series(np.arange(500.0), times).resample("h").mean()
        np.testing.assert_allclose(series.values, expected)
        assert says(series, "irregular")


class TestRange:
    months = pd.date_range("2019", periods=36, freq="ME")

    @pytest.mark.parametrize(
        ("start", "end", "length"),
        [("2020", "2020", 12), ("2020-01-31", "2020-03", 3), ("2020Q2", None, 21)],
    )
    def test_both_ends_are_included(self, start, end, length):
        assert len(build(self.months, start=start, end=end)) == length

    def test_a_last_day_includes_its_hours_by_the_local_clock(self):
        hours = pd.date_range("2024", periods=100, freq="h", tz="Asia/Tokyo")
        assert len(build(hours, end="2024-01-02")) == 48

    @pytest.mark.parametrize("start", ["soon", "03/04/2020", "2020-13", "2022"])
    def test_a_bad_start_is_a_usage_error(self, start):
        with pytest.raises(UsageError, match="--start"):
            build(self.months, start=start, end="2021")

    def test_an_empty_range_names_the_span_of_the_data(self):
        with pytest.raises(DataError, match="2019-01-31 to 2021-12-31"):
            build(self.months, start="2030")

    def test_undated_data_takes_observation_numbers(self):
        series = assemble(np.arange(9.0), None, "x", DataSpec(start="2", end="4"))
        assert list(series.values) == [1, 2, 3]

    def test_regressors_run_on_past_the_last_value(self):
        values = [NAN, 1, 2, 3, 4, NAN]
        series = build(self.months[:6], values, regressors={"z": np.arange(6.0)}, end="2019-04")
        assert list(series.values) == [1, 2, 3]
        assert list(series.regressors["z"]) == [1, 2, 3, 4, 5]


class TestResample:
    days = pd.date_range("2018-01-01", "2020-12-31")
    values = np.random.default_rng(4).normal(size=len(days))

    @pytest.mark.parametrize("how", ["mean", "sum", "last"])
    @pytest.mark.parametrize(("step", "rule"), [("M", "MS"), ("quarterly", "QS"), ("1y", "YS")])
    def test_it_agrees_with_pandas(self, step, rule, how):
        series = build(self.days, self.values, resample=step, aggregate=how)
        expected = pd.Series(self.values, self.days).resample(rule).agg(how)
        np.testing.assert_allclose(series.values, expected)
        assert list(series.times) == list(expected.index)

    def test_prices_take_the_last_of_each_week(self):
        series = build(pd.bdate_range("2024-01-01", periods=15), is_price=True, resample="W")
        assert list(series.values) == [4, 9, 14]

    def test_part_months_are_not_summed(self):
        series = build(self.days[10:100], np.ones(90), resample="month", aggregate="sum")
        assert list(series.values) == [28, 31] and says(series, "2018-04-01, which is incomplete")

    def test_bars_become_trading_days(self):
        series = build(sessions(pd.bdate_range("2024-04-01", periods=15)), resample="daily")
        assert (series.calendar.frequency, len(series)) == ("trading days", 15)

    def test_a_finer_or_unknown_step_is_refused(self):
        with pytest.raises(DataError, match="already coarser"):
            build(self.days, resample="15min")
        with pytest.raises(UsageError, match="not a step"):
            build(self.days, resample="often")
