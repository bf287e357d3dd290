import numpy as np
import pandas as pd
import pytest

from tests.sources.files.reader import check, noted, read

COUNTS = [3, 2, 0, 0, 4, 3]
TIMES = [
    pd.Timestamp("2024-05-17 10:00") + pd.Timedelta(minutes=minute, seconds=second)
    for minute, count in enumerate(COUNTS)
    for second in np.linspace(1, 58, count).round()
]


@pytest.mark.parametrize(
    "form",
    [
        '192.0.2.1 - ann [%d/%b/%Y:%H:%M:%S +0200] "GET /a,b HTTP/1.1" 200 512 "-" "x (a; b)"',
        "%Y/%m/%d %H:%M:%S [error] 7#7: *1 open() failed, client: 192.0.2.1",
        "[%a %b %d %H:%M:%S.123456 %Y] [core:notice] [pid 7] child exited",
        "%b %d %H:%M:%S box sshd[77]: session 5 opened",
        "%Y-%m-%dT%H:%M:%S+0000 box kernel: link is up",
        "%Y-%m-%d %H:%M:%S,123 INFO job 5 done in 0.3 s\n  at a frame",
        "%Y-%m-%dT%H:%M:%S.123Z\tINFO\tserver\tstarted",
        'time="%Y-%m-%dT%H:%M:%SZ" level=info msg="done" ms=5',
        "7:M %d %b %Y %H:%M:%S.123 * Background saving started",
        "%Y-%m-%d %H:%M:%S",
        '{"time": "%Y-%m-%dT%H:%M:%SZ", "level": "info", "msg": "done"}',
    ],
)
def test_lines_are_counted_and_a_silent_minute_is_zero(form):
    text = "".join(time.strftime(form) + "\n" for time in TIMES)
    series = read(text.encode(), resample="1min", aggregate="count")
    assert list(series.values) == COUNTS
    assert series.times[0].strftime("%m-%d %H:%M") == "05-17 10:00"


def test_a_column_of_a_web_log_has_the_times_of_its_lines():
    form = '192.0.2.1 - - [%d/%b/%Y:%H:%M:%S +0000] "GET / HTTP/1.1" 200 %M%S\n'
    text = "".join(time.strftime(form) for time in TIMES)
    series = read(text, column="8", resample="1min", aggregate="max")
    np.testing.assert_array_equal(series.values, [58, 158, np.nan, np.nan, 458, 558])


def test_a_log_needs_no_options():
    times = pd.date_range("2024-05-17", periods=1200, freq="3s")
    series = read("-- Logs begin --\n" + "".join(times.strftime("%F %T WARN disk is slow\n")))
    check(series, [20] * 60, "2024-05-17 00:00", "2024-05-17 00:59")
    assert noted(series, "1 line with no time")


@pytest.mark.parametrize(
    "form",
    [
        "{} 10:00:00 Temp: {}",
        "{} 10:00:00 web cpu {}",
        "{} 10:00:00,error,{}",
        "{} 10:00:00\t{}\tall is well",
    ],
)
def test_a_table_with_words_is_no_log(form):
    text = "\n".join(form.format(f"2024-05-0{day}", v) for day, v in enumerate([5, 7, 6, 9], 1))
    assert list(read(text).values) == [5, 7, 6, 9]


def test_stamps_with_no_year_run_through_new_year_and_are_never_in_the_future():
    series = read("Dec 31 22:00:00 5\nDec 31 23:00:00 7\nJan  1 00:00:00 6\nJan  1 01:00:00 9")
    year = pd.Timestamp.now().year
    year += pd.Timestamp(year + 1, 1, 1, 1) <= pd.Timestamp.now() + pd.Timedelta(days=1)
    check(series, [5, 7, 6, 9], f"{year - 1}-12-31 22:00", f"{year}-01-01 01:00")
    assert noted(series, "no year")


def test_a_leap_day_with_no_year():
    series = read("at,n\nFeb 28 12:00:00,5\nFeb 29 12:00:00,7\nMar 1 12:00:00,6")
    assert list(series.values) == [5, 7, 6] and series.times[0].is_leap_year


@pytest.mark.parametrize(
    ("day", "clocks"),
    [
        ("05/06/2024", ["11:30:01 PM", "11:40:01 PM", "11:50:01 PM", "12:00:01 AM"]),
        ("2024-05-06", ["23:30:01", "23:40:01", "23:50:01", "00:00:01"]),
    ],
)
def test_sar_takes_its_date_from_its_title(day, clocks):
    head, *rest = clocks
    rows = [
        f"{at}     all      {v}      0.00     9{v}"
        for at, v in zip(rest, [1.5, 2.5, 1.25], strict=True)
    ]
    lines = [f"Linux 6.1.0-9 (box) \t{day} \t_x86_64_\t(4 CPU)", ""]
    lines += [f"{head}     CPU     %user     %nice     %idle", *rows]
    lines += ["Average:        all      1.75      0.00     91.75"]
    check(read("\n".join(lines)), [1.5, 2.5, 1.25], "2024-05-06 23:40:01", "2024-05-07 00:00:01")


def test_lap_times_under_a_date_stay_undated():
    check(read("Run on 2024-05-06\nlap,pulse\n1:31,150\n1:28,155\n1:35,151"), [150, 155, 151])
