import pandas as pd

from tests.render.reading import PLAIN, steps, text_of
from tsterm.render.section import Viewport, draw
from tsterm.views.shapes import Axis, Chart, Column, Heat, HeatCell, Line, Section, Table

MONTHS = Axis("time", pd.date_range("2020", periods=40, freq="MS"))
CHART = Chart((Line(steps(40), 100 + steps(40)),), MONTHS, opening=(20, 39))
CELLS = [
    [HeatCell(500.0 + 10 * p + q, detail=(f"at {p},{q}",)) for q in range(6)] for p in range(6)
]
HEAT = Heat("p", "q", CELLS, best=(0, 0), current=(1, 1))


def after(part, *gestures, size=(60, 12), viewport=None):
    drawing = draw(Section("", (part,)), *size, PLAIN, viewport)
    for name, *arguments in gestures:
        drawing = draw(Section("", (part,)), *size, PLAIN, getattr(drawing, name)(*arguments))
    return drawing


def test_the_cursor_reads_out_a_date_and_a_value():
    assert "2023-03-01  138" in text_of(after(CHART, *[("moved", -1, 0)] * 2))[0]


def test_the_window_follows_the_cursor_to_the_first_point():
    viewport = after(CHART, *[("moved", -1, 0)] * 45).viewport
    assert (viewport.cursor, viewport.window) == (0, (0, 19))


def test_zoom_keeps_the_latest_times_and_stops_at_the_data():
    assert after(CHART, ("zoomed", 0.5)).plot.window == (29.5, 39)
    assert after(CHART, *[("zoomed", 2)] * 3).plot.window == (0, 39)
    assert after(CHART, ("panned", 0.25)).plot.window == (20, 39)


def test_a_click_finds_the_heat_cell_under_it():
    lines = text_of(drawing := after(HEAT))
    line = next(at for at, text in enumerate(lines) if "534.0" in text)
    assert drawing.cell_at(lines[line].index("534.0"), line) == (3, 4)


def test_a_small_heat_table_follows_its_cursor_and_shows_distances():
    text = "\n".join(text_of(after(HEAT, *[("moved", 1, 1)] * 9, size=(30, 5))))
    assert "+55" in text and "at 5,5" in text


def test_the_selected_row_stays_in_sight_under_the_heading():
    table = Table((Column("name"),), [(f"row {n}",) for n in range(500)])
    drawing = after(table, ("moved", 0, 300), size=(20, 5), viewport=Viewport(row=0))
    lines = [line.strip() for line in text_of(drawing)]
    assert (lines[0], lines[-1], drawing.row_at(4)) == ("name", "row 300", 300)
