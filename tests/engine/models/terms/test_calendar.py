import holidays
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.models.terms.making import (
    NOISES,
    WEEK,
    effects_of,
    noisy,
    training,
    with_holidays,
)
from tsterm.engine.models.chosen import fit_chosen
from tsterm.engine.models.terms.calendar import countries, days
from tsterm.errors import UsageError


def since_easter(times):
    sundays = {year: pd.Timestamp(year, 1, 1) + pd.offsets.Easter() for year in set(times.year)}
    return np.array([(time - sundays[time.year]).days for time in times])


def ahead(whole, steps, **options):
    """Return the effects of all but the last steps, and the factor that they give those."""
    effects = effects_of(whole[:-steps], **options)
    total = effects.total(steps).part(slice(-steps, None))
    return effects, pd.Series(total.added(np.ones(steps)), whole.index[-steps:])


@given(st.dates())
def test_days_are_counted_as_the_standard_library_counts_them(date):
    day = np.array([date.toordinal() - 719163])
    found = days.years_of(day), days.month_and_day(day), days.weekdays(day)
    assert [each[0] for each in found] == [date.year, 100 * date.month + date.day, date.weekday()]


RULES = {
    "the 15th": (400, "2019-06-20", lambda t: t.day == 15),
    "the 28th, February too": (700, "2019-03-05", lambda t: t.day == 28),
    "the last day": (700, "2019-03-05", lambda t: t.is_month_end),
    "first Fridays": (600, "2019-06-10", lambda t: (t.day_of_week == 4) & (t.day < 8)),
    "a date seen twice": (820, "2019-11-17", lambda t: (t.month == 11) & (t.day == 11)),
    "Holy Week": (1200, "2019-04-25", lambda t: np.isin(since_easter(t), range(-6, 1))),
    "Mother's Day": (
        1500,
        "2019-05-15",
        lambda t: (t.month == 5) & (t.day_of_week == 6) & (t.day > 7) & (t.day < 15),
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_a_day_that_recurs_is_found_and_no_other(rule):
    n, end, applies = RULES[rule]
    series = noisy("normal", n, end=end, size=0.05)
    truth = pd.Series(np.where(applies(series.index), 2.5, 1.0), series.index)
    _, factors = ahead(series * truth, 14)
    assert truth[-14:].max() > 1
    assert factors.to_numpy() == pytest.approx(truth[-14:].to_numpy(), rel=0.15)


@pytest.mark.parametrize(
    ("code", "holiday"),
    [("US", "2019-11-28"), ("JP", "2019-09-23"), ("GB-ENG", "2019-08-26"), ("BR", "2019-11-15")],
)
def test_the_country_is_found_and_its_next_holiday_is_like_a_sunday(code, holiday):
    series = noisy("normal", 700, end=pd.Timestamp(holiday) + pd.Timedelta(days=3), size=0.05)
    like_sunday = WEEK[6] / WEEK[series.index.day_of_week]
    effects, factors = ahead(with_holidays(series, code, like_sunday), 10)
    assert effects.country.code == code
    assert factors[holiday] == pytest.approx(like_sunday[-4], rel=0.2)


def test_a_shop_is_shut_on_a_holiday_of_its_state_seen_once_and_on_one_never_seen():
    series = noisy("normal", 680, end="2019-11-05", size=0.15)
    series[series.index.day_of_week == 6] = 0
    shop = with_holidays(series, "DE-NW", 0.0)
    effects, factors = ahead(shop, 14)
    assert effects.country.code in ("DE-NW", "DE-RP")  # They have the same holidays.
    assert factors.index[factors == 0].tolist() == [pd.Timestamp("2019-11-01")]
    _, factors = ahead(with_holidays(noisy("normal", 345, end="2019-12-27"), "DE", 0.0), 7)
    assert factors.index[factors == 0].day.tolist() == [25, 26]


def test_the_run_up_to_christmas_counts_from_one_example():
    series = noisy("normal", 680, end="2019-12-20", size=0.05)
    series[(series.index.month == 12) & (series.index.day < 25)] *= 1.4
    assert ahead(series, 30)[1]["2019-12-05":].to_numpy() == pytest.approx(1.4, rel=0.12)


def test_an_hourly_holiday_takes_the_hours_of_a_sunday():
    times = pd.date_range("2019-04-20", "2019-09-02 23:00", freq="h")
    is_off = (times.day_of_week >= 5) | times.normalize().isin(
        pd.to_datetime(list(holidays.US(years=2019)))
    )
    truth = np.where(is_off, 50, 100 + 300 * np.isin(times.hour, (8, 17)))
    noise = np.exp(0.05 * np.random.default_rng(0).normal(size=len(times)))
    past = pd.Series(truth * noise, times)[:-48]
    assert fit_chosen(training(past)).forecast(48).median == pytest.approx(truth[-48:], rel=0.2)


@pytest.mark.parametrize(("step", "n"), [("W-MON", 380), ("W-SUN", 170), ("W-FRI", 220)])
def test_the_week_of_easter_moves(step, n):
    series = noisy("normal", n, step, end="2019-05-15", size=0.05)
    truth = np.where(np.isin(since_easter(series.index), range(-6, 1)), 2.0, 1.0)
    assert ahead(series * truth, 10)[1].to_numpy() == pytest.approx(truth[-10:], rel=0.12)


def test_months_get_working_days_and_easter_but_arima_alone_only_if_asked():
    series = noisy("normal", 144, "MS", end="2016-06-01", size=0.01)
    months = series.index
    working = np.array([len(pd.bdate_range(m, m + pd.offsets.MonthEnd())) for m in months])
    sundays = [pd.Timestamp(m.year, 1, 1) + pd.offsets.Easter() for m in months]
    shares = [
        (pd.date_range(end=s, periods=9)[:-1].month == m.month).mean()
        for s, m in zip(sundays, months, strict=True)
    ]
    series *= np.exp(0.03 * (working - months.days_in_month * 5 / 7) + 0.2 * np.array(shares))
    calendar = effects_of(series).calendar
    found = dict(zip(map(calendar.name, calendar.chosen), calendar.estimates, strict=True))
    assert found == pytest.approx({"working days": 0.03, "Easter": 0.2}, rel=0.1)
    arima = {"model": "arima", "max_p": 1, "max_q": 1}
    assert "calendar" not in fit_chosen(training(series, **arima)).slopes
    asked = fit_chosen(training(series, holidays="auto", **arima))
    assert asked.slopes["calendar"] == pytest.approx(1, abs=0.15)


def test_noise_seldom_gets_a_term():
    cases = [(kind, n, step) for kind in NOISES for n, step in ((500, "D"), (150, "W"), (90, "MS"))]
    series = [noisy(*case, seed, end="2019-10-01") for case in cases for seed in range(6)]
    assert sum(effects_of(each).calendar is not None for each in series) <= 4


@pytest.mark.parametrize("values", [np.arange(1.0, 101), np.arange(1.0, 101) ** 2, np.ones(100)])
def test_a_launch_in_january_is_not_the_russian_new_year(values):
    series = pd.Series(values, pd.date_range("2000-01-01", periods=100))
    assert effects_of(series).calendar is None


def test_the_user_overrides_the_choice_and_a_given_order_gets_none_unasked():
    series = with_holidays(noisy("normal", 500, end="2019-10-01"), "US", 0.5)
    assert effects_of(series, holidays="canada").country.code == "CA"
    assert effects_of(series, holidays="none").calendar is None
    assert list(fit_chosen(training(series, order="1,0,0")).slopes) == ["mean"]
    assert "calendar" in fit_chosen(training(series, order="1,0,0", holidays="US")).slopes


def test_a_named_country_with_no_holiday_yet_gets_a_sunday():
    _, factors = ahead(noisy("normal", 50, end="2019-09-04", size=0.03), 5, holidays="US")
    assert factors.to_numpy() == pytest.approx([1, 1, 0.5, 1, 1], rel=0.1)


@pytest.mark.parametrize(
    ("typed", "code"), [("de", "DE"), ("UK", "GB"), ("us-ca", "US-CA"), ("US-Texas", "US-TX")]
)
def test_a_country_may_be_typed_in_several_ways(typed, code):
    assert countries.checked_code(typed) == code


@pytest.mark.parametrize(
    ("typed", "words"), [("Germny", "DE for Germany"), ("DE-XX", "no subdivision 'XX'.*BY")]
)
def test_an_unknown_place_is_refused_with_a_remedy(typed, words):
    with pytest.raises(UsageError, match=words):
        countries.checked_code(typed)


@pytest.mark.parametrize("damage", [lambda b: b[:300], lambda b: b[:300] + bytes(99) + b[399:]])
def test_a_damaged_table_in_the_cache_folder_is_made_again(tmp_path, damage):
    good = countries.world_holidays.__wrapped__(2019)
    (stored,) = tmp_path.rglob("2019.npz")
    stored.write_bytes(damage(stored.read_bytes()))
    np.testing.assert_array_equal(countries.world_holidays.__wrapped__(2019), good)
