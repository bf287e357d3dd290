import numpy as np
import pytest

from tests.engine.models.blend.making import dated, model_of, sales
from tsterm.engine.models.blend.history import HistoryReader

pytestmark = pytest.mark.filterwarnings("error")
seeded = pytest.mark.parametrize("seed", range(3))


def history(values, period=12, step="MS"):
    return HistoryReader(period, mends=True, is_robust=False).read(dated(values, step))


def test_ordinary_series_are_seldom_touched():
    touched = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        walk = 100 * np.exp(np.cumsum(0.03 * rng.standard_t(5, 80)))
        for values in sales(seed, 30 + seed, 0.06)[1], walk, rng.standard_normal(60):
            touched += bool(history(values).notes)
    assert touched <= 2


@seeded
def test_a_dip_that_has_ended_does_not_come_back(seed):
    mean, values = sales(seed, 90)
    values[62:67] *= [0.55, 0.15, 0.2, 0.45, 0.7]
    model = model_of(values[:78])
    assert model.forecast(12).median == pytest.approx(mean[78:], rel=0.08)
    assert "2017-03-01 to 2017-07-01" in model.notes[0]


def test_a_recovery_under_way_is_carried_on_and_is_no_change_of_unit():
    mean, values = sales(0, 90, noise=0.01)
    values[72:78] *= [0.5, 0.05, 0.15, 0.25, 0.3, 0.4]
    model = model_of(values[:78])
    lower, median, upper = model.forecast(12).quantiles([0.025, 0.5, 0.975])[-1] / mean[-1]
    assert lower < 0.4 < 0.55 < median < 0.8 < 0.95 < upper
    assert not any("unit" in note for note in model.notes)


def test_bands_stay_wide_while_a_recovery_is_incomplete():
    mean, values = sales(0, 100, noise=0.01)
    values[72:88] *= [0.5, 0.05, 0.15, 0.25, 0.3, 0.35, 0.4, 0.4, 0.5, 0.6, 0.7, *[0.85] * 5]
    lower, upper = model_of(values[:88]).forecast(12).band(95)
    assert lower[-1] < 0.85 * mean[-1] < 0.97 * mean[-1] < upper[-1]


@seeded
def test_a_last_period_that_is_partly_counted_is_left_out_but_covered(seed):
    mean, values = sales(seed, 54)
    values[47] *= 0.3
    ahead = model_of(values[:48]).forecast(6)
    assert ahead.median == pytest.approx(mean[48:], rel=0.08)
    assert (ahead.band(95)[0] < 0.33 * mean[48:]).all()


@pytest.mark.parametrize("position", [0, 20, 53, 58, 59])
@pytest.mark.parametrize("slip", [10, 0.1])
def test_a_slip_of_a_digit_changes_nothing(position, slip):
    mean, values = sales(1, 66)
    values[position] *= slip
    assert model_of(values[:60]).forecast(6).median == pytest.approx(mean[60:], rel=0.08)


@pytest.mark.parametrize(("lasted", "covers_return"), [(4, True), (30, False)])
def test_a_lasting_shift_is_followed_and_in_time_believed(lasted, covers_return):
    mean, values = sales(2, 96)
    values[84 - lasted :] *= 0.5
    ahead = model_of(values[:84]).forecast(12)
    assert ahead.median == pytest.approx(mean[84:] / 2, rel=0.08)
    assert (ahead.band(95)[1] > 0.9 * mean[84:]).all() == covers_return


@seeded
def test_a_peak_that_comes_each_year_is_kept(seed):
    mean, values = sales(seed, 40)
    mean[11::12] *= 3
    values[11::12] *= 3
    assert model_of(values[:28]).forecast(12).median == pytest.approx(mean[28:], rel=0.15)


def test_a_christmas_seen_once_is_neither_an_outlier_nor_a_change_of_unit():
    values = 200 * np.exp(0.1 * np.random.default_rng(0).standard_normal(70))
    values[43:47] = 500, 1000, 2000, 2250
    ahead = model_of(values, "W").forecast(32).median
    assert ahead[46 + 52 - 70] > 1000
    assert ahead[:20] == pytest.approx(200, rel=0.25)


def test_a_launch_is_forecast_from_the_sales_since():
    model = model_of([0] * 40 + [20, 31, 28, 35, 33])
    assert model.forecast(6).median == pytest.approx(35, abs=12)
    assert "40 zeros" in model.notes[0]


@pytest.mark.parametrize(("zeros", "may_resume"), [(4, True), (20, False)])
def test_sales_that_have_stopped_stay_at_zero(zeros, may_resume):
    ahead = model_of([*sales(0, 40)[1], *[0] * zeros]).forecast(6)
    assert not ahead.median.any()
    assert (ahead.band(95)[1] > 700).all() == may_resume


def test_a_few_hours_of_zeros_are_an_outage():
    values = 100 + np.random.default_rng(0).standard_normal(90)
    values[-4:] = 0
    assert model_of(values, "h").forecast(6).median == pytest.approx(100, abs=3)


@pytest.mark.parametrize(("hours", "is_a_unit"), [(4, False), (40, True)])
def test_a_fall_to_a_tenth_must_outlast_a_day_to_be_a_change_of_unit(hours, is_a_unit):
    values = 100 + np.random.default_rng(0).standard_normal(200)
    values[-hours:] /= 10
    assert any("unit" in note for note in history(values, 24, "h").notes) == is_a_unit


@seeded
def test_a_disk_that_has_begun_to_fill_goes_on_filling(seed):
    values = 53 + 0.1 * np.random.default_rng(seed).standard_normal(90)
    values += seed * np.sin((np.arange(90) - 90) * np.pi / 12)  # A daily cycle.
    values[-5:] += [6, 12, 18, 24, 30]
    ahead = model_of(values, "h").forecast(12)
    assert ahead.median[0] == pytest.approx(89, abs=1)
    assert 0.5 < np.mean(ahead.paths(1000, 0).max(axis=0) > 95) < 0.95


def test_paths_and_bands_of_two_futures_agree():
    values = sales(0, 48)[1]
    values[-1] *= 0.3
    ahead, chances = model_of(values).forecast(3), [0.1, 0.5, 0.9]
    simulated = np.quantile(ahead.paths(20_000, 0), chances, axis=1).T
    assert simulated == pytest.approx(ahead.quantiles(chances), rel=0.01)
    assert ahead.paths(20_000, 0).mean(axis=1) == pytest.approx(ahead.mean, rel=0.01)


def test_no_outliers_takes_the_history_as_it_is():
    values = sales(0, 48)[1]
    values[-1] *= 0.3
    assert model_of(values, outliers=False).notes == ()
