"""The profiles forecaster, on seeded series whose future is known."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsterm
from tsterm.data.series import Series
from tsterm.engine.models.base import Training
from tsterm.engine.models.chosen import fit_chosen
from tsterm.engine.models.profiles import forecaster
from tsterm.engine.models.profiles.candidates import Candidates
from tsterm.engine.models.profiles.cycles import Cycles
from tsterm.engine.models.terms.fourier import choose_harmonics
from tsterm.errors import ModelError
from tsterm.sources.memory import from_data
from tsterm.spec.data import DataSpec
from tsterm.spec.model import ModelSpec

SEEDS = range(3)


def dated(values, step, start="2021-03-01", zone=None):
    """The default start is a Monday."""
    times = pd.date_range(start, periods=len(values), freq=step, tz=zone)
    return from_data(pd.Series(values, times), DataSpec(""))


def fit(series, **choices):
    return forecaster.fit(Training(series, ModelSpec(**choices)))


def by_default(values, step, steps):
    return fit_chosen(Training(dated(values, step))).forecast(steps)


def noise(seed, count, memory=0.0):
    shocks = np.random.default_rng(seed).normal(size=count)
    return np.convolve(shocks, memory ** np.arange(60.0))[:count]


def office_hours(count):
    hours = np.arange(count)
    day = np.sin(np.clip(hours % 24 - 6, 0, 14) / 14 * np.pi).round(9)
    return day * np.where(hours // 24 % 7 < 5, 300, 30)


@pytest.mark.parametrize("cycle", [72, 100, 168, 240])
def test_regular_clean_ups_go_on_and_so_does_the_growth_under_them(cycle):
    t = np.arange(2600)
    truth = 30 + 0.35 * t / 24 + 8 * (t % cycle) / cycle
    ahead = by_default(truth[:1300] + 0.05 * noise(cycle, 1300), "h", 1300)
    assert np.abs(ahead.median - truth[1300:]).max() < 1


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("began", [0, 230, 285])
def test_a_steady_rise_reaches_its_limit_on_time(seed, began):
    truth = 80 + 0.03 * np.maximum(np.arange(560) - began, 0)
    ahead = by_default(truth[:336] + 0.03 * noise(seed, 336), "h", 224)
    assert abs(np.argmax(ahead.median >= truth[336 + 120]) - 120) <= 12


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("days", [12, 19, 68])
def test_a_quiet_weekend_comes_next_even_if_seen_only_once(seed, days):
    rates = office_hours(24 * days + 72)
    counts = np.random.default_rng(seed).poisson(rates[:-72]).astype(float)
    median = by_default(counts, "h", 72).median
    assert median[:48].max() < 45
    assert median[48:].max() == pytest.approx(300, rel=0.15)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_closed_day_stays_closed_and_lowers_no_other(seed):
    week = np.array([120, 110, 120, 130, 170, 200, 0])
    sales = np.rint(np.tile(week, 30) * np.exp(0.1 * noise(seed, 210)))
    ahead = fit(dated(sales, "D")).forecast(7)
    np.testing.assert_allclose(ahead.median, week, rtol=0.15, atol=1)
    assert ahead.band(95)[1][6] <= 3


@pytest.mark.parametrize("days", [735, 856, 1000])
def test_a_year_that_was_seen_twice_is_found(days):
    truth = 12 - 9 * np.cos(2 * np.pi * (np.arange(days + 365) + days) / 365.25)
    values = truth[:days] + 1.7 * noise(days, days, 0.7)
    assert np.abs(by_default(values, "D", 365).median - truth[days:]).mean() < 1.3
    assert 365.25 in dict(choose_harmonics(values, (7, 365.25), 7))


def test_random_walks_seldom_get_a_yearly_wave_or_a_cycle_of_their_own():
    walks = [np.cumsum(noise(seed, 856)) for seed in range(40)]
    assert sum(bool(choose_harmonics(walk, (7, 365.25), 7)) for walk in walks) <= 3
    assert sum(bool(fit(dated(walk, "D")).choices.cycles.others) for walk in walks) <= 3


def test_an_hourly_job_is_found_in_five_minute_data():
    truth = 10 + 8.0 * (np.arange(1048) % 12 == 5)
    ahead = by_default(truth[:1000] + noise(0, 1000), "5min", 48)
    assert np.abs(ahead.median - truth[1000:]).max() < 1.5


@pytest.mark.parametrize("last", ["2024-03-09", "2024-03-11", "2024-11-02", "2024-11-04"])
def test_the_day_follows_the_local_clock(last):
    times = pd.date_range(end=f"{last} 23:00", periods=700, freq="h", tz="America/New_York")
    series = dated(20 + 180.0 * (times.hour == 7) + noise(0, 700), "h", times[0])
    peaks = series.future(72)[fit(series).forecast(72).median > 100]
    assert list(peaks.hour) == [7, 7, 7]


def test_three_turns_of_an_undated_period_are_enough():
    truth = 50 + 10 * np.sin(np.arange(120) / 30 * 2 * np.pi) ** 3
    ahead = fit(Series(truth[:90] + 0.3 * noise(0, 90)), period=30).forecast(30)
    assert np.abs(ahead.median - truth[90:]).max() < 1.5


def test_bands_hold_what_they_say_on_skewed_data_and_widen_with_the_day():
    held = []
    for seed in range(25):
        values = (20 + office_hours(888)) * np.exp(0.3 * noise(seed, 888, 0.5))
        ahead, actual = fit(dated(values[:840], "h")).forecast(48), values[840:]
        (low80, high80), (low95, high95) = ahead.band(80), ahead.band(95)
        held.append(
            [(low80 <= actual) & (actual <= high80), (low95 <= actual) & (actual <= high95)]
        )
        assert high95[13] - low95[13] > 4 * (high95[26] - low95[26])
        assert ahead.mean[13] > ahead.median[13]
    assert np.mean(held, axis=(0, 2)) == pytest.approx([0.8, 0.95], abs=0.04)


def test_errors_carry_on_as_they_do_in_the_data():
    for memory in (0.0, 0.8):
        psi = fit(dated(100 + noise(0, 2000, memory), "D")).forecast(6).psi
        np.testing.assert_allclose(psi, memory ** np.arange(6), atol=0.08)


def test_a_longer_horizon_leaves_the_first_steps_alone():
    series = dated(50 + office_hours(900) + 5 * noise(0, 900, 0.9), "h")
    short, long = (fit(series).forecast(steps).quantiles([0.1, 0.5, 0.9]) for steps in (10, 20_000))
    np.testing.assert_allclose(long[:10], short, rtol=1e-9)
    assert np.isfinite(long).all()


@pytest.mark.parametrize(
    "cycles", [Cycles(24, 168, 0, (5,)), Cycles(7, 0, 365.25), Cycles(48, 336)]
)
def test_no_candidate_sees_past_its_origin(cycles):
    values = np.cumsum(noise(0, 1500)) / 30
    changed = np.concatenate([values[:1201], -values[1201:]])
    before = Candidates(values, cycles)
    origins, leads = np.full(400, 1200), np.arange(1, 401)
    # The days' likeness is judged from the whole stretch, so it is the one thing that may differ.
    same = np.isclose(
        before.at(origins, leads)[0], Candidates(changed, cycles, before).at(origins, leads)[0]
    ).all(axis=0)
    assert same.mean() > 0.55 if cycles.week else same.all()


def test_fitted_values_are_the_forecasts_of_a_refit():
    values = 100 + np.tile([5.0, 4, 4, 3, 6, -9, -12], 60) + noise(0, 420, 0.6)
    series = dated(values, "D")
    model = fit(series)
    for origin in (380, 419):
        ahead = model.refit(series.between(0, origin)).forecast(1)
        assert ahead.median[0] == pytest.approx(model.fitted_values[origin], abs=0.05)


def test_a_refit_takes_in_the_new_level_and_survives_pickling():
    values = 100 + office_hours(1100) / 10 + np.cumsum(noise(0, 1100))
    values[1030:] += 80
    series = dated(values, "h")
    model = pickle.loads(pickle.dumps(fit(series.between(0, 1000))))
    assert model.refit(series.between(0, 1099)).forecast(1).median[0] == pytest.approx(
        values[-1], abs=8
    )


def test_gaps_keep_the_phase_even_at_the_end():
    truth = 100 + 20 * np.sin(np.arange(624) / 24 * 2 * np.pi)
    values = truth[:600] + 0.5 * noise(0, 600)
    values[np.random.default_rng(0).random(600) < 0.2] = values[300:390] = values[-7:] = np.nan
    values[0] = truth[0]
    ahead = fit(Series(values), period=24).forecast(24)
    assert np.abs(ahead.median - truth[600:]).max() < 2


def test_only_the_recent_past_of_a_long_series_is_looked_at():
    values = np.tile(office_hours(168), 1200) + noise(0, 201_600)
    whole, recent = (fit(Series(part), period=168) for part in (values, values[-20_000:]))
    np.testing.assert_array_equal(whole.forecast(24).median, recent.forecast(24).median)


def test_too_few_values_are_refused():
    with pytest.raises(ModelError, match="at least 16 recent values, and there are 9"):
        fit(Series(np.arange(9.0)))


@settings(max_examples=120, deadline=None)
@given(
    st.integers(0, 2**32),
    st.sampled_from([16, 17, 30, 49, 100, 200, 340, 530, 800]),
    st.sampled_from(["D", "B", "h", "6h", "12h", "30min", "min", "30s", "W", "MS"]),
    st.sampled_from(["noise", "constant", "line", "sparse", "step", "cycle", "gap", "holes"]),
    st.sampled_from([1e-200, 1.0, -3.0, 1e200]),
)
def test_any_series_gets_finite_ordered_quantiles(seed, count, step, kind, unit):
    random, t = np.random.default_rng(seed), np.arange(count)
    wobble = np.exp(random.normal(size=count))
    values = {
        "noise": wobble,
        "constant": np.ones(count),
        "line": t + 1.0,
        "sparse": wobble * (random.random(count) < 0.03),
        "step": 1.0 * (t >= random.integers(count)),
        "cycle": t % 7.0,
        "gap": np.where((t > 15) & (t < count - 1), np.nan, wobble),
        "holes": np.where((t % 7 == 3) & (count > 20) & (t < count - 1), np.nan, wobble),
    }[kind] * unit
    series = dated(np.ones(count), step, "1950-01-02")
    model = fit(Series(values, times=series.times, calendar=series.calendar))
    ahead = model.forecast(60)
    quantiles = ahead.quantiles([0.001, 0.1, 0.5, 0.9, 0.999])
    assert np.isfinite(quantiles).all() and np.isfinite(ahead.paths(3, 0)).all()
    assert (np.diff(quantiles) >= -1e-9 * abs(unit)).all()
    assert np.isfinite(model.residuals).any()
    if kind == "constant" or (kind == "line" and count >= 100):
        expected = values[-1] + (values[-1] - values[-2]) * np.arange(1, 61)
        np.testing.assert_allclose(ahead.median, expected, rtol=0.05)


@pytest.mark.parametrize("began", [240, 270])
def test_a_new_rise_is_seen_through_a_daily_cycle(began):
    t = np.arange(436)
    truth = 50 + 0.1 * np.maximum(t - began, 0) + np.sin(t / 24 * 2 * np.pi)
    ahead = by_default(truth[:336] + 0.05 * noise(began, 336), "h", 100)
    assert np.abs(ahead.median - truth[336:]).max() < 1


def test_last_weeks_only_burst_is_not_replayed():
    times = pd.date_range("2024-01-01", periods=9 * 288, freq="5min")
    usual = 100 + 40 * np.sin(2 * np.pi * np.arange(len(times) + 48) / 288)
    values = usual[:-48] * np.random.default_rng(0).lognormal(0, 0.3, len(times))
    values[-2016 + 10 : -2016 + 40] *= 100
    ahead = tsterm.analyze(pd.Series(values, times)).forecast(48)["forecast"]
    assert list(ahead) == pytest.approx(usual[-48:], rel=0.25)
