"""The Excel workbook and the web page."""

from datetime import datetime
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import tsterm
from tsterm.cli.main import run
from tsterm.export import workbook

NAMES = ["=1+1", "007", "<script>alert(1)</script>", "<r>x</r>", "http://example.com/a"]
AIRLINE = [
    "sample:air",
    "--log",
    "--order",
    "0,1,1",
    "--seasonal",
    "0,1,1",
    "--horizon",
    "12",
    "--origins",
    "8",
]


@pytest.fixture(autouse=True)
def panel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = np.random.default_rng(0).normal(100, 5, (36, len(NAMES))).round()
    frame = pd.DataFrame(values, pd.date_range("2022", periods=36, freq="MS", name="month"), NAMES)
    frame.melt(var_name="item", value_name="sold", ignore_index=False).to_csv("panel.csv")
    return frame


def rows_of(sheet):
    head, *rows = sheet.iter_rows(values_only=True)
    return [dict(zip(head, row, strict=True)) for row in rows]


def test_a_forecasts_workbook_has_real_dates_and_numbers():
    assert run(["forecast", *AIRLINE, "--total", "yearly", "-o", "air.xlsx"]) == 0
    book = openpyxl.load_workbook("air.xlsx")
    assert book.sheetnames[:3] == ["Forecast", "Totals", "Actuals"]
    last = rows_of(book["Forecast"])[-1]
    # R forecasts 477.2 for December 1961, and 1960 came to 5,714.
    assert (last["time"], round(last["forecast"], 1)) == (datetime(1961, 12, 1), 477.2)
    assert rows_of(book["Totals"])[0]["year_ago"] == 5714


def test_dates_that_excel_cannot_hold_are_text():
    assert run(["forecast", "sample:nile", "--order", "0,1,0", "-o", "nile.xlsx"]) == 0
    times = [row["time"] for row in rows_of(openpyxl.load_workbook("nile.xlsx")["Actuals"])]
    assert (times[0], times[-1]) == ("1871-01-01", datetime(1970, 1, 1))


def test_a_batchs_workbook_keeps_names_as_text_and_runs_on_into_another_sheet(monkeypatch, panel):
    monkeypatch.setattr(workbook, "MOST_ROWS", 7)
    line = "batch panel.csv --order 0,0,0 --horizon 2 --by all --total all --review -o plan.xlsx"
    assert run(line.split()) == 0
    book = openpyxl.load_workbook("plan.xlsx")
    assert {"Forecast", "Forecast 2", "Groups", "Totals", "Review"} <= set(book.sheetnames)
    cells = [*book["Forecast"]["A"][1::2], *book["Forecast 2"]["A"][1::2]]
    assert [(cell.value.strip(), cell.data_type) for cell in cells] == [(n, "s") for n in NAMES]
    assert not any(cell.hyperlink for cell in cells)
    assert rows_of(book["Totals"])[-1]["forecast"] == pytest.approx(2 * panel.mean().sum())


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)

    def check_that_it_stands_alone(self):
        assert not {"script", "link", "img", "iframe", "a"} & set(self.tags)
        assert all(link.startswith("#") for link in self.links)
        assert not any("url(" in text or "@import" in text for text in self.texts)


def test_a_report_opens_with_the_forecast_its_chart_the_verdict_and_the_totals():
    assert run(["forecast", *AIRLINE, "-o", "air.html"]) == 0
    page, text = Page("air.html"), Path("air.html").read_text("utf-8")
    page.check_that_it_stands_alone()
    study = tsterm.analyze("sample:air", log=True, order=(0, 1, 1), seasonal=(0, 1, 1), horizon=12)
    total = study.run("forecast", total="all").totals.iloc[0]
    marks = [f"comes to {total.forecast:,.0f}, ", "(5,714)", f"between {total.lo80:,.0f}"]
    places = [text.index(mark) for mark in (*marks, "<svg", "Tried on the past", "1961 Q1")]
    assert places == sorted(places) and "://" not in text


def test_a_batchs_report_adds_up_its_series_and_keeps_their_names_as_text(panel):
    assert (
        run(["batch", "panel.csv", "--order", "0,0,0", "--horizon", "12", "-o", "plan.html"]) == 0
    )
    page = Page("plan.html")
    page.check_that_it_stands_alone()
    assert set(NAMES) <= set(page.texts)
    assert any(f"comes to {12 * panel.mean().sum():,.0f}" in text for text in page.texts)


def test_a_price_is_not_added_up():
    line = "forecast sample:sp500 --start 2018 --order 0,1,0 --origins 8 -o price.html"
    assert run(line.split()) == 0
    text = Path("price.html").read_text("utf-8")
    assert "level with the last value" in text and "Totals" not in text
