"""Tables as spreadsheets, reports and instruments leave them."""

import numpy as np
import pandas as pd
import pytest

from tests.sources.files.reader import check, noted, read, refusal

VALUES = np.random.default_rng(0).permutation(np.arange(100, 460)).tolist()


def written(header, row, freq, count=48, start="2019-01-01"):
    """Return a file with `row(time, value)` for each step, then what `check` should find."""
    times = pd.date_range(start, periods=count, freq=freq)
    lines = map(row, times, VALUES)
    return "\n".join([header, *lines]), VALUES[:count], times[0], times[-1]


@pytest.mark.parametrize(
    ("form", "freq"),
    [
        ("%Y-%m-%d_%H-%M-%S", "h"),
        ("%b %d, %Y @ %H:%M:%S.000", "h"),
        ("%B %d, %Y at %I:%M%p", "h"),
        ("%Y%m%d %H:%M:%S US/Eastern", "h"),
        ("%m/%d/%Y %HH", "h"),
        ("%d.%m.%Y %H:%M Uhr", "h"),
        ("%a %d.%m.%Y", "D"),
        ("Di, %d.%m.%Y", "7D"),
        ("%Y/%m/%d(火)", "7D"),
        ("W/E %d/%m/%Y", "7D"),
        ("%Y.5", "YS"),
    ],
)
def test_dressed_times(form, freq):
    text, *expected = written("time\tv", lambda t, v: f"{t:{form}}\t{v}", freq)
    check(read(text), *expected)


def span(time):
    return f"{time:%b}-{time + pd.DateOffset(months=2):%b %Y}"


def half_converted(time):
    return f"{time:%Y-%d-%m}" if time.day <= 12 else f"{time:%d/%m/%Y}"


@pytest.mark.parametrize(
    ("header", "row", "freq"),
    [
        ("period,v", lambda t, v: f"{span(t)},{v}", "MS"),
        ("quarter,v", lambda t, v: f"{t.year}:0{t.quarter},{v}", "QS"),
        ("date,v", lambda t, v: f"{t:%Y-%d-%m},{v}", "MS"),
        ("date,v", lambda t, v: f"{half_converted(t)},{v}", "D"),
        ("month,v", lambda t, v: f"{t:%Y%m},{v}" + f"\n{t.year}13,9" * (t.month == 12), "MS"),
        ("month,v", lambda t, v: f"{t:%b %Y},{v}" + "\nTotal,9" * (t.month % 3 == 0), "MS"),
        ("Row Labels,v", lambda t, v: f"{t.year},9\n" * (t.month == 1) + f"{t:%b},{v}", "MS"),
        ("month,v", lambda t, v: f"{t.year} " * (t.month == 1) + f"{t:%b},{v}", "MS"),
        ("date,hour,v", lambda t, v: f"{t:%F}" * (t.hour == 0) + f",{t.hour},{v}", "h"),
        ('"date,""v"""', lambda t, v: f'"{t:%F},""{v}"""', "D"),
        ("date,v;;", lambda t, v: f"{t:%F},{v};;", "D"),
        ("% A study, 1951\n% Year, Month, Anomaly", lambda t, v: f"{t:%Y %m} {v}", "MS"),
        ("date,OrderNo,v", lambda t, v: f"{t:%F},{3 * t.day_of_year},{v}", "D"),
        ("date,DayOfWeek,open,v", lambda t, v: f"{t:%F},{t.day_of_week},{v % 2},{v}", "D"),
        (",date,v", lambda t, v: f"{t.day},{t:%F},{v}", "D"),
        ("date,v,o,c,h,l", lambda t, v: f"{t:%F},{v * 7},{v + 1},{v},{v + 2},{v - 2}", "D"),
        ("", lambda t, v: f"{t:%F},{v - 2},{v + 2},{v + 1},{v}", "D"),
        ("date,시가,고가,저가,끝", lambda t, v: f"{t:%F},{v + 1},{v + 2},{v - 2},{v}", "D"),
    ],
)
def test_untidy_tables(header, row, freq):
    text, *expected = written(header, row, freq)
    check(read(text), *expected)


def test_one_name_over_a_date_and_its_clock_leaves_the_others_in_place():
    text, *expected = written("r free cache UTC", lambda t, v: f"1 {v} 77 {t}", "s")
    check(read(text, column="free"), *expected)


def test_one_digit_years_beside_two_digit_ones():
    text, *expected = written(
        "month,v", lambda t, v: f"{t.year - 2000}-{t:%b},{v}", "MS", 48, "2008"
    )
    check(read(text), *expected)


def test_real_dates_early_in_the_month_are_not_swapped():
    days = [f"{year}-03-0{day}" for year in range(2010, 2020) for day in (1, 2, 3)]
    series = read("\n".join(["date,v", *map("{},{}".format, days, VALUES)]), resample="yearly")
    assert not noted(series, "Swapped")


@pytest.mark.parametrize("options", [{"column": "Close"}, {"series": "Close"}, {}])
@pytest.mark.parametrize("header", ["Date,A,,Date,Close", "Date,A,,Traded,Close"])
def test_tables_side_by_side_have_their_own_dates(header, options):
    text, *expected = written(header, lambda t, v: f"{t:2001-%m-%d},1,,{t:%F},{v}", "D")
    check(read(text, **options), *expected)


def test_the_time_column_is_named_when_another_could_have_been_meant():
    text, *expected = written("Date,A,Shipped", lambda t, v: f"{t:%F},{v},{t:2001-%m-%d}", "D")
    check(series := read(text), *expected)
    assert "The times come from 'Date'; --time-column picks another." in series.notes
    assert not read(text, time_column="Date").notes


@pytest.mark.parametrize("title", [lambda hour: f"H{hour + 1}", lambda hour: f"{hour}:00"])
def test_hours_across(title):
    rows = [["Date", *map(title, range(24))]]
    rows += [[f"2020-01-0{day + 1}", *VALUES[24 * day : 24 * day + 24]] for day in range(3)]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    check(read(text), VALUES[:72], "2020-01-01", "2020-01-03 23:00")


def test_days_across_do_not_spill_into_the_next_month():
    rows = [["Year", "Month", *range(1, 32)], [2021, 1, *VALUES[:31]]]
    rows += [[2021, 2, *VALUES[31:59], 0, 0, 0], [2021, 3, *VALUES[59:90]]]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    check(read(text), VALUES[:90], "2021-01-01", "2021-03-31")


@pytest.mark.parametrize(
    ("header", "step"), [("time", 1 / 260), ("time", 1 / 52), ("Time (s)", 0.5)]
)
def test_steps_that_are_no_calendars(header, step):
    first = 1991 * (step < 0.5)
    rows = (f"{first + n * step},{value}" for n, value in enumerate(VALUES))
    check(read("\n".join([f"{header},v", *rows])), VALUES)


def test_an_unlabelled_total_is_left_out():
    check(read("Period,Sales\n1,5\n2,7\n3,6\n,18"), [5, 7, 6])


def test_a_column_mostly_below_its_threshold_is_still_numbers():
    text, *_ = written("week,v", lambda t, v: f"{t:%F},{v if t.day < 8 else '<1'}", "7D")
    assert read(text).values[0] == VALUES[0]


@pytest.mark.parametrize(("other", "gaps"), [(5, 20), (-5, 0)])
def test_a_repeated_round_number_is_a_code_only_as_the_one_negative_value(other, gaps):
    cells = [other, *[-200] * 20, *VALUES]
    assert np.isnan(read("\n".join(map(str, cells))).values).sum() == gaps


def test_hours_named_by_their_end_keep_the_repeated_one():
    starts = pd.date_range("2019-11-02", periods=72, freq="h", tz="America/New_York")
    ends = starts.tz_localize(None) + pd.Timedelta(hours=1)
    assert read("\n".join(map("{},{}".format, ends, VALUES))).values.tolist() == VALUES[:72]


def test_orders_add_up_on_request():
    text, *expected = written("date,shop,qty", lambda t, v: f"{t:%F},a,{v - 1}\n{t:%F},b,1", "D")
    assert "--aggregate sum" in refusal(text)
    check(read(text, aggregate="sum"), *expected)


def test_naming_the_only_value_column_keeps_the_years():
    content = "year,sales\n1970,5.5\n1971,7.5\n1972,6.5\n"
    check(read(content, column="sales"), [5.5, 7.5, 6.5], "1970-01-01", "1972-01-01")


def test_unnamed_stamps_that_are_not_read_are_named():
    series = read("\n".join(f"{1677628800 + 300 * n}: {v}" for n, v in enumerate(VALUES)))
    check(series, VALUES)
    assert "'column 1' holds labels such as '1677628800:'" in series.notes[0]
