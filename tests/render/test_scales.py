import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsterm.render.scales import linear_scale, log_scale


def read(label):
    powers = {"k": "e3", "M": "e6", "B": "e9", "T": "e12", ",": ""}
    return float(label.translate(str.maketrans(powers)))


@settings(max_examples=300)
@given(st.floats(-1e3, 1e3), st.floats(0.01, 1e3), st.integers(-12, 18), st.integers(4, 55))
def test_a_scale_holds_the_data_and_its_labels_are_true(low, span, power, rows):
    low, high = low * 10.0**power, (low + span) * 10.0**power
    scale = linear_scale(low, high, rows)
    bottom, top = scale.place(np.array([low, high]))
    assert bottom >= -1e-6 and top <= rows + 1e-6
    assert top - bottom >= rows / 2.5
    assert len(scale.labels) >= 2
    for row, label in scale.labels.items():
        assert scale.place(read(label)) == pytest.approx(row + 0.5, abs=1e-3)


@given(st.floats(1e-6, 1e6), st.floats(1.01, 1e9), st.integers(6, 55))
def test_log_labels_lie_in_their_rows(low, ratio, rows):
    scale = log_scale(low, low * ratio, rows)
    assert scale.labels
    for row, label in scale.labels.items():
        assert scale.place(read(label)) == pytest.approx(row + 0.5, abs=0.501)


def test_labels_are_round_and_short():
    assert list(linear_scale(104, 622, 12).labels.values()) == [
        "100",
        "200",
        "300",
        "400",
        "500",
        "600",
    ]
    assert list(linear_scale(0, 4e7, 9).labels.values()) == ["0", "10M", "20M", "30M", "40M"]
