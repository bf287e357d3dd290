import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from tests.render.reading import LOOKS, PLAIN, shown, steps, text_of
from tsterm.render.section import Viewport, draw
from tsterm.views.shapes import (
    Axis,
    Band,
    Bars,
    Chart,
    Column,
    Heat,
    HeatCell,
    Line,
    Points,
    Rule,
    Section,
    Sentence,
    Table,
)

pytestmark = pytest.mark.filterwarnings("error")

names = st.sampled_from(["", "sales", "[bold]売上[/]", "a\x1b[2Jb\nc", "σ² " * 30])
numbers = st.one_of(st.floats(), st.floats(-5, 5), st.integers(-2, 2).map(float))


@st.composite
def charts(pick):
    y = np.array(pick(st.lists(numbers, max_size=30)))
    y, x = np.tile(y, repeats := pick(st.sampled_from([1, 1, 60]))), steps(len(y) * repeats)
    frequency = pick(st.sampled_from([None, "YS", "ME", "B", "h", "100ms"]))
    times = frequency and pd.date_range("1990", periods=len(y), freq=frequency, tz="Asia/Tokyo")
    label, size = pick(names), np.abs(y)
    layers = [
        *(Line(x, y, "data", label), Line(x[::-1], y, "model"), Points(x, y), Bars(x, y)),
        *(Band(x, -size, size, label), Bars(x, y, size / 2), Rule(0.0), Rule(3.0, True)),
    ]
    return Chart(
        tuple(pick(st.lists(st.sampled_from(layers), max_size=3))),
        Axis(pick(st.sampled_from(["time", "lag", "number"])), times, period=12),
        pick(names),
        log_y=pick(st.booleans()),
        square=pick(st.booleans()) and bool(np.all(size < 9)),
    )


cells = st.builds(HeatCell, st.none() | numbers, st.floats(0, 1), st.booleans(), st.tuples(names))
heats = st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=7).map(
    lambda grid: Heat("p", "q", grid, (0, 1), (0, 0))
)
tables = st.lists(st.tuples(names, numbers, st.none() | st.integers()), max_size=20).map(
    lambda rows: Table((Column("a"), Column("b"), Column("c", optional=True)), rows)
)
parts = st.one_of(charts(), charts(), heats, tables, st.builds(Sentence, names))
gestures = st.sampled_from(
    [
        *(("moved", 1, 0), ("moved", -1, 0), ("moved", 0, 1), ("zoomed", 0.5), ("zoomed", 2)),
        *(("panned", -0.25), ("scrolled", 5), ("clicked", 15, 3)),
    ]
)


@settings(max_examples=150)
@given(
    st.lists(parts, max_size=3),
    st.integers(1, 200),
    st.integers(1, 55),
    st.sampled_from(LOOKS),
    st.lists(gestures, max_size=4),
)
def test_any_panel_fills_its_pane_exactly(parts, width, height, appearance, gestures):
    section, viewport = Section("", tuple(parts)), Viewport()
    for name, *arguments in [*gestures, ("scrolled", 0)]:
        drawing = draw(section, width, height, appearance, viewport)
        lines = text_of(drawing)
        assert [cell_len(line) for line in lines] == [width] * height
        assert all(
            line.isprintable() and (line.isascii() or not appearance.ascii) for line in lines
        )
        viewport = getattr(drawing, name)(*arguments)


def test_stacked_charts_line_up_and_share_their_labels():
    axis = Axis("time", pd.date_range("2001", periods=48, freq="MS"))
    small, large = (Chart((Line(steps(48), steps(48) * k),), axis) for k in (1, 100))
    lines = shown(small, large, height=14)
    assert len({max(line.find("┤"), line.find("│")) for line in lines[:-1]}) == 1
    assert sum("2002" in line for line in lines) == 1


def test_a_chart_keeps_its_room_and_the_prose_scrolls():
    section = Section("", (Chart((Line(steps(9), steps(9)),)), *map(Sentence, "abcdefgh")))
    drawing = draw(section, 30, 10, PLAIN)
    assert [line.strip() for line in text_of(drawing)[6:]] == list("abcd")
    assert text_of(draw(section, 30, 10, PLAIN, drawing.scrolled(99)))[-1].strip() == "h"


@pytest.mark.parametrize("width", range(39, 60))
def test_the_current_cell_keeps_its_mark_when_it_is_the_best(width):
    grid = [[HeatCell(-483.2 + 3 * p + q) for q in range(6)] for p in range(6)]
    lines = shown(Heat("p", "q", grid, (0, 0), (0, 0)), width=width)
    assert "*◂" in lines[1] and len(lines[2].split()) == 7


def test_an_equation_leaves_no_lone_epsilon():
    equation = Sentence("(1 − B) log y = (1 − 0.40B) ε")
    assert shown(equation, width=28)[1].strip() == "(1 − 0.40B) ε"
