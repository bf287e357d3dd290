"""Ways in which a plot or a table could hide what it is there to show."""

import numpy as np

from tsterm.render.appearance import Appearance
from tsterm.render.figures import column_writer
from tsterm.render.section import draw
from tsterm.views.shapes import (
    Axis,
    Band,
    Bars,
    Chart,
    Column,
    Heat,
    HeatCell,
    Line,
    Ribbon,
    Section,
    Shade,
    Table,
)  # fmt: skip

APPEARANCE = Appearance()


def lines_of(*parts, size=(60, 14), appearance=APPEARANCE):
    return draw(Section("", parts), *size, appearance).lines


def text_of(*parts, **keywords):
    return ["".join(segment.text for segment in line) for line in lines_of(*parts, **keywords)]


def dotted(lines):
    """Return the style of each cell that holds braille dots."""
    return [s.style for line in lines for s in line for c in s.text if "\u2801" <= c <= "\u28ff"]


def line_of(values, tone="data"):
    return Line(np.arange(float(len(values))), np.asarray(values, float), tone)


def test_years_of_a_weekly_pattern_are_a_range_and_a_mean_not_a_block():
    shop = lines_of(Chart((line_of(np.tile([5, 6, 5, 6, 7, 9, 0], 150)),), Axis("time")))
    assert len(dotted(shop)) < 2 * 60
    assert all(style.bgcolor for style in dotted(shop))


def test_a_long_random_walk_stays_a_line():
    walk = np.random.default_rng(1).normal(size=5000).cumsum()
    assert not any(
        style.bgcolor for style in dotted(lines_of(Chart((line_of(walk),), Axis("time"))))
    )


def test_a_band_narrower_than_a_row_shows_behind_its_line():
    line = line_of(np.arange(40.0), "model")
    band = Band(line.x, line.y - 0.4, line.y + 0.4)
    grounds = [bool(style.bgcolor) for style in dotted(lines_of(Chart((band, line))))]
    assert np.mean(grounds) > 0.95


def test_a_shade_covers_its_range_and_does_not_stretch_the_axis():
    chart = Chart((Shade(50, 500), line_of(np.zeros(101))))
    top = text_of(chart, appearance=Appearance(ascii=True))[0]
    plot = top[max(top.find("|"), top.find("+")) + 1 :]
    assert plot.endswith(":") and abs(plot.count(":") - len(plot) / 2) <= 1


def test_a_chance_has_no_tick_beyond_its_ends():
    for height in range(5, 30):
        rows = text_of(Chart((line_of([2, 50, 100]),), ceiling=100), size=(40, height))
        ticks = [float(row.partition("┤")[0]) for row in rows if "┤" in row]
        assert ticks and 0 <= min(ticks) <= max(ticks) <= 100


def test_a_lone_value_beside_thousands_still_has_a_bar():
    rows = text_of(Chart((Bars(np.arange(3.0), np.array([5000.0, 0, 1]), least=0.5),)))
    assert any("▄" in row[-10:] for row in rows)


def test_large_scores_are_given_as_differences():
    cells = [[HeatCell(30_000.0), HeatCell(30_002.5)]]
    text = "\n".join(text_of(Heat("p", "q", cells, best=(0, 0))))
    assert "+2.5" in text and "30002" not in text


def test_a_large_number_sheds_the_decimals_that_a_small_one_needs():
    values = [1_883_567.947, 0.4018]
    assert list(map(column_writer(values, "auto", 4), values)) == ["1,883,568", "0.402"]


def test_a_ribbon_shows_whole_values_only_and_more_lines_in_a_taller_pane():
    rows = [(f"day {n}", 100.5 + n, "90–110") for n in range(30)]
    ribbon = Ribbon(Table((Column("time", ""), Column("next"), Column("95%")), rows))
    assert text_of(ribbon, size=(30, 8))[0].strip() == "day 0 100.5  day 1 101.5"
    assert text_of(ribbon, size=(22, 16))[2].split() == ["95%", "90–110", "90–110"]
    assert draw(Section("", (ribbon,)), 80, None, APPEARANCE).lines == []
