import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tsterm.engine.anomalies.incidents import find_incidents
from tsterm.engine.anomalies.windows import median_before, widening
from tsterm.sources.registry import load
from tsterm.spec.data import DataSpec

DAY, WEEK, N = 48, 336, 4000
STEPS = np.arange(N)
SHAPE = 100 + 30 * np.sin(2 * np.pi * STEPS / DAY) - 20 * (STEPS // DAY % 7 > 4)


def metric(seed=0):
    return SHAPE + 3 * np.random.default_rng(seed).normal(size=N)


def found(values):
    return find_incidents(values, (DAY, WEEK))


def dragging(noise):
    return np.convolve(noise, 0.7 ** np.arange(30))[:N]


NORMAL = {
    "t3": lambda draw: SHAPE + 2 * draw.standard_t(3, N),
    "t4, dragging": lambda draw: SHAPE + 2 * dragging(draw.standard_t(4, N)),
    "growing": lambda draw: (SHAPE + STEPS / 40) * (1 + 0.03 * draw.standard_t(4, N)),
    "skewed": lambda draw: SHAPE * draw.lognormal(0, 0.5, N),
    "counts": lambda draw: draw.poisson(SHAPE / 30).astype(float),
    "wandering": lambda draw: SHAPE + draw.normal(0, 0.3, N).cumsum() + draw.standard_t(4, N),
}


def test_fewer_than_one_normal_series_in_ten_has_an_incident():
    alarms = {
        kind: sum(bool(found(make(np.random.default_rng(seed)))) for seed in range(12))
        for kind, make in NORMAL.items()
    }
    assert sum(alarms.values()) < 12 * len(NORMAL) / 10, alarms


@pytest.mark.parametrize(
    ("kind", "length", "change"),
    [
        ("spike", 1, lambda part: part + 40),
        ("dip", 2, lambda part: part / 10),
        ("high", 60, lambda part: part + 12),
        ("low", 100, lambda part: part / 10),
        ("flat", 40, lambda part: 0 * part + part[0]),
        ("noisy", 150, lambda part: part + np.random.default_rng(5).normal(0, 14, len(part))),
    ],
)
def test_each_kind_is_found_once_and_in_its_place(kind, length, change):
    values, start = metric(), 2500
    values[start : start + length] = change(values[start : start + length])
    (incident,) = found(values)
    assert incident.kind == kind
    assert abs(incident.first - start) <= length / 10
    assert abs(incident.last - (start + length - 1)) <= length / 10
    assert incident.actual == values[incident.worst]
    assert incident.expected == pytest.approx(SHAPE[incident.worst], abs=5)


def test_a_value_is_judged_by_its_hour():
    values = metric()
    night = 50 * DAY + 36
    values[night : night + 2] = 120  # An ordinary value by day.
    assert [incident.first for incident in found(values)] == [night]


def test_a_lasting_shift_is_one_incident_at_its_start():
    (incident,) = found(metric() + 25 * (STEPS >= 2000))
    assert (incident.kind, incident.first) == ("shift", 2000)


def test_incidents_are_ranked_and_do_not_hide_each_other():
    values, places = metric(), [500, 1100, 1700, 2300, 2900, 3500]
    values[places] += [3000, 50, 400, 100, 200, 800]
    assert [incident.worst for incident in found(values)] == [500, 3500, 1700, 2900, 2300, 1100]


def test_a_nightly_job_that_starts_a_step_late_is_normal():
    draw = np.random.default_rng(0)
    values = 5 + draw.normal(0, 0.2, N)
    values[np.arange(10, N - 2, 288) + (draw.random(14) < 0.3)] += 80
    assert find_incidents(values, (288, 2016)) == ()


def test_a_first_weekend_is_normal():
    steps = np.arange(10 * 288)
    weekend = steps // 288 % 7 > 4
    values = (100 + 30 * np.sin(2 * np.pi * steps / 288)) * np.where(weekend, 0.5, 1)
    values += np.random.default_rng(0).normal(size=len(steps))
    assert find_incidents(values, (288, 2016), weekend) == ()


def test_one_week_of_a_filling_disk_is_normal():
    steps = np.arange(7 * 288)
    values = 80 + steps / 576 + np.random.default_rng(0).normal(0, 0.1, len(steps))
    assert find_incidents(values, (288, 2016), np.isin(steps // 288, (4, 5))) == ()


def test_gaps_keep_the_positions():
    values = metric()
    values[np.random.default_rng(1).random(N) < 0.3] = np.nan
    values[3000] = 300
    assert [incident.worst for incident in found(values)] == [3000]


def test_a_gauge_that_is_always_up_may_not_go_down():
    (incident,) = find_incidents(1.0 * (STEPS < N - 10))
    assert (incident.first, incident.last, incident.actual) == (N - 10, N - 1, 0)


def test_rare_errors_are_normal():
    assert found(np.random.default_rng(0).poisson(0.05, N).astype(float)) == ()


def test_one_error_is_no_incident_and_many_are():
    errors = np.zeros(1000)
    errors[[300, 700]] = 1, 60
    assert [incident.worst for incident in find_incidents(errors)] == [700]


@pytest.mark.parametrize("values", [np.full(500, 7.0), np.arange(500.0), 1.01 ** np.arange(500.0)])
def test_an_exact_curve_is_normal(values):
    assert find_incidents(values, (24,)) == ()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    arrays(float, st.integers(0, 300), elements=st.floats(-1e12, 1e12) | st.just(np.nan)),
    st.integers(1, 30),
)
def test_any_values_give_incidents_that_make_sense(values, cycle):
    with np.errstate(divide="raise", invalid="raise"):
        incidents = find_incidents(values, (cycle,))
    for incident in incidents:
        assert 0 <= incident.first <= incident.worst <= incident.last < len(values)
        assert np.isfinite([incident.actual, incident.expected]).all() and incident.score >= 1


def test_windows_agree_with_plain_loops():
    values = np.random.default_rng(0).normal(size=500)
    for windows in widening(values, robust=False):
        spans = map(windows.span, range(len(windows.figures)))
        assert windows.figures == pytest.approx([values[a:b].mean() for a, b in spans])
    expected = [np.median(values[at - 7 : at - 2]) for at in range(7, 500)]
    assert median_before(values, 5, skip=3)[7:] == pytest.approx(expected)


@pytest.mark.parametrize("factor", [0.1, 0.5, 1.5])
def test_one_wrong_month_of_a_growing_series_is_found(factor):
    air = load(DataSpec("sample:air")).values.copy()
    assert find_incidents(air, [12]) == ()
    air[100] *= factor
    assert [incident.worst for incident in find_incidents(air, [12])] == [100]
