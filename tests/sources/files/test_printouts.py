"""Tables that are stacked, wrapped or spread across, as reports and consoles print them."""

import pandas as pd
import pytest

from tests.sources.files.reader import check, noted, read


def test_a_vector_as_r_prints_it():
    check(read("> x\n[1] 5 7 6\n[4] 9 8"), [5, 7, 6, 9, 8])
    yearly = "Time Series:\nStart = 1871 \nEnd = 1875 \nFrequency = 1 \n[1] 5 7 6\n[4] 9 8"
    check(read(yearly), [5, 7, 6, 9, 8], "1871", "1875")


def test_a_wrapped_grid_whose_first_and_last_years_are_short():
    text = (
        "     Jan Feb Mar Apr May Jun Jul Aug\n"
        "2015                         107 108\n"
        "2016 201 202 203 204 205 206 207 208\n"
        "2017 301 302 303 304 305 306 307 308\n"
        "2018 401 402                        \n"
        "     Sep Oct Nov Dec\n"
        "2015 109 110 111 112\n"
        "2016 209 210 211 212\n"
        "2017 309 310 311 312\n"
        "2018                \n"
    )
    values = [*range(107, 113), *range(201, 213), *range(301, 313), 401, 402]
    check(read(text.encode()), values, "2015-07", "2018-02")


STACK = """
    Scales
    Date,Mass
    2023-05-01,70
    2023-05-02,72
    2023-05-03,71

    Walks
    Date,Steps,Km
    2023-05-01,"9,100",7
    2023-05-02,"8,200",6
    2023-05-03,"9,900",8

    Sleep
    Night,Hours
    2023-06-01,7
    2023-06-02,5
    2023-06-03,8
"""


def test_stacked_tables_are_each_read_under_their_own_names():
    check(read(STACK), [70, 72, 71], "2023-05-01", "2023-05-03")
    check(read(STACK, column="steps"), [9100, 8200, 9900], "2023-05-01", "2023-05-03")
    for choice in ({"column": "hours"}, {"series": "table 3"}):
        check(read(STACK, **choice), [7, 5, 8], "2023-06-01", "2023-06-03")
    assert noted(read(STACK, column="hours"), "with row 13: 'Sleep'")


def test_a_row_of_words_does_not_cut_a_table():
    days = [f"2023-05-0{day},{day % 4}" for day in range(1, 9)]
    text = "\n".join(["Date,Sold", *days[:4], "Holiday,closed", *days[4:]])
    check(read(text), [1, 2, 3, 0, 1, 2, 3, 0], "2023-05-01", "2023-05-08")


def test_numbered_footnotes_are_not_the_table():
    notes = [f'{n},"See above."' for n in range(1, 10)]
    text = "\n".join(["Group,2019,2020,2021,2022", "All,5,7,6,9", "Food,1,3,2,4", "", *notes])
    check(read(text, series="All"), [5, 7, 6, 9], "2019", "2022")


def test_rows_that_all_start_with_a_hash_are_data():
    text = "Order,Total,Created\n#1001,5,2025-05-01\n#1002,7,2025-05-02\n#1003,6,2025-05-03"
    check(read(text), [5, 7, 6], "2025-05-01", "2025-05-03")


STARTS = pd.date_range("2024-09-01", periods=49, freq="30min")


@pytest.mark.parametrize(
    ("titles", "first"),
    [
        (STARTS[:-1].strftime("%H:%M-") + STARTS[1:].strftime("%H:%M"), "00:00"),
        (STARTS[:-1].strftime("kWh %I:%M %p"), "00:00"),
        (STARTS[1:].strftime("%H:%M"), "00:30"),
        ([f"{hour}-{hour + 1}" for hour in range(24)], "00:00"),
    ],
)
def test_a_column_for_each_span_of_the_day(titles, first):
    values = [step * 7 % 11 + 0.5 for step in range(3 * len(titles))]
    rows = [
        [f"2024-09-0{day + 1}", *map(str, values[day * len(titles) :][: len(titles)])]
        for day in range(3)
    ]
    series = read("\n".join(map(",".join, [["Day", *titles], *rows])))
    assert list(series.values) == values and series.times[0] == pd.Timestamp(f"2024-09-01 {first}")


@pytest.mark.parametrize(
    "form", ["year,week,n\n{},{},{}", "week,n\n{}-W{:02},{}", "week,n\n{}{:02},{}"]
)
def test_a_week_53_that_iso_lacks(form):
    header, row = form.split("\n")
    weeks = [(2014, 51, 5), (2014, 52, 7), (2014, 53, 6), (2015, 1, 9), (2015, 2, 8)]
    # The US health calendar's week 53 of 2014 ran from 28 December to 3 January.
    check(
        read("\n".join([header, *(row.format(*w) for w in weeks)])),
        [5, 7, 6, 9, 8],
        "2014-12-14",
        "2015-01-11",
    )


def test_one_offset_is_kept_into_the_future():
    series = read("\n".join(f"2024-07-01T0{hour}:00:00-07:00,{hour % 3}" for hour in range(5)))
    assert series.future(1)[0].isoformat() == "2024-07-01T05:00:00-07:00"
