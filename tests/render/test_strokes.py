import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from tsterm.render.strokes import stroke, thin, to_cells

SHAPE = (24, 40)


def pieces(dots):
    return ndimage.label(dots, np.ones((3, 3)))[1]


@given(st.lists(st.tuples(st.integers(0, 39), st.integers(0, 23)), min_size=2, max_size=8))
def test_a_line_is_unbroken_and_keeps_to_its_segments(points):
    path = np.array(points, dtype=float)
    dots = stroke(*path.T, SHAPE)
    assert pieces(dots) == 1
    assert all(dots[y, x] for x, y in points)
    along = np.linspace(path[:-1], path[1:], 200).reshape(-1, 2)
    lit = np.argwhere(dots)[:, ::-1]
    assert np.abs(lit[:, None] - along).max(axis=2).min(axis=1).max() <= 1


def test_nan_breaks_a_line_and_far_points_are_harmless():
    x = np.array([0.0, 10, 20, 30, 1e300])
    assert pieces(stroke(x, np.array([0, 10, np.nan, 5, -np.inf]), SHAPE)) == 2


@given(st.integers(0, 1000))
def test_thinning_lights_the_same_dots(seed):
    x = (np.arange(4000) + 0.5) / 100
    y = 12 + np.random.default_rng(seed).normal(0, 0.2, 4000).cumsum()
    assert (stroke(*thin(x, y, np.arange(41.0)), SHAPE) == stroke(x, y, SHAPE)).all()


def test_dots_become_the_braille_of_unicode():
    dots = np.zeros((4, 2), dtype=bool)
    dots[3, 0] = dots[0, 1] = True
    assert chr(0x2800 + to_cells(dots)[0, 0]) == "\N{BRAILLE PATTERN DOTS-18}"
