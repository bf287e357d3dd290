import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib import dates, image

import tsterm
from tests.classics import opened
from tsterm.export.figure import draw, to_bytes
from tsterm.views.catalog import section
from tsterm.views.shapes import Axis, Band, Chart, Line, Section, Sentence

AIRLINE = "sample:air --log --order 0,1,1 --seasonal 0,1,1"
AWKWARD = "_cost in $ or $$ <b>&amp; 売上"


def test_a_forecast_is_drawn_at_its_dates_and_fills_a_slide():
    analysis = opened(AIRLINE)
    figure, numbers = (
        draw([section("forecast.plot", analysis)]),
        section("forecast.numbers", analysis),
    )
    (line,) = [x for x in figure.axes[0].lines if x.get_ydata()[-1] == numbers.table.rows[-1][1]]
    assert dates.num2date(line.get_xdata()[-1]).date().isoformat() == "1962-12-01"
    assert image.imread(io.BytesIO(to_bytes(figure, "png"))).shape[:2] == (1080, 1920)


@pytest.mark.filterwarnings("error")
def test_every_kind_of_part_is_drawn():
    analysis = opened(f"{AIRLINE} --max-p 1 --max-q 1")
    views = [
        "correlation.acf",
        "orders.table",
        "fit.coefficients",
        "roots.circle",
        "season.subseries",
    ]
    svg = to_bytes(draw([section(view, analysis) for view in views]), "svg").decode()
    assert all(text in svg for text in ("sma1", "-0.4018", "-483.2", "Jul", "seasonal MA"))


@pytest.mark.filterwarnings("error")
def test_users_text_stays_text():
    chart = Chart((Line(np.arange(3.0), np.ones(3), label=AWKWARD),), caption=AWKWARD)
    svg = to_bytes(draw([Section(AWKWARD, (Sentence(AWKWARD), chart))], AWKWARD), "svg")
    assert list(ElementTree.fromstring(svg).itertext()).count(AWKWARD) == 5


def test_a_long_series_makes_a_small_file_and_nights_are_cut_out():
    minutes = pd.date_range("2020", periods=400_000, freq="min")
    times = minutes[(minutes.hour >= 9) & (minutes.hour < 16)]
    x, y = np.arange(float(len(times))), np.random.default_rng(0).normal(size=len(times)).cumsum()
    figure = draw([Section("", (Chart((Band(x, y - 1, y + 1), Line(x, y)), Axis("time", times)),))])
    assert np.ptp(np.diff(figure.axes[0].lines[0].get_xdata())) == 0
    assert len(to_bytes(figure, "svg")) < 1_000_000


def test_a_notebook_gets_tables_as_text_and_charts_as_a_picture():
    study = tsterm.analyze(tsterm.analyze().series.rename(AWKWARD), max_p=1, max_q=1)
    html = study.describe()._repr_html_()
    assert "<td>144</td>" in html and "<b>" not in html and "data:image/png" in html
    assert "<img" in pickle.loads(pickle.dumps(study.run("orders")))._repr_html_()
