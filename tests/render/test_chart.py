import numpy as np
import pytest

from tests.render.reading import LOOKS, shown, steps
from tsterm.render.appearance import Appearance
from tsterm.render.section import Viewport, draw
from tsterm.views.shapes import Axis, Band, Bars, Chart, Line, Points, Section


def appearances(chart, appearance, column):
    """Return the character and the colours of each cell down one column of the plot."""
    lines = draw(Section("", (chart,)), 40, 22, appearance).lines[:-2]
    return [[(c, part.style) for part in line for c in part.text][column] for line in lines]


@pytest.mark.parametrize("appearance", LOOKS)
def test_nested_bands_differ_from_each_other_and_from_the_ground(appearance):
    x, one = steps(9), np.ones(9)
    frame = Points(np.zeros(2), np.array([-10.0, 10.0]))
    cells = appearances(
        Chart((Band(x, -7 * one, 7 * one), Band(x, -3 * one, 3 * one), frame)), appearance, 25
    )
    prepared, outer, inner = cells[0], cells[5], cells[10]
    assert len({prepared, outer, inner}) == 3
    assert appearance.painted or len({prepared[0], outer[0], inner[0]}) == 3


@pytest.mark.parametrize(("ascii", "solid", "thin"), [(False, "█", "│"), (True, "#", "|")])
def test_significance_shows_without_colour(ascii, solid, thin):
    bars = Bars(np.array([1.0, 2.0]), np.array([0.9, 0.4]), np.full(2, 0.5))
    lines = shown(
        Chart((bars,), Axis("lag")), height=20, appearance=Appearance(colours="none", ascii=ascii)
    )
    left, right = ("".join(line[part] for line in lines) for part in (slice(6, 32), slice(33, 60)))
    assert solid in left and thin not in left
    assert thin in right and solid not in right


def test_a_point_lies_on_the_row_of_its_label():
    lines = shown(
        Chart((Points(steps(3), np.array([0.0, 60.0, 100.0]), symbol="cross"),)), height=13
    )
    assert [line.split("┤")[0].strip() for line in lines if "×" in line] == ["100", "60", "0"]


def test_one_spike_in_a_million_points_is_drawn():
    y = np.zeros(10**6)
    y[654_321] = 1
    top = shown(Chart((Line(steps(len(y)), y),), Axis("time")), width=104, height=13)[0]
    assert [at - 4 for at, c in enumerate(top) if "⠀" < c <= "⣿"] == [65]


def test_zooming_rescales_to_what_is_in_sight():
    chart = Chart((Line(steps(100), np.r_[np.full(50, 9000.0), steps(50)]),), Axis("time"))
    lines = shown(chart, viewport=Viewport(window=(60, 99)))
    labels = [float(line.split("┤")[0]) for line in lines if "┤" in line]
    assert 10 <= min(labels) < max(labels) <= 50
