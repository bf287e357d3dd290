"""Random series, written in random dialects, read back equal."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sources.files.reader import read
from tsterm.errors import TstermError

DAY_FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%m/%d/%y"]
FORMS = {
    "h": ["%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M", "%b %d %Y %I:%M %p", "%Y%m%d%H"],
    "D": [*DAY_FORMS, "%Y%m%d"],
    "MS": [*DAY_FORMS, "%Y-%m", "%b %Y", "%YM%m", "%Y%m"],
    "YS": ["%Y", "%Y-%m-%d"],
}
MARKS = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\u00a0")]
ABOVE = [[], [["Report 7"], []], [["# from a meter"]], [["Unit", "kg"], ["Made", "2024-05-01"], []]]
BELOW = [[], [[], ["Source: a survey, 2024"]], [["Total", "12"]]]


@st.composite
def files(draw):
    def pick(options):
        return draw(st.sampled_from(options))

    step = pick(list(FORMS))
    start = pd.Timestamp(draw(st.integers(1950, 1985)), draw(st.integers(1, 12)), 1)
    times = pd.date_range(start, periods=draw(st.integers(26, 40)), freq=step)
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    values = (random.normal(pick([0, 5]), 1, len(times)) * pick([1, 400, 1e6])).round(2)
    values[draw(st.lists(st.integers(1, len(times) - 2), max_size=2))] = np.nan

    (point, group), missing = pick(MARKS), pick(["", "NA", "null", ".", "#N/A", "-"])
    dress, form = pick(["{}", "${}", "{} €", "{}%"]), pick(FORMS[step])
    marks = str.maketrans({".": point, ",": group})
    cells = [missing if np.isnan(v) else dress.format(f"{v:,.2f}".translate(marks)) for v in values]
    rows = list(zip(times.strftime(form), cells, strict=True))[:: pick([1, -1])]
    rows = [["Date", "Amount"], *rows] if draw(st.booleans()) else rows
    if draw(st.booleans()):
        rows = [row[::-1] for row in rows]

    csv.writer(
        text := io.StringIO(),
        delimiter=pick(",;\t|"),
        lineterminator=pick(["\n", "\r\n", "\r"]),
        quoting=pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows([*pick(ABOVE), *rows, *pick(BELOW)])
    data = text.getvalue().encode(pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    times = times.tz_localize("UTC") if form.endswith("Z") else times
    return pick([bytes, gzip.compress])(data), times, values


@settings(max_examples=250, derandomize=True, deadline=None)
@given(files())
def test_a_series_survives_any_dialect(file):
    data, times, values = file
    series = read(data)
    expected = pd.Series(values, times).dropna()
    assert pd.Series(series.values, series.times).dropna().to_dict() == expected.to_dict()


PIECES = [*',;\t "\n\n\n#-.:/[]{}', "1", "12", "2020", "2020-01-02", "3/4/21", "Jan", "10:30"]
PIECES += ["date", "year", "month", "value", "id", "NA", "Q1", "1e999", "é", "1.234", "²"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_a_series_or_a_refusal(text):
    try:
        series = read(text.encode())
    except TstermError as error:
        assert error.hint
    else:
        assert np.isfinite(series.values[[0, -1]]).all()
